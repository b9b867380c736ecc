"""Taking a hero from one table to another."""

from collections.abc import Mapping

from ..rules.invention import Invention
from ..state import Actor, State


class Traveller(Actor):
    """A hero, with what of theirs the state holds apart from them. Their times count from the moment that they left."""

    inventions: tuple[Invention, ...] = ()
    companions: tuple[Actor, ...] = ()


def departing(state: State, who: str) -> Traveller:
    """What another's concentration, upkeep or grip keeps up stays behind with that other."""
    hero = state.actors[who]
    following = [actor for actor in state.actors.values() if actor.follows == who and actor.out is None]
    ids = {actor.id: actor.id for actor in (hero, *following)}
    held = {*hero.knows, *hero.mirrored, *hero.gear}
    inventions = (
        each
        for each in state.inventions
        if each.owner == who or any(name == each.ability.id or name.endswith(f"_{each.ability.id}") for name in held)
    )
    return Traveller(
        **dict(_moved(hero, ids, -state.clock)),
        inventions=tuple(inventions),
        companions=tuple(_moved(each, ids, -state.clock) for each in following if each.held_by in (None, who)),
    )


def renamed(traveller: Traveller, who: str) -> Traveller:
    return departing(arrived(State(), traveller, who), who)


def arrived(state: State, traveller: Traveller, who: str) -> State:
    """With them in it as `who`."""
    hero = Actor(**{name: getattr(traveller, name) for name in Actor.model_fields})
    ids = {hero.id: who, **{each.id: f"{who}_friend_{n}" for n, each in enumerate(traveller.companions, 1)}}
    actors = {ids[each.id]: _moved(each, ids, state.clock) for each in (hero, *traveller.companions)}
    known = {each.ability.id for each in state.inventions}
    inventions = (
        each.model_copy(update={"owner": who if each.owner == hero.id else ""})
        for each in traveller.inventions
        if each.ability.id not in known
    )
    return state.but(actors={**state.actors, **actors}, inventions=(*state.inventions, *inventions))


def _moved(actor: Actor, ids: Mapping[str, str], seconds: int) -> Actor:
    def later(time: int | None) -> int | None:
        return None if time is None else time + seconds

    conditions = (
        each.but(
            ends_at=later(each.ends_at),
            since=each.since + seconds,
            held_by=ids.get(each.held_by or ""),
            by=ids.get(each.by or ""),
        )
        for each in actor.conditions
        if each.held_by in (None, *ids) and (each.by in ids or not (each.grip or each.upheld))
    )
    return actor.but(
        id=ids[actor.id],
        conditions=tuple(conditions),
        focus=actor.focus and actor.focus.but(ends_at=later(actor.focus.ends_at)),
        toil=actor.toil and actor.toil.but(last=actor.toil.last + seconds, day_ends=actor.toil.day_ends + seconds),
        rested={rest: time + seconds for rest, time in actor.rested.items()},
        follows=ids.get(actor.follows or ""),
        held_by=ids.get(actor.held_by or ""),
        leaves_at=later(actor.leaves_at),
        out=None,
    )
