import httpx
from building import Builder, put
from playwright.sync_api import expect

from support import TOKEN

expect.set_options(timeout=15_000)


def test_on_a_phone_a_newer_version_is_read_adopted_and_undone(site, phone):
    with httpx.Client(base_url=site.url, headers={"Authorization": f"Bearer {TOKEN}"}, timeout=60) as client:
        world = Builder.copy(client, "moves", "The <Marches>")
        phone.goto(f"{site.url}/studio/worlds/{world.id}/games")
        phone.get_by_role("link", name="Start a game").click()
        phone.get_by_role("button", name="Begin").click()
        sign = phone.get_by_role("link", name="The world has a newer version")
        expect(phone.locator("#turn-1")).to_be_visible()
        expect(sign).to_be_hidden()
        world.edit(put(f"system/tracks/{world.look('system', 'health', 'track')}/max", 41))

    phone.evaluate("dispatchEvent(new Event('focus'))")
    sign.click()
    expect(phone.get_by_role("heading", level=1)).to_have_text("A newer version of The <Marches>")
    expect(phone.locator(".consequences").first).to_contain_text("→ 41 of 41")
    assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth")
    phone.get_by_role("button", name="Adopt version 2").click()
    expect(phone.locator("#turn-2")).to_contain_text("Now playing version 2")
    expect(phone.locator("#vitals")).to_contain_text("41")
    expect(sign).to_be_hidden()

    phone.locator("#undo").click()
    expect(phone.locator("#vitals")).not_to_contain_text("41")
    expect(sign).to_be_visible()
