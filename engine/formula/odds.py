"""The exact odds of a formula, counted and never sampled."""

from __future__ import annotations

import itertools
import math
import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from itertools import accumulate

from .evaluate import OPERATIONS, Read, check_sides
from .formula import Formula
from .tree import MAX_DICE, MAX_VALUE, Apply, Constant, Dice, FormulaError, Name, Node, Number, Sum

MAX_STEPS = 1_500_000
MAX_OUTCOMES = 20_000
_NEGLIGIBLE = 10**12  # a run of explosions is followed until it is rarer than one in this many


class Odds:
    """Each outcome with its share of equally likely ways. Immutable."""

    def __init__(self, ways: Mapping[Number, int]) -> None:
        self.ways: Mapping[Number, int] = {outcome: ways[outcome] for outcome in sorted(ways) if ways[outcome]}
        self.total = sum(self.ways.values())

    @staticmethod
    def certain(outcome: Number) -> Odds:
        return Odds({outcome: 1})

    @staticmethod
    def mixed(parts: Iterable[tuple[Number, Odds]]) -> Odds:
        """One of these, each as likely as its weight."""
        shares = [(Fraction(weight, odds.total), odds) for weight, odds in parts if weight]
        common = math.lcm(*(share.denominator for share, _ in shares))
        ways: defaultdict[Number, int] = defaultdict(int)
        for share, odds in shares:
            scale = int(share * common)
            for outcome, count in odds.ways.items():
                ways[outcome] += count * scale
        return Odds(ways)

    @property
    def least(self) -> Number:
        return next(iter(self.ways))

    @cached_property
    def most(self) -> Number:
        return max(self.ways)

    @cached_property
    def mean(self) -> Fraction:
        return Fraction(sum(outcome * count for outcome, count in self.ways.items()), self.total)

    def chances(self) -> Iterator[tuple[Number, Fraction]]:
        """From the lowest outcome up."""
        return ((outcome, Fraction(count, self.total)) for outcome, count in self.ways.items())

    def chance(self, holds: Callable[[Number], object]) -> Fraction:
        return Fraction(sum(count for outcome, count in self.ways.items() if holds(outcome)), self.total)

    def map(self, change: Callable[[Number], Number]) -> Odds:
        ways: defaultdict[Number, int] = defaultdict(int)
        for outcome, count in self.ways.items():
            ways[change(outcome) + 0] += count
        return Odds(ways)

    def combine(self, other: Odds, join: Callable[[Number, Number], Number], effort: Effort | None = None) -> Odds:
        """Of two that are thrown apart."""
        (effort or Effort()).spend(len(self.ways) * len(other.ways) * _bulk(self.total * other.total) * 3)
        ways: defaultdict[Number, int] = defaultdict(int)
        for left, count in self.ways.items():
            for right, times in other.ways.items():
                ways[join(left, right) + 0] += count * times
            _check_outcomes(len(ways))
        return Odds(ways)

    def __add__(self, other: Odds) -> Odds:
        return self.combine(other, _plus)

    def repeated(self, times: int, effort: Effort | None = None) -> Odds:
        """The sum of so many throws."""
        effort = effort or Effort()
        return reduce(lambda total, _: total.combine(self, _plus, effort), range(times), Odds.certain(0))

    def best_of(self, throws: int, *, lowest: bool = False) -> Odds:
        outcomes = sorted(self.ways, reverse=lowest)
        within = [count**throws for count in accumulate((self.ways[outcome] for outcome in outcomes), initial=0)]
        return Odds(dict(zip(outcomes, map(operator.sub, within[1:], within), strict=False)))


class Effort:
    """What is left of the work that one question may take."""

    def __init__(self) -> None:
        self.left = MAX_STEPS

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise FormulaError(f"there are too many dice to count the odds: the limit is {MAX_STEPS:,} steps")


def odds_of(formula: Formula, read: Read, multiplier: int = 1) -> Odds:
    """What `formula.roll` can give, and how often. Raises `FormulaError`, also where the counting would take long."""
    return _odds_given(formula, tuple(map(read, formula.names)), multiplier)


@lru_cache(maxsize=4096)
def _odds_given(formula: Formula, values: tuple[Number, ...], multiplier: int) -> Odds:
    odds = _Counter(dict(zip(formula.names, values, strict=True)), multiplier).count(formula.tree)
    if max(-odds.least, odds.most) > MAX_VALUE:
        raise FormulaError(f"a result can be at most {MAX_VALUE:,}")
    return odds


def _plus(left: Number, right: Number) -> Number:
    return left + right


def _minus(left: Number, right: Number) -> Number:
    return left - right


def _bulk(number: int) -> int:
    """Sums of very long numbers count for more steps."""
    return 1 + number.bit_length() // 1000


def _check_outcomes(count: int) -> None:
    if count > MAX_OUTCOMES:
        raise FormulaError(f"odds can be counted for at most {MAX_OUTCOMES:,} different results")


class _Counter:
    def __init__(self, values: Mapping[str, Number], multiplier: int) -> None:
        self.values, self.multiplier, self.effort = values, multiplier, Effort()

    def count(self, node: Node) -> Odds:
        match node:
            case Constant(value):
                return Odds.certain(value)
            case Name(name):
                return Odds.certain(self.values[name])
            case Sum(terms):
                total = Odds.certain(0)
                for sign, term in terms:
                    total = total.combine(self.count(term), _plus if sign > 0 else _minus, self.effort)
                return total
            case Dice():
                counts, sizes = (self.count(part).map(math.floor) for part in (node.count, node.sides))
                return self._mixed(
                    (ways * times, self._dice(node, max(int(count), 0) * self.multiplier, int(sides)))
                    for count, ways in counts.ways.items()
                    for sides, times in sizes.ways.items()
                )
            case Apply(operation, arguments):
                return self._apply(operation, arguments)

    def _mixed(self, parts: Iterable[tuple[Number, Odds]]) -> Odds:
        kept: list[tuple[Number, Odds]] = []
        for weight, odds in parts:
            self.effort.spend(20 + 3 * len(odds.ways) * _bulk(odds.total))
            kept.append((weight, odds))
        mixed = kept[0][1] if len(kept) == 1 else Odds.mixed(kept)
        _check_outcomes(len(mixed.ways))
        return mixed

    def _apply(self, operation: str, arguments: tuple[Node, ...]) -> Odds:
        first, rest = self.count(arguments[0]), arguments[1:]
        if operation in ("if", "and", "or"):
            # As in a roll, a branch that is never taken is never worked out.
            holds = first.chance(bool)
            branches = {"if": rest, "and": (rest[0], Constant(0)), "or": (Constant(1), rest[0])}[operation]
            taken = zip((holds, 1 - holds), branches, strict=True)
            odds = self._mixed((chance, self.count(branch)) for chance, branch in taken if chance)
            return odds if operation == "if" else odds.map(bool)
        if operation == "at":
            places = first.map(lambda place: min(max(math.floor(place), 1), len(rest)))
            return self._mixed((ways, self.count(rest[int(place) - 1])) for place, ways in places.ways.items())
        function = OPERATIONS[operation]
        if operation == "best":  # it cannot be worked out a pair at a time
            each = [odds.ways.items() for odds in (first, *map(self.count, rest))]
            self.effort.spend(math.prod(map(len, each)) * len(each))
            falls = (tuple(zip(*fall, strict=True)) for fall in itertools.product(*each))
            return self._mixed((math.prod(ways), Odds.certain(function(*values))) for values, ways in falls)
        if not rest:
            return first.map(function)
        for argument in rest:
            other = self.count(argument)
            self.effort.spend(len(first.ways) * len(other.ways) * 20 * (operation == "/"))  # fractions are slow
            first = first.combine(other, function, self.effort)
        return first

    def _dice(self, node: Dice, count: int, sides: int) -> Odds:
        check_sides(sides, node.explodes)
        if count > MAX_DICE:
            raise FormulaError(f"a roll can throw at most {MAX_DICE:,} dice")
        keep = None if node.keep is None else node.keep * self.multiplier
        if not node.explodes:
            return self._kept(count, sides, count if keep is None else keep, node.keep_lowest)
        # Each die ends on a face below the highest, after some number of highest faces.
        depth = math.ceil(math.log(_NEGLIGIBLE, sides))
        run = Odds({**{length: (sides - 1) * sides ** (depth - length - 1) for length in range(depth)}, depth: 1})
        tops = run.repeated(count, self.effort)
        if keep is None:
            return self._sum(count, sides - 1).combine(tops, lambda low, top: low + top * sides, self.effort)
        room = max(keep - count, 0) if node.keep_lowest else keep
        return self._mixed(
            (ways, self._kept(count, sides - 1, keep - int(top), node.keep_lowest) + Odds.certain(top * sides))
            for top, ways in tops.map(lambda top: min(top, room)).ways.items()
        )

    def _sum(self, count: int, sides: int) -> Odds:
        _check_outcomes(count * (sides - 1) + 1)
        self.effort.spend(count * count * sides // 2 * _bulk(sides**count))
        ways = [1]
        for _ in range(count):
            running = list(accumulate([*ways, *[0] * (sides - 1)]))
            ways = list(map(operator.sub, running, [*[0] * sides, *running]))
        return Odds(dict(enumerate(ways, count)))

    def _kept(self, count: int, sides: int, keep: int, lowest: bool) -> Odds:
        if keep >= count:
            return self._sum(count, sides)
        # Face by face from the best: how many dice are placed, and what the kept ones among them add up to.
        done: defaultdict[Number, int] = defaultdict(int)
        placing: dict[tuple[int, int], int] = {(0, 0): 1}
        for worse, face in zip(range(sides - 1, -1, -1), sorted(range(1, sides + 1), reverse=not lowest), strict=True):
            self.effort.spend(len(placing) * (keep + 1) * 8 * _bulk(sides**count))
            further: defaultdict[tuple[int, int], int] = defaultdict(int)
            for (placed, total), ways in placing.items():
                left = count - placed
                filling = (worse + 1) ** left
                for showing in range(keep - placed):
                    further[placed + showing, total + showing * face] += ways * math.comb(left, showing)
                    filling -= math.comb(left, showing) * worse ** (left - showing)
                done[total + (keep - placed) * face] += ways * filling
            placing = further
        return Odds(done)
