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
