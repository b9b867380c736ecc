"""The store as the use cases see it: off the event loop, with worlds parsed once, and able to wait for news."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from typing import ParamSpec, TypeVar
from weakref import WeakValueDictionary

from ...engine import World
from ..store import Snapshot, Store
from .errors import no_such_table
from .game import Game

RECENT_TURNS = 12
# Word of another process's writes may not come, so listeners also look this often.
POLL_SECONDS = 2

_P = ParamSpec("_P")
_T = TypeVar("_T")


def written_out(world: World) -> tuple[str, str]:
    """As a table pins it: its digest, and its text."""
    return sha256(world.as_json.encode()).hexdigest(), world.as_json


class Logbook:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.world = lru_cache(maxsize=16)(self._parse_world)
        self._in_hand: WeakValueDictionary[str, World] = WeakValueDictionary()
        self._bells: WeakValueDictionary[str, asyncio.Event] = WeakValueDictionary()

    def pin(self, world: World) -> tuple[str, str]:
        """As `written_out`. While the world is in memory, its tables use it and not a second copy."""
        digest, text = written_out(world)
        self._in_hand[digest] = world
        return digest, text

    async def read(self, query: Callable[_P, Snapshot | None], *args: _P.args, **kwargs: _P.kwargs) -> Game:
        def fetch() -> Game:
            snapshot = query(*args, **kwargs)
            if snapshot is None:
                raise no_such_table()
            return Game(self.world(snapshot.table.catalog), snapshot)

        return await asyncio.to_thread(fetch)

    async def recent(self, table_id: str) -> Game:
        return await self.read(self.store.reads.snapshot, table_id, last=RECENT_TURNS)

    async def latest(self, table_id: str) -> Game:
        """With its last turn alone."""
        return await self.read(self.store.reads.snapshot, table_id, last=1)

    async def write(self, table_id: str, change: Callable[_P, _T], *args: _P.args, **kwargs: _P.kwargs) -> _T:
        def change_and_tell() -> _T:
            result = change(*args, **kwargs)
            self.store.news.send(table_id)
            return result

        result = await asyncio.to_thread(change_and_tell)
        self.ring(table_id)
        return result

    def hear_others(self) -> None:
        """From now on, another process's writes ring the bells here too, where the database can pass word on."""
        loop = asyncio.get_running_loop()
        self.store.news.listen(lambda table_id: loop.call_soon_threadsafe(self.ring, table_id))

    def bell(self, table_id: str) -> asyncio.Event:
        """Set by the table's next write. Take it before reading, so that no write falls between."""
        return self._bells.setdefault(table_id, asyncio.Event())

    def ring(self, *table_ids: str) -> None:
        """With no table named, wakes every listener."""
        for table_id in table_ids or list(self._bells):
            if (bell := self._bells.pop(table_id, None)) is not None:
                bell.set()

    @staticmethod
    async def wait(bell: asyncio.Event, seconds: float = POLL_SECONDS) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await bell.wait()

    def _parse_world(self, digest: str) -> World:
        return self._in_hand.get(digest) or World.model_validate_json(self.store.catalog(digest))
