"""One use of an ability, from the gate to its last effect."""

from ..commands import Use
from ..effects.apply import Cause
from ..effects.conditions import happen, lose_focus
from ..fights.initiative import take_action
from ..referee import Event, Referee
from ..rules.ability import Ability
from ..state import Focus
from .access import grant_for
from .bill import draw_up, pay
from .resolve import resolve
from .targets import pick_targets


def use(referee: Referee, command: Use) -> tuple[Ability, bool]:
    """Returns the ability, and whether it took hold of anyone."""
    who, system = command.who, referee.system
    grant = grant_for(referee.sheet(who), command.ability)
    ability = grant.ability
    bill = draw_up(referee.sheet(who), grant, command.slot, command.scale)
    take_action(referee, who, ability, is_weapon=grant.is_weapon)
    if ability.time is not None and referee.fight_of(who) is None:
        referee.taking = system.seconds(ability.time)

    referee.open(
        "weapon" if grant.is_weapon else "ability",
        (grant.consumes or ability).name,
        who,
        subject=ability.id,
        description=ability.description,
        size=bill.size.name if bill.size else None,
        slot=bill.slot,
    )
    source = system.powers.sources.get(ability.kind)
    cause = Cause(who, ability.name, ability.id, bill.given, source, ability.concentration)
    pay(referee, cause, grant, bill)
    referee.close_bill()

    targets = pick_targets(referee, command, ability, bill.given)
    touched = tuple(dict.fromkeys(targets))
    referee.amend(targets=tuple(referee.sheet(target).who for target in touched))
    if ability.concentration:
        lose_focus(referee, who)
    made = resolve(referee, command, ability, cause, targets)
    if made is not None:
        referee.amend(outcome=made.outcome, word=made.word, total=made.total)
    if ability.concentration:
        _concentrate(referee, who, ability)
    types = (effect.type for effect in ability.on_hit if effect.kind == "damage" and effect.type)
    happen(referee, Event("use", who, (ability.id, *types), touched, made.outcome if made else "success"))
    return ability, cause.took_hold


def _concentrate(referee: Referee, who: str, ability: Ability) -> None:
    ends = [held.ends_at for actor in referee.state.actors.values() for held in actor.conditions if held.held_by == who]
    if ends:
        ends_at = None if None in ends else max(end for end in ends if end is not None)
        referee.change_actor(who, focus=Focus(name=ability.name, ends_at=ends_at))
