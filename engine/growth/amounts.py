"""A formula as so many dice and a number added, which a player can change without losing how it grows."""

import re
from collections.abc import Callable
from typing import NamedTuple

from ..formula import Formula, FormulaError

_DICE = re.compile(r"(?P<count>\(.+\)|\d*)d(?P<sides>\d+|@[\w.]+)(?P<rest>(?: ?[+-] ?.+)?)")
_LAST_NUMBER = re.compile(r"(?P<head>.*?)(?:(?:^|\s*(?P<sign>[+-])\s*)(?P<number>\d+))?", re.DOTALL)

Whole = Callable[[Formula], int]


class Amount(NamedTuple):
    dice: str  # a formula; empty where there are no dice
    sides: str
    rest: str  # what follows the dice, with its sign; or with no dice, the whole formula

    @staticmethod
    def of(text: str) -> "Amount":
        found = _DICE.fullmatch(text.strip())
        count = found["count"].removeprefix("(").removesuffix(")") or "1" if found else ""
        if found is None or not _is_plain(count):
            return Amount("", "", text.strip())
        return Amount(count, found["sides"], found["rest"].strip())

    @property
    def added(self) -> int:
        """The bare number at its end."""
        return _split(self.rest)[1]

    @property
    def is_a_number(self) -> bool:
        return not self.dice and not _split(self.rest)[0]

    def with_dice(self, count: int, whole: Whole) -> "Amount":
        now = whole(Formula.of(self.dice))
        return self._replace(dice=_ending_in(self.dice, _split(self.dice)[1] + count - now))

    def with_added(self, number: int) -> "Amount":
        if self.dice and not _split(self.rest)[0]:
            return self._replace(rest=_term(number))
        return self._replace(rest=_ending_in(self.rest, number))

    def __str__(self) -> str:
        if not self.dice:
            return self.rest
        return f"{self.dice if self.dice.isdecimal() else f'({self.dice})'}d{self.sides} {self.rest}".strip()


def _is_plain(count: str) -> bool:
    try:
        return not Formula.of(count).has_dice
    except FormulaError:
        return False


def _split(text: str) -> tuple[str, int]:
    found = _LAST_NUMBER.fullmatch(text)
    assert found is not None
    return found["head"], int(f"{found['sign'] or ''}{found['number'] or 0}")


def _term(number: int) -> str:
    return f"{'+' if number > 0 else '-'} {abs(number)}" if number else ""


def _ending_in(text: str, number: int) -> str:
    head = _split(text)[0]
    return f"{head} {_term(number)}".strip() if head else str(number)
