"""The one currency, and what is assumed of play in any system.

A worth of 1 is all of a typical foe's health, or of a hero's.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

ROUNDS = 3  # in a fight, in which each hero beats one typical foe
TURN = 1 / ROUNDS
FIGHTS = 4  # in a day
AT_WILL = 30  # uses in a day, from which on a limit is none
PARTY = 6  # the most friends that anything reaches
TOUGH = 4  # a tough foe has the health of this many typical ones
CROWDING = 0.6  # reaching n is worth n to this power, as there are seldom that many
SOMETIMES = 0.8  # what is left of something that needs the right moment
NUMBER = "number "  # before the id of a number or track, as a role of its own
IN_ALL = " in all"  # after a role, for what it does to all its targets together
FOR_GOOD = 24  # the rounds that something with no end counts for


def rounds_that_count(rounds: float) -> float:
    """Those of one fight count in full, and later ones less and less."""
    return min(rounds if rounds <= ROUNDS else ROUNDS + 1.2 * math.log2(rounds / ROUNDS), FOR_GOOD)


@dataclass
class Worth:
    """By role, such as damage, healing or control. Only like is compared with like."""

    roles: dict[str, float] = field(default_factory=dict[str, float])
    unweighed: dict[str, bool] = field(default_factory=dict[str, bool])  # each with whether it is only words

    @staticmethod
    def of(role: str, amount: float) -> Worth:
        return Worth({role: amount} if amount else {})

    @staticmethod
    def beyond_code(what: str, *, only_words: bool = False) -> Worth:
        return Worth({}, {what: only_words})

    @staticmethod
    def best(options: Iterable[Worth]) -> Worth:
        """The most of each role that any of them gives."""
        found = Worth()
        for option in options:
            found.unweighed |= option.unweighed
            for role, amount in option.roles.items():
                found.roles[role] = max(amount, found.roles.get(role, amount))
        return found

    @property
    def total(self) -> float:
        return sum(amount for role, amount in self.roles.items() if role + IN_ALL not in self.roles)

    def __add__(self, other: Worth) -> Worth:
        roles = dict(self.roles)
        for role, amount in other.roles.items():
            roles[role] = roles.get(role, 0) + amount
        return Worth(roles, self.unweighed | other.unweighed)

    def __mul__(self, factor: float) -> Worth:
        return Worth({role: amount * factor for role, amount in self.roles.items()}, self.unweighed)

    def called(self, role: str) -> Worth:
        """All of it in one role, and nothing if it does more harm than good."""
        return Worth({role: self.total} if self.total > 0 else {}, self.unweighed)

    def gains(self) -> Worth:
        """A drawback earns nothing, as its author picks one that will not hurt."""
        # Of a number that only formulas read, there is no telling which way is the better one.
        kept = {role: abs(amount) for role, amount in self.roles.items() if amount > 0 or role.startswith(NUMBER)}
        return Worth(kept, self.unweighed)
