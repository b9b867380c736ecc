"""The Studio's worlds: the latest version of each, whole, and the way back from each version to the one before."""

from collections.abc import Sequence
from typing import Any, cast

from sqlalchemy import delete, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import defer
from sqlmodel import col, select

from .database import Part, Stale
from .rows import EntryRow, TableRow
from .world_rows import VersionRow, WorldRow


class Worlds(Part):
    def heads(self, world_id: str | None = None) -> Sequence[WorldRow]:
        """Without their documents, the latest changed first."""
        query = select(WorldRow).options(defer(cast("Any", WorldRow.document)))
        query = query.order_by(col(WorldRow.changed_at).desc())
        with self._session() as session:
            return session.exec(query if world_id is None else query.where(WorldRow.id == world_id)).all()

    def whole(self, world_id: str) -> WorldRow | None:
        with self._session() as session:
            return session.get(WorldRow, world_id)

    def versions(self, world_id: str, *, after: int = 0, to: int, limit: int | None = None) -> Sequence[VersionRow]:
        """The newest first."""
        query = select(VersionRow).where(VersionRow.world_id == world_id, VersionRow.number > after)
        query = query.where(VersionRow.number <= to).order_by(col(VersionRow.number).desc()).limit(limit)
        with self._session() as session:
            return session.exec(query).all()

    def games(self, world_id: str) -> Sequence[tuple[TableRow, str]]:
        """Each with its present state, the latest played first."""
        query = select(TableRow, EntryRow.state).join(EntryRow)
        query = query.where(TableRow.world == world_id, EntryRow.revision == TableRow.head)
        with self._session() as session:
            return session.exec(query.order_by(col(TableRow.played_at).desc())).all()

    def create(self, world: WorldRow, first: VersionRow) -> None:
        """Raises `Stale` if its id has been taken."""
        with self._session() as session:
            try:
                session.add(world)
                session.flush()
            except IntegrityError:
                raise Stale from None
            session.add(first)

    def save(self, world: WorldRow, version: VersionRow) -> None:
        """Raises `Stale` unless it follows the latest version."""
        same = col(WorldRow.id) == world.id, col(WorldRow.mark) == world.mark
        latest = update(WorldRow).where(*same, col(WorldRow.version) == world.version - 1)
        with self._session() as session:
            if not session.exec(latest.values(world.model_dump(exclude={"id"}))).rowcount:
                raise Stale
            session.add(version)

    def delete(self, world_id: str) -> bool:
        """Its games keep their own copies, and will not take a later world of that id for theirs."""
        with self._session() as session:
            gone = session.exec(delete(WorldRow).where(col(WorldRow.id) == world_id)).rowcount > 0
            if gone:
                session.exec(update(TableRow).where(col(TableRow.world) == world_id).values(world=""))
            return gone
