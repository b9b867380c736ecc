"""The odds of one roll."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple, get_args

from ..abilities.augments import added_to, augmented_trial
from ..abilities.stakes import faced, with_terms
from ..checks.roll import Cast, Trial
from ..checks.throw import Throw
from ..commands import Attempt
from ..formula import Odds
from ..record import Record
from ..rules.base import PASSED, Outcome
from ..rulings import Modifier
from ..sheet.situation import Situation
from ..story.attempts import trial_for
from .hands import Hand, meetings
from .spread import Spread

Counts = tuple[tuple[str, int], ...]
"""What the dice show, by the names that formulas read."""


class Fall(NamedTuple):
    """One way that a roll can come out."""

    outcome: Outcome
    total: int
    chance: Fraction
    counts: Counts = ()


class CheckOdds(Record):
    label: str
    roll: str  # “1d20 +5 with advantage against 15”; it leaves out a foe's secret number
    modifiers: tuple[Modifier, ...]
    outcomes: Mapping[Outcome, float]  # those that can happen, from the worst up
    words: Mapping[Outcome, str]  # the system's own word for each
    passes: float
    totals: Spread


def check_odds(situation: Situation, attempt: Attempt) -> CheckOdds:
    trial, sheet = trial_for(situation.system, attempt), situation.sheet(attempt.who)
    trial = augmented_trial(sheet, trial, added_to(sheet, trial.check, attempt.augments))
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


def falls(cast: Cast, reads: Collection[str] = ()) -> list[Fall]:
    """Follows `Cast.throw` for every way that the dice can land. `reads` are the names that its effects read."""
    own, rival = Hand(cast, reads), cast.trial.rival
    wanted, against = [name for name in reads if name.startswith("dice.")], cast.trial.against
    found: defaultdict[tuple[Outcome, int, Counts], Fraction | int] = defaultdict(int)

    def note(names: Mapping[str, int], to_meet: int | None, ways: Fraction | int, *, lands: bool = True) -> None:
        outcome = cast.outcome(Throw((), names), to_meet)
        outcome = "critical" if outcome == "success" and cast.odds.criticals else outcome
        counts = tuple((name, names.get(name, 0)) for name in wanted)
        found["failure" if outcome in PASSED and not lands else outcome, names["total"], counts] += ways

    if rival is None:
        for names, ways in own.ways():
            note(names, against, ways)
    else:
        met = meetings(own, Hand(Cast(cast.situation, rival)))
        won, lost = (sum(each.ways for each in met if each.sign == sign) for sign in (1, -1))
        for names, alike in groupby(met, key=lambda each: each.names) if against is not None else ():
            signs = Counter[int]()
            for each in alike:
                signs[each.sign] += each.ways
            # The roll stands, and only the contest is rolled again.
            wins = signs[1] + (signs[0] and Fraction(signs[0] * won, won + lost or 1))
            note(names, against, wins)
            note(names, against, signs.total() - wins, lands=False)
        for names, theirs, sign, ways in met if against is None else ():
            if sign or not won + lost:
                note(names, theirs + (sign < 1), ways)
    every = sum(found.values())
    return [
        Fall(outcome, total, Fraction(ways, every), counts) for (outcome, total, counts), ways in found.items() if ways
    ]


def falls_of(situation: Situation, trial: Trial) -> list[Fall]:
    return falls(Cast(situation, trial))
