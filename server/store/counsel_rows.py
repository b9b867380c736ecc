"""The tables of each seat's conversation with the table-talk GM. Undo leaves them."""

from typing import Literal

from sqlalchemy import Index, String, UniqueConstraint
from sqlmodel import Field, SQLModel

CardStatus = Literal["open", "waiting", "applied", "declined"]


class ExchangeRow(SQLModel, table=True):
    """A question and its answer, which only the seat that asked may read."""

    __tablename__ = "exchanges"  # pyright: ignore[reportAssignmentType]
    __table_args__ = (
        UniqueConstraint("table_id", "seat", "request_id", name="uq_exchanges_request"),
        Index("ix_exchanges_seat", "table_id", "seat", "number"),
    )

    table_id: str = Field(primary_key=True, foreign_key="tables.id", ondelete="CASCADE")
    number: int = Field(default=0, primary_key=True)
    seat: int
    as_gm: bool = False  # its answer may hold secrets, so it is shown only while they have that seat
    request_id: str | None = None
    question: str
    answer: str | None = None
    lease: float = 0  # a process is answering it until this time


class CardRow(SQLModel, table=True):
    """A change that an answer proposed. It is `open` until the one who asked agrees, and private until then."""

    __tablename__ = "cards"  # pyright: ignore[reportAssignmentType]
    __table_args__ = (
        Index("ix_cards_exchange", "table_id", "exchange"),
        Index("ix_cards_status", "table_id", "status"),
    )

    table_id: str = Field(primary_key=True, foreign_key="tables.id", ondelete="CASCADE")
    number: int = Field(default=0, primary_key=True)
    exchange: int
    seat: int
    proposal: str
    status: CardStatus = Field(default="open", sa_type=String)
    agreed: str = "[]"  # the numbers of the seats that have
    note: str = ""  # who turned it down
    turn: int | None = None  # that applied it
