"""What is being carried from a library to a world: each entry as fitted, what it needs, and what was changed in it."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ....engine.words.plain import slug
from ..documents import Json, look
from ..editions import Edition
from ..naming import name_of

Key = tuple[str, str]
"""A part, and an id in it. Besides the catalog's parts: `tracks`, `lists`, `types` and `places`, of the system."""

PARTS = ("abilities", "conditions", "gear", "bestiary", "classes", "peoples", "cards")
_T = TypeVar("_T")


class Unfit(Exception):
    """The message is a clause that says why: “it needs Ki, which this world lacks”."""


@dataclass
class Packed:
    value: Json = field(default_factory=dict[str, Any])
    needs: list[Key] = field(default_factory=list[Key])
    notes: list[str] = field(default_factory=list[str])


def entries_of(edition: Edition) -> dict[Key, Json]:
    found = {(part, each["id"]): each for part in PARTS for each in edition.document.get(part, ())}
    return found | {("tracks", each["id"]): each for each in look(edition.document, ("system", "tracks")) or ()}


class Stock:
    """A library's entries."""

    def __init__(self, edition: Edition) -> None:
        self.entries = entries_of(edition)
        self.bearers: dict[str, list[Key]] = {}  # those with each id, tag, kind, group or action, the smallest first
        for key, entry in sorted(self.entries.items(), key=lambda each: len(str(each[1]))):
            holders = (entry, *entry.get("actions", ()))
            words = {slug(each.get(name, "")) for each in holders for name in ("id", "kind", "group")}
            for word in (words | set(entry.get("tags", ()))) - {""}:
                self.bearers.setdefault(word, []).append(key)


class Parcel:
    def __init__(
        self,
        stock: Stock,
        present: Collection[Key],
        expected: Collection[Key],
        barred: Mapping[Key, str],
    ) -> None:
        """`expected` are those that are known to come too, so that a mere mention of one can be kept."""
        self.stock, self.source, self.present, self.expected = stock, stock.entries, present, expected
        self.refused = dict(barred)
        self.packed: dict[Key, Packed] = {}
        self.fit: Callable[[str, Json], Json] = lambda _, entry: entry
        self._open = [Packed()]

    def name(self, key: Key) -> str:
        return name_of(self.source.get(key)) or key[1].replace("_", " ")

    def has(self, key: Key) -> bool:
        return key in self.present or key in self.expected

    def note(self, text: str) -> None:
        self._open[-1].notes.append(text)

    def first_loss(self) -> str:
        """The cause of the first thing that was left out of the entry being fitted, to end a sentence with."""
        lost = next((note for note in self._open[-1].notes if " is left out" in note), "")
        cause = lost.partition(", as ")[2] or lost.partition(", so ")[0]
        return cause and f": {cause[0].lower()}{cause[1:]}"

    def pack(self, key: Key) -> None:
        if key in self.present or key in self.packed or key in self.refused:
            return
        self.packed[key] = packed = Packed()  # first, as entries can need each other
        self._open.append(packed)
        try:
            packed.value = self.fit(key[0], self.source[key]) if key in self.source else {}
        except Unfit as cause:
            self.refused[key] = str(cause)
            del self.packed[key]
        finally:
            self._open.pop()

    def need(self, part: str, name: str) -> str:
        key = (part, name)
        self.pack(key)
        if key in self.refused:
            raise Unfit(f"it needs {self.name(key)}, and {self.refused[key]}")
        self._open[-1].needs.append(key)
        return name

    def those_that_fit(self, things: Iterable[_T], fit: Callable[[_T], Any], what: str) -> list[Any]:
        """For what an entry can do without. `fit` gives None for one that would never apply."""
        kept: list[Any] = []
        packed = self._open[-1]
        for thing in things:
            needs, notes = len(packed.needs), len(packed.notes)
            try:
                fitted = fit(thing)
            except Unfit as cause:
                packed.notes[notes:] = [f"{what} is left out, as {cause}"]
                fitted = None
            if fitted is None:
                del packed.needs[needs:]
            else:
                kept.append(fitted)
        return kept

    def with_needs(self, keys: Iterable[Key]) -> list[Key]:
        """Those of them that were packed, and all that those need in turn."""
        found = dict.fromkeys(key for key in keys if key in self.packed)
        waiting = list(found)
        while waiting:
            new = [key for key in self.packed[waiting.pop()].needs if key in self.packed and key not in found]
            found |= dict.fromkeys(new)
            waiting += new
        return list(found)
