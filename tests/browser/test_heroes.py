"""Making a hero, and growing them, on a phone."""

from playwright.sync_api import expect

expect.set_options(timeout=15_000)


def choose(page, control):
    """Waits for the form to be redrawn around the choice."""
    with page.expect_response(lambda response: response.request.method == "POST"):
        control.check()
    expect(page.locator("[data-redrawing]")).to_have_count(0)


def test_a_hero_is_made_levelled_taught_a_pick_and_refused_a_gated_one(phone):
    phone.get_by_text("Make your own").tap()
    phone.get_by_role("button", name="Begin").tap()
    choose(phone, phone.get_by_role("radio", name="Elf", exact=True))
    choose(phone, phone.get_by_role("radio", name="Wizard"))
    phone.get_by_label("Name", exact=True).fill("Wren <b>")
    phone.get_by_label("Strength").select_option("15")
    expect(phone.locator("#stats .alert")).to_contain_text("points, and there are 27")
    phone.get_by_label("Strength").select_option("8")
    phone.get_by_label("Dexterity").select_option("10")
    expect(phone.locator("#stats .alert")).to_have_count(0)
    phone.get_by_label("Search the picks").fill("fire")
    expect(phone.locator("#pick-fireball")).to_have_count(0)
    choose(phone, phone.get_by_role("checkbox", name="Fire Bolt"))
    expect(phone.locator("#chosen")).to_have_text("Fire Bolt.")
    assert phone.evaluate("document.documentElement.scrollWidth <= 360")
    phone.get_by_role("button", name="Play").tap()

    phone.locator("#ways").get_by_role("link", name="Take level 2").tap()
    expect(phone.get_by_role("heading", name="Wren <b>")).to_be_visible()
    phone.get_by_text("Or begin another class").tap()
    expect(phone.get_by_role("button", name="Take Barbarian 1")).to_be_disabled()
    expect(phone.locator("#other-classes")).to_contain_text("Barbarian needs: Strength is at least 13")
    for level in (2, 3):
        phone.get_by_role("button", name=f"Take Wizard {level}").tap()
    phone.get_by_label("Search the picks").fill("scorching")
    phone.get_by_role("button", name="Learn Scorching Ray").tap()
    expect(phone.locator("#news")).to_contain_text("gains Scorching Ray")

    # A closed pick is greyed out with its reason, and the server refuses it even if the page is made to ask.
    expect(phone.get_by_label("Search the picks")).to_have_value("scorching")
    phone.get_by_label("Search the picks").fill("needs")
    expect(phone.locator("#pick-scorching_ray")).to_have_count(0)
    gated = phone.locator("#picks .shut:visible").first
    reason = gated.locator(".closed").inner_text()
    expect(gated.get_by_role("button")).to_be_disabled()
    gated.get_by_role("button").evaluate("button => { button.disabled = false; button.click(); }")
    expect(phone.locator("#news.alert")).to_have_text(reason)

    phone.get_by_role("link", name="To the table").tap()
    phone.get_by_role("button", name="Sheet").tap()
    expect(phone.get_by_role("button", name="Use Scorching Ray")).to_be_visible()
    phone.get_by_role("button", name="Intelligence: where it comes from").tap()
    expect(phone.locator("#why-int")).to_contain_text("Elf +1")


def test_a_guest_describes_a_hero_and_is_handed_a_potion(page, friend):
    page.get_by_text("With friends").click()
    page.get_by_role("button", name="Begin").click()
    ana = friend(page.get_by_label("Invite link for a player").input_value())
    ana.get_by_label("Your name").fill("Ana")
    ana.get_by_text("Make your own").tap()
    ana.get_by_role("button", name="Take a seat").tap()
    expect(ana.get_by_text("An existing hero")).to_have_count(0)
    ana.get_by_label("Describe your hero").fill("A half-orc barbarian called Ysolde")
    ana.get_by_role("button", name="Fill in the form").tap()
    expect(ana.locator("#summary")).to_contain_text("Level 1 Half-orc Barbarian")
    expect(ana.get_by_label("Name", exact=True)).to_have_value("Ysolde")
    ana.get_by_role("button", name="Play").tap()
    expect(ana.locator("#party")).to_contain_text("Ysolde")

    page.get_by_role("link", name="To the table").click()
    page.get_by_role("link", name="Pack").click()
    page.locator("#carried-potion_of_healing").get_by_text("Give or drop").click()
    page.get_by_role("button", name="To Ysolde: Potion of healing").click()
    expect(page.locator("#carried-potion_of_healing")).to_have_count(0)
    expect(ana.locator("#ability-potion_of_healing")).to_be_attached()
