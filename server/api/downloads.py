"""A table's game, story and heroes as files, and the schemas of world files."""

from importlib.resources import files
from typing import Literal
from urllib.parse import quote

from fastapi import APIRouter, Response

from ..access import TheHouse, TheSeat
from ..actions import Word
from ..studio.exchange.formats import Download

router = APIRouter()


def attachment(file: Download) -> Response:
    named = f'filename="{file.name}"' if file.name.isascii() else f"filename*=UTF-8''{quote(file.name)}"
    return Response(file.content, media_type=file.media_type, headers={"Content-Disposition": f"attachment; {named}"})


@router.get("/tables/{table}/export", response_class=Response)
async def export_game(house: TheHouse, seat: TheSeat) -> Response:
    """For the host: the whole game as a zip, with its dice and its secrets, and without any token or key."""
    return attachment(await house.exchange.game(seat))


@router.get("/tables/{table}/story", response_class=Response)
async def export_story(house: TheHouse, seat: TheSeat) -> Response:
    """As Markdown, and as the caller's seat sees it."""
    return attachment(await house.exchange.story(seat))


@router.get("/tables/{table}/hero")
async def export_hero(house: TheHouse, seat: TheSeat, who: Word | None = None) -> Response:
    """The caller's hero, as a file to import. The host and the GM can say `who`."""
    return attachment(await house.exchange.hero(seat, who))


@router.get("/schemas/{name}.schema.json")
def get_schema(name: Literal["world", "scenarios"]) -> Response:
    """For editors, so it needs no token."""
    schema = (files("rulebard.schemas") / f"{name}.schema.json").read_bytes()
    return Response(schema, media_type="application/schema+json", headers={"Access-Control-Allow-Origin": "*"})
