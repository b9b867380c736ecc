"""From a character as written to an actor in play."""

from collections import Counter
from collections.abc import Mapping

from ..rules.cast import Character, Hero
from ..rules.world import World
from ..state import Actor, Item, Side, State
from .pools import taken_as_written
from .situation import Situation


def build_actor(world: World, actor_id: str, name: str, side: Side, character: Character) -> Actor:
    """The character must have passed the world's checks."""
    creature = world.creature.get(character.creature or "")
    worn, packed = Counter((*(creature.gear if creature else ()), *character.gear)), Counter(character.packed)
    actor = Actor(
        id=actor_id,
        name=name,
        side=side,
        creature=character.creature,
        ready=character.id if isinstance(character, Hero) else None,
        level=max(character.level, creature.level if creature else 1) + sum(character.classes.values()),
        classes={**({character.hero_class: character.level} if character.hero_class else {}), **character.classes},
        people=character.people,
        stats=character.stats,
        choices=character.choices,
        trained=Counter(character.trained),
        knows=_with_ingredients(world, Counter((*(creature.knows if creature else ()), *character.knows))),
        mirrored=Counter((*(creature.mirrored if creature else ()), *character.mirrored)),
        gear={
            gear: Item(count=count, equipped=gear in worn, spare=packed[gear] if gear in worn else 0)
            for gear, count in (worn + packed).items()
        },
        max=character.max,
        spirits=character.spirits,
        resists=character.resists,
        fears=character.fears,
        immune=character.immune,
    )
    actor = actor.but(locks=_with_every_lock(world, actor.knows, character.locks))
    sheet = Situation(world, State(actors={actor_id: actor})).sheet(actor_id)
    tracks: dict[str, int] = {}
    for track in world.system.tracks:
        filled = track.starts == "full" or (track.id in character.max and track.overfills)
        value = character.tracks.get(track.id, sheet.maximum(track.id) if filled else 0)
        if value:
            tracks[track.id] = value
    return actor.but(tracks=tracks, picked=taken_as_written(sheet))


def _with_every_lock(
    world: World, knows: Mapping[str, int], written: Mapping[str, tuple[str, ...]]
) -> dict[str, tuple[str, ...]]:
    locks = dict(written)
    for name, rank in knows.items():
        if lock := world.ability[name].lock:
            made = locks.get(name, ())
            locks[name] = tuple(dict.fromkeys((*made, *lock.names(world.system.powers.affinity))))
            locks[name] = locks[name][: max(lock.count(rank), len(made))]
    return locks


def _with_ingredients(world: World, knows: Counter[str]) -> dict[str, int]:
    inner = {each.id: 1 for name in knows for each in world.ingredients(world.ability[name])}
    return {**inner, **knows}
