"""A target's roll against one that has already been made."""

from dataclasses import replace

from ..effects.conditions import happen
from ..referee import Event, Referee
from ..rules.base import Outcome
from ..rulings import Roll
from .roll import Cast, Trial, record
from .ties import MAX_TIES, compare


def defends(referee: Referee, own: Trial, made: Roll, defence: Trial) -> bool:
    """Whether the defence holds against `made`, which is the roll of `own`. Level all the way, both roll afresh."""
    attacker, defender = Cast(referee, replace(own, against=None)), Cast(referee, defence)

    def throw(cast: Cast) -> tuple[Roll, bool]:
        thrown, modifiers = cast.throw(referee.draw(cast.trial.who, f"defence {own.purpose}"))
        return record(cast, thrown, modifiers), thrown.is_fumbled

    for left in reversed(range(MAX_TIES)):
        theirs, fumbled = throw(defender)
        wins, tie = compare(made.total, made.spare, theirs, by_dice=attacker.breaks_ties)
        if made.outcome == "fumble":
            wins, tie = False, ""
        if wins is None and left:
            referee.note(theirs.but(against=made.total, tie=tie))
            made, slipped = throw(attacker)
            referee.note(made)
            made = made.but(outcome="fumble" if slipped else None)
            continue
        outcome: Outcome = "success" if not wins else "fumble" if fumbled else "failure"
        word = defender.method.words.get(outcome, outcome.capitalize())
        # The verdict is the attacker's, and this is the defender's line.
        tie = tie and compare(theirs.total, theirs.spare, made, by_dice=True).tie
        referee.note(theirs.but(against=made.total, outcome=outcome, word=word, tie=tie))
        happen(referee, Event(defender.kind, defence.who, (defence.check.id, own.purpose), (), outcome, theirs.total))
        return not wins
    raise AssertionError("the last round always decides")
