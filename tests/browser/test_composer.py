from playwright.sync_api import expect

DESCRIPTION = "grim vampire-hunters; 2d6; Might, Guile and Nerve; Rites paid in Blood Oath; no free-form magic"


def test_a_description_becomes_choices_and_then_a_game_on_a_phone(phone, site):
    phone.goto(f"{site.url}/studio/compose")
    phone.get_by_label("Describe your game").fill(DESCRIPTION)
    phone.get_by_role("button", name="Fill in the choices").click()
    expect(phone.locator("#reading")).to_contain_text("Health starts at 12.")
    expect(phone.get_by_role("radio", name="2d6 + stat")).to_be_checked()
    expect(phone.locator("#summary")).to_contain_text("83%")

    phone.get_by_label("Track", exact=True).fill("<i>Vow</i>")
    expect(phone.locator("#summary")).to_contain_text("costs 2 <i>Vow</i>")
    phone.get_by_role("button", name="Add a track").click()
    phone.keyboard.type("Blood Debt\n")
    phone.get_by_label("It is").last.select_option("marked")
    phone.reload()
    expect(phone.locator("#summary")).to_contain_text("Blood Debt builds up to 6")
    phone.get_by_role("button", name="Remove <i>Vow</i>").click()
    expect(phone.locator("#summary")).to_contain_text("No track pays for Rites")
    phone.get_by_label("Paid from").select_option(label="Blood Debt")
    expect(phone.locator("#summary")).to_contain_text("marks 2 Blood Debt")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360

    phone.get_by_role("button", name="Make it and play").click()
    phone.wait_for_url("**/?world=grim-vampire-hunters#new")
    phone.locator(".begin button").click()
    expect(phone.locator("#turn-1")).to_contain_text("I’m told you have Rites")
