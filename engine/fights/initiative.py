"""Fights in which everyone takes a turn, in order."""

from ..commands import EndTurn, StartFight
from ..effects.clock import pass_time, refill_uses
from ..referee import Referee
from ..rules.ability import Ability
from ..rules.system import Action, System
from ..rulings import Refused, Told
from ..state import Fight
from ..words.plain import listed

_AN_ABILITY = "an ability"  # kept among the actions taken; no id has a space


def action_of(system: System, ability: Ability) -> Action | None:
    """Which action it takes: the system's first, unless it names another or takes its own time."""
    if ability.action is not None:
        return system.action[ability.action]
    return None if ability.time or ability.use.mode == "passive" else next(iter(system.actions), None)


def start_fight(referee: Referee, command: StartFight) -> None:
    order = tuple(dict.fromkeys(command.order))
    names = [referee.sheet(who).actor.name for who in order]
    if len(order) < 2:
        raise Refused("too_few", "a fight takes at least two")
    for who, name in zip(order, names, strict=True):
        if referee.fight_of(who) is not None:
            raise Refused("in_fight", f"{name} is already in a fight")
    referee.change(conflicts=(*referee.state.conflicts, Fight(order=order)))
    referee.open("fight", "A fight begins", None)
    referee.note(Told(voice="note", text=f"The order is {listed(names)}."))


def end_turn(referee: Referee, command: EndTurn) -> None:
    fight = referee.fight_of(command.who)
    if fight is None:
        raise Refused("no_fight", f"{referee.sheet(command.who).actor.name} is not in a fight")
    _check_turn(referee, fight, command.who)
    referee.open("fight", "End of turn", command.who)
    size = len(fight.order)
    living = (n for n in range(fight.turn + 1, fight.turn + size) if not referee.sheet(fight.order[n % size]).is_gone)
    rounds, turn = divmod(next(living, fight.turn + size), size)
    taken = {who: actions for who, actions in fight.taken.items() if who != fight.order[turn]}
    _replace(referee, fight, fight.but(turn=turn, round=fight.round + rounds, taken=taken))
    if rounds:
        pass_time(referee, referee.system.clock.round_seconds)


def take_action(referee: Referee, who: str, ability: Ability, *, is_weapon: bool) -> None:
    """Counts a use against the turn, in a fight."""
    fight = referee.fight_of(who)
    if fight is None:
        return
    if ability.time is not None:
        raise Refused("in_fight", f"{ability.name} takes {ability.time}, which is too long in a fight")
    action, taken = action_of(referee.system, ability), fight.taken.get(who, ())
    name = referee.sheet(who).actor.name
    if action is not None and action.id in taken:
        raise Refused("action_taken", f"{name} has already used their {action.name}")
    taking = [] if action is None else [action.id]
    if action is None or not action.off_turn:
        _check_turn(referee, fight, who)
        if not is_weapon and _AN_ABILITY in taken:
            raise Refused("action_taken", f"{name} has already used an ability this turn")
        taking += [] if is_weapon else [_AN_ABILITY]
    _replace(referee, fight, fight.but(taken={**fight.taken, who: (*taken, *taking)}))


def end_won_fights(referee: Referee) -> None:
    """A fight is over when a whole side has no health left."""
    health = referee.system.health
    for fight in referee.state.conflicts if health else ():
        sheets = [referee.sheet(who) for who in fight.order]
        standing = {sheet.actor.side for sheet in sheets if health and sheet.read(health.track) > 0}
        if len(standing) <= 1 and standing != {sheet.actor.side for sheet in sheets}:
            _replace(referee, fight, None)
            referee.open("fight", "The fight is over", None)
            for who in fight.order:
                refill_uses(referee, who, {"fight"})


def _check_turn(referee: Referee, fight: Fight, who: str) -> None:
    if fight.order[fight.turn] != who:
        raise Refused("not_their_turn", f"it is {referee.sheet(fight.order[fight.turn]).actor.name}'s turn")


def _replace(referee: Referee, old: Fight, new: Fight | None) -> None:
    fights = (new if fight is old else fight for fight in referee.state.conflicts)
    referee.change(conflicts=tuple(fight for fight in fights if fight is not None))
