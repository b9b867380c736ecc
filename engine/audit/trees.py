"""Checks on skill trees."""

from .findings import Findings, Place

_AT: Place = ("system",)


def check_trees(found: Findings) -> None:
    system, forest = found.world.system, found.world.system.forest
    trees = system.trees
    if trees is not None:
        found.distinct((*_AT, "trees", "grains"), trees.grains)
        found.formula((*_AT, "trees", "defaulting"), trees.defaulting, {"amount"})
    for index, check in enumerate(system.checks):
        at = (*_AT, "checks", index)
        found.one_of((*at, "parent"), check.parent, system.check, "check")
        found.one_of((*at, "variantOf"), check.variant_of, system.check, "check")
        found.one_of((*at, "grain"), check.grain, [each.id for each in trees.grains] if trees else (), "grain")
        found.formula((*at, "who"), check.who)
        if check.id not in forest.above:
            continue
        other = system.check.get(check.variant_of or "")
        if trees is None:
            found.add(at, "the system has no skill trees: add `trees` to it")
        elif check.id in forest.above[check.id]:
            found.add((*at, "parent"), f"{check.name} cannot be a branch of itself")
        elif forest.depth(check.id) >= len(trees.grains):
            found.add((*at, "parent"), f"a tree has only {len(trees.grains)} grains, and {check.name} is below them")
        elif other is not None and (check.parent or other.variant_of):
            found.add((*at, "variantOf"), "a variant has no parent of its own, and is of a skill that is no variant")
        elif check.parent in system.check and system.check[check.parent or ""].variant_of:
            found.add((*at, "parent"), "a variant has no branches")
        elif check.grain and forest.root[check.id] != check.id:
            found.add((*at, "grain"), "only the root of a tree has a usual grain")
        elif trees.depth(check.grain) > forest.deepest(forest.root[check.id]):
            found.add((*at, "grain"), f"{check.name} has no skills at that grain")
        elif trees.breadth is not None and check.id in forest.skills:
            finest = sum(not each.variant_of for each in forest.at(check.id, len(trees.grains) - 1))
            if finest > trees.breadth:
                grain = trees.grains[-1].name.lower()
                found.add(at, f"{check.name} has {finest} {grain} skills, and a tree can have {trees.breadth}")
