"""All the rows of one game, out and in. A new column travels without being named here."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Table, insert, select
from sqlalchemy.exc import IntegrityError
from sqlmodel import SQLModel

from .counsel_rows import CardRow, ExchangeRow
from .database import Part, Stale, upsert
from .memory_rows import NoteRow
from .rows import CatalogRow, DeclarationRow, EntryRow, MessageRow, SeatRow, TableRow, TurnRow

Row = dict[str, Any]

GAME_ROWS: Mapping[str, type[SQLModel]] = {
    "tables": TableRow,
    "seats": SeatRow,
    "turns": TurnRow,
    "entries": EntryRow,
    "declarations": DeclarationRow,
    "messages": MessageRow,
    "notes": NoteRow,
    "exchanges": ExchangeRow,
    "cards": CardRow,
}


def key_column(name: str) -> str:
    """The one that says which game a row is of."""
    return "id" if name == "tables" else "table_id"


def catalog_columns(name: str) -> list[str]:
    return [key.parent.name for key in _table(name).foreign_keys if key.column.table.name == "catalogs"]


def _table(name: str) -> Table:
    return SQLModel.metadata.tables[name]


class Transfer(Part):
    def rows(self, table_id: str) -> dict[str, list[Row]] | None:
        """As of one revision."""
        while True:
            with self._session() as session:
                rows: dict[str, list[Row]] = {}
                for name in GAME_ROWS:
                    table = _table(name)
                    query = select(table).where(table.c[key_column(name)] == table_id).order_by(*table.primary_key)
                    rows[name] = [dict(row) for row in session.connection().execute(query).mappings()]
                # These reads share no snapshot, so a write that lands between them means reading again.
                now = session.get(TableRow, table_id)
                if now is None or not rows["tables"]:
                    return None
                if now.revision == rows["tables"][0]["revision"]:
                    return rows

    def add(self, catalogs: Mapping[str, str], rows: Mapping[str, Sequence[SQLModel]]) -> None:
        """All of them or none. Raises `Stale` if two have one key."""
        with self._session() as session:
            try:
                for digest, world in catalogs.items():
                    session.exec(
                        upsert(self.engine, CatalogRow).values(digest=digest, world=world).on_conflict_do_nothing()
                    )
                for name in filter(rows.get, GAME_ROWS):
                    session.connection().execute(insert(_table(name)), [row.model_dump() for row in rows[name]])
            except IntegrityError:
                raise Stale from None
