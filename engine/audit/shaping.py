"""Checks on affinities, locks, boosts, augments and exertion."""

from collections.abc import Collection, Mapping

from ..rules.ability import Ability
from .findings import Findings, Place

_AT: Place = ("system",)


def check_shaping(found: Findings) -> None:
    system, at = found.world.system, (*_AT, "powers")
    powers, exertion = system.powers, system.exertion
    found.distinct((*at, "affinities"), powers.affinities)
    found.one_of((*at, "opposed"), powers.opposed, system.check, "check")
    if powers.opposed and powers.defence:
        found.add((*at, "opposed"), "an attack meets either a `defence` or a roll that it is `opposed` by")
    if rules := powers.augmenting:
        found.one_of((*at, "augmenting", "check"), rules.check, system.check, "check")
        found.formula((*at, "augmenting", "most"), rules.most)
        for key in ("against", "raises"):
            found.formula((*at, "augmenting", key), getattr(rules, key), {"intensity"})
    if exertion is not None:
        found.one_of((*_AT, "exertion", "check"), exertion.check, system.check, "check")
        found.one_of((*_AT, "exertion", "condition"), exertion.condition, found.world.condition, "condition")
        found.formula((*_AT, "exertion", "against"), exertion.against, {"prior"})
        if not system.seconds(exertion.every):
            found.add((*_AT, "exertion", "every"), "some time must pass between two rolls")
    for index, roll in enumerate(system.rolls):
        for name in roll.fumble.names if roll.method == "highest" and roll.fumble else ():
            if name not in ("dice.count", "dice.ones", "dice.tops"):
                found.add((*_AT, "rolls", index, "fumble"), "it reads only @dice.count, @dice.ones and @dice.tops")
        if roll.method == "highest" and roll.fumble and roll.fumble.has_dice:
            found.add((*_AT, "rolls", index, "fumble"), "dice cannot be rolled here")


def check_strain(found: Findings, place: Place, strain: str | None) -> None:
    if strain is not None and found.world.system.exertion is None:
        found.add((*place, "strain"), "the system has no roll for hard work: add `exertion` to it")
    elif strain is not None and not found.world.system.seconds(strain):
        found.add((*place, "strain"), "some time must pass between two rolls")


def own_names(found: Findings, place: Place, ability: Ability) -> set[str]:
    """What its formulas can read of its own lock, boost and prior successes."""
    system, lock = found.world.system, ability.lock
    names = {"attuned", *["prior"] * any(rest.recovery for rest in system.rests)}
    found.all_of((*place, "affinities"), ability.affinities, system.powers.affinity, "affinity")
    check_strain(found, place, ability.strain)
    if lock is not None:
        found.all_of((*place, "lock", "affinities"), lock.affinities, system.powers.affinity, "affinity")
        found.distinct((*place, "lock", "options"), lock.options, lock.affinities)
        if max(lock.ranks) > ability.ranks:
            found.add((*place, "lock", "ranks"), f"it has no rank {max(lock.ranks)}")
        names |= {f"lock.{name}" for name in lock.names(system.powers.affinity)}
    if ability.boost is not None:
        found.formula((*place, "boost", "needs"), ability.boost.needs, {*names, "rank"})
        names.add("boost")
    return names


def check_augment(found: Findings, place: Place, ability: Ability, own: Collection[str]) -> None:
    """All but its costs and effects."""
    augment, system, at = ability.augment, found.world.system, (*place, "augment")
    assert augment is not None
    if system.powers.augmenting is None:
        found.add(at, "the system does not say how augments are added: add `powers.augmenting` to it")
    weapons = (gear.kind for gear in found.world.gear if gear.weapon)
    found.all_of((*at, "kinds"), augment.kinds, {*found.kinds, *weapons}, "kind of ability or weapon")
    found.all_of((*at, "checks"), augment.checks, system.check, "check")
    for key in ("dice", "result", "reach", "range", "lasts"):
        found.formula((*at, key), getattr(augment, key), own)
    if augment.range is not None and not set(augment.range.names) <= set(own):
        found.add((*at, "range"), "it reads only @intensity and @rank")
    if augment.checks and (augment.on_hit or augment.reach or augment.range or augment.lasts):
        found.add((*at, "checks"), "only dice and a bonus to the result can be added to a plain check")


def check_locks(found: Findings, place: Place, locks: Mapping[str, tuple[str, ...]]) -> None:
    world = found.world
    for name, made in locks.items():
        lock = world.ability[name].lock if name in world.ability else None
        if lock is None:
            found.one_of((*place, "locks"), name, [each.id for each in world.abilities if each.lock], "lock on")
        else:
            found.all_of((*place, "locks", name), made, lock.names(world.system.powers.affinity), "option")
