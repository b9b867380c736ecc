"""Opening, writing and undoing turns."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import update
from sqlmodel import Session, col

from .adoptions import Pin, repin
from .database import Part, Stale
from .declarations import add_declaration
from .memory import add_notes, take_back
from .memory_rows import NoteRow
from .reads import MADE_BY, STANDING, open_declarations
from .rows import DeclarationRow, EntryRow, MessageRow, TableRow, TurnRow

_LAST = STANDING.limit(1)


class Busy(Exception):
    """Another turn is still under way."""


class Entry(NamedTuple):
    rulings: str
    state: str
    place: str


class Turns(Part):
    def open(self, turn: TurnRow, head: int, playing: Sequence[DeclarationRow] | None = None) -> None:
        """Adds a turn to a table whose state is still `head`. For a round, `playing` must be as they were read."""
        with self._changing(turn.table_id) as (session, table):
            if table.head != head:
                raise Stale
            open_turn(session, table, turn)
            if playing is not None:
                table.waits_for, table.deadline = "", None
            for seen in playing or ():
                row = session.get_one(DeclarationRow, (table.id, seen.number))
                if row.revision != seen.revision:
                    raise Stale
                played = {"status": "played", "turn": turn.number} if row.status == "ready" else {"status": "dropped"}
                row.sqlmodel_update({**played, "revision": table.revision})

    def write(
        self,
        turn: TurnRow,
        changes: dict[str, Any],
        entry: Entry | None = None,
        notes: Sequence[NoteRow] = (),
        *,
        reworded: bool = False,
    ) -> TurnRow:
        """Changes a turn that is still as the caller last saw it. `reworded` forgets what its old words had said."""
        with self._changing(turn.table_id) as (session, table):
            row = _last_standing(session, table.id)
            if (row.number, row.revision) != (turn.number, turn.revision):
                raise Stale
            row.sqlmodel_update({**changes, "revision": table.revision})
            if reworded:
                take_back(session, table, row.number, words_only=True)
            add_notes(session, table, notes)
            if entry is not None:
                table.head, table.place = table.revision, entry.place
                session.add(
                    EntryRow(
                        table_id=table.id,
                        revision=table.head,
                        turn=row.number,
                        rulings=entry.rulings,
                        state=entry.state,
                    )
                )
            return row

    def adopt(self, turn: TurnRow, revision: int, entry: Entry, catalog: str, pin: Pin) -> None:
        """A whole turn that changes the table's world. Not even a seat may have changed since `revision`."""
        with self._changing(turn.table_id) as (session, table):
            if table.revision != revision + 1:
                raise Stale
            open_turn(session, table, turn)
            turn.catalog_before, table.catalog = table.catalog, catalog
            turn.world_before = repin(session, table, pin).model_dump_json()
            table.head, table.place = table.revision, entry.place
            session.add(
                EntryRow(
                    table_id=table.id, revision=table.head, turn=turn.number, rulings=entry.rulings, state=entry.state
                )
            )
            for declared in open_declarations(session, table.id):
                declared.sqlmodel_update({"status": "dropped", "revision": table.revision})

    def renew(self, turn: TurnRow, lease: float) -> None:
        mine = (col(TurnRow.table_id) == turn.table_id, col(TurnRow.number) == turn.number)
        with self._session() as session:
            session.exec(update(TurnRow).where(*mine).values(lease=lease))

    def ask_undo(self, turn: TurnRow, asked: str | None, event: MessageRow) -> None:
        """The turn's own revision stays, so that a narrator who is still writing it is not cut off."""
        with self._changing(turn.table_id, event) as (session, table):
            row = _last_standing(session, table.id)
            if row.number != turn.number:
                raise Stale
            row.undo_asked = asked

    def undo(
        self, turn: TurnRow, place: str, event: MessageRow | None, instead: TurnRow | Sequence[DeclarationRow] = ()
    ) -> None:
        """What was declared for the future that this takes away is dropped. `instead` is what then stands open."""
        with self._changing(turn.table_id, event) as (session, table):
            row = _last_standing(session, table.id)
            if row.number != turn.number:
                raise Stale
            closed = {"undone": True, "status": "done", "asking": None, "undo_asked": None}
            row.sqlmodel_update({**closed, "revision": table.revision})
            table.sqlmodel_update({"head": row.before, "place": place, "waits_for": "", "deadline": None})
            take_back(session, table, row.number)
            if row.catalog_before and row.world_before:
                table.catalog = row.catalog_before
                repin(session, table, Pin.model_validate_json(row.world_before))
            for declared in open_declarations(session, table.id):
                declared.sqlmodel_update({"status": "dropped", "revision": table.revision})
            if isinstance(instead, TurnRow):
                open_turn(session, table, instead)
            else:
                for declared in instead:
                    add_declaration(session, table, declared)


def open_turn(session: Session, table: TableRow, turn: TurnRow) -> None:
    last = _last_standing(session, table.id)
    again = session.scalar(MADE_BY[TurnRow], {"table": table.id, "request": turn.request_id})
    if again or not (last.status == "done" or last.asking):
        raise Busy
    if last.asking:  # a new line withdraws one that was never understood
        dropped = {"status": "done", "asking": None, "notice": "This line was dropped, and nothing came of it."}
        last.sqlmodel_update({**dropped, "revision": table.revision})
    last.undo_asked = None
    table.turns += 1
    turn.sqlmodel_update({"number": table.turns, "revision": table.revision, "before": table.head})
    session.add(turn)


def _last_standing(session: Session, table_id: str) -> TurnRow:
    return session.scalars(_LAST, {"table": table_id}).one()
