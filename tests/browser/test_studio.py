"""Building a world in the Studio, and playing it."""

from playwright.sync_api import expect

from support import TOKEN

expect.set_options(timeout=20_000)
SENTENCE = "Costs 2 Blood Oath. Roll a Check with Might; on a success: 1d8 damage; Blood Debt +1."


def control(within, label):
    return within.get_by_label(label, exact=True)


def group(within, name):
    return within.get_by_role("group", name=name, exact=True)


def press(within, name):
    within.get_by_role("button", name=name, exact=True).last.click()


def add_effect(form, kind):
    effects = group(form, "On a success")
    press(effects, "Add an effect")
    group(effects, "Kinds of effect").get_by_role("button", name=kind).click()
    return effects.get_by_role("listitem").last


def api(page, site, route, body):
    reply = page.request.post(f"{site.url}/api/studio/{route}", data=body, headers={"Authorization": f"Bearer {TOKEN}"})
    assert reply.ok, reply.text()


def open_oath(page, site, place):
    """A small world with a track, and an ability that is paid from it."""
    api(page, site, "compose", {"name": "Oath"})
    track = {"op": "add", "path": ["system", "tracks"], "value": {"name": "Vow", "max": "4"}}
    ward = {"op": "add", "path": ["abilities"], "value": {"name": "Vowed ward", "cost": [{"track": "vow"}]}}
    api(page, site, "worlds/oath/edits", {"base": 1, "edits": [track, ward]})
    page.goto(f"{site.url}/studio/worlds/oath?" + "&".join(f"path={key}" for key in place.split("/")))
    return page.locator("#editor")


def test_a_system_is_composed_given_an_ability_and_three_from_a_library_and_played(page, dice):
    dice.update(d6=6, d8=5)
    page.get_by_role("link", name="Studio").click()
    page.get_by_role("link", name="Compose a system").click()
    page.get_by_label("Name", exact=True).first.fill("Oathbound")
    page.get_by_text("2d6 + stat").click()
    page.get_by_text("Consequences", exact=False).first.click()
    while page.locator("#tracks li").count():
        page.locator("#tracks li button").first.click()
    for track in ("Blood Oath", "Blood Debt"):
        press(page, "Add a track")
        page.keyboard.type(track)
    page.get_by_label("It is").last.select_option("marked")
    page.get_by_label("Paid from").select_option(label="Blood Oath")
    press(page, "Make this world")

    press(page, "New ability")
    form = page.locator("#editor")
    for label, text in {"Name": "Blood strike", "Kind": "Technique", "Group": "Blood"}.items():
        control(form, label).fill(text)
    control(form, "Description").fill("A blow driven by the oath: harder, and the debt grows.")
    press(form, "Add a cost")
    control(group(form, "Cost"), "Track").select_option(label="Blood Oath")
    control(group(form, "Cost"), "Amount").fill("2")
    control(form, "Target").select_option(label="One foe")
    control(form, "How it resolves").select_option(label="A check that the user rolls")
    control(form, "With stat").select_option(label="Might")
    damage = control(add_effect(form, "Damage"), "Amount")
    damage.fill("1d")
    expect(form.locator(".reading")).to_contain_text("“1d” stops short")
    damage.fill("1d8")
    debt = add_effect(form, "Change a track")
    control(debt, "Track").select_option(label="Blood Debt")
    control(debt, "Amount").fill("1")
    expect(form.locator(".reading")).to_have_text(SENTENCE)
    expect(form.locator(".appraisal .verdict")).to_be_attached()
    press(form, "Try it")
    expect(page.get_by_role("dialog")).to_contain_text("2 Blood Oath")
    press(page, "Save, and keep as a scenario")
    expect(page.locator("#rows [aria-current]")).to_contain_text("Blood strike")

    press(page, "Library")
    library = page.locator("#library")
    for name in ("Fire Bolt", "Cure Wounds", "Magic Missile"):
        library.get_by_role("searchbox").fill(name)
        control(library, f"Add {name}").check()
    press(library, "Add 3")
    for name in ("Fire Bolt", "Cure Wounds", "Magic Missile"):
        expect(page.locator("#rows")).to_contain_text(name)

    page.get_by_role("link", name="Scenarios").click()
    press(page, "Run all")
    expect(page.locator("#rows li", has_text="Blood strike, tried")).to_contain_text("passes")

    page.get_by_role("link", name="Play").click()
    page.locator(".begin button").click()
    page.locator("a[href*='/growth']").first.click()
    expect(page.get_by_role("button", name="Learn Magic Missile")).to_be_enabled()
    press(page, "Learn Blood strike")
    expect(page.locator("#news")).to_contain_text("gains Blood strike")
    page.get_by_role("link", name="To the table").click()
    page.locator("#line").fill("I use Blood strike on the nearest foe")
    page.keyboard.press("Enter")
    chip = page.locator(".chip.ability", has_text="Blood strike")
    chip.locator("summary").click()
    for line in ("2 Blood Oath", "5 damage", "Blood Debt 0 → 1"):
        expect(chip).to_contain_text(line)


def test_unsaved_work_is_kept_and_two_editors_choose_whose_stands(phone, site):
    form = open_oath(phone, site, "abilities/vowed_ward")
    control(form, "Description").fill("Mine.")
    press(form, "Back to the list")
    expect(phone.locator("#rows li", has_text="Vowed ward")).to_contain_text("unsaved")
    phone.go_back()
    expect(control(form, "Description")).to_have_value("Mine.")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360

    theirs = {"description": "Theirs.", "group": "Oaths"}
    edits = [{"op": "put", "path": ["abilities", "vowed_ward", key], "value": text} for key, text in theirs.items()]
    api(phone, site, "worlds/oath/edits", {"base": 2, "edits": edits})
    press(form, "Save")
    expect(phone.get_by_role("dialog")).to_contain_text("Theirs.")
    press(phone, "Save mine")
    expect(control(form, "Group")).to_have_value("Oaths")
    expect(control(form, "Description")).to_have_value("Mine.")
    press(phone, "Undo")
    expect(control(form, "Description")).to_have_value("Theirs.")


def test_deleting_shows_what_uses_it_and_a_version_brings_it_back(page, site):
    form = open_oath(page, site, "system/tracks/vow")
    press(form, "Delete")
    expect(page.get_by_role("dialog")).to_contain_text("Vowed ward › cost")
    press(page, "Delete it anyway")
    page.locator("#world-problems").click()
    page.get_by_role("link", name="Vowed ward").click()
    expect(form.locator(".reading")).to_contain_text("there is no track “vow”")
    page.get_by_role("link", name="Versions").click()
    page.get_by_role("link", name="Added Vow").click()
    press(page, "Restore this version")
    expect(page.locator(".versions li").first).to_contain_text("Restored version 2")
    expect(page.locator("#world-problems")).to_be_hidden()


def test_a_long_list_is_searched_filtered_and_sorted(page, site):
    open_oath(page, site, "abilities")
    made = [{"name": f"Rune {n}", "kind": "Rune" if n % 2 else "Glyph", "level": n % 3} for n in range(300)]
    made[7]["description"] = "Écrit in salt."
    edits = [{"op": "add", "path": ["abilities"], "value": value} for value in made]
    api(page, site, "worlds/oath/edits", {"base": 2, "edits": edits})
    page.reload()
    index, names = page.locator("#index"), page.locator("#rows li strong")
    expect(index.locator("h4").first).to_be_visible()
    assert names.count() < 300
    control(index, "Sort").select_option("Newest")
    expect(names.first).to_have_text("Rune 299")
    control(index, "Kind").select_option("Glyph")
    control(index, "Level").select_option("Level 1")
    expect(names).to_have_count(50)
    control(index, "Kind").select_option("Rune")
    control(index, "Search").fill("ecrit SALT")
    expect(names).to_have_text(["Rune 7"])


def test_an_adventure_is_built_with_no_problem_on_the_way_and_no_work_lost(phone, site):
    form = open_oath(phone, site, "adventures/")
    press(form, "Save")
    expect(form.locator(".reading")).to_have_text("Name: this is required")
    expect(control(form, "Name")).to_be_focused()
    control(form, "Name").fill("The Crypt")
    press(form, "Discard")
    press(phone, "Undo")
    expect(control(form, "Name")).to_have_value("The Crypt")
    press(form, "Save")
    expect(phone.locator("#notice")).to_contain_text("added The Crypt")
    press(form, "Back to the list")
    press(phone, "New scene")
    control(form, "Title").fill("The Vault")
    control(form, "On arriving").fill("The coffin is empty.")
    control(form, "An ending").check()
    press(form, "Save")
    expect(form.locator("h2")).to_have_text("The Vault")
    press(form, "Back to the list")
    expect(phone.locator("#rows li", has_text="The opening")).to_contain_text("2 exits")


def test_a_save_that_is_asked_for_during_another_follows_it(page, site):
    form, held = open_oath(page, site, "abilities/vowed_ward"), []
    page.route("**/edits", lambda route: held.append(route), times=1)
    for text in ("First words.", "Second thoughts."):
        control(form, "Description").fill(text)
        page.keyboard.press("Control+s")
    with page.expect_response(lambda reply: reply.url.endswith("/edits") and "Second" in reply.request.post_data):
        held[0].continue_()
    expect(form.get_by_role("button", name="Discard")).to_be_hidden()
    page.reload()
    expect(control(form, "Description")).to_have_value("Second thoughts.")
