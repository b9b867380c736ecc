"""What someone does with their own abilities and dice."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field

from ..record import Record
from ..rules.base import Count, Prose, Title

Habit = Literal["ask", "always", "never"]
Scope = Literal["once", "scene"]
Leaning = Literal["helps", "hinders", "neither"]

TYPICAL = "typical"
"""As a target: someone who has no sheet, for whom a typical foe of the actor's tier stands in."""


Doublings = Annotated[int, Field(ge=0, le=6)]
Augments = Annotated[Mapping[Annotated[str, Field(max_length=64)], Count], Field(max_length=12)]


class Rolled(Record):
    """A command that may have its actor roll."""

    who: str
    by_hand: bool = False  # wait for the player to throw the dice
    hasty: bool = False  # offer nothing before the roll
    traits: Mapping[str, Leaning] = {}  # how each bears on it, where that is not as usual
    doublings: Doublings = 0  # of the time that it takes
    augments: Augments = Field(default={})  # the intensity of each


class Use(Rolled):
    """Use an ability, a weapon or an item. With no `ability`, reach for a power that has no name."""

    do: Literal["use"] = "use"
    ability: str | None
    targets: tuple[str, ...] = ()
    slot: int | None = None
    scale: str | None = None
    advantage: Count = 0
    disadvantage: Count = 0
    terms: Mapping[str, str] = {}
    words: Mapping[str, str] = {}  # with no `ability`, a free-form working; with a named one, what is changed of it
    rank: Count | None = None  # if less than theirs
    locks: tuple[str, ...] = ()  # those that it keeps at that rank
    boost: bool = True
    alone: bool = False  # in a fight by consequences, the fight's roll does not follow it
    waived: bool = False  # the GM allows it: it need not be known, paid for, in range or in turn


class Attempt(Rolled):
    """Roll a check. With an `aim` it has stakes: failing has a consequence, and the failure stands."""

    do: Literal["check"] = "check"
    check: str
    stat: str | None = None
    against: int | str | None = None  # a number, or a difficulty's id
    aim: str = ""
    risk: str | None = None
    advantage: Count = 0
    disadvantage: Count = 0
    terms: Mapping[str, str] = {}
    target: str | None = None  # the foe whom it is against
    rivals: tuple[str, ...] = ()  # they roll it too, in place of a difficulty, and one of them all wins
    waived: bool = False  # the GM calls for it: it takes no turn, and no earlier failure bars it


class FreeRoll(Record):
    do: Literal["roll"] = "roll"
    who: str
    text: str


class SetHabit(Record):
    """Say once and for all whether to use a reaction, so that a round need not stop to ask."""

    do: Literal["habit"] = "habit"
    who: str
    ability: str
    habit: Habit


class KeepWorking(Record):
    """Give a working a name, and a place on the sheet. It buys nothing."""

    do: Literal["keep_working"] = "keep_working"
    who: str
    name: Title
    description: Prose = ""
    words: Mapping[str, str]


class GiveLeave(Record):
    """The table lets someone use words that they lack, for one working or one scene."""

    do: Literal["give_leave"] = "give_leave"
    who: str
    words: Annotated[Mapping[str, str], Field(min_length=1)]
    scope: Scope = "once"
    why: Annotated[str, Field(max_length=300)] = ""


class LetGo(Record):
    """Stop keeping something up. It takes none of a turn."""

    do: Literal["let_go"] = "let_go"
    who: str
    name: str


class Answer(Record):
    """Answer the question that waits for `who`; with no `option`, by its default."""

    do: Literal["answer"] = "answer"
    who: str
    option: str | None = None
    faces: tuple[int, ...] = ()  # for a throw: what real dice showed
