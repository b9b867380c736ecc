"""A table as it is at one revision."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, bindparam, false, or_
from sqlmodel import Session, col, select
from sqlmodel.sql.expression import SelectOfScalar

from .database import TABLE, Part, StoreError
from .rows import OPEN, DeclarationRow, EntryRow, MessageRow, SeatRow, TableRow, TurnRow

PAGE_MESSAGES = 200
_NO_END = 2**31 - 1

_TABLE = select(TableRow).where(TableRow.id == TABLE)
_TURNS = select(TurnRow).where(TurnRow.table_id == TABLE)
STANDING = _TURNS.where(col(TurnRow.undone) == false()).order_by(col(TurnRow.number).desc())
_BETWEEN = STANDING.where(col(TurnRow.number) > bindparam("after"), col(TurnRow.number) < bindparam("before"))
_LATEST = _BETWEEN.limit(bindparam("last"))
_CHANGED = _TURNS.where(col(TurnRow.revision) > bindparam("after"))
_NUMBERED = _TURNS.where(col(TurnRow.number) == bindparam("number"))
_SEATS = select(SeatRow).where(SeatRow.table_id == TABLE).order_by(col(SeatRow.number))
_DECLARED = select(DeclarationRow).where(col(DeclarationRow.status).in_(OPEN), DeclarationRow.table_id == TABLE)
_STATE = (
    select(EntryRow.state)
    .join(TableRow)
    .where(TableRow.id == TABLE, EntryRow.revision == bindparam("head"), TableRow.revision == bindparam("revision"))
)
_RULINGS = select(EntryRow.turn, EntryRow.revision, EntryRow.rulings).where(
    EntryRow.table_id == TABLE, col(EntryRow.turn).in_(bindparam("turns", expanding=True))
)
_PULSE = select(TableRow.revision, SeatRow.number, SeatRow.here_until).join(SeatRow).where(TableRow.id == TABLE)
_SAID = (
    select(MessageRow)
    .where(MessageRow.table_id == TABLE, col(MessageRow.revision) > bindparam("after"))
    .where(col(MessageRow.revision) <= bindparam("to"))
    .order_by(col(MessageRow.revision))
)
MADE_BY = {
    kind: select(kind).where(kind.table_id == TABLE, kind.request_id == bindparam("request"))
    for kind in (TurnRow, DeclarationRow, MessageRow)
}


@dataclass(frozen=True)
class Snapshot:
    table: TableRow
    state: str
    turns: Sequence[TurnRow]  # oldest first
    rulings: Mapping[int, Sequence[str]]  # by turn, one for each of its entries
    seats: Sequence[SeatRow]  # also of those who have left
    declarations: Sequence[DeclarationRow]  # those not yet played


class Reads(Part):
    def snapshot(self, table_id: str, *, last: int, before: int | None = None, after: int = 0) -> Snapshot | None:
        """With the `last` turns that stand, of those between two turns."""
        return self._read(table_id, _LATEST, after=after, before=_NO_END if before is None else before, last=last)

    def changes(self, table_id: str, after: int) -> Snapshot | None:
        """With the turns written since a revision, undone ones too."""
        return self._read(table_id, _CHANGED, after=after)

    def one_turn(self, table_id: str, number: int) -> Snapshot | None:
        return self._read(table_id, _NUMBERED, number=number)

    def made_by(self, table_id: str, request_id: str) -> TurnRow | DeclarationRow | MessageRow | None:
        with self._session() as session:
            for query in MADE_BY.values():
                if (row := session.scalar(query, {"table": table_id, "request": request_id})) is not None:
                    return row
            return None

    def revisions(self, table_ids: Collection[str]) -> dict[str, int]:
        with self._session() as session:
            return dict(
                session.exec(select(TableRow.id, TableRow.revision).where(col(TableRow.id).in_(table_ids))).all()
            )

    def state_before(self, turn: TurnRow) -> str:
        with self._session() as session:
            return session.get_one(EntryRow, (turn.table_id, turn.before)).state

    def pulse(self, table_id: str, now: float) -> tuple[int, frozenset[int]] | None:
        """The revision and the seats that are present: all that a listener needs to know whether to look."""
        with self._session() as session:
            rows = session.exec(_PULSE, params={"table": table_id}).all()
        return (rows[0][0], frozenset(seat for _, seat, until in rows if until > now)) if rows else None

    def messages_among(self, seat: SeatRow, first: int, before: int | None, revision: int) -> list[MessageRow]:
        """The latest that a seat may see, from a turn up to another."""
        limits = [col(MessageRow.after_turn) >= first, col(MessageRow.revision) <= revision]
        limits += [] if before is None else [col(MessageRow.after_turn) < before]
        latest = col(MessageRow.after_turn).desc(), col(MessageRow.revision).desc()
        with self._session() as session:
            return list(session.exec(_seen_by(seat, *limits).order_by(*latest).limit(PAGE_MESSAGES)))[::-1]

    def messages_since(self, table_id: str, after: int, revision: int) -> Sequence[MessageRow]:
        """Whispers too."""
        with self._session() as session:
            return session.scalars(_SAID, {"table": table_id, "after": after, "to": revision}).all()

    def _read(self, table_id: str, turns_query: SelectOfScalar[TurnRow], **limits: int) -> Snapshot | None:
        with self._session() as session:
            # These reads share no snapshot, so a write that lands between them means reading again.
            seen, here = None, {"table": table_id}
            while (table := session.scalar(_TABLE, here)) is not None:
                if table.revision == seen:
                    raise StoreError(f"the game {table_id} is damaged: its state is missing")
                seen = table.revision
                turns = sorted(session.scalars(turns_query, here | limits), key=lambda turn: turn.number)
                rulings, seats = _rulings(session, table_id, turns), session.scalars(_SEATS, here).all()
                declared = open_declarations(session, table_id)
                if (state := session.scalar(_STATE, here | {"head": table.head, "revision": seen})) is not None:
                    return Snapshot(table, state, turns, rulings, seats, declared)
                session.expunge_all()
            return None


def open_declarations(session: Session, table_id: str) -> list[DeclarationRow]:
    return sorted(session.scalars(_DECLARED, {"table": table_id}), key=lambda row: row.number)


def _rulings(session: Session, table_id: str, turns: Sequence[TurnRow]) -> dict[int, list[str]]:
    rulings: defaultdict[int, list[str]] = defaultdict(list)
    theirs = {"table": table_id, "turns": [turn.number for turn in turns]}
    for number, _, text in sorted(session.exec(_RULINGS, params=theirs)) if turns else ():
        rulings[number].append(text)
    return rulings


def _seen_by(seat: SeatRow, *limits: ColumnElement[bool]) -> SelectOfScalar[MessageRow]:
    theirs = or_(col(MessageRow.audience) == "", col(MessageRow.audience).contains(f" {seat.number} "))
    return select(MessageRow).where(MessageRow.table_id == seat.table_id, theirs, *limits)
