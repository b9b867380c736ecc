"""Which of a world's abilities a draft is most like."""

from ..rules.ability import Ability
from ..rules.effects import flatten
from ..rules.world import World

PEERS = 3


def library(world: World) -> list[Ability]:
    """What a pick could take in a draft's place: nothing that all have, or that gear, a class or a people gives."""
    callings = (*world.classes, *world.peoples)
    features = {name for calling in callings for names in calling.features.values() for name in names}
    common = world.system.powers.common
    return [
        ability
        for ability in world.abilities
        if ability.id not in common
        and (ability.learned == "anyhow" or (ability.learned == "level_up" and ability.id not in features))
    ]


def peers(
    world: World, level: int, kind: str | None = None, like: Ability | None = None, count: int = PEERS
) -> list[Ability]:
    """With no draft to be `like`, they are of different sorts, so as to show what the level allows."""
    others = [ability for ability in library(world) if like is None or ability.id != like.id]
    wanted, found = _marks(like) if like else set[str](), list[Ability]()

    def distance(ability: Ability) -> float:
        marks = _marks(ability)
        apart = 2 * abs(ability.level - level) + 2 * (kind is not None and ability.kind != kind)
        if like is not None:
            return apart + sum(3 if mark.startswith("does") else 1 for mark in marks ^ wanted)
        shown = {mark for each in found for mark in _marks(each) if mark.startswith("does")}
        plain = {"does damage", "does track +", "does condition"}
        return apart + 0.5 * len(marks & shown) + 0.9 * ("shows" in marks) + 0.8 * marks.isdisjoint(plain)

    while others and len(found) < count:
        found.append(min(others, key=distance))
        others.remove(found[-1])
    return found


def _marks(ability: Ability) -> set[str]:
    marks = {f"aim {ability.aim}", *(f"costs {cost.track}" for cost in ability.cost)}
    marks |= {f"does mod {'passive' if ability.use.mode == 'passive' else ''}" for _ in ability.mods}
    marks |= {f"to {mod.to}" for mod in ability.mods} | ({"does soften"} if ability.softens else set[str]())
    for effect in flatten((*ability.on_hit, *ability.on_miss, *ability.on_use)):
        op = f" {effect.op}" if effect.kind == "track" else ""
        marks.add("shows" if effect.kind == "show" else f"does {effect.kind}{op}")
    return marks
