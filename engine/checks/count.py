"""A pool of dice, of which each that meets the target number is a success."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ..formula import Draw, Thrown
from ..formula.tree import MAX_SIDES
from ..rules.checking import CountRoll
from ..rulings import Modifier, Refused
from .highest import MAX_POOL
from .throw import Throw


class Handful(NamedTuple):
    dice: int
    sides: int
    against: int

    @property
    def written(self) -> str:
        return f"{self.dice}d{self.sides}" if self.dice else "no dice"


def handful(rank: int, wanted: int | None, edge: int, sides: int, against: int) -> Handful:
    """They roll their rank, or fewer if they want. Bonus dice come on top of that."""
    dice = max(max(rank if wanted is None else min(wanted, rank), 0) + edge, 0) if sides > 0 else 0
    if dice > MAX_POOL or sides > MAX_SIDES:
        raise Refused("over_limit", f"a pool can hold at most {MAX_POOL} dice, of up to {MAX_SIDES:,} sides")
    return Handful(dice, sides, against)


def over_the_cap(roll: CountRoll, ranks: list[Modifier], dice: list[str]) -> tuple[list[Modifier], list[str]]:
    """What the cap takes off the bonus ranks, and the bonus dice that it leaves. Dice are kept first."""
    if roll.most_bonus is None:
        return [], dice
    kept = dice[: roll.most_bonus]
    excess = sum(max(each.value, 0) for each in ranks) + len(kept) - roll.most_bonus
    return [Modifier(source=f"Over the cap of +{roll.most_bonus}", value=-excess)] * (excess > 0), kept


def throw(hand: Handful, draw: Draw) -> Throw:
    faces = tuple(draw(hand.sides) for _ in range(hand.dice))
    missed = tuple(place for place, face in enumerate(faces) if face < hand.against)
    return Throw([Thrown(hand.sides, faces, missed)] if faces else [], _names(hand.dice - len(missed)))


def throws(hand: Handful) -> Iterator[tuple[dict[str, int], int]]:
    """Each count of successes, and in how many ways it falls."""
    hits = min(max(hand.sides - hand.against + 1, 0), hand.sides)
    for count in range(hand.dice + 1):
        yield _names(count), math.comb(hand.dice, count) * hits**count * (hand.sides - hits) ** (hand.dice - count)


def _names(successes: int) -> dict[str, int]:
    return {"natural": successes, "total": successes, "matches": successes}
