"""Making an ability of one's own, on a phone."""

import httpx
from inventing import SHOWN, WISH, lance, written
from playwright.sync_api import expect

from support import MODEL_URL, TOKEN

expect.set_options(timeout=15_000)


def api(site, method, path, **body):
    headers = {"Authorization": f"Bearer {TOKEN}"}
    return httpx.request(method, f"{site.url}/api/{path}", json=body, headers=headers).raise_for_status().json()


def level_up(page):
    page.locator("#ways").get_by_role("link", name="Take ").click()
    page.locator("#level").get_by_role("button").first.click()


def wish_for(page, name, wish):
    page.get_by_role("link", name="Make one of your own").tap()
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("What does it do?").fill(wish)
    page.get_by_role("button", name="Draft it").tap()


def test_an_ability_is_invented_through_a_failed_draft_used_and_shared(site, page, friend, endpoint):
    table = f"tables/{api(site, 'POST', 'tables', world='classic-d20', hero='wizard')['id']}"
    ana = friend(f"{site.url}/join/{api(site, 'POST', f'{table}/invites', role='player')['token']}")
    ana.get_by_label("Your name").fill("Ana")
    ana.locator("[name=hero][value=wizard]").check(force=True)
    ana.get_by_role("button", name="Take a seat").tap()
    expect(ana.locator("#party")).to_be_visible()
    api(site, "POST", f"{table}/orders", order={"do": "milestone"})
    api(site, "PUT", "storyteller", model="bard-1", base_url=MODEL_URL)

    endpoint.will(written(lance(20, 2)), written(lance(5, 2)))
    level_up(ana)
    wish_for(ana, WISH["name"], WISH["wish"])
    expect(ana.locator(".sentence")).to_contain_text("5d6 cold damage")
    assert "20d6" in endpoint.prompt() and "Code refused that" in endpoint.prompt()
    expect(ana.locator(".verdict")).to_contain_text("Fair")
    chart = ana.get_by_role("img", name="Damage on one typical target")
    expect(chart.locator(".peer")).to_have_count(3)
    assert chart.locator(".own rect").count() > 20
    ana.get_by_text("The figures").tap()
    expect(ana.get_by_role("row")).to_have_count(5)
    assert ana.evaluate("document.documentElement.scrollWidth <= 360")
    ana.get_by_role("button", name="Accept").tap()

    expect(ana.locator(".turn").last).to_contain_text("Invents Ice lance")
    api(site, "DELETE", "storyteller")
    ana.locator("#composer textarea").fill("I hurl a long spear of ice at the signpost")
    ana.locator("#composer textarea").press("Enter")
    expect(ana.locator(".turn").last.locator(".chips")).to_contain_text("Spell attack")
    expect(ana.locator(".turn").last.locator(".chips")).to_contain_text("Ice lance")

    page.goto(f"{site.url}/{table}")
    level_up(page)
    page.get_by_label("Search the picks").fill("ice lance")
    learn = page.get_by_role("button", name="Learn Ice lance")
    expect(learn).to_be_disabled()
    learn.evaluate("button => { button.disabled = false; button.click(); }")
    expect(page.locator("#news.alert")).to_contain_text("own, until the host shares it")
    page.get_by_role("link", name="To the table").click()
    page.get_by_role("link", name="Inventions").click()
    page.get_by_role("switch", name="Shared").click()
    expect(page.get_by_role("switch", name="Shared")).to_be_checked()
    page.get_by_text("As JSON").click()
    assert '"amount": "5d6"' in page.get_by_label("Ice lance as JSON").input_value()
    page.goto(f"{site.url}/{table}/growth")
    learn.click()
    expect(page.locator("#news")).to_contain_text("gains Ice lance")


def test_with_no_model_the_form_appraises_each_change(site, phone):
    table = f"tables/{api(site, 'POST', 'tables', world='moves', hero='wizard')['id']}"
    api(site, "POST", f"{table}/orders", order={"do": "milestone"})
    phone.goto(f"{site.url}/{table}")
    level_up(phone)
    wish_for(phone, "Rime <i>", "A needle of cold at one foe")
    expect(phone.locator("#notice")).to_contain_text("This starts from Needle of Light")
    phone.get_by_label("Dice").fill("12")
    phone.get_by_label("Dice").blur()
    expect(phone.locator(".verdict")).to_contain_text("Refused")
    expect(phone.get_by_role("button", name="Accept")).to_be_disabled()
    phone.get_by_label("Dice").fill("1")
    phone.locator("select[name$='.die']").select_option("6")
    phone.get_by_label("It ignores armour").uncheck()
    expect(phone.locator(".sentence")).to_contain_text("1d6 cold damage.")
    assert phone.evaluate("document.documentElement.scrollWidth <= 360")
    phone.get_by_role("button", name="Accept").tap()
    expect(phone.locator(".turn").last).to_contain_text("Invents Rime <i>")


def test_a_draft_that_code_cannot_weigh_is_allowed_by_the_host(site, phone, friend, endpoint):
    table = f"tables/{api(site, 'POST', 'tables', world='forged')['id']}"
    ana = friend(f"{site.url}/join/{api(site, 'POST', f'{table}/invites', role='player')['token']}")
    ana.get_by_label("Your name").fill("Ana")
    ana.get_by_role("button", name="Take a seat").tap()
    expect(ana.locator("#party")).to_be_visible()
    api(site, "POST", f"{table}/orders", order={"do": "milestone"})
    api(site, "PUT", "storyteller", model="bard-1", base_url=MODEL_URL)
    phone.goto(f"{site.url}/{table}")

    stress = [{"track": "stress", "op": "+", "amount": "2"}]
    effects = [SHOWN, {"kind": "condition", "condition": "set_up", "until": ["check"], "to": "self"}]
    endpoint.will(
        written({"description": "Frost.", "when": "Freezing water", "use": {}, "cost": stress, "onHit": effects})
    )
    level_up(ana)
    wish_for(ana, "Black ice", "I freeze the river")
    expect(ana.locator(".verdict")).to_contain_text("For the host to allow")
    ana.get_by_role("button", name="Ask the host").tap()
    expect(ana.get_by_text("Black ice waits for the host")).to_be_visible()
    phone.get_by_role("link", name="Look it over").tap()
    expect(phone.locator(".verdict")).to_contain_text(SHOWN["text"])
    phone.get_by_role("button", name="Allow it").tap()
    expect(ana.locator("#ability-own_black_ice")).to_be_attached()


def test_a_level_that_would_fit_is_among_the_changes(site, phone):
    table = f"tables/{api(site, 'POST', 'tables', world='moves', hero='wizard')['id']}"
    api(site, "POST", f"{table}/orders", order={"do": "milestone"})
    phone.goto(f"{site.url}/{table}")
    level_up(phone)
    wish_for(phone, "Rime", "A needle of cold at one foe")
    phone.locator("#knobs").get_by_label("It is").select_option(label="Spell")
    expect(phone.locator("#draft h2")).to_have_text("Rime Spell")
