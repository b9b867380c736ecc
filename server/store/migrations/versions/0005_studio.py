"""The Studio's worlds and their versions."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("tables", sa.Column("world", sa.String, nullable=False, server_default=""))
    op.add_column("tables", sa.Column("world_version", sa.Integer, nullable=False, server_default="0"))
    # Alembic would rebuild the table to add a foreign key in SQLite.
    op.execute("ALTER TABLE turns ADD COLUMN catalog_before VARCHAR REFERENCES catalogs (digest)")
    op.add_column("turns", sa.Column("world_before", sa.String))
    op.create_table(
        "worlds",
        sa.Column("id", sa.String, primary_key=True),
        *(sa.Column(name, sa.String, nullable=False) for name in ("mark", "name", "catalog")),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("version", "playable")),
        sa.Column("changed_at", sa.Float, nullable=False),
        sa.Column("document", sa.String, nullable=False),
    )
    op.create_table(
        "world_versions",
        sa.Column("world_id", sa.String, sa.ForeignKey("worlds.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("note", sa.String, nullable=False),
        sa.Column("problems", sa.Integer, nullable=False),
        sa.Column("at", sa.Float, nullable=False),
        *(sa.Column(name, sa.String, nullable=False) for name in ("way_back", "lineage")),
    )
