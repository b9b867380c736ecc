"""The pages: Jinja templates and ordinary forms, which a small script makes live."""

from fastapi import APIRouter

from . import lobby, table
from .render import STATUS, page, wants_page

router = APIRouter(include_in_schema=False)
router.include_router(lobby.entrance)
router.include_router(lobby.router)
router.include_router(table.router)

__all__ = ["STATUS", "page", "router", "wants_page"]
