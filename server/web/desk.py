"""The GM's forms, each turned into an order."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from ...engine import World
from ...engine.rules.base import Named
from ...engine.words.names import hinted
from ...engine.words.plain import listed, sentence
from ..access import TheHouse, TheSeat
from ..actions import Word
from ..parameters import Number, RequestId
from ..play import PlayError
from ..play.orders import Order
from ..play.turns import Made
from .table import act

router = APIRouter(prefix="/tables/{table}")

_ORDER: TypeAdapter[Order] = TypeAdapter(Order)
Words = Annotated[list[Word], Field(max_length=40)]


class OrderForm(BaseModel):
    """`what` is the id of the thing that an order is about: a check, a track, a condition, an item and so on."""

    do: Literal[
        "roll", "damage", "track", "condition", "cure", "item", "clock", "scene",
        "fight", "conflict", "hand_run", "allow", "proceed", "call_off", "milestone", "teach", "stat", "people",
    ]  # fmt: skip
    who: Words = []
    what: Word = ""
    op: Word = "+"
    amount: Word = ""
    duration: Word = ""
    stat: Word = ""
    difficulty: Word = ""
    terms: Words = []
    aim: str = ""
    creatures: Words = []
    names: Words = []
    by_hand: bool = False
    form: Word = ""
    against: Word = ""
    rolls: Word = ""
    peril: Word = ""
    turn: Number | None = None
    request_id: RequestId | None = None


class NarrationForm(BaseModel):
    turn: Number
    text: str = ""


@router.post("/orders")
async def give_order(request: Request, house: TheHouse, seat: TheSeat, form: Annotated[OrderForm, Form()]) -> Response:
    async def order() -> Made:
        named = _by_id(await house.heroes.world_in_play(seat.table_id), form)
        return await house.gm.order(seat, _order(named), form.request_id, form.turn)

    return await act(request, house, seat, order())


@router.post("/narration")
async def narrate(request: Request, house: TheHouse, seat: TheSeat, form: Annotated[NarrationForm, Form()]) -> Response:
    return await act(request, house, seat, house.directing.reword(seat, form.text, form.turn), form.text)


def _by_id(world: World, form: OrderForm) -> OrderForm:
    """What is too long a list for a menu is typed by its name."""

    def find(name: str, among: Collection[Named]) -> str:
        meant = hinted(name, among)
        if len(meant) == 1 or not among or not name.strip():
            return meant[0].id if meant else name
        close = [each.name for each in meant[:5]] or get_close_matches(name, [each.name for each in among], 1)
        hint = f" Did you mean {listed(close, 'or')}?" if close else ""
        raise PlayError("invalid", "no_such_name", f"Nothing in this world is called “{name[:60]}”.{hint}")

    among = {
        "item": world.item.values(),
        "teach": world.abilities,
        "condition": world.conditions,
        "cure": world.conditions,
    }
    creatures = [find(name, world.bestiary) for name in form.creatures]
    return form.model_copy(update={"what": find(form.what, among.get(form.do, ())), "creatures": creatures})


def _order(form: OrderForm) -> Order:
    if not form.who and form.do not in ("fight", "conflict", "allow", "proceed", "call_off", "milestone"):
        raise PlayError("invalid", "no_such_actor", "Tick whom it is for.")
    try:
        return _ORDER.validate_python(_fields(form))
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"{fault['loc'][-1]}: {fault['msg'].removeprefix('Value error, ')}"
        raise PlayError("invalid", "bad_request", sentence(cause)) from None


def _fields(form: OrderForm) -> dict[str, Any]:
    match form.do:
        case "roll":
            terms = {term: word for term, _, word in (each.partition(" ") for each in form.terms) if term}
            against = form.amount or form.difficulty or None
            against = int(against) if against and against.removeprefix("-").isdecimal() else against
            roll = {"check": form.what, "stat": form.stat or None, "against": against, "terms": terms, "aim": form.aim}
            return {"do": "roll", "who": form.who, **roll}
        case "fight":
            foes = [{"creature": kind, "name": name} for kind, name in zip(form.creatures, form.names, strict=False)]
            return {"do": "fight", "foes": [foe for foe in foes if foe["creature"]], "peril": form.difficulty}
        case "conflict":
            setup = {"form": form.form, "arena": form.what, "difficulty": form.difficulty, "rolls": form.rolls}
            setup = {key: value for key, value in {**setup, "goal": form.amount}.items() if value}
            return {
                "do": "conflict",
                "who": form.who,
                "name": form.aim,
                "setup": {**setup, "foes": [form.against] * bool(form.against)},
                "creatures": [{"creature": kind} for kind in form.creatures if kind],
                "peril": form.peril or None,
            }
        case "hand_run":
            return {"do": "hand_run", "who": form.who[0], "by_hand": form.by_hand}
        case "teach":
            return {"do": "teach", "who": form.who, "ability": form.what}
        case "stat" | "people":
            change = (
                {"stats": {form.stat: f"{form.op}({form.amount or 1})".removeprefix("+")}}
                if form.do == "stat"
                else {"people": form.what}
            )
            return {"do": "apply", "who": form.who, "effects": [{"kind": "transform", **change}]}
        case "allow" | "proceed" | "call_off" | "milestone":
            return {"do": form.do}
        case _:
            moved = {"op": form.op, "amount": form.amount or "1"}
            effects = {
                "damage": {"amount": form.amount, "type": form.what or None},
                "track": {"track": form.what, **moved},
                "condition": {"condition": form.what, "duration": form.duration or None},
                "cure": {"conditions": [form.what]},
                "item": {"gear": form.what, **moved},
                "clock": {"clock": form.what, **moved},
                "scene": {"scene": form.what},
            }
            return {"do": "apply", "who": form.who, "effects": [{"kind": form.do, **effects[form.do]}]}
