"""A distribution as it is shown and sent."""

from ..formula import Number, Odds
from ..record import Record


class Spread(Record):
    chances: tuple[tuple[int | float, float], ...]  # each result with its chance, from the lowest up
    mean: float
    least: int | float
    most: int | float

    @staticmethod
    def of(odds: Odds) -> "Spread":
        return Spread(
            chances=tuple((_plain(outcome), ways / odds.total) for outcome, ways in odds.ways.items()),
            mean=float(odds.mean),
            least=_plain(odds.least),
            most=_plain(odds.most),
        )

    def at_least(self, result: float) -> float:
        return min(sum(chance for outcome, chance in self.chances if outcome >= result), 1)


def _plain(number: Number) -> int | float:
    return int(number) if number == int(number) else float(number)
