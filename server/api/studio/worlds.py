"""The Studio's worlds, their entries and their versions."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from pydantic import Field

from ....engine.record import Record
from ...access import TheHouse
from ...parameters import Number
from ...studio.changes import Change, sentence_of
from ...studio.documents import as_object, look, place_of
from ...studio.editions import Flaw
from ...studio.edits import nothing_at
from ...studio.studio import Revision, Saved, Version, WorldSummary

router = APIRouter(prefix="/worlds")

EntryPath = Annotated[tuple[str, ...], Query(max_length=12, description="Once for each step: `abilities`, `fireball`.")]
Keys = Annotated[tuple[str, ...], Query(max_length=100, description="The keys wanted, if not all.")]


class Copy(Record):
    of: Annotated[str, Field(max_length=130, description="The id of any world.")]
    name: str = ""
    catalog: Literal["whole", "empty"] = Field(default="whole", description="`empty` keeps only what its rules need.")


class Entry(Record):
    version: int
    value: Any = Field(description="Without the keys that are at their defaults; null if all of it is.")
    sentence: str


@router.get("")
def list_studio_worlds(house: TheHouse) -> list[WorldSummary]:
    return house.studio.worlds()


@router.post("", status_code=201)
def copy_world(house: TheHouse, copy: Copy) -> Saved:
    return house.studio.copy(copy.of, copy.name, bare=copy.catalog == "empty")


@router.get("/{world}")
def get_studio_world(house: TheHouse, world: str) -> Saved:
    return house.studio.standing(world)


@router.delete("/{world}", status_code=204)
def delete_world(house: TheHouse, world: str) -> None:
    """With all its versions. Its games go on."""
    house.studio.delete(world)


@router.get("/{world}/entry")
def get_entry(
    house: TheHouse, world: str, path: EntryPath = (), only: Keys = (), version: Number | None = None
) -> Entry:
    """With no path, the whole world."""
    number = version or house.studio.latest(world)[0].version
    edition = house.studio.edition(world, number)
    if place_of(edition.document, path) is None:
        raise nothing_at(path)
    value = look(edition.document, path)
    if only and (fields := as_object(value)):
        value = {key: each for key, each in fields.items() if key in only}
    return Entry(version=number, value=value, sentence=sentence_of(edition, path))


@router.get("/{world}/uses")
def list_uses(house: TheHouse, world: str, path: EntryPath) -> list[Flaw]:
    """Each place that names an entry: what would break without it, and what follows if its id changes."""
    return house.studio.uses(world, path)


@router.post("/{world}/edits")
def edit_world(house: TheHouse, world: str, revision: Revision) -> Saved:
    """Saves a version. It is refused with 409 if it would overwrite what someone else has saved since `base`."""
    return house.studio.revise(world, revision)


@router.get("/{world}/versions")
def list_versions(house: TheHouse, world: str, before: Number | None = None) -> list[Version]:
    """Fifty at most, newest first."""
    return house.studio.versions(world, before)


@router.get("/{world}/versions/{number}")
def list_changes(house: TheHouse, world: str, number: Number, since: Number | None = None) -> list[Change]:
    """What differs from `since`, which is the version before unless given."""
    return house.studio.changes(world, number, since)


@router.post("/{world}/versions/{number}/restore")
def restore_version(house: TheHouse, world: str, number: Number) -> Saved:
    """Saves it again as the newest version."""
    return house.studio.restore(world, number)


@router.post("/{world}/versions/{number}/undo")
def undo_version(house: TheHouse, world: str, number: Number) -> Saved:
    """Takes back what it changed, and keeps what has been done since."""
    return house.studio.undo(world, number)
