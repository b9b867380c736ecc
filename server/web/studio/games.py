"""A world's games, and the page on which one adopts a newer version."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel

from ...access import TheHouse, TheSeat
from ...house import House
from ...parameters import RequestId
from ...play import PlayError
from ...store import SeatRow
from ...studio.adopting import Mark
from ..render import STATUS, page, see
from .worlds import frame

router = APIRouter()


class AdoptionForm(BaseModel):
    mark: Mark
    request_id: RequestId | None = None


@router.get("/worlds/{world}/games")
def games(request: Request, house: TheHouse, world: str) -> Response:
    around = frame(house, world, "games")
    return page(request, "studio/games.html", games=house.adopting.games(world), **around)


@router.get("/games/{table}")
async def adoption(request: Request, house: TheHouse, seat: TheSeat) -> Response:
    return await _adoption(request, house, seat)


@router.post("/games/{table}")
async def adopt(request: Request, house: TheHouse, seat: TheSeat, form: Annotated[AdoptionForm, Form()]) -> Response:
    try:
        return see(f"/tables/{seat.table_id}#turn-{await house.adopting.adopt(seat, form.mark, form.request_id)}")
    except PlayError as error:
        return await _adoption(request, house, seat, error)


async def _adoption(request: Request, house: House, seat: SeatRow, error: PlayError | None = None) -> Response:
    status, offer = STATUS[error.kind] if error else 200, await house.adopting.offer(seat)
    return page(request, "studio/adoption.html", status, is_host=True, offer=offer, error=error)
