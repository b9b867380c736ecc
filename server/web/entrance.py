"""The ways in: the host link, an invite, and a seat's own link. Each trades its token for a cookie."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from pydantic import BaseModel

from ...engine import Plan
from ..access import Denied, IsHost, TheHouse, admit_guest, admit_host, guest_seats, is_host_token, same_site
from ..actions import Word
from ..house import House
from ..play import PlayError
from ..play.errors import MAX_NAME
from ..play.metering import JOINING, Charge
from ..play.seats import Joining
from ..store import InviteRow
from .creator import OWN_HERO, ask_for_plan
from .render import STATUS, page, see

router = APIRouter(dependencies=[Depends(same_site)])


class JoinForm(BaseModel):
    name: str = ""
    hero: Word | None = None
    hero_name: str = ""


@router.get("/host")
async def enter(request: Request, house: TheHouse, token: str = "") -> Response:
    if not is_host_token(house, token.strip()):
        raise Denied(401, "not_host", "That is not this server's host token. Open the link that the server prints.")
    response = see("/")
    admit_host(house, request, response)
    return response


@router.get("/seat/{token}")
async def come_back(request: Request, house: TheHouse, token: str) -> Response:
    seat = await house.seats.holder(token)
    if seat is None:
        raise Denied(401, "no_seat", "This link opens no seat any more. Ask the host for a new one.")
    response = see(f"/tables/{seat.table_id}")
    admit_guest(request, response, seat.table_id, token)
    return response


@router.get("/join/{token}")
async def invitation(request: Request, house: TheHouse, token: str, is_host: IsHost) -> Response:
    invite = await house.invites.find(token)
    if await _has_seat(request, house, invite) and not is_host:
        return see(f"/tables/{invite.table_id}")  # the invite is the link that they have to hand
    return await _invitation(request, house, invite, JoinForm(), is_host)


@router.post("/join/{token}")
async def join(
    request: Request, house: TheHouse, token: str, is_host: IsHost, form: Annotated[JoinForm, Form()]
) -> Response:
    invite = await house.invites.find(token)
    response = see(f"/tables/{invite.table_id}")
    if not (is_host or await _has_seat(request, house, invite)):
        world, plan = await house.heroes.world_of(invite.table_id), None
        try:
            if form.hero == OWN_HERO:
                await house.seats.check_name(invite, form.name)  # before the work of making a hero
                plan = await ask_for_plan(
                    request, house, world, may_write=False, charge=Charge(invite.table_id, JOINING)
                )
                if not isinstance(plan, Plan):
                    return plan
            seated = await house.seats.join(
                invite, Joining(name=form.name, hero=None if plan else form.hero, hero_name=form.hero_name, plan=plan)
            )
        except PlayError as error:
            again = plan and await ask_for_plan(request, house, world, may_write=False, error=error)
            return (
                again
                if isinstance(again, Response)
                else await _invitation(request, house, invite, form, is_host, error)
            )
        admit_guest(request, response, seated.table, seated.token)
    return response


async def _has_seat(request: Request, house: House, invite: InviteRow) -> bool:
    return any(seat.table_id == invite.table_id for seat in await guest_seats(request, house))


async def _invitation(
    request: Request, house: House, invite: InviteRow, form: JoinForm, is_host: bool, error: PlayError | None = None
) -> Response:
    values = {"invitation": await house.invites.view(invite), "form": form, "error": error, "max_name": MAX_NAME}
    return page(request, "join.html", STATUS[error.kind] if error else 200, is_host=is_host, **values)
