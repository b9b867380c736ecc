"""Links that let someone take a seat, until the host revokes them."""

import asyncio
import time

from ...engine.record import Record
from ..store import InviteRow, SeatRow
from ..store.rows import Role
from ..views import SheetView
from .address import Address
from .errors import PlayError, dropping_late_writes
from .game import need_host, ready_of
from .logbook import Logbook
from .seats import new_token
from .worlds import view_heroes

MAX_INVITES = 20


class InviteView(Record):
    token: str
    role: Role
    url: str
    warning: str | None  # why the link would not reach a friend


class Invitation(Record):
    """What someone who holds an invite may know before they join."""

    table: str
    title: str
    world: str
    role: Role
    names: tuple[str, ...]
    heroes: tuple[SheetView, ...]
    taken: tuple[str, ...]  # ready heroes whom someone plays already


class Invites:
    def __init__(self, logbook: Logbook, address: Address) -> None:
        self._logbook, self._address, self._store = logbook, address, logbook.store.company

    async def all(self, seat: SeatRow, reached_at: str) -> list[InviteView]:
        """Until the host gives a public address, links use the one at which they reached the server."""
        need_host(seat, "see the invites")
        origin = await self._address.public() or reached_at
        return [
            InviteView(
                token=row.token, role=row.role, url=f"{origin}/join/{row.token}", warning=self._address.warning(origin)
            )
            for row in await asyncio.to_thread(self._store.invites, seat.table_id)
        ]

    async def make(self, seat: SeatRow, role: Role, reached_at: str) -> InviteView:
        need_host(seat, "invite people")
        if len(await self.all(seat, reached_at)) >= MAX_INVITES:
            raise PlayError(
                "conflict", "too_many", f"A table has {MAX_INVITES} invites at most. One can be used by many."
            )
        row = InviteRow(token=new_token(), table_id=seat.table_id, role=role, made_at=time.time())
        with dropping_late_writes():
            await asyncio.to_thread(self._store.add_invite, row)
        return next(view for view in await self.all(seat, reached_at) if view.token == row.token)

    async def revoke(self, seat: SeatRow, token: str) -> None:
        """Those who came in by it keep their seats."""
        need_host(seat, "revoke an invite")
        if not await asyncio.to_thread(self._store.revoke, seat.table_id, token):
            raise _no_such_invite()

    async def find(self, token: str) -> InviteRow:
        row = await asyncio.to_thread(self._store.invite, token)
        if row is None:
            raise _no_such_invite()
        return row

    async def view(self, invite: InviteRow) -> Invitation:
        game = await self._logbook.latest(invite.table_id)
        return Invitation(
            table=game.table.id,
            title=game.table.title,
            world=game.table.world_name,
            role=invite.role,
            names=tuple(seat.name for seat in game.seats.values()),
            heroes=view_heroes(game.world) if invite.role == "player" else (),
            taken=tuple(ready_of(game, seat) or "" for seat in game.players.values()),
        )


def _no_such_invite() -> PlayError:
    return PlayError(
        "missing", "no_such_invite", "This invite has been revoked, or was not copied whole. Ask the host for another."
    )
