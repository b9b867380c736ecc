"""The routes for who sits at a table, and what they say to each other."""

from fastapi import APIRouter

from ..access import TheHouse, TheSeat
from ..parameters import Number, ReachedAt
from ..play.invites import Invitation, InviteView
from ..play.party_views import MessageView, SeatView
from ..play.seats import Joining, SeatChange, Seated
from .bodies import NewInvite, NewMessage, NewRoll

entrance = APIRouter(prefix="/invites/{token}")
router = APIRouter(prefix="/tables/{table}")


@entrance.get("")
async def read_invite(house: TheHouse, token: str) -> Invitation:
    """The invite's token is all that this needs."""
    return await house.invites.view(await house.invites.find(token))


@entrance.post("", status_code=201)
async def join(house: TheHouse, token: str, joining: Joining) -> Seated:
    """Gives a seat's token, which opens that table from then on."""
    return await house.seats.join(await house.invites.find(token), joining)


@router.get("/invites")
async def list_invites(house: TheHouse, seat: TheSeat, reached_at: ReachedAt) -> list[InviteView]:
    return await house.invites.all(seat, reached_at)


@router.post("/invites", status_code=201)
async def make_invite(
    house: TheHouse, seat: TheSeat, reached_at: ReachedAt, new: NewInvite | None = None
) -> InviteView:
    return await house.invites.make(seat, (new or NewInvite()).role, reached_at)


@router.delete("/invites/{token}", status_code=204)
async def revoke_invite(house: TheHouse, seat: TheSeat, token: str) -> None:
    """Those who came in by it keep their seats."""
    await house.invites.revoke(seat, token)


@router.patch("/seats/{number}")
async def change_seat(house: TheHouse, seat: TheSeat, number: Number, change: SeatChange) -> tuple[SeatView, ...]:
    await house.seats.change(seat, number, change)
    return (await house.tables.view(seat)).seats


@router.delete("/seats/{number}", status_code=204)
async def remove_seat(house: TheHouse, seat: TheSeat, number: Number) -> None:
    """One's own, or for the host anyone's."""
    await house.seats.remove(seat, number)


@router.post("/seats/{number}/token")
async def renew_token(house: TheHouse, seat: TheSeat, number: Number) -> Seated:
    """The old token stops working."""
    return await house.seats.renew(seat, number)


@router.post("/messages", status_code=201)
async def send_message(house: TheHouse, seat: TheSeat, new: NewMessage) -> MessageView:
    """Out of character. No storyteller reads it."""
    return await house.talk.say(seat, new.text, new.to, new.request_id)


@router.post("/rolls", status_code=201)
async def roll_dice(house: TheHouse, seat: TheSeat, new: NewRoll) -> MessageView:
    """Outside the story: it takes no turn."""
    return await house.talk.roll(seat, new.dice, secret=new.secret, request_id=new.request_id)
