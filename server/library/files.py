"""Reading a JSON file that a person wrote, and naming its faults."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from pydantic import ValidationError

from ...engine.audit import Problem
from ...engine.audit.findings import Place

MAX_FILE_BYTES = 8 * 1024 * 1024

_CAUSES = {
    "missing": "this is required",
    "extra_forbidden": "this key is not known here",
    "union_tag_not_found": "an effect needs a `kind`",
    **dict.fromkeys(("tuple_type", "list_type"), "this should be a list"),
    **dict.fromkeys(("model_type", "dict_type", "mapping_type", "model_attributes_type"), "this should be an object"),
}


@dataclass(frozen=True)
class FileProblem:
    file: str
    place: str
    cause: str

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.file, self.place, self.cause)))


class FileProblems(Exception):
    def __init__(self, *problems: FileProblem) -> None:
        super().__init__("\n".join(map(str, problems)))
        self.problems = problems


def read_json(path: Path) -> Any:
    place = ""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ValueError(f"a file can be at most {MAX_FILE_BYTES // 2**20} MB")
        return json.loads(path.read_bytes(), object_pairs_hook=_without_repeats)
    except OSError as error:
        cause = error.strerror or str(error)
    except json.JSONDecodeError as error:
        place, cause = f"line {error.lineno}, column {error.colno}", f"not valid JSON: {error.msg}"
    except UnicodeDecodeError as error:
        place, cause = f"byte {error.start}", "not UTF-8 text: save the file as UTF-8"
    except RecursionError:
        cause = "the JSON nests too deep"
    except ValueError as error:
        cause = str(error)
    raise FileProblems(FileProblem(str(path), place, cause))


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        owner = f" of “{found['id']}”" if "id" in found else ""
        raise ValueError(f"the key “{key}”{owner} is given twice")
    found.pop("$schema", None)  # for editors
    return found


def explain(error: ValidationError) -> Iterator[Problem]:
    for detail in error.errors(include_url=False):
        cause = _CAUSES.get(detail["type"]) or detail["msg"].removeprefix("Value error, ")
        if detail["type"] == "string_pattern_mismatch" and "a-z" in detail["msg"]:
            cause = f"“{detail['input']}” is not an id: use lower-case letters, digits and _, starting with a letter"
        if detail["type"] == "literal_error":
            cause += f", not {detail['input']!r}"
        # Pydantic counts a list without its bad entries, which are reported on their own.
        if detail["type"] != "too_short" or not detail["input"]:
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
