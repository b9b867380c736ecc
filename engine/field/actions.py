"""What a turn allows."""

from ..referee import Referee
from ..rules.ability import Ability
from ..rules.system import Action, System
from ..rulings import Refused
from ..sheet.situation import Situation
from ..state import Fight
from ..words.plain import mid_sentence

_AN_ABILITY = "an ability"  # kept among the actions taken; no id has a space


def action_of(system: System, ability: Ability) -> Action | None:
    """Which action it takes: the system's first, unless it names another or takes its own time."""
    if ability.action is not None:
        return system.action[ability.action]
    return None if ability.time or ability.free or ability.use.mode == "passive" else main_action(system)


def main_action(system: System) -> Action | None:
    return next(iter(system.actions), None)


def check_turn(situation: Situation, who: str) -> Fight:
    fight = situation.fight_of(who)
    if fight is None:
        raise Refused("no_fight", f"{situation.sheet(who).actor.name} is not in a fight")
    if fight.acting not in (who, None):
        acting = situation.sheet(fight.order[fight.turn]).actor
        raise Refused("not_their_turn", f"it is {mid_sentence(acting.name)}'s turn")
    return fight


def check_action(situation: Situation, who: str, action: Action | None, *, is_ability: bool = False) -> list[str]:
    """Raises `Refused` if the turn does not allow it, and otherwise gives what it would use up."""
    fight, name = situation.fight_of(who), situation.sheet(who).actor.name
    if fight is None or fight.acting is None:
        return []
    taken = fight.taken.get(who, ())
    if action is not None and action.id in taken:
        raise Refused("action_taken", f"{name} has already used their {action.name}")
    for condition, _ in situation.sheet(who).conditions.values():
        if action is not None and action.id in condition.bars:
            raise Refused("barred", f"{name} has no {action.name} while {condition.name} lasts")
    if action is not None and action.off_turn:
        return [action.id]
    check_turn(situation, who)
    if is_ability and _AN_ABILITY in taken:
        raise Refused("action_taken", f"{name} has already used an ability this turn")
    return [*([action.id] if action else []), *([_AN_ABILITY] if is_ability else [])]


def check_use(situation: Situation, who: str, ability: Ability, *, is_weapon: bool) -> list[str]:
    if ability.time is not None and situation.fight_of(who) is not None:
        raise Refused("in_fight", f"{ability.name} takes {ability.time}, which is too long in a fight")
    action = action_of(situation.system, ability)
    return check_action(situation, who, action, is_ability=not (is_weapon or ability.free))


def spend(referee: Referee, who: str, used: list[str]) -> None:
    fight = referee.fight_of(who)
    if fight is not None:
        referee.change_fight(fight, taken={**fight.taken, who: (*fight.taken.get(who, ()), *used)})


def give_back(referee: Referee, who: str, action: str) -> bool:
    """Says whether they had taken it."""
    fight = referee.fight_of(who)
    if fight is None or action not in fight.taken.get(who, ()):
        return False
    kept = tuple(each for each in fight.taken[who] if each not in (action, _AN_ABILITY))
    referee.change_fight(fight, taken={**fight.taken, who: kept})
    return True


def spend_main_action(referee: Referee, who: str) -> None:
    spend(referee, who, check_action(referee, who, main_action(referee.system)))


def has_acted(situation: Situation, who: str) -> bool:
    """Whether it is their turn, and its main action is spent."""
    fight, main = situation.fight_of(who), main_action(situation.system)
    taken = fight.taken.get(who, ()) if fight and fight.acting == who else ()
    return main.id in taken if main else bool(taken)


def take_longer(referee: Referee, who: str, doublings: int) -> None:
    """Doubles the time of the action under way so often. A turn of a fight cannot be stretched."""
    if doublings and referee.fight_of(who) is not None:
        raise Refused("in_fight", "there is no taking more time over one turn of a fight")
    referee.taking *= 2**doublings
