"""The Studio's forms, by themselves on one of its pages."""

import json

import pytest
from playwright.sync_api import expect

from support import OATH, ROOT

PRESETS = sorted(file.parent.name for file in ROOT.glob("worlds/*/world.json"))

# A fold that holds something opens by itself. Empty ones are alike from entry to entry, so only some are opened.
SURVIVE = """async (every = 25) => {
  const { openForm } = await import("/static/studio/forms/form.js");
  const { same } = await import("/static/studio/forms/parts.js");
  const { call } = await import("/static/studio/client.js");
  const { value: world } = await call("GET", "entry");
  const subjects = [[[], world, 0, ["id", "format", "name", "description", "setting", "credit", "library"]]];
  const gather = (path, value) => {
    if (!Array.isArray(value)) subjects.push([path, value, 0]);
    else value.forEach((entry, index) => subjects.push([[...path, entry.id ?? entry.name], entry, index]));
  };
  for (const [part, value] of Object.entries(world)) if (typeof value === "object") gather([part], value);
  for (const [part, value] of Object.entries(world.system)) gather(["system", part], value);
  const changed = [], dangling = [];
  for (const [path, value, index, only] of subjects) {
    const form = await openForm({ path, value, only });
    const folded = `.entry-title[aria-expanded=false]${index % every ? "" : ", details:not([open])"}`;
    for (let shut; (shut = form.element.querySelectorAll(folded)).length; ) {
      for (const each of shut) {
        if (each.matches("button")) each.click();
        else each.open = each.dispatchEvent(new Event("toggle"));
      }
    }
    if (!same(form.value(), value)) changed.push([path, form.value()]);
    const searches = [...form.element.querySelectorAll(".search")].map((each) => each.value);
    if (`${form.element.textContent}${searches}`.includes("(not found)")) dangling.push(path);
  }
  const abilities = subjects.filter(([path]) => path[0] === "abilities").length;
  return { abilities, changed: changed.slice(0, 3), dangling: dangling.slice(0, 20) };
}"""

OPEN = """async (request) => {
  const { openForm } = await import("/static/studio/forms/form.js");
  window.edits = 0;
  window.form = await openForm({ ...request, onChange: () => window.edits++ });
  document.querySelector("main").replaceChildren(window.form.element);
}"""


class Desk:
    def __init__(self, page, site, preset):
        self.page, self.api = page, f"{site.url}/api/studio/worlds"
        self.id = page.request.post(self.api, data={"of": preset}).json()["id"]
        page.goto(f"{site.url}/studio/worlds/{self.id}/versions")
        page.add_style_tag(url="/static/studio/forms.css")
        self.form = page.locator(".entry-form")

    def open(self, path, value=None, **showing):
        self.page.evaluate(OPEN, {"path": path.split("/"), "value": value, **showing})
        return self.form

    def value(self):
        return self.page.evaluate("form.value()")

    def edit(self, *edits):
        base = self.page.request.get(f"{self.api}/{self.id}").json()["version"]
        reply = self.page.request.post(f"{self.api}/{self.id}/edits", data={"base": base, "edits": edits})
        assert reply.ok, reply.text()
        return reply.json()


@pytest.fixture
def oath(page, site, home):
    (home / "worlds").mkdir(parents=True, exist_ok=True)
    (home / "worlds/oath.json").write_bytes(OATH.read_bytes())
    return Desk(page, site, "oath")


def control(within, label):
    return within.get_by_label(label, exact=True)


def group(within, name):
    return within.get_by_role("group", name=name, exact=True)


def press(within, name):
    within.get_by_role("button", name=name, exact=True).last.click()


def add_effect(within, kind):
    press(within, "Add an effect")
    group(within, "Kinds of effect").get_by_role("button", name=kind).click()
    return within.get_by_role("listitem").last


@pytest.mark.parametrize("preset", PRESETS)
def test_all_of_a_shipped_world_survives_its_forms(page, site, preset):
    desk = Desk(page, site, preset)
    abilities = page.request.get(f"{desk.api}/{desk.id}/entry?path=abilities").json()["value"]
    assert page.evaluate(SURVIVE) == {"abilities": len(abilities), "changed": [], "dangling": []}


def test_blood_strike_is_entered_by_the_controls_alone(oath):
    form = oath.open("abilities/")
    assert oath.value() is None
    for label, text in {"Name": "Blood blow", "Kind": "Technique", "Group": "Blood"}.items():
        control(form, label).fill(text)
    control(form, "Description").fill("A blow driven by the oath: harder, and the debt grows.")
    press(form, "Add a cost")
    control(group(form, "Cost"), "Track").select_option(label="Blood Oath")
    control(group(form, "Cost"), "Amount").fill("2")
    control(form, "Target").select_option(label="One foe")
    expect(group(form, "On a failure")).to_have_count(0)
    control(form, "How it resolves").select_option(label="A check that the user rolls")
    expect(group(form, "On a failure")).to_be_visible()
    control(form, "Check").select_option(label="Check")
    control(form, "With stat").select_option(label="Might")
    debt = add_effect(group(form, "On a success"), "Change a track")
    control(debt, "Track").select_option(label="Blood Debt")
    control(debt, "Amount").fill("1")
    damage = add_effect(group(form, "On a success"), "Damage")
    control(damage, "Amount").fill("1d8")
    press(damage, "Move up")
    assert oath.value() == {
        "name": "Blood blow", "kind": "Technique", "group": "Blood",
        "description": "A blow driven by the oath: harder, and the debt grows.",
        "cost": [{"track": "blood_oath", "amount": "2"}],
        "target": "one", "use": {"mode": "check", "check": "check", "stat": "might"},
        "onHit": [{"kind": "damage", "amount": "1d8"}, {"kind": "track", "track": "blood_debt", "amount": "1"}],
    }  # fmt: skip
    [added] = oath.edit({"op": "add", "path": ["abilities"], "value": oath.value()})["changes"]
    assert added["after"] == "Costs 2 Blood Oath. Roll a Check with Might; on a success: 1d8 damage; Blood Debt +1."


def test_nothing_that_was_given_is_lost(oath):
    given = {
        "id": "odd", "name": "Odd", "description": "One\r\ntwo", "uses": None, "ranks": 1, "lists": ["z", "a"],
        "cost": [{"track": "gone", "op": "-", "amount": 2}], "who": "@level>=3",
        "onMiss": [{"kind": "show", "text": "Stranded."}],
    }  # fmt: skip
    form = oath.open("abilities/odd", given, omit=["lists"])
    assert oath.value() == given
    expect(control(form, "Track").locator(":checked")).to_have_text("gone (not found)")
    expect(control(form, "What happens")).to_have_value("Stranded.")
    expect(control(form, "On these lists")).to_have_count(0)
    control(form, "Level").fill("2")
    assert oath.value() == {**given, "level": 2}
    press(group(form, "Cost"), "Remove")
    assert "cost" not in oath.value()
    press(form, "Put it back")
    control(form, "How it resolves").select_option(label="It is always on, and never used")
    assert "cost" not in oath.value()
    control(form, "How it resolves").select_option(label="It just happens")
    control(form, "Level").fill("0")
    assert oath.value() == given
    assert oath.page.evaluate("edits") == 6

    # A value is read from its control, and not from what was given.
    oath.page.evaluate("document.querySelector('.entry-form .formula').value = '7'")
    assert oath.value()["cost"] == [{"track": "gone", "op": "-", "amount": "7"}]


def test_gates_go_between_words_and_formulas(page, site):
    desk = Desk(page, site, "classic-d20")
    who = group(desk.open("abilities/x", {"who": "@people.elf and @level >= 3"}), "Who can have it")
    tests, which = control(who, "Who can have it: test"), control(who, "Who can have it: which")
    expect(tests.locator(":checked")).to_have_text(["is of the people", "level at least"])
    press(who, "Add a requirement")
    which.last.press_sequentially("fire bo")
    page.keyboard.press("Enter")
    expect(which.last).to_have_value("Fire Bolt")
    tests.first.select_option(label="isn't a")
    which.first.fill("wizard")
    who.get_by_role("option", name="Wizard Class").click()
    control(who, "Who can have it: all or any").select_option(label="Any of these")
    assert desk.value() == {"who": "not @is.wizard or @level >= 3 or @has.fire_bolt"}

    press(who, "Write a formula")
    formula = control(who, "Who can have it: formula")
    expect(formula).to_have_value("not @is.wizard or @level >= 3 or @has.fire_bolt")
    formula.fill("@str > 12 and @mo")
    who.get_by_role("option", name="The modifier of…").click()
    who.get_by_role("option", name="The modifier of Wisdom").click()
    assert desk.value() == {"who": "@str > 12 and @mod.wis"}
    expect(who.get_by_role("button", name="Pick as words")).to_have_count(0)
    formula.fill("1 + ")
    press(who, "@")
    who.get_by_role("option", name="@level Their level").click()
    expect(formula).to_have_value("1 + @level")
    formula.fill("@str > 12")
    press(who, "Pick as words")
    expect(which).to_have_value("Strength")

    for unsaid in ("@has.fire_bolt and @level >= 3 or @people.elf", "@slot >= 3", "not (@has.light or @is.bard)"):
        desk.open("abilities/x", {"who": unsaid})
        expect(formula).to_have_value(unsaid)
        assert desk.value() == {"who": unsaid}


def test_problems_show_by_their_controls(oath):
    effects = [{"kind": "damage", "amount": amount} for amount in ("1", "2", "3", "@oops")]
    form = oath.open("abilities/x", {"name": "X", "onHit": effects}, omit=["group"])
    control(form, "Name").focus()
    places = (["onHit", 3, "amount"], ["ranks"], ["onHit", 9], ["group"], [])
    problems = [{"place": place, "cause": f"fault <b>{n}</b>"} for n, place in enumerate(places)]
    assert oath.page.evaluate("(all) => form.showProblems(all)", problems) == problems[3:]
    expect(control(form, "Name")).to_be_focused()
    expect(control(form, "Amount")).to_have_value("@oops")
    for label, cause in (("Amount", "Fault <b>0</b>"), ("Can be taken N times", "Fault <b>1</b>")):
        expect(control(form, label)).to_have_attribute("aria-invalid", "true")
        expect(form.locator(f"#{control(form, label).get_attribute('aria-describedby').split()[0]}")).to_have_text(
            cause
        )
    expect(group(form, "Effects").get_by_text("Fault <b>2</b>")).to_be_visible()
    oath.page.evaluate("form.showProblems([])")
    expect(form.locator("[aria-invalid], .problem:not(:empty)")).to_have_count(0)


def test_new_things_can_be_named_at_once_and_after_a_save(oath):
    form = oath.open("adventures/")
    control(form, "Name").fill("The Toll")
    for title in ("The Bridge", "The Bridge"):
        press(form, "Add a scene")
        control(form, "Title").last.fill(title)
        control(form, "On arriving").last.fill("Water.")
    control(form, "An ending").last.check()
    bridge = group(form, "Scenes").get_by_role("listitem").first
    press(bridge, "Add an exit")
    control(bridge, "Label").fill("7 miles on")
    control(bridge, "Leads to").select_option("the_bridge_2")
    control(bridge, "Takes").fill("1")
    control(bridge, "Takes: unit").select_option(label="hours")
    way = {"id": "exit_7_miles_on", "label": "7 miles on", "to": "the_bridge_2", "time": "1 hour"}
    assert oath.value()["scenes"][0] == {"id": "the_bridge", "title": "The Bridge", "text": "Water.", "exits": [way]}
    assert oath.edit({"op": "add", "path": ["adventures"], "value": oath.value()})["problems"] == []

    oath.open("abilities/x", {"cost": [{"track": "grit"}]})
    saved = oath.edit({"op": "add", "path": ["system", "tracks"], "value": {"name": "Grit"}})
    oath.page.evaluate("async (saved) => (await import('/static/studio/client.js')).announce(saved)", saved)
    expect(control(form, "Track").locator(":checked")).to_have_text("Grit")


def test_a_scenario_is_entered_by_the_controls_alone(oath):
    form = oath.open("scenarios/")
    control(form, "Name").fill("Hurt")
    press(form, "Add someone")
    control(group(form, "Cast"), "Name").fill("ann")
    control(form, "Add a stat or skill").fill("mig")
    oath.page.keyboard.press("Enter")
    oath.page.keyboard.type("3")
    press(form, "Add a step")
    control(form, "What happens").select_option(label="The GM deals damage")
    press(form, "Add a blow")
    control(form, "Amount").fill("2")
    control(form, "Targets").click()
    form.get_by_role("option", name="ann", exact=True).click()
    press(form, "Add an expectation")
    oath.page.keyboard.type("refused")
    control(form, "Should come to: refused").fill("false")
    step = {"harm": [{"amount": 2}], "targets": ["ann"], "expect": {"refused": False}}
    expected = {"name": "Hurt", "world": oath.id, "cast": {"ann": {"stats": {"might": 3}}}, "steps": [step]}
    assert json.dumps(oath.value(), sort_keys=True) == json.dumps(expected, sort_keys=True)


def test_settings_switch_between_their_kinds(oath):
    form = oath.open("system/powers", {"rankWord": "Dot"})
    control(form, "Loose: it works, and is paid by its size").check()
    control(form, "Paid from").select_option(label="Blood Oath")
    press(form, "Add a size")
    control(form, "Name").fill("A spark")
    control(form, "Value").fill("1")
    control(form, "Ability lists").fill("Blood Rites")
    oath.page.keyboard.press("Enter")
    loose = {"track": "blood_oath", "sizes": [{"id": "a_spark", "name": "A spark", "value": 1}]}
    assert oath.value() == {"rankWord": "Dot", "loose": loose, "lists": ["blood_rites"]}
    control(form, "Strict: it is refused").check()
    assert "loose" not in oath.value()

    oath.open("system/rolls/roll", {"id": "roll", "dice": "2d6"})
    control(form, "How it rolls").select_option(label="The highest of a pool")
    control(form, "Sides").fill("6")
    assert oath.value() == {"id": "roll", "method": "highest", "sides": 6}
    control(form, "How it rolls").select_option(label="Dice plus a number")
    assert oath.value() == {"id": "roll", "dice": "2d6"}
