"""Casting an augmented spell, on a phone."""

from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def test_a_spell_is_lowered_augmented_and_cast(phone, dice):
    phone.get_by_role("link", name="Twelves").tap()
    phone.get_by_text("Ysolde Tarn").first.tap()
    phone.get_by_role("button", name="Begin").tap()
    phone.get_by_role("button", name="Take the mule road").tap()
    expect(phone.locator("#people")).to_contain_text("Jory Slate")

    phone.get_by_role("link", name="Shape an action").tap()
    expect(phone.get_by_label("What you do")).to_have_value("use beacon_bolt")
    phone.wait_for_load_state()
    summary = phone.locator("#summary")
    expect(summary).to_contain_text("3d12 against 5")
    phone.get_by_role("radio", name="Tier 1").check()
    expect(summary).to_contain_text("3d12 against 4")
    phone.get_by_role("radio", name="Emberlace at Intensity 2").check()
    expect(summary).to_contain_text("3d12 against 8")
    expect(summary).to_contain_text("Costs 4 Breath (9 free)")
    assert phone.evaluate("document.documentElement.scrollWidth <= 360")
    phone.get_by_role("button", name="Do it").tap()

    chip = phone.locator(".turn").last.locator(".chip", has_text="Beacon Bolt")
    expect(chip).to_contain_text("Tier 1 · Emberlace ×2")
    expect(chip).to_contain_text("Emberlace ×2: difficulty +4")
    expect(chip).to_contain_text("Elude defence")
