"""Reading a JSON or YAML file that a person wrote, and naming its faults."""

import json
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn, cast

from ...engine.audit import spell_out
from ...engine.audit.findings import Place
from .yaml_text import FENCE, MAX_NESTING, TOO_DEEP, BadYaml, Lines, parse_yaml

MAX_FILE_BYTES = 8 * 1024 * 1024
YAML_SUFFIXES = (".yaml", ".yml")
SUFFIXES = (".json", *YAML_SUFFIXES)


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


@dataclass(frozen=True)
class Source:
    """What a file holds. Lines are known only in YAML."""

    name: str
    data: Any
    lines: Lines = field(default_factory=Lines)

    def problem(self, place: Place, cause: str) -> FileProblem:
        here, line = self.data, None
        for key in place:
            if (id(here), key) in self.lines and (isinstance(key, int) or key in here):
                here, line = here[key], self.lines[id(here), key]
        if line and "valid string" in cause and isinstance(here, int | float):
            cause += ": put it in quotes"
        return FileProblem(
            self.name, ": ".join(filter(None, (f"line {line}" if line else "", spell_out(self.data, place)))), cause
        )


def is_data_file(name: str) -> bool:
    """Editors and macOS leave hidden files beside the real ones."""
    return name.lower().endswith(SUFFIXES) and not name.startswith(".")


def read_data(path: Path) -> Any:
    return read_source(path).data


def read_source(path: Path) -> Source:
    return parse(str(path), read_bytes(path))


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise FileProblems(FileProblem(str(path), "", error.strerror or str(error))) from None
    check_size(str(path), len(content), limit)
    return content


def check_size(name: str, size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise FileProblems(FileProblem(name, "", f"a file can be at most {limit // 2**20} MB"))


def parse(name: str, content: bytes) -> Source:
    """As YAML if its name says so, and else as JSON. Raises `FileProblems`."""
    place = ""
    try:
        if name.lower().endswith(YAML_SUFFIXES):
            check_size(name, len(content))
            source = Source(name, *parse_yaml(content))
        else:
            source = Source(name, json.loads(content, object_pairs_hook=_without_repeats, parse_constant=_no_number))
        check_nesting(source.data)
        return source
    except BadYaml as error:
        place, cause = error.place, str(error)
    except json.JSONDecodeError as error:
        place, cause = f"line {error.lineno}, column {error.colno}", f"not valid JSON: {error.msg}{_advice(error)}"
    except UnicodeDecodeError as error:
        place, cause = f"byte {error.start}", "not UTF-8 text: save the file as UTF-8"
    except RecursionError:
        cause = TOO_DEEP
    except ValueError as error:
        cause = str(error).partition("; use sys.")[0]
    raise FileProblems(FileProblem(name, place, cause))


def _advice(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip()[-1:], error.doc[error.pos : error.pos + 2]
    if not before and not after:
        return "; the file is empty"
    if after == "``":
        return f"; {FENCE}"
    if before == "," and after[:1] in ("]", "}"):
        return "; take out the comma before this"
    if after in ("//", "/*") or after.startswith("#"):
        return "; JSON has no comments, but a .yaml file can"
    return '; text goes in straight double quotes, as in "this"' if after[:1] in ("'", "“", "”") else ""


def check_nesting(data: Any) -> None:
    level: list[Any] = [[data]]
    for _ in range(MAX_NESTING + 1):
        inside = (cast("Any", each).values() if type(each) is dict else each for each in level)
        level = [inner for values in inside for inner in values if type(inner) is dict or type(inner) is list]
    if level:
        raise ValueError(TOO_DEEP)


def _no_number(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a number that JSON has: search the file for it")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        owner = f" of “{found['id']}”" if "id" in found else ""
        raise ValueError(f"the key “{key}”{owner} is given twice")
    found.pop("$schema", None)  # for editors
    return found
