"""The Studio's worlds. A change here needs a migration; a test holds the two equal."""

from sqlmodel import Field, SQLModel


class WorldRow(SQLModel, table=True):
    __tablename__ = "worlds"  # pyright: ignore[reportAssignmentType]

    id: str = Field(primary_key=True)
    mark: str  # tells it from a deleted world that had its id
    name: str
    version: int
    playable: int  # the latest version with no problems, or 0
    catalog: str = ""  # the digest that a table on that version has
    changed_at: float
    document: str  # of its latest version


class VersionRow(SQLModel, table=True):
    __tablename__ = "world_versions"  # pyright: ignore[reportAssignmentType]

    world_id: str = Field(primary_key=True, foreign_key="worlds.id", ondelete="CASCADE")
    number: int = Field(primary_key=True)
    note: str
    problems: int
    at: float
    way_back: str  # to the version before, so that a small edit to a large world stores little
    lineage: str = "[]"  # the first id of each entry that has been renamed
