"""A hero's own pages: growing, the pack and the market, and a new hero for a seat."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel, Field, Json, TypeAdapter, ValidationError

from ...engine import Plan
from ...engine.growth.ledger import OVER_BUDGET
from ...engine.rulings import Told
from ...engine.words.plain import sentence
from ..access import TheHouse, TheSeat
from ..actions import Action, HandAction, Word
from ..house import House
from ..parameters import Number, RequestId
from ..play import PlayError
from ..play.errors import not_yours
from ..play.game import is_in_charge
from ..play.metering import Charge
from ..play.orders import Plain
from ..play.party_views import DeclarationView
from ..play.views import TurnView
from ..store import SeatRow
from ..views import RulingView
from .creator import ask_for_plan
from .render import STATUS, fields_under, page, see

router = APIRouter(prefix="/tables/{table}")


class SheetForm(BaseModel):
    action: Json[Action] | None = None
    to: Word = ""  # with no action, money is handed over
    amount: Annotated[int, Field(ge=0, le=1_000_000)] = 0
    coin: Annotated[int, Field(ge=1, le=1000)] = 1
    form: Word = ""  # or the part of the page whose fields make the action
    spirit: Word | None = None  # the one that pays first
    allow: bool = False  # the overflow that has just been refused
    request_id: RequestId | None = None


@router.get("/growth")
async def growth(request: Request, house: TheHouse, seat: TheSeat, who: Word | None = None) -> Response:
    return await _show(request, house, seat, "growth", who)


@router.post("/growth")
async def grow(
    request: Request, house: TheHouse, seat: TheSeat, form: Annotated[SheetForm, Form()], who: Word | None = None
) -> Response:
    return await _act(request, house, seat, "growth", who, form)


@router.get("/pack")
async def pack(request: Request, house: TheHouse, seat: TheSeat, who: Word | None = None) -> Response:
    return await _show(request, house, seat, "pack", who)


@router.post("/pack")
async def deal(
    request: Request, house: TheHouse, seat: TheSeat, form: Annotated[SheetForm, Form()], who: Word | None = None
) -> Response:
    return await _act(request, house, seat, "pack", who, form)


@router.post("/seats/{number}/hero")
async def enter_hero(request: Request, house: TheHouse, seat: TheSeat, number: Number) -> Response:
    if not is_in_charge(seat):
        raise not_yours("Only the host or the GM can give a seat another hero.")
    world = await house.heroes.world_of(seat.table_id)
    plan = await ask_for_plan(request, house, world, may_write=True, charge=Charge(seat.table_id, seat.number))
    if isinstance(plan, Plan):
        try:
            await house.seats.enter_hero(seat, number, plan)
        except PlayError as error:
            plan = await ask_for_plan(request, house, world, may_write=True, error=error)
    return see(f"/tables/{seat.table_id}") if isinstance(plan, Plan) else plan


async def _act(
    request: Request, house: House, seat: SeatRow, which: Literal["growth", "pack"], who: str | None, form: SheetForm
) -> Response:
    try:
        action = await _action(request, house, seat, form)
        if form.allow:
            made = await house.gm.order(seat, Plain(do="allow"), form.request_id)
        else:
            made = await house.turns.take(seat, action, form.request_id, who)
        outcome = await house.turns.outcome(seat, made, wait=True)
    except PlayError as error:
        return await _show(request, house, seat, which, who, str(error), STATUS[error.kind])
    if isinstance(outcome, DeclarationView):
        news = outcome.notice or "That is declared, and is played with the round."
        return await _show(request, house, seat, which, who, news, 409 if outcome.notice else 200)
    rulings = outcome.rulings if isinstance(outcome, TurnView) else ()
    refusal = next((ruling.refusal for ruling in rulings if ruling.refusal), None)
    if refusal is None:
        return await _show(request, house, seat, which, who, " ".join(map(_news, rulings[form.allow :][:1])))
    is_over = refusal.code == OVER_BUDGET
    news = sentence(refusal.sentence) + " They can do so until the next turn." * (is_over and not is_in_charge(seat))
    return await _show(request, house, seat, which, who, news, 409, to_allow=is_over and is_in_charge(seat))


async def _action(request: Request, house: House, seat: SeatRow, form: SheetForm) -> Action:
    if form.action is not None:
        return (
            form.action.but(spirit=form.spirit)
            if form.action.do in ("advance", "learn") and form.spirit
            else form.action
        )
    if not form.form:
        return HandAction(to=form.to or None, money=form.amount * form.coin)
    do, _, tree = form.form.partition(".")
    fields: dict[str, object] = {"grains": await fields_under(request, "grain")}
    if do == "spirits":
        fields = {"words": await fields_under(request, "words")}
    elif do == "respend":
        root, ranks = (
            (await house.heroes.world_in_play(seat.table_id)).system.forest.root,
            await fields_under(request, "rank"),
        )
        fields = {"tree": tree, "ranks": {skill: rank for skill, rank in ranks.items() if root.get(skill) == tree}}
    try:
        return TypeAdapter[Action](Action).validate_python({"do": do, **fields})
    except ValidationError as error:
        raise PlayError("invalid", "bad_request", f"{error.errors()[0]['msg']}.") from None


def _news(ruling: RulingView) -> str:
    notes = [step.text for step in ruling.steps if isinstance(step, Told)]
    return " ".join(
        map(
            sentence,
            [ruling.title, *notes]
            if ruling.subject == "level"
            else notes or [f"{ruling.title}: {ruling.summary}".removesuffix(": ")],
        )
    )


async def _show(
    request: Request,
    house: House,
    seat: SeatRow,
    which: Literal["growth", "pack"],
    who: str | None,
    news: str = "",
    status: int = 200,
    *,
    to_allow: bool = False,
) -> Response:
    view = await (house.heroes.growth if which == "growth" else house.heroes.pack)(seat, who)
    values = {
        "view": view,
        "news": news,
        "refused": status != 200,
        "to_allow": to_allow,
        "in_charge": is_in_charge(seat),
    }
    return page(request, f"{which}.html", status, table_id=seat.table_id, **values)
