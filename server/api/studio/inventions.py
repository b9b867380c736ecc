"""What has been invented at a world's tables."""

from fastapi import APIRouter

from ....engine.record import Record
from ...access import TheHouse
from ...studio.inventions import Invented
from ...studio.studio import Saved

router = APIRouter(prefix="/worlds/{world}/inventions")


class Shared(Record):
    shared: bool


@router.get("")
def list_world_inventions(house: TheHouse, world: str) -> list[Invented]:
    return house.inventions.listed(world)


@router.patch("/{table}/{ability}")
async def share_at_its_table(house: TheHouse, world: str, table: str, ability: str, change: Shared) -> Invented:
    """Lets the other heroes at that table learn it. It is a turn there."""
    return await house.inventions.share(world, table, ability, change.shared)


@router.post("/{table}/{ability}/keep")
def keep_invention(house: TheHouse, world: str, table: str, ability: str) -> Saved:
    """Adds it to the world's own abilities, as a new version."""
    return house.inventions.keep(world, table, ability)
