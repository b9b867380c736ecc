"""What a game remembers: adding, replacing and taking back notes."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sqlalchemy import bindparam, false, func, or_, true, update
from sqlmodel import Session, col, select

from .database import TABLE, Part, Stale
from .memory_rows import NoteRow
from .rows import TableRow, TurnRow

STORY, NARRATOR, SCRIBE, HOST = "story", "narrator", "scribe", "host"  # who wrote a note
_CHANGED = select(NoteRow).where(NoteRow.table_id == TABLE, col(NoteRow.revision) > bindparam("after"))


class Notes(Part):
    def changed(self, table_id: str, after: int) -> Sequence[NoteRow]:
        with self._session() as session:
            return sorted(session.scalars(_CHANGED, {"table": table_id, "after": after}), key=lambda row: row.number)

    def latest(
        self,
        table_id: str,
        kinds: Collection[str],
        limit: int,
        *,
        secrets: bool,
        before: int | None = None,
        containing: str = "",
        pinned: bool | None = None,
    ) -> list[NoteRow]:
        """Of those that stand, the newest first."""
        query = select(NoteRow).where(NoteRow.table_id == table_id, col(NoteRow.stands) == true())
        query = query if secrets else query.where(col(NoteRow.secret) == false())
        query = query if before is None else query.where(NoteRow.number < before)
        query = query if pinned is None else query.where(NoteRow.pinned == pinned)
        if containing:
            fields = (col(NoteRow.about), col(NoteRow.topic), col(NoteRow.text))
            query = query.where(or_(*(field.icontains(containing, autoescape=True) for field in fields)))
        query = query.order_by(col(NoteRow.number).desc()).limit(limit)
        with self._session() as session:
            # Kind by kind, so that each read is a short run of the index.
            rows = [row for kind in kinds for row in session.exec(query.where(NoteRow.kind == kind))]
        return sorted(rows, key=lambda row: -row.number)[:limit]

    def worded_in(self, table_id: str, turn: int) -> list[NoteRow]:
        """Those that would be forgotten if the turn were told again."""
        query = select(NoteRow).where(NoteRow.table_id == table_id, NoteRow.turn == turn)
        with self._session() as session:
            return [row for row in session.exec(query) if row.stands and _goes_with_its_words(row)]

    def one(self, table_id: str, number: int) -> NoteRow | None:
        with self._session() as session:
            row = session.get(NoteRow, (table_id, number))
            return row if row and row.stands else None

    def add(self, table_id: str, rows: Sequence[NoteRow], made_from: Sequence[TurnRow] = ()) -> None:
        """Raises `Stale` if a turn that they were `made_from` has since been undone or reworded."""
        with self._changing(table_id) as (session, table):
            for seen in made_from:
                turn = session.get_one(TurnRow, (table_id, seen.number))
                if turn.undone or turn.narration != seen.narration:
                    raise Stale
            add_notes(session, table, rows)

    def change(self, table_id: str, number: int, changes: Mapping[str, Any]) -> NoteRow:
        """A person's change, which no undo then takes back. Raises `Stale` if the note no longer stands."""
        with self._changing(table_id) as (session, table):
            row = session.get(NoteRow, (table_id, number))
            if row is None or not row.stands:
                raise Stale
            if changes.get("key", row.key) != row.key and (other := _standing(session, table_id, changes["key"])):
                other.sqlmodel_update({"stands": False, "revision": table.revision})
            return row.sqlmodel_update({**changes, "revision": table.revision})

    def keep_vectors(self, rows: Sequence[NoteRow]) -> None:
        """This is no change to the game, so the revision stays."""
        with self._session() as session:
            for row in rows:
                same = col(NoteRow.table_id) == row.table_id, col(NoteRow.number) == row.number
                session.exec(update(NoteRow).where(*same, col(NoteRow.text) == row.text).values(vector=row.vector))


def add_notes(session: Session, table: TableRow, rows: Sequence[NoteRow]) -> None:
    """Each takes the place of the one with its key, or else of the one that it says it `replaces`."""
    if not rows:
        return
    number = session.exec(select(func.max(NoteRow.number)).where(NoteRow.table_id == table.id)).one() or 0
    for row in rows:
        old = _standing(session, table.id, row.key)
        old = old or (session.get(NoteRow, (table.id, row.replaces)) if row.replaces else None)
        old = old if old and old.stands else None
        if old is not None:
            if not _gives_way(old, row):
                continue
            old.sqlmodel_update({"stands": False, "revision": table.revision})
            row.pinned |= old.pinned
        number += 1
        session.add(row.sqlmodel_update({"number": number, "revision": table.revision, "replaces": old and old.number}))


def take_back(session: Session, table: TableRow, turn: int, *, words_only: bool = False) -> None:
    """What a turn added goes, and what that replaced stands again. `words_only` is for one that is reworded."""
    added = select(NoteRow).where(NoteRow.table_id == table.id, NoteRow.turn == turn)
    for row in sorted(session.exec(added), key=lambda row: -row.number):
        if words_only and not _goes_with_its_words(row):
            continue
        old = session.get(NoteRow, (table.id, row.replaces)) if row.stands and row.replaces else None
        row.sqlmodel_update({"stands": False, "revision": table.revision})
        if old is not None and _standing(session, table.id, old.key) is None:
            old.sqlmodel_update({"stands": True, "revision": table.revision})


def _goes_with_its_words(row: NoteRow) -> bool:
    return row.source == SCRIBE or (row.source == NARRATOR and not row.secret)


def _gives_way(old: NoteRow, new: NoteRow) -> bool:
    if new.source == HOST:
        return True
    if new.kind == "summary":
        return new.turn > old.turn
    if old.secret and not new.secret and new.source == SCRIBE:
        return False  # the scribe knows only how things seem
    # A summary is made after its turns, by when a later turn may have had the last word.
    is_newer = new.turn >= old.turn and new.source != STORY
    return is_newer and not old.pinned and (old.text, old.kind, old.secret) != (new.text, new.kind, new.secret)


def _standing(session: Session, table_id: str, key: str) -> NoteRow | None:
    query = select(NoteRow).where(NoteRow.table_id == table_id, NoteRow.key == key, col(NoteRow.stands) == true())
    return session.exec(query).first() if key else None
