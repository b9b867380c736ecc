"""Files out and in, by the pages alone."""

from files import card, entry, png
from playwright.sync_api import expect

from support import OATH


def choose(page, name, content):
    page.locator("#file").set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def download(page, link):
    with page.expect_download() as started:
        page.get_by_role("link", name=link).click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def test_a_world_comes_in_takes_a_card_and_goes_out(phone, site):
    phone.goto(f"{site.url}/studio/import")
    choose(phone, "w.yaml", b"id: w\nname: @home\n")
    expect(phone.get_by_role("alert")).to_contain_text("w.yaml: line 2, column 7")
    choose(phone, "oath.json", OATH.read_bytes())
    phone.get_by_role("button", name="Import as a new world").click()
    phone.get_by_role("link", name="Open ").click()
    phone.get_by_role("link", name="In and out").click()

    choose(phone, "mara.png", png(chara=card(name="<b>Mara</b>", character_book={"entries": [entry("fog", "Thick.")]})))
    phone.get_by_label("Where are they met?").select_option("anywhere")
    phone.get_by_role("button", name="Import", exact=True).click()
    expect(phone.locator(".found h2")).to_have_text("<b>Mara</b> is in")
    expect(phone.locator(".found")).to_contain_text("The picture.")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360
    assert b"keeps the ferry" in download(phone, "Download as YAML")[1]
    phone.get_by_role("button", name="Undo the import").click()
    expect(phone.locator("#world-version")).to_have_text("version 3")
    assert b"keeps the ferry" not in download(phone, "Download as JSON")[1]


def test_a_hero_and_a_game_leave_the_table_and_come_back(page, site):
    page.goto(f"{site.url}/?world=moves")
    page.get_by_role("button", name="Begin").click()
    name, first = page.locator("#sheet h2").first.inner_text(), page.url
    story, hero, game = (download(page, link) for link in ("the story", "your hero", "the whole game"))
    assert story[0].endswith(".md") and name.encode() in story[1]

    page.goto(f"{site.url}/?world=moves")
    page.get_by_role("link", name="Bring it in").click()
    for file, story in ((hero, "No story"), (game, None)):
        choose(page, *file)
        if story:
            page.get_by_label("Story").select_option(label=story)
        page.get_by_role("button", name="Import").click()
        page.get_by_role("link", name="To the table").click()
        expect(page.locator("#sheet h2").first).to_have_text(name)
        assert page.url != first and ("No story is running" in page.content()) == bool(story)
        page.goto(f"{site.url}/studio/import")
