"""The latest calls to models, and each day's count of tokens. A change to these rows needs a migration."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from sqlalchemy import String, bindparam, delete, insert, update
from sqlalchemy.orm import defer
from sqlmodel import Field, Session, SQLModel, col, select

from .database import TABLE, Part, upsert

KEPT_CALLS = 300
KEPT_DAYS = 31
NO_TABLE, NO_SEAT = "", 0

CallStatus = Literal["running", "done", "cut", "stopped", "failed"]


class CallRow(SQLModel, table=True):
    __tablename__ = "calls"  # pyright: ignore[reportAssignmentType]
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: int | None = Field(default=None, primary_key=True)
    table_id: str | None = Field(default=None, foreign_key="tables.id", ondelete="CASCADE", index=True)
    seat: int | None = None
    turn: int | None = None
    at: float
    role: str
    model: str
    place: str
    status: CallStatus = Field(default="running", sa_type=String)
    seconds: float = 0
    prompt_tokens: int
    reply_tokens: int = 0
    cached_tokens: int = 0
    estimated: bool = True
    error: str = ""
    warning: str = ""
    request: str
    reply: str = "{}"

    @property
    def day(self) -> int:
        return day_of(self.at)


class UseRow(SQLModel, table=True):
    """It outlives its game and its calls, so that neither undo nor the inspector's limit gives tokens back."""

    __tablename__ = "token_use"  # pyright: ignore[reportAssignmentType]

    day: int = Field(primary_key=True)
    table_id: str = Field(primary_key=True)
    seat: int = Field(primary_key=True)
    tokens: int = 0
    calls: int = 0


_USE = select(UseRow).where(UseRow.day == bindparam("on")).order_by(col(UseRow.table_id), col(UseRow.seat))
_TABLES_USE = _USE.where(UseRow.table_id == TABLE)
_COUNT = (
    update(UseRow)
    .where(col(UseRow.day) == bindparam("on"), col(UseRow.table_id) == TABLE, col(UseRow.seat) == bindparam("by"))
    .values(tokens=col(UseRow.tokens) + bindparam("more"), calls=col(UseRow.calls) + bindparam("times"))
)
_BEGIN = insert(CallRow).returning(col(CallRow.id))
_END = update(CallRow).where(col(CallRow.id) == bindparam("call"))
_FORGET = delete(CallRow).where(col(CallRow.id) <= bindparam("call"))


def day_of(moment: float) -> int:
    """Days since 1970, in UTC."""
    return int(moment // 86_400)


class Calls(Part):
    def begin(self, call: CallRow, allow: Callable[[Sequence[UseRow]], None]) -> None:
        """Counts the prompt at once, so that calls made together see each other. `allow` raises to refuse."""
        with self._session() as session:
            # Writing first makes a seat's callers take turns.
            if not _count(session, call, call.prompt_tokens, calls=1):
                key = {"day": call.day, "table_id": call.table_id or NO_TABLE, "seat": call.seat or NO_SEAT}
                session.exec(upsert(self.engine, UseRow).values(**key, tokens=0, calls=0).on_conflict_do_nothing())
                _count(session, call, call.prompt_tokens, calls=1)
                session.exec(delete(UseRow).where(col(UseRow.day) < call.day - KEPT_DAYS))
            allow(_use(session, call.day, call.table_id or NO_TABLE))
            call.id = session.connection().scalar(_BEGIN, call.model_dump(exclude={"id"}))
            session.connection().execute(_FORGET, {"call": (call.id or 0) - KEPT_CALLS})

    def end(self, call: CallRow, changes: dict[str, Any]) -> None:
        with self._session() as session:
            _count(session, call, changes["prompt_tokens"] + changes["reply_tokens"] - call.prompt_tokens, calls=0)
            session.connection().execute(_END, {"call": call.id, **changes})

    def use(self, day: int, table_id: str | None = None) -> Sequence[UseRow]:
        with self._session() as session:
            return _use(session, day, table_id)

    def latest(self, table_id: str | None, before: int | None, limit: int) -> Sequence[CallRow]:
        """Newest first, and without their `request` and `reply`."""
        texts: list[Any] = [CallRow.request, CallRow.reply]
        query = select(CallRow).options(*map(defer, texts)).order_by(col(CallRow.id).desc()).limit(limit)
        query = query if table_id is None else query.where(CallRow.table_id == table_id)
        with self._session() as session:
            return session.exec(query if before is None else query.where(col(CallRow.id) < before)).all()

    def one(self, number: int) -> CallRow | None:
        with self._session() as session:
            return session.get(CallRow, number)


def _use(session: Session, day: int, table_id: str | None) -> Sequence[UseRow]:
    return session.scalars(_USE if table_id is None else _TABLES_USE, {"on": day, "table": table_id}).all()


def _count(session: Session, call: CallRow, tokens: int, calls: int) -> bool:
    theirs = {"on": call.day, "table": call.table_id or NO_TABLE, "by": call.seat or NO_SEAT}
    return session.connection().execute(_COUNT, theirs | {"more": tokens, "times": calls}).rowcount > 0
