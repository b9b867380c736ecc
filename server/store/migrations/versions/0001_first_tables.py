"""Settings, catalogs, tables, turns and entries."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _table_id() -> sa.Column[str]:
    return sa.Column("table_id", sa.String, sa.ForeignKey("tables.id", ondelete="CASCADE"), primary_key=True)


def upgrade() -> None:
    op.create_table("settings", sa.Column("key", sa.String, primary_key=True), *_required(sa.String, "value"))
    op.create_table("catalogs", sa.Column("digest", sa.String, primary_key=True), *_required(sa.String, "world"))
    op.create_table(
        "tables",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("catalog", sa.String, sa.ForeignKey("catalogs.digest"), nullable=False),
        *_required(sa.String, "title", "world_name", "hero", "hero_name", "premise", "dice_algorithm", "dice_secret"),
        *_required(sa.Boolean, "by_hand"),
        *_required(sa.Integer, "revision", "turns", "head"),
        *_required(sa.Float, "played_at"),
    )
    op.create_table(
        "turns",
        _table_id(),
        sa.Column("number", sa.Integer, primary_key=True),
        *_required(sa.String, "request_id", "status", "line", "narration", "teller", "notice"),
        *_required(sa.Integer, "revision", "before", "tellings"),
        *_required(sa.Boolean, "undone", "typed", "look"),
        *_required(sa.Float, "lease"),
        sa.Column("asking", sa.String),
        sa.Column("queued", sa.String),
        sa.UniqueConstraint("table_id", "request_id", name="uq_turns_request"),
    )
    op.create_index("ix_turns_changed", "turns", ["table_id", "revision"])
    op.create_index("ix_turns_standing", "turns", ["table_id", "undone", "number"])
    op.create_table(
        "entries",
        _table_id(),
        sa.Column("revision", sa.Integer, primary_key=True),
        *_required(sa.Integer, "turn"),
        *_required(sa.String, "rulings", "state"),
    )
    op.create_index("ix_entries_turn", "entries", ["table_id", "turn"])
