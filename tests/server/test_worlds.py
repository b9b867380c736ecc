import json
import shutil

import pytest
from fighting import shipped
from jsonschema import Draft202012Validator

from rulebard.engine import World
from rulebard.engine.rehearsal import Scenario, rehearse
from rulebard.server.library import FileProblems, load_world
from rulebard.server.library.schemas import schemas
from support import OATH, ROOT, classic, oath

SCENARIOS = [s for file in sorted(ROOT.glob("worlds/*/scenarios/*.json")) for s in json.loads(file.read_bytes())]


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario["name"])
def test_shipped_scenario(scenario):
    assert rehearse(shipped(scenario["world"]), Scenario.model_validate(scenario)).failures == []


def test_a_world_survives_being_stored():
    assert World.model_validate_json(classic().model_dump_json()) == World.model_validate(classic().model_dump())


def test_the_published_schemas_are_current():
    for name, schema in schemas().items():
        assert json.loads((ROOT / "schemas" / name).read_bytes()) == schema, "run scripts/schemas"


def test_the_schemas_accept_real_files_and_reject_a_wrong_key():
    world, scenarios = (Draft202012Validator(schemas()[f"{name}.schema.json"]) for name in ("world", "scenarios"))
    world.validate(json.loads(OATH.read_bytes()))
    scenarios.validate(SCENARIOS)
    assert not world.is_valid({**json.loads(OATH.read_bytes()), "abilites": []})


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(ROOT / "worlds/classic-d20", tmp_path / "world")


def problems(path):
    with pytest.raises(FileProblems) as caught:
        load_world(path)
    return str(caught.value).replace(f"{path}/", "")


@pytest.mark.parametrize(
    ("file", "old", "new", "problem"),
    [
        ("abilities/level_3.json", '"type": "fire"', '"type": "frie"', "fireball > onHit > #1 > type: there is no damage type “frie”; did you mean “fire”?"),
        ("abilities/level_3.json", "(@slot + 5)d6", "(@slto + 5)d6", "fireball > onHit > #1 > amount: @slto means nothing here; did you mean “@slot”?"),
        ("abilities/level_3.json", "(@slot + 5)d6", "(@slot + 5d6", "fireball > onHit > #1 > amount: “(@slot + 5d6” stops short"),
        ("abilities/level_3.json", '"onHit"', '"onHti"', "fireball > onHti: this key is not known here"),
        ("abilities/level_3.json", '"kind": "damage"', '"kind": "explode"', "fireball > onHit > #1: input tag 'explode'"),
        ("abilities/level_3.json", '"id": "fireball"', '"id": "sleep"', "sleep > id: the id “sleep” is already taken"),
        ("abilities/level_3.json", '"id": "fireball"', '"id": "Fire ball"', "Fire ball > id: “Fire ball” is not an id"),
        ("abilities/level_3.json", '"level": 3', '"level": 3, "level": 4', "the key “level” of “fireball” is given twice"),
        ("abilities/level_3.json", '"level": 3,', '"level": 3', "not valid JSON: Expecting ',' delimiter"),
        ("abilities/cantrips.json", '"amount": "', '"amount": "@slot + ', "fire_bolt > onHit > #1 > amount: @slot means nothing here"),
        ("heroes.json", '"fire_bolt"', '"firebolt"', "wizard > knows: there is no ability “firebolt”; did you mean “fire_bolt”?"),
        ("system.json", '"10 + @mod.dex"', '"@ac + 1"', "@ac depends on itself"),
        ("system.json", '"10 + @mod.dex"', '"1d20"', "values > ac > value: dice cannot be rolled here"),
        ("abilities/cantrips.json", '"amount": "', '"amount": "1 / (@level - @level) + ', "fire_bolt > onHit > #1 > amount: the formula divides by zero"),
        ("system.json", '"time": "8 hours"', '"time": "overnight"', "rests > long > time: a duration is a number of"),
        ("adventures/the_drowned_bell.json", '"to": "crossing"', '"to": "nowhere"', "scenes > landing > exits > board > to: there is no scene “nowhere”"),
        ("adventures/the_drowned_bell.json", '"to": "crossing"', '"to": "staithe"', "scenes > crossing: nothing leads to this scene"),
        ("adventures/the_drowned_bell.json", "@flag.ganger_passed", "@flag.ganger_past", "nothing sets the flag “ganger_past”"),
        ("system.json", '"empty"', '"Empty"', "tracks > temp_hp > starts: input should be 'full' or 'empty', not 'Empty'"),
        ("world.json", '"id"', '"format": 2, "id"', "format 2 needs a newer Rulebard"),
    ],
)  # fmt: skip
def test_a_problem_names_its_file_place_and_cause(folder, file, old, new, problem):
    path = folder / file
    path.write_text(path.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")
    found = [line for line in problems(folder).splitlines() if problem in line]
    assert found, problems(folder)
    assert found[0].startswith(f"{file}: ")


def test_a_misnamed_part_is_not_passed_over(folder):
    (folder / "peoples.json").rename(folder / "races.json")
    assert problems(folder).startswith("races.json: not a part of a world")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "line 1, column 1: not valid JSON"),
        (b"[]", "a world is a JSON object"),
        (b"[" * 100_000, "nests too deep"),
        ('{"name": "Café"}'.encode("cp1252"), "save the file as UTF-8"),
        (b" " * 9_000_000, "at most 8 MB"),
        (b'{"id": "x", "name": "X"}', "system: this is required"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_world(tmp_path, content, cause):
    (tmp_path / "w.json").write_bytes(content)
    assert cause in problems(tmp_path / "w.json")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_is_the_same_world(tmp_path, encoding):
    text = OATH.read_text(encoding="utf-8").replace("{", '{"$schema": "world.schema.json",', 1)
    (tmp_path / "w.json").write_text(text, encoding=encoding, newline="\r\n")
    assert load_world(tmp_path / "w.json").model_dump() == oath().model_dump()
