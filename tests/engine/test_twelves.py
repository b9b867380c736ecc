"""Twelves: its odds against every way that the dice can fall, and its locks, heroes and inventions."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from fighting import rolls

from rulebard.engine.abilities.access import grants
from rulebard.engine.appraisal import appraise, check_draft
from rulebard.engine.commands import Answer, Attempt, Learn, Use
from rulebard.engine.odds import check_odds, use_odds
from rulebard.engine.sentences import own_sentence
from rulebard.engine.sheet.pools import pick_pools
from rulebard.engine.words.rulings import result_text
from support import Table, shipped

WORLD = shipped("twelves")


def falls(count):
    """Each throw of so many dice, from the highest down, and the number of ways to it."""
    return Counter(tuple(sorted(faces, reverse=True)) for faces in product(range(1, 13), repeat=count)).items()


def result(faces):
    """Written out again from the rules: None is a Fumble."""
    return None if 2 * faces.count(1) > len(faces) else faces[0] + max(faces.count(12) - 1, 0)


@pytest.mark.parametrize(("tier", "doublings", "against"), [(1, 0, 8), (2, 1, 12), (1, 3, 13), (4, 0, 2)])
def test_the_odds_of_a_skill_roll_are_exact(tier, doublings, against):
    expected, count = Counter(), tier + doublings
    for faces, ways in falls(count):
        total = result(faces)
        passed = "critical" if faces.count(12) > 1 else "success"
        expected["fumble" if total is None else passed if total >= against else "failure"] += ways / 12**count
    table = Table(WORLD, a={"stats": {"tools": tier}})
    found = check_odds(table.situation, Attempt(who="a", check="tools", against=against, doublings=doublings))
    assert found.outcomes == pytest.approx(expected)


def test_the_odds_count_rerolls():
    hand = {"stats": {"tools": 1}, "knows": ["practised_hand"], "locks": {"practised_hand": ["tools"]}}
    found = check_odds(Table(WORLD, a=hand).situation, Attempt(who="a", check="tools", against=8))
    assert (found.passes, found.outcomes["fumble"]) == pytest.approx((5 / 12 * 14 / 12, 2 / 144))


@pytest.mark.parametrize(("own", "theirs"), [(2, 2), (3, 2), (1, 3)])
def test_the_odds_of_luck_count_every_tie_break(own, theirs):
    won = lost = 0
    for (mine, ways), (other, more) in product(falls(own), falls(theirs)):
        won, lost = won + ways * more * (mine > other), lost + ways * more * (mine < other)
    table = Table(WORLD, a={"stats": {"zeal": own}})
    found = check_odds(table.situation, Attempt(who="a", check="luck_roll", against=theirs))
    assert found.passes == pytest.approx(float(Fraction(won, won + lost)))


def test_the_odds_of_an_augmented_spell_count_its_difficulty_and_the_defence():
    table = Table(WORLD, a="hushspeaker", b={"creature": "pass_robber"})  # three dice against one
    expected = sum(
        ways / 12**4
        for faces, ways in falls(3)
        for defence in range(1, 13)
        if (result(faces) or 0) >= max(9, defence)  # with dice to spare, a tie is won
    )
    found = use_odds(table.situation, Use(who="a", ability="beacon_bolt", targets=("b",), augments={"emberlace": 2}))
    assert found.lands == pytest.approx(expected)


def test_a_roll_records_what_its_chip_shows():
    table = Table(WORLD, a={"stats": {"tools": 4, "zeal": 2}})
    (roll,) = rolls(table.do(Attempt(who="a", check="tools", against=8), d12=[12, 5, 12, 5]), "check")
    assert (roll.word, roll.total, roll.counts["doubles"], roll.dice[0].dropped) == ("Triumph", 13, 2, (1, 3))
    world, own = rolls(table.do(Attempt(who="a", check="luck_roll", against=2), d12=[9, 4, 9, 6]), "save")
    assert (world.label, own.word, own.tie) == ("The world", "Good luck", "Tied on 9: the next die is 6 against 4")


def test_a_spell_that_is_defended_is_not_told_as_a_success():
    table = Table(WORLD, a="hushspeaker", b={"creature": "pass_robber"})
    assert result_text(table.use("a", "beacon_bolt", "b", d12=[8, 3, 2, 11])[0]) == "8 · Defended"


def test_a_weapon_says_which_skill_it_adds():
    sheet = Table(WORLD, a="wayfinder").situation.sheet("a")
    said = {name: own_sentence(sheet, grant) for name, grant in grants(sheet).items()}
    assert "1d6 + Nimble physical" in said["horn_bow"] and "1d4 + Martial physical" in said["knife"]


def test_a_lock_is_asked_for_and_nothing_is_learned_until_it_is_made():
    table = Table(WORLD, a={"stats": {"magic": 1}})
    table.do(Learn(who="a", ability="clinging_mark"))
    assert list(table.state.pending[0].options.values()) == ["Flame", "Frost", "Storm"]
    assert not table.read("a.has.clinging_mark")
    table.do(Answer(who="a", option="storm"))
    assert table.state.actors["a"].locks == {"clinging_mark": ("storm",)}


@pytest.mark.parametrize("hero", WORLD.hero)
def test_a_ready_hero_has_spent_every_pick(hero):
    assert [pool.left for pool in pick_pools(Table(WORLD, a=hero).situation.sheet("a"))] == [0, 0]


@pytest.mark.parametrize("name", ["beacon_bolt", "knit"])
def test_a_callings_first_spell_is_within_the_bar(name):
    assert not appraise(WORLD, WORLD.ability[name], suggest=False).problems


def verdict(**more):
    damage = more.pop("damage", "1d6 + @magic")
    draft = {
        "id": "sleet", "name": "Sleet", "kind": "Spell", "target": "one", "range": 30,
        "cost": [{"track": "breath", "op": "+"}], "onHit": [{"kind": "damage", "amount": damage, "type": "frost"}],
        "use": {"mode": "check", "check": "magic", "against": 4, "opposed": "elude_defence"},
    }  # fmt: skip
    found = appraise(WORLD, check_draft(WORLD, draft | more), suggest=False)
    return "fair" if found.accepted else "waits" if found.waits else "refused"


AUGMENT = {"use": {"mode": "passive"}, "cost": [], "onHit": [], "augment": {"kinds": ["Spell"], "result": 20}}


@pytest.mark.parametrize(
    ("expected", "more"),
    [
        ("fair", {}),
        ("fair", {"affinities": ["frost"], "lock": {"affinities": ["tide", "mist"]}}),
        ("refused", {"damage": "8d6"}),
        ("refused", {"damage": "1d6 + 30 * @boost", "boost": {"text": "More"}}),
        ("refused", {"damage": "1d6 + 30 * @lock.mist", "lock": {"affinities": ["tide", "mist"]}}),
        ("refused", {"damage": "1d6 + 30 * @attuned.frost", "affinities": ["frost"]}),
        ("refused", {"damage": "1d6 + 30 * @prior"}),
        ("refused", {"damage": "1d6 + 200 * @dice.doubles"}),
        ("waits", AUGMENT),
    ],
)
def test_nothing_can_be_hidden_from_appraisal_behind_a_new_name(expected, more):
    assert verdict(**more) == expected
