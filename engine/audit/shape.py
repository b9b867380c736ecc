"""What is wrong with the shape of some JSON, and where, in its author's terms."""

from collections.abc import Iterator
from typing import Any, cast

from pydantic import ValidationError

from .findings import Place, Problem

_CAUSES = {
    "missing": "this is required",
    "extra_forbidden": "this key is not known here",
    "union_tag_not_found": "an effect needs a `kind`",
    **dict.fromkeys(("tuple_type", "list_type"), "this should be a list"),
    **dict.fromkeys(("model_type", "dict_type", "mapping_type", "model_attributes_type"), "this should be an object"),
}


def explain(error: ValidationError) -> Iterator[Problem]:
    for detail in error.errors(include_url=False):
        cause = _CAUSES.get(detail["type"]) or detail["msg"].removeprefix("Value error, ")
        if detail["type"] == "string_pattern_mismatch" and "a-z" in detail["msg"]:
            cause = f"“{detail['input']}” is not an id: use lower-case letters, digits and _, starting with a letter"
        if detail["type"] == "literal_error":
            cause += f", not {detail['input']!r}"
        # Pydantic counts a list without its bad entries, which are reported on their own.
        if detail["type"] != "too_short" or len(detail["input"]) < detail.get("ctx", {})["min_length"]:
            yield Problem(detail["loc"], cause[:1].lower() + cause[1:])


def spell_out(data: Any, place: Place) -> str:
    """A place as its author would look for it: by id where an entry has one, else by position from 1."""
    parts: list[str] = []
    for position, key in enumerate(place):
        if isinstance(data, list) and isinstance(key, int):
            data = cast("list[Any]", data)[key]
            name = cast("dict[str, Any]", data).get("id") if isinstance(data, dict) else None
            parts.append(name if isinstance(name, str) else f"#{key + 1}")
        elif isinstance(data, dict) and (key in data or position == len(place) - 1):
            fields = cast("dict[Any, Any]", data)
            # Pydantic adds the name of a union's member to the path, which is in no file.
            if key != fields.get("kind") or (position == len(place) - 1 and key in fields):
                parts.append(str(key))
                data = fields.get(key)
    return " > ".join(parts)
