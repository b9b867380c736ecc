"""The pages by which files come in and go out."""

from fastapi import APIRouter, Request, Response

from ...access import TheHouse
from ...studio.exchange.uploads import MAX_UPLOAD_BYTES
from ..render import page
from .worlds import frame

router = APIRouter()


@router.get("/import")
def import_page(request: Request, house: TheHouse) -> Response:
    return page(request, "studio/import.html", is_host=True, shelf=house.shelf.names(), max_bytes=MAX_UPLOAD_BYTES)


@router.get("/worlds/{world}/exchange")
def exchange_page(request: Request, house: TheHouse, world: str) -> Response:
    return page(request, "studio/exchange.html", max_bytes=MAX_UPLOAD_BYTES, **frame(house, world, "exchange"))
