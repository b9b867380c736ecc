"""One use of an ability, from the gate to its last effect."""

from functools import partial

from ..apply import Cause
from ..commands import SetHabit, Use
from ..effects.conditions import happen, held_up, lose_focus
from ..field import actions, ground, muster
from ..referee import Event, Referee
from ..rules.ability import Ability
from ..rulings import Refused, Told
from ..state import Focus
from ..words.plain import capital
from .access import grant_for, grants
from .bill import draw_up, pay
from .resolve import resolve
from .targets import pick_targets

_HABITS = {
    "ask": "You will be asked first.",
    "always": "It is used whenever it would help.",
    "never": "It is never used.",
}


def use(referee: Referee, command: Use, *, counted: bool = True, title: str = "") -> tuple[Ability, bool]:
    """Returns the ability, and whether it took hold of anyone. One not `counted` takes no action of its own."""
    who, system = command.who, referee.system
    grant = grant_for(referee.sheet(who), command.ability)
    ability = grant.ability
    bill = draw_up(referee.sheet(who), grant, command.slot, command.scale)
    if _provokes(referee, command, ability):
        muster.start_here(referee, first=who)
    if referee.fight_of(who) is not None:
        referee.taking = 0
    if counted:
        actions.spend(referee, who, actions.check_use(referee, who, ability, is_weapon=grant.is_weapon))
    if ability.time is not None and referee.fight_of(who) is None:
        referee.taking = system.seconds(ability.time)

    referee.open(
        "weapon"
        if grant.is_weapon or (ability.use.mode == "attack" and ability.id not in referee.world.ability)
        else "ability",
        (grant.consumes or ability).name + (f" ({title})" if title else ""),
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
    ground.close_in(referee, who, targets, ability.range, ability.name)
    cause.given = {
        **bill.given,
        "melee": int(system.is_melee(ability)),
        "engaged": len(ground.engaged_with(referee, who)),
    }
    if ability.concentration:
        lose_focus(referee, who)
    made = resolve(referee, command, ability, cause, targets, partial(_guard, referee, who, ability))
    if made is not None:
        referee.amend(outcome=made.outcome, word=made.word, total=made.total)
    if ability.concentration:
        _concentrate(referee, who, ability)
    types = (effect.type for effect in ability.on_hit if effect.kind == "damage" and effect.type)
    happen(referee, Event("use", who, (ability.id, *types), touched, made.outcome if made else "success"))
    return ability, cause.took_hold


def set_habit(referee: Referee, command: SetHabit) -> None:
    sheet = referee.sheet(command.who)
    ability = grant_for(sheet, command.ability).ability
    if ability.trigger is None:
        raise Refused("no_trigger", f"{ability.name} is not a reaction that is offered")
    referee.change_actor(command.who, habits={**sheet.actor.habits, command.ability: command.habit})
    referee.open("upkeep", ability.name, command.who, subject="habit")
    referee.note(Told(voice="note", text=_HABITS[command.habit]))


def _provokes(referee: Referee, command: Use, ability: Ability) -> bool:
    """Striking at someone hostile in a story starts a fight, of which this is the first blow."""
    actors, people = referee.state.actors, referee.adventure.person if referee.adventure else ()
    if ability.aim not in ("one", "area") or referee.fight_of(command.who) is not None:
        return False
    struck = (actors[name] for name in command.targets if name in actors)
    return any(actor.side == "foe" and (actor.passing or actor.id in people) for actor in struck)


def _guard(referee: Referee, attacker: str, attack: Ability, who: str, total: int) -> int | None:
    """Offers each reaction that would turn the blow."""
    sheet, defence = referee.sheet(who), referee.system.powers.defence
    if defence is None or referee.fight_of(who) is None:
        return None
    for name, grant in grants(sheet).items():
        habit = sheet.actor.habits.get(name, "always" if sheet.actor.is_run_by_code else "ask")
        if grant.ability.trigger != "hit" or habit == "never":
            continue
        trial, reaction = referee.fork(), Use(who=who, ability=name)
        try:
            use(trial, reaction)
        except Refused:
            continue
        if trial.sheet(who).read(defence) <= total:
            continue
        blow = f"{referee.sheet(attacker).actor.name}'s {attack.name}"
        prompt = f"{capital(blow)} is about to hit, with {total}. {grant.ability.name} would turn it."
        if (
            habit == "ask"
            and referee.ask(who, "reaction", prompt, {"no": "Take the blow", "yes": f"Use {grant.ability.name}"})
            == "no"
        ):
            continue
        with referee.aside():
            use(referee, reaction)
        return sheet.rounded(referee.sheet(who).read(defence))
    return None


def _concentrate(referee: Referee, who: str, ability: Ability) -> None:
    ends = held_up(referee, who)
    if ends:
        ends_at = None if None in ends else max(end for end in ends if end is not None)
        referee.change_actor(who, focus=Focus(name=ability.name, ends_at=ends_at))
