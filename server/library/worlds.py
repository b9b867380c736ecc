"""A world is one JSON object. In a folder, each of its parts can have a file, or a folder of files."""

import gc
from pathlib import Path
from typing import Any, cast

from pydantic import ValidationError

from ...engine import World
from ...engine.audit import Problem, audit, explain, spell_out
from .files import FileProblem, FileProblems, read_json

LIST_PARTS = (
    "conditions", "cards", "abilities", "gear", "classes", "peoples", "bestiary", "heroes", "adventures", "lore",
)  # fmt: skip


def load_world(path: Path, *, audited: bool = False) -> World:
    """From a folder, its `world.json`, or a file that holds a whole world. Raises `FileProblems`.

    Of a world that is already `audited`, only the shape is checked.
    """
    collecting = gc.isenabled()
    gc.disable()  # loading makes no garbage, and looking for some takes a fifth of the time
    try:
        return _load(_Parts(path.parent if path.name == "world.json" else path), audited)
    finally:
        if collecting:
            gc.enable()


def load_scenarios(path: Path) -> list[Any]:
    """Those kept with a world, as they are written: under its own `scenarios`, and in a file or folder of that name."""
    found: list[Any] = [read_json(path / "world.json" if path.is_dir() else path).get("scenarios", [])]
    if path.is_dir():
        found += map(read_json, sorted((*path.glob("scenarios.json"), *path.glob("scenarios/[!.]*.json"))))
    return [each for many in found for each in (cast("list[Any]", many) if isinstance(many, list) else [many])]


def _load(parts: "_Parts", audited: bool) -> World:
    version = parts.data.get("format", 1)
    if isinstance(version, int) and version > 1:
        raise parts.blame([Problem(("format",), f"format {version} needs a newer Rulebard; this one reads format 1")])
    try:
        world = World.model_validate(parts.data)
    except ValidationError as error:
        raise parts.blame(list(explain(error))) from None
    problems = [] if audited else audit(world)
    if problems:
        raise parts.blame(problems)
    return world


class _Parts:
    """The files of a world joined into one object, remembering where each piece came from."""

    def __init__(self, path: Path) -> None:
        self.main = path / "world.json" if path.is_dir() else path
        data = read_json(self.main)
        if not isinstance(data, dict):
            raise FileProblems(FileProblem(str(self.main), "", "a world is a JSON object"))
        self.data = cast("dict[str, Any]", data)
        self.data.pop("scenarios", None)
        self.origins: dict[tuple[str | int, ...], tuple[Path, Any, tuple[int, ...]]] = {}
        self.unread: list[FileProblem] = []
        if path.is_dir():
            self._gather(path)
        if self.unread:
            raise FileProblems(*self.unread)

    def _gather(self, folder: Path) -> None:
        # Editors and macOS leave hidden files beside the real ones.
        files = (*folder.glob("[!.]*.json"), *(f for key in LIST_PARTS for f in folder.glob(f"{key}/[!.]*.json")))
        for file in sorted(files):
            key = file.stem if file.parent == folder else file.parent.name
            try:
                if key not in ("world", "scenarios"):
                    self._join(key, file)
            except FileProblems as error:
                self.unread += error.problems

    def _join(self, key: str, file: Path) -> None:
        if key != "system" and key not in LIST_PARTS:
            cause = f"not a part of a world; the parts are world, system, {', '.join(LIST_PARTS)} and scenarios"
            raise FileProblems(FileProblem(str(file), "", cause))
        content = read_json(file)
        if key in self.data and (key == "system" or not isinstance(self.data[key], list)):
            raise FileProblems(FileProblem(str(file), "", f"world.json already gives `{key}`"))
        if key == "system":
            self.data[key] = content
            self.origins[key,] = file, content, ()
            return
        joined: list[Any] = self.data.setdefault(key, [])
        many = isinstance(content, list)
        for index, entry in enumerate(cast("list[Any]", content) if many else [content]):
            self.origins[key, len(joined)] = file, content, (index,) if many else ()
            joined.append(entry)

    def blame(self, problems: list[Problem]) -> FileProblems:
        return FileProblems(*map(self._locate, problems))

    def _locate(self, problem: Problem) -> FileProblem:
        for length in (2, 1):
            if problem.place[:length] in self.origins:
                file, content, start = self.origins[problem.place[:length]]
                return FileProblem(str(file), spell_out(content, (*start, *problem.place[length:])), problem.cause)
        return FileProblem(str(self.main), spell_out(self.data, problem.place), problem.cause)
