"""Moving through the story, and what the storyteller or the GM does to those in it."""

from typing import Annotated, Literal

from pydantic import Field

from ..record import Record
from ..rules.base import Count, Duration
from ..rules.effects import Effects
from .deeds import Rolled


class Choose(Rolled):
    """Take one of the scene's exits, topics or checks."""

    do: Literal["choose"] = "choose"
    option: str


class Begin(Record):
    """Enter the first scene of an adventure."""

    do: Literal["begin"] = "begin"
    who: str
    adventure: str


class Wander(Record):
    """Go to a place that is not written, in a story with no scenes or past its ending."""

    do: Literal["wander"] = "wander"
    who: str
    title: Annotated[str, Field(min_length=1, max_length=120)]
    safe: bool


class TakeRest(Record):
    do: Literal["rest"] = "rest"
    who: str
    rest: str
    waived: bool = False  # the GM allows it, however unsafe or soon


class Wait(Record):
    """Let time pass. With no duration, someone who cannot act waits until they can."""

    do: Literal["wait"] = "wait"
    who: str
    duration: Duration | None = None


class Blow(Record):
    amount: Count
    type: str | None = None
    source: str | None = None


class Harm(Record):
    """The GM deals damage."""

    do: Literal["harm"] = "harm"
    targets: tuple[str, ...]
    blows: tuple[Blow, ...]


class Decree(Record):
    """The GM lands effects on someone."""

    do: Literal["decree"] = "decree"
    on: str
    effects: Effects


class Gift(Record):
    """The storyteller gives or takes: an `item` by its name, `money` or `experience` by a size, or a `milestone`."""

    do: Literal["gift"] = "gift"
    who: str
    what: Literal["item", "money", "experience", "milestone"]
    word: Annotated[str, Field(max_length=120)] = ""
    take: bool = False
    waived: bool = False  # the host lifts the limits


class Befall(Record):
    """By one of the world's words, the storyteller harms a hero, gives or ends a condition, or lets time pass."""

    do: Literal["befall"] = "befall"
    who: str
    what: Literal["harm", "condition", "relief", "time"]
    word: Annotated[str, Field(max_length=120)]
    waived: bool = False  # the host lifts the limits


class Introduce(Record):
    """The storyteller brings someone into the scene, who takes no side."""

    do: Literal["introduce"] = "introduce"
    who: str
    name: Annotated[str, Field(max_length=60)]
    description: Annotated[str, Field(max_length=300)] = ""
