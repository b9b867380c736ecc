"""Following a table live. Everything comes from stored rows, so a reconnect has no gap and no repeat."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncGenerator
from contextlib import suppress

from .. import metrics
from ..store import SeatRow, StoreError
from .counsel.cards import cards_for
from .crew import Crew, is_running
from .errors import PlayError
from .game import Game
from .inspector import allowance
from .ledger import Ledger
from .party_views import view_message
from .storytellers import Storytellers
from .views import Standing, Update, view_standing, view_turn

PRESENT_SECONDS = 45  # since a listener last gave a sign


class Following:
    def __init__(self, ledger: Ledger, storytellers: Storytellers, crew: Crew) -> None:
        self._ledger, self._storytellers, self._crew = ledger, storytellers, crew
        self._store = ledger.store
        self._listeners = Counter[tuple[str, int]]()
        self._closing = False

    async def follow(self, seat: SeatRow, after: int) -> AsyncGenerator[Update]:
        """All that changes after a revision. It ends with the seat, the game, the server or the database."""
        key, seen = (seat.table_id, seat.number), _Seen(after)
        self._listeners[key] += 1
        metrics.LISTENERS.inc()
        try:
            while not self._closing:
                if time.time() > seen.next_sign:
                    await self._sign(seat, seen.read_to, time.time() + PRESENT_SECONDS)
                    seen.next_sign = time.time() + PRESENT_SECONDS / 3
                bell = self._ledger.bell(seat.table_id)
                pulse = await asyncio.to_thread(self._store.reads.pulse, seat.table_id, time.time())
                if pulse != seen.pulse or seen.running:
                    seen.pulse = pulse
                    if (update := await self._update(seat, seen)) is not None:
                        yield update
                await self._ledger.wait(bell)
        except (PlayError, StoreError):
            return
        finally:
            metrics.LISTENERS.dec()
            self._listeners[key] -= 1
            self._listeners += Counter()  # drops those at zero
            # The request is being cancelled, so its last write is made apart from it.
            self._crew.spawn(
                seat.table_id, "leave", self._sign(seat, seen.read_to, None if self._listeners[key] else 0)
            )

    async def standing(self, game: Game, seat: SeatRow) -> Standing:
        connection = tokens = None
        if not game.options.no_story:
            connection = await self._storytellers.connection()
            tokens = await allowance(self._store, self._storytellers, seat)
        waiting = await asyncio.to_thread(self._store.counsel.waiting, seat.table_id) if game.is_group else ()
        standing = view_standing(game, seat, connection.model if connection else None)
        return standing.but(tokens=tokens, cards=cards_for(game, seat, waiting))

    def end(self) -> None:
        self._closing = True
        self._ledger.ring()

    async def _update(self, opened_by: SeatRow, seen: "_Seen") -> Update | None:
        reads, table_id = self._store.reads, opened_by.table_id
        changed = await self._ledger.read(reads.changes, table_id, seen.revision)
        latest = await self._ledger.read(reads.snapshot, table_id, last=1)
        seat, last, revision = latest.seats.get(opened_by.number), latest.turns[-1], changed.table.revision
        if seat is None or seat.token != opened_by.token:
            raise PlayError("missing", "no_such_seat", "This seat has been given up.")
        await self._crew.rescue(latest)
        messages = (
            await asyncio.to_thread(reads.messages_since, seat, seen.revision, revision)
            if revision > seen.revision
            else ()
        )
        now = _signature(latest), seat.counselled
        is_news = now != seen.signature and (
            seen.signature is not None or revision > seen.revision or len(latest.seats) > 1
        )
        seen.revision, seen.signature, seen.running, seen.read_to = revision, now, is_running(last), last.number
        turns = {turn.number: view_turn(changed, seat, turn) for turn in changed.turns}
        if seat.role != (seen.role or seat.role):  # a new GM has the held story to read, and the question to answer
            turns.setdefault(last.number, view_turn(latest, seat, last))
        seen.role = seat.role
        if not (turns or messages or is_news):
            return None
        return Update(
            revision=revision,
            turns=tuple(turns[number] for number in sorted(turns)),
            messages=tuple(view_message(changed, seat, row) for row in messages),
            standing=await self.standing(latest, seat) if is_news else None,
        )

    async def _sign(self, seat: SeatRow, read_to: int, here_until: float | None) -> None:
        with suppress(StoreError):
            await self._ledger.write(seat.table_id, self._store.company.see, seat, read_to, here_until)


class _Seen:
    """What one listener has been sent."""

    def __init__(self, revision: int) -> None:
        self.revision = revision
        self.pulse: object = ()
        self.signature: object = None
        self.role = ""
        self.running = False
        self.read_to = 0
        self.next_sign = 0.0


def _signature(game: Game) -> object:
    """All that the standing is made from, so that it is not worked out again for each word of a narration."""
    table, last, now = game.table, game.turns[-1], time.time()
    return (
        (table.head, table.options, table.deadline),
        (last.number, last.status, last.asking, last.held, last.undo_asked, last.teller),
        None if is_running(last) else last.narration,
        [(s.number, s.name, s.role, s.hero, s.choices, s.here_until > now) for s in game.seats.values()],
        [(row.number, row.revision) for row in game.snapshot.declarations],
    )
