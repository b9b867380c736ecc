"""The journal, and the page on which the host reads and corrects the storyteller's notes and sets its style."""

from collections.abc import Awaitable
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Form, Query, Request, Response
from pydantic import BaseModel

from ..access import TheHouse, TheSeat
from ..house import House
from ..parameters import MAX_NUMBER, Number
from ..play import PlayError
from ..play.game import is_host, is_in_charge
from ..play.journal import NewNote, NoteChange, Written
from ..play.tables import OptionsChange
from ..store import SeatRow
from ..storyteller.memory.notes import MAX_ABOUT
from ..storyteller.memory.scribe import MAX_SUMMARY
from ..storyteller.style import LIMITS, Length
from .render import STATUS, page, see

router = APIRouter(prefix="/tables/{table}")

Before = Annotated[int | None, Query(ge=1, le=MAX_NUMBER)]


class Shown:
    """Which notes the page lists. Its forms carry this along, so that a change comes back to the same list."""

    def __init__(
        self, secrets: bool = False, find: Annotated[str, Query(max_length=MAX_ABOUT)] = "", before: Before = None
    ) -> None:
        self.secrets, self.find, self.before = secrets, find, before

    def query(self, **changes: object) -> str:
        return "?" + urlencode({key: value for key, value in (vars(self) | changes).items() if value})


TheShown = Annotated[Shown, Depends()]


class NoteForm(BaseModel):
    do: Literal["save", "pin", "unpin", "forget"] = "save"
    kind: Written = "fact"
    about: str = ""
    topic: str = ""
    text: str = ""
    secret: bool = False
    pinned: bool = False


class StyleForm(BaseModel):
    tone: str = ""
    length: Length = "usual"
    language: str = ""
    avoid: str = ""


@router.get("/journal")
async def journal(request: Request, house: TheHouse, seat: TheSeat, before: Before = None) -> Response:
    (table,), view = await house.tables.summaries([seat.table_id]), await house.memory.journal(seat, before)
    return page(request, "journal.html", table=table, journal=view, in_charge=is_in_charge(seat), is_host=is_host(seat))


@router.get("/notes")
async def notes(request: Request, house: TheHouse, seat: TheSeat, shown: TheShown) -> Response:
    return await _notes(request, house, seat, shown)


@router.post("/notes")
async def add_note(
    request: Request, house: TheHouse, seat: TheSeat, shown: TheShown, form: Annotated[NoteForm, Form()]
) -> Response:
    new = NewNote(**form.model_dump(exclude={"do", "secret"}), secret=form.secret or None)
    shown.secrets |= form.secret or form.kind in ("thread", "plan")  # or what they wrote would seem to vanish
    shown.find, shown.before = "", None
    return await _change(request, house, seat, shown, house.memory.add(seat, new), "new", form)


@router.post("/notes/{number}")
async def change_note(
    request: Request, house: TheHouse, seat: TheSeat, number: Number, shown: TheShown, form: Annotated[NoteForm, Form()]
) -> Response:
    if form.do == "forget":
        return await _change(request, house, seat, shown, house.memory.forget(seat, number), "notes", form)
    change = NoteChange(about=form.about, topic=form.topic, text=form.text, secret=form.secret)
    change = change if form.do == "save" else NoteChange(pinned=form.do == "pin")
    shown.secrets |= form.secret
    return await _change(request, house, seat, shown, house.memory.change(seat, number, change), f"note-{number}", form)


@router.post("/style")
async def set_style(
    request: Request, house: TheHouse, seat: TheSeat, shown: TheShown, form: Annotated[StyleForm, Form()]
) -> Response:
    changing = house.tables.change(seat, OptionsChange(**form.model_dump()))
    return await _change(request, house, seat, shown, changing, "style", form)


async def _change(
    request: Request, house: House, seat: SeatRow, shown: Shown, changing: Awaitable[object], at: str, typed: BaseModel
) -> Response:
    try:
        await changing
    except PlayError as error:
        if error.kind == "forbidden":
            raise
        return await _notes(request, house, seat, shown, error, at, typed)
    return see(f"/tables/{seat.table_id}/notes{shown.query()}#{'notes' if at == 'new' else at}")


async def _notes(
    request: Request,
    house: House,
    seat: SeatRow,
    shown: Shown,
    error: PlayError | None = None,
    error_at: str = "",
    typed: BaseModel | None = None,
) -> Response:
    listed = await house.memory.notes(seat, secrets=shown.secrets, before=shown.before, containing=shown.find)
    pinned = () if shown.find or shown.before else await house.memory.pinned(seat, secrets=shown.secrets)
    return page(
        request,
        "notes.html",
        STATUS[error.kind] if error else 200,
        is_host=is_host(seat),
        now=await house.tables.view(seat),
        notes=(*pinned, *(note for note in listed.notes if note not in pinned)),
        earlier=listed.before,
        shown=shown,
        limits={**LIMITS, "about": MAX_ABOUT, "text": MAX_SUMMARY},
        error=error,
        error_at=error_at,
        typed=typed,
    )
