"""Runs turns apart from the requests that began them, so that a reload or a lost connection stops nothing."""

import asyncio
import logging
import time
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from ..store import Stale, StoreError, TurnRow
from .errors import PlayError
from .game import Game
from .ledger import Ledger
from .storytellers import Storytellers
from .turn import LEASE_SECONDS, Turn, fresh_lease

log = logging.getLogger(__name__)


def is_running(turn: TurnRow) -> bool:
    return turn.status in ("judging", "narrating")


class Crew:
    def __init__(self, ledger: Ledger, storytellers: Storytellers) -> None:
        self._ledger, self._storytellers = ledger, storytellers
        self._tasks: dict[asyncio.Task[None], tuple[str, int]] = {}

    def turn(self, game: Game, row: TurnRow) -> Turn:
        return Turn(self._ledger, self._storytellers, game, row)

    def start(self, turn: Turn, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(self._work(turn, work))
        self._tasks[task] = turn.row.table_id, turn.row.number
        task.add_done_callback(self._tasks.pop)

    def stop(self, table_id: str, number: int | None = None) -> None:
        """Saves a model's effort on a turn that is gone. Its writes would be dropped anyway."""
        for task, (table, turn) in self._tasks.items():
            if table == table_id and number in (None, turn):
                task.cancel()

    async def finished(self, table_id: str, number: int) -> None:
        """Waits for a turn that this process is working on."""
        tasks = [task for task, turn in self._tasks.items() if turn == (table_id, number)]
        if tasks:
            await asyncio.wait(tasks)

    async def rescue(self, game: Game) -> bool:
        """Ends any of these turns whose process has died, and says whether there was one."""
        mine = set(self._tasks.values())
        lost = [t for t in game.turns if is_running(t) and t.lease < time.time() and (t.table_id, t.number) not in mine]
        for turn in lost:
            await self._end(turn, "The server stopped")
        return bool(lost)

    async def close(self) -> None:
        tasks = list(self._tasks)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _work(self, turn: Turn, work: Coroutine[Any, Any, None]) -> None:
        heartbeat = asyncio.create_task(self._keep_lease(turn.row))
        try:
            await work
        except Stale:
            pass
        except asyncio.CancelledError:
            await self._end(turn.row, "The server stopped")
            raise
        except Exception:
            log.exception("A turn failed")
            with suppress(StoreError):  # then its lease runs out, and the next reader ends it
                await self._end(turn.row, "The server hit a fault (its log has the cause)")
        finally:
            heartbeat.cancel()

    async def _keep_lease(self, row: TurnRow) -> None:
        while True:
            await asyncio.sleep(LEASE_SECONDS / 3)
            with suppress(StoreError):
                await asyncio.to_thread(self._ledger.store.renew, row, fresh_lease())

    async def _end(self, row: TurnRow, cause: str) -> None:
        """Works from what is stored, not from what the worker believed."""
        with suppress(Stale, PlayError):
            game = await self._ledger.recent(row.table_id)
            last = game.turns[-1]
            if last.number == row.number and is_running(last):
                await self.turn(game, last).end_plainly(cause)
