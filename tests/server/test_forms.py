"""The descriptions that the Studio's forms are built from."""

import re

import pytest
from building import Builder, add

from rulebard.engine.audit.findings import Findings
from rulebard.engine.formula import Formula
from rulebard.server.library.schemas import schemas
from rulebard.server.library.wording import table
from rulebard.server.studio.forms import forms, options_of
from support import ROOT, classic

SHAPES = forms().shapes
FIELDS = [(name, field) for name, shape in SHAPES.items() for field in shape.fields]


def with_parts(control):
    return [control, *(part for inner in (control.keyed, control.item) if inner for part in with_parts(inner))]


def test_every_definition_has_a_form():
    assert len(SHAPES) == len(schemas()["world.schema.json"]["$defs"]) + 1


def test_every_field_has_a_label_and_help():
    assert [(name, field.key) for name, field in FIELDS if not field.help] == [], "add them to server/library/wording"


def test_every_field_has_a_control_that_the_browser_can_draw():
    source = (ROOT / "server/web/static/studio/forms/form.js").read_text(encoding="utf-8")
    drawn = set(re.findall(r"(\w+)(?:: \w+)?,", re.search(r"CONTROLS = \{(.*?)\}", source, re.S)[1]))
    assert {part.control for _, field in FIELDS for part in with_parts(field)} == drawn


def test_every_fixed_value_has_a_word():
    tags = {part.tag for _, field in FIELDS for part in with_parts(field)}
    parts = [(name, field.key, part) for name, field in FIELDS for part in with_parts(field)]
    unsaid = [(name, key) for name, key, part in parts if any(value == word for value, word in part.words.items())]
    assert [(name, key) for name, key in unsaid if key not in tags] == []


def test_every_id_that_names_something_is_picked_or_offered():
    made_up_here = {"Goods.places", "Health.types"}
    made_up_here |= {"Health.sources", "Powers.lists", "Telling.spans", "SumRoll.id", "HighestRoll.id", "CountRoll.id"}
    typed = {
        f"{name.partition('.')[2]}.{field.key}"
        for name, field in FIELDS
        for part in with_parts(field)
        if part.control == "text" and part.is_id and not part.suggest
    }
    assert typed == made_up_here


def test_wordings_name_only_fields_that_there_are():
    for name, shape in SHAPES.items():
        keys = {field.key for field in shape.fields}
        module, _, model = name.partition(".")
        tests = [test for field in shape.fields for test in (*field.shown.split(" & "), field.by)]
        named = {
            *" ".join((shape.first, *shape.folds.values(), *shape.either, *shape.offers.values())).split(),
            *table(module).get(model, {}),
            *(re.match(r"!?(\w*)", test)[1] for test in tests),
        }
        assert named - {"", "_"} <= keys, name


def test_wordings_name_only_options_that_there_are():
    there = {*options_of(classic(), (), ()), "words.*", "locks.*", "readings"}
    there |= {name for shape in SHAPES.values() for name in shape.offers}
    named = [name.of for name in forms().names]
    for _, field in FIELDS:
        named += (f"{part.of} {part.suggest}" for part in with_parts(field))
        named += (*(case.of for case in field.cases.values()), *re.findall(r"@(\w+)", field.shown))
    assert set(" ".join(named).split()) <= there


def test_each_name_that_a_formula_is_offered_passes_the_audit():
    options, found = options_of(classic(), (), ()), Findings(classic())
    for name in (name for name in forms().names if name.of):
        for value, *_ in (option for each in name.of.split() for option in options[each][:20]):
            found.formula((), Formula.of(f"@{name.start}{value}"), {"target", "using", "facing", "weapon", "by"})
    assert found.problems == []


def test_the_schemas_explain_every_key():
    for schema in schemas().values():
        for name, each in {**schema["$defs"], "": schema}.items():
            assert [key for key, field in each.get("properties", {}).items() if "description" not in field] == [], name


def test_options_are_the_worlds_own_and_follow_a_save(server):
    world = Builder.copy(server)
    assert ["blood_oath", "Blood Oath", "Track"] not in world.get("options")["tracks"]
    world.edit(add("system/tracks", name="Blood Oath"))
    assert ["blood_oath", "Blood Oath", "Track"] in world.get("options")["tracks"]


@pytest.mark.parametrize(("adventure", "scenes"), [("toll", [["bridge", "The Bridge", ""]]), ("", [])])
def test_an_adventure_is_offered_only_its_own_scenes(server, adventure, scenes):
    world = Builder.copy(server)
    bridge = {"id": "bridge", "title": "The Bridge", "text": "A troll.", "ending": True}
    world.edit(add("adventures", name="Toll", scenes=[bridge]))
    assert world.get("options", path=["adventures", adventure])["scenes"] == scenes
