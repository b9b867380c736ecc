"""Building a weaver and playing her, on a phone."""

from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def say(page, line):
    page.locator("#line").fill(line)
    page.locator("#line").press("Enter")


def test_a_hero_is_built_improvises_is_refused_outside_her_domain_and_plays_a_round(phone, dice):
    phone.get_by_role("link", name="SwordWeave").tap()
    expect(phone.get_by_text("Mira").first).to_be_visible()
    phone.get_by_text("Make your own").tap()
    phone.get_by_role("button", name="Begin").tap()
    phone.get_by_label("Name", exact=True).fill("Isa")
    for name in ("Verb II", "Domain: Water", "Near Range"):
        phone.get_by_label("Search by name").fill(name)
        with phone.expect_response(lambda response: response.request.method == "POST"):
            phone.get_by_role("checkbox", name=name, exact=True).check()
        expect(phone.locator("[data-redrawing]")).to_have_count(0)
    phone.get_by_role("button", name="Play").tap()
    phone.get_by_role("button", name="Set off up the riverbed").tap()
    expect(phone.locator("#people")).to_contain_text("The big crab")

    terms, last = phone.locator(".question.terms"), phone.locator(".turn").last
    say(phone, "I hurl a ball of fire at the big crab")
    expect(terms).to_contain_text("That needs Domain: Fire, which Isa does not have")
    expect(terms.get_by_role("button", name="Accept")).to_have_count(0)
    terms.get_by_role("button", name="Withdraw").tap()
    expect(phone.locator("#status")).to_have_text("Withdrawn. Nothing was paid.")

    say(phone, "I blast the big crab with water as hard as I can")
    expect(terms).to_contain_text("4 Vitality")
    assert phone.evaluate("document.documentElement.scrollWidth <= 360")
    terms.get_by_role("button", name="Output: Strong").tap()
    expect(terms.locator(".cost")).to_contain_text("2 Vitality")
    terms.get_by_role("button", name="Accept").tap()
    expect(last.locator(".chip", has_text="Working: Strike Water")).to_contain_text("2 Vitality")
    expect(phone.locator(".phases [aria-current]")).to_have_text("Council")
    expect(phone.locator("#fight header")).to_contain_text("Main Intent · Reaction Slot · 30 ft")

    phone.get_by_role("link", name="Compose a working").tap()
    phone.get_by_label("Verb").select_option("Shield")
    expect(phone.get_by_role("checkbox", name="Yourself")).to_be_checked()
    phone.locator("#finer summary").tap()
    phone.get_by_label("Duration").select_option("maintained")
    expect(phone.locator("#terms")).to_contain_text("Measured")
    phone.get_by_role("button", name="Accept").tap()
    expect(last.locator(".chip").first).to_contain_text("Measured: Isa")
    expect(phone.locator(".upheld")).to_contain_text("1 Vitality is paid as each Council ends")
    expect(phone.locator("#fight h2")).to_have_text("Round 3")

    phone.get_by_text("Keep that working on your sheet").tap()
    phone.get_by_label("A name for it").fill("Rain <Coat>")
    phone.get_by_role("button", name="Keep it").tap()
    expect(phone.locator("#drawer")).to_contain_text("Rain <Coat>")
    phone.get_by_role("button", name="Let go").tap()
    expect(phone.locator(".upheld")).to_have_count(0)
    expect(phone.locator("#fight h2")).to_have_text("Round 3")
