import re

from playwright.sync_api import expect

from support import MODEL_URL, story

expect.set_options(timeout=15_000)


def test_a_phone_picks_a_preset_pairs_the_built_in_judge_and_inspects_a_turn(phone, endpoint):
    phone.get_by_role("link", name="Storyteller", exact=True).click()
    address = phone.get_by_label(re.compile("^Address"))
    address.fill("http://old.test/v1")
    phone.get_by_label(re.compile("^Provider")).select_option("Ollama")
    expect(address).to_have_value("")
    expect(address).to_have_attribute("placeholder", "http://localhost:11434/v1")
    address.fill(MODEL_URL)
    phone.get_by_label("Model", exact=True).fill("bard-1")
    phone.get_by_role("button", name="Use this model").click()

    phone.get_by_role("heading", name="The judge").click()
    phone.get_by_label("The built-in judge").check()
    phone.get_by_role("button", name="Save the judge").click()
    expect(phone.locator(".current")).to_contain_text("The built-in judge reads your lines")

    phone.get_by_role("link", name="Games").click()
    phone.get_by_role("button", name="Begin").click()
    endpoint.will(story("Darts fly."))
    phone.get_by_role("textbox").fill("I cast magic missile at the fog")
    phone.get_by_role("button", name="Send").click()
    expect(phone.locator("#turn-2 .story")).to_have_text("Darts fly.")
    phone.get_by_role("button", name="Sheet", exact=True).click()
    expect(phone.locator(".token-use").first).to_contain_text(re.compile(r"\d,\d{3}"))
    phone.get_by_role("link", name="Inspect the calls").click()
    phone.get_by_role("link", name="Narrator").click()
    expect(phone.locator(".passage").first).to_contain_text("Darts fly.")
    assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth")
