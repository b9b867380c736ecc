"""Building on a ledger, on a phone."""

from playwright.sync_api import expect

expect.set_options(timeout=15_000)


def buy(page, name):
    page.get_by_label("Search by name, family or rule").fill(name.partition(",")[0])
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.get_by_role("checkbox", name=name, exact=True).check()
    expect(page.locator("[data-redrawing]")).to_have_count(0)


def test_a_hero_is_bought_proposes_a_primitive_and_meets_an_appraised_encounter(site, phone, dice):
    phone.goto(f"{site.url}/?world=swordweave#new")
    phone.locator("text=Make your own >> visible=true").tap()
    phone.get_by_role("button", name="Begin").tap()
    phone.get_by_label("Name", exact=True).fill("Tam")
    expect(phone.locator("#needed")).to_contain_text("a verb tier and a domain")
    phone.get_by_role("button", name="Play").tap()
    expect(phone.locator("#news")).to_contain_text("a verb tier and a domain")
    for name in ("Verb II", "Water Impact", "Long Stride, mirrored"):
        buy(phone, name)
    expect(phone.locator("#summary .balance")).to_contain_text("20 of 25 BU spent 7 left")
    phone.get_by_label("Search by name, family or rule").fill("")
    expect(phone.locator("#offers details[open]")).to_have_count(0)
    assert phone.evaluate("document.documentElement.scrollWidth <= 360")
    phone.get_by_role("button", name="Play").tap()

    phone.get_by_role("button", name="Sheet").tap()
    table = phone.url
    phone.get_by_role("link", name="7 BU to spend").last.tap()
    phone.get_by_role("link", name="Propose a new primitive").tap()
    phone.get_by_label("Name", exact=True).fill("Even Keel")
    phone.get_by_label("Its rule").fill("Nothing tips me over.")
    phone.get_by_label("It changes").select_option("prowess")
    expect(phone.locator("#reading")).to_contain_text("+1 to Prowess")
    phone.get_by_role("button", name="Ask the host").tap()
    phone.wait_for_url("**/inventions")
    phone.get_by_label("Price").fill("2")
    phone.get_by_role("button", name="Allow it at this price").tap()
    expect(phone.get_by_role("heading", name="Even Keel")).to_contain_text("priced at 2")

    phone.goto(f"{table}/encounter")
    phone.get_by_label("Canal Watcher").fill("2")
    phone.get_by_label("Item BU").fill("")
    phone.keyboard.press("Tab")
    expect(phone.locator("#summary")).to_contain_text("Foes 50 · Party unknown")
    phone.get_by_role("button", name="Start it").tap()
    expect(phone.locator("body")).to_contain_text("Canal Watcher 2")
