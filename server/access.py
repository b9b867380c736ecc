"""Who may come in. For now that is the host alone, who holds the token in the host link."""

from hashlib import sha256
from secrets import compare_digest
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from .play import House

_A_YEAR = 365 * 24 * 3600
_bearer = HTTPBearer(auto_error=False, description="The token in the host link.")


class Denied(Exception):
    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code


async def _house(request: Request) -> House:
    return request.app.state.house


TheHouse = Annotated[House, Depends(_house)]


def is_host_token(house: House, token: str) -> bool:
    return compare_digest(token.encode(errors="replace"), house.host_token.encode())


def admit(house: House, request: Request, response: Response) -> None:
    secure = request.url.scheme == "https"
    response.set_cookie(_cookie(house), house.host_token, _A_YEAR, httponly=True, samesite="lax", secure=secure)


async def require_host(
    request: Request, house: TheHouse, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> None:
    if not is_host_token(house, bearer.credentials if bearer else request.cookies.get(_cookie(house), "")):
        raise Denied(401, "not_host", "This needs the host's token, which is in the link that the server prints.")
    # A browser sends the cookie with a form from any page on this host name, whatever its port.
    if bearer is None and request.method not in ("GET", "HEAD") and _is_from_elsewhere(request):
        raise Denied(403, "other_origin", "That request came from another site, and was refused.")


def _is_from_elsewhere(request: Request) -> bool:
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    if site is not None:
        return site not in ("same-origin", "none")
    return origin is not None and urlsplit(origin).netloc != request.headers.get("host")


def _cookie(house: House) -> str:
    """Cookies ignore ports, so two servers on one machine need two names."""
    return f"rulebard_{sha256(house.host_token.encode()).hexdigest()[:8]}"
