"""What the store keeps as JSON, beside the engine's own state and rulings."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from ...engine import Ruling
from ...engine.commands import Command, Habit
from ...engine.record import Record
from ..actions import Action
from ..storyteller.style import Style

EDITED = "edited"  # as a turn's teller: someone who is not the GM has rewritten it

UndoPolicy = Literal["free", "host", "off"]
Timer = Annotated[int, Field(ge=10, le=30 * 24 * 3600)]


class Options(Record):
    """How the host runs a table."""

    undo: UndoPolicy | None = None  # free for one who plays alone, and the host's to approve in a group
    timer: Timer | None = 180
    rounds: bool = False  # party rounds outside fights too
    real_dice: bool = False
    review: bool = False  # the GM reads each narration before it is shown
    milestones: bool = False  # levels come by them alone, and not by experience
    host_agrees: bool = True  # in a group, a card that benefits a hero needs the host's word too
    no_story: bool = False  # sheets, rulings and rolls alone: nothing is narrated, and no model is called
    webhook: str = ""
    style: Style = Style()


class Choices(Record):
    """How one player plays."""

    by_hand: bool = False
    away: bool = False
    orders: str | None = None  # “attack”, “hold” or an ability's id; with none, what suits the kind of fight
    habits: Mapping[str, Habit] = {}


class Said(Record):
    """One person's part in a turn."""

    seat: int | None
    hero: str | None
    name: str
    line: str
    typed: bool = False  # as opposed to made by a button
    by: Literal["player", "gm", "orders"] = "player"
    waived: bool = False
    in_fight: bool = False  # it was meant for a fight, and lapses with it
    actions: tuple[Action, ...] = ()


class UndoAsked(Record):
    seat: int
    rethink: bool


RULINGS = TypeAdapter(tuple[Ruling, ...])
COMMANDS = TypeAdapter(tuple[Command, ...])
SAID = TypeAdapter(tuple[Said, ...])
