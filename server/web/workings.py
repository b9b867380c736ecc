"""The page on which a working is put together from its words, and the forms that keep one or rule on an exception."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel, Field

from ...engine.commands import Scope
from ..access import TheHouse, TheSeat
from ..actions import MAX_INTENT, KeepAction, UseAction, Word
from ..house import House
from ..parameters import RequestId
from ..play import PlayError
from ..play.errors import tidy
from ..play.terms import ACCEPT
from ..play.workings import Granting
from ..store import SeatRow
from .render import STATUS, page, see
from .table import act, words_in

router = APIRouter(prefix="/tables/{table}")


class ForWhom(BaseModel):
    who: Word | None = None
    request_id: RequestId | None = None


class WorkForm(ForWhom):
    option: Word = ""
    targets: Annotated[list[Word], Field(max_length=100)] = []
    intent: Annotated[str, Field(max_length=MAX_INTENT)] = ""


class KeepForm(ForWhom):
    name: Annotated[str, Field(min_length=1, max_length=40)]


class ExceptionForm(ForWhom):
    scope: Scope = "once"
    why: Annotated[str, Field(max_length=MAX_INTENT)] = ""


@router.get("/work")
async def compose(
    request: Request, house: TheHouse, seat: TheSeat, who: Word | None = None, like: Word | None = None
) -> Response:
    return await _loom(request, house, seat, UseAction(ability=like), who)


@router.post("/work")
async def work(request: Request, house: TheHouse, seat: TheSeat, form: Annotated[WorkForm, Form()]) -> Response:
    """With no `option` it is only redrawn. Any but accepting brings its terms to the table."""
    words = {aspect: word for aspect, word in (await words_in(request)).items() if word}
    action = UseAction(ability=None, words=words, targets=tuple(form.targets), intent=tidy(form.intent, "description"))
    if not form.option:
        return await _loom(request, house, seat, action, form.who)
    try:
        loom = await house.workings.loom(seat, action, form.who)
        action = loom.action.but(agreed=form.option == ACCEPT)
        made = await house.turns.take(seat, action, form.request_id, form.who)
    except PlayError as error:
        return await _loom(request, house, seat, action, form.who, error)
    await house.turns.outcome(seat, made, wait=True)
    return see(f"/tables/{seat.table_id}#{f'turn-{made}' if isinstance(made, int) else 'next'}")


@router.post("/keep")
async def keep(request: Request, house: TheHouse, seat: TheSeat, form: Annotated[KeepForm, Form()]) -> Response:
    keeping = house.turns.take(seat, KeepAction(name=form.name), form.request_id, form.who)
    return await act(request, house, seat, keeping)


@router.post("/exceptions")
async def grant(request: Request, house: TheHouse, seat: TheSeat, form: Annotated[ExceptionForm, Form()]) -> Response:
    granting = Granting(who=form.who, scope=form.scope, why=form.why)
    return await act(request, house, seat, house.workings.grant(seat, granting, form.request_id))


@router.post("/exceptions/decline")
async def decline(request: Request, house: TheHouse, seat: TheSeat, form: Annotated[ForWhom, Form()]) -> Response:
    return await act(request, house, seat, house.workings.decline(seat, form.who))


async def _loom(
    request: Request, house: House, seat: SeatRow, action: UseAction, who: str | None, error: PlayError | None = None
) -> Response:
    loom = await house.workings.loom(seat, action, who)
    status = STATUS[error.kind] if error else 200
    return page(request, "work.html", status, table_id=seat.table_id, loom=loom, error=error, max_intent=MAX_INTENT)
