"""The Studio's routes, which are all the host's. Those that block are plain functions, so each runs in a thread."""

from fastapi import APIRouter, Depends

from ...access import require_host
from . import composer, drafts, exchange, forms, games, hob, inventions, library, worlds

router = APIRouter(prefix="/studio", dependencies=[Depends(require_host)])
router.include_router(worlds.router)
router.include_router(games.router)
router.include_router(drafts.router)
router.include_router(composer.router)
router.include_router(inventions.router)
router.include_router(forms.router)
router.include_router(library.router)
router.include_router(hob.router)
router.include_router(exchange.router)
