"""A section's entries, a line each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from pydantic import Field

from ...engine import World
from ...engine.record import Record
from ...engine.rules.ability import Ability
from ...engine.sentences import ability_line
from ...engine.words.plain import capital, spaced
from .documents import Json, Path, key_of, look
from .editions import Edition
from .lines import line_of
from .naming import ONE_OF, name_of
from .sections import Section, blank

_TITLES = {"values": "Derived numbers", "tiers": "Typical foes", "rolls": "Ways of rolling"}


class Row(Record):
    key: str = Field(description="The last step of its path.")
    name: str
    line: str = ""
    kind: str = ""
    level: int | None = None
    words: str = Field(default="", description="What else a search should find it by.")
    problems: int = 0


class Rows(Record):
    """One list, in the world's order, where the newest comes last unless it has been moved."""

    title: str
    one: str
    path: Path
    blank: Json = Field(description="What a new entry starts from.")
    omit: tuple[str, ...] = Field(default=(), description="Keys of an entry that are lists of their own here.")
    rows: tuple[Row, ...]


class Listing(Record):
    version: int
    section: Section
    lists: tuple[Rows, ...]


def listing_of(edition: Edition, version: int, section: Section) -> Listing:
    return Listing(version=version, section=section, lists=tuple(_lists(edition, section)))


def _lists(edition: Edition, section: Section) -> Iterator[Rows]:
    world = edition.world
    for path in section.lists:
        holder = world.system if path[0] == "system" else edition if path[0] == "scenarios" else world
        title = section.title if path == (section.id,) else _TITLES.get(path[-1], capital(path[-1]))
        rows = _rows(edition, path, title, getattr(holder, path[-1]))
        yield rows.but(omit=("scenes", "people")) if path == ("adventures",) else rows
    for adventure in world.adventures if ("adventures",) in section.lists else ():
        for part in ("scenes", "people"):
            title = f"{adventure.name}: {part}"
            yield _rows(edition, ("adventures", adventure.id, part), title, getattr(adventure, part))


def _rows(edition: Edition, path: Path, title: str, definitions: Sequence[Any]) -> Rows:
    world, depth, growth = edition.world, len(path), edition.world.system.growth
    problems = Counter(flaw.path[depth] for flaw in edition.flaws if flaw.path[:-1][:depth] == path)
    one = {"classes": growth.class_word.lower(), "peoples": growth.people_word.lower()}.get(path[0])
    rows = (
        Row(
            key=(key := key_of(entry) or ""),
            name=name_of(entry) or key,
            line=_line(world, definition, is_sound=not edition.problems),
            kind=capital(getattr(definition, "kind", "")),
            level=definition.level if isinstance(definition, Ability) else None,
            words=_words(entry),
            problems=problems[key],
        )
        for entry, definition in zip(look(edition.document, path) or (), definitions, strict=True)
    )
    return Rows(title=title, one=one or ONE_OF[path[-1]], path=path, blank=blank(world, path), rows=tuple(rows))


def _line(world: World, definition: Any, *, is_sound: bool) -> str:
    """One that names something missing may have none."""
    with suppress(*(() if is_sound else (LookupError, ValueError, AssertionError))):
        return _ability_line(world, definition) if isinstance(definition, Ability) else line_of(world, definition)
    return ""


def _ability_line(world: World, ability: Ability) -> str:
    ledger, line = world.system.growth.ledger, ability_line(world, ability)
    if ledger is None or ability.price is None:
        return line
    return " · ".join(filter(None, (f"{ability.price} {ledger.short}", ability.group, line)))


def _words(entry: Json) -> str:
    filing = (word for key in ("lists", "tags", "keys", "aliases") for word in entry.get(key, ()))
    return " ".join(filter(None, (*map(spaced, filing), *(entry.get(key) for key in ("group", "description", "text")))))
