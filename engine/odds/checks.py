"""The odds of one roll."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple, get_args

from ..abilities.stakes import faced, with_terms
from ..checks import count
from ..checks.highest import MAX_POOL
from ..checks.roll import Cast, Trial
from ..checks.throw import Throw
from ..commands import Attempt
from ..formula import Odds, odds_of
from ..record import Record
from ..rules.base import PASSED, Outcome
from ..rules.checking import HighestRoll
from ..rulings import Modifier, Refused
from ..sheet.operations import operate
from ..sheet.situation import Situation
from ..story.attempts import trial_for
from .spread import Spread


class Fall(NamedTuple):
    """One way that a roll can come out."""

    outcome: Outcome
    total: int
    chance: Fraction


class CheckOdds(Record):
    label: str
    roll: str  # “1d20 +5 with advantage against 15”; it leaves out a foe's secret number
    modifiers: tuple[Modifier, ...]
    outcomes: Mapping[Outcome, float]  # those that can happen, from the worst up
    words: Mapping[Outcome, str]  # the system's own word for each
    passes: float
    totals: Spread


def check_odds(situation: Situation, attempt: Attempt) -> CheckOdds:
    trial = trial_for(situation.system, attempt)
    if trial.check.kind != "save":
        foe = attempt.target if attempt.target in situation.enemies(attempt.who) else faced(situation, attempt.who)
        trial = with_terms(situation, replace(trial, target=foe), attempt.terms)
    cast = Cast(situation, trial)
    return summed_up(cast, falls(cast))


def summed_up(cast: Cast, ways: list[Fall]) -> CheckOdds:
    chances = {name: sum(fall.chance for fall in ways if fall.outcome == name) for name in get_args(Outcome)}
    outcomes: dict[Outcome, float] = {name: float(chance) for name, chance in chances.items() if chance}
    return CheckOdds(
        label=cast.label,
        roll=cast.sum_up,
        modifiers=tuple(modifier for modifier in cast.odds.modifiers if modifier.value),
        outcomes=outcomes,
        words={name: cast.method.words.get(name, name.capitalize()) for name in outcomes},
        passes=float(sum(chances[name] for name in PASSED)),
        totals=Spread.of(Odds.mixed((fall.chance, Odds.certain(fall.total)) for fall in ways)),
    )


def falls(cast: Cast) -> list[Fall]:
    """Follows `Cast.throw` for every way that the dice can land."""
    extra = Odds.certain(0)
    for mod, _, given in cast.odds.dice_bonuses:
        assert mod.add is not None
        extra += odds_of(mod.add, cast.sheet.reader(given, cast.target)).map(cast.sheet.rounded)
    rounded = cast.sheet.rounded
    found: defaultdict[tuple[Outcome, int], int] = defaultdict(int)
    for names, ways in _throws(cast):
        short = sum(step.value for step in operate(names["natural"], cast.odds.on_dice, rounded))
        for added, times in extra.ways.items():
            total = names["total"] + short + int(added)
            total += sum(step.value for step in operate(total, cast.odds.on_result, rounded))
            outcome = cast.outcome(Throw((), {**names, "total": total}), cast.trial.against)
            found["critical" if outcome == "success" and cast.odds.criticals else outcome, total] += ways * times
    every = sum(found.values())
    return [Fall(outcome, total, Fraction(ways, every)) for (outcome, total), ways in found.items() if ways]


def _throws(cast: Cast) -> Iterator[tuple[dict[str, int], int]]:
    method, bonus, edge = cast.method, cast.odds.bonus, cast.edge
    if method.method == "count":
        yield from count.throws(cast.hand)
        return
    if method.method == "highest":
        for face, matches, ways in _pool(method, bonus + edge):
            yield {"natural": face, "total": face, "matches": matches}, ways
        return
    kept = odds_of(method.dice, cast.read).best_of(1 + abs(edge), lowest=edge < 0).map(math.floor)
    for natural, ways in kept.ways.items():
        yield {"natural": int(natural), "total": int(natural) + bonus, "matches": 1}, ways


def _pool(method: HighestRoll, pool: int) -> Iterator[tuple[int, int, int]]:
    """The face that counts, how many dice show it, and in how many ways."""
    if pool > MAX_POOL:
        raise Refused("over_limit", f"a pool can hold at most {MAX_POOL} dice")
    for face in range(1, method.sides + 1):
        if pool <= 0:
            above = method.sides - face
            yield face, 1, (above + 1) ** method.with_none - above**method.with_none
        for matches in range(1, pool + 1):
            yield face, matches, math.comb(pool, matches) * (face - 1) ** (pool - matches)


def falls_of(situation: Situation, trial: Trial) -> list[Fall]:
    return falls(Cast(situation, trial))
