"""The worlds that can be played: those that ship, and those in the user's own folder."""

from importlib.resources import files
from pathlib import Path

from ...engine import World
from .files import FileProblem, FileProblems
from .worlds import load_world


class Shelf:
    def __init__(self, own_folder: Path) -> None:
        self.folders = (Path(str(files("rulebard.worlds"))), own_folder)
        self._loaded: dict[Path, tuple[object, World]] = {}

    def paths(self) -> dict[str, Path]:
        """By the name of the folder or file. The user's own replaces a shipped one of the same name."""
        found: dict[str, Path] = {}
        for folder in self.folders:
            found |= {main.parent.name: main.parent for main in sorted(folder.glob("[!.]*/world.json"))}
            found |= {file.stem: file for file in sorted(folder.glob("[!.]*.json"))}
        return found

    def world(self, name: str) -> World:
        """By its name on the shelf, and never by path. Raises `FileProblems`."""
        paths = self.paths()
        if name not in paths:
            raise FileProblems(FileProblem(name, "", f"there is no such world; the worlds are {', '.join(paths)}"))
        return self._load(paths[name])

    def find(self, name_or_path: str, beside: Path = Path()) -> World:
        """By a path that starts from `beside`, or else by name."""
        path = beside / name_or_path
        is_world = (path / "world.json").exists() if name_or_path in self.paths() else path.exists()
        return self._load(path) if is_world else self.world(name_or_path)

    def _load(self, path: Path) -> World:
        # An edit shows without a restart.
        sources = sorted(path.rglob("*.json")) if path.is_dir() else [path]
        stamp = [(source, source.stat().st_mtime_ns) for source in sources if source.exists()]
        if path not in self._loaded or self._loaded[path][0] != stamp:
            self._loaded[path] = stamp, load_world(path)
        return self._loaded[path][1]
