"""The worlds that can be played: those that ship, those in the user's own folder, and those of the Studio."""

from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from ...engine import World
from .files import FileProblem, FileProblems, is_data_file
from .worlds import files_of, is_main, is_world_folder, load_scenarios, load_world


class Label(NamedTuple):
    id: str
    name: str
    playable: bool
    in_studio: bool = False


class Kept(Protocol):
    """Worlds that are in no file."""

    def names(self) -> list[str]: ...

    def labels(self) -> list[Label]: ...

    def playable(self, name: str) -> World | None:
        """None if it keeps no such world. Raises `FileProblems` for one that is unfinished."""
        ...

    def version(self, name: str) -> int:
        """Of what `playable` gives; 0 if that is nothing."""
        ...


class Shelf:
    def __init__(self, own_folder: Path, kept: Kept | None = None) -> None:
        self.folders, self._kept = (Path(str(files("rulebard.worlds"))), own_folder), kept

    def names(self) -> list[str]:
        return list(dict.fromkeys((*self.paths(), *(self._kept.names() if self._kept else ()))))

    def labels(self) -> list[Label]:
        """Those of the Studio are not read for this, however many they are."""
        kept, found = {each.id: each for each in (self._kept.labels() if self._kept else ())}, list[Label]()
        for name in (name for name in self.paths() if name not in kept):
            try:
                found.append(Label(name, self.world(name).name, playable=True))
            except FileProblems:
                found.append(Label(name, name, playable=False))
        return [*found, *kept.values()]

    def presets(self) -> list[str]:
        return [name for name, path in self.paths().items() if path.parent == self.folders[0]]

    def paths(self) -> dict[str, Path]:
        """By the name of the folder or file. The user's own replaces a shipped one of the same name."""
        found: dict[str, Path] = {}
        for folder in self.folders:
            mains = (file for file in sorted(folder.glob("[!.]*/world.*")) if is_main(file.name))
            found |= {main.parent.name: main.parent for main in mains}
            found |= {file.stem: file for file in sorted(folder.glob("*")) if is_data_file(file.name)}
        return found

    def world(self, name: str) -> World:
        """By its name on the shelf, and never by path. Raises `FileProblems`."""
        if self._kept and (kept := self._kept.playable(name)):
            return kept
        path = self._path(name)
        return self._load(path, audited=path.parent == self.folders[0])  # the tests audit those that ship

    def version(self, name: str) -> int:
        """One that is in files has version 0."""
        return self._kept.version(name) if self._kept else 0

    def versioned(self, name: str) -> tuple[World, int]:
        while True:
            version, world = self.version(name), self.world(name)
            if version == self.version(name):
                return world, version

    def scenarios(self, name: str) -> list[Any]:
        """Of a world that is in files."""
        return load_scenarios(self._path(name))

    def find(self, name_or_path: str, beside: Path = Path()) -> World:
        """By a path that starts from `beside`, or else by name. It is audited either way."""
        path = beside / name_or_path
        is_world = is_world_folder(path) if name_or_path in self.paths() else path.exists()
        if not is_world and self._kept and (kept := self._kept.playable(name_or_path)):
            return kept
        return self._load(path if is_world else self._path(name_or_path))

    def _path(self, name: str) -> Path:
        paths = self.paths()
        if name not in paths:
            known = ", ".join(self.names())
            raise FileProblems(FileProblem(name, "", f"there is no such world; the worlds are {known}"))
        return paths[name]

    def _load(self, path: Path, audited: bool = False) -> World:
        # An edit shows without a restart.
        stamp = tuple((each, each.stat().st_mtime_ns) for each in files_of(path) if each.exists())
        return _world_at(path, audited, stamp)


@lru_cache(maxsize=64)
def _world_at(path: Path, audited: bool, _stamp: object) -> World:
    return load_world(path, audited=audited)
