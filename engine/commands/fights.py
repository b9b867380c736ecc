"""Starting, running and ending a fight."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field

from ..record import Record
from ..rules.base import Count
from .deeds import Rolled


class HandRun(Record):
    """The GM takes a creature's turns over from code, or gives them back."""

    do: Literal["hand_run"] = "hand_run"
    actor: str
    by_hand: bool


class CallOff(Record):
    """The GM ends the fight that someone is in."""

    do: Literal["call_off"] = "call_off"
    who: str


class StartFight(Record):
    do: Literal["fight"] = "fight"
    order: tuple[str, ...]


class Engage(Record):
    """Start a fight with the hostile people who are here."""

    do: Literal["engage"] = "engage"


class EndTurn(Record):
    do: Literal["end_turn"] = "end_turn"
    who: str


class Intent(Record):
    complexity: int | None = None
    targets: tuple[str, ...] = ()


class Convene(Record):
    """In a fight by phases, put everyone in order for the round, by what they mean to do."""

    do: Literal["convene"] = "convene"
    fighter: str  # anyone in that fight
    intents: Mapping[str, Intent] = {}  # of those whom code does not run


class Foe(Record):
    creature: str
    name: Annotated[str, Field(max_length=60)] = ""  # what the story calls it, if not by its kind


class Ambush(Record):
    """Start a fight with creatures of these kinds, as many as make it this perilous for the party."""

    do: Literal["ambush"] = "ambush"
    who: str
    foes: Annotated[tuple[Foe, ...], Field(min_length=1, max_length=4)]
    peril: str


class Deploy(Record):
    """Start a fight with just so many of each creature, every one a copy of its own."""

    do: Literal["deploy"] = "deploy"
    who: str
    creatures: Mapping[str, Count]


class Proceed(Record):
    """Play the turn of someone whom code runs. `idle` lets it pass."""

    do: Literal["proceed"] = "proceed"
    actor: str
    idle: bool = False


class Move(Record):
    do: Literal["move"] = "move"
    who: str
    zone: str


class Flee(Rolled):
    do: Literal["flee"] = "flee"


class Surrender(Record):
    do: Literal["surrender"] = "surrender"
    who: str


class GoOn(Record):
    """Take a way on after a defeat. One that brings in a new hero names them."""

    do: Literal["go_on"] = "go_on"
    who: str
    way: str
    hero: str | None = None
