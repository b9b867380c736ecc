"""What a scenario cannot say of Fractal: points left over, odds, appraisal, and what the audit finds in a tree."""

from collections import Counter

import pytest

from rulebard.engine import Plan, Refusal, create
from rulebard.engine.appraisal import appraise, check_draft
from rulebard.engine.audit import audit
from rulebard.engine.carry_over import carry_over
from rulebard.engine.commands import Advance, Attempt, Learn, Regrain
from rulebard.engine.formula import Formula, odds_of
from rulebard.engine.odds import check_odds
from rulebard.engine.sheet.grains import at_grains
from support import Table, changed, shipped

STATS = ("body", "people", "words", "logic", "nature", "meditation", "visual", "auditory")


def fractal():
    return shipped("fractal")


def made(world=None, **plan):
    return create(world or fractal(), Plan.model_validate({"people": "stepfolk", **plan}))


def spirits(*points):
    return {track: {"points": n} for track, n in zip(fractal().system.spirits.own, points, strict=False)}


def test_a_cost_pays_for_two_more_points_and_what_is_left_keeps():
    hero = made(picks=["the_spark", "one_eye", "slight"], ranks={"magic": 3}, spirits=spirits(0, 0, 0))
    table = Table(fractal())
    table.state = table.state.but(actors={hero.id: hero})
    table.do(Learn(who=hero.id, ability="slight"))
    table.do(Advance(who=hero.id, subject="magic"))
    assert [table.read(f"hero.{name}") for name in ("rank.slight", "magic", "visual")] == [2, 4, 4]
    assert "they have 0" in table.refusal(Advance(who=hero.id, subject="lore"))
    assert "no pick left" in table.refusal(Learn(who=hero.id, ability="loud"))


def test_each_tree_gives_points_by_its_grain():
    assert made().spare == {"micro": 16, "macro": 4}
    assert made(at_grains(fractal(), {"combat": "nano", "social": "macro"})).spare == {
        "nano": 8,
        "micro": 8,
        "macro": 5,
    }


def test_every_package_is_worth_ten_points():
    def worth(names):
        abilities = ((fractal().ability[name], rank) for name, rank in Counter(names).items())
        return sum(each.level + (each.twofold.upgrade if rank > 1 else 0) for each, rank in abilities)

    assert {worth(people.features[1]) for people in fractal().peoples if people.features} == {10}


def test_every_ready_hero_could_have_been_made():
    for hero in fractal().heroes:
        own = Counter(hero.knows) - Counter(fractal().people[hero.people].features.get(1, ()))
        actor = made(
            people=hero.people,
            stats={name: hero.stats[name] for name in STATS},
            ranks={name: rank for name, rank in hero.stats.items() if name not in STATS},
            picks=list(own.elements()),
            spirits={track: {"points": n} for track, n in hero.tracks.items()},
        )
        assert not isinstance(actor, Refusal) and not actor.spare, (hero.id, actor)


def test_every_skill_has_two_stats_and_three_to_five_branches():
    checks = fractal().system.checks
    assert {len(check.stats) for check in checks} == {2}
    assert set(Counter(check.parent for check in checks if check.parent).values()) <= {3, 4, 5}


def test_the_odds_are_binomial():
    table = Table(fractal(), a={"stats": {"body": 8, "athletics": 2}, "knows": ["slight"]})
    odds = check_odds(table.situation, Attempt(who="a", check="sneak", against=7))
    assert odds.roll == "4d8 against 7 · Slight helps"
    assert odds.outcomes == pytest.approx({"failure": 81 / 256, "success": 174 / 256, "critical": 1 / 256})
    assert odds_of(Formula.of("best(2, d6, d6, d6)"), int).ways == odds_of(Formula.of("3d6kh2"), int).ways


def test_degrees_of_success_have_their_words():
    table = Table(fractal(), a={"stats": {"lore": 5}})
    words = [table.do(Attempt(who="a", check="lore"), d6=(6,) * n + (1,) * 5)[0].word for n in range(6)]
    assert words == ["Failure", "Barely", "Modestly", "Very well", "Critical", "Critical"]


@pytest.mark.parametrize(
    ("level", "mod", "is_fair"),
    [
        (3, {"to": "stealth", "edge": "advantage"}, True),
        (1, {"to": "bake", "add": 2}, True),
        (1, {"to": "combat", "add": 2}, False),
        (3, {"to": "checks", "edge": "advantage"}, False),
        (3, {"to": "social", "add": 1, "stage": "result"}, False),
        (10, {"to": "social", "add": 1, "stage": "result"}, True),
        (2, {"to": "checks", "fixed": 9, "stage": "result"}, False),
    ],
)
def test_a_gift_is_held_to_others_of_its_price(level, mod, is_fair):
    data = {"id": "new", "name": "New", "kind": "Gift", "level": level, "use": {"mode": "passive"}, "mods": [mod]}
    found = appraise(fractal(), check_draft(fractal(), data), suggest=False)
    assert found.accepted == is_fair, found.verdict


def with_checks(*checks):
    return changed(fractal(), lambda world: world["system"]["checks"].extend(checks))


@pytest.mark.parametrize(
    ("checks", "cause"),
    [
        ([{"id": f"cut_{n}", "name": "Cut", "parent": "melee"} for n in range(11)], "26 nano skills"),
        ([{"id": "flick", "name": "Flick", "parent": "cut"}], "only 3 grains"),
        ([{"id": "a", "name": "A", "parent": "b"}, {"id": "b", "name": "B", "parent": "a"}], "a branch of itself"),
        ([{"id": "a", "name": "A", "parent": "mele"}], "did you mean “melee”"),
        ([{"id": "a", "name": "A", "variantOf": "melee_polearms"}], "no variant"),
    ],
)
def test_the_audit_names_what_is_wrong_with_a_tree(checks, cause):
    assert cause in audit(with_checks(*checks))[0].cause


def test_a_regrained_hero_keeps_their_ranks_in_a_new_version():
    table = Table(fractal(), bryn="bryn")
    table.do(Regrain(who="bryn", grains={"combat": "nano"}))
    carried = carry_over(fractal(), with_checks({"id": "flail", "name": "Flail", "variantOf": "bash"}), table.state, {})
    assert carried.state.actors["bryn"] == table.state.actors["bryn"]
    assert carried.state.grains == {"combat": "nano"}
