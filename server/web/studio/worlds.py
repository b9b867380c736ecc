"""The list of worlds, and a world's own pages."""

from fastapi import APIRouter, Request, Response

from ...access import TheHouse
from ..render import page

router = APIRouter()


@router.get("")
def studio(request: Request, house: TheHouse) -> Response:
    return page(request, "studio/worlds.html", is_host=True, worlds=house.studio.worlds())
