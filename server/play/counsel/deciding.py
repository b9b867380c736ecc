"""Agreeing to a card, or turning it down. With the last word that it needs, it becomes a turn."""

import asyncio
from typing import Any

from ....engine import Declaration, Deed, Refusal
from ....engine.words.plain import sentence
from ...store import Busy, CardRow, SeatRow, Stale, TurnRow
from ..conductor import Conductor, new_turn
from ..errors import PlayError, moved_on, not_yours
from ..game import Game, is_in_charge
from ..logbook import Logbook
from ..records import Said
from ..turns import Turns, busy
from ..undoing import Undoing
from .cards import AGREED, CardView, awaited, cards_for, has_a_say, has_lapsed, view_card
from .findings import Proposal
from .proposals import tried

MAX_WAITING = 5  # of one seat's


class Deciding:
    def __init__(self, logbook: Logbook, conductor: Conductor, turns: Turns, undoing: Undoing) -> None:
        self._logbook, self._crew, self._turns, self._undoing = logbook, conductor.crew, turns, undoing
        self._store = logbook.store.counsel

    async def agree(self, seat: SeatRow, number: int) -> CardView:
        """Agreeing twice is agreeing once."""
        game, row = await self._card(seat, number)
        if row.status == "applied":
            return await self._view(game, seat, row)
        proposal, agreed = Proposal.model_validate_json(row.proposal), {*AGREED.validate_json(row.agreed), seat.number}
        if row.status == "declined":
            raise PlayError("conflict", "card_closed", f"That card is closed. {row.note}")
        if has_lapsed(game, proposal):
            raise moved_on()
        await asyncio.to_thread(_check, game, game.snapshot.seats[row.seat - 1], proposal, agreed)
        if row.status == "open" and awaited(game, proposal, agreed):
            await self._check_room(game, seat)
        changes = {"status": "applied", "agreed": AGREED.dump_json(sorted(agreed)).decode()}
        try:
            if awaited(game, proposal, agreed):
                row = await self._write(row, changes | {"status": "waiting"})
            elif proposal.command is None:
                await self._undoing.undo(seat, proposal.undoes)
                row = await self._write(row, changes)
            else:
                row = await self._play(game, row, proposal, changes)
        except (Stale, Busy, PlayError) as error:
            _, now = await self._card(seat, number)
            if now.status == "applied":  # by a copy of this request, or by someone else's word
                return await self._view(game, seat, now)
            if isinstance(error, PlayError):
                raise
            raise (busy(game) if isinstance(error, Busy) else moved_on()) from None
        return await self._view(game, seat, row)

    async def decline(self, seat: SeatRow, number: int) -> CardView:
        game, row = await self._card(seat, number)
        if row.status == "applied":
            raise PlayError("conflict", "card_closed", "That card has been applied. Undo takes it back.")
        note = "It was set aside." if seat.number == row.seat else f"{seat.name} turned it down."
        try:
            row = row if row.status == "declined" else await self._write(row, {"status": "declined", "note": note})
        except Stale:
            raise moved_on() from None
        return await self._view(game, seat, row)

    async def latest(self, seat: SeatRow) -> int:
        """The card that `/agree` means: one that others wait on, or else the first in their last answer."""
        game, table = await self._turns.current(seat), seat.table_id
        asked_of_them = cards_for(game, seat, await asyncio.to_thread(self._store.waiting, table))
        last = [each.number for each in await asyncio.to_thread(self._store.exchanges, seat, 1)]
        own = (
            row
            for row in await asyncio.to_thread(self._store.cards_of, table, last)
            if row.status in ("open", "waiting")
        )
        if (card := next(iter((*asked_of_them, *own)), None)) is None:
            raise PlayError("conflict", "nothing_asked", "No card is waiting. Ask for a change with /ask.")
        return card.number

    async def _check_room(self, game: Game, seat: SeatRow) -> None:
        rows = await asyncio.to_thread(self._store.waiting, seat.table_id)
        if (
            sum(view_card(game, seat, row).status == "waiting" for row in rows if row.seat == seat.number)
            >= MAX_WAITING
        ):
            message = f"{MAX_WAITING} of your cards are waiting, which is the limit. Take one back, or wait for a word."
            raise PlayError("conflict", "too_many_cards", message)

    async def _play(self, game: Game, row: CardRow, proposal: Proposal, changes: dict[str, Any]) -> CardRow:
        assert proposal.command is not None
        asker, command = game.snapshot.seats[row.seat - 1], proposal.command
        line = f"Agreed: {proposal.title}" if proposal.hero else ""
        opened = new_turn(row.table_id, [Said(seat=asker.number, hero=None, name=asker.name, line=line, by="gm")])
        row = await self._write(row, changes, opened, game.table.head)
        turn, deed = self._crew.turn(game, opened), Deed(command=command, title=proposal.title)
        self._crew.start(
            turn, turn.resolve([Declaration(who=proposal.hero or getattr(command, "who", ""), deeds=(deed,))])
        )
        return row

    async def _write(
        self, row: CardRow, changes: dict[str, Any], turn: TurnRow | None = None, head: int = 0
    ) -> CardRow:
        return await self._logbook.write(row.table_id, self._store.decide, row, changes, turn, head)

    async def _card(self, seat: SeatRow, number: int) -> tuple[Game, CardRow]:
        game, row = await self._turns.current(seat), await asyncio.to_thread(self._store.card, seat.table_id, number)
        if seat.role == "spectator" and not is_in_charge(seat):
            raise not_yours("You are watching this game, and have no say in a card.")
        if row is None or not has_a_say(game, seat, row):
            raise PlayError("missing", "no_such_card", "You have no such card.")
        return game, row

    async def _view(self, game: Game, seat: SeatRow, row: CardRow) -> CardView:
        undone = await asyncio.to_thread(self._store.undone, row.table_id, [row.turn or 0])
        return view_card(game, seat, row, undone)


def _check(game: Game, asker: SeatRow, proposal: Proposal, agreed: set[int]) -> None:
    """The game, the seats and the table's settings may all have changed since the card was shown."""
    command = proposal.command
    if command is None:
        return
    if asker.left or (asker.role != "gm" and (proposal.hero is None or proposal.hero != game.hero_of(asker))):
        raise PlayError("conflict", "card_closed", f"{asker.name} no longer has the seat that this card was for.")
    in_charge = (seat for seat in game.seats.values() if is_in_charge(seat) and seat.number in agreed)
    if command.do == "gift" and command.waived and not any(in_charge) and not awaited(game, proposal, agreed):
        command = command.but(waived=False)
    result = tried(game, command, proposal.hero)
    if isinstance(result, Refusal):
        raise PlayError("conflict", result.code, f"That no longer holds. {sentence(result.sentence)}")
    if command.do == "learn" and result[:1] != proposal.lines[:1]:
        raise PlayError("conflict", "moved_on", "That rank has been reached since. Ask again for the next.")
