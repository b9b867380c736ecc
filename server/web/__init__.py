"""The pages: Jinja templates and ordinary forms, which a small script makes live."""

from fastapi import APIRouter

from . import (
    conflicts,
    counsel,
    desk,
    encounters,
    entrance,
    hero,
    inventions,
    lobby,
    memory,
    party,
    shaping,
    storyteller,
    studio,
    table,
    workings,
)
from .render import STATUS, page, wants_page

router = APIRouter(include_in_schema=False)
for _part in (
    entrance,
    lobby,
    storyteller,
    table,
    desk,
    party,
    hero,
    inventions,
    memory,
    counsel,
    encounters,
    studio,
    workings,
    conflicts,
    shaping,
):
    router.include_router(_part.router)

__all__ = ["STATUS", "page", "router", "wants_page"]
