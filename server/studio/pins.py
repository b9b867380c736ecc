"""The world that a table plays by, beside the Studio's versions of it."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from ...engine import World
from ..library import FileProblems, Shelf
from ..play.logbook import Logbook, written_out
from ..store import TableRow
from .archive import Archive
from .editions import Edition
from .lineage import Renames, renames_between


class Pins:
    def __init__(self, logbook: Logbook, shelf: Shelf, archive: Archive) -> None:
        self._logbook, self._shelf, self._archive = logbook, shelf, archive
        self._files: dict[str, tuple[World, str]] = {}  # each as it was last read, with its digest
        self._today = lru_cache(maxsize=1024)(self._digest_today)
        self._edition = lru_cache(maxsize=4)(self._read)

    def behind(self, tables: Sequence[TableRow]) -> set[str]:
        """Those whose world has a version that can be played, and is not theirs. No Studio world is read for this."""
        heads = {head.id: head for head in self._archive.heads()}
        files = {name: self._digest_of_files(name) for name in {table.world for table in tables} - {"", *heads}}

        def is_behind(table: TableRow) -> bool:
            if head := heads.get(table.world):
                return head.playable not in (0, table.world_version) and head.catalog != table.catalog
            return files.get(table.world) not in (None, table.catalog) and files[table.world] != self._today(
                table.catalog
            )

        return {table.id for table in tables if is_behind(table)}

    def beside(self, table: TableRow, later: Edition) -> tuple[Edition, Renames]:
        """The table's world, and what has been renamed between that and `later`."""
        pinned = self._edition(table.catalog)
        for head in self._logbook.store.worlds.heads(table.world):
            if 1 <= table.world_version <= head.version:
                version = self._archive.edition(head, table.world_version)
                # A game that was imported may have been played on another world of that id.
                if without_scenarios(version) == pinned.document:
                    return version, renames_between(version, later)
        return pinned, {}

    def _digest_of_files(self, name: str) -> str | None:
        with suppress(FileProblems):
            world, known = self._shelf.world(name), self._files.get(name)
            if known is None or known[0] is not world:
                self._files[name] = known = world, written_out(world)[0]
            return known[1]
        return None

    def _digest_today(self, digest: str) -> str:
        """An upgrade that adds a key to the format changes every digest, and no world."""
        return written_out(self._logbook.world(digest))[0]

    def _read(self, digest: str) -> Edition:
        return Edition.of(self._logbook.world(digest))


def without_scenarios(edition: Edition) -> dict[str, object]:
    return {key: value for key, value in edition.document.items() if key != "scenarios"}
