"""Games on disk: SQLModel tables, kept current by Alembic."""

from .adoptions import Pin
from .counsel_rows import CardRow, ExchangeRow
from .database import Stale, StoreError
from .memory_rows import NoteRow
from .reads import Snapshot
from .rows import DeclarationRow, EntryRow, InviteRow, MessageRow, SeatRow, TableRow, TurnRow
from .store import Store
from .turns import Busy, Entry
from .world_rows import VersionRow, WorldRow

__all__ = [
    "Busy",
    "CardRow",
    "DeclarationRow",
    "Entry",
    "EntryRow",
    "ExchangeRow",
    "InviteRow",
    "MessageRow",
    "NoteRow",
    "Pin",
    "SeatRow",
    "Snapshot",
    "Stale",
    "Store",
    "StoreError",
    "TableRow",
    "TurnRow",
    "VersionRow",
    "WorldRow",
]
