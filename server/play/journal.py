"""What a game remembers, as people read and correct it: the journal, the recap, and the host's notes."""

import asyncio
import time
from collections.abc import Collection
from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel, Field

from ...engine.record import Record
from ...engine.words.plain import time_of_day
from ..store import NoteRow, SeatRow, Stale
from ..store.memory import HOST
from ..storyteller.memory.notes import FACTS, MAX_ABOUT, UNFINISHED, Note
from ..storyteller.memory.scribe import MAX_SUMMARY
from .errors import PlayError, no_such_table, not_yours, tidy
from .game import is_in_charge
from .logbook import Logbook
from .recall import note_in, row_for

PAGE_NOTES, MAX_PINNED, RECAP_EVENTS = 100, 20, 4
A_BREAK_SECONDS = 3 * 3600

Written = Literal["person", "place", "promise", "fact", "thread", "plan", "lore"]


class NoteView(Record):
    number: int
    kind: str
    about: str
    topic: str
    text: str
    secret: bool
    pinned: bool
    source: str  # story, narrator, scribe or host
    turn: int | None  # whose undo takes it back


class Notes(Record):
    notes: tuple[NoteView, ...]  # the newest first
    before: int | None  # gives the next page, if there is one


class Journal(Record):
    """All that every seat may read."""

    summary: NoteView | None
    people: tuple[NoteView, ...]
    places: tuple[NoteView, ...]
    unfinished: tuple[NoteView, ...]  # promises, and threads that the host has made known
    facts: tuple[NoteView, ...]
    events: Notes


class Recap(Record):
    is_due: bool  # nobody has played for some hours
    summary: str
    events: tuple[str, ...]  # the latest, oldest first
    unfinished: tuple[str, ...]
    now: str

    @property
    def lines(self) -> list[str]:
        return [
            *filter(None, [self.summary]),
            *self.events,
            *(f"Unfinished: {each}" for each in self.unfinished),
            self.now,
        ]


class NewNote(BaseModel, extra="forbid"):
    kind: Written = "fact"
    about: str
    topic: str = Field(default="", description="It replaces a note with the same `about` and `topic`.")
    text: str
    secret: bool | None = Field(default=None, description="Kept from the journal. Threads and plans are, if left out.")
    pinned: bool = Field(default=False, description="It is in every prompt, and no storyteller replaces it.")


class NoteChange(BaseModel, extra="forbid"):
    """Only what is given changes."""

    about: str | None = None
    topic: str | None = None
    text: str | None = None
    secret: bool | None = None
    pinned: bool | None = None


def is_after_a_break(played_at: float) -> bool:
    return time.time() - played_at > A_BREAK_SECONDS


class Memory:
    def __init__(self, logbook: Logbook) -> None:
        self._logbook, self._notes = logbook, logbook.store.notes

    async def journal(self, seat: SeatRow, before: int | None = None) -> Journal:
        """The latest of each kind. `before` pages through the events."""

        async def latest(*kinds: str) -> tuple[NoteView, ...]:
            return (await self._page(seat, kinds, secrets=False)).notes

        return Journal(
            summary=next(iter(await latest("summary")), None),
            people=await latest("person"),
            places=await latest("place"),
            unfinished=await latest("promise", *UNFINISHED),
            facts=await latest("fact", "lore"),
            events=await self._page(seat, ["event"], secrets=False, before=before),
        )

    async def recap(self, seat: SeatRow) -> Recap:
        async def latest(most: int, *kinds: str) -> list[NoteRow]:
            return await asyncio.to_thread(self._notes.latest, seat.table_id, kinds, most, secrets=False)

        game = await self._logbook.latest(seat.table_id)
        state, events = game.state, await latest(RECAP_EVENTS, "event")
        return Recap(
            is_due=game.turns[-1].number > 1 and is_after_a_break(game.table.played_at),
            summary=next((row.text for row in await latest(1, "summary")), ""),
            events=tuple(row.text for row in reversed(events)),
            unfinished=tuple(note_in(row).wording for row in await latest(RECAP_EVENTS, "promise", *UNFINISHED)),
            now=f"Now: {', '.join(filter(None, (state.story.title, time_of_day(state.clock))))}.",
        )

    async def notes(self, seat: SeatRow, *, secrets: bool, before: int | None = None, containing: str = "") -> Notes:
        """A host who also plays sees the secrets only by asking for them."""
        _need_charge(seat)
        containing = tidy(containing, "search", MAX_ABOUT)
        kinds = (*FACTS, *UNFINISHED, "lore", "summary", *["event"] * bool(containing))
        return await self._page(seat, kinds, secrets=secrets, before=before, containing=containing)

    async def pinned(self, seat: SeatRow, *, secrets: bool) -> tuple[NoteView, ...]:
        _need_charge(seat)
        return (await self._page(seat, (*FACTS, *UNFINISHED, "lore", "event"), secrets=secrets, pinned=True)).notes

    async def add(self, seat: SeatRow, new: NewNote) -> NoteView:
        _need_charge(seat)
        secret = new.kind in UNFINISHED if new.secret is None else new.secret
        note = _checked(Note(new.kind, new.about, new.text, new.topic, secret))
        if new.pinned:
            await self._check_room_to_pin(seat)
        row = row_for(seat.table_id, note, HOST, 0).sqlmodel_update({"pinned": new.pinned})
        try:
            await self._logbook.write(seat.table_id, self._notes.add, seat.table_id, [row])
        except Stale:
            raise no_such_table() from None
        return _view(row)

    async def change(self, seat: SeatRow, number: int, change: NoteChange) -> NoteView:
        row = await self._one(seat, number)
        given = change.model_dump(exclude_none=True)
        old, is_pinned = note_in(row), given.pop("pinned", row.pinned)
        note = _checked(replace(old, **given))
        if row.kind == "summary" and is_pinned:
            raise PlayError("invalid", "cannot_pin", "The story so far is in every prompt already.")
        if is_pinned and not row.pinned:
            await self._check_room_to_pin(seat)
        changes: dict[str, Any] = {"secret": note.secret, "pinned": is_pinned}
        if (note.about, note.topic, note.text) != (old.about, old.topic, old.text):
            changes |= {"about": note.about, "topic": note.topic, "text": note.text, "key": note.key, "vector": None}
            changes |= {"source": HOST}
        # A summary keeps its turn, which says how far it goes.
        if row.kind != "summary" and (is_pinned or "text" in changes):
            changes |= {"turn": 0, "replaces": None}
        return _view(await self._write(seat, number, changes))

    async def forget(self, seat: SeatRow, number: int) -> None:
        await self._one(seat, number)
        await self._write(seat, number, {"stands": False})

    async def _one(self, seat: SeatRow, number: int) -> NoteRow:
        _need_charge(seat)
        if (row := await asyncio.to_thread(self._notes.one, seat.table_id, number)) is None:
            raise _no_such_note()
        return row

    async def _write(self, seat: SeatRow, number: int, changes: dict[str, Any]) -> NoteRow:
        try:
            return await self._logbook.write(seat.table_id, self._notes.change, seat.table_id, number, changes)
        except Stale:
            raise _no_such_note() from None

    async def _page(self, seat: SeatRow, kinds: Collection[str], **which: Any) -> Notes:
        rows = await asyncio.to_thread(self._notes.latest, seat.table_id, kinds, PAGE_NOTES + 1, **which)
        before = rows[PAGE_NOTES - 1].number if len(rows) > PAGE_NOTES else None
        return Notes(notes=tuple(map(_view, rows[:PAGE_NOTES])), before=before)

    async def _check_room_to_pin(self, seat: SeatRow) -> None:
        if len(await self.pinned(seat, secrets=True)) >= MAX_PINNED:
            message = f"{MAX_PINNED} notes are pinned, which is the limit: each is in every prompt. Unpin one first."
            raise PlayError("conflict", "too_many_pins", message)


def _checked(note: Note) -> Note:
    about, topic = (
        " ".join(tidy(text, what, MAX_ABOUT).split()) for text, what in ((note.about, "subject"), (note.topic, "topic"))
    )
    text = " ".join(tidy(note.text, "note", MAX_SUMMARY).split())
    if not text:
        raise PlayError("invalid", "empty", "Write what is to be remembered.")
    if not about and note.kind not in ("summary", "event"):
        raise PlayError("invalid", "empty", "Say who or what the note is about.")
    return replace(note, about=about, topic=topic, text=text)


def _view(row: NoteRow) -> NoteView:
    fields = {name: getattr(row, name) for name in NoteView.model_fields}
    return NoteView.model_validate(fields | {"turn": row.turn or None})


def _need_charge(seat: SeatRow) -> None:
    if not is_in_charge(seat):
        raise not_yours("Only the host or the GM can see and change the storyteller's notes. The journal is for all.")


def _no_such_note() -> PlayError:
    return PlayError("missing", "no_such_note", "There is no such note. It may have been replaced, or undone.")
