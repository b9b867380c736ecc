"""A world as JSON, and paths into it. Nothing here changes a document: a new one shares all that it can with the old.

A path names a list's entry by its id, or else its name, so that it holds while others come and go:
`("abilities", "fire_bolt")`, `("system", "stats", "might")`, `("adventures", "bell", "scenes", "inn")`, `("name",)`.
"""

import re
import unicodedata
from collections.abc import Collection
from itertools import count
from typing import Any, cast, get_origin

from ...engine.audit.findings import Place
from ...engine.rules.system import System
from ..library.worlds import LIST_PARTS

Json = dict[str, Any]
Path = tuple[str, ...]


def as_list(value: Any) -> list[Any] | None:
    return cast("list[Any]", value) if isinstance(value, list) else None


def as_object(value: Any) -> Json | None:
    return cast("Json", value) if isinstance(value, dict) else None


def key_of(entry: Any) -> str | None:
    fields = as_object(entry)
    key = entry if fields is None else fields.get("id", fields.get("name"))
    return key if isinstance(key, str) else None


def _is_list(path: Path) -> bool:
    """An empty one is left out of a document."""
    match path:
        case (part,):
            return part in (*LIST_PARTS, "scenarios")
        case ("system", part):
            return part in System.model_fields and get_origin(System.model_fields[part].annotation) is tuple
        case _:
            return len(path) == 3 and path[::2] in (("adventures", "scenes"), ("adventures", "people"))


def place_of(document: Json, path: Path) -> Place | None:
    """By position, or None if it goes through an entry that is not there. Keys that are left out may yet be set."""
    here: Any = document
    place: list[str | int] = []
    for depth, key in enumerate(path):
        if (entries := [] if here is None and _is_list(path[:depth]) else as_list(here)) is not None:
            index = next((index for index, entry in enumerate(entries) if key_of(entry) == key), None)
            if index is None:
                return None
            place.append(index)
            here = entries[index]
        elif here is None or isinstance(here, dict):
            place.append(key)
            here = (as_object(here) or {}).get(key)
        else:
            return None
    return tuple(place)


def at(value: Any, place: Place) -> Any:
    for key in place:
        entries = as_list(value)
        if entries is not None and isinstance(key, int):
            value = entries[key] if key < len(entries) else None
        else:
            value = (as_object(value) or {}).get(str(key))
    return value


def look(document: Json, path: Path) -> Any:
    """None for what is not there, or is at its default."""
    place = place_of(document, path)
    return None if place is None else at(document, place)


def with_value(whole: Any, place: Place, value: Any) -> Any:
    """A `value` of None takes out what is there."""
    if not place:
        return value
    key, entries = place[0], as_list(whole)
    if entries is not None and isinstance(key, int):
        inner = with_value(entries[key], place[1:], value)
        return [*entries[:key], *([] if inner is None else [inner]), *entries[key + 1 :]]
    fields = as_object(whole) or {}
    inner = with_value(fields.get(str(key)), place[1:], value)
    return {**fields, key: inner} if inner is not None else {name: each for name, each in fields.items() if name != key}


def free_id(name: str, taken: Collection[str], joiner: str = "_", fallback: str = "entry") -> str:
    """An id made from a name: “Blood Oath” is `blood_oath`, or `blood_oath_2` if that is taken."""
    plain = re.sub(r"[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", name.casefold()))
    stem = joiner.join(re.findall(r"[a-z0-9]+", plain))[:56].strip(joiner)
    stem = stem if stem[:1].isalpha() else joiner.join(filter(None, (fallback, stem)))[:56]
    return next(each for n in count(1) if (each := stem if n == 1 else f"{stem}{joiner}{n}") not in taken)
