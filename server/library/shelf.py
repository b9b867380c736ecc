"""The worlds that can be played: those that ship, and those in the user's own folder."""

from functools import lru_cache
from importlib.resources import files
from pathlib import Path

from ...engine import World
from .files import FileProblem, FileProblems
from .worlds import load_world


class Shelf:
    def __init__(self, own_folder: Path) -> None:
        self.folders = (Path(str(files("rulebard.worlds"))), own_folder)

    def paths(self) -> dict[str, Path]:
        """By the name of the folder or file. The user's own replaces a shipped one of the same name."""
        found: dict[str, Path] = {}
        for folder in self.folders:
            found |= {main.parent.name: main.parent for main in sorted(folder.glob("[!.]*/world.json"))}
            found |= {file.stem: file for file in sorted(folder.glob("[!.]*.json"))}
        return found

    def world(self, name: str) -> World:
        """By its name on the shelf, and never by path. Raises `FileProblems`."""
        path = self._path(name)
        return self._load(path, audited=path.parent == self.folders[0])  # the tests audit those that ship

    def find(self, name_or_path: str, beside: Path = Path()) -> World:
        """By a path that starts from `beside`, or else by name. It is audited either way."""
        path = beside / name_or_path
        is_world = (path / "world.json").exists() if name_or_path in self.paths() else path.exists()
        return self._load(path if is_world else self._path(name_or_path))

    def _path(self, name: str) -> Path:
        paths = self.paths()
        if name not in paths:
            raise FileProblems(FileProblem(name, "", f"there is no such world; the worlds are {', '.join(paths)}"))
        return paths[name]

    def _load(self, path: Path, audited: bool = False) -> World:
        # An edit shows without a restart.
        sources = sorted(path.rglob("*.json")) if path.is_dir() else [path]
        return _world_at(path, audited, tuple((each, each.stat().st_mtime_ns) for each in sources if each.exists()))


@lru_cache(maxsize=64)
def _world_at(path: Path, audited: bool, _stamp: object) -> World:
    return load_world(path, audited=audited)
