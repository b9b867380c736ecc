"""The picks and improvements that someone's level gives them."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..rules.ability import Ability
from ..rules.cast import Calling, HeroClass
from ..rules.growth import Improvement, Picks
from .make_up import NOTHING, Given
from .sheet import Sheet


class PickPool(NamedTuple):
    key: str
    picks: Picks
    giver: Calling | None  # the system, if None
    given: Given
    left: int
    bought: int = 0  # how much of that is Spirit


class StepPool(NamedTuple):
    key: str
    improvement: Improvement
    giver: Calling | None
    given: Given
    left: int


def pick_pools(sheet: Sheet) -> list[PickPool]:
    """The narrowest first, so that a pick which could take anything is kept for last."""
    pools = [
        _pick_pool(sheet, picks, giver, given)
        for giver, given in _givers(sheet)
        for picks in (giver or sheet.system.growth).picks
    ]
    return sorted(pools, key=lambda p: (not p.picks.lists, not (p.picks.kinds or p.picks.affinities), p.giver is None))


def _pick_pool(sheet: Sheet, picks: Picks, giver: Calling | None, given: Given) -> PickPool:
    key, is_new = _key(giver, picks.id), sheet.actor.in_the_making
    left = 0 if picks.at_first and not is_new else sheet.whole(picks.count, given) - sheet.actor.picked.get(key, 0)
    if not picks.priced:
        return PickPool(key, picks, giver, given, left)
    bought = 0 if is_new else purse(sheet)
    return PickPool(key, picks, giver, given, max(left, 0) + bought, bought)


def purse(sheet: Sheet) -> int:
    """All their Spirit."""
    spirits = sheet.system.spirits
    return sum(sheet.actor.tracks.get(track, 0) for track in spirits.tracks) if spirits else 0


def upgrade_of(sheet: Sheet, ability: Ability) -> int | None:
    """Its points, if taking it now would be an upgrade."""
    return ability.twofold.upgrade if ability.twofold and ability.id in sheet.actor.knows else None


def takes(sheet: Sheet, pool: PickPool, ability: Ability) -> bool:
    """Whether its next rank is the pool's to pay for."""
    return is_within(sheet, pool, ability) if upgrade_of(sheet, ability) is None else pool.picks.priced


def cost_in(sheet: Sheet, pool: PickPool, ability: Ability) -> int:
    upgrade = upgrade_of(sheet, ability)
    return 1 if not pool.picks.priced else ability.level if upgrade is None else upgrade


def step_pools(sheet: Sheet) -> list[StepPool]:
    return [
        StepPool(key, each, giver, given, sheet.whole(each.count, given) - sheet.actor.picked.get(key, 0))
        for giver, given in _givers(sheet)
        for each in (giver or sheet.system.growth).improvements
        for key in [_key(giver, each.id)]
    ]


def open_lists(sheet: Sheet, pool: PickPool) -> set[str]:
    """With none, it takes from any."""
    if pool.picks.lists or (isinstance(pool.giver, HeroClass) and pool.giver.lists):
        return set(pool.picks.lists or (pool.giver.lists if pool.giver else ()))
    opened = (name for known in sheet.actor.knows for name in sheet.world.ability[known].opens)
    return {*opened, *(name for calling, _ in sheet.callings for name in calling.lists)}


def is_within(sheet: Sheet, pool: PickPool, ability: Ability) -> bool:
    """Whether it is the sort of thing that the pool takes, at whatever level."""
    lists, picks = open_lists(sheet, pool), pool.picks
    on_a_list = not lists or not lists.isdisjoint(ability.lists) or (picks.unlisted and not ability.lists)
    lockable = ability.lock.affinities if ability.lock else ()
    is_bought = sheet.system.growth.ledger is not None and (ability.price is not None or bool(ability.refers))
    return (
        on_a_list
        and not is_bought
        and ability.learned != "granted"
        and (not picks.kinds or ability.kind in picks.kinds)
        and (not picks.affinities or not set(picks.affinities).isdisjoint((*ability.affinities, *lockable)))
    )


def highest_for(sheet: Sheet, pool: PickPool, ability: Ability) -> int | None:
    """An ability from a class's list goes by their level in that class."""
    usual = sheet.system.growth.highest
    if pool.picks.highest is not None:
        return sheet.whole(pool.picks.highest, pool.given)
    by_class = [
        (calling.highest or usual, given)
        for calling, given in sheet.callings
        if isinstance(calling, HeroClass)
        and (calling is pool.giver if pool.giver else not set(calling.lists).isdisjoint(ability.lists))
    ]
    limits = [formula and sheet.whole(formula, given) for formula, given in by_class or [(usual, NOTHING)]]
    return None if None in limits else max(limit for limit in limits if limit is not None)


def taken_as_written(sheet: Sheet) -> dict[str, int]:
    """Someone set as written has had every improvement of their level, and a pick for each thing that they know."""
    taken = {pool.key: pool.left for pool in step_pools(sheet) if pool.left > 0}
    features = Counter(name for calling, _ in sheet.callings for names in calling.features.values() for name in names)
    pools = [pool for pool in pick_pools(sheet) if not pool.picks.priced]
    taken |= {pool.key: pool.left - pool.bought for pool in pick_pools(sheet) if pool.picks.priced}
    for name, rank in sheet.actor.knows.items():
        for _ in range(rank - features[name]):
            room = (pool for pool in pools if taken.get(pool.key, 0) < pool.left)
            if pool := next((pool for pool in room if is_within(sheet, pool, sheet.world.ability[name])), None):
                taken[pool.key] = taken.get(pool.key, 0) + 1
    return taken


def _givers(sheet: Sheet) -> Iterator[tuple[Calling | None, Given]]:
    if sheet.creature is None:
        yield None, NOTHING
        yield from sheet.callings


def _key(giver: Calling | None, name: str) -> str:
    return f"{giver.id}.{name}" if giver else name
