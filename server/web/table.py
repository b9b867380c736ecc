"""The table's page, its forms, and the stream of HTML that keeps it live."""

import asyncio
import time
from collections.abc import AsyncIterable, Awaitable
from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import JSONResponse
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import BaseModel, Field, Json

from ..access import Listener, TheHouse, TheSeat
from ..actions import MAX_ASPECTS, MAX_INTENT, Action, UseAction, Word
from ..house import House
from ..parameters import MAX_NUMBER, Faces, Number, RequestId, ResumeAfter
from ..play import PlayError
from ..play.counsel.conversation import ExchangeView
from ..play.directing import MAX_NARRATION
from ..play.errors import MAX_TEXT
from ..play.journal import is_after_a_break
from ..play.orders import Tell
from ..play.slash import HELP
from ..play.terms import Changes
from ..play.turns import Made
from ..play.views import TurnView
from ..store import SeatRow
from .counsel import asked
from .render import STATUS, page, see, wants_page
from .stream import LivePage

router = APIRouter(prefix="/tables/{table}")


class TurnForm(BaseModel):
    text: str = ""
    voice: Annotated[str, Field(pattern=r"^(|talk|tell|whisper \d{1,9}|as \S{1,120})$")] = ""
    action: Json[Action] | None = None
    who: Word | None = None
    request_id: RequestId | None = None


class UseForm(BaseModel):
    ability: Word = ""
    targets: Annotated[list[Word], Field(max_length=100)] = []
    slot: Annotated[int, Field(ge=0, le=20)] = 0
    scale: Word = ""
    who: Word | None = None
    request_id: RequestId | None = None


class LastTurnForm(BaseModel):
    turn: Number


class RetellForm(LastTurnForm):
    note: str = ""


class AnswerForm(BaseModel):
    turn: Number | None = None
    declaration: Number | None = None
    option: Word = ""
    faces: Faces = ()
    why: Annotated[str, Field(max_length=MAX_INTENT)] = ""


@router.get("")
async def show(request: Request, house: TheHouse, seat: TheSeat) -> Response:
    return await _table(request, house, seat)


@router.get("/earlier")
async def earlier(
    request: Request, house: TheHouse, seat: TheSeat, before: Annotated[int, Query(ge=1, le=MAX_NUMBER)]
) -> Response:
    return page(request, "earlier.html", log=await house.tables.history(seat, before), **_viewer(seat))


@router.post("/turns")
async def take_turn(request: Request, house: TheHouse, seat: TheSeat, form: Annotated[TurnForm, Form()]) -> Response:
    return await act(request, house, seat, _speak(house, seat, form, wants_page(request)), form.text, form.voice)


@router.post("/use")
async def use(request: Request, house: TheHouse, seat: TheSeat, form: Annotated[UseForm, Form()]) -> Response:
    targets = tuple(filter(None, form.targets))
    action = UseAction(ability=form.ability or None, targets=targets, slot=form.slot or None, scale=form.scale or None)
    return await act(request, house, seat, house.turns.take(seat, action, form.request_id, form.who))


@router.post("/answer")
async def answer(request: Request, house: TheHouse, seat: TheSeat, form: Annotated[AnswerForm, Form()]) -> Response:
    changes = Changes(words=await words_in(request), why=form.why)
    answering = house.turns.answer(seat, form.option or None, form.turn, form.declaration, form.faces, changes)
    return await act(request, house, seat, answering)


@router.post("/undo")
async def undo(request: Request, house: TheHouse, seat: TheSeat, form: Annotated[LastTurnForm, Form()]) -> Response:
    return await act(request, house, seat, house.undoing.undo(seat, form.turn))


@router.post("/decline")
async def decline(request: Request, house: TheHouse, seat: TheSeat, form: Annotated[LastTurnForm, Form()]) -> Response:
    return await act(request, house, seat, house.undoing.decline(seat, form.turn))


@router.post("/rethink")
async def rethink(request: Request, house: TheHouse, seat: TheSeat, form: Annotated[LastTurnForm, Form()]) -> Response:
    return await act(request, house, seat, house.undoing.undo(seat, form.turn, rethink=True))


@router.post("/retell")
async def retell(request: Request, house: TheHouse, seat: TheSeat, form: Annotated[RetellForm, Form()]) -> Response:
    return await act(request, house, seat, house.directing.retell(seat, form.turn, form.note))


@router.post("/continue")
async def carry_on(request: Request, house: TheHouse, seat: TheSeat, form: Annotated[LastTurnForm, Form()]) -> Response:
    return await act(request, house, seat, house.directing.carry_on(seat, None, form.turn))


@router.post("/withdraw")
async def withdraw(request: Request, house: TheHouse, seat: TheSeat) -> Response:
    return await act(request, house, seat, house.declaring.withdraw(seat))


@router.post("/resolve")
async def resolve(request: Request, house: TheHouse, seat: TheSeat) -> Response:
    return await act(request, house, seat, house.conductor.hurry(seat))


@router.get("/stream", response_class=EventSourceResponse)
async def stream(house: TheHouse, seat: Listener, after: ResumeAfter) -> AsyncIterable[ServerSentEvent]:
    live = LivePage(_viewer(seat))
    async for update in house.following.follow(seat, after):
        yield ServerSentEvent(data=live.changes(update), id=str(update.revision))


async def act(
    request: Request,
    house: House,
    seat: SeatRow,
    acting: Awaitable[Made | ExchangeView | None],
    draft: str = "",
    voice: str = "",
) -> Response:
    """The script hears the rest on the stream. Without it, the page comes back once the turn is over."""
    try:
        made = await acting
        if isinstance(made, ExchangeView):
            return asked(request, seat)
        outcome = None if made is None else await house.turns.outcome(seat, made, wait=wants_page(request))
    except PlayError as error:
        if not wants_page(request):
            raise
        return await _table(request, house, seat, draft, voice, error)
    turn = outcome if isinstance(outcome, TurnView) else None
    if wants_page(request):
        return see(f"/tables/{seat.table_id}#{f'turn-{turn.number}' if turn and not turn.undone else 'next'}")
    return JSONResponse({"undone": turn.undone, "line": turn.line if turn.typed else ""} if turn else {})


async def words_in(request: Request) -> dict[str, str]:
    """A working's words, from the fields that are called `word.ASPECT`."""
    fields = ((key, str(value)) for key, value in (await request.form()).items() if key.startswith("word."))
    return {key.removeprefix("word.")[:120]: word[:120] for key, word in islice(fields, MAX_ASPECTS)}


def _speak(house: House, seat: SeatRow, form: TurnForm, wait: bool) -> Awaitable[Made | ExchangeView]:
    if form.action is not None:
        return house.turns.take(seat, form.action, form.request_id, form.who)
    voice, _, whom = form.voice.partition(" ")
    is_command = form.text.lstrip().startswith("/")
    if voice == "whisper":  # never read as a command, which everyone might see
        return house.talk.say(seat, form.text, int(whom), form.request_id)
    if voice == "talk" and not is_command:
        return house.talk.say(seat, form.text, None, form.request_id)
    if voice == "tell" and not is_command:
        return house.gm.order(seat, Tell(text=form.text), form.request_id)
    return house.lines.send(seat, form.text, form.request_id, whom or None, wait=wait)


def _viewer(seat: SeatRow) -> dict[str, object]:
    return {"table_id": seat.table_id, "role": seat.role}


async def _table(
    request: Request, house: House, seat: SeatRow, draft: str = "", voice: str = "", error: PlayError | None = None
) -> Response:
    view = await house.tables.view(seat)
    return page(
        request,
        "table.html",
        STATUS[error.kind] if error else 200,
        now=view,
        missed=await house.tables.missed(seat) if len(view.seats) > 1 else None,
        recap=await house.memory.recap(seat) if is_after_a_break(view.played_at.timestamp()) else None,
        catalog=await house.heroes.catalog(seat) if seat.role == "gm" else None,
        newer=view.seat.is_host and (await asyncio.to_thread(house.adopting.game, seat.table_id)).newer,
        draft=draft,
        voice=voice,
        error=error,
        commands=HELP,
        max_text=MAX_NARRATION if seat.role == "gm" else MAX_TEXT,
        served_at=time.time(),
        **_viewer(seat),
    )
