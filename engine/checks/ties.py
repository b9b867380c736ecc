"""Who wins when two roll against each other."""

from itertools import zip_longest
from typing import NamedTuple

from ..rulings import Roll

MAX_TIES = 10  # rolled again so often, it stands


class Verdict(NamedTuple):
    wins: bool | None  # None: they are level all the way, and roll again
    tie: str = ""  # how a tie was broken, in words


def compare(total: int, spare: tuple[int, ...], theirs: Roll, *, by_dice: bool) -> Verdict:
    """Unless it goes `by_dice`, a tie leaves things as they are."""
    if total != theirs.total or not by_dice:
        return Verdict(total > theirs.total)
    for own, other in zip_longest(spare, theirs.spare):
        if own is None or other is None:
            left = "a die left against none" if other is None else "no die left against one"
            return Verdict(other is None, f"Tied on {total}: {left}")
        if own != other:
            return Verdict(own > other, f"Tied on {total}: the next die is {own} against {other}")
    return Verdict(None, f"Tied on {total}, and on every die: both roll again")
