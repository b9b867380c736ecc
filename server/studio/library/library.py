"""Looking through the libraries, and adding from them. Each method blocks."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Annotated

from pydantic import Field

from ....engine import World
from ....engine.record import Record
from ....engine.words.plain import listed
from ...library import Shelf
from ...play import PlayError
from ..changes import Change, changes_between, sentence_of
from ..editions import Edition
from ..studio import Saved, Studio
from .catalog import Catalog, Part, Row, Search, Word
from .parcel import Key
from .taking import Adaptation, Refusal, Taking, take

MAX_IDS = 1000


class Source(Record):
    id: str
    name: str


class Found(Record):
    library: str
    libraries: tuple[Source, ...]
    credit: str
    kinds: tuple[str, ...]  # these three are of the whole part, for filters
    lists: tuple[str, ...]
    levels: tuple[int, ...]
    entries: tuple[Row, ...]


class Reading(Record):
    name: str
    description: str
    sentence: str = Field(description="As it would be in this world, if it can be added.")
    brings: tuple[Change, ...]
    adapted: tuple[Adaptation, ...]
    refused: tuple[Refusal, ...]


class Order(Record):
    library: Word | None = Field(default=None, description="The world's own, if left out.")
    part: Part = "abilities"
    ids: Annotated[tuple[Word, ...], Field(min_length=1, max_length=MAX_IDS)]


class Added(Saved):
    adapted: tuple[Adaptation, ...]
    refused: tuple[Refusal, ...]


class Library:
    def __init__(self, studio: Studio, shelf: Shelf) -> None:
        self._studio, self._shelf = studio, shelf
        self._catalogs: dict[str, Catalog] = {}

    def names(self) -> list[str]:
        return self._shelf.presets()

    def catalog(self, world: World, name: str | None = None) -> Catalog:
        """With no name, the world's own, or else the first."""
        names = self.names()
        name = name or (world.library if world.library in names else next(iter(names), ""))
        if name not in names:
            raise PlayError("missing", "no_such_library", f"There is no library “{name}”: pick {listed(names, 'or')}.")
        if name not in self._catalogs:
            self._catalogs[name] = Catalog(name, Edition.of(self._shelf.world(name)))
        return self._catalogs[name]

    def search(self, world: str, library: str | None, search: Search) -> Found:
        edition = self._studio.edition(world)
        catalog = self.catalog(edition.world, library)
        index, here = catalog.index(search.part), {each["id"] for each in edition.document.get(search.part, ())}
        return Found(
            library=catalog.id,
            libraries=tuple(Source(id=name, name=self._shelf.world(name).name) for name in self.names()),
            credit=catalog.edition.world.credit,
            kinds=tuple(sorted({row.kind for row in index.rows} - {""})),
            lists=tuple(sorted({name for row in index.rows for name in row.lists})),
            levels=tuple(sorted({row.level for row in index.rows if row.level is not None})),
            entries=tuple(row.but(in_world=row.id in here) for row in index.find(search)),
        )

    def read(self, world: str, library: str | None, part: Part, name: str) -> Reading:
        edition = self._studio.edition(world)
        catalog = self.catalog(edition.world, library)
        (key,) = keys_in(catalog, part, [name])
        taking, entry = take(edition, catalog, [key]), catalog.entries[key]
        return Reading(
            name=entry["name"],
            description=entry.get("description") or entry.get("text", ""),
            sentence=sentence_of(taking.edition, key) if taking.added else catalog.sentence(key),
            brings=tuple(
                each for each in changes_between(edition, taking.edition) if each.path not in (key, ("credit",))
            ),
            adapted=tuple(taking.adapted),
            refused=tuple(taking.refused),
        )

    def add(self, world: str, order: Order) -> Added:
        """As one version, on top of the latest."""
        head, edition = self._studio.latest(world)
        catalog = self.catalog(edition.world, order.library)
        taking = take(edition, catalog, keys_in(catalog, order.part, order.ids))
        saved = self._studio.change(world, head.version, taking.edits, _note(catalog, taking))
        asked_first = tuple(sorted(saved.changes, key=lambda change: change.path not in taking.added))
        return Added(
            **dict(saved.but(changes=asked_first)), adapted=tuple(taking.adapted), refused=tuple(taking.refused)
        )


def keys_in(catalog: Catalog, part: str, ids: Sequence[str]) -> list[Key]:
    for name in ids:
        if not catalog.offers((part, name)):
            close = get_close_matches(name, [row.id for row in catalog.index(part).rows], n=1)
            hint = f" Did you mean “{close[0]}”?" if close else ""
            raise PlayError("missing", "no_such_entry", f"{catalog.name} offers no “{name}” among its {part}.{hint}")
    return [(part, name) for name in ids]


def _note(catalog: Catalog, taking: Taking) -> str:
    names = [catalog.entries[key]["name"] for key in taking.added]
    names[3:] = [f"{len(names) - 3} more"] if len(names) > 4 else names[3:]
    return f"Added {listed(names)} from {catalog.name}"[:300]
