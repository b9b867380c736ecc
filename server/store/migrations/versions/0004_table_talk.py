"""Conversations with the table-talk GM, and the cards that it proposes."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("seats", sa.Column("counselled", sa.Integer, nullable=False, server_default="0"))
    op.create_table(
        "exchanges",
        sa.Column("table_id", sa.String, sa.ForeignKey("tables.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("seat", sa.Integer, nullable=False),
        sa.Column("as_gm", sa.Boolean, nullable=False),
        sa.Column("request_id", sa.String),
        sa.Column("question", sa.String, nullable=False),
        sa.Column("answer", sa.String),
        sa.Column("lease", sa.Float, nullable=False),
        sa.UniqueConstraint("table_id", "seat", "request_id", name="uq_exchanges_request"),
    )
    op.create_index("ix_exchanges_seat", "exchanges", ["table_id", "seat", "number"])
    op.create_table(
        "cards",
        sa.Column("table_id", sa.String, sa.ForeignKey("tables.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("exchange", "seat")),
        *(sa.Column(name, sa.String, nullable=False) for name in ("proposal", "status", "agreed", "note")),
        sa.Column("turn", sa.Integer),
    )
    op.create_index("ix_cards_exchange", "cards", ["table_id", "exchange"])
    op.create_index("ix_cards_status", "cards", ["table_id", "status"])
