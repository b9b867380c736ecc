"""Reaching the database, which is SQLite or PostgreSQL."""

import time
from collections.abc import Generator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import BindParameter, Connection, Engine, bindparam, create_engine, event, make_url, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlmodel import Session, SQLModel, col

from .rows import MessageRow, TableRow

WAIT_SECONDS = 5  # for a lock, or for a connection
CONNECTIONS = 24  # at most, for each process
_POOL = {"pool_size": 8, "max_overflow": CONNECTIONS - 8, "pool_timeout": WAIT_SECONDS}
_PATIENCE = {"connect_timeout": str(WAIT_SECONDS), "tcp_user_timeout": "15000", "keepalives_idle": "15"}

# What each turn runs is built once, with parameters: building a statement takes longer than running it.
TABLE: BindParameter[str] = bindparam("table")
_RAISE = (
    update(TableRow)
    .where(col(TableRow.id) == TABLE)
    .values(revision=TableRow.revision + 1, played_at=bindparam("now"))
    .returning(TableRow)
    .execution_options(synchronize_session=False)
)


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
        with self._session() as session:
            table = session.scalars(_RAISE, {"table": table_id, "now": time.time()}).first()
            if table is None:
                raise Stale
            yield session, table
            if event is not None:
                event.sqlmodel_update({"revision": table.revision, "after_turn": table.turns, "at": table.played_at})
                session.add(event)


def connect(url: str) -> Engine:
    """Nothing is read or written yet."""
    try:
        address = make_url(url)
        if address.get_backend_name() == "sqlite":
            engine = create_engine(address, hide_parameters=True, connect_args={"timeout": WAIT_SECONDS}, **_POOL)
            event.listen(engine, "connect", _tune_sqlite)
        elif address.get_backend_name() in ("postgres", "postgresql"):
            address = address.set(drivername="postgresql+psycopg", query={**_PATIENCE, **address.query})
            engine = create_engine(address, hide_parameters=True, pool_pre_ping=True, **_POOL)
            event.listen(engine, "connect", _tune_postgres)
        else:
            raise ArgumentError("it must begin with postgresql:// or sqlite:///")
    except ImportError:
        raise StoreError("PostgreSQL needs its driver: install rulebard[postgres]") from None
    except (ArgumentError, ValueError, TypeError) as error:
        raise StoreError(f"RULEBARD_DATABASE_URL cannot be used: {error}") from None
    return engine


def is_sqlite(engine: Engine | Connection) -> bool:
    return engine.dialect.name == "sqlite"


def upsert(engine: Engine, rows: type[SQLModel]) -> sqlite.Insert | postgresql.Insert:
    """An insert that can say what to do when another process got there first."""
    return (sqlite if is_sqlite(engine) else postgresql).insert(rows)


@contextmanager
def explained(engine: Engine) -> Generator[None]:
    try:
        yield
    except (DBAPIError, PoolTimeout) as error:
        # The lines after the first can quote a row.
        cause = str(getattr(error, "orig", "too many are waiting for it")).partition("\n")[0]
        raise StoreError(f"the database {engine.url.database} cannot be used: {cause}") from error


def _tune_sqlite(connection: Any, _: Any) -> None:
    for pragma in ("journal_mode = WAL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _tune_postgres(connection: Any, _: Any) -> None:
    from psycopg.types.string import StrDumperUnknown

    class WithoutNul(StrDumperUnknown):
        """PostgreSQL's text cannot hold that character, and a model can send it."""

        def dump(self, obj: str) -> Any:
            return super().dump(obj.replace("\0", "\ufffd"))

    connection.adapters.register_dumper(str, WithoutNul)
    # A process that hangs in a transaction must not hold its table for good.
    connection.execute(f"SET lock_timeout = '{WAIT_SECONDS}s'; SET idle_in_transaction_session_timeout = '60s'")
    connection.commit()
