"""Who is in the party, as players come and go."""

from collections.abc import Collection, Sequence
from itertools import count
from typing import NamedTuple

from ..rules.world import World
from ..sheet.build import build_actor
from ..sheet.grains import refitted
from ..state import Fight, State
from .travel import Traveller, arrived


class Member(NamedTuple):
    """A hero as their player began with them."""

    id: str
    ready: str
    name: str
    made: Traveller | None = None  # in place of a ready one


def new_hero_id(state: State, ready: str, taken: Collection[str] = ()) -> str:
    used = {*state.actors, *state.benched, *state.heirs, *taken}
    return next(name for n in count(1) if (name := ready if n == 1 else f"{ready}_{n}") not in used)


def new_hero_name(state: State, name: str) -> str:
    used = {actor.name for actor in (*state.actors.values(), *state.benched.values())}
    return next(called for n in count(1) if (called := name if n == 1 else f"{name} {n}") not in used)


def with_party(world: World, state: State, members: Sequence[Member]) -> State:
    """Brings in whoever is missing, and benches whom nobody plays. The last hero stays, and so does one in a fight."""
    wanted = {state.heirs.get(member.id, member.id): member for member in members}
    busy = {who for fight in state.conflicts for who in fight.order} | {each.who for each in state.pending}
    idle = {who for who, actor in state.actors.items() if actor.is_hero and who not in wanted and who not in busy}
    if not wanted or not (idle or wanted.keys() - state.actors.keys()):
        return state
    leaving = {who: actor for who, actor in state.actors.items() if who in idle}
    heir = next(iter(wanted))
    actors = {
        who: actor.but(follows=heir) if actor.follows in idle else actor
        for who, actor in state.actors.items()
        if who not in idle
    }
    fights = state.conflicts
    for who, member in wanted.items():
        if who in actors:
            continue
        if who in state.benched:
            actors[who] = state.benched[who]
        elif member.made:
            state = arrived(state.but(actors=actors), member.made.but(name=member.name), who)
            actors = dict(state.actors)
        else:
            actors[who] = build_actor(world, who, member.name, "party", world.hero[member.ready])
        actors[who] = refitted(world.system, state, actors[who], is_new=who not in state.benched and not member.made)
        fights = (_joined(fights[0], who), *fights[1:]) if fights else ()
    benched = {who: actor for who, actor in {**state.benched, **leaving}.items() if who not in actors}
    return state.but(actors=actors, benched=benched, conflicts=fights)


def _joined(fight: Fight, who: str) -> Fight:
    if fight.contest and fight.contest.form in ("duel", "solo"):
        return fight
    places = {**fight.places, who: fight.ground.party} if fight.ground else fight.places
    return fight.but(order=(*fight.order, who), places=places)
