"""What all exported files share: a mark that says what one holds, a version, and a name."""

import json
import re
from collections.abc import Generator, Iterable
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from ....engine.audit import explain
from ....engine.record import Record
from ...library import FileProblem, FileProblems
from ...library.files import Source
from ...library.worlds import MARK
from ...play import PlayError
from ..studio import Saved

FORMAT = 1
SHOWN_PROBLEMS = 30
Kind = Literal["world", "game", "hero", "card", "lorebook"]

_Model = TypeVar("_Model", bound=BaseModel)


class Download(NamedTuple):
    name: str
    media_type: str
    content: bytes


class Identified(Record):
    kind: Kind
    name: str
    summary: str
    world: str = ""  # of a hero: the one that they were played in


class Imported(Record):
    kind: Kind
    name: str
    table: str | None = None
    saved: Saved | None = None
    notes: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()


def marked(kind: Kind, body: dict[str, Any]) -> dict[str, Any]:
    return {MARK: kind, "format": FORMAT, **body}


def as_json_file(value: Any, indent: int | None = 2) -> bytes:
    return json.dumps(value, ensure_ascii=False, indent=indent).encode() + b"\n"


def file_name(title: str, suffix: str) -> str:
    stem = "-".join(re.findall(r"\w+", re.sub("['’]", "", title.lower())))[:60]
    return f"{stem or 'rulebard'}.{suffix}"


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def body_of(source: Source, model: type[_Model]) -> _Model:
    """Of a file that bears the mark."""
    version = source.data.get("format")
    if isinstance(version, int) and version > FORMAT:
        cause = f"format {version} needs a newer Rulebard; this one reads format {FORMAT}"
        raise FileProblems(source.problem((), cause))
    if version != FORMAT:
        raise FileProblems(source.problem(("format",), f"this should be {FORMAT}"))
    return shaped(source, model, {key: value for key, value in source.data.items() if key not in (MARK, "format")})


def shaped(source: Source, model: type[_Model], value: Any, *place: str | int) -> _Model:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        raise FileProblems(*(source.problem((*place, *each.place), each.cause) for each in explain(error))) from None


def refused(code: str, problems: Iterable[FileProblem | str]) -> PlayError:
    """One to a line."""
    lines = list(dict.fromkeys(str(each)[:400] for each in problems))
    more = [f"And {len(lines) - SHOWN_PROBLEMS:,} more."] * (len(lines) > SHOWN_PROBLEMS)
    return PlayError("invalid", code, "\n".join((*lines[:SHOWN_PROBLEMS], *more)))


@contextmanager
def explaining_files() -> Generator[None]:
    try:
        yield
    except FileProblems as error:
        raise refused("bad_file", error.problems) from None
