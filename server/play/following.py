"""Following a table live. Everything comes from stored rows, so a reconnect has no gap and no repeat."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Coroutine, Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from .. import metrics
from ..store import CardRow, MessageRow, SeatRow, StoreError, TurnRow
from .counsel.cards import cards_for
from .crew import Crew, is_running
from .errors import PlayError
from .game import Game, is_host
from .inspector import Budget, budget_of
from .logbook import POLL_SECONDS, Logbook
from .party_views import view_message
from .storytellers import Storytellers
from .views import Outlook, Standing, Update, view_standing, view_turn

PRESENT_SECONDS = 45  # since a listener last gave a sign
MAX_STREAMS = 20
IDLE_SECONDS = 30  # how often it looks, when nothing has rung, for someone who has gone without a word

_T = TypeVar("_T")


class Following:
    def __init__(self, logbook: Logbook, storytellers: Storytellers, crew: Crew) -> None:
        self._logbook, self._storytellers, self._crew = logbook, storytellers, crew
        self._store = logbook.store
        self._listeners: dict[tuple[str, int], list[_Seen]] = {}
        self._reads: dict[Hashable, asyncio.Task[Any]] = {}
        self._closing = self._watching = False

    async def follow(self, seat: SeatRow, after: int) -> AsyncGenerator[Update]:
        """All that changes after a revision. It ends with the seat, the game, the server or the database."""
        key, seen = (seat.table_id, seat.number), _Seen(after)
        self._listeners.setdefault(key, []).append(seen)
        metrics.LISTENERS.inc()
        if not (self._watching or self._closing):
            self._watching = True
            self._crew.spawn("", "watch", self._watch())
        try:
            await self._sign(seat, 0, time.time() + PRESENT_SECONDS)
            while not self._closing:
                bell = self._logbook.bell(seat.table_id)
                pulse = await self._shared((bell, "pulse"), partial(self._pulse, seat.table_id))
                if pulse != seen.pulse or seen.running:
                    seen.pulse = pulse
                    if (update := await self._update(seat, seen, bell)) is not None:
                        yield update
                await self._logbook.wait(bell, POLL_SECONDS if seen.running else IDLE_SECONDS)
        except (PlayError, StoreError):
            return
        finally:
            metrics.LISTENERS.dec()
            self._listeners[key].remove(seen)
            if is_last := not self._listeners[key]:
                del self._listeners[key]
            # The request is being cancelled, so its last write is made apart from it.
            self._crew.spawn(seat.table_id, "leave", self._sign(seat, seen.read_to, 0 if is_last else None))

    def check_room(self, seat: SeatRow) -> None:
        if not is_host(seat) and len(self._listeners.get((seat.table_id, seat.number), ())) >= MAX_STREAMS:
            message = f"A seat can follow its table in {MAX_STREAMS} places at once. Close one of them."
            raise PlayError("conflict", "too_many_streams", message)

    async def standing(self, game: Game, seat: SeatRow) -> Standing:
        return _standing(game, seat, Outlook(), *await self._around(game))

    def end(self) -> None:
        self._closing = True
        self._crew.stop("", "watch")
        self._logbook.ring()

    async def _update(self, opened_by: SeatRow, seen: "_Seen", bell: asyncio.Event) -> Update | None:
        read = partial(self._since, opened_by.table_id, seen.revision)
        rows, changed, latest, said = await self._shared((bell, seen.revision), read)
        seat, last, revision = latest.seats.get(opened_by.number), latest.turns[-1], changed.table.revision
        if seat is None or seat.token != opened_by.token:
            raise PlayError("missing", "no_such_seat", "This seat has been given up.")
        messages = [row for row in said if row.is_for(seat)]
        now = _signature(latest), seat.counselled
        is_news = now != seen.signature and (
            seen.signature is not None or revision > seen.revision or len(latest.seats) > 1
        )
        seen.revision, seen.signature, seen.running, seen.read_to = revision, now, is_running(last), last.number
        turns = {turn.number: view_turn(changed, seat, turn) for turn in rows}
        if seat.role != (seen.role or seat.role):  # a new GM has the held story to read, and the question to answer
            turns.setdefault(last.number, view_turn(latest, seat, last))
        seen.role = seat.role
        if not (turns or messages or is_news):
            return None
        around = await self._shared((bell, id(latest), "around"), partial(self._around, latest)) if is_news else None
        return Update(
            revision=revision,
            turns=tuple(turns[number] for number in sorted(turns)),
            messages=tuple(view_message(changed, seat, row) for row in messages),
            standing=around and _standing(latest, seat, seen.outlook, *around),
        )

    async def _shared(self, key: Hashable, read: Callable[[], Coroutine[Any, Any, _T]]) -> _T:
        """A table's listeners wake together, and make one read. Its key has their bell, so none gets an older one."""
        if key not in self._reads:
            self._reads[key] = task = asyncio.create_task(read())
            task.add_done_callback(lambda _: (self._reads.pop(key), task.cancelled() or task.exception()))
        return await asyncio.shield(self._reads[key])

    async def _pulse(self, table_id: str) -> object:
        return await asyncio.to_thread(self._store.reads.pulse, table_id, time.time())

    async def _since(self, table_id: str, revision: int) -> "_Since":
        reads = self._store.reads
        changed = await self._logbook.read(reads.changes, table_id, revision)
        rows, now = changed.turns, changed.table.revision
        if rows and rows[-1].number == changed.table.turns and not rows[-1].undone:
            latest = changed = Game(changed.catalog, replace(changed.snapshot, turns=rows[-1:]))
        else:
            latest = await self._logbook.latest(table_id)
        await self._crew.rescue(latest)
        said = await asyncio.to_thread(reads.messages_since, table_id, revision, now) if now > revision else ()
        return _Since(rows, changed, latest, said)

    async def _around(self, game: Game) -> tuple[Budget | None, Sequence[CardRow]]:
        table_id = game.table.id
        budget = None if game.options.no_story else await budget_of(self._store, self._storytellers, table_id)
        return budget, await asyncio.to_thread(self._store.counsel.waiting, table_id) if game.is_group else ()

    async def _watch(self) -> None:
        """For all the listeners at once: looks for writes that rang no bell here, and says that they are present."""
        known, next_sign = dict[str, int](), time.time() + PRESENT_SECONDS / 3
        try:
            while self._listeners:
                await asyncio.sleep(POLL_SECONDS)
                tables = {table_id for table_id, _ in self._listeners}
                with suppress(StoreError):
                    before, known = known, await asyncio.to_thread(self._store.reads.revisions, tables)
                    for table_id in tables:
                        if table_id not in known or known[table_id] != before.get(table_id):
                            self._logbook.ring(table_id)
                    read_to = {key: max(seen.read_to for seen in each) for key, each in self._listeners.items()}
                    if read_to and time.time() > next_sign:
                        await asyncio.to_thread(self._store.company.stay, read_to, time.time() + PRESENT_SECONDS)
                        next_sign = time.time() + PRESENT_SECONDS / 3
        finally:
            self._watching = False

    async def _sign(self, seat: SeatRow, read_to: int, here_until: float | None) -> None:
        with suppress(StoreError):
            await self._logbook.write(seat.table_id, self._store.company.see, seat, read_to, here_until)


def _standing(
    game: Game, seat: SeatRow, outlook: Outlook, budget: Budget | None, waiting: Sequence[CardRow]
) -> Standing:
    standing = view_standing(game, seat, budget and budget.tellers.model, outlook)
    tokens = budget and budget.allowance(seat)
    can_continue = standing.can_continue and not (tokens and tokens.used_up)
    return standing.but(tokens=tokens, can_continue=can_continue, cards=cards_for(game, seat, waiting))


class _Since(NamedTuple):
    turns: Sequence[TurnRow]  # those that have changed
    changed: Game  # with their rulings
    latest: Game  # with the last turn that stands
    said: Sequence[MessageRow]  # whispers too


class _Seen:
    """What one listener has been sent."""

    def __init__(self, revision: int) -> None:
        self.revision = revision
        self.pulse: object = ()
        self.signature: object = None
        self.outlook = Outlook()
        self.role = ""
        self.running = False
        self.read_to = 0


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
