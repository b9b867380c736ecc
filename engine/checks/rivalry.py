"""Two or more roll the same check against each other, and one of them wins."""

from collections.abc import Sequence
from dataclasses import replace

from ..effects.conditions import happen
from ..referee import Event, Referee
from ..rules.base import Outcome
from ..rulings import Refused, Roll, Told
from ..words.plain import listed
from .roll import Cast, Trial, dice_names, roll
from .ties import MAX_TIES


def vie(referee: Referee, trial: Trial, rivals: Sequence[str]) -> None:
    """The highest total wins, and then the highest next die. Those who are level all the way roll again."""
    who, check, cast = trial.who, trial.check, Cast(referee, replace(trial, against=None))
    if not cast.breaks_ties:
        raise Refused("no_contest", f"{check.name} has no rule for who wins among rivals")
    if who in rivals or len(set(rivals)) < len(rivals):
        raise Refused("no_contest", "nobody takes part in a contest twice")
    for each in (who, *rivals):
        if each not in referee.present():
            raise Refused("not_here", f"{referee.sheet(each).actor.name} is not here")
        referee.able(each)
    trials = {each: Trial(each, check, trial.stat, None, trial.purpose) for each in rivals} | {who: cast.trial}
    trials = {each: replace(own, is_one_of_many=check.kind != "save") for each, own in trials.items()}
    referee.open("check", check.name, who, subject=check.id, targets=tuple(referee.sheet(e).who for e in rivals))
    made, leaders = dict[str, Roll](), list(trials)
    for attempt in range(MAX_TIES):
        if attempt:
            level = listed([made[each].who.name for each in leaders])
            referee.note(Told(voice="note", text=f"{level} are level on every die, and roll again."))
        made |= {each: roll(referee, trials[each], opposing=True) for each in leaders}
        shown = {each: (made[each].total, *made[each].spare) for each in leaders if made[each].outcome != "fumble"}
        leaders = [each for each, dice in shown.items() if dice == max(shown.values())]
        if len(leaders) < 2:
            break
    winner = leaders[0] if len(leaders) == 1 else None
    referee.note(Told(voice="note", text=f"{made[winner].who.name if winner else 'Nobody'} wins the contest."))
    for each, last in made.items():
        outcome: Outcome = (last.outcome or "success") if each == winner or last.outcome == "fumble" else "failure"
        if each == who:
            referee.amend(outcome=outcome, word=cast.method.words.get(outcome, outcome.capitalize()), total=last.total)
        happen(referee, Event(cast.kind, each, (check.id,), (), outcome, last.total, given=dice_names(last)))
