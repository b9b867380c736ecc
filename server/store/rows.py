"""The tables. A change here needs a migration; a test holds the two equal."""

from typing import Literal

from sqlalchemy import Index, String, UniqueConstraint
from sqlmodel import Field, SQLModel

TurnStatus = Literal["judging", "waiting", "narrating", "done"]


class SettingRow(SQLModel, table=True):
    __tablename__ = "settings"  # pyright: ignore[reportAssignmentType]

    key: str = Field(primary_key=True)
    value: str


class CatalogRow(SQLModel, table=True):
    """A world as it was when a game began, so that editing its files never breaks that game."""

    __tablename__ = "catalogs"  # pyright: ignore[reportAssignmentType]

    digest: str = Field(primary_key=True)
    world: str


class TableRow(SQLModel, table=True):
    __tablename__ = "tables"  # pyright: ignore[reportAssignmentType]

    id: str = Field(primary_key=True)
    catalog: str = Field(foreign_key="catalogs.digest")
    title: str
    world_name: str
    hero: str
    hero_name: str
    premise: str = ""
    dice_algorithm: str
    dice_secret: str
    by_hand: bool = False
    revision: int = 0  # rises with every write, an undo too
    turns: int = 0  # how many have been opened, undone ones too
    head: int = 0  # the entry that holds the current state
    played_at: float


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
    status: TurnStatus = Field(sa_type=String)
    undone: bool = False
    line: str = ""
    typed: bool = False  # as opposed to made by a button
    look: bool = False
    asking: str | None = None
    queued: str | None = None  # the actions that wait behind a question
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
