"""What a game remembers."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "notes",
        sa.Column("table_id", sa.String, sa.ForeignKey("tables.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("revision", "turn")),
        *(sa.Column(name, sa.String, nullable=False) for name in ("kind", "about", "topic", "text", "key", "source")),
        *(sa.Column(name, sa.Boolean, nullable=False) for name in ("secret", "pinned", "stands")),
        sa.Column("replaces", sa.Integer),
        sa.Column("vector", sa.LargeBinary),
    )
    op.create_index("ix_notes_changed", "notes", ["table_id", "revision"])
    op.create_index("ix_notes_key", "notes", ["table_id", "key", "stands"])
    op.create_index("ix_notes_kind", "notes", ["table_id", "stands", "kind", "number"])
    op.create_index("ix_notes_turn", "notes", ["table_id", "turn"])
