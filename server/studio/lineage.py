"""Which entry of one version is which of another, whatever their ids have become.

An entry's origin is the id that it first had. An edition's lineage holds those that differ from the present id, so any
two versions can be compared with no need of those between, and a restored version brings its own.
"""

import secrets
from collections.abc import Iterator, Mapping
from typing import Any

from .documents import Json, Path, as_list, as_object, at, key_of, place_of, with_value
from .editions import Edition, Lineage

Renames = Mapping[Path, str | None]
"""By an entry's old path, its new id. None is for one that is gone, and whose id another entry has taken."""


def origin_of(lineage: Lineage, path: Path) -> str:
    return _traced(lineage, path)[-1]


def with_origin(lineage: Lineage, path: Path, origin: str) -> Lineage:
    marked = {**lineage, (*_traced(lineage, path[:-1]), path[-1]): origin}
    return {key: each for key, each in marked.items() if key[-1] != each}


def after_rename(lineage: Lineage, path: Path, new: str) -> Lineage:
    """Whatever is next given the old id is another thing."""
    moved = with_origin(lineage, (*path[:-1], new), origin_of(lineage, path))
    return with_origin(moved, path, f"#{secrets.token_hex(4)}")


def renames_between(old: Edition, new: Edition) -> Renames:
    """An entry's parts come before the entry."""

    def within(was: Path, now: Path, before: Any, after: Any) -> Iterator[tuple[Path, str | None]]:
        if before is after or before == after:
            return
        if (fields := as_object(before)) and (others := as_object(after)):
            for key in fields:
                yield from within((*was, key), (*now, key), fields[key], others.get(key))
        entries, later = _keyed(before), _keyed(after)
        origins = {key: origin_of(old.lineage, (*was, key)) for key in entries}
        heirs = {origin_of(new.lineage, (*now, key)): key for key in later}
        claimed = {heirs[origin] for origin in origins.values() if origin in heirs}
        for key, origin in origins.items():
            # One that was removed and then written again under its id is the same.
            heir = heirs.get(origin, key if key in later and key not in claimed else None)
            if heir is not None:
                yield from within((*was, key), (*now, heir), entries[key], later[heir])
            if heir != key and (heir is not None or key in later):
                yield (*was, key), heir

    return {} if old.lineage == new.lineage else dict(within((), (), old.document, new.document))


def path_after(renames: Renames, path: Path) -> Path:
    """One that is gone gets a key that nothing has."""
    return tuple(renames.get(path[: depth + 1], key) or f"{key} (gone)" for depth, key in enumerate(path))


def key_field(entry: Json) -> str:
    return "id" if "id" in entry else "name"


def aligned(document: Json, renames: Renames) -> Json:
    """With each entry under its later id, and nothing else changed."""
    for path, place in [(path, place_of(document, path) or ()) for path in renames]:
        document = with_value(document, (*place, key_field(at(document, place))), path_after(renames, path)[-1])
    return document


def _keyed(value: Any) -> dict[str, Any]:
    return {key: entry for entry in as_list(value) or () if as_object(entry) and (key := key_of(entry))}


def _traced(lineage: Lineage, path: Path) -> Path:
    traced: Path = ()
    for key in path:
        traced = (*traced, lineage.get((*traced, key), key))
    return traced
