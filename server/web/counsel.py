"""The conversation with the table-talk GM. It is a page of its own, which the table's script shows as a panel."""

from collections.abc import Awaitable
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, Json

from ..access import TheHouse, TheSeat
from ..actions import Word
from ..house import House
from ..parameters import MAX_NUMBER, Number, RequestId
from ..play import PlayError
from ..store import SeatRow
from ..storyteller.counsel import queries
from .render import STATUS, page, see, wants_page

router = APIRouter(prefix="/tables/{table}")


class QuestionForm(BaseModel):
    text: str = ""
    query: Json[queries.Query] | None = None
    request_id: RequestId | None = None
    look: queries.Look | None = None  # these three are a query, as the GM's desk sends it
    about: Annotated[str, Field(max_length=queries.MAX_QUESTION)] = ""
    word: Word = ""


class CardForm(BaseModel):
    do: Literal["agree", "decline"]


@router.get("/ask")
async def show(
    request: Request, house: TheHouse, seat: TheSeat, before: Annotated[int | None, Query(ge=1, le=MAX_NUMBER)] = None
) -> Response:
    return await _page(request, house, seat, before)


@router.post("/ask")
async def ask(request: Request, house: TheHouse, seat: TheSeat, form: Annotated[QuestionForm, Form()]) -> Response:
    query = form.query or (form.look and queries.Query(look=form.look, about=form.about, word=form.word))
    asking = house.conversation.ask(seat, form.text, query, form.request_id, wait=wants_page(request))
    return await _consult(request, house, seat, asking, "" if query else form.text)


@router.post("/cards/{number}")
async def decide(
    request: Request, house: TheHouse, seat: TheSeat, number: Number, form: Annotated[CardForm, Form()]
) -> Response:
    deciding = (house.deciding.agree if form.do == "agree" else house.deciding.decline)(seat, number)
    return await _consult(request, house, seat, deciding, asks=False)


async def _consult(
    request: Request, house: House, seat: SeatRow, doing: Awaitable[object], draft: str = "", *, asks: bool = True
) -> Response:
    """The script hears the answer on the table's stream."""
    try:
        await doing
    except PlayError as error:
        if not wants_page(request):
            raise
        return await _page(request, house, seat, None, draft, error)
    if asks:
        return asked(request, seat)
    return see(f"/tables/{seat.table_id}#next") if wants_page(request) else JSONResponse({})


def asked(request: Request, seat: SeatRow) -> Response:
    return see(f"/tables/{seat.table_id}/ask#question") if wants_page(request) else JSONResponse({"asked": True})


async def _page(
    request: Request, house: House, seat: SeatRow, before: int | None, draft: str = "", error: PlayError | None = None
) -> Response:
    return page(
        request,
        "ask.html",
        STATUS[error.kind] if error else 200,
        conversation=await house.conversation.view(seat, before),
        table_id=seat.table_id,
        role=seat.role,
        draft=draft,
        error=error,
    )
