"""Copying the database. A backup is an SQLite file, whichever kind it was made from."""

from collections.abc import Generator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from shutil import copyfile
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import Connection, Engine, MetaData, Table, func, select
from sqlmodel import SQLModel

from .database import StoreError, connect, explained, is_sqlite
from .upgrading import alone_with, format_of, known_formats, migrate

_ROWS_AT_ONCE = 200


class NotEmpty(StoreError):
    """A restore would replace games or worlds."""


def bring_up_to_date(engine: Engine, backups: Path) -> None:
    """One of an older format is copied into `backups` first."""
    with alone_with(engine) as connection:
        found = format_of(connection)
        if found != known_formats()[0]:
            if found is not None:
                _write(engine, _dated(backups, f"format-{found}"))
            migrate(connection)


def back_up(url: str, file: Path) -> dict[str, int]:
    """As of one moment, while play goes on. Gives the number of rows in each table."""
    with _opened(url) as engine:
        if is_sqlite(engine) and file.resolve() == Path(engine.url.database or "").resolve():
            raise StoreError(f"{file} is the database itself")
        return _write(engine, file)


def restore(url: str, file: Path, backups: Path, *, replace: bool) -> tuple[dict[str, int], Path | None]:
    """All of it or nothing. Gives the number of rows in each table, and where what it replaced is kept."""
    with TemporaryDirectory() as folder, _opened(url) as engine:
        copy = copyfile(file, Path(folder) / "backup")  # migrating must not change the backup itself
        with _opened(f"sqlite:///{copy}") as backup, _blaming(file, copy), alone_with(backup) as source:
            if format_of(source) is None:
                raise StoreError(f"{file} is not a backup of Rulebard's")
            if (state := source.exec_driver_sql("PRAGMA quick_check(1)").scalar_one()) != "ok":
                raise StoreError(f"{file} is damaged: {state.splitlines()[-1]}")
            migrate(source)
            with alone_with(engine) as target:
                kept = _make_room(target, backups, replace)
                return _copy(source, target), kept


def _make_room(target: Connection, backups: Path, replace: bool) -> Path | None:
    kept, tables = None, _tables(target) if format_of(target) else []
    if any(
        target.scalar(select(func.count()).select_from(each)) for each in tables if each.name in ("tables", "worlds")
    ):
        if not replace:
            raise NotEmpty(f"the database {target.engine.url.database} already holds games or worlds")
        _write(target.engine, kept := _dated(backups, "replaced"))
    migrate(target)
    for table in reversed(_tables(target)):
        target.execute(table.delete())
    return kept


def _write(engine: Engine, file: Path) -> dict[str, int]:
    """The file appears only once it is whole, and only its owner can read it."""
    try:
        with TemporaryDirectory(dir=file.parent) as folder, explained(engine), engine.connect() as source:
            source.exec_driver_sql("BEGIN" if is_sqlite(engine) else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            if (found := format_of(source)) is None:
                raise StoreError(f"the database {engine.url.database} holds nothing of Rulebard's")
            (part := Path(folder) / "backup").touch(0o600)
            with _opened(f"sqlite:///{part}") as backup, _blaming(file, part), alone_with(backup) as target:
                migrate(target, found)
                counts = _copy(source, target)
            part.replace(file)
            return counts
    except OSError as error:
        raise StoreError(f"the backup {file} cannot be written: {error.strerror}") from None


def _copy(source: Connection, target: Connection) -> dict[str, int]:
    theirs, counts = {table.name: table for table in _tables(source)}, dict[str, int]()
    for table in _tables(target):
        counts[table.name] = 0
        for rows in _batches(source, theirs[table.name]):
            target.execute(table.insert(), rows)
            counts[table.name] += len(rows)
        if (serial := table.autoincrement_column) is not None and not is_sqlite(target):
            target.execute(select(func.setval(func.pg_get_serial_sequence(table.name, serial.name), func.max(serial))))
    return counts


def _batches(source: Connection, table: Table) -> Generator[list[dict[str, Any]]]:
    with explained(source.engine):
        for rows in source.execute(select(table).execution_options(yield_per=_ROWS_AT_ONCE)).mappings().partitions():
            yield [dict(row) for row in rows]


def _tables(connection: Connection) -> list[Table]:
    """Rulebard's own, as they are in that database: each after those that it refers to."""
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name in SQLModel.metadata.tables)
    return found.sorted_tables


def _dated(backups: Path, name: str) -> Path:
    try:
        backups.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(f"a backup cannot be written in {backups}: {error.strerror}") from None
    return backups / f"{name}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.sqlite3"


@contextmanager
def _opened(url: str) -> Generator[Engine]:
    engine = connect(url)
    try:
        yield engine
    finally:
        engine.dispose()


@contextmanager
def _blaming(file: Path, stand_in: Path) -> Generator[None]:
    """A message names the file that the user knows of."""
    try:
        yield
    except StoreError as error:
        raise type(error)(str(error).replace(f"the database {stand_in}", str(file))) from error
