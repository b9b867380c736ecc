"""Exact odds, held against every way that dice can fall and against the engine's own rolls."""

import math
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from rulebard.engine import SecretDice, State, build_actor, rule
from rulebard.engine.checks.roll import Cast
from rulebard.engine.commands import Answer, Attempt, Use
from rulebard.engine.formula import Formula, FormulaError, odds_of
from rulebard.engine.odds import check_odds, use_odds
from rulebard.engine.rules.cast import Character
from rulebard.engine.rulings import Refused
from rulebard.engine.sheet.situation import Situation
from rulebard.engine.state import Affliction
from rulebard.engine.story.attempts import trial_for
from support import shipped

ROLLS = 100_000
DICE = SecretDice(b"odds")


def exact(text, multiplier=1):
    return odds_of(Formula.of(text), {"level": 3}.__getitem__, multiplier)


def assert_agrees(chances, seen):
    """No result is more than 4.5 standard errors out, and none that cannot happen does."""
    rolls = seen.total()
    assert seen.keys() <= chances.keys()
    for result, chance in chances.items():
        assert abs(seen[result] - rolls * chance) <= 4.5 * math.sqrt(rolls * chance * (1 - chance)) + 2, result


def staged(name, hero, *conditions, foe=None):
    world = shipped(name)
    held = tuple(Affliction(condition=each, cause="test") for each in conditions)
    actors = {"hero": build_actor(world, "hero", "Hero", "party", world.hero[hero]).but(conditions=held)}
    if foe:
        actors["foe"] = build_actor(world, "foe", "Foe", "neutral", Character.model_validate(foe))
    return Situation(world, State(actors=actors))


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("2d6 + @level", (6, 6)),
        ("4d6kh3", (6, 6, 6, 6)),
        ("4d4kl2 - d3", (4, 4, 4, 4, 3)),
        ("2d4k5", (4, 4)),
        ("(@level)d4 / 2", (4, 4, 4)),
        ("max(d6, d8, 3) * d2", (6, 8, 2)),
        ("abs(d6 - d6) + floor(d4 / 3)", (6, 6, 4)),
        ("not d4 > 2", (4,)),
        ("at(d6, 5, 7, 9)", (6,)),
    ],
)
def test_odds_are_those_of_every_way_the_dice_can_fall(text, sides):
    falls = [iter(faces) for faces in product(*(range(1, each + 1) for each in sides))]
    seen = Counter(Formula.of(text).roll({"level": 3}.get, lambda _, fall=fall: next(fall))[0] for fall in falls)
    assert dict(exact(text).chances()) == {result: Fraction(ways, len(falls)) for result, ways in seen.items()}


@pytest.mark.parametrize(
    ("text", "multiplier"),
    [("2d6! + (1d3)d4kh2 + if(d4 > 1 and d2 == 1, 3d3!kh2, 2d2!kl3)", 1), ("2d4kh1 + d6 + 1", 2)],
)
def test_a_formula_agrees_with_100_000_rolls(text, multiplier):
    formula, draw = Formula.of(text), DICE.at("someone", text, 0)
    seen = Counter(formula.roll(int, draw, multiplier)[0] for _ in range(ROLLS))
    assert_agrees(dict(exact(text, multiplier).chances()), seen)


@pytest.mark.parametrize(
    ("world", "hero", "conditions", "attempt"),
    [
        ("classic-d20", "rogue", ["guided"], {"check": "stealth", "against": "very_hard", "advantage": 1}),
        ("forged", "bruiser", [], {"check": "skirmish"}),
        ("forged", "bruiser", [], {"check": "tinker"}),
        ("moves", "thief", ["forward"], {"check": "volley", "disadvantage": 1}),
    ],
)
def test_a_check_agrees_with_100_000_rolls(world, hero, conditions, attempt):
    situation, attempt = staged(world, hero, *conditions), Attempt(who="hero", **attempt)
    trial = trial_for(situation.system, attempt)
    cast, draw = Cast(situation, trial), DICE.at("hero", world, 0)
    throws = [cast.throw(draw)[0] for _ in range(ROLLS)]
    odds = check_odds(situation, attempt)
    assert_agrees(odds.outcomes, Counter(cast.outcome(thrown, trial.against) for thrown in throws))
    assert_agrees(dict(odds.totals.chances), Counter(thrown.names["total"] for thrown in throws))


@pytest.mark.parametrize(
    ("world", "hero", "ability", "nature"),
    [
        ("classic-d20", "wizard", "scorching_ray", {"resists": ["fire"]}),
        ("classic-d20", "wizard", "burning_hands", {"fears": ["fire"]}),
        ("classic-d20", "fighter", "longsword", {}),
        ("moves", "fighter", "sunder", {"stats": {"armour": 2}}),
        ("moves", "cleric", "mend", {"tracks": {"hp": 1}}),
    ],
)
def test_a_use_agrees_with_whole_commands(world, hero, ability, nature):
    situation = staged(world, hero, foe={"max": {"hp": 500}, **nature})
    command, seen = Use(who="hero", ability=ability, targets=("foe",)), Counter()
    odds = use_odds(situation, command)
    for seed in range(800):
        ruled = rule(situation.world, situation.state, command, SecretDice(b"%d" % seed))
        state = ruled.state
        while state.pending:
            state = rule(situation.world, state, Answer(who="hero"), SecretDice(b"%d" % seed)).state
        seen[abs(state.actors["foe"].tracks["hp"] - situation.state.actors["foe"].tracks["hp"])] += 1
    spread = odds.damage or odds.healing
    assert_agrees(dict(spread.chances), seen)
    assert sum(result * times for result, times in seen.items()) / 800 == pytest.approx(spread.mean, rel=0.1)


def test_fire_bolt_on_a_typical_foe():
    odds = use_odds(staged("classic-d20", "wizard"), Use(who="hero", ability="fire_bolt"))
    assert odds.roll.outcomes == pytest.approx({"fumble": 0.05, "failure": 0.3, "success": 0.6, "critical": 0.05})
    assert (odds.lands, odds.damage.mean) == pytest.approx((0.65, 0.6 * 5.5 + 0.05 * 11))


def test_odds_are_not_given_for_what_is_not_theirs():
    with pytest.raises(Refused, match="not one of their"):
        use_odds(staged("classic-d20", "fighter"), Use(who="hero", ability="fireball"))


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("1000d10000", "20,000 different results"),
        ("1000d20", "1,500,000 steps"),
        ("200d100kh100", "1,500,000 steps"),
        ("d10000 * d10000", "1,500,000 steps"),
        ("(d1000)d(d1000)", "1,500,000 steps"),
        ("900d2!", "1,500,000 steps"),
        ("(2 * 600)d2", "1,000 dice"),
        ("d6 / (d2 - 1)", "divides by zero"),
    ],
)
def test_past_a_limit_it_says_which(text, limit):
    with pytest.raises(FormulaError, match=limit):
        exact(text)
