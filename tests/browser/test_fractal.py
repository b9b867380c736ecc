"""A Fractal hero, from the table's grain to their first advance, on a phone."""

from playwright.sync_api import expect

expect.set_options(timeout=15_000)


def redrawn(page, change):
    with page.expect_response(lambda response: response.request.method == "POST"):
        change()
    expect(page.locator("[data-redrawing]")).to_have_count(0)


def fits(page):
    assert page.evaluate("document.documentElement.scrollWidth <= 360")


def test_a_hero_is_made_invokes_a_spirit_advances_and_is_refunded(site, phone, dice):
    dice["d6"] = (6, 2, 5, 1, 4, 3, 2)
    phone.goto(f"{site.url}/?world=fractal#new")
    phone.locator("text=Make your own >> visible=true").tap()
    phone.get_by_text("What is your game about?").tap()
    phone.locator("#grain-social").select_option("macro")
    fits(phone)  # lobby
    phone.get_by_role("button", name="Begin").tap()
    phone.get_by_label("Name", exact=True).fill("Mab")
    redrawn(phone, lambda: phone.locator("#rank-social").select_option("3"))
    expect(phone.locator("#ranks-macro legend")).to_contain_text("2 points left")
    redrawn(phone, lambda: phone.locator("#rank-melee").select_option("4"))
    phone.get_by_label("First Spirit", exact=True).fill("No town starves <alone>")
    redrawn(phone, phone.get_by_label("First Spirit", exact=True).blur)
    phone.get_by_label("Search the picks").fill("indoor voice")
    redrawn(phone, phone.get_by_role("checkbox", name="Loud", exact=True).check)
    fits(phone)  # creator
    phone.get_by_role("button", name="Play").tap()

    phone.get_by_role("button", name="Put heart into the crowd").tap()
    expect(phone.locator(".question")).to_contain_text("5d6 against 4 · Loud helps")
    fits(phone)  # question
    phone.get_by_role("button", name="Invoke a Spirit").tap()
    phone.get_by_role("button", name="No town starves <alone> (+2)").tap()
    phone.get_by_role("button", name="Throw the dice").tap()
    chip = phone.locator(".chip.check")
    expect(chip.locator(".thrown .die")).to_have_count(7)
    expect(chip.locator(".thrown .missed")).to_have_count(4)
    expect(chip).to_contain_text("3 · Very well")
    fits(phone)  # chip
    chip.locator("summary").tap()
    fits(phone)  # open

    phone.get_by_role("button", name="Sheet").tap()
    expect(phone.locator("#spirit-first_spirit").get_by_role("img")).to_have_attribute(
        "aria-label", "First Spirit: 3 of 4"
    )
    fits(phone)  # sheet
    phone.get_by_role("link", name="to spend").last.tap()
    phone.locator("#pay-second_spirit").check()
    redrawn(phone, phone.locator("#advance-melee").tap)
    expect(phone.locator("#news")).to_contain_text("Melee: 4 → 5")
    phone.get_by_text("The table's grain").tap()
    phone.locator("#grain-social").select_option("micro")
    redrawn(phone, phone.locator("#regrain").tap)
    expect(phone.locator("#refund-social")).to_contain_text("a refund of 12")
    phone.locator("#rank-letters").select_option("0")
    phone.locator("#rank-oratory").select_option("6")
    redrawn(phone, phone.locator("#respend-social").tap)
    expect(phone.locator("#news")).to_contain_text("Conversation 3, Etiquette 3, Oratory 6")
    fits(phone)  # growth
