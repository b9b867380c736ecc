"""Reads and writes, each one short transaction. Every query uses an index, so none grows with a campaign."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import delete, update
from sqlmodel import col, select

from .backups import bring_up_to_date
from .calls import Calls
from .company import Company
from .counsel import Counsel
from .database import TABLE, Part, connect, explained, upsert
from .declarations import Declarations
from .memory import Notes, add_notes
from .memory_rows import NoteRow
from .news import News
from .reads import Reads
from .rows import CatalogRow, EntryRow, MessageRow, SeatRow, SettingRow, TableRow, TurnRow
from .transfer import Transfer
from .turns import Entry, Turns
from .worlds import Worlds

_SETTINGS = select(SettingRow.key, SettingRow.value)
_OPTIONS = select(TableRow.options).where(TableRow.id == TABLE)


class Store(Part):
    def __init__(self, url: str, backups: Path) -> None:
        super().__init__(connect(url))
        try:
            bring_up_to_date(self.engine, backups)
        except BaseException:
            self.engine.dispose()
            raise
        self.news = News(self.engine)
        self.reads = Reads(self.engine)
        self.turns = Turns(self.engine)
        self.declarations = Declarations(self.engine)
        self.company = Company(self.engine)
        self.notes = Notes(self.engine)
        self.calls = Calls(self.engine)
        self.transfer = Transfer(self.engine)
        self.counsel = Counsel(self.engine)
        self.worlds = Worlds(self.engine)

    def close(self) -> None:
        self.news.stop()
        self.engine.dispose()

    def setting(self, key: str) -> str | None:
        return self.settings().get(key)

    def settings(self) -> dict[str, str]:
        with explained(self.engine), self.engine.connect() as connection:
            return dict(connection.execute(_SETTINGS).all())

    def put_setting(self, key: str, value: str | None) -> None:
        with self._session() as session:
            if value is None:
                session.exec(delete(SettingRow).where(col(SettingRow.key) == key))
            else:
                new = upsert(self.engine, SettingRow).values(key=key, value=value)
                session.exec(new.on_conflict_do_update(index_elements=["key"], set_={"value": value}))

    def keep_setting(self, key: str, value: str) -> str:
        """Sets it unless it is set, and returns what holds."""
        self._add_once(SettingRow(key=key, value=value))
        return self.setting(key) or value

    def catalog(self, digest: str) -> str:
        with self._session() as session:
            return session.get_one(CatalogRow, digest).world

    def keep_catalog(self, digest: str, world: str) -> None:
        self._add_once(CatalogRow(digest=digest, world=world))

    def create_table(
        self, table: TableRow, world: str, host: SeatRow, opening: TurnRow, entry: Entry, notes: Sequence[NoteRow] = ()
    ) -> None:
        self.keep_catalog(table.catalog, world)
        with self._session() as session:
            table.revision = table.head = table.turns = opening.revision = opening.before = 1
            table.place = entry.place
            session.add(table)
            session.flush()
            first = EntryRow(table_id=table.id, revision=1, turn=1, rulings=entry.rulings, state=entry.state)
            session.add_all([host, opening, first])
            add_notes(session, table, notes)

    def tables(self, ids: Sequence[str] | None = None) -> list[tuple[TableRow, list[SeatRow]]]:
        """All of them or those named, the latest played first."""
        query = select(TableRow, SeatRow).join(SeatRow).order_by(col(TableRow.played_at).desc(), col(SeatRow.number))
        with self._session() as session:
            rows = session.exec(query if ids is None else query.where(col(TableRow.id).in_(ids))).all()
        seats: defaultdict[str, list[SeatRow]] = defaultdict(list)
        for _, seat in rows:
            seats[seat.table_id].append(seat)
        return list({table.id: (table, seats[table.id]) for table, _ in rows}.values())

    def delete_table(self, table_id: str) -> bool:
        with self._session() as session:
            return session.exec(delete(TableRow).where(col(TableRow.id) == table_id)).rowcount > 0

    def options(self, table_id: str) -> str | None:
        with explained(self.engine), self.engine.connect() as connection:
            return connection.scalar(_OPTIONS, {"table": table_id})

    def set_options(self, table_id: str, options: str, event: MessageRow | None, *, new_timer: bool) -> None:
        with self._changing(table_id, event) as (_, table):
            table.options = options
            table.deadline = None if new_timer else table.deadline

    def set_wait(self, seen: TableRow, waits_for: str, deadline: float | None) -> bool:
        """Says whether this call was the one to set it, so that of several processes only one sends word."""
        same = col(TableRow.id) == seen.id, col(TableRow.revision) == seen.revision
        changes = {"waits_for": waits_for, "deadline": deadline, "revision": seen.revision + 1}
        with self._session() as session:
            return session.exec(update(TableRow).where(*same).values(changes)).rowcount > 0

    def overdue(self, now: float) -> Sequence[str]:
        with self._session() as session:
            return session.exec(select(TableRow.id).where(col(TableRow.deadline) <= now)).all()

    def _add_once(self, row: SettingRow | CatalogRow) -> None:
        with self._session() as session:
            session.exec(upsert(self.engine, type(row)).values(row.model_dump()).on_conflict_do_nothing())
