"""Every way in which an ability can be used, each with its worth and how often it can be paid for."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property, partial
from threading import RLock
from typing import NamedTuple

from ..formula import FormulaError, odds_of
from ..rules.ability import Ability, Size
from ..rules.base import DAY
from ..rules.world import World
from ..rulings import Refused
from ..sheet.make_up import Given
from .bench import Bench
from .moments import Moments, holds, loosened
from .tracks import Tracks
from .weighing import Weigher
from .worth import AT_WILL, FIGHTS, Worth

ALWAYS = "always "  # before the role of what holds without being used
_KEPT_WORLDS, _KEPT_ABILITIES = 8, 4000


class Setting(NamedTuple):
    level: int  # the hero's
    slot: int | None = None


class Casting(NamedTuple):
    ability: Ability
    setting: Setting
    size: Size | None
    rank: int
    worth: Worth
    often: float  # uses in a day


class Scales:
    """It keeps what it has weighed. Hold `lock` while using it, as sheets work their numbers out in place."""

    def __init__(self, world: World) -> None:
        self.world, self.system, self.tracks, self.lock = world, world.system, Tracks(world), RLock()
        self.levels = range(1, max([world.system.growth.top, *(hero.level for hero in world.heroes)]) + 1)
        self.benches = {level: Bench(world, self.tracks, level) for level in self.levels}
        self._weighers = {level: Weigher(bench) for level, bench in self.benches.items()}
        self._kept: dict[int, tuple[Ability, int, dict[Setting, list[Casting]]]] = {}

    def opens_at(self, level: int) -> int | None:
        """The first level at which a hero can take an ability of this one."""
        highest = self.system.growth.highest
        reached = (at for at in self.levels if not highest or self.benches[at].builds[0].whole(highest) >= level)
        return next(reached, None)

    @cached_property
    def slot_levels(self) -> dict[int, int]:
        """The level at which each slot is first had."""
        return {
            slot: next((at for at in self.levels if self.benches[at].most(track.id)), self.levels[-1])
            for slot, track in self.system.slots.items()
        }

    @cached_property
    def steps(self) -> list[int]:
        """The levels at which foes or abilities get stronger."""
        opening = (self.opens_at(level) for level in {ability.level for ability in self.world.abilities})
        return sorted({1, *filter(None, opening), *(tier.level for tier in self.system.tiers)} & {*self.levels})

    def first_level(self, ability: Ability) -> int:
        opens = self.opens_at(ability.level) or self.levels[-1]
        return next((at for at in self.levels if at >= opens and self._may_have(ability, at, 1)), opens)

    def settings(self, ability: Ability) -> list[Setting]:
        first, base = self.first_level(ability), ability.base_slot
        by_level = [Setting(at) for at in (first, *(step for step in self.steps if step > first))]
        if base is None:
            return by_level
        by_slot = [Setting(at, slot) for slot, at in self.slot_levels.items() if slot >= base]
        return by_slot + by_level * has_traits(ability)

    def known(self, ability: Ability, setting: Setting, *, anyhow: bool = False) -> list[Casting]:
        """For one of the library's. None if it is past weighing, or beyond this hero and not wanted `anyhow`."""
        if id(ability) not in self._kept:
            if len(self._kept) > _KEPT_ABILITIES:
                self._kept.clear()
            self._kept[id(ability)] = ability, self.first_level(ability), {}
        _, first, weighed = self._kept[id(ability)]
        if first > setting.level and not anyhow:
            return []
        if setting not in weighed:
            try:
                weighed[setting] = list(self.castings(ability, setting))
            except (FormulaError, Refused):
                weighed[setting] = []
        return weighed[setting]

    def castings(self, ability: Ability, setting: Setting) -> Iterator[Casting]:
        """At each size and rank. Raises `FormulaError` or `Refused` for one that cannot be worked out."""
        weigher, later = self._weighers[setting.level], self._later(setting)
        last = later[-1][0].level if later and not setting.slot else setting.level
        is_used = ability.use.mode != "passive" and (ability.base_slot is None) == (setting.slot is None)
        for rank in range(1, ability.ranks + 1):
            if rank > 1 and not self._may_have(ability, last, rank):
                continue
            picks = rank**-0.5  # each rank takes a pick, but they add up in one use
            standing = Worth()
            if has_traits(ability) and setting.slot is None:
                heroes = (self._weighers[level] for level in range(setting.level, last + 1))
                standing = Worth.best(
                    _best_locked(ability, {"rank": rank}, partial(each.standing, ability)) for each in heroes
                )
                standing = Worth({ALWAYS + role: amount for role, amount in standing.roles.items()}, standing.unweighed)
            for size in ability.scale or (None,):
                given = {"rank": rank, "slot": setting.slot or 0, "scale": size.value if size else 0}
                weigh = partial(weigher.use, ability, later=later)
                for boost, share in self._boosts(ability, setting.level, given):
                    names = {**given, "boost": boost}
                    worth = _best_locked(ability, names, weigh) * share if is_used else Worth()
                    often = max(self._often(ability, self.benches[at], names) for at in range(setting.level, last + 1))
                    yield Casting(ability, setting, size, rank, (worth + standing) * picks, often)

    def _boosts(self, ability: Ability, level: int, given: Given) -> Iterator[tuple[int, float]]:
        """Without its boost, and with it if that can ever hold, each with how much it counts."""
        yield 0, 1
        if ability.boost is not None:
            bench, needs = self.benches[level], ability.boost.needs
            shares = [share for names, share in Moments((), (needs,)).each(bench, given) if holds(bench, needs, names)]
            yield from [(1, max(shares))] if shares else ()

    def costs(self, ability: Ability, bench: Bench, given: Given) -> Iterator[tuple[int, float, float]]:
        """The place of each cost in a track, the least that it can be, and its mean in the cheapest moment."""
        given = {**bench.hero.stat_names(ability.use.stat), "severity": 1, "power": 1, **given}
        for place, cost in enumerate(ability.cost):
            if cost.track is not None:
                moments, amount = Moments((cost.amount,)), loosened(cost.amount).formula
                odds = [odds_of(amount, bench.reader(names)) for names, _ in moments.each(bench, given)]
                means = (each.map(lambda n: max(bench.hero.rounded(n), 0)).mean for each in odds)
                sure = not moments.beyond_code(bench, given).unweighed
                yield place, float(min(each.least for each in odds)), float(min(means)) * sure

    def _later(self, setting: Setting) -> list[tuple[Bench, float]]:
        """A slot stays as it is while its owner grows, though it then counts for less against their foes."""
        here = self.benches[setting.level]
        end = next((step for step in self.steps if step > setting.level and not setting.slot), self.levels.stop)
        benches = (self.benches[level] for level in range(setting.level + 1, end))
        return [(bench, min(here.vitality / bench.vitality, 1) ** (0.25 * bool(setting.slot))) for bench in benches]

    def _may_have(self, ability: Ability, level: int, rank: int) -> bool:
        bench = self.benches[level]
        moments = Moments((), (ability.who,)).each(bench, {"rank": rank})
        return any(holds(bench, ability.who, names) for names, _ in moments)

    def _often(self, ability: Ability, bench: Bench, given: Given) -> float:
        limits: list[float] = [AT_WILL]
        if given["slot"]:
            limits.append(sum(bench.most(t.id) for slot, t in self.system.slots.items() if slot >= given["slot"]) or 1)
        for place, _, amount in self.costs(ability, bench, given):
            cost = ability.cost[place]
            most = max(bench.most(cost.track or ""), 0) or next(
                filter(None, (each.most(cost.track or "") for each in self.benches.values())), 0
            )
            if amount and most and self.tracks.is_a_price(cost):
                # A mark always goes on, so one larger than its track costs no more than filling it.
                limits.append(max(most / amount, 1) * self._refills(cost.track or "", cost.op))
        uses = ability.uses
        if uses is not None and uses.recharge is None and uses.per != "turn":
            moments = Moments((uses.count,))
            counts = (
                loosened(uses.count).formula.value(bench.reader(names)) for names, _ in moments.each(bench, given)
            )
            if not moments.beyond_code(bench, given).unweighed:
                limits.append(max(float(max(counts)), 1) * self._periods(uses.per))
        return min(limits)

    def _periods(self, per: str) -> int:
        """How many of these a day has."""
        if per in ("fight", "scene"):
            return FIGHTS
        rests = (rest for rest in self.system.rests if per in ("rest", rest.id))
        return 1 + any(self.system.seconds(rest.time) < DAY / 6 for rest in rests)

    def _refills(self, track: str, op: str) -> int:
        if op == "-" and self.system.track[track].starts == "empty":
            return FIGHTS // 2  # it is earned in play, which takes turns
        return max((self._periods(rest.id) for rest in self.system.rests if track in rest.refills), default=1)


def _best_locked(ability: Ability, given: Given, weigh: Callable[[Given], Worth]) -> Worth:
    """With the options locked that are each worth the most."""
    lock = ability.lock
    if lock is None:
        return weigh(given)
    options = (*lock.affinities, *(each.id for each in lock.options))
    alone = {name: weigh({**given, f"lock.{name}": 1}) for name in options}
    best = sorted(options, key=lambda name: -alone[name].total)[: lock.count(int(given["rank"]))]
    found = weigh({**given, **{f"lock.{name}": 1 for name in best}})
    return Worth(
        found.roles, {what: kind for each in (found, *alone.values()) for what, kind in each.unweighed.items()}
    )


def has_traits(ability: Ability) -> bool:
    wards = ability.resists, ability.immune, ability.immune_conditions
    return any((ability.mods, ability.cards, *wards, ability.permits, ability.revokes))


_kept: OrderedDict[tuple[Hashable, ...], Scales] = OrderedDict()
_keeping = RLock()


def scales_of(world: World) -> Scales:
    """Worlds share them if their abilities differ only in what they do, so adding one does not weigh the rest again."""
    parts = (world.system, *world.conditions, *world.classes, *world.heroes, *world.gear, *world.bestiary)
    tracks = Tracks(world)
    read = (tracks.spent, tracks.burdens, tracks.known, {ability.level for ability in world.abilities})
    key = (*map(id, parts), *map(frozenset, read))
    with _keeping:
        _kept[key] = _kept.pop(key, None) or Scales(world)
        if len(_kept) > _KEPT_WORLDS:
            _kept.popitem(last=False)
        return _kept[key]
