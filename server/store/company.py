"""Seats, invites and what people say to each other."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sqlalchemy import BindParameter, bindparam, case, delete, tuple_, update
from sqlmodel import col, select

from .database import TABLE, Part, Stale
from .reads import open_declarations
from .rows import InviteRow, MessageRow, SeatRow
from .turns import Busy

_THEIRS = col(SeatRow.table_id) == TABLE, col(SeatRow.number) == bindparam("seat")
_SEAT = select(SeatRow).where(*_THEIRS)
_HOLDER = select(SeatRow).where(SeatRow.token == bindparam("token"))
_TURN: BindParameter[int] = bindparam("turn")
_FURTHER = case((col(SeatRow.read_to) < _TURN, _TURN), else_=SeatRow.read_to)
_SEE = update(SeatRow).where(*_THEIRS).values(read_to=_FURTHER)
# It passes over a seat that is being written, as many are locked at once and waiting could deadlock.
_FREE = select(SeatRow.table_id, SeatRow.number).where(*_THEIRS).with_for_update(skip_locked=True).correlate(None)
_STAY = update(SeatRow).where(tuple_(col(SeatRow.table_id), col(SeatRow.number)).in_(_FREE)).values(read_to=_FURTHER)


class Company(Part):
    def seat(self, table_id: str, number: int) -> SeatRow | None:
        with self._session() as session:
            return session.scalar(_SEAT, {"table": table_id, "seat": number})

    def holder(self, token: str) -> SeatRow | None:
        with self._session() as session:
            return session.scalar(_HOLDER, {"token": token})

    def rearrange(
        self,
        table_id: str,
        change: Callable[[list[SeatRow]], SeatRow],
        event: MessageRow | None = None,
        catalog: str | None = None,
    ) -> SeatRow:
        """`change` sees the seats while no one else can write them, and gives the one that it changed or made.

        Raises `Busy` if the table's world is no longer the `catalog` that a hero was made from.
        """
        with self._changing(table_id, event) as (session, table):
            if catalog not in (None, table.catalog):
                raise Busy
            seats = select(SeatRow).where(SeatRow.table_id == table_id).order_by(col(SeatRow.number))
            seat = change(list(session.exec(seats)))
            session.add(seat)
            return seat

    def drop_declarations(self, table_id: str, hero: str) -> None:
        with self._changing(table_id) as (session, table):
            for row in open_declarations(session, table_id):
                if row.hero == hero:
                    row.sqlmodel_update({"status": "dropped", "revision": table.revision})

    def see(self, seat: SeatRow, read_to: int, here_until: float | None = None) -> None:
        """This is no change to the game, so the revision stays."""
        changes: dict[str, Any] = {"table": seat.table_id, "seat": seat.number, "turn": read_to}
        with self._session() as session:
            session.connection().execute(_SEE, changes | ({} if here_until is None else {"here_until": here_until}))

    def stay(self, read_to: Mapping[tuple[str, int], int], here_until: float) -> None:
        """As `see`, for many seats by their tables and numbers."""
        rows = [{"table": t, "seat": s, "turn": turn, "here_until": here_until} for (t, s), turn in read_to.items()]
        with self._session() as session:
            session.connection().execute(_STAY, rows)

    def post(self, message: MessageRow) -> None:
        same = MessageRow.table_id == message.table_id, MessageRow.request_id == message.request_id
        with self._changing(message.table_id, message) as (session, _):
            if message.request_id is not None and session.exec(select(MessageRow).where(*same)).first():
                raise Stale

    def invite(self, token: str) -> InviteRow | None:
        with self._session() as session:
            return session.get(InviteRow, token)

    def invites(self, table_id: str) -> Sequence[InviteRow]:
        query = select(InviteRow).where(InviteRow.table_id == table_id).order_by(col(InviteRow.made_at))
        with self._session() as session:
            return session.exec(query).all()

    def add_invite(self, invite: InviteRow) -> None:
        with self._changing(invite.table_id) as (session, _):
            session.add(invite)

    def revoke(self, table_id: str, token: str) -> bool:
        theirs = col(InviteRow.table_id) == table_id, col(InviteRow.token) == token
        with self._session() as session:
            return session.exec(delete(InviteRow).where(*theirs)).rowcount > 0
