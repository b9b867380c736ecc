"""The formats of the database, and the way from each to the next."""

from collections.abc import Generator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine

from .database import StoreError, explained, is_sqlite

_MIGRATIONS = Path(__file__).parent / "migrations"
_LOCK = int.from_bytes(b"rulebard")


@cache
def known_formats() -> tuple[str, ...]:
    """The newest first."""
    return tuple(each.revision for each in ScriptDirectory(str(_MIGRATIONS)).walk_revisions())


def format_of(connection: Connection) -> str | None:
    """None if Rulebard has never written to it."""
    found = MigrationContext.configure(connection).get_current_revision()
    if found not in (None, *known_formats()):
        raise StoreError(f"the database {connection.engine.url.database} was written by a newer Rulebard")
    return found


def migrate(connection: Connection, to: str = "head") -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, to)


@contextmanager
def alone_with(engine: Engine) -> Generator[Connection]:
    """One transaction, in which no other process migrates or restores."""
    with explained(engine), engine.begin() as connection:
        if is_sqlite(engine):
            connection.exec_driver_sql("BEGIN IMMEDIATE")  # its driver would commit each table on its own
        else:
            connection.exec_driver_sql("SET LOCAL lock_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0")
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_LOCK})")
        yield connection
