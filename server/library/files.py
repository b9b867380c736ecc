"""Reading a JSON file that a person wrote, and naming its faults."""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MAX_FILE_BYTES = 8 * 1024 * 1024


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
