"""A preset's entries, ready to be searched."""

import re
from collections.abc import Iterable
from functools import cached_property
from textwrap import shorten
from typing import Annotated, Literal

from pydantic import Field
from rapidfuzz import process
from rapidfuzz.distance import OSA

from ....engine.record import Record
from ....engine.words.plain import spaced
from ..changes import sentence_of
from ..documents import Json
from ..editions import Edition
from .habits import Habits
from .parcel import Key, Stock

Part = Literal["abilities", "conditions", "gear", "bestiary", "classes", "peoples", "cards"]
Word = Annotated[str, Field(max_length=130)]
Level = Annotated[int, Field(ge=0, le=100)]
_NAMED, _FILED, _DESCRIBED = 4, 2, 1


class Search(Record):
    part: Part = "abilities"
    words: Annotated[str, Field(max_length=200, description="Each must be found, give or take a slip.")] = ""
    kind: Word = ""
    list: Word = ""
    min_level: Level | None = None
    max_level: Level | None = None


class Row(Record):
    id: str
    name: str
    kind: str
    level: int | None  # of an ability
    lists: tuple[str, ...]  # or the tags of gear and creatures
    gist: str  # how its description begins
    in_world: bool = False


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub("['’]", "", text.casefold()))


class Index:
    """Rows by the words of their names, filing and descriptions."""

    def __init__(self, part: str, entries: Iterable[Json]) -> None:
        self.rows: list[Row] = []
        self._weights: dict[str, dict[int, int]] = {}
        for number, entry in enumerate(entries):
            row = Row(
                id=entry["id"],
                name=entry["name"],
                kind=entry.get("kind", {"abilities": "Ability", "gear": "Item"}.get(part, "")),
                level=entry.get("level", 0) if part == "abilities" else None,
                lists=tuple(entry.get("lists" if part == "abilities" else "tags", ())),
                gist=shorten(entry.get("description") or entry.get("when", ""), 110, placeholder="…"),
            )
            self.rows.append(row)
            types = (each.get("type", "") for each in entry.get("onHit", ()))
            for weight, text in (
                (_DESCRIBED, " ".join(entry.get(key, "") for key in ("description", "when", "text"))),
                (_FILED, " ".join((row.kind, entry.get("group", ""), *map(spaced, row.lists), *types))),
                (_NAMED, f"{row.name} {''.join(words_of(row.name))}"),
            ):
                for word in words_of(text):
                    self._weights.setdefault(word, {})[number] = weight

    def find(self, search: Search) -> list[Row]:
        """The best first; with no words, by level and name."""
        scores = {number: 0.0 for number, row in enumerate(self.rows) if _passes(row, search)}
        said = words_of(search.words)
        phrase = " ".join(said)
        for word in said:
            found = self._holding(word)
            scores = {number: score + found[number] for number, score in scores.items() if number in found}

        def order(number: int) -> tuple[bool, bool, float, int, str]:
            row = self.rows[number]
            name = " ".join(words_of(row.name))
            return name != phrase, not name.startswith(phrase), -scores[number], row.level or 0, name

        return [self.rows[number] for number in sorted(scores, key=order)]

    def _holding(self, word: str) -> dict[int, float]:
        """A slip is allowed for only where the word begins none as it is."""
        stem = word.removesuffix("s") if len(word) > 3 else word
        near = {each: 1 if each in (word, stem) else 0.7 for each in self._weights if each.startswith(stem)}
        if not near and len(word) > 3:
            slips = process.extract(
                word, [*self._weights], scorer=OSA.distance, score_cutoff=1 + (len(word) > 6), limit=20
            )
            near = {each: 0.6 / distance for each, distance, _ in slips}
        found: dict[int, float] = {}
        for each, share in near.items():
            for number, weight in self._weights[each].items():
                found[number] = max(found.get(number, 0), share * weight)
        return found


def _passes(row: Row, search: Search) -> bool:
    return (
        search.kind.casefold() in ("", row.kind.casefold())
        and search.list.casefold() in ("", *row.lists)
        and (
            row.level is None
            or (search.min_level or 0) <= row.level <= (100 if search.max_level is None else search.max_level)
        )
    )


class Catalog:
    def __init__(self, name: str, edition: Edition) -> None:
        self.id, self.edition, self.name = name, edition, edition.world.name
        self._indexes: dict[str, Index] = {}

    @cached_property
    def stock(self) -> Stock:
        return Stock(self.edition)

    @property
    def entries(self) -> dict[Key, Json]:
        return self.stock.entries

    @cached_property
    def habits(self) -> Habits:
        return Habits(self.edition.world)

    def index(self, part: str) -> Index:
        if part not in self._indexes:
            self._indexes[part] = Index(part, filter(_stands_alone, self.edition.document.get(part, ())))
        return self._indexes[part]

    def offers(self, key: Key) -> bool:
        return key[0] != "tracks" and key in self.entries and _stands_alone(self.entries[key])

    def sentence(self, key: Key) -> str:
        return sentence_of(self.edition, key)


def _stands_alone(entry: Json) -> bool:
    """An ability that only an item or a people gives comes with that."""
    return entry.get("learned") != "granted"
