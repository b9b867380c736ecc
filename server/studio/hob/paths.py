"""Finding what a person or a model means by “Fire Bolt”, “tracks/Blood Oath/max” or “abilities/fire_bolt”."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from ....engine import World
from ....engine.rules.system import System
from ...play import PlayError
from ..documents import Json, Path, as_list, as_object, free_id, key_of, look
from ..naming import ONE_OF, name_of


def path_of(document: Json, written: str) -> Path:
    """Raises `PlayError` if it goes through an entry that is not there."""
    steps = [step.strip() for step in written.strip("/ ").split("/")]
    if steps[0] not in (*World.model_fields, "scenarios"):
        steps[:1] = ("system", steps[0]) if steps[0] in System.model_fields else _anywhere(document, steps[0])
    here: Any = document
    for depth, step in enumerate(steps):
        entries = as_list(here)
        if entries is None and not (here is None and steps[depth - 1] in ONE_OF):
            here = (as_object(here) or {}).get(step)
            continue
        here = next((each for each in entries or () if _is_called(each, step)), None)
        if here is None:
            if entries and key_of(entries[0]) is None:
                raise PlayError("invalid", "no_ids", f"Change “{'/'.join(steps[:depth])}” as a whole list.")
            raise _missing(step, entries or [])
        steps[depth] = key_of(here) or step
    return tuple(steps)


def _anywhere(document: Json, name: str) -> Path:
    found = next(((*path, key_of(entry) or "") for path, entry in _entries(document) if _is_called(entry, name)), None)
    if found is None:
        raise _missing(name, [entry for _, entry in _entries(document)])
    return found


def _entries(document: Json) -> Iterator[tuple[Path, Any]]:
    for path in (*((part,) for part in ONE_OF), *(("system", part) for part in ONE_OF)):
        yield from ((path, entry) for entry in as_list(look(document, path)) or ())


def _is_called(entry: Any, name: str) -> bool:
    return (
        key_of(entry) in (name, free_id(name, (), fallback="_")) or (name_of(entry) or "").casefold() == name.casefold()
    )


def _missing(name: str, entries: list[Any]) -> PlayError:
    close = get_close_matches(name.title(), list(filter(None, map(name_of, entries))), n=1)
    hint = f" Did you mean “{close[0]}”?" if close else ""
    return PlayError("missing", "no_such_entry", f"This world has no “{name}”.{hint}")
