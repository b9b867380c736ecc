"""The web application: the API and the pages, behind one set of guards."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI, Request, Response
from fastapi.encoders import jsonable_encoder
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.exceptions import HTTPException

from ..engine.formula import FormulaError
from ..engine.words.plain import sentence
from . import api, web
from .access import Denied, TheHouse, require_host, shows_host_token
from .api.bodies import too_deep
from .guards import Guards
from .house import House
from .play import PlayError
from .store import StoreError
from .store.database import CONNECTIONS
from .studio.editions import Flawed
from .studio.studio import SHOWN_FLAWS

log = logging.getLogger(__name__)


def create_app(house: House) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncGenerator[None]:
        # Python's own few threads could all be taken by one table that waits for a lock.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(CONNECTIONS))
        house.keep_time()
        yield
        await house.close()

    # FastAPI's documentation pages load their scripts from a CDN, so only the schema is served.
    app = FastAPI(title="Rulebard", version=version("rulebard"), lifespan=lifespan, docs_url=None, redoc_url=None)
    app.state.house = house
    app.add_api_route("/healthz", _healthz, operation_id="healthz")
    app.add_api_route("/readyz", _readyz, operation_id="readyz")
    app.add_api_route(
        "/metrics",
        _metrics,
        operation_id="metrics",
        dependencies=[Depends(require_host)],
        response_class=PlainTextResponse,
    )
    # Including the two routers would have FastAPI prepare each of their routes twice more, at every start.
    app.router.routes += (*web.router.routes, *api.router.routes)
    app.mount("/static", StaticFiles(directory=Path(web.__file__).parent / "static"))
    for kind in (PlayError, Denied, FormulaError, StoreError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(Guards, house=house)
    return app


async def _healthz() -> dict[str, str]:
    return {"status": "ok"}


async def _readyz(house: TheHouse) -> dict[str, str]:
    """503 while the database cannot be read."""
    await house.address.saved()
    return {"status": "ok"}


async def _metrics() -> Response:
    """This process's own, as Prometheus reads them."""
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


async def _explain(request: Request, error: Exception) -> Response:
    """Every fault is a stable code and a sentence: as JSON, or on a page if a browser went to it."""
    if isinstance(error.__cause__, RecursionError):  # FastAPI could not even read the JSON
        error = too_deep()
    match error:
        case PlayError():
            status, code, message = web.STATUS[error.kind], error.code, str(error)
        case Denied():
            status, code, message = error.status, error.code, str(error)
        case FormulaError():
            status, code, message = 422, "bad_formula", f"A formula of this world cannot be worked out: {error}."
        case RequestValidationError():
            causes = (f"{'.'.join(map(str, e['loc'][1:])) or e['loc'][0]}: {e['msg']}" for e in error.errors()[:5])
            status, code, message = 422, "bad_request", f"{'; '.join(causes).replace('Value error, ', '')}."
        case HTTPException():
            status, code, message = error.status_code, "http_error", f"{error.detail}."
        case _:
            log.warning("A request failed: %s", error)
            # The cause names a file or a machine, which is for the host to know.
            cause = str(error) if shows_host_token(request) else "the server's database cannot be used just now"
            status, code, message = 503, "store_unavailable", f"{sentence(cause)} What was saved stands."
    message = message.encode(errors="replace").decode()  # it may quote a request's broken text
    if not request.url.path.startswith("/api/") and web.wants_page(request):
        return web.page(request, "problem.html", status, status=status, message=message)
    flaws = {"problems": jsonable_encoder(error.flaws[:SHOWN_FLAWS])} if isinstance(error, Flawed) else {}
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return JSONResponse({"code": code, "message": message, **flaws}, status, headers)
