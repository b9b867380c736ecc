"""The first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _table_id() -> sa.Column[str]:
    return sa.Column("table_id", sa.String, sa.ForeignKey("tables.id", ondelete="CASCADE"), primary_key=True)


def _optional(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name in names]


def upgrade() -> None:
    op.create_table("settings", sa.Column("key", sa.String, primary_key=True), *_required(sa.String, "value"))
    op.create_table("catalogs", sa.Column("digest", sa.String, primary_key=True), *_required(sa.String, "world"))
    op.create_table(
        "tables",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("catalog", sa.String, sa.ForeignKey("catalogs.digest"), nullable=False),
        *_required(sa.String, "title", "world_name", "place", "premise", "dice_algorithm", "dice_secret"),
        *_required(sa.String, "options", "waits_for"),
        *_required(sa.Integer, "revision", "turns", "head"),
        *_required(sa.Float, "played_at"),
        *_optional(sa.Float, "deadline"),
    )
    op.create_index("ix_tables_deadline", "tables", ["deadline"])
    op.create_table(
        "turns",
        _table_id(),
        sa.Column("number", sa.Integer, primary_key=True),
        *_required(sa.String, "request_id", "status", "said", "narration", "teller", "notice"),
        *_required(sa.Integer, "revision", "before", "tellings"),
        *_required(sa.Boolean, "undone", "held"),
        *_required(sa.Float, "lease"),
        *_optional(sa.String, "asking", "refused", "undo_asked"),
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
    _add_company()


def _add_company() -> None:
    op.create_table(
        "seats",
        _table_id(),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("token", sa.String, unique=True),
        *_required(sa.String, "name", "role", "ready", "hero_name", "choices"),
        *_optional(sa.String, "hero", "made"),
        *_required(sa.Boolean, "left"),
        *_required(sa.Float, "here_until"),
        *_required(sa.Integer, "read_to"),
    )
    op.create_table(
        "invites",
        sa.Column("token", sa.String, primary_key=True),
        sa.Column("table_id", sa.String, sa.ForeignKey("tables.id", ondelete="CASCADE"), nullable=False, index=True),
        *_required(sa.String, "role"),
        *_required(sa.Float, "made_at"),
    )
    op.create_table(
        "declarations",
        _table_id(),
        sa.Column("number", sa.Integer, primary_key=True),
        *_required(sa.String, "request_id", "hero", "status", "said", "notice"),
        *_required(sa.Integer, "revision"),
        *_required(sa.Float, "lease"),
        *_optional(sa.String, "asking"),
        *_optional(sa.Integer, "turn"),
        sa.UniqueConstraint("table_id", "request_id", name="uq_declarations_request"),
    )
    op.create_index("ix_declarations_open", "declarations", ["status", "table_id"])
    op.create_table(
        "messages",
        _table_id(),
        sa.Column("revision", sa.Integer, primary_key=True),
        *_required(sa.String, "kind", "audience", "text"),
        *_required(sa.Integer, "after_turn"),
        *_required(sa.Float, "at"),
        *_optional(sa.String, "request_id", "ruling"),
        *_optional(sa.Integer, "seat", "to"),
        sa.UniqueConstraint("table_id", "request_id", name="uq_messages_request"),
    )
    op.create_index("ix_messages_place", "messages", ["table_id", "after_turn", "revision"])
