"""Questions to the table-talk GM, their answers, and the cards that wait to be agreed to."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import false, func, true, update
from sqlmodel import Session, col, select

from .counsel_rows import CardRow, ExchangeRow
from .database import Part, Stale
from .rows import SeatRow, TableRow, TurnRow
from .turns import Busy, open_turn


class Counsel(Part):
    def ask(self, row: ExchangeRow, now: float) -> ExchangeRow:
        """Gives the row that stands for its request id. Raises `Busy` while their last question is being answered."""
        own = select(ExchangeRow).where(ExchangeRow.table_id == row.table_id, ExchangeRow.seat == row.seat)
        with self._changing(row.table_id) as (session, table):
            if row.request_id and (first := session.exec(own.where(ExchangeRow.request_id == row.request_id)).first()):
                return first
            last = session.exec(own.order_by(col(ExchangeRow.number).desc()).limit(1)).first()
            if last is not None and last.answer is None and last.lease > now:
                raise Busy
            row.number = table.revision
            session.add(row)
            _tell(session, table, row.seat)
            return row

    def renew(self, row: ExchangeRow, lease: float) -> None:
        with self._session() as session:
            session.exec(update(ExchangeRow).where(*_is(row)).values(lease=lease))

    def answer(self, row: ExchangeRow, answer: str, proposals: Sequence[str] = ()) -> None:
        """Raises `Stale` if it has an answer already."""
        with self._changing(row.table_id) as (session, table):
            unanswered = update(ExchangeRow).where(*_is(row), col(ExchangeRow.answer).is_(None))
            if not session.exec(unanswered.values(answer=answer)).rowcount:
                raise Stale
            last = session.exec(select(func.max(CardRow.number)).where(CardRow.table_id == table.id)).one() or 0
            for number, text in enumerate(proposals, last + 1):
                session.add(
                    CardRow(table_id=table.id, number=number, exchange=row.number, seat=row.seat, proposal=text)
                )
            _tell(session, table, row.seat)

    def exchanges(self, seat: SeatRow, limit: int, before: int | None = None) -> list[ExchangeRow]:
        """A seat's latest, oldest first."""
        query = select(ExchangeRow).where(ExchangeRow.table_id == seat.table_id, ExchangeRow.seat == seat.number)
        query = query if seat.role == "gm" else query.where(col(ExchangeRow.as_gm) == false())
        query = query if before is None else query.where(ExchangeRow.number < before)
        with self._session() as session:
            return list(session.exec(query.order_by(col(ExchangeRow.number).desc()).limit(limit)))[::-1]

    def cards_of(self, table_id: str, exchanges: Collection[int]) -> list[CardRow]:
        return self._cards(table_id, col(CardRow.exchange).in_(exchanges))

    def waiting(self, table_id: str) -> list[CardRow]:
        return self._cards(table_id, col(CardRow.status) == "waiting")

    def card(self, table_id: str, number: int) -> CardRow | None:
        with self._session() as session:
            return session.get(CardRow, (table_id, number))

    def undone(self, table_id: str, turns: Collection[int]) -> set[int]:
        query = select(TurnRow.number).where(TurnRow.table_id == table_id, col(TurnRow.number).in_(turns))
        with self._session() as session:
            return set(session.exec(query.where(col(TurnRow.undone) == true())))

    def decide(self, seen: CardRow, changes: dict[str, Any], turn: TurnRow | None = None, head: int = 0) -> CardRow:
        """Changes a card that is still as it was seen. Its turn opens in the same transaction, so it applies once."""
        with self._changing(seen.table_id) as (session, table):
            row = session.get_one(CardRow, (table.id, seen.number))
            if (row.status, row.agreed) != (seen.status, seen.agreed) or (turn is not None and table.head != head):
                raise Stale
            if turn is not None:
                open_turn(session, table, turn)
                row.turn = turn.number
            _tell(session, table, None)
            return row.sqlmodel_update(changes)

    def _cards(self, table_id: str, which: Any) -> list[CardRow]:
        with self._session() as session:
            rows = session.exec(select(CardRow).where(CardRow.table_id == table_id, which))
            return sorted(rows, key=lambda row: row.number)


def _is(row: ExchangeRow) -> tuple[Any, Any]:
    return col(ExchangeRow.table_id) == row.table_id, col(ExchangeRow.number) == row.number


def _tell(session: Session, table: TableRow, seat: int | None) -> None:
    """So that the seat's stream has news. With no seat, everyone's."""
    seats = update(SeatRow).where(col(SeatRow.table_id) == table.id).values(counselled=table.revision)
    session.exec(seats if seat is None else seats.where(col(SeatRow.number) == seat))
