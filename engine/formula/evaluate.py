"""Syntax tree to a closure that works it out."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from .tree import MAX_DICE, MAX_SIDES, Apply, Constant, Dice, FormulaError, Name, Node, Number, Sum

Read = Callable[[str], Number]
"""Gives the value of an `@name`."""

Draw = Callable[[int], int]
"""Gives the face of one die with so many sides."""


@dataclass(frozen=True, slots=True)
class Thrown:
    """Dice of one size, as they fell. `dropped` holds the positions of those that do not count."""

    sides: int
    faces: tuple[int, ...]
    dropped: tuple[int, ...] = ()


class Tray:
    """What one evaluation reads from, and the dice that it has thrown."""

    __slots__ = ("count", "draw", "multiplier", "read", "thrown")

    def __init__(self, read: Read, draw: Draw | None, multiplier: int) -> None:
        self.read = read
        self.draw = draw
        self.multiplier = multiplier
        self.thrown: list[Thrown] = []
        self.count = 0

    def take(self, count: int) -> None:
        self.count += count
        if self.count > MAX_DICE:
            raise FormulaError(f"a roll can throw at most {MAX_DICE:,} dice")


Step = Callable[[Tray], Number]


def _divide(left: Number, right: Number) -> Number:
    if right == 0:
        raise FormulaError("the formula divides by zero")
    return left // right if left % right == 0 else Fraction(left, right)


def _at(place: Number, *table: Number) -> Number:
    return table[min(max(math.floor(place), 1), len(table)) - 1]


def _best(count: Number, *values: Number) -> Number:
    return sum(sorted(values, reverse=True)[: max(math.floor(count), 0)])


def _root(square: Number) -> Number:
    """Exact if it can be, and else so near that rounding it, or a multiple of it, comes out right."""
    if square < 0:
        raise FormulaError("the formula takes the root of a number below zero")
    ratio, scale = Fraction(square), 10**20
    return _divide(math.isqrt(ratio.numerator * ratio.denominator * scale**2), ratio.denominator * scale)


OPERATIONS: dict[str, Callable[..., Any]] = {
    "*": operator.mul,
    "/": _divide,
    ">=": operator.ge,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
    "<": operator.lt,
    "not": operator.not_,
    "min": min,
    "max": max,
    "floor": math.floor,
    "ceil": math.ceil,
    "abs": abs,
    "sqrt": _root,
    "at": _at,
    "best": _best,
}


def build(node: Node) -> Step:
    match node:
        case Constant(value):
            return lambda _: value
        case Name(name):
            return lambda tray: tray.read(name)
        case Sum(terms):
            return _sum([(sign, build(term)) for sign, term in terms])
        case Dice():
            return _dice(node)
        case Apply(operation, arguments):
            return _apply(operation, [build(argument) for argument in arguments])


def _sum(terms: list[tuple[int, Step]]) -> Step:
    def add(tray: Tray) -> Number:
        total: Number = 0
        for sign, term in terms:
            total += sign * term(tray)
        return total

    return add


def _apply(operation: str, steps: list[Step]) -> Step:
    # These three leave a branch alone, so that its dice are not thrown.
    if operation == "if":
        test, then, otherwise = steps
        return lambda tray: then(tray) if test(tray) else otherwise(tray)
    if operation == "and":
        return lambda tray: bool(steps[0](tray) and steps[1](tray))
    if operation == "or":
        return lambda tray: bool(steps[0](tray) or steps[1](tray))
    function = OPERATIONS[operation]
    if len(steps) == 2:
        left, right = steps
        return lambda tray: function(left(tray), right(tray))
    return lambda tray: function(*[step(tray) for step in steps])


def check_sides(sides: Number, explodes: bool) -> None:
    if not 1 <= sides <= MAX_SIDES:
        raise FormulaError(f"a die can have from 1 to {MAX_SIDES:,} sides")
    if explodes and sides < 2:
        raise FormulaError("an exploding die needs at least 2 sides, or it would never stop")


def _dice(node: Dice) -> Step:
    count_of, sides_of = build(node.count), build(node.sides)
    explodes, keep, lowest = node.explodes, node.keep, node.keep_lowest
    # What is wrong as written is reported when the formula is read, not in the middle of a game.
    if isinstance(node.sides, Constant):
        check_sides(node.sides.value, explodes)
    if isinstance(node.count, Constant) and node.count.value > MAX_DICE:
        raise FormulaError(f"a roll can throw at most {MAX_DICE:,} dice")

    def size(tray: Tray) -> tuple[int, int]:
        count, sides = max(math.floor(count_of(tray)), 0), math.floor(sides_of(tray))
        check_sides(sides, explodes)
        return count, sides

    is_fixed = isinstance(node.count, Constant) and isinstance(node.sides, Constant)
    fixed = size(Tray(lambda _: 0, None, 1)) if is_fixed else None

    def throw(tray: Tray) -> Number:
        draw = tray.draw
        if draw is None:
            raise FormulaError("dice cannot be rolled here")
        count, sides = fixed or size(tray)
        count *= tray.multiplier
        tray.take(count)
        faces = [draw(sides)] if count == 1 else [draw(sides) for _ in range(count)]
        if explodes:
            for face in faces:  # grows as it goes: an extra die can explode too
                if face == sides:
                    tray.take(1)
                    faces.append(draw(sides))
        if keep is None:
            tray.thrown.append(Thrown(sides, tuple(faces)))
            return sum(faces)
        best_first = sorted(range(len(faces)), key=faces.__getitem__, reverse=not lowest)
        kept = keep * tray.multiplier
        tray.thrown.append(Thrown(sides, tuple(faces), tuple(sorted(best_first[kept:]))))
        return sum(faces[place] for place in best_first[:kept])

    return throw
