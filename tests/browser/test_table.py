import json
import re
import threading

import httpx2
from playwright.sync_api import expect

from support import MODEL_URL, TOKEN, story, verdict

expect.set_options(timeout=15_000)

# The last turn's text, once the page has caught up with it and takes the next press.
LAST_TURN = """() => {
  const turn = document.querySelector(".turn:last-of-type");
  const ready = { done: "#options", waiting: "#next:not(:has(#options))" }[turn.dataset.status];
  const caughtUp = document.querySelector("#tools [name=turn]").value === turn.dataset.number;
  return ready && caughtUp && document.querySelector(ready) ? turn.id + turn.textContent : null;
}"""


def begin(page, hero="Maren"):
    page.get_by_text(hero).first.click()
    page.get_by_role("button", name="Begin").click()
    expect(page.get_by_role("heading", name="The Ferry Landing")).to_be_visible()
    page.wait_for_load_state()


def say(page, line):
    page.get_by_role("textbox").fill(line)
    page.keyboard.press("Enter")


def slots(page, left):
    expect(page.get_by_role("img", name=f"1st-level slots: {left} of 4")).to_be_visible()


def connect(page):
    page.get_by_role("link", name="Storyteller", exact=True).click()
    page.get_by_label(re.compile("^Address")).fill(MODEL_URL)
    page.get_by_label("Model", exact=True).fill("bard-1")


def test_start_cast_open_the_chip_undo_reload(page):
    begin(page)
    say(page, "I cast magic missile at the fog")
    chip = page.locator(".chip.ability")
    expect(chip.locator("summary")).to_contain_text("Magic Missile")
    expect(chip.locator("summary use").first).to_have_attribute("href", re.compile("#spark$"))
    expect(page.get_by_role("textbox")).to_have_value("")
    slots(page, 3)

    expect(chip.locator(".die").first).to_be_hidden()
    chip.locator("summary").click()
    expect(chip.locator(".die.d4:visible")).to_have_count(3)
    expect(chip).to_contain_text("1st-level slots 4 → 3")
    dice = chip.locator(".die").all_text_contents()

    page.get_by_role("button", name="Undo").click()
    expect(chip).to_have_count(0)
    slots(page, 4)
    expect(page.get_by_role("textbox")).to_have_value("I cast magic missile at the fog")
    page.reload()
    expect(page.locator(".turn")).to_have_count(1)
    expect(page.get_by_role("textbox")).to_have_value("I cast magic missile at the fog")

    page.get_by_role("button", name="Use Magic Missile").click()
    slots(page, 3)
    page.reload()
    assert chip.locator(".die").all_text_contents() == dice


def test_the_adventure_can_be_finished_on_a_phone_with_buttons_alone(phone):
    begin(phone, "Hedda")
    pressed = {}
    for _ in range(400):
        if phone.locator(".the-end").count():
            break
        # A curious player: whatever has been pressed least in this scene.
        scene, before = phone.locator(".where span").inner_text(), phone.evaluate(LAST_TURN)
        options = phone.locator(".question button, .option[name=action]:enabled:not(.retreat)")
        labels = options.all_inner_texts()
        label = min(labels, key=lambda label: pressed.get((scene, label), 0))
        pressed[scene, label] = pressed.get((scene, label), 0) + 1
        options.nth(labels.index(label)).tap()
        for _ in range(1500):
            if phone.evaluate(LAST_TURN) not in (before, None):
                break
            phone.wait_for_timeout(10)
        assert phone.evaluate("document.documentElement.scrollWidth <= 360")
    expect(phone.locator(".the-end")).to_be_visible()
    assert len({scene for scene, _ in pressed}) >= 12

    phone.reload()
    before = phone.locator(".turn").count()
    phone.get_by_role("link", name="Earlier in the story").click()
    expect(phone.locator(".turn").nth(before)).to_be_attached()


def test_on_a_phone_the_sheet_is_a_drawer_and_dice_can_be_thrown_by_hand(phone):
    begin(phone)
    expect(phone.locator("#sheet")).to_be_hidden()
    phone.get_by_role("button", name="Sheet").tap()
    phone.get_by_role("switch", name="Throw my own dice").tap()
    expect(phone.get_by_role("switch")).to_be_checked()
    phone.get_by_role("button", name="Use Fire Bolt").tap()
    expect(phone.locator("#sheet")).to_be_hidden()
    expect(phone.locator(".question")).to_contain_text("Spell attack: 1d20 +5 against 13")
    phone.get_by_role("button", name="Throw the dice").tap()
    expect(phone.locator(".chip")).to_contain_text("Fire Bolt")


def test_a_sheet_that_has_not_changed_can_be_used_again(page):
    begin(page)
    for times in (1, 2, 3):
        page.get_by_role("button", name="Use Fire Bolt").click()
        expect(page.locator(".turn[data-status=done] .chip.ability")).to_have_count(times)


def test_not_what_i_meant_a_refusal_and_an_overlong_line(page):
    begin(page)
    say(page, "I cast magic missile, the one with the mote of fire")
    slots(page, 3)
    page.get_by_role("button", name="That's not what I meant").click()
    page.locator(".question").get_by_role("button", name="Use Fire Bolt").click()
    expect(page.locator(".chip summary")).to_contain_text(["Fire Bolt"])
    slots(page, 4)

    say(page, "I cast fireball")
    page.locator(".chip.refusal summary").click()
    expect(page.locator(".chip.refusal li")).to_have_text(re.compile("not one of their spells and features"))

    say(page, "long " * 500)
    expect(page.get_by_role("alert")).to_contain_text("the limit is 2,000")
    expect(page.get_by_role("textbox")).to_have_value("long " * 500)


def test_a_model_is_tested_connected_and_streamed_across_a_reload(page, endpoint):
    connect(page)
    page.get_by_label(re.compile("^API key")).fill("sk-typed")
    endpoint.will(story("A door."), verdict("light_torch"))
    page.get_by_role("button", name="Test the connection").click()
    expect(page.locator(".probes .good")).to_have_count(2)
    page.get_by_role("button", name="Use this model").click()
    page.get_by_role("link", name="Games").click()
    begin(page)

    first, rest = threading.Event(), threading.Event()
    endpoint.will(verdict("magic_missile"), story(first, "Bright darts", rest, " fly &amp; strike."))
    say(page, "Darts!")
    page.locator(".chip summary").click()
    expect(page.locator("#turn-2 .story")).to_have_text("")
    first.set()
    expect(page.locator("#turn-2 .story")).to_have_text("Bright darts")
    expect(page.locator(".chip")).to_have_attribute("open", "")
    page.reload()
    expect(page.locator("#turn-2 .story")).to_have_text("Bright darts")
    rest.set()
    expect(page.locator("#turn-2 .story")).to_have_text("Bright darts fly &amp; strike.")
    slots(page, 3)
    assert endpoint.headers[-1]["authorization"] == "Bearer sk-typed"

    endpoint.will(story("Blue light streaks away."))
    page.get_by_role("button", name="Tell it again").click()
    expect(page.locator("#turn-2 .story")).to_have_text("Blue light streaks away.")


def test_a_line_typed_while_the_server_is_down_is_kept_and_plays_after(page, site):
    begin(page)
    site.stop()
    say(page, "I cast mage armor")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    site.start()
    page.get_by_role("button", name="Send").click()
    slots(page, 3)


def test_a_game_is_resumed_and_deleted_from_the_list(page):
    begin(page)
    page.get_by_role("link", name="All games").click()
    page.get_by_role("link", name="The Drowned Bell").click()
    page.get_by_role("link", name="All games").click()
    page.get_by_role("button", name="Delete The Drowned Bell").click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page.get_by_role("heading", name="Say what your hero does.")).to_be_visible()


def test_the_apis_stream_resumes_with_no_gap_and_no_repeat(site):
    with httpx2.Client(
        base_url=f"{site.url}/api", headers={"Authorization": f"Bearer {TOKEN}"}, trust_env=False
    ) as api:
        url = f"/tables/{api.post('/tables', json={'world': 'classic-d20'}).json()['id']}"
        api.post(f"{url}/turns", json={"text": "/roll d6"})
        seen = api.get(url).json()["revision"]
        api.post(f"{url}/turns", json={"text": "/use mage armor"})
        with api.stream("GET", f"{url}/events", headers={"Last-Event-ID": str(seen)}) as stream:
            events = (json.loads(line[5:]) for line in stream.iter_lines() if line.startswith("data:"))
            assert [(turn["number"], turn["undone"]) for turn in next(events)["turns"]] == [(3, False)]
            api.post(f"{url}/undo")
            update = next(events)
            assert [(turn["number"], turn["undone"]) for turn in update["turns"]] == [(3, True)]
            assert update["standing"]["sheet"]["conditions"] == []
