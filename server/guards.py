"""What every request passes before its route: the name that it asks for, how often it comes, and its size."""

import logging
import math
import time

from fastapi import Request
from fastapi.responses import JSONResponse
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.datastructures import MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from . import metrics
from .access import shows_host_token
from .house import House
from .store import StoreError
from .studio.exchange.uploads import MAX_UPLOAD_BYTES

log = logging.getLogger(__name__)

MAX_BODY_BYTES, MAX_STUDIO_BYTES = 256 * 1024, 2 * 2**20
PROBES = ("/healthz", "/readyz")  # a load balancer asks these often, and by any name

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_UNKNOWN_HOST = (
    "This server does not go by that name. Its host can give the address on the party page, or in RULEBARD_ADDRESS."
)


class Guards:
    def __init__(self, app: ASGIApp, house: House) -> None:
        self.app, self._house = app, house
        self._rate = RateLimitItemPerMinute(house.settings.requests_per_minute)
        self._counts = FixedWindowRateLimiter(MemoryStorage())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request, began = Request(scope), time.perf_counter()

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-cache" if scope["path"].startswith("/static/") else "no-store")
                _note(scope, message["status"], time.perf_counter() - began)
            await send(message)

        try:
            limit = _body_limit(request)
            refusal = self._too_often(request) or await self._misnamed(request) or _too_long(request, limit)
        except StoreError as error:
            log.warning("A request was turned away: %s", error)
            limit, refusal = 0, _refusal(503, "store_unavailable", "Nothing was changed: the database cannot be used.")
        try:
            return await (refusal or RequestBodyLimitMiddleware(self.app, limit))(scope, receive, send_guarded)
        except Exception:
            _note(scope, 500, time.perf_counter() - began)
            raise

    def _too_often(self, request: Request) -> JSONResponse | None:
        path, address = request.scope["path"], request.client.host if request.client else ""
        if not self._rate.amount or _is_routine(path) or shows_host_token(request):
            return None
        if self._counts.hit(self._rate, address):
            return None
        wait = max(math.ceil(self._counts.get_window_stats(self._rate, address).reset_time - time.time()), 1)
        message = f"That is more than {self._rate.amount:,} requests in a minute. Try again in {wait} s."
        return _refusal(429, "too_often", message, {"Retry-After": str(wait)})

    async def _misnamed(self, request: Request) -> JSONResponse | None:
        """Or any site could point a name of its own at this machine, and read the answers."""
        if request.scope["path"] in PROBES or await self._house.address.goes_by(request.headers.get("host", "")):
            return None
        return _refusal(421, "unknown_host", _UNKNOWN_HOST)


def _is_routine(path: str) -> bool:
    return path in PROBES or path.startswith("/static")


def _too_long(request: Request, limit: int) -> JSONResponse | None:
    length = request.headers.get("content-length", "")
    if not length.isdecimal() or int(length) <= limit:
        return None
    size = f"{limit // 2**20} MB" if limit >= 2**20 else f"{limit // 1024} KB"
    return _refusal(413, "too_long", f"That is too long: a request can be at most {size}.")


def _body_limit(request: Request) -> int:
    """A body is read before its route asks who sent it, so the higher limits ask first."""
    path: str = request.scope["path"]
    if not (path.startswith(("/api/studio/", "/studio/")) and shows_host_token(request)):
        return MAX_BODY_BYTES
    return MAX_UPLOAD_BYTES if path.endswith(("/import", "/identify")) else MAX_STUDIO_BYTES


def _refusal(status: int, code: str, message: str, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"code": code, "message": message}, status, headers)


def _note(scope: Scope, status: int, seconds: float) -> None:
    """By the route's name, as a path or a query can hold a token."""
    if _is_routine(scope["path"]):
        return
    endpoint = scope.get("endpoint")
    route = f"{endpoint.__module__.removeprefix('rulebard.server.')}.{endpoint.__name__}" if endpoint else ""
    metrics.REQUEST_SECONDS.labels(route, status).observe(seconds)
    table = scope.get("path_params", {}).get("table") if status < 400 else None
    log.info("request", extra={"route": route, "status": status, "ms": round(seconds * 1000), "table": table})
