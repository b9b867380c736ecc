"""Worlds out, and any file in. A file is the request's whole body."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response

from ...access import TheHouse
from ...parameters import Number
from ...studio.exchange.exchange import Adding, Importing, Named
from ...studio.exchange.formats import Identified, Imported
from ...studio.exchange.worlds import Notation
from ..downloads import attachment

router = APIRouter()

_FILE: dict[str, Any] = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


async def _content(request: Request) -> bytes:
    return await request.body()


Content = Annotated[bytes, Depends(_content)]


@router.get("/worlds/{world}/export")
def export_world(house: TheHouse, world: str, format: Notation = "json", version: Number | None = None) -> Response:
    """Any world, in the Studio or not, as one file with its scenarios."""
    return attachment(house.exchange.world(world, format, version))


@router.post("/identify", openapi_extra=_FILE)
def identify_file(house: TheHouse, content: Content, file: Annotated[Named, Query()]) -> Identified:
    """Says what a file holds. Nothing is stored."""
    return house.exchange.identify(file.name, content)


@router.post("/import", status_code=201, openapi_extra=_FILE)
async def import_file(house: TheHouse, content: Content, how: Annotated[Importing, Query()]) -> Imported:
    """A world or a game, as a new one. Or a hero, into a new game or a running one."""
    return await house.exchange.take_in(content, how)


@router.post("/worlds/{world}/import", openapi_extra=_FILE)
def import_into_world(house: TheHouse, world: str, content: Content, how: Annotated[Adding, Query()]) -> Imported:
    """A character card, a lorebook or a hero, as one version."""
    return house.exchange.add_to(world, content, how)
