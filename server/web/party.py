"""The party's page: who sits at the table, the invites, how the table is run, and one's own seat."""

from collections.abc import Awaitable
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from ...engine.commands import Habit
from ..access import TheHouse, TheSeat, admit_guest, require_host
from ..actions import Word
from ..house import House
from ..parameters import Number, reached_at
from ..play import PlayError
from ..play.errors import MAX_NAME
from ..play.game import is_host
from ..play.records import Timer
from ..play.seats import SeatChange, Seated
from ..play.tables import OptionsChange
from ..store import SeatRow
from ..store.rows import Role
from .render import STATUS, page, see, wants_page

router = APIRouter(prefix="/tables/{table}")

_HOUR, _DAY = 3600, 24 * 3600
TIMERS = (60, 180, 600, _HOUR, 8 * _HOUR, _DAY, 3 * _DAY, 7 * _DAY)
Back = Literal["next", "people", "invites", "rules", "own"]  # where on which page a form stands


class SeatForm(SeatChange):
    reaction: Word = ""
    habit: Habit = "ask"
    back: Back = "next"


class OptionsForm(OptionsChange):
    wait: Timer | Literal["always"] | None = None
    back: Back = "next"


class InviteForm(BaseModel):
    role: Role = "player"
    revoke: str = ""


@router.get("/party")
async def show(request: Request, house: TheHouse, seat: TheSeat) -> Response:
    return await _party(request, house, seat)


@router.post("/invites")
async def invite(request: Request, house: TheHouse, seat: TheSeat, form: Annotated[InviteForm, Form()]) -> Response:
    doing = house.invites.revoke(seat, form.revoke) if form.revoke else house.invites.make(seat, form.role, "")
    return await _change(request, house, seat, doing, "invites")


@router.post("/address", dependencies=[Depends(require_host)])
async def set_address(
    request: Request, house: TheHouse, seat: TheSeat, address: Annotated[str, Form(max_length=300)] = ""
) -> Response:
    return await _change(request, house, seat, house.address.set_public(address), "invites", address=address)


@router.post("/options")
async def set_options(
    request: Request, house: TheHouse, seat: TheSeat, form: Annotated[OptionsForm, Form()]
) -> Response:
    given = form.model_dump(exclude_none=True, exclude={"wait", "back"})
    given |= {} if form.wait is None else {"timer": None if form.wait == "always" else form.wait}
    changing = house.tables.change(seat, OptionsChange(**given))
    return await _change(request, house, seat, changing, form.back, webhook=form.webhook or "")


@router.post("/seats/{number}")
async def change_seat(
    request: Request, house: TheHouse, seat: TheSeat, number: Number, form: Annotated[SeatForm, Form()]
) -> Response:
    given = form.model_dump(exclude_none=True, exclude={"reaction", "habit", "back"})
    given |= {"habits": {form.reaction: form.habit}} if form.reaction else {}
    return await _change(request, house, seat, house.seats.change(seat, number, SeatChange(**given)), form.back)


@router.post("/seats/{number}/remove")
async def remove_seat(request: Request, house: TheHouse, seat: TheSeat, number: Number) -> Response:
    await house.seats.remove(seat, number)
    return page(request, "left.html") if number == seat.number else see(f"/tables/{seat.table_id}/party#people")


@router.post("/seats/{number}/link")
async def renew_link(request: Request, house: TheHouse, seat: TheSeat, number: Number) -> Response:
    seated = await house.seats.renew(seat, number)
    if number != seat.number:
        return await _party(request, house, seat, renewed=seated)
    response = see(f"/tables/{seat.table_id}/party#own")
    admit_guest(request, response, seated.table, seated.token)
    return response


async def _change(
    request: Request, house: House, seat: SeatRow, changing: Awaitable[object], back: Back, **typed: str
) -> Response:
    try:
        await changing
    except PlayError as error:
        if not wants_page(request):
            raise
        return await _party(request, house, seat, error, back, typed)
    if not wants_page(request):
        return JSONResponse({})
    return see(f"/tables/{seat.table_id}{'' if back == 'next' else '/party'}#{back}")


async def _party(
    request: Request,
    house: House,
    seat: SeatRow,
    error: PlayError | None = None,
    error_at: Back = "people",
    typed: dict[str, str] | None = None,
    renewed: Seated | None = None,
) -> Response:
    view, public = await house.tables.view(seat), await house.address.public()
    origin = public or reached_at(request)
    return page(
        request,
        "party.html",
        STATUS[error.kind] if error else 200,
        is_host=is_host(seat),
        table_id=seat.table_id,
        now=view,
        invites=await house.invites.all(seat, origin) if is_host(seat) else (),
        origin=origin,
        warning=house.address.warning(origin),
        own_link=f"{origin}/host?token={house.host_token}" if is_host(seat) else f"{origin}/seat/{seat.token}",
        typed={"address": public or "", "webhook": "", **(typed or {})},
        timers=sorted({*TIMERS, view.options.timer or TIMERS[0]}),
        max_name=MAX_NAME,
        renewed=renewed,
        error=error,
        error_at="people" if error_at == "next" else error_at,
    )
