"""Choices that are made as an ability is learned, and are never changed."""

from collections.abc import Callable, Sequence

from ..referee import Referee
from ..rules.ability import Ability
from ..rulings import Refused, Told
from ..words.plain import listed


def choose(
    referee: Referee,
    who: str,
    ability: Ability,
    rank: int,
    wanted: Sequence[str] = (),
    is_open: Callable[[str], bool] = lambda _: True,
) -> list[str]:
    """Makes those that this rank calls for, asking for any that is not `wanted`, and gives their names."""
    lock, actor = ability.lock, referee.state.actors[who]
    made, options = actor.locks.get(ability.id, ()), lock.names(referee.system.powers.affinity) if lock else {}
    due, fresh = max(lock.count(rank) - len(made), 0) if lock else 0, [each for each in wanted if each not in made]
    for name in (name for name in wanted if name not in options):
        either = f"can be locked to {listed(list(options.values()), 'or')}" if options else "has nothing to lock"
        raise Refused("no_such_lock", f"{ability.name} {either}, not “{name}”")
    if len(set(fresh)) > due:
        cause = f"is locked to {listed([options[name] for name in made])} for good" if made else f"takes only {due} now"
        raise Refused("locked", f"{actor.name}'s {ability.name} {cause}")
    new = list(dict.fromkeys(fresh))
    while lock and len(new) < due:
        left = {name: title for name, title in options.items() if name not in (*made, *new)}
        left = {name: title for name, title in left.items() if is_open(name)} or left
        prompt = f"{ability.name}: lock its {lock.name}. This can never be changed."
        new.append(referee.ask(who, "choice", prompt, left) if len(left) > 1 else next(iter(left)))
    if new:
        referee.change_actor(who, locks={**actor.locks, ability.id: (*made, *new)})
    return [options[name] for name in new]


def note(referee: Referee, ability: Ability, names: Sequence[str]) -> None:
    if names:
        referee.note(Told(voice="note", text=f"{ability.name} is locked to {listed(names)}."))


def make_those_due(referee: Referee, who: str) -> None:
    """For what came to them some other way than by learning it: with a level, a lesson or a new version."""
    for name, rank in referee.state.actors[who].knows.items():
        ability = referee.world.ability[name]
        if ability.lock is not None and (names := choose(referee, who, ability, rank)):
            referee.open("growth", f"Locks {ability.name}", who, subject=ability.id)
            note(referee, ability, names)
