"""The order in which modifiers bear on a number, and which of them count."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from ..formula import FormulaError, Number
from ..rules.effects import OPERATIONS
from ..rulings import Modifier


class Operation(NamedTuple):
    kind: str  # one of OPERATIONS
    by: Number
    source: str


def operate(value: int, operations: Sequence[Operation], rounded: Callable[[Number], int]) -> list[Modifier]:
    """What each does to it, in turn. Nothing is rounded twice: the steps only show where it stands after each."""
    steps: list[Modifier] = []
    exact: Number = value
    for kind, by, source in sorted(operations, key=lambda each: OPERATIONS.index(each.kind)):
        if kind == "over" and by == 0:
            raise FormulaError(f"{source} divides by zero")
        before = rounded(exact)
        if kind in ("times", "over"):
            exact = exact * by if kind == "times" else Fraction(exact) / by
        else:
            exact = by if kind == "fixed" else (max if kind == "least" else min)(exact, by)
        steps += [Modifier(source=source, value=change)] if (change := rounded(exact) - before) else []
    return steps


def total(steps: Iterable[Modifier]) -> int:
    return sum(step.value for step in steps)
