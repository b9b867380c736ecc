"""The library's panel, and Hob's."""

from playwright.sync_api import expect

from support import TOKEN


def compose(page, site):
    choices = {"name": "Oath", "roll": "2d6", "tracks": [{"name": "Blood Oath"}], "pays": "Blood Oath"}
    page.request.post(f"{site.url}/api/studio/compose", data=choices, headers={"Authorization": f"Bearer {TOKEN}"})
    page.goto(f"{site.url}/studio/worlds/oath/abilities")


def test_three_are_found_read_and_added_from_a_library(page, site):
    compose(page, site)
    page.get_by_role("button", name="Library", exact=True).click()
    panel = page.locator("#library")
    panel.locator(".shelf > li").first.wait_for(timeout=90_000)  # the largest world is read for the first time
    for words, name in (("fierball", "Fireball"), ("cure wound", "Cure Wounds"), ("hold person", "Hold Person")):
        panel.get_by_role("searchbox").fill(words)
        expect(panel.locator(".shelf > li").first).to_contain_text(name)
        panel.get_by_label(f"Add {name}", exact=True).check()
    panel.locator(".shelf summary").first.click()
    expect(panel.locator(".shelf .changes")).to_contain_text("Paralysed")
    panel.get_by_role("button", name="Add 3").click()
    expect(panel.locator(".outcome")).to_contain_text("Agility stands in for Dexterity.")
    expect(panel.locator(".shelf > li").first).to_contain_text("In this world")
    expect(page.locator("#rows")).to_contain_text("Fireball")


def test_hobs_proposal_is_refined_accepted_and_undone_on_a_phone(phone, site):
    compose(phone, site)
    phone.get_by_role("button", name="Hob", exact=True).click()
    panel = phone.locator("#hob")
    for message in ("A frost magic paid in <b>Chill", "Rename Frost strike to Icicle"):
        panel.get_by_label("Ask Hob").fill(message)
        panel.get_by_role("button", name="Send").click()
        expect(panel.locator(".talk > li").last).to_contain_text(message)
    phone.reload()
    phone.get_by_role("button", name="Hob", exact=True).click()
    expect(panel).to_contain_text("Built-in Hob")
    expect(panel.locator(".changes li", has_text="Icicle")).to_contain_text("Fair")
    expect(phone.locator("#rows")).not_to_contain_text("Icicle")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360
    panel.get_by_role("button", name="Accept").click()
    expect(phone.locator("#rows")).to_contain_text("Icicle")
    panel.get_by_role("button", name="Undo that").click()
    expect(phone.locator("#rows")).not_to_contain_text("Icicle")
