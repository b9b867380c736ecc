"""Several people at one table, each in a browser of their own."""

import re
import socket
import threading
from contextlib import suppress

import pytest
from playwright.sync_api import expect

expect.set_options(timeout=15_000)


class Wire:
    """A network path to the test's server, which can be cut and mended."""

    def __init__(self, site):
        self.site, self.is_cut, self.ends = site, False, []
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self.is_cut = True
        while self.ends:
            with suppress(OSError), self.ends.pop() as end:
                end.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        with suppress(OSError):
            while near := self.listener.accept()[0]:
                if self.is_cut:
                    near.close()
                    continue
                far = socket.create_connection(("127.0.0.1", self.site.port))
                self.ends += near, far
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    @staticmethod
    def _carry(source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)


@pytest.fixture
def wire(site):
    wire = Wire(site)
    yield wire
    wire.cut()
    with wire.listener:
        wire.listener.shutdown(socket.SHUT_RDWR)


def invite(page, company="With friends"):
    page.get_by_text("Hedda").first.click()
    page.get_by_text(company).click()
    page.get_by_role("button", name="Begin").click()
    expect(page.get_by_text("These links work only on this machine")).to_be_visible()
    expect(page.locator(".invite svg")).to_be_visible()
    link = page.get_by_label("Invite link for a player").input_value()
    page.get_by_role("link", name="To the table").click()
    return link


def join(page, name, hero):
    page.get_by_label("Your name").fill(name)
    page.get_by_text(hero).first.tap()
    page.get_by_role("button", name="Take a seat").tap()
    expect(page.get_by_role("heading", name="The Ferry Landing")).to_be_visible()
    return page


def say(page, line, to=None):
    if to is not None:
        page.get_by_label("Whom this line is for").select_option(label=to)
    page.locator("#line").fill(line)
    page.locator("#line").press("Enter")
    expect(page.locator("#line")).to_have_value("")


def story_ids(page):
    return page.locator("#log > :is(.turn, .message)").evaluate_all("all => all.map(each => each.id)")


def play_until(done, *players):
    """Whoever the table waits for answers its question or strikes the first foe. If all are down, the round passes."""
    for _ in range(600):
        if done():
            return
        for page in players:
            page.evaluate(
                """() => !document.querySelector("#waiting:not([data-mine])")
                  && document.querySelector(".question button, #fight .option, .option.pass")?.click()"""
            )
        players[0].wait_for_timeout(100)
    raise AssertionError([page.locator("#next").inner_text() for page in players])


def test_three_players_finish_a_fight_and_one_reconnects_midway(page, friend, site, wire):
    link = invite(page)
    ana = join(friend(link), "Ana", "Tobren")
    bo = join(friend(link.replace(site.url, wire.url)), "Bo", "Jory")
    expect(page.locator("#party .presence.on")).to_have_count(3)
    for label in ("Board the ferry", "Go ashore at the village", "Stand and fight the crab"):
        ana.get_by_role("button", name=label).tap()
    expect(bo.locator("#fight")).to_contain_text("unhurt")
    expect(bo.locator("#fight .foe .points")).to_have_count(0)
    expect(bo.locator(".said .theirs").last).to_have_css("font-weight", "400")  # no other page's style reaches it

    ana.locator("#fight .option").first.tap()
    expect(bo.locator("#fighter-cleric .intent.ready")).to_contain_text("Sacred Flame")
    bo.evaluate("window.neverReloaded = true")
    wire.cut()
    expect(bo.locator("#status")).to_have_text("Reconnecting…")
    expect(page.locator("#fighter-rogue .presence")).to_contain_text("not connected")

    say(ana, "Bo has dropped out", "Table talk")
    say(ana, "Leave him the small ones", "Whisper to Host")
    page.locator("#fight .option").first.click()
    expect(page.locator("#waiting")).to_contain_text("Waiting for Bo")
    page.get_by_role("button", name="Go on without them").click()
    expect(ana.locator(".turn").last).to_contain_text("Jory Tarrow, by standing orders")
    expect(ana.locator(".chip.ability .target").first).to_contain_text(re.compile("crab|Nipper"))
    assert "by standing orders" not in bo.locator("#log").inner_text()

    wire.is_cut = False
    expect(bo.locator(".turn").last).to_contain_text("by standing orders")
    assert page.locator("#fight").count(), "the fight must outlast the break"
    play_until(lambda: not page.locator("#fight").count(), page, ana, bo)

    whisper = page.locator(".whisper", has_text="small ones").get_attribute("id")
    expect(bo.locator("#fight")).to_have_count(0)
    expect(ana.locator("#fight")).to_have_count(0)
    # A page can show the fight as over before the turn that ended it.
    last = max((story_ids(each)[-1] for each in (page, ana, bo)), key=lambda name: int(name.removeprefix("turn-")))
    for each in (page, ana, bo):
        expect(each.locator(f"#{last}")).to_be_attached()
    assert story_ids(ana) == story_ids(page)
    assert story_ids(bo) == [each for each in story_ids(page) if each != whisper]
    assert bo.evaluate("window.neverReloaded")
    assert bo.evaluate("document.documentElement.scrollWidth <= 360")


def test_a_player_comes_back_on_another_device_to_a_digest_and_can_be_removed(page, friend):
    ana = join(friend(invite(page)), "Ana", "Tobren")
    ana.get_by_role("link", name="Party").tap()
    own_link = ana.locator("#own-link").input_value()
    for label in ("Ask about the bell", "Board the ferry"):
        page.get_by_role("button", name=label).click()
        expect(page.get_by_role("button", name=label)).to_have_count(0)
    expect(page.get_by_role("heading", name="Over the Drowned Fields")).to_be_visible()

    tablet = friend(own_link)
    expect(tablet.locator("#missed")).to_contain_text("The party came to Over the Drowned Fields.")
    expect(tablet.locator("#sheet h2")).to_have_text("Tobren Ashdown")
    page.get_by_role("link", name="Party and invites").click()
    page.get_by_role("button", name="Remove Ana").click()
    expect(tablet.get_by_role("alert")).to_contain_text("You have no seat at this table")


def test_a_gm_reviews_calls_a_roll_overrules_and_grants_an_undo(page, friend):
    ana = join(friend(invite(page, "As the GM")), "Ana", "Maren")
    page.get_by_role("link", name="Party and invites").click()
    page.get_by_role("switch", name="Real dice can be typed in").click()
    page.get_by_role("link", name="To the table").click()

    page.get_by_text("Call for a roll").click()
    page.locator("#desk-roll").get_by_label("Maren").check()
    page.locator("#desk-roll [name=what]").select_option("perception")
    say(ana, "Does my typing spoil your form?", "Table talk")
    ana.get_by_label("Whom this line is for").select_option(index=0)
    ana.get_by_role("button", name="Ask about the bell").tap()
    expect(page.locator("#turn-2")).to_be_visible()
    page.get_by_role("button", name="Call for it").click()
    expect(ana.get_by_role("button", name="Throw the dice")).to_be_visible()
    ana.evaluate("scrollTo(0, 0)")
    ana.get_by_role("link", name="You are asked").tap()
    expect(ana.get_by_role("button", name="Throw the dice")).to_be_in_viewport()
    ana.get_by_label(re.compile("What d20")).fill("17")
    ana.get_by_role("button", name="Enter").tap()
    expect(page.locator(".chip.check summary")).to_have_text(re.compile(r"Perception\s+real dice\s+18"))

    page.get_by_role("switch", name="Let me read the story").click()
    expect(page.get_by_role("switch", name="Let me read the story")).to_be_checked()
    say(ana, "I cast fireball")
    expect(ana.get_by_text("The GM is reading the story")).to_be_visible()
    page.locator(".turn").last.get_by_label("The story of this turn").fill("Only smoke comes.")
    page.get_by_role("button", name="Show the table").click()
    expect(ana.locator(".story").last).to_have_text("Only smoke comes.")

    page.get_by_role("button", name="Allow it anyway").click()
    expect(ana.locator(".chip.ability")).to_contain_text("Fireball")
    ana.get_by_role("button", name="Ask to undo").tap()
    page.get_by_role("button", name="Undo it").click()
    expect(ana.locator(".chip.ability")).to_have_count(0)
    expect(ana.locator(".message").last).to_contain_text("undid the last turn")
    assert "Hesper needs a stranger" in page.content() and "Hesper needs a stranger" not in ana.content()
