"""Word between the processes that share a PostgreSQL database: which table has just changed."""

import logging
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import LiteralString

from sqlalchemy import Engine, func, select

from .database import StoreError, explained, is_sqlite

log = logging.getLogger(__name__)

_CHANNEL: LiteralString = "rulebard"
_LOOK_SECONDS = 0.25  # how soon it notices that it should stop
_RETRY_SECONDS = 1


class News:
    """It only makes things prompt. Listeners also look for themselves, so word that is lost loses nothing."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._mark = engine, secrets.token_hex(4)
        self._stopping = threading.Event()

    def send(self, table_id: str) -> None:
        if not is_sqlite(self._engine):
            with suppress(StoreError), explained(self._engine), self._engine.begin() as connection:
                connection.execute(select(func.pg_notify(_CHANNEL, f"{self._mark} {table_id}")))

    def listen(self, hear: Callable[[str], object]) -> None:
        """Calls `hear` from a thread of its own, until `stop`."""
        if not is_sqlite(self._engine):
            threading.Thread(target=self._listen, args=(hear,), name="news", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()

    def _listen(self, hear: Callable[[str], object]) -> None:
        import psycopg

        url = self._engine.url.set(drivername="postgresql").render_as_string(hide_password=False)
        while not self._stopping.is_set():
            try:
                with psycopg.connect(url, autocommit=True) as connection:
                    connection.execute(f"LISTEN {_CHANNEL}")
                    while not self._stopping.is_set():
                        for word in connection.notifies(timeout=_LOOK_SECONDS):
                            sender, _, table_id = word.payload.partition(" ")
                            if sender != self._mark and not self._stopping.is_set():
                                hear(table_id)
            except psycopg.Error:
                log.warning("The database is out of reach, so other processes cannot be heard")
                self._stopping.wait(_RETRY_SECONDS)
