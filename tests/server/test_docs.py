"""The examples in the docs run."""

import json
import re

from rulebard.engine import World
from rulebard.engine.audit import audit
from rulebard.engine.rehearsal import Scenario, rehearse
from rulebard.engine.sentences import ability_sentence
from support import ROOT, changed, classic, oath, shipped


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def examples(name, language="json"):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def test_the_ability_and_the_card():
    ability, card, _ = map(json.loads, examples("worlds.md"))
    world = World.model_validate({**oath().model_dump(), "abilities": [ability], "cards": [card], "heroes": []})
    assert audit(world) == []
    assert ability_sentence(world, world.abilities[0]) in " ".join(page("worlds.md").split())


def test_the_system():
    *_, system = map(json.loads, examples("worlds.md"))
    assert audit(World.model_validate({"id": "small", "name": "Small", "system": system})) == []


def test_the_ground():
    ground, *_ = map(json.loads, examples("fights.md"))
    assert audit(changed(classic(), lambda world: world["system"]["fights"].update(ground=ground))) == []


def test_the_conflict():
    (conflict,) = map(json.loads, examples("conflicts.md"))
    fractal = changed(
        shipped("fractal"), lambda world: world["adventures"][0]["scenes"][0].update(conflicts=[conflict])
    )
    assert audit(fractal) == []


def test_the_adventure():
    (adventure,) = map(json.loads, examples("adventures.md"))
    assert audit(changed(classic(), lambda world: world["adventures"].append(adventure))) == []


def test_the_narrators_words_and_the_lore():
    def add(world):
        world["system"]["telling"], world["lore"] = map(json.loads, (*examples("narrator.md"), *examples("memory.md")))

    assert audit(changed(classic(), add)) == []


def test_the_scenario():
    ((scenario,),) = map(json.loads, examples("scenarios.md"))
    assert rehearse(classic(), Scenario.model_validate(scenario)).failures == []


def test_the_python():
    names = {}
    exec(examples("api.md", "python")[0], names)
    assert names["result"].rulings[0].title == "Magic Missile"


def test_the_skill_tree():
    (part,) = map(json.loads, examples("trees.md"))
    system = {"rolls": [{"id": "roll", "dice": "2d6"}], **part}
    assert audit(World.model_validate({"id": "small", "name": "Small", "system": system})) == []
