"""The web application: the API and the pages, behind one set of guards."""

from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.encoders import jsonable_encoder
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from . import api, web
from .access import Denied, shows_host_token
from .house import House
from .play import PlayError
from .store import StoreError
from .studio.editions import Flawed
from .studio.exchange.uploads import MAX_UPLOAD_BYTES
from .studio.studio import SHOWN_FLAWS

MAX_BODY_BYTES, MAX_STUDIO_BYTES = 256 * 1024, 2 * 2**20

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

# FastAPI prepares a router's routes afresh for each that includes it, so they are included once.
_DOORS = APIRouter()
_DOORS.include_router(api.router)
_DOORS.include_router(web.router)


def create_app(house: House) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncGenerator[None]:
        house.keep_time()
        yield
        await house.close()

    # FastAPI's documentation pages load their scripts from a CDN, so only the schema is served.
    app = FastAPI(title="Rulebard", version=version("rulebard"), lifespan=lifespan, docs_url=None, redoc_url=None)
    app.state.house = house
    app.add_api_route("/healthz", _healthz, operation_id="healthz")
    app.router.routes += _DOORS.routes
    app.mount("/static", StaticFiles(directory=Path(web.__file__).parent / "static"))
    for kind in (PlayError, Denied, StoreError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(_Guards)
    return app


async def _healthz() -> dict[str, str]:
    return {"status": "ok"}


async def _explain(request: Request, error: Exception) -> Response:
    """Every fault is a stable code and a sentence: as JSON, or on a page if a browser went to it."""
    match error:
        case PlayError():
            status, code, message = web.STATUS[error.kind], error.code, str(error)
        case Denied():
            status, code, message = error.status, error.code, str(error)
        case RequestValidationError():
            causes = (f"{'.'.join(map(str, e['loc'][1:])) or e['loc'][0]}: {e['msg']}" for e in error.errors()[:5])
            status, code, message = 422, "bad_request", f"{'; '.join(causes).replace('Value error, ', '')}."
        case HTTPException():
            status, code, message = error.status_code, "http_error", f"{error.detail}."
        case _:
            status, code, message = 503, "store_unavailable", f"Nothing was changed: {error}."
    message = message.encode(errors="replace").decode()  # it may quote a request's broken text
    if not request.url.path.startswith("/api/") and web.wants_page(request):
        return web.page(request, "problem.html", status, status=status, message=message)
    flaws = {"problems": jsonable_encoder(error.flaws[:SHOWN_FLAWS])} if isinstance(error, Flawed) else {}
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return JSONResponse({"code": code, "message": message, **flaws}, status, headers)


class _Guards:
    """Adds the security headers, and puts the limit on a request's size in words."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-cache" if scope["path"].startswith("/static/") else "no-store")
            await send(message)

        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        length, limit = Headers(scope=scope).get("content-length", ""), _body_limit(Request(scope))
        if length.isdecimal() and int(length) > limit:
            size = f"{limit // 2**20} MB" if limit >= 2**20 else f"{limit // 1024} KB"
            message = f"That is too long: a request can be at most {size}."
            await JSONResponse({"code": "too_long", "message": message}, 413)(scope, receive, send_guarded)
        else:
            await RequestBodyLimitMiddleware(self.app, limit)(scope, receive, send_guarded)
        return None


def _body_limit(request: Request) -> int:
    """A body is read before its route asks who sent it, so the higher limits ask first."""
    path: str = request.scope["path"]
    if not (path.startswith(("/api/studio/", "/studio/")) and shows_host_token(request)):
        return MAX_BODY_BYTES
    return MAX_UPLOAD_BYTES if path.endswith(("/import", "/identify")) else MAX_STUDIO_BYTES
