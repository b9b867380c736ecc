"""Opening the database, and bringing it up to date."""

import time
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Engine, create_engine, event, update
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlmodel import Session, col

from .rows import MessageRow, TableRow


class StoreError(Exception):
    """The database cannot be used. The message names it and the cause."""


class Stale(Exception):
    """The write was meant for a table or a turn that has since changed, or gone. It was dropped."""


class Part:
    """A part of the store."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    @contextmanager
    def _session(self) -> Generator[Session]:
        with explained(self.engine), Session(self.engine, expire_on_commit=False) as session:
            yield session
            session.commit()

    @contextmanager
    def _changing(self, table_id: str, event: MessageRow | None = None) -> Generator[tuple[Session, TableRow]]:
        """Raises the revision. Coming first in a transaction, that also makes a table's writers take turns."""
        raised = update(TableRow).where(col(TableRow.id) == table_id)
        raised = raised.values(revision=TableRow.revision + 1, played_at=time.time()).returning(TableRow)
        with self._session() as session:
            table = session.scalars(raised).first()
            if table is None:
                raise Stale
            yield session, table
            if event is not None:
                event.sqlmodel_update({"revision": table.revision, "after_turn": table.turns, "at": table.played_at})
                session.add(event)


def open_database(url: str) -> Engine:
    try:
        engine = create_engine(url, hide_parameters=True)
    except (ArgumentError, ImportError) as error:
        raise StoreError(f"RULEBARD_DATABASE_URL cannot be used: {error}") from None
    if engine.dialect.name == "sqlite":
        event.listen(engine, "connect", _tune_sqlite)
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).parent / "migrations").replace("%", "%%"))
    try:
        with explained(engine), engine.begin() as connection:
            if engine.dialect.name == "sqlite":
                connection.exec_driver_sql("BEGIN IMMEDIATE")  # its driver would commit each table on its own
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
    except CommandError:
        raise StoreError(f"the database {engine.url.database} was written by a newer Rulebard") from None
    return engine


@contextmanager
def explained(engine: Engine) -> Generator[None]:
    try:
        yield
    except DBAPIError as error:
        raise StoreError(f"the database {engine.url.database} cannot be used: {error.orig}") from error


def _tune_sqlite(connection: Any, _: Any) -> None:
    for pragma in ("journal_mode = WAL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")
