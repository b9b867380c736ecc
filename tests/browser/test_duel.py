"""Two players duel, on two phones."""

from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def test_neither_duellist_sees_the_others_drop_until_both_are_down(phone, friend, dice):
    dice.update(d4=4, d6=6, d8=1)
    phone.get_by_role("link", name="Fractal").tap()
    phone.get_by_text("Bryn Hallow").first.tap()
    phone.get_by_text("With friends").tap()
    phone.get_by_role("button", name="Begin").tap()
    ann = friend(phone.get_by_label("Invite link for a player").input_value())
    phone.get_by_role("link", name="To the table").tap()
    ann.get_by_label("Your name").fill("Ann")
    ann.get_by_text("Isaude Merrow").first.tap()
    ann.get_by_role("button", name="Take a seat").tap()

    expect(phone.locator("#party")).to_contain_text("Isaude")
    phone.get_by_text("Start a conflict").tap()
    phone.get_by_role("button", name="Duel: combat, with Isaude Merrow").tap()
    ann.get_by_role("button", name="Accept").tap()

    def drop(page, word):
        page.locator(".drop").get_by_role("button", name=word).tap()

    def shown_after(dropper, watcher, word, turns):
        """All that the watcher's page says of the last turn and the duel, which must not depend on the word."""
        drop(dropper, word)
        expect(dropper.locator(".drop [aria-pressed=true]")).to_have_text(word)
        expect(watcher.locator(".turn[data-status=done]")).to_have_count(turns)
        expect(watcher.locator("#conflict")).to_contain_text("die is down")
        expect(watcher.locator(".drop [aria-pressed=true], .momentum")).to_have_count(0)
        return watcher.locator(".turn").last.text_content(), watcher.locator("#conflict").text_content()

    assert shown_after(phone, ann, "Attack", 3) == shown_after(phone, ann, "Defend", 4)
    drop(ann, "Defend")
    expect(phone.locator(".turn").last).to_contain_text("both hold back, and drop again")
    assert shown_after(ann, phone, "Attack", 6) == shown_after(ann, phone, "Defend", 7)
    drop(phone, "Attack")
    expect(ann.locator("#fighter-bryn .momentum")).to_be_visible()

    phone.locator(".picks").get_by_text("Arm +1").tap()
    phone.get_by_role("button", name="Strike, 3 dice").tap()
    expect(ann.locator("#fighter-bryn")).to_contain_text("Strike (arm), 3 dice")
    assert ann.evaluate("document.documentElement.scrollWidth <= 360")
    ann.get_by_role("button", name="Parry, 2 dice").tap()
    expect(phone.locator(".turn").last).to_contain_text("Isaude Merrow steals the momentum")
    expect(phone.locator("#fighter-bryn .points")).to_contain_text("13/16")
    expect(ann.locator("#conflict")).to_contain_text("You have the momentum")
