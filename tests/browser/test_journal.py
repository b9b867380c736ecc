from playwright.sync_api import expect

expect.set_options(timeout=15_000)


def test_on_a_phone_a_turn_is_reworded_and_a_note_reaches_the_journal(phone):
    phone.get_by_role("button", name="Begin").click()
    phone.get_by_role("button", name="Ask about her boy").click()
    expect(phone.locator("#turn-2 .story")).to_contain_text("I tied his ankle")
    expect(phone.locator("#undo")).to_be_visible()
    phone.get_by_text("Change how this was told").click()
    phone.get_by_label("The story of this turn").fill("She will not speak of <b>him</b>.")
    phone.get_by_role("button", name="Keep these words").click()
    expect(phone.locator("#turn-2 .story")).to_have_text("She will not speak of <b>him</b>.")

    phone.locator("#journal").click()
    expect(phone.locator("#events")).to_contain_text("Ask about her boy.")
    phone.get_by_role("link", name="Correct the storyteller's notes").click()
    phone.get_by_text("Add a note").click()
    form = phone.locator("#new")
    form.get_by_label("Kind").select_option("Promise")
    form.get_by_label("About").fill("Hesper")
    form.get_by_role("textbox", name="Note").fill("Bring Noll home.")
    form.get_by_role("button", name="Add it").click()
    expect(phone.locator(".note").first).to_contain_text("Bring Noll home.")
    assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth")
    phone.get_by_role("link", name="journal", exact=True).click()
    expect(phone.locator("#unfinished")).to_contain_text("Bring Noll home.")
