"""The table of what a game remembers. It is apart from the engine's state, which is copied at every turn."""

from sqlalchemy import Index
from sqlmodel import Field, SQLModel


class NoteRow(SQLModel, table=True):
    """None is ever removed, so that a process can catch up by reading the rows changed since a revision."""

    __tablename__ = "notes"  # pyright: ignore[reportAssignmentType]
    __table_args__ = (
        Index("ix_notes_changed", "table_id", "revision"),
        Index("ix_notes_key", "table_id", "key", "stands"),
        Index("ix_notes_kind", "table_id", "stands", "kind", "number"),
        Index("ix_notes_turn", "table_id", "turn"),
    )

    table_id: str = Field(primary_key=True, foreign_key="tables.id", ondelete="CASCADE")
    number: int = Field(default=0, primary_key=True)
    revision: int = 0  # the table's, at this row's last change
    kind: str
    about: str
    topic: str = ""
    text: str
    key: str  # one note stands for each; empty for one that nothing replaces
    secret: bool = False
    pinned: bool = False
    source: str
    turn: int = 0  # whose undo takes it back; 0 for one that a person has written or pinned
    stands: bool = True
    replaces: int | None = None  # the note that stands again if this one is taken back
    vector: bytes | None = None
