"""One use of an ability, from the gate to its last effect."""

from dataclasses import replace
from functools import partial

from ..apply import Cause, land
from ..checks.roll import roll
from ..commands import Use
from ..effects import upkeep
from ..effects.conditions import happen, held_up, lose_focus
from ..field import actions, ground, muster
from ..referee import Event, Referee
from ..rules.ability import Ability
from ..rules.base import PASSED
from ..rulings import Told
from ..sheet.make_up import NOTHING, Given
from ..state import Focus
from .access import grant_of
from .affording import barred_by
from .bill import draw_up, pay
from .reactions import guard, react
from .resolve import gate_trial, resolve
from .stakes import faced
from .targets import pick_targets, side_aimed_at
from .workings import check_targets, note_words


def use(
    referee: Referee, command: Use, *, counted: bool = True, title: str = "", given: Given = NOTHING
) -> tuple[Ability, bool]:
    """Returns the ability, and whether it took hold of anyone. One not `counted` takes no action of its own."""
    who, system = command.who, referee.system
    aimed = side_aimed_at(referee, command)
    grant = grant_of(referee.sheet(who), command, aimed)
    if grant.is_weapon and not counted:  # it is one blow, not a whole action's worth
        grant = replace(grant, ability=grant.ability.model_copy(update={"strikes": None}))
    ability = grant.ability
    bill = draw_up(referee.sheet(who), grant, command.slot, command.scale, given, waived=command.waived)
    if ability.aim in ("one", "area"):
        muster.provoke(referee, who, command.targets)
    fight = referee.fight_of(who)
    if fight is not None and fight.acting is not None:
        referee.taking = 0
    if counted and not command.waived:
        actions.spend(referee, who, actions.check_use(referee, who, ability, is_weapon=not grant.is_the_turns_ability))
    if ability.time is not None and referee.fight_of(who) is None:
        referee.taking = system.seconds(ability.time)
    actions.take_longer(referee, who, command.doublings)

    referee.open(
        "weapon"
        if grant.is_weapon
        or (ability.use.mode == "attack" and ability.id not in referee.world.ability and not ability.words)
        else "ability",
        grant.name + (f" ({title})" if title else ""),
        who,
        subject=ability.id,
        description=ability.description,
        size=" · ".join(filter(None, (bill.size and bill.size.name, grant.shape))) or None,
        slot=bill.slot,
    )
    source = system.powers.sources.get(ability.kind)
    cause = Cause(who, ability.name, ability.id, bill.given, source, ability.concentration, faced(referee, who))
    cause.extra, cause.terms = grant.extra, grant.terms
    if grant.lent is not None:
        cause.origin, cause.source, cause.level = grant.lent, source or grant.lent.source, grant.lent.slot
    elif source is not None or ability.base_slot:
        cause.level = int(bill.given["slot"]) or ability.level
    pay(referee, cause, grant, bill)
    referee.close_bill()
    note_words(referee, who, ability)
    upheld = upkeep.next_upheld(referee.sheet(who), ability, bill.given)
    cause.upheld = upheld and upheld.name

    targets = pick_targets(referee, command, ability, bill.given)
    touched = tuple(dict.fromkeys(targets))
    referee.amend(targets=tuple(referee.sheet(target).who for target in touched))
    ground.close_in(referee, who, targets, None if command.waived else ability.range, ability.name)
    check_targets(referee, who, ability, () if command.waived else touched, bill.given)
    cause.given = {
        **bill.given,
        "melee": int(system.is_melee(ability)),
        "engaged": len(ground.engaged_with(referee, who)),
    }
    if _is_foiled(referee, who, ability, cause):
        return ability, False
    if ability.concentration:
        lose_focus(referee, who)
    made = None if grant.gate is None else roll(referee, gate_trial(system, command, grant, cause))
    if made is None or made.outcome in PASSED:
        answer = partial(guard, use, referee, who, ability)
        made = resolve(use, referee, command, ability, cause, targets, answer) or made
    if made is None or made.outcome in PASSED:
        _count_success(referee, who, ability)
    cause.upheld = None  # what it costs its user has its own ending
    land(referee, ability.on_use, cause)
    if upheld is not None and cause.took_hold:
        upkeep.take_up(referee, who, upheld)
    if made is not None:
        referee.amend(outcome=made.outcome, word=made.word, total=made.total)
    if ability.concentration:
        _concentrate(referee, who, ability)
    types = (effect.type for effect in ability.on_hit if effect.kind == "damage" and effect.type)
    happen(
        referee,
        Event("use", who, (ability.id, *types), touched, made.outcome if made else "success", given=cause.given),
    )
    return ability, cause.took_hold


def _count_success(referee: Referee, who: str, ability: Ability) -> None:
    priors = referee.state.actors[who].priors
    if ability.id in referee.world.ability and any(rest.recovery for rest in referee.system.rests):
        referee.change_actor(who, priors={**priors, ability.id: priors.get(ability.id, 0) + 1})


def _is_foiled(referee: Referee, who: str, ability: Ability, cause: Cause) -> bool:
    """Lets each enemy answer a power before it takes effect. One foils it by barring its kind."""
    if cause.level is None or ability.trigger is not None or ability.id not in referee.world.ability:
        return False
    was_barred, prompt = barred_by(referee.sheet(who), ability), f"{referee.sheet(who).actor.name} uses {ability.name}."
    for enemy in () if was_barred else referee.enemies(who):
        react(use, referee, enemy, "power", who, {"power": cause.level}, prompt)
        if barred_by(referee.sheet(who), ability):
            referee.note(Told(voice="note", text=f"{ability.name} comes to nothing."))
            happen(referee, Event("use", who, outcome="failure"))
            return True
    return False


def _concentrate(referee: Referee, who: str, ability: Ability) -> None:
    ends = held_up(referee, who)
    if ends:
        ends_at = None if None in ends else max(end for end in ends if end is not None)
        referee.change_actor(who, focus=Focus(name=ability.name, ends_at=ends_at))
