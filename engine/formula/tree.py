"""The syntax tree of a formula, and the limits on one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

# Division stays exact, so that each system can round the result its own way.
Number = int | Fraction

MAX_LENGTH = 400
MAX_DEPTH = 32
MAX_DICE = 1_000
MAX_SIDES = 10_000
MAX_VALUE = 1_000_000_000


class FormulaError(ValueError):
    """A formula that cannot be read or worked out. The message names the cause."""


class Unreadable(FormulaError):
    """A syntax error, as opposed to a broken limit."""


@dataclass(frozen=True, slots=True)
class Constant:
    value: Number


@dataclass(frozen=True, slots=True)
class Name:
    name: str


@dataclass(frozen=True, slots=True)
class Dice:
    count: Node
    sides: Node
    explodes: bool = False
    keep: int | None = None
    keep_lowest: bool = False


@dataclass(frozen=True, slots=True)
class Sum:
    terms: tuple[tuple[int, Node], ...]  # each with its sign, 1 or -1


@dataclass(frozen=True, slots=True)
class Apply:
    """An operator or a function, with its arguments."""

    operation: str
    arguments: tuple[Node, ...]


Node = Constant | Name | Dice | Sum | Apply


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case Dice():
            return node.count, node.sides
        case Sum():
            return tuple(term for _, term in node.terms)
        case Apply():
            return node.arguments
        case _:
            return ()


def walk(node: Node, depth: int = 0) -> Iterator[Node]:
    if depth > MAX_DEPTH:
        raise FormulaError(f"a formula can nest at most {MAX_DEPTH} deep")
    yield node
    for child in children(node):
        yield from walk(child, depth + 1)
