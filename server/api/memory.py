"""The routes for what a game remembers."""

from typing import Annotated

from fastapi import APIRouter, Query

from ..access import TheHouse, TheSeat
from ..parameters import MAX_NUMBER, Number
from ..play.journal import Journal, NewNote, NoteChange, Notes, NoteView, Recap

router = APIRouter(prefix="/tables/{table}")

Before = Annotated[int | None, Query(ge=1, le=MAX_NUMBER, description="The `before` of the last page.")]


@router.get("/journal")
async def get_journal(house: TheHouse, seat: TheSeat, before: Before = None) -> Journal:
    """The story so far, the people and places met, and what has happened. It holds no secrets."""
    return await house.memory.journal(seat, before)


@router.get("/recap")
async def get_recap(house: TheHouse, seat: TheSeat) -> Recap:
    """A few lines for picking the game up again."""
    return await house.memory.recap(seat)


@router.get("/notes")
async def list_notes(
    house: TheHouse, seat: TheSeat, secrets: bool = False, containing: str = "", before: Before = None
) -> Notes:
    """For the host or the GM: what the storyteller remembers. A search finds the journal's events too."""
    return await house.memory.notes(seat, secrets=secrets, before=before, containing=containing)


@router.post("/notes", status_code=201)
async def add_note(house: TheHouse, seat: TheSeat, new: NewNote) -> NoteView:
    return await house.memory.add(seat, new)


@router.patch("/notes/{number}")
async def change_note(house: TheHouse, seat: TheSeat, number: Number, change: NoteChange) -> NoteView:
    """A note that has been rewritten or pinned is no longer taken back by an undo."""
    return await house.memory.change(seat, number, change)


@router.delete("/notes/{number}", status_code=204)
async def forget_note(house: TheHouse, seat: TheSeat, number: Number) -> None:
    await house.memory.forget(seat, number)
