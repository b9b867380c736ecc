"""A table as it is at one revision."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, false, or_
from sqlmodel import Session, col, select
from sqlmodel.sql.expression import SelectOfScalar

from .database import Part, StoreError
from .rows import OPEN, DeclarationRow, EntryRow, MessageRow, SeatRow, TableRow, TurnRow

PAGE_MESSAGES = 200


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
        query = select(TurnRow).where(TurnRow.table_id == table_id, col(TurnRow.undone) == false())
        query = query.where(TurnRow.number > after)
        if before is not None:
            query = query.where(TurnRow.number < before)
        return self._read(table_id, query.order_by(col(TurnRow.number).desc()).limit(last))

    def changes(self, table_id: str, after: int) -> Snapshot | None:
        """With the turns written since a revision, undone ones too."""
        return self._read(table_id, select(TurnRow).where(TurnRow.table_id == table_id, TurnRow.revision > after))

    def one_turn(self, table_id: str, number: int) -> Snapshot | None:
        return self._read(table_id, select(TurnRow).where(TurnRow.table_id == table_id, TurnRow.number == number))

    def made_by(self, table_id: str, request_id: str) -> TurnRow | DeclarationRow | MessageRow | None:
        with self._session() as session:
            for kind in (TurnRow, DeclarationRow, MessageRow):
                query = select(kind).where(kind.table_id == table_id, kind.request_id == request_id)
                if (row := session.exec(query).first()) is not None:
                    return row
            return None

    def state_before(self, turn: TurnRow) -> str:
        with self._session() as session:
            return session.get_one(EntryRow, (turn.table_id, turn.before)).state

    def pulse(self, table_id: str, now: float) -> tuple[int, frozenset[int]] | None:
        """The revision and the seats that are present: all that a listener needs to know whether to look."""
        query = select(TableRow.revision, SeatRow.number, SeatRow.here_until).join(SeatRow)
        with self._session() as session:
            rows = session.exec(query.where(TableRow.id == table_id)).all()
        return (rows[0][0], frozenset(seat for _, seat, until in rows if until > now)) if rows else None

    def messages_among(self, seat: SeatRow, first: int, before: int | None, revision: int) -> list[MessageRow]:
        """The latest that a seat may see, from a turn up to another."""
        limits = [col(MessageRow.after_turn) >= first, col(MessageRow.revision) <= revision]
        limits += [] if before is None else [col(MessageRow.after_turn) < before]
        latest = col(MessageRow.after_turn).desc(), col(MessageRow.revision).desc()
        with self._session() as session:
            return list(session.exec(_seen_by(seat, *limits).order_by(*latest).limit(PAGE_MESSAGES)))[::-1]

    def messages_since(self, seat: SeatRow, after: int, revision: int) -> Sequence[MessageRow]:
        query = _seen_by(seat, col(MessageRow.revision) > after, col(MessageRow.revision) <= revision)
        with self._session() as session:
            return session.exec(query.order_by(col(MessageRow.revision))).all()

    def _read(self, table_id: str, turns_query: SelectOfScalar[TurnRow]) -> Snapshot | None:
        with self._session() as session:
            # These reads share no snapshot, so a write that lands between them means reading again.
            seen = None
            while (table := session.get(TableRow, table_id)) is not None:
                if table.revision == seen:
                    raise StoreError(f"the game {table_id} is damaged: its state is missing")
                seen = table.revision
                turns: list[TurnRow] = sorted(session.exec(turns_query), key=lambda turn: turn.number)
                rulings = _rulings(session, table_id, turns)
                seats = session.exec(select(SeatRow).where(SeatRow.table_id == table_id).order_by(col(SeatRow.number)))
                seats = seats.all()
                declared = open_declarations(session, table_id)
                current = select(EntryRow.state).join(TableRow).where(TableRow.id == table_id)
                current = current.where(EntryRow.revision == table.head, TableRow.revision == table.revision)
                if (state := session.exec(current).first()) is not None:
                    return Snapshot(table, state, turns, rulings, seats, declared)
                session.expunge_all()
            return None


def open_declarations(session: Session, table_id: str) -> list[DeclarationRow]:
    query = select(DeclarationRow).where(col(DeclarationRow.status).in_(OPEN), DeclarationRow.table_id == table_id)
    return sorted(session.exec(query), key=lambda row: row.number)


def _rulings(session: Session, table_id: str, turns: Sequence[TurnRow]) -> dict[int, list[str]]:
    rulings: defaultdict[int, list[str]] = defaultdict(list)
    entries = select(EntryRow.turn, EntryRow.revision, EntryRow.rulings).where(EntryRow.table_id == table_id)
    entries = entries.where(col(EntryRow.turn).in_([turn.number for turn in turns]))
    for number, _, text in sorted(session.exec(entries)) if turns else ():
        rulings[number].append(text)
    return rulings


def _seen_by(seat: SeatRow, *limits: ColumnElement[bool]) -> SelectOfScalar[MessageRow]:
    theirs = or_(col(MessageRow.audience) == "", col(MessageRow.audience).contains(f" {seat.number} "))
    return select(MessageRow).where(MessageRow.table_id == seat.table_id, theirs, *limits)
