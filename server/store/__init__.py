"""Games on disk: SQLModel tables, kept current by Alembic."""

from .database import StoreError
from .rows import EntryRow, TableRow, TurnRow, TurnStatus
from .store import Busy, Snapshot, Stale, Store

__all__ = ["Busy", "EntryRow", "Snapshot", "Stale", "Store", "StoreError", "TableRow", "TurnRow", "TurnStatus"]
