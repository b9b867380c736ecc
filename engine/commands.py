"""What can be asked of the engine."""

from typing import Annotated, Literal

from pydantic import Field

from .record import Record
from .rules.base import Count, Duration

Habit = Literal["ask", "always", "never"]

TYPICAL = "typical"
"""As a target: someone who has no sheet, for whom a typical foe of the actor's tier stands in."""


class Use(Record):
    """Use an ability, a weapon or an item. With no `ability`, reach for a power that has no name."""

    do: Literal["use"] = "use"
    who: str
    ability: str | None
    targets: tuple[str, ...] = ()
    slot: int | None = None
    scale: str | None = None
    advantage: Count = 0
    disadvantage: Count = 0
    by_hand: bool = False  # wait for the player to throw the dice


class Attempt(Record):
    """Roll a check. With an `aim` it has stakes: failing has a consequence, and the failure stands."""

    do: Literal["check"] = "check"
    who: str
    check: str
    stat: str | None = None
    against: int | str | None = None  # a number, or a difficulty's id
    aim: str = ""
    risk: str | None = None
    advantage: Count = 0
    disadvantage: Count = 0
    by_hand: bool = False


class Choose(Record):
    """Take one of the scene's exits, topics or checks."""

    do: Literal["choose"] = "choose"
    who: str
    option: str
    by_hand: bool = False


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


class Wait(Record):
    """Let time pass. With no duration, someone who cannot act waits until they can."""

    do: Literal["wait"] = "wait"
    who: str
    duration: Duration | None = None


class FreeRoll(Record):
    do: Literal["roll"] = "roll"
    who: str
    text: str


class Blow(Record):
    amount: Count
    type: str | None = None
    source: str | None = None


class Harm(Record):
    """The GM deals damage."""

    do: Literal["harm"] = "harm"
    targets: tuple[str, ...]
    blows: tuple[Blow, ...]


class StartFight(Record):
    do: Literal["fight"] = "fight"
    order: tuple[str, ...]


class EndTurn(Record):
    do: Literal["end_turn"] = "end_turn"
    who: str


class Foe(Record):
    creature: str
    name: Annotated[str, Field(max_length=60)] = ""  # what the story calls it, if not by its kind


class Ambush(Record):
    """Start a fight with creatures of these kinds, as many as make it this perilous for the party."""

    do: Literal["ambush"] = "ambush"
    who: str
    foes: Annotated[tuple[Foe, ...], Field(min_length=1, max_length=4)]
    peril: str


class Proceed(Record):
    """Play the turn of someone whom code runs. `idle` lets it pass."""

    do: Literal["proceed"] = "proceed"
    actor: str
    idle: bool = False


class Move(Record):
    do: Literal["move"] = "move"
    who: str
    zone: str


class Flee(Record):
    do: Literal["flee"] = "flee"
    who: str
    by_hand: bool = False


class Surrender(Record):
    do: Literal["surrender"] = "surrender"
    who: str


class GoOn(Record):
    """Take a way on after a defeat. One that brings in a new hero names them."""

    do: Literal["go_on"] = "go_on"
    who: str
    way: str
    hero: str | None = None


class SetHabit(Record):
    """Say once and for all whether to use a reaction, so that a round need not stop to ask."""

    do: Literal["habit"] = "habit"
    who: str
    ability: str
    habit: Habit


class Answer(Record):
    """Answer the question that waits for `who`; with no `option`, by its default."""

    do: Literal["answer"] = "answer"
    who: str
    option: str | None = None


Command = Annotated[
    Use
    | Attempt
    | Choose
    | Begin
    | Wander
    | TakeRest
    | Wait
    | FreeRoll
    | Harm
    | StartFight
    | EndTurn
    | Ambush
    | Proceed
    | Move
    | Flee
    | Surrender
    | GoOn
    | SetHabit
    | Answer,
    Field(discriminator="do"),
]
