"""Whom effects land on, and how."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reach:
    """Whom some effects land on. An ability can be aimed at anyone, so it may have both foes and friends."""

    foes: float = 0
    friends: float = 0
    once: float = 1  # what lands on the user does so once, however many are hit
    by_foe: bool = False  # they are those of a condition that a foe is under
    halved: bool = False
    dice: int = 1
    stays: float = 1  # the chance that a save made again fails
    held: bool = False  # by concentration
    weak_only: bool = False
    depth: int = 0
