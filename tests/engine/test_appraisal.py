"""Fair drafts are accepted, and those of a power gamer are not."""

from functools import cache
from typing import get_args

import pytest
from drafts import CASES, boon, focus, heal, hurt, move, passive, pays, rolled, spell
from fairness import leave_one_out

from rulebard.engine.appraisal import Appraisal, appraise, check_draft, peers
from rulebard.engine.rules.ability import Ability
from rulebard.engine.rules.effects import Effect
from rulebard.engine.rules.world import World
from support import classic, oath, shipped


def drafted(world, data, name="draft"):
    ability = check_draft(world, {"id": name, "name": name.capitalize(), **data})
    assert isinstance(ability, Ability), ability
    return ability


def appraised(world, data, **how):
    return appraise(world, drafted(world, data), **how)


@pytest.mark.parametrize(
    ("world", "result", "name"),
    [(world, result, name) for world, results in CASES.items() for result in results for name in results[result]],
)
def test_a_draft(world, result, name):
    found = appraised(shipped(world), CASES[world][result][name], suggest=False)
    assert ("fair" if found.accepted else "waits" if found.waits else "refused") == result, found.verdict


@pytest.mark.parametrize(
    ("world", "kind", "at_least"), [("classic-d20", "Spell", 60), ("forged", None, 10), ("moves", None, 15)]
)
def test_the_library_left_out_one_by_one_and_its_overpowered_variants(world, kind, at_least):
    tally = leave_one_out(shipped(world), kind)
    assert len(tally.fair) + len(tally.refused) >= at_least
    assert len(tally.fair) >= 0.9 * (len(tally.fair) + len(tally.refused)), tally.refused
    assert len(tally.caught) >= 0.95 * (len(tally.caught) + len(tally.missed)), tally.missed


EVERY_KIND = {
    "damage": hurt("1d6"),
    "track": heal("1d6"),
    "condition": {"kind": "condition", "condition": "poisoned", "duration": "1 round"},
    "cure": {"kind": "cure", "conditions": ["poisoned"]},
    "item": {"kind": "item", "gear": "rope"},
    "flag": {"kind": "flag", "flag": "won"},
    "time": {"kind": "time", "duration": "1 day"},
    "scene": {"kind": "scene", "scene": "landing"},
    "show": {"kind": "show", "text": "The walls fall."},
    "roll": {"kind": "roll", "check": "save_dex", "against": 12, "on": {"failure": [hurt("1d6")]}},
    "summon": {"kind": "summon", "creature": "wolf"},
    "fight": {"kind": "fight"},
    "choice": {
        "kind": "choice",
        "prompt": "Which?",
        "options": [{"id": "a", "label": "A"}, {"id": "b", "label": "B", "effects": [hurt(3)]}],
    },
    "table": {
        "kind": "table",
        "dice": "d2",
        "rows": [{"upTo": 1, "label": "A"}, {"upTo": 2, "label": "B", "effects": [hurt(3)]}],
    },
    "clock": {"kind": "clock", "op": "-"},
    "regain": {"kind": "regain", "action": "bonus"},
    "escape": {"kind": "escape"},
    "transform": {"kind": "transform", "stats": {"str": 1}},
    "teach": {"kind": "teach", "ability": "wish"},
    "milestone": {"kind": "milestone"},
}
ONLY_A_DRAWBACK = {"risk"}
KINDS = {get_args(each.model_fields["kind"].annotation)[0] for each in get_args(get_args(Effect)[0])}


@pytest.mark.parametrize("kind", sorted(KINDS - ONLY_A_DRAWBACK))
def test_every_kind_of_effect_is_weighed_or_named_as_unweighed(kind):
    draft = Ability.model_validate({"id": "draft", "name": "Draft", **boon(1, EVERY_KIND[kind])})
    found = appraise(classic(), draft, suggest=False)
    assert found.unweighed or found.draft.worth > 0


def test_a_new_field_of_an_ability_needs_a_decision():
    weighed = """level ranks who needs cost uses scale action time concentration target free trigger softens reach
        strikes use on_hit on_miss on_use mods resists immune immune_conditions kind lock boost"""
    unweighed = "cards opens price credit refers words complexity upkeep permits revokes twofold augment"
    grant_nothing = """id name group description when lists excludes learned scales_with others_only range melee
        offered fears affinities strain"""
    assert set(f"{weighed} {unweighed} {grant_nothing}".split()) == set(Ability.model_fields)


@cache
def without_a_ledger():
    data = shipped("swordweave").model_dump(by_alias=True, exclude_defaults=True)
    del data["system"]["growth"]["ledger"]
    data["system"]["fights"]["complexity"] = 2
    return World.model_validate(data)


@pytest.mark.parametrize(
    ("world", "extra", "named"),
    [
        ("classic-d20", {"refers": ["fireball"]}, "Fireball"),
        ("classic-d20", {"upkeep": [{"track": "hp", "op": "+", "amount": 50}]}, "keeping it up"),
        ("swordweave", {"permits": [{"aspect": "domain", "word": "fire"}]}, "access to words"),
        ("swordweave", {"words": {"verb": "strike", "domain": "fire", "output": "fierce"}}, "its words"),
        ("swordweave", {"complexity": 0}, "sooner"),
    ],
)
def test_nothing_is_smuggled_in_where_there_is_no_ledger(world, extra, named):
    found = appraised(without_a_ledger() if world == "swordweave" else classic(), extra, suggest=False)
    assert not found.accepted and named in " ".join(found.unweighed)


def test_a_refusal_names_a_peer_and_fixes_that_pass():
    blast = {"mode": "save", "target": "area", "reach": 3}
    found = appraised(classic(), spell(1, hurt("7d6", half=True), **blast))
    assert found.verdict == "About 2.3 times Burning Hands; 3d6, or level 3, would fit."
    assert found.problems == ("It is too strong: about 2.3 times Burning Hands; 3d6, or level 3, would fit.",)
    assert appraised(classic(), spell(1, hurt("3d6", half=True), **blast)).accepted
    assert appraised(classic(), spell(3, hurt("7d6", half=True), **blast)).accepted


def test_an_appraisal_holds_the_spread_of_the_draft_and_three_peers():
    found = appraised(classic(), spell(1, hurt("3d6")))
    assert found.draft.spread.mean == pytest.approx(0.6 * 10.5 + 0.05 * 21)
    assert [(peer.level, peer.measure) for peer in found.peers] == [(1, "damage")] * 3
    assert Appraisal.model_validate_json(found.model_dump_json()) == found
    mending = appraised(classic(), boon(1, heal("2d4")))
    assert (mending.draft.measure, mending.draft.spread.mean, mending.peers[0].id) == ("healing", 5, "cure_wounds")


def test_two_inventions_may_not_refill_each_other():
    world = shipped("moves")
    first = drafted(world, {"cost": pays("supplies", 1), "onHit": [move("focus", 1)]}, "first")
    second = drafted(world, {"cost": focus(2), "onHit": [move("supplies", 1)]}, "second")
    assert appraise(world, first).accepted
    assert appraise(world, second).accepted
    assert "It and First refill each other without end." in appraise(world, second, [first]).problems


def test_an_invention_never_raises_the_bar():
    world = shipped("moves")
    strong = drafted(world, rolled("cast", hurt("9d6"), cost=focus(1)), "strong")
    assert appraised(
        world.with_abilities((strong,)), rolled("cast", hurt("8d6"), cost=focus(1)), beside=[strong]
    ).problems


def test_a_copy_of_a_spell_with_a_storytellers_part_is_as_fair_as_the_spell():
    copy = classic().ability["thunderwave"].model_copy(update={"id": "copy"})
    assert appraise(classic(), copy).accepted


def test_a_system_of_ones_own():
    strike = oath().ability["blood_strike"].model_dump(mode="json") | {"id": "draft"}
    assert appraised(oath(), strike | {"onHit": [hurt("1d6")]}).accepted
    assert "too strong" in appraised(oath(), strike | {"onHit": [hurt("9d8")]}).problems[0]


def test_with_nothing_to_compare_it_waits():
    world = oath().model_validate(
        {**oath().model_dump(), "abilities": [], "heroes": [], "cards": [], "gear": [], "classes": []}
    )
    assert appraised(world, {"target": "one", "onHit": [hurt("9d8")]}).waits


def test_too_much_to_weigh_is_refused():
    found = appraised(classic(), spell(1, *[hurt(1)] * 40, ranks=100))
    assert found.problems == ("It has too many effects, sizes and ranks to weigh: give it fewer.",)


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (7, "this should be an object"),
        ({"id": "a", "name": "A", "power": 9}, "power: this key is not known here"),
        ({"id": "fireball", "name": "A"}, "“fireball” is already taken"),
        ({"id": "a", "name": "A", **passive("armor", 1)}, "mods > #1 > to: there is no number, track or roll “armor”"),
        ({"id": "a", "name": "A", **spell(1, hurt("@might"))}, "onHit > #1 > amount: @might means nothing here"),
    ],
)
def test_a_draft_gets_the_checks_of_any_edit(data, problem):
    assert problem in check_draft(classic(), data)[0]


def test_peers_before_there_is_a_draft():
    found = peers(classic(), 3, "Spell")
    assert [(each.level, each.kind) for each in found] == [(3, "Spell")] * 3
