"""The page on which an action is shaped: its rank, its boost, its augments and its time."""

from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from pydantic import BaseModel, Field

from ..access import TheHouse, TheSeat
from ..actions import MAX_AUGMENTS, Shapeable, Word
from ..parameters import RequestId
from ..play import PlayError
from ..views.shaping import ShapeView, action_of, key_of
from .render import STATUS, page, see

router = APIRouter(prefix="/tables/{table}")
_AUGMENT = "augment."


class ShapeForm(BaseModel):
    subject: Word = ""
    was: Word = ""  # the subject that the rest of the form was drawn for
    targets: Annotated[list[Word], Field(max_length=100)] = []
    rank: Annotated[int, Field(ge=0, le=100)] = 0
    locks: Annotated[list[Word], Field(max_length=100)] = []
    plain: bool = False  # without its boost
    doublings: Annotated[int, Field(ge=0, le=6)] = 0
    go: bool = False
    who: Word | None = None
    request_id: RequestId | None = None


@router.get("/shape")
async def show(
    request: Request,
    house: TheHouse,
    seat: TheSeat,
    subject: Annotated[Word, Query()] = "",
    who: Word | None = None,
) -> Response:
    return _page(request, seat.table_id, await house.shaping.form(seat, action_of(subject) if subject else None, who))


@router.post("/shape")
async def shape(request: Request, house: TheHouse, seat: TheSeat, form: Annotated[ShapeForm, Form()]) -> Response:
    """Without `go` it is only redrawn, and so it is if what was asked for is no longer on offer."""
    asked = action_of(form.subject)
    if form.was == form.subject:
        asked = await _shaped(request, form, asked)
    view = await house.shaping.form(seat, asked, form.who)
    if not form.go or form.was != form.subject or key_of(view.action) != form.subject:
        return _page(request, seat.table_id, view)
    try:
        made = await house.turns.take(seat, view.action, form.request_id, form.who)
    except PlayError as error:
        return _page(request, seat.table_id, view, error)
    await house.turns.outcome(seat, made, wait=True)
    return see(f"/tables/{seat.table_id}#{f'turn-{made}' if isinstance(made, int) else 'next'}")


async def _shaped(request: Request, form: ShapeForm, action: Shapeable) -> Shapeable:
    fields = ((key, str(value)) for key, value in (await request.form()).items() if key.startswith(_AUGMENT))
    chosen = ((key.removeprefix(_AUGMENT), int(value)) for key, value in fields if value.isdecimal() and len(value) < 4)
    augments = dict(islice((each for each in chosen if each[1]), MAX_AUGMENTS))
    action = action.but(augments=augments, doublings=form.doublings)
    if action.do != "use":
        return action
    return action.but(
        targets=tuple(form.targets), rank=form.rank or None, locks=tuple(form.locks), boost=not form.plain
    )


def _page(request: Request, table_id: str, view: ShapeView, error: PlayError | None = None) -> Response:
    status = STATUS[error.kind] if error else 200
    return page(request, "shape.html", status, table_id=table_id, view=view, subject=key_of(view.action), error=error)
