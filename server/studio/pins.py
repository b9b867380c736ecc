"""The world that a table plays by, beside the Studio's versions of it."""

from functools import lru_cache

from ..play.ledger import Ledger
from ..store import TableRow
from .archive import Archive
from .editions import Edition
from .lineage import Renames, renames_between


class Pins:
    def __init__(self, ledger: Ledger, archive: Archive) -> None:
        self._ledger, self._archive = ledger, archive
        self._edition = lru_cache(maxsize=4)(self._read)

    def beside(self, table: TableRow, later: Edition) -> tuple[Edition, Renames]:
        """The table's world, and what has been renamed between that and `later`."""
        pinned = self._edition(table.catalog)
        for head in self._ledger.store.worlds.heads(table.world):
            if 1 <= table.world_version <= head.version:
                version = self._archive.edition(head, table.world_version)
                # A game that was imported may have been played on another world of that id.
                if without_scenarios(version) == pinned.document:
                    return version, renames_between(version, later)
        return pinned, {}

    def _read(self, digest: str) -> Edition:
        return Edition.of(self._ledger.world(digest))


def without_scenarios(edition: Edition) -> dict[str, object]:
    return {key: value for key, value in edition.document.items() if key != "scenarios"}
