"""What someone has locked on an ability, and what it is attuned to for them."""

from ..rules.ability import Ability
from ..state import Actor


def locked(actor: Actor, ability: Ability) -> tuple[str, ...]:
    """Those that hold at their rank."""
    rank = actor.knows.get(ability.id, 1)
    return actor.locks.get(ability.id, ())[: ability.lock.count(rank)] if ability.lock else ()


def attuned(actor: Actor, ability: Ability) -> tuple[str, ...]:
    chosen = (name for name in locked(actor, ability) if ability.lock and name in ability.lock.affinities)
    return tuple(dict.fromkeys((*ability.affinities, *chosen)))


def lock_names(actor: Actor, ability: Ability) -> dict[str, int]:
    """Those that are not locked are named too, lest its modifiers read the locks of the ability in use."""
    lock, held = ability.lock, locked(actor, ability)
    options = (*lock.affinities, *(each.id for each in lock.options)) if lock and held else ()
    return {f"lock.{name}": int(name in held) for name in options}
