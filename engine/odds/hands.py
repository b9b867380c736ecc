"""Every way in which one roll can fall, and in which two can meet."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from ..checks import count
from ..checks.roll import Cast
from ..formula import Odds, odds_of
from .pools import NO_REST, NO_SETS, Pool, Rest, Sets, Tally, added, tie_breaker


class Way(NamedTuple):
    names: Mapping[str, int]  # with the total as modifiers leave it
    ways: int
    sets: Sets
    rest: Rest
    added: int  # to each of its dice


class Meeting(NamedTuple):
    names: Mapping[str, int]
    theirs: int  # their total
    sign: int  # 1 if the first wins, -1 if they lose, and 0 if both roll again
    ways: int


MAX_KEPT = 64
_MET: dict[Hashable, tuple[Meeting, ...]] = {}


class Hand:
    def __init__(self, cast: Cast, reads: Collection[str] = ()) -> None:
        self.cast, method, self.pool = cast, cast.method, None
        if method.method == "highest":
            read = {*reads, *(name for band in method.bands for name in band.needs.names)}
            sets = not read.isdisjoint(("dice.doubles", "dice.triples"))
            self.pool = Pool(method, cast.odds.bonus + cast.edge, cast.odds.reroll, ones="dice.ones" in read, sets=sets)

    def ways(self) -> Iterator[tuple[Mapping[str, int], int]]:
        for way in self.falls():
            for sets, times in self.spread(way).items():
                yield self.named(way, sets), way.ways * times

    @cached_property
    def extra(self) -> Odds:
        """What is added to its result."""
        cast, extra = self.cast, Odds.certain(0)
        for mod, _, given in cast.odds.dice_bonuses:
            assert mod.add is not None
            extra += odds_of(mod.add, cast.sheet.reader(given, cast.target)).map(cast.sheet.rounded)
        return extra

    @cached_property
    def key(self) -> Hashable:
        """The same for two pools that fall alike, and None for what is no pool."""
        pool, found = self.pool, self.cast.odds
        steps = (tuple((each.kind, each.by) for each in stage) for stage in (found.on_dice, found.on_result))
        added = (*steps, tuple(self.extra.ways.items()), self.cast.sheet.system.rounding)
        return pool and (pool.roll.model_dump_json(), pool.size, pool.reroll, pool.lowest, pool.has_sets, *added)

    def falls(self) -> Iterator[Way]:
        cast, extra = self.cast, self.extra
        for names, ways, sets, rest in self.pool.falls() if self.pool else self._plain():
            for more, times in extra.ways.items():
                total = cast.counts_as(names["natural"], names["total"], int(more))
                yield Way({**names, "total": total}, ways * times, sets, rest, int(more))

    def spread(self, way: Way) -> Counter[Sets]:
        return self.pool.spread(way.rest.face, way.rest.free) if self.pool else Counter([NO_SETS])

    def named(self, way: Way, more: Sets) -> Mapping[str, int]:
        doubles, triples = added(way.sets, more)
        return {**way.names, "dice.doubles": doubles, "dice.triples": triples} if doubles or triples else way.names

    def values(self, more: int) -> Callable[[int], int]:
        """What each face counts as in a tie-break."""

        @cache
        def value(face: int) -> int:
            return self.cast.counts_as(face, face, more)

        return value

    def _plain(self) -> Iterator[tuple[Mapping[str, int], int, Sets, Rest]]:
        cast, method = self.cast, self.cast.method
        if method.method != "sum":
            yield from ((names, ways, NO_SETS, NO_REST) for names, ways in count.throws(cast.hand))
            return
        kept = odds_of(method.dice, cast.read).best_of(1 + abs(cast.edge), lowest=cast.edge < 0).map(math.floor)
        for natural, ways in kept.ways.items():
            yield (
                {"natural": int(natural), "total": int(natural) + cast.odds.bonus, "matches": 1},
                ways,
                NO_SETS,
                NO_REST,
            )


def meetings(own: Hand, other: Hand) -> Sequence[Meeting]:
    """They are kept, as an appraisal sets the same few pools against each other hundreds of times."""
    key = (own.key, other.key)
    found = _MET.get(key) or tuple(_meetings(own, other))
    if len(_MET) >= MAX_KEPT:
        _MET.clear()
    if all(key):
        _MET[key] = found
    return found


def _meetings(own: Hand, other: Hand) -> Iterator[Meeting]:
    """Follows `ties.compare`."""
    by_total: defaultdict[int, list[Way]] = defaultdict(list)
    for way in other.falls():
        by_total[way.names["total"]].append(way)
    totals = {total: sum(way.ways * other.spread(way).total() for way in ways) for total, ways in by_total.items()}

    @cache
    def breaker(mine: int, theirs: int) -> Callable[[Rest, Rest], Tally]:
        assert own.pool is not None and other.pool is not None
        return tie_breaker(own.pool, other.pool, own.values(mine), other.values(theirs))

    for way in own.falls():
        total, fumbled, found = way.names["total"], "dice.fumbled" in way.names, Counter[tuple[int, int, Sets]]()
        is_broken = own.cast.breaks_ties and not fumbled
        for theirs, times in totals.items():
            if theirs != total or not is_broken:
                for sets, ways in own.spread(way).items():
                    found[theirs, 1 if total > theirs and not fumbled else -1, sets] += ways * times
        for rival in by_total.get(total, ()) if is_broken else ():
            if other.cast.breaks_ties and "dice.fumbled" not in rival.names:
                tally = breaker(way.added, rival.added)(way.rest, rival.rest)
            else:  # they have no dice to break it with
                sign, times = int(any(way.rest[1:])), other.spread(rival).total()
                tally = {(sign, sets): ways * times for sets, ways in own.spread(way).items()}
            for (sign, sets), ways in tally.items():
                found[total, sign, sets] += ways * rival.ways
        for (theirs, sign, sets), ways in found.items():
            yield Meeting(own.named(way, sets), theirs, sign, way.ways * ways)
