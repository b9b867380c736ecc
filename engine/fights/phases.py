"""Fights in which all declare together, and then act from the simplest deed to the most involved."""

from collections.abc import Mapping

from ..commands import Intent
from ..effects import upkeep
from ..referee import Referee
from ..rulings import Roll, Told
from ..state import Fight
from ..words.formulas import written
from ..words.plain import listed, mid_sentence
from . import tactics


def line_up(referee: Referee, fight: Fight, declared: Mapping[str, Intent], first: str | None = None) -> None:
    """Someone with no intent comes last. One who is `first` has acted already."""
    for who in referee.fighters(fight):
        upkeep.fall_due(referee, who, only_owed=True)
    rules, actors, fighting = referee.system.fights, referee.state.actors, referee.fighters(fight)
    intents = {
        who: intent for who in fighting if actors[who].is_run_by_code and (intent := tactics.intent(referee, who))
    }
    intents |= {who: intent for who, intent in declared.items() if who in fighting}
    phases = {
        who: rules.phase_of(intents[who].complexity) if who in intents else rules.phases[-1] for who in fight.order
    }
    referee.open("fight", f"Round {fight.round}", None, subject="round")
    # The party goes first within a phase, unless a clash says otherwise.
    order = sorted(
        fight.order, key=lambda who: (who != first, rules.phases.index(phases[who]), actors[who].side != "party")
    )
    aims = {who: intent.targets for who, intent in intents.items() if who != first}
    for who in list(order):
        rivals = (other for other in aims.get(who, ()) if who in aims.get(other, ()) and other in referee.enemies(who))
        for other in rivals if rules.clash else ():
            is_close = phases[other] == phases[who] and order.index(other) > order.index(who)
            if is_close and actors[who].side == "party" and _clash(referee, who) < _clash(referee, other):
                order.remove(other)
                order.insert(order.index(who), other)
    for phase in rules.phases:
        if names := [mid_sentence(actors[who].name) for who in order if who in intents and phases[who] == phase]:
            referee.note(Told(voice="note", text=f"{phase.name}: {listed(names, 'then')}."))
    ids = {who: phase.id for who, phase in phases.items()}
    referee.change_fight(fight, order=tuple(order), turn=0, gathering=False, phases=ids)


def _clash(referee: Referee, who: str) -> int:
    sheet, formula = referee.sheet(who), referee.system.fights.clash
    assert formula is not None
    value, dice = formula.roll(sheet.read, referee.draw(who, "clash"))
    text, label = written(referee.world, formula, sheet.read), f"{sheet.actor.name}: clash"
    referee.note(Roll(kind="amount", who=sheet.who, label=label, formula=text, dice=dice, total=sheet.rounded(value)))
    return sheet.rounded(value)
