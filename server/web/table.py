"""The table's page, its forms, and the stream of HTML that keeps it live."""

from collections.abc import AsyncIterable, Awaitable
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Query, Request, Response
from fastapi.responses import JSONResponse
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import BaseModel, Field, Json

from ..access import TheHouse, require_host
from ..actions import Action, UseAction, Word
from ..parameters import MAX_NUMBER, RequestId, ResumeAfter, TurnNumber
from ..play import House, PlayError
from ..play.errors import MAX_TEXT
from ..play.slash import HELP
from ..play.views import Update
from .render import STATUS, fragment, page, see, wants_page

router = APIRouter(prefix="/tables/{table}", dependencies=[Depends(require_host)])


class TurnForm(BaseModel):
    text: str = ""
    action: Json[Action] | None = None
    request_id: RequestId | None = None


class UseForm(BaseModel):
    ability: Word = ""
    targets: Annotated[list[Word], Field(max_length=100)] = []
    slot: Annotated[int, Field(ge=0, le=20)] = 0
    scale: Word = ""
    request_id: RequestId | None = None


class LastTurnForm(BaseModel):
    turn: TurnNumber
    option: Word = ""


@router.get("")
async def show(request: Request, house: TheHouse, table: str) -> Response:
    return await _table(request, house, table)


@router.get("/earlier")
async def earlier(
    request: Request, house: TheHouse, table: str, before: Annotated[int, Query(ge=1, le=MAX_NUMBER)]
) -> Response:
    return page(request, "earlier.html", table_id=table, turns=await house.tables.history(table, before))


@router.post("/turns")
async def take_turn(request: Request, house: TheHouse, table: str, form: Annotated[TurnForm, Form()]) -> Response:
    taking = house.turns.take(table, form.action or form.text, form.request_id)
    return await _act(request, house, table, taking, draft=form.text)


@router.post("/use")
async def use(request: Request, house: TheHouse, table: str, form: Annotated[UseForm, Form()]) -> Response:
    targets = tuple(filter(None, form.targets))
    action = UseAction(ability=form.ability or None, targets=targets, slot=form.slot or None, scale=form.scale or None)
    return await _act(request, house, table, house.turns.take(table, action, form.request_id))


@router.post("/answer")
async def answer(request: Request, house: TheHouse, table: str, form: Annotated[LastTurnForm, Form()]) -> Response:
    return await _act(request, house, table, house.turns.answer(table, form.option or None, form.turn))


@router.post("/undo")
async def undo(request: Request, house: TheHouse, table: str, form: Annotated[LastTurnForm, Form()]) -> Response:
    return await _act(request, house, table, house.turns.undo(table, form.turn))


@router.post("/rethink")
async def rethink(request: Request, house: TheHouse, table: str, form: Annotated[LastTurnForm, Form()]) -> Response:
    return await _act(request, house, table, house.turns.rethink(table, form.turn))


@router.post("/retell")
async def retell(request: Request, house: TheHouse, table: str, form: Annotated[LastTurnForm, Form()]) -> Response:
    return await _act(request, house, table, house.turns.retell(table, form.turn))


@router.post("/options")
async def set_options(
    request: Request, house: TheHouse, table: str, by_hand: Annotated[bool, Form()] = False
) -> Response:
    await house.tables.set_by_hand(table, by_hand)
    return see(f"/tables/{table}") if wants_page(request) else JSONResponse({})


@router.get("/stream", response_class=EventSourceResponse)
async def stream(house: TheHouse, table: str, after: ResumeAfter) -> AsyncIterable[ServerSentEvent]:
    async for update in house.tables.follow(table, after):
        yield ServerSentEvent(data=_as_html(table, update), id=str(update.revision))


def _as_html(table: str, update: Update) -> dict[str, object]:
    turns = [
        {"number": turn.number, "html": None if turn.undone else fragment("parts/turn.html", table_id=table, turn=turn)}
        for turn in update.turns
    ]
    parts = ("vitals", "next", "sheet") if update.standing else ()
    return {
        "turns": turns,
        "parts": [fragment(f"parts/{part}.html", table_id=table, now=update.standing) for part in parts],
    }


async def _act(request: Request, house: House, table: str, acting: Awaitable[int], draft: str = "") -> Response:
    """The script hears the rest on the stream. Without it, the page comes back once the turn is over."""
    if not wants_page(request):
        turn = await house.turns.view(table, await acting)
        return JSONResponse({"undone": turn.undone, "line": turn.line if turn.typed else ""})
    try:
        turn = await house.turns.settled(table, await acting)
    except PlayError as error:
        return await _table(request, house, table, draft, error)
    return see(f"/tables/{table}#{'next' if turn.undone else f'turn-{turn.number}'}")


async def _table(
    request: Request, house: House, table: str, draft: str = "", error: PlayError | None = None
) -> Response:
    view, status = await house.tables.view(table), STATUS[error.kind] if error else 200
    values = {"table_id": table, "now": view, "draft": draft, "error": error, "commands": HELP, "max_text": MAX_TEXT}
    return page(request, "table.html", status, **values)
