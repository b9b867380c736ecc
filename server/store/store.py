"""Reads and writes, each one short transaction. Every query uses an index, so none grows with a campaign."""

import time
from collections import defaultdict
from collections.abc import Generator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import delete, false, update
from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, col, select
from sqlmodel.sql.expression import SelectOfScalar

from .database import StoreError, explained, open_database
from .rows import CatalogRow, EntryRow, SettingRow, TableRow, TurnRow


class Stale(Exception):
    """The write was meant for a table or a turn that has since changed, or gone. It was dropped."""


class Busy(Exception):
    """Another turn is still under way."""


@dataclass(frozen=True)
class Snapshot:
    table: TableRow
    state: str
    turns: Sequence[TurnRow]  # oldest first
    rulings: Mapping[int, Sequence[str]]  # by turn, one for each of its entries


class Store:
    def __init__(self, url: str) -> None:
        self.engine = open_database(url)

    def close(self) -> None:
        self.engine.dispose()

    def setting(self, key: str) -> str | None:
        with self._session() as session:
            row = session.get(SettingRow, key)
            return row.value if row else None

    def put_setting(self, key: str, value: str | None) -> None:
        with self._session() as session:
            session.exec(delete(SettingRow).where(col(SettingRow.key) == key))
            if value is not None:
                session.add(SettingRow(key=key, value=value))

    def keep_setting(self, key: str, value: str) -> str:
        """Sets it unless it is set, and returns what holds."""
        self._add_once(SettingRow(key=key, value=value))
        return self.setting(key) or value

    def catalog(self, digest: str) -> str:
        with self._session() as session:
            return session.get_one(CatalogRow, digest).world

    def create_table(self, table: TableRow, world: str, opening: TurnRow, rulings: str, state: str) -> None:
        self._add_once(CatalogRow(digest=table.catalog, world=world))
        with self._session() as session:
            table.revision = table.head = table.turns = opening.revision = opening.before = 1
            session.add(table)
            session.flush()
            session.add_all([opening, EntryRow(table_id=table.id, revision=1, turn=1, rulings=rulings, state=state)])

    def tables(self) -> Sequence[TableRow]:
        with self._session() as session:
            return session.exec(select(TableRow).order_by(col(TableRow.played_at).desc())).all()

    def delete_table(self, table_id: str) -> bool:
        with self._session() as session:
            return session.exec(delete(TableRow).where(col(TableRow.id) == table_id)).rowcount > 0

    def set_by_hand(self, table_id: str, by_hand: bool) -> None:
        with self._session() as session:
            self._advance(session, table_id).by_hand = by_hand

    def snapshot(self, table_id: str, *, last: int, before: int | None = None) -> Snapshot | None:
        """With the `last` turns that stand, or the last that come `before` a turn."""
        query = select(TurnRow).where(TurnRow.table_id == table_id, col(TurnRow.undone) == false())
        if before is not None:
            query = query.where(TurnRow.number < before)
        return self._read(table_id, query.order_by(col(TurnRow.number).desc()).limit(last))

    def changes(self, table_id: str, after: int) -> Snapshot | None:
        """With the turns written since a revision, undone ones too."""
        return self._read(table_id, select(TurnRow).where(TurnRow.table_id == table_id, TurnRow.revision > after))

    def one_turn(self, table_id: str, *, number: int | None = None, request_id: str | None = None) -> Snapshot | None:
        which = TurnRow.number == number if request_id is None else TurnRow.request_id == request_id
        return self._read(table_id, select(TurnRow).where(TurnRow.table_id == table_id, which))

    def state_before(self, turn: TurnRow) -> str:
        with self._session() as session:
            return session.get_one(EntryRow, (turn.table_id, turn.before)).state

    def open_turn(self, turn: TurnRow, head: int, *, undoing: TurnRow | None = None) -> None:
        """Adds a turn to a table whose state is still `head`, first taking back `undoing` if that is given."""
        with self._session() as session:
            table = self._advance(session, turn.table_id)
            if table.head != head:
                raise Stale
            if undoing is not None:
                self._undo(session, table, undoing.number)
            last = self._last_standing(session, table.id)
            again = select(TurnRow).where(TurnRow.table_id == table.id, TurnRow.request_id == turn.request_id)
            if session.exec(again).first() or not (last.status == "done" or last.asking):
                raise Busy
            if last.asking:  # a new line withdraws one that was never understood
                last.sqlmodel_update({"status": "done", "asking": None, "revision": table.revision})
            table.turns += 1
            turn.sqlmodel_update({"number": table.turns, "revision": table.revision, "before": table.head})
            session.add(turn)

    def write(self, turn: TurnRow, changes: dict[str, Any], entry: tuple[str, str] | None = None) -> TurnRow:
        """Changes a turn that is still as the caller last saw it. `entry` is new rulings and their state."""
        with self._session() as session:
            table = self._advance(session, turn.table_id)
            row = self._last_standing(session, table.id)
            if (row.number, row.revision) != (turn.number, turn.revision):
                raise Stale
            row.sqlmodel_update({**changes, "revision": table.revision})
            if entry is not None:
                rulings, state = entry
                table.head = table.revision
                session.add(
                    EntryRow(table_id=table.id, revision=table.head, turn=row.number, rulings=rulings, state=state)
                )
            return row

    def renew(self, turn: TurnRow, lease: float) -> None:
        mine = (col(TurnRow.table_id) == turn.table_id, col(TurnRow.number) == turn.number)
        with self._session() as session:
            session.exec(update(TurnRow).where(*mine).values(lease=lease))

    def undo(self, table_id: str, number: int) -> None:
        with self._session() as session:
            self._undo(session, self._advance(session, table_id), number)

    def _undo(self, session: Session, table: TableRow, number: int) -> None:
        turn = self._last_standing(session, table.id)
        if turn.number != number:
            raise Stale
        turn.sqlmodel_update({"undone": True, "status": "done", "asking": None, "revision": table.revision})
        table.head = turn.before

    def _advance(self, session: Session, table_id: str) -> TableRow:
        """Raises the revision. Coming first in a transaction, this also makes a table's writers take turns."""
        raised = update(TableRow).where(col(TableRow.id) == table_id)
        raised = raised.values(revision=TableRow.revision + 1, played_at=time.time()).returning(TableRow)
        table = session.scalars(raised).first()
        if table is None:
            raise Stale
        return table

    def _last_standing(self, session: Session, table_id: str) -> TurnRow:
        standing = select(TurnRow).where(TurnRow.table_id == table_id, col(TurnRow.undone) == false())
        return session.exec(standing.order_by(col(TurnRow.number).desc()).limit(1)).one()

    def _read(self, table_id: str, turns_query: SelectOfScalar[TurnRow]) -> Snapshot | None:
        with self._session() as session:
            # These reads share no snapshot, so a write that lands between them means reading again.
            seen = None
            while (table := session.get(TableRow, table_id)) is not None:
                if table.revision == seen:
                    raise StoreError(f"the game {table_id} is damaged: its state is missing")
                seen = table.revision
                turns: list[TurnRow] = sorted(session.exec(turns_query), key=lambda turn: turn.number)
                rulings: defaultdict[int, list[str]] = defaultdict(list)
                own = EntryRow.table_id == table_id
                entries = select(EntryRow.turn, EntryRow.revision, EntryRow.rulings)
                entries = entries.where(own, col(EntryRow.turn).in_([turn.number for turn in turns]))
                for number, _, text in sorted(session.exec(entries)) if turns else ():
                    rulings[number].append(text)
                current = select(EntryRow.state).join(TableRow).where(own, EntryRow.revision == table.head)
                state = session.exec(current.where(TableRow.revision == table.revision)).first()
                if state is not None:
                    return Snapshot(table, state, turns, rulings)
                session.expunge_all()
            return None

    def _add_once(self, row: SettingRow | CatalogRow) -> None:
        with self._session() as session:
            try:
                session.add(row)
                session.flush()
            except IntegrityError:
                session.rollback()

    @contextmanager
    def _session(self) -> Generator[Session]:
        with explained(self.engine), Session(self.engine, expire_on_commit=False) as session:
            yield session
            session.commit()
