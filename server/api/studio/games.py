"""Which version of its world each game plays, and adopting a newer one."""

from typing import Annotated

from fastapi import APIRouter, Query

from ....engine.record import Record
from ...access import TheHouse, TheSeat
from ...parameters import RequestId
from ...studio.adopting import GameVersion, Mark, Offer
from ..table import Outcome

router = APIRouter(prefix="/games")


class Adoption(Record):
    mark: Mark
    request_id: RequestId | None = None


@router.get("")
def list_game_versions(
    house: TheHouse, world: Annotated[str | None, Query(max_length=130)] = None
) -> list[GameVersion]:
    """Every game, or those of one world."""
    return house.adopting.games(world)


@router.get("/{table}")
def get_game_version(house: TheHouse, seat: TheSeat) -> GameVersion:
    return house.adopting.game(seat.table_id)


@router.get("/{table}/adoption")
async def preview_adoption(house: TheHouse, seat: TheSeat) -> Offer:
    """What the world's newest version changes, and what that would do to this game."""
    return await house.adopting.offer(seat)


@router.post("/{table}/adoption")
async def adopt_version(house: TheHouse, seat: TheSeat, adoption: Adoption) -> Outcome:
    """Answers with the turn that did it, which undo takes back."""
    made = await house.adopting.adopt(seat, adoption.mark, adoption.request_id)
    return await house.turns.outcome(seat, made, wait=True)
