"""Who may come in: the host, by the token in the host link, and anyone else by the token of their seat."""

from hashlib import sha256
from secrets import compare_digest
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from .house import House
from .store import SeatRow

_A_YEAR = 365 * 24 * 3600
_SEAT_COOKIE = "rulebard_seat_"
_bearer = HTTPBearer(auto_error=False, description="The token in the host link, or a seat's token for its own table.")
_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]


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


def shows_host_token(request: Request) -> bool:
    house: House = request.app.state.house
    bearer = request.headers.get("authorization", "").partition(" ")[2]
    return is_host_token(house, bearer or request.cookies.get(_host_cookie(house), ""))


def admit_host(house: House, request: Request, response: Response) -> None:
    _remember(request, response, _host_cookie(house), house.host_token)


def admit_guest(request: Request, response: Response, table: str, token: str) -> None:
    _remember(request, response, _SEAT_COOKIE + table, token)


def not_host() -> Denied:
    return Denied(401, "not_host", "This needs the host's token, which is in the link that the server prints.")


async def same_site(request: Request, bearer: _Bearer) -> None:
    """A browser sends its cookies with a form from any page on this host name, whatever its port."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    if site is not None:
        from_elsewhere = site not in ("same-origin", "none")
    else:
        from_elsewhere = origin is not None and urlsplit(origin).netloc != request.headers.get("host")
    if from_elsewhere and bearer is None and request.method not in ("GET", "HEAD"):
        raise Denied(403, "other_origin", "That request came from another site, and was refused.")


async def _is_host(request: Request, house: TheHouse, bearer: _Bearer, _: Annotated[None, Depends(same_site)]) -> bool:
    return is_host_token(house, bearer.credentials if bearer else request.cookies.get(_host_cookie(house), ""))


IsHost = Annotated[bool, Depends(_is_host)]


async def require_host(is_host: IsHost) -> None:
    if not is_host:
        raise not_host()


async def guest_seats(request: Request, house: House) -> list[SeatRow]:
    """The seats that this browser has been given, and still holds."""
    tokens = (token for name, token in request.cookies.items() if name.startswith(_SEAT_COOKIE))
    return [seat for token in tokens if (seat := await house.seats.holder(token))]


async def _seat(request: Request, house: TheHouse, table: str, is_host: IsHost, bearer: _Bearer) -> SeatRow:
    if is_host:
        return await house.seats.host(table)
    seat = await house.seats.holder(bearer.credentials if bearer else request.cookies.get(_SEAT_COOKIE + table, ""))
    # The same answer whether or not the table exists, so that a stranger learns nothing.
    if seat is None or seat.table_id != table:
        raise Denied(
            401, "no_seat", "You have no seat at this table. Open your own link, or ask the host for an invite."
        )
    return seat


TheSeat = Annotated[SeatRow, Depends(_seat)]


async def _listener(house: TheHouse, seat: TheSeat) -> SeatRow:
    house.following.check_room(seat)
    return seat


Listener = Annotated[SeatRow, Depends(_listener)]


def _remember(request: Request, response: Response, name: str, token: str) -> None:
    response.set_cookie(name, token, _A_YEAR, httponly=True, samesite="lax", secure=request.url.scheme == "https")


def _host_cookie(house: House) -> str:
    """Cookies ignore ports, so two servers on one machine need two names."""
    return f"rulebard_{sha256(house.host_token.encode()).hexdigest()[:8]}"
