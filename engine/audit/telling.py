"""Checks on what a world hands its storyteller."""

from ..rules.world import World
from .findings import Findings
from .parts import check_effects


def check_telling(found: Findings) -> None:
    world, at = found.world, ("system", "telling")
    rules = world.system.telling
    found.distinct((*at, "harms"), rules.harms)
    for index, harm in enumerate(rules.harms):
        check_effects(found, (*at, "harms", index, "effects"), harm.effects)
    found.all_of((*at, "conditions"), rules.conditions, world.condition, "condition")
    for name in rules.conditions:
        if _takes_out(world, name, set()):
            found.add((*at, "conditions"), f"“{name}” takes a hero out of play, which a storyteller's word may not")
    found.one_of((*at, "folk"), rules.folk, world.creature, "creature")
    found.distinct(("lore",), world.lore)
    for index, lore in enumerate(world.lore):
        found.one_of(("lore", index, "adventure"), lore.adventure, world.adventure, "adventure")


def _takes_out(world: World, name: str, seen: set[str]) -> bool:
    if name in seen or (known := world.condition.get(name)) is None:
        return False
    return known.stops or known.downs or known.final or any(_takes_out(world, n, seen | {name}) for n in known.includes)
