"""Runs work apart from the requests that began it, so that a reload or a lost connection stops nothing."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine, Generator
from contextlib import contextmanager, suppress
from typing import Any

from .. import metrics
from ..store import Stale, StoreError, TurnRow
from ..storyteller.moment import HISTORY_STEP
from .errors import PlayError
from .game import Game
from .summaries import write_up
from .turn import LEASE_SECONDS, Backstage, Turn, fresh_lease

log = logging.getLogger(__name__)

Job = int | str  # a turn's number, or a name
JUDGING = "declaration"  # and its number


def is_running(turn: TurnRow) -> bool:
    return turn.status in ("judging", "narrating")


@contextmanager
def keeping_lease(renew: Callable[[float], None]) -> Generator[None]:
    async def beat() -> None:
        while True:
            await asyncio.sleep(LEASE_SECONDS / 3)
            with suppress(StoreError):
                await asyncio.to_thread(renew, fresh_lease())

    heartbeat = asyncio.create_task(beat())
    try:
        yield
    finally:
        heartbeat.cancel()


class Crew:
    def __init__(self, backstage: Backstage, after_turn: Callable[[str], Awaitable[object]]) -> None:
        self._backstage, self._logbook, self._after_turn = backstage, backstage.logbook, after_turn
        self._tasks: dict[asyncio.Task[None], tuple[str, Job]] = {}

    def turn(self, game: Game, row: TurnRow) -> Turn:
        return Turn(self._backstage, game, row)

    def check_room(self) -> None:
        """A process that took every line would finish none of them in time."""
        in_hand = sum(isinstance(job, int) or job.startswith(JUDGING) for _, job in self._tasks.values())
        if in_hand >= self._backstage.turns_at_once:
            message = "The server has all the turns that it can take. Nothing was paid: send it again in a moment."
            raise PlayError("overloaded", "too_many_turns", message)

    def start(self, turn: Turn, work: Coroutine[Any, Any, None]) -> None:
        self.spawn(turn.row.table_id, turn.row.number, self._work(turn, work))

    def spawn(self, table_id: str, job: Job, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks[task] = table_id, job
        task.add_done_callback(self._tasks.pop)

    def summarise_if_due(self, turn: TurnRow) -> None:
        """Call it when a turn has been told."""
        job, stage = (turn.table_id, "scribe"), self._backstage
        if turn.number % HISTORY_STEP == 0 and job not in self._tasks.values():
            self.spawn(*job, write_up(stage.logbook, stage.storytellers, stage.recall, turn.table_id, turn.number))

    def stop(self, table_id: str, job: Job | None = None) -> None:
        """Saves a model's effort on what is gone. Its writes would be dropped anyway."""
        for task, (table, each) in self._tasks.items():
            if table == table_id and job in (None, each):
                task.cancel()

    def is_at_work(self, table_id: str) -> bool:
        return any(table == table_id for table, _ in self._tasks.values())

    async def finished(self, table_id: str, job: Job) -> None:
        """Waits for what this process is working on."""
        tasks = [task for task, each in self._tasks.items() if each == (table_id, job)]
        if tasks:
            await asyncio.wait(tasks)

    async def rescue(self, game: Game) -> bool:
        """Ends any of these turns whose process has died, and says whether there was one."""
        mine = set(self._tasks.values())
        lost = [t for t in game.turns if is_running(t) and t.lease < time.time() and (t.table_id, t.number) not in mine]
        for turn in lost:
            await self._close(turn, "The server stopped")
        return bool(lost)

    async def idle(self) -> None:
        while self._tasks:
            await asyncio.wait(list(self._tasks))

    async def close(self) -> None:
        while tasks := [task for task in self._tasks if not task.done()]:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _work(self, turn: Turn, work: Coroutine[Any, Any, None]) -> None:
        try:
            with (
                keeping_lease(lambda lease: self._logbook.store.turns.renew(turn.row, lease)),
                metrics.TURNS_AT_WORK.track_inprogress(),
                metrics.TURN_SECONDS.time(),
            ):
                await work
        except Stale:
            pass
        except asyncio.CancelledError:
            await self._end(turn.row, "The server stopped")
            raise
        except Exception as error:
            log.exception("A turn failed", extra={"table": turn.row.table_id, "turn": turn.row.number})
            metrics.FAILED_TURNS.inc()
            fault = "The database failed" if isinstance(error, StoreError) else "The server hit a fault"
            await self._end(turn.row, f"{fault} (the log has the cause)")
            return
        self.summarise_if_due(turn.row)
        if len(turn.game.snapshot.seats) > 1 or turn.game.is_group:
            await self._after_turn(turn.row.table_id)

    async def _end(self, row: TurnRow, cause: str) -> None:
        with suppress(StoreError):  # then its lease runs out, and the next reader ends it
            await self._close(row, cause)

    async def _close(self, row: TurnRow, cause: str) -> None:
        """Works from what is stored, not from what the worker believed."""
        with suppress(Stale, PlayError):
            game = await self._logbook.recent(row.table_id)
            last = game.turns[-1]
            if last.number == row.number and is_running(last):
                await self.turn(game, last).end_plainly(cause)
