"""The tables. A change here needs a migration; a test holds the two equal."""

from typing import Literal

from sqlalchemy import Index, String, UniqueConstraint
from sqlmodel import Field, SQLModel

TurnStatus = Literal["judging", "waiting", "narrating", "done"]
DeclarationStatus = Literal["judging", "asking", "refused", "ready", "played", "dropped"]
MessageKind = Literal["chat", "whisper", "roll", "event", "note"]
Role = Literal["player", "spectator", "gm"]

HOST_SEAT = 1
OPEN: tuple[DeclarationStatus, ...] = ("judging", "asking", "refused", "ready")


class SettingRow(SQLModel, table=True):
    __tablename__ = "settings"  # pyright: ignore[reportAssignmentType]

    key: str = Field(primary_key=True)
    value: str


class CatalogRow(SQLModel, table=True):
    """A world as it was when a game began or adopted it, so that editing its files never breaks that game."""

    __tablename__ = "catalogs"  # pyright: ignore[reportAssignmentType]

    digest: str = Field(primary_key=True)
    world: str


class TableRow(SQLModel, table=True):
    __tablename__ = "tables"  # pyright: ignore[reportAssignmentType]

    id: str = Field(primary_key=True)
    catalog: str = Field(foreign_key="catalogs.digest")
    title: str
    world: str = ""  # on the shelf, where a newer version of it may be
    world_version: int = 0  # of one in the Studio
    world_name: str
    place: str = ""  # where the party is, for the list of games
    premise: str = ""
    dice_algorithm: str
    dice_secret: str
    options: str = "{}"
    revision: int = 0  # rises with every write, an undo too
    turns: int = 0  # how many have been opened, undone ones too
    head: int = 0  # the entry that holds the current state
    waits_for: str = ""  # the round or the question that its deadline is for
    deadline: float | None = Field(default=None, index=True)
    played_at: float


class SeatRow(SQLModel, table=True):
    """One person at one table. The host's has no token, as the host's own opens it."""

    __tablename__ = "seats"  # pyright: ignore[reportAssignmentType]

    table_id: str = Field(primary_key=True, foreign_key="tables.id", ondelete="CASCADE")
    number: int = Field(primary_key=True)
    token: str | None = Field(default=None, unique=True)
    name: str
    role: Role = Field(sa_type=String)
    left: bool = False
    hero: str | None = None  # as they began; the state knows who has taken that hero's place
    ready: str = ""
    made: str | None = None  # the hero as their player made them, if they are not a ready one
    hero_name: str = ""
    choices: str = "{}"
    here_until: float = 0
    read_to: int = 0  # the last turn that they have seen
    counselled: int = 0  # the revision at which their questions, or the cards on the table, last changed


class InviteRow(SQLModel, table=True):
    __tablename__ = "invites"  # pyright: ignore[reportAssignmentType]

    token: str = Field(primary_key=True)
    table_id: str = Field(foreign_key="tables.id", ondelete="CASCADE", index=True)
    role: Role = Field(sa_type=String)
    made_at: float


class DeclarationRow(SQLModel, table=True):
    """What one of a group means to do. It is kept once played, so that its request id applies once."""

    __tablename__ = "declarations"  # pyright: ignore[reportAssignmentType]
    __table_args__ = (
        UniqueConstraint("table_id", "request_id", name="uq_declarations_request"),
        Index("ix_declarations_open", "status", "table_id"),
    )

    table_id: str = Field(primary_key=True, foreign_key="tables.id", ondelete="CASCADE")
    number: int = Field(default=0, primary_key=True)
    request_id: str
    revision: int = 0
    hero: str
    status: DeclarationStatus = Field(sa_type=String)
    said: str
    asking: str | None = None
    notice: str = ""
    turn: int | None = None  # in which it was played
    lease: float = 0


NOBODY = " 0 "  # as a message's audience


class MessageRow(SQLModel, table=True):
    """Something said or done at the table, outside the story. Undo leaves it."""

    __tablename__ = "messages"  # pyright: ignore[reportAssignmentType]
    __table_args__ = (
        UniqueConstraint("table_id", "request_id", name="uq_messages_request"),
        Index("ix_messages_place", "table_id", "after_turn", "revision"),
    )

    table_id: str = Field(primary_key=True, foreign_key="tables.id", ondelete="CASCADE")
    revision: int = Field(default=0, primary_key=True)
    request_id: str | None = None
    after_turn: int = 0
    kind: MessageKind = Field(sa_type=String)
    seat: int | None = None
    to: int | None = None
    audience: str = ""  # the seats that see it, each between spaces; empty for all
    text: str
    ruling: str | None = None
    at: float = 0

    def is_for(self, seat: SeatRow) -> bool:
        return not self.audience or f" {seat.number} " in self.audience


class TurnRow(SQLModel, table=True):
    __tablename__ = "turns"  # pyright: ignore[reportAssignmentType]
    __table_args__ = (
        UniqueConstraint("table_id", "request_id", name="uq_turns_request"),
        Index("ix_turns_changed", "table_id", "revision"),
        Index("ix_turns_standing", "table_id", "undone", "number"),
    )

    table_id: str = Field(primary_key=True, foreign_key="tables.id", ondelete="CASCADE")
    number: int = Field(primary_key=True)
    request_id: str
    revision: int = 0  # the table's, at this turn's last write
    before: int = 0  # the table's head when it was opened, to which an undo returns
    # If it adopted a version of the world: the one that an undo returns to, and the rest of that pin.
    catalog_before: str | None = Field(default=None, foreign_key="catalogs.digest")
    world_before: str | None = None
    status: TurnStatus = Field(sa_type=String)
    undone: bool = False
    said: str = "[]"
    asking: str | None = None
    refused: str | None = None  # the commands that a GM could still allow
    held: bool = False  # its narration is for the GM alone, until they let it out
    undo_asked: str | None = None
    narration: str = ""
    teller: str = ""
    tellings: int = 0
    notice: str = ""
    lease: float = 0  # a process is working on it until this time; past that, it has died


class EntryRow(SQLModel, table=True):
    """One step of a turn, with the state that it left, so that no game is ever replayed by newer rules."""

    __tablename__ = "entries"  # pyright: ignore[reportAssignmentType]
    __table_args__ = (Index("ix_entries_turn", "table_id", "turn"),)

    table_id: str = Field(primary_key=True, foreign_key="tables.id", ondelete="CASCADE")
    revision: int = Field(primary_key=True)
    turn: int
    rulings: str
    state: str
