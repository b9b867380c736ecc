"""Calls to models, and each day's count of tokens."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def upgrade() -> None:
    op.create_table(
        "calls",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("table_id", sa.String, sa.ForeignKey("tables.id", ondelete="CASCADE"), index=True),
        sa.Column("seat", sa.Integer),
        sa.Column("turn", sa.Integer),
        *_required(sa.Float, "at", "seconds"),
        *_required(sa.String, "role", "model", "place", "status", "error", "warning"),
        *_required(sa.Integer, "prompt_tokens", "reply_tokens", "cached_tokens"),
        *_required(sa.Boolean, "estimated"),
        *_required(sa.String, "request", "reply"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "token_use",
        sa.Column("day", sa.Integer, primary_key=True),
        sa.Column("table_id", sa.String, primary_key=True),
        sa.Column("seat", sa.Integer, primary_key=True),
        *_required(sa.Integer, "tokens", "calls"),
    )
