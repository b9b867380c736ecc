"""The grain at which a table plays each skill tree, and what becomes of ranks that were bought at another."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from ..rules.checking import Check
from ..rules.system import System
from ..rules.world import World
from ..rulings import Refused
from ..state import Actor, State
from ..words.plain import listed
from .sheet import Sheet


def depth_of(system: System, grains: Mapping[str, str], tree: str) -> int:
    depth = system.trees.depth(grains.get(tree, system.check[tree].grain)) if system.trees else 0
    return min(depth, system.forest.deepest(tree))


def in_play(system: System, grains: Mapping[str, str], tree: str) -> list[Check]:
    """The skills in which ranks are bought."""
    return system.forest.at(tree, depth_of(system, grains, tree))


def checks_in_play(system: System, grains: Mapping[str, str]) -> list[Check]:
    """Those, and every check that is in no tree."""
    bought = {each.id for tree in system.forest.skills for each in in_play(system, grains, tree)}
    return [check for check in system.checks if check.id in bought or check.id not in system.forest.root]


def checks_of(sheet: Sheet, grains: Mapping[str, str]) -> list[Check]:
    """With the finer skills that something of theirs bears on, which a roll of the whole would miss."""
    system, offered = sheet.system, {check.id for check in checks_in_play(sheet.system, grains)}
    finer = (name for name, above in system.forest.above.items() if not offered.isdisjoint(above))
    offered |= {name for name in finer if any(sheet.in_force(name))}
    return [check for check in system.checks if check.id in offered]


def check_grains(system: System, grains: Mapping[str, str]) -> None:
    for tree, grain in grains.items():
        if system.trees is None or tree not in system.forest.skills:
            known = listed(list(system.forest.skills), "or")
            raise Refused("no_such_tree", f"there is no skill tree “{tree}”" + f": pick {known}" * bool(known))
        open_to_it = [each.id for each in system.trees.grains[: system.forest.deepest(tree) + 1]]
        if grain not in open_to_it:
            raise Refused("no_such_grain", f"{system.check[tree].name} is played at {listed(open_to_it, 'or')}")


def at_grains(world: World, grains: Mapping[str, str]) -> World:
    """The world as a new hero meets it at a table: with these as its usual grains."""
    check_grains(world.system, grains)
    if all(world.system.check[tree].grain == grain for tree, grain in grains.items()):
        return world
    checks = (each.model_copy(update={"grain": grains.get(each.id, each.grain)}) for each in world.system.checks)
    system = System.model_construct(**_fields(System, world.system, checks=tuple(checks)))
    catalog = World.model_construct(**_fields(World, world, abilities=world.catalog.abilities, system=system))
    return catalog.with_inventions(tuple(world.invention.values()))


def _fields(kind: type[System | World], whole: System | World, **changes: object) -> dict[str, Any]:
    """Without what it has cached."""
    return {name: getattr(whole, name) for name in kind.model_fields} | changes


def refitted(system: System, state: State, actor: Actor, *, is_new: bool = False) -> Actor:
    """With each tree's ranks at the table's grain. They are refunded and spent again, as near as can be to what was.

    The refund stays open, to be spent another way. A new hero's goes by starting points, and not by worth.
    """
    trees, forest = system.trees, system.forest
    for tree, skills in forest.skills.items() if trees and actor.is_hero else ():
        assert trees is not None
        depth, had = depth_of(system, state.grains, tree), {s.id: n for s in skills if (n := actor.stats.get(s.id))}
        if all(forest.depth(skill) == depth for skill in had):
            continue
        new, old = trees.grains[depth], {skill: trees.grains[forest.depth(skill)] for skill in had}
        if is_new:
            points = int(sum(rank * new.points / max(old[skill].points, 1) for skill, rank in had.items()))
        else:
            points = sum(rank * old[skill].worth for skill, rank in had.items()) // new.worth
        ranks = _spread(system, forest.at(tree, depth), had, points)
        actor = with_ranks(system, actor, tree, ranks).but(refunds={**actor.refunds, tree: points})
    return actor


def with_ranks(system: System, actor: Actor, tree: str, ranks: Mapping[str, int]) -> Actor:
    root = system.forest.root
    kept = {name: value for name, value in actor.stats.items() if root.get(name) != tree}
    raises = tuple(each for each in actor.raises if root.get(each.subject) != tree)
    return actor.but(stats={**kept, **{skill: rank for skill, rank in ranks.items() if rank}}, raises=raises)


def _spread(system: System, skills: list[Check], had: Mapping[str, int], points: int) -> dict[str, int]:
    """Each gets the rank that it had from above or below, while the points last: the first of each branch first."""
    forest, places, wanted = system.forest, Counter[str | None](), list[tuple[int, int, str]]()
    for skill in skills:
        kin = (
            rank
            for other, rank in had.items()
            if other == skill.id
            or (
                not skill.variant_of
                and (skill.id in forest.line(other) or forest.plain(other) in forest.line(skill.id))
            )
        )
        if rank := max(kin, default=0):
            places[skill.parent] += 1
            is_finer = any(forest.depth(other) < forest.depth(skill.id) for other in had)
            wanted.append((places[skill.parent] * is_finer, -rank, skill.id))
    ranks: dict[str, int] = {}
    for _, rank, skill in sorted(wanted, key=lambda each: each[:2]):
        ranks[skill] = min(-rank, points - sum(ranks.values()))
    return ranks
