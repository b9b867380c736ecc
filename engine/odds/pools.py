"""Counting the ways in which a pool falls, and in which its other dice break a tie."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from ..checks import highest
from ..rules.checking import HighestRoll

Sets = tuple[int, int]
"""Doubles, and triples."""

NO_SETS: Sets = (0, 0)


class Rest(NamedTuple):
    """The dice that are yet to be looked at: `here` show the `face`, `free` show anything lower, and then come ones."""

    face: int
    here: int = 0
    free: int = 0
    ones: int = 0


NO_REST = Rest(1)


class Pool:
    """Ones and sets are told apart only where something reads them, as each multiplies the work."""

    def __init__(self, roll: HighestRoll, size: int, reroll: int, *, ones: bool, sets: bool) -> None:
        self.roll, self.size, self.reroll = roll, size, min(max(reroll, 0), roll.sides)
        self.lowest = 2 if ones or roll.fumble is not None else 1  # of a free die
        self.has_sets = sets and roll.sets
        self.spread = cache(self._spread)

    def weight(self, face: int) -> int:
        return self.roll.sides * (face > self.reroll) + self.reroll if self.reroll else 1

    def sets(self, alike: int) -> Sets:
        return highest.sets_of(alike) if self.has_sets else NO_SETS

    def falls(self) -> Iterator[tuple[dict[str, int], int, Sets, Rest]]:
        """What the bands read, in how many ways for each way of the free dice, the sets so far, and the other dice."""
        roll, size, thrown = self.roll, self.size, highest.thrown_for(self.roll, self.size)
        if not thrown:
            yield highest.FUMBLED, 1, NO_SETS, NO_REST
        for face in range(1, roll.sides + 1) if thrown else ():
            if size <= 0:
                above = sum(map(self.weight, range(face + 1, roll.sides + 1)))
                ways = (above + self.weight(face)) ** thrown - above**thrown
                yield highest.reading(roll, size, face, 1, face == 1), ways, NO_SETS, NO_REST
            for matches in range(size if face == 1 else 1, size + 1) if size > 0 else ():
                for ones in range(size - matches + 1 if self.lowest == 2 else 1):
                    ways = math.comb(size, matches) * math.comb(size - matches, ones)
                    ways *= self.weight(face) ** matches * self.weight(1) ** ones
                    names = highest.reading(roll, size, face, matches, matches if face == 1 else ones)
                    rest = Rest(face, matches - 1, size - matches - ones, ones)
                    if self.spread(face, rest.free):
                        yield names, ways, added(self.sets(matches), self.sets(ones)), rest

    def lower(self, rest: Rest) -> Iterator[tuple[Rest, int, Sets]]:
        """The ways on from one with no dice `here`."""
        if not rest.free:
            yield Rest(1, rest.ones), 1, NO_SETS
        elif rest.face > self.lowest:
            for here in range(rest.free + 1):
                ways = math.comb(rest.free, here) * self.weight(rest.face - 1) ** here
                yield Rest(rest.face - 1, here, rest.free - here, rest.ones), ways, self.sets(here)

    def _spread(self, face: int, free: int) -> Counter[Sets]:
        """The ways in which so many dice can all fall below a face, by the sets among them."""
        if not (self.has_sets and free):
            return +Counter({NO_SETS: sum(map(self.weight, range(self.lowest, face))) ** free})
        found = Counter[Sets]()
        for rest, ways, sets in self.lower(Rest(face, free=free)):
            for more, times in self.spread(rest.face, rest.free).items():
                found[added(sets, more)] += ways * times
        return found


def added(first: Sets, second: Sets) -> Sets:
    return first[0] + second[0], first[1] + second[1]


Tally = Counter[tuple[int, Sets]]
"""Ways, by who wins (1 for the first, −1 for the second, 0 for neither) and by the sets among the first's free dice."""


def tie_breaker(
    own: Pool, other: Pool, own_value: Callable[[int], int], other_value: Callable[[int], int]
) -> Callable[[Rest, Rest], Tally]:
    """Compares their dice from the highest down. Each `value` is what a face counts as."""

    def decided(sign: int, mine: Rest, theirs: Rest) -> Tally:
        times = other.spread(theirs.face, theirs.free).total()
        return Counter({(sign, sets): ways * times for sets, ways in own.spread(mine.face, mine.free).items()})

    @cache
    def compared(mine: Rest, theirs: Rest) -> Tally:
        has_more = any(mine[1:]), any(theirs[1:])
        if not all(has_more):
            return decided(has_more[0] - has_more[1], mine, theirs)
        if mine.here and theirs.here:
            lead, both = own_value(mine.face) - other_value(theirs.face), min(mine.here, theirs.here)
            if lead:
                return decided(1 if lead > 0 else -1, mine, theirs)
            return compared(mine._replace(here=mine.here - both), theirs._replace(here=theirs.here - both))
        found: Tally = Counter()
        if not mine.here and (theirs.here or own_value(mine.face) >= other_value(theirs.face)):
            for rest, ways, sets in own.lower(mine):
                for (sign, more), times in compared(rest, theirs).items():
                    found[sign, added(sets, more)] += ways * times
        else:
            for rest, ways, _ in other.lower(theirs):
                for key, times in compared(mine, rest).items():
                    found[key] += ways * times
        return found

    return compared
