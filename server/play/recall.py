"""Reminding a narrator of what bears on a turn, at a cost that does not grow with the campaign."""

import asyncio
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from itertools import islice, zip_longest
from typing import TypeVar, cast

import numpy as np

from ...engine.rules.telling import Lore
from ..store import NoteRow, Store
from ..storyteller.builtin.encoder import Encoder, Vector
from ..storyteller.memory.index import Index
from ..storyteller.memory.notes import FIRST_SIGHT, UNFINISHED, Kind, Note, Recalled
from ..storyteller.moment import Moment
from .game import Game

MAX_FOUND, MAX_NEAR, MAX_LORE, MAX_UNFINISHED = 12, 4, 2, 4
CLOSE, CLOSE_FOR_LORE = 0.25, 0.3  # lore is longer, and so costs more when it is beside the point
KEPT_IN_MIND = 32  # tables, and worlds
_READ = 600  # characters; the encoder takes in no more

_K = TypeVar("_K")
_V = TypeVar("_V")


def note_in(row: NoteRow) -> Note:
    return Note(cast("Kind", row.kind), row.about, row.text, row.topic, row.secret)


def row_for(table_id: str, note: Note, source: str, turn: int) -> NoteRow:
    return NoteRow(table_id=table_id, key=note.key, source=source, turn=turn, **asdict(note))


class _Mind:
    """One table's notes as of a revision. It is only ever a copy of the rows, so any process can hold one."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.revision = 0
        self.index = Index()
        self.summary: dict[int, Note] = {}
        self.pinned: dict[int, Note] = {}
        self.unfinished: dict[int, Note] = {}

    def take_in(self, row: NoteRow) -> None:
        note, self.revision = note_in(row), max(self.revision, row.revision)
        self.index.strike(row.number)
        shelves = (
            (self.summary, row.kind == "summary"),
            (self.pinned, row.pinned),
            (self.unfinished, row.kind in UNFINISHED),
        )
        for shelf, belongs in shelves:
            shelf.pop(row.number, None)
            if row.stands and belongs:
                shelf[row.number] = note
        if row.stands and row.kind != "summary":
            self.index.put(
                row.number, note, np.frombuffer(row.vector, "<f2").astype(np.float32) if row.vector else None
            )


class Recall:
    def __init__(self, store: Store, encoder: Encoder) -> None:
        self._store, self._encoder = store, encoder
        self._minds: OrderedDict[str, _Mind] = OrderedDict()
        self._lore: OrderedDict[tuple[str, str | None], Index] = OrderedDict()
        self._lock = threading.Lock()

    async def for_turn(self, game: Game, moment: Moment, lines: Sequence[str]) -> Recalled:
        told = moment.before[-1].narration if moment.before else moment.premise
        # A line may say only “I ask him”, so whoever is here or was just spoken of is looked up too.
        around = " ".join((moment.scene.title, *(person.name for person in moment.scene.people), told))
        asked = [line for line in lines if line] or [told[-_READ:]]
        return await asyncio.to_thread(self._recall, game, asked, around)

    async def before_retelling(self, table_id: str, turn: int, recalled: Recalled) -> Recalled:
        """Without what the old words had noted, or the new ones would say it again and then lose the note."""
        going = {note_in(row) for row in await asyncio.to_thread(self._store.notes.worded_in, table_id, turn)}
        return replace(recalled, found=[note for note in recalled.found if note not in going])

    async def bearing_on(self, table_id: str, story: str) -> list[Note]:
        """What a scribe should know has been noted already."""

        def find() -> list[Note]:
            mind = self._mind(table_id)
            with mind.lock:
                self._catch_up(table_id, mind)
                return mind.index.named_in(story, MAX_FOUND)

        return await asyncio.to_thread(find)

    async def rows(self, table_id: str, notes: Sequence[Note], source: str, turn: int) -> list[NoteRow]:
        """Each with its vector, and with the older note that it restates, if there is one."""

        def make() -> list[NoteRow]:
            mind, rows = self._mind(table_id), [row_for(table_id, note, source, turn) for note in notes]
            with mind.lock:
                self._catch_up(table_id, mind)
                for note, row in zip(notes, rows, strict=True):
                    vector = None if note.kind == "summary" else self._vector(note.wording)
                    row.vector, row.replaces = _packed(vector), mind.index.restated_by(note)
            return rows

        return await asyncio.to_thread(make) if notes else []

    def _recall(self, game: Game, asked: Sequence[str], around: str) -> Recalled:
        adventure, mind = game.state.story.adventure, self._mind(game.table.id)
        lore = [each for each in game.world.lore if each.adventure in (None, adventure)]
        shelf = self._kept(self._lore, (game.table.catalog, adventure), lambda: self._index_of(lore))
        with mind.lock:
            self._catch_up(game.table.id, mind)
            notes = self._search(mind.index, asked, MAX_FOUND)
            near = [note for note in mind.index.named_in(around, 4 * MAX_NEAR) if not _is_in_sight(note)][:MAX_NEAR]
            always = [*(_lore_note(each) for each in lore if each.always), *(n for _, n in sorted(mind.pinned.items()))]
            unfinished = [
                note for note in islice(reversed(mind.unfinished.values()), MAX_UNFINISHED) if note not in always
            ]
            summary = next((note.text for note in mind.summary.values()), "")
        known = self._search(shelf, asked, MAX_LORE, CLOSE_FOR_LORE)
        found = dict.fromkeys((*notes[:4], *near[:1], *known[:1], *notes[4:8], *near[1:], *known[1:], *notes[8:]))
        return Recalled(summary, always, unfinished, [note for note in found if note not in (*always, *unfinished)])

    def _search(self, index: Index, texts: Sequence[str], most: int, least: float = CLOSE) -> list[Note]:
        """In a party, everyone's best match comes before anyone's second."""
        ranked = [index.search(text, self._vector(text), most, least) for text in texts]
        return list(dict.fromkeys(hit for hits in zip_longest(*ranked) for hit in hits if hit))[:most]

    def _catch_up(self, table_id: str, mind: _Mind) -> None:
        rows = self._store.notes.changed(table_id, mind.revision)
        # The journal and the host write without the encoder, so their notes get a vector when first needed.
        bare = [row for row in rows if row.stands and row.vector is None and row.kind != "summary"]
        for row in bare:
            row.vector = _packed(self._vector(note_in(row).wording))
        if any(row.vector for row in bare):
            self._store.notes.keep_vectors(bare)
        for row in rows:
            mind.take_in(row)

    def _index_of(self, lore: Sequence[Lore]) -> Index:
        index = Index()
        for number, each in enumerate(lore):
            if not each.always:
                index.put(number, _lore_note(each), self._vector(_lore_note(each).wording), each.keys)
        return index

    def _vector(self, text: str) -> Vector | None:
        embed = self._encoder.load()
        return embed(text[:_READ]) if embed else None

    def _mind(self, table_id: str) -> _Mind:
        return self._kept(self._minds, table_id, _Mind)

    def _kept(self, kept: OrderedDict[_K, _V], key: _K, make: Callable[[], _V]) -> _V:
        made = kept.get(key) or make()
        with self._lock:
            made = kept.setdefault(key, made)
            kept.move_to_end(key)
            if len(kept) > KEPT_IN_MIND:
                kept.popitem(last=False)
        return made


def _is_in_sight(note: Note) -> bool:
    """The prompt describes the place and its people anyway."""
    return note.topic in FIRST_SIGHT.values()


def _lore_note(lore: Lore) -> Note:
    return Note("lore", lore.name, lore.text, secret=lore.secret)


def _packed(vector: Vector | None) -> bytes | None:
    return None if vector is None else vector.astype("<f2").tobytes()
