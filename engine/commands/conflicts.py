"""The conflicts that are paid for from a pool."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field

from ..record import Record
from ..rules.conflicts import Setup, Successes
from .deeds import Rolled
from .fights import Foe


class Contend(Record):
    """Start a conflict that is paid for from a pool, or turn the one that `who` is in into another."""

    do: Literal["contend"] = "contend"
    who: str
    setup: Setup
    party: Annotated[tuple[str, ...], Field(max_length=20)] = ()  # beside `who`, in place of the usual ones
    creatures: Annotated[tuple[Foe, ...], Field(max_length=4)] = ()  # new foes: one of each, or as many as the `peril`
    peril: str | None = None
    name: Annotated[str, Field(max_length=120)] = ""
    waived: bool = False  # the GM or the story says so, and nobody is asked


class Act(Rolled):
    """Spend dice on one of a conflict's actions, or on a bare check. With neither, on the rest of a solo interval."""

    do: Literal["act"] = "act"
    action: str | None = None
    check: str | None = None
    stat: str | None = None
    dice: int | None = None  # as many as can be, if left out
    target: str | None = None
    spot: str | None = None
    more: bool = False  # in a duel, they have more to declare in this step
    cleave: bool = True
    terms: Mapping[str, str] = {}


class Drop(Record):
    """Say in secret whether to attack or defend: against one opponent, or against each that is left."""

    do: Literal["drop"] = "drop"
    who: str
    attack: bool
    against: str | None = None


class SetGoal(Record):
    do: Literal["goal"] = "goal"
    who: str
    successes: Successes
    skills: Annotated[tuple[str, ...], Field(max_length=60)] = ()
    doubled: Annotated[tuple[str, ...], Field(max_length=60)] = ()  # each counts as two, and is harder


class Cross(Record):
    """Join the conflict that a friend is in, leaving any other."""

    do: Literal["cross"] = "cross"
    who: str
    to: str
