"""Abilities that are offered when their moment comes: as a blow lands, before a roll, and against a risk."""

from collections.abc import Collection
from typing import Protocol

from ..commands import Habit, SetHabit, Use
from ..field import actions, ground
from ..referee import Referee
from ..rules.ability import Ability
from ..rulings import Refused, Told
from ..sheet.make_up import NOTHING, Given
from ..sheet.sheet import Sheet
from ..words.plain import capital
from .access import Grant, grant_for, grants
from .bill import draw_up

_HABITS = {
    "ask": "It is offered when its moment comes.",
    "always": "It is used whenever it can be.",
    "never": "It is never offered.",
}


class User(Protocol):
    """`use`, which in turn offers these."""

    def __call__(self, referee: Referee, command: Use, *, given: Given = NOTHING) -> object: ...


def habit_of(sheet: Sheet, name: str) -> Habit:
    return sheet.actor.habits.get(name, "always" if sheet.actor.is_run_by_code else "ask")


def on_offer(sheet: Sheet, trigger: str, given: Given, taken: Collection[str] = ()) -> dict[str, Grant]:
    """What they could use on this trigger, and have not sworn off."""
    found: dict[str, Grant] = {}
    for name, grant in grants(sheet).items() if trigger in sheet.world.triggers else ():
        if grant.ability.trigger == trigger and name not in taken and habit_of(sheet, name) != "never":
            try:
                bill = draw_up(sheet, grant, given=given)
            except Refused:
                continue
            if sheet.holds(grant.ability.offered, bill.given):
                found[name] = grant
    return found


def guard(use: User, referee: Referee, attacker: str, attack: Ability, who: str, total: int) -> int | None:
    """Offers each reaction that would turn the blow, and gives their new defence if one is used."""
    sheet, defence = referee.sheet(who), referee.system.powers.defence
    if defence is None or referee.fight_of(who) is None:
        return None
    for name, grant in on_offer(sheet, "hit", {"melee": int(referee.system.is_melee(attack))}).items():
        trial, reaction = referee.fork(), Use(who=who, ability=name)
        try:
            use(trial, reaction)
        except Refused:
            continue
        if trial.sheet(who).read(defence) <= total:
            continue
        if habit_of(sheet, name) == "ask":
            blow = capital(f"{referee.sheet(attacker).actor.name}'s {attack.name}")
            prompt = f"{blow} is about to hit, with {total}. {grant.ability.name} would turn it."
            options = {"no": "Take the blow", "yes": f"Use {grant.ability.name}"}
            if referee.ask(who, "reaction", prompt, options) == "no":
                continue
        _interrupt(use, referee, reaction, NOTHING)
        return sheet.rounded(referee.sheet(who).read(defence))
    return None


def react(use: User, referee: Referee, who: str, trigger: str, at: str, given: Given, prompt: str) -> None:
    """Offers what answers a blow or a power in a fight. One is used at most, and if it is aimed, it is aimed `at`."""
    if trigger not in referee.world.triggers or referee.fight_of(who) is None:
        return
    sheet, given, ready = referee.sheet(who), {**given, "reacting": 1}, dict[str, Grant]()
    for name, grant in on_offer(sheet, trigger, given).items():
        ability = grant.ability
        try:
            actions.check_use(referee, who, ability, is_weapon=not grant.is_the_turns_ability)
        except Refused:
            continue
        in_range = ability.range is None or ground.distance(referee, who, at) <= ability.range
        if ability.aim == "self" or (in_range and referee.sheet(at).is_standing):
            ready[name] = grant
    chosen = next((name for name in ready if habit_of(sheet, name) == "always"), None)
    if ready and chosen is None:
        labels = {"yes" if len(ready) == 1 else name: f"Use {grant.ability.name}" for name, grant in ready.items()}
        answer = referee.ask(who, "reaction", capital(prompt), {"no": "Let it be", **labels})
        chosen = next(iter(ready)) if answer == "yes" else answer
    if chosen is not None and chosen in ready:
        _interrupt(use, referee, Use(who=who, ability=chosen, targets=(at,)), given)


def _interrupt(use: User, referee: Referee, reaction: Use, given: Given) -> None:
    fresh = {*referee.fresh}
    with referee.aside():
        use(referee, reaction, given=given)
    referee.fresh = fresh  # what it gave can end with the very thing that it answered


def set_habit(referee: Referee, command: SetHabit) -> None:
    sheet = referee.sheet(command.who)
    ability = grant_for(sheet, command.ability).ability
    if ability.trigger is None:
        raise Refused("no_trigger", f"{ability.name} is not a reaction that is offered")
    referee.change_actor(command.who, habits={**sheet.actor.habits, command.ability: command.habit})
    referee.open("upkeep", ability.name, command.who, subject="habit")
    referee.note(Told(voice="note", text=_HABITS[command.habit]))
