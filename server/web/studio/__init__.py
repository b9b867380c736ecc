"""The Studio's pages, which are all the host's."""

from fastapi import APIRouter, Depends

from ...access import require_host
from . import composer, exchange, games, worlds

router = APIRouter(dependencies=[Depends(require_host)])
router.include_router(exchange.router, prefix="/studio")
router.include_router(worlds.router, prefix="/studio")
router.include_router(games.router, prefix="/studio")
router.include_router(worlds.sections, prefix="/studio")  # keep it last
router.include_router(composer.router)
