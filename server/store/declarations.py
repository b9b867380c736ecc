"""What the heroes of a group mean to do, until a turn plays it."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import func, update
from sqlmodel import Session, col, select

from .database import Part, Stale
from .reads import open_declarations
from .rows import DeclarationRow, TableRow


class Declarations(Part):
    def add(self, row: DeclarationRow) -> None:
        """It takes the place of any that its hero has open."""
        with self._changing(row.table_id) as (session, table):
            same = DeclarationRow.table_id == table.id, DeclarationRow.request_id == row.request_id
            if session.exec(select(DeclarationRow).where(*same)).first():
                raise Stale
            add_declaration(session, table, row)

    def write(self, seen: DeclarationRow, changes: dict[str, Any]) -> DeclarationRow:
        """Changes one that is still as the caller last saw it."""
        with self._changing(seen.table_id) as (session, table):
            row = session.get_one(DeclarationRow, (table.id, seen.number))
            if row.revision != seen.revision:
                raise Stale
            return row.sqlmodel_update({**changes, "revision": table.revision})

    def renew(self, row: DeclarationRow, lease: float) -> None:
        mine = col(DeclarationRow.table_id) == row.table_id, col(DeclarationRow.number) == row.number
        with self._session() as session:
            session.exec(update(DeclarationRow).where(*mine).values(lease=lease))

    def one(self, table_id: str, number: int) -> DeclarationRow | None:
        with self._session() as session:
            return session.get(DeclarationRow, (table_id, number))

    def untimed(self) -> Sequence[str]:
        """The tables that have something declared and no deadline, as a process that died could leave them."""
        query = select(TableRow.id).join(DeclarationRow).where(col(DeclarationRow.status).in_(("judging", "ready")))
        with self._session() as session:
            return session.exec(query.where(col(TableRow.deadline).is_(None)).distinct()).all()


def add_declaration(session: Session, table: TableRow, row: DeclarationRow) -> None:
    for old in open_declarations(session, table.id):
        if old.hero == row.hero:
            old.sqlmodel_update({"status": "dropped", "revision": table.revision})
    latest = session.exec(select(func.max(DeclarationRow.number)).where(DeclarationRow.table_id == table.id)).one()
    session.add(row.sqlmodel_update({"number": (latest or 0) + 1, "revision": table.revision}))
