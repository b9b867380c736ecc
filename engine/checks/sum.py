"""Dice plus a bonus."""

import math

from ..formula import Draw, Read, Thrown
from ..rules.checking import SumRoll
from .throw import Throw


def net_edge(roll: SumRoll, advantage: int, disadvantage: int) -> int:
    """How many extra throws are made: above 0 the best counts, below 0 the worst."""
    if roll.advantage == "stacks":
        return advantage - disadvantage
    return (advantage > 0) - (disadvantage > 0)


def throw(roll: SumRoll, bonus: int, edge: int, read: Read, draw: Draw) -> Throw:
    throws = [roll.dice.roll(read, draw) for _ in range(1 + abs(edge))]
    kept = (max if edge > 0 else min)(throws, key=lambda one: one[0])
    dice = [
        thrown if one is kept else Thrown(thrown.sides, thrown.faces, tuple(range(len(thrown.faces))))
        for one in throws
        for thrown in one[1]
    ]
    natural = math.floor(kept[0])
    return Throw(dice, {"natural": natural, "total": natural + bonus, "matches": 1})
