"""A world is one object, in JSON or YAML. In a folder, each of its parts can have a file, or a folder of files."""

import gc
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, cast

from pydantic import ValidationError

from ...engine import World
from ...engine.audit import Problem, audit, explain
from ...engine.audit.findings import Place
from .files import FileProblem, FileProblems, Source, is_data_file, read_source

LIST_PARTS = (
    "conditions", "cards", "abilities", "gear", "classes", "peoples", "bestiary", "heroes", "adventures", "lore",
)  # fmt: skip
MARK = "rulebard"  # the key by which an exported file says what it holds
_LISTS = (*LIST_PARTS, "scenarios")

Files = Mapping[PurePosixPath, Callable[[], Source]]
"""A world's folder, on disk or in a zip: what reads each file, by its path in there."""


def load_world(path: Path, *, audited: bool = False) -> World:
    """From a folder, its main file, or a file that holds a whole world. Raises `FileProblems`.

    Of a world that is already `audited`, only the shape is checked.
    """
    collecting = gc.isenabled()
    gc.disable()  # loading makes no garbage, and looking for some takes a fifth of the time
    try:
        return _load(_parts_at(path, ("system", *LIST_PARTS)), audited)
    finally:
        if collecting:
            gc.enable()


def load_scenarios(path: Path) -> list[Any]:
    """Those kept with a world, as they are written: under its own `scenarios`, and in a file or folder of that name."""
    found = _parts_at(path, ("scenarios",)).data.get("scenarios", [])
    return cast("list[Any]", found) if isinstance(found, list) else [found]


def is_main(name: str) -> bool:
    return is_data_file(name) and PurePosixPath(name).stem == "world"


def is_world_folder(path: Path) -> bool:
    return any(is_main(file.name) for file in path.glob("world.*"))


def is_part(path: PurePosixPath) -> bool:
    """Whether a file at this path in a world's folder is read."""
    folder = path.parts[:-1]
    return is_data_file(path.name) and (not folder or (len(folder) == 1 and folder[0] in _LISTS))


def files_of(path: Path) -> list[Path]:
    """Those that a world is read from."""
    folder = path.parent if is_main(path.name) and path.exists() else path
    if not folder.is_dir():
        return [path]
    return sorted(file for file in (*folder.glob("*"), *folder.glob("*/*")) if is_part(_within(folder, file)))


def _within(folder: Path, file: Path) -> PurePosixPath:
    return PurePosixPath(*file.parts[len(folder.parts) :])


def _parts_at(path: Path, wanted: Iterable[str]) -> "Parts":
    folder = path.parent if is_main(path.name) and path.exists() else path
    if not folder.is_dir():
        return Parts(read_source(path))
    files = {_within(folder, file): partial(read_source, file) for file in files_of(folder)}
    return Parts.joined(str(folder), files, wanted)


def _load(parts: "Parts", audited: bool) -> World:
    try:
        world = World.model_validate({key: value for key, value in parts.data.items() if key != "scenarios"})
    except ValidationError as error:
        raise parts.blame(explain(error)) from None
    problems = [] if audited else audit(world)
    if problems:
        raise parts.blame(problems)
    return world


class Parts:
    """The files of a world joined into one object, remembering where each piece came from."""

    def __init__(self, main: Source) -> None:
        if not isinstance(main.data, dict):
            raise FileProblems(
                main.problem(
                    (),
                    "a world is a JSON object, or the same in YAML" if main.data is not None else "the file is empty",
                )
            )
        self.main, self.data = main, dict(cast("dict[str, Any]", cast("Any", main).data))
        self._origins: dict[Place, tuple[Source, Place]] = {}
        if (kind := self.data.pop(MARK, "world")) != "world":
            raise FileProblems(main.problem((), f"this is an exported {kind}, not a world: import it in the Studio"))
        if isinstance(version := self.data.get("format"), int) and version > 1:
            cause = f"format {version} needs a newer Rulebard; this one reads format 1"
            raise self.blame([Problem(("format",), cause)])

    @classmethod
    def joined(cls, folder: str, files: Files, wanted: Iterable[str] = ("system", *_LISTS)) -> "Parts":
        """Of the parts that have files of their own, only those `wanted` are read."""
        mains = [path for path in sorted(files) if is_main(str(path)) and len(path.parts) == 1]
        if len(mains) != 1:
            has = " and ".join(map(str, mains)) or "none"
            cause = f"a world's folder has one world.json or world.yaml, and this has {has}"
            raise FileProblems(FileProblem(folder, "", cause))
        parts, unread, skipped = cls(files[mains[0]]()), list[FileProblem](), {"world", "system", *_LISTS} - {*wanted}
        for path in sorted(files):
            key = path.parent.name or path.stem
            try:
                if key not in skipped:
                    parts._join(key, files[path]())
            except FileProblems as error:
                unread += error.problems
        if unread:
            raise FileProblems(*unread)
        return parts

    def blame(self, problems: Iterable[Problem]) -> FileProblems:
        return FileProblems(*map(self._locate, problems))

    def _join(self, key: str, source: Source) -> None:
        if key != "system" and key not in _LISTS:
            cause = f"not a part of a world; the parts are world, system, {', '.join(LIST_PARTS)} and scenarios"
            raise FileProblems(source.problem((), cause))
        if key in self.data and (key == "system" or not isinstance(self.data[key], list)):
            giver = self._origins.get((key,), (self.main,))[0]
            raise FileProblems(source.problem((), f"{Path(giver.name).name} already gives `{key}`"))
        if key == "system":
            self.data[key], self._origins[key,] = source.data, (source, ())
            return
        content: Any = [] if source.data is None else source.data  # a YAML file with nothing but comments
        joined = self.data[key] = list(self.data.get(key, ()))
        many = isinstance(content, list)
        for index, entry in enumerate(cast("list[Any]", content) if many else [content]):
            self._origins[key, len(joined)] = source, (index,) if many else ()
            joined.append(entry)

    def _locate(self, problem: Problem) -> FileProblem:
        for length in (2, 1):
            if problem.place[:length] in self._origins:
                source, start = self._origins[problem.place[:length]]
                return source.problem((*start, *problem.place[length:]), problem.cause)
        return self.main.problem(problem.place, problem.cause)
