"""The page on which a player makes an ability of their own, and the host's list of them."""

from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel, Field, Json, model_validator

from ...engine.growth.proposing import Proposal
from ..access import TheHouse, TheSeat
from ..actions import Word
from ..house import House
from ..parameters import RequestId
from ..play import PlayError
from ..play.game import is_host, is_in_charge
from ..play.inventing import Accepting, Verdict, Wishing
from ..play.proposing import ProposalView, Proposing
from ..store import SeatRow
from ..views.invention import DraftView
from .chart import chart
from .render import STATUS, page, see

router = APIRouter(prefix="/tables/{table}")

_KNOB, _MAX_KNOBS = "knob.", 200
_ONLY_WORDS = ("id", "name", "description", "when")


class DraftForm(BaseModel):
    do: Literal["write", "by_hand", "change", "accept", "waive", "drop"] = "change"
    name: str = ""
    wish: str = ""
    opening: Annotated[str, Field(max_length=300)] = ""
    start: Word = ""
    draft: Json[dict[str, Any]] | None = None
    request_id: RequestId | None = None


class ProposalForm(Proposal):
    do: Literal["check", "fill", "send", "drop"] = "check"
    request_id: RequestId | None = None

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, fields: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in fields.items() if value != ""}


class HostForm(BaseModel):
    do: Literal["allow", "waive", "decline", "share", "unshare"]
    subject: Word  # a hero, or an invention
    mark: Word = ""
    price: Annotated[int, Field(ge=0, le=1000)] | None = None
    request_id: RequestId | None = None


@router.get("/invent")
async def invent(request: Request, house: TheHouse, seat: TheSeat, who: Word | None = None) -> Response:
    view = await house.inventing.kept(seat, who)
    if not view.openings and (await house.heroes.world_in_play(seat.table_id)).system.growth.ledger:
        return see(f"/tables/{seat.table_id}/propose?{urlencode({'who': view.hero})}")
    if view.status == "blank":
        house.inventing.warm_up(seat, view.hero)
    return await _bench(request, house, seat, view)


@router.post("/invent")
async def work_on_draft(
    request: Request, house: TheHouse, seat: TheSeat, form: Annotated[DraftForm, Form()], who: Word | None = None
) -> Response:
    inventing, view = house.inventing, None
    # Of a tick's two fields, the box comes last.
    typed = {
        key[len(_KNOB) :][:120]: str(value)
        for key, value in (await request.form()).multi_items()[:_MAX_KNOBS]
        if key.startswith(_KNOB)
    }
    wishing = Wishing(name=form.name, wish=form.wish, opening=form.opening)
    if form.do == "by_hand":
        wishing = wishing.model_copy(update={"start": "nearest"})
    elif form.do != "write":
        wishing = wishing.model_copy(update={"draft": form.draft, "changes": typed, "start": form.start})
    try:
        if form.do == "drop":
            made = await inventing.drop(seat, form.request_id, who)
        else:
            view = await inventing.draft(seat, wishing, who)
            if form.do not in ("accept", "waive") or view.problems:
                return await _bench(request, house, seat, view)
            if _rules(view.draft) != _rules(form.draft):
                return await _bench(request, house, seat, view, "That changed it. Look it over, then accept it.")
            sent = {"wish": view.wish, "opening": form.opening, "draft": view.draft}
            accepting = Accepting.model_validate({**sent, "waive": form.do == "waive", "allow": is_in_charge(seat)})
            made = await inventing.accept(seat, accepting, form.request_id, who)
    except PlayError as error:
        if error.kind == "forbidden":
            raise
        if await inventing.was_played(seat, form.request_id):  # a second tap, after the first took the name
            return see(f"/tables/{seat.table_id}")
        kept = view or (await inventing.kept(seat, who)).but(status="blank", problems=(), draft=form.draft)
        kept = kept.but(name=form.name, wish=form.wish)
        return await _bench(request, house, seat, kept, str(error), STATUS[error.kind], form.opening)
    await house.turns.outcome(seat, made, wait=True)
    return see(f"/tables/{seat.table_id}")


@router.get("/propose")
async def propose(request: Request, house: TheHouse, seat: TheSeat, who: Word | None = None) -> Response:
    return await _proposal(request, house, seat, await house.inventing.proposal(seat, Proposing(), who))


@router.post("/propose")
async def work_on_proposal(
    request: Request, house: TheHouse, seat: TheSeat, form: Annotated[ProposalForm, Form()], who: Word | None = None
) -> Response:
    proposal = Proposal(**form.model_dump(exclude={"do", "request_id"}))
    inventing, proposing = house.inventing, Proposing(proposal=proposal, by_model=form.do == "fill")
    if form.do in ("check", "fill"):
        return await _proposal(request, house, seat, await inventing.proposal(seat, proposing, who))
    try:
        if form.do == "drop":
            made = await inventing.drop(seat, form.request_id, who)
        else:
            made = await inventing.propose(seat, proposal, form.request_id, who)
    except PlayError as error:
        view = (await inventing.proposal(seat, proposing, who)).but(problems=(str(error),))
        return await _proposal(request, house, seat, view, STATUS[error.kind])
    await house.turns.outcome(seat, made, wait=True)
    return see(f"/tables/{seat.table_id}{'/inventions' * (form.do == 'send' and is_in_charge(seat))}")


@router.get("/inventions")
async def inventions(request: Request, house: TheHouse, seat: TheSeat) -> Response:
    return await _list(request, house, seat)


@router.post("/inventions")
async def rule_on(request: Request, house: TheHouse, seat: TheSeat, form: Annotated[HostForm, Form()]) -> Response:
    try:
        if form.do in ("share", "unshare"):
            made = await house.inventing.share(seat, form.subject, form.do == "share", form.request_id)
        else:
            verdict = Verdict(mark=form.mark, allow=form.do != "decline", waive=form.do == "waive", price=form.price)
            made = await house.inventing.decide(seat, form.subject, verdict, form.request_id)
    except PlayError as error:
        if error.kind == "forbidden":
            raise
        return await _list(request, house, seat, str(error), STATUS[error.kind])
    await house.turns.outcome(seat, made, wait=True)
    return see(f"/tables/{seat.table_id}/inventions")


def _rules(draft: dict[str, Any] | None) -> dict[str, Any]:
    return {key: value for key, value in (draft or {}).items() if key not in _ONLY_WORDS}


async def _bench(
    request: Request, house: House, seat: SeatRow, view: DraftView, news: str = "", status: int = 200, opening: str = ""
) -> Response:
    return page(
        request,
        "invent.html",
        status,
        table_id=seat.table_id,
        view=view,
        chart=chart,
        news=news,
        refused=status != 200,
        opening=view.opening.key if view.opening else opening,
        in_charge=is_in_charge(seat),
        has_model=await house.storytellers.connection("inventor") is not None,
    )


async def _proposal(request: Request, house: House, seat: SeatRow, view: ProposalView, status: int = 200) -> Response:
    has_model = await house.storytellers.connection("inventor") is not None
    return page(request, "propose.html", status, table_id=seat.table_id, view=view, has_model=has_model)


async def _list(request: Request, house: House, seat: SeatRow, error: str = "", status: int = 200) -> Response:
    view = await house.inventing.listed(seat)
    values = {"view": view, "chart": chart, "error": error, "may_share": is_host(seat)}
    return page(request, "inventions.html", status, table_id=seat.table_id, **values)
