"""A compiled formula."""

from __future__ import annotations

import re
from functools import cached_property, lru_cache

from pydantic import GetCoreSchemaHandler
from pydantic_core import core_schema

from .evaluate import Draw, Read, Thrown, Tray, build
from .grammar import parse
from .tree import MAX_VALUE, Dice, FormulaError, Name, Node, Number, Sum, Unreadable, walk


class Formula:
    """Dice, arithmetic and `@names`. Every method raises `FormulaError` and nothing else."""

    def __init__(self, tree: Node, text: str = "") -> None:
        nodes = list(walk(tree))
        self.tree = tree
        self.text = text
        self.names = tuple(dict.fromkeys(node.name for node in nodes if isinstance(node, Name)))
        self.has_dice = any(isinstance(node, Dice) for node in nodes)
        self._step = build(tree)

    @staticmethod
    @lru_cache(maxsize=4096)
    def of(text: str) -> Formula:
        return Formula(parse(text), text.strip())

    @cached_property
    def terms(self) -> tuple[tuple[int, Formula], ...]:
        """The parts that add up to it, each with its sign, so that a total can name its sources."""
        if isinstance(self.tree, Sum):
            return tuple((sign, Formula(term)) for sign, term in self.tree.terms)
        return ((1, self),)

    @cached_property
    def fault(self) -> str:
        """Why it cannot be worked out, if it cannot with its names at any of a spread of values."""
        rising = [1 + 10 * place for place in range(len(self.names))]
        cause = ""
        for values in (rising, rising[::-1], *([each] * len(rising) for each in (0, 2, 100))):
            try:
                self.roll(dict(zip(self.names, values, strict=True)).__getitem__, lambda sides: (sides + 1) // 2)
            except FormulaError as error:
                cause = cause or str(error)
            else:
                return ""
        return cause

    def value(self, read: Read) -> Number:
        return self._run(Tray(read, None, 1))

    def roll(self, read: Read, draw: Draw, multiplier: int = 1) -> tuple[Number, tuple[Thrown, ...]]:
        """The result and every die. `multiplier` multiplies the number of dice, as on a critical hit."""
        tray = Tray(read, draw, multiplier)
        return self._run(tray), tuple(tray.thrown)

    def _run(self, tray: Tray) -> Number:
        result = self._step(tray)
        if not -MAX_VALUE <= result <= MAX_VALUE:
            raise FormulaError(f"a result can be at most {MAX_VALUE:,}")
        return result + 0  # a comparison gives a bool, and this makes it 1 or 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and self.tree == other.tree

    def __hash__(self) -> int:
        return hash(self.tree)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Formula({self.text!r})"

    @classmethod
    def __get_pydantic_core_schema__(cls, _: type, __: GetCoreSchemaHandler) -> core_schema.CoreSchema:
        return core_schema.no_info_plain_validator_function(
            _validate,
            json_schema_input_schema=core_schema.union_schema([core_schema.str_schema(), core_schema.float_schema()]),
            serialization=core_schema.to_string_ser_schema(when_used="unless-none"),
        )


def _validate(written: object) -> Formula:
    if isinstance(written, Formula):
        return written
    if isinstance(written, bool) or not isinstance(written, str | int | float):
        raise FormulaError("a formula is text, such as “1d6 + @level”, or a number")
    return Formula.of(str(written))


def split_comment(line: str) -> tuple[Formula, str]:
    """Reads “1d20 for the lock” as a formula and a comment."""
    line = line.strip()
    formula: Formula | None = None
    end = 0
    # The comment starts at a word; a stray number or sign is more likely a slip in the formula.
    cuts = [gap.start() for gap in re.finditer(r"\s+(?=[^\W\d]|[#\"“'])(?![dD][\d%])", line)]
    for cut in [*cuts, len(line)]:
        try:
            formula, end = Formula.of(line[:cut]), cut
        except Unreadable:
            if formula is None and cut == len(line):
                raise
        except FormulaError:
            if formula is None:
                raise
            break
    assert formula is not None
    comment = line[end:].strip().lstrip("#").strip()
    return formula, comment
