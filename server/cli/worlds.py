"""Finding a world for a builder's command: by its path, or by its id among the files or in the Studio."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...engine import World
from ..library import FileProblem, FileProblems, Shelf
from ..library.worlds import load_scenarios
from .output import read_settings

if TYPE_CHECKING:
    from ..studio.editions import Edition


class Finder:
    """The database is opened only for a name that is no file's, and never made."""

    def __init__(self) -> None:
        self._settings = read_settings()
        self._shelf = Shelf(self._settings.worlds_folder)
        self._found: dict[str, Edition] = {}

    def world(self, name: str, beside: Path = Path()) -> World:
        """Raises `FileProblems`. Of a Studio world it is the latest version, as that is the one being worked on."""
        edition = self._in_studio(name, beside)
        if edition is None:
            return self._shelf.find(name, beside)
        if edition.flaws:
            raise FileProblems(*(FileProblem(name, flaw.where, flaw.cause) for flaw in edition.flaws))
        return edition.world

    def scenarios(self, name: str) -> list[Any]:
        """Those that are kept with a world, as they are written."""
        if edition := self._in_studio(name, Path()):
            return edition.document.get("scenarios", [])
        return load_scenarios(Path(name)) if Path(name).exists() else self._shelf.scenarios(name)

    def _in_studio(self, name: str, beside: Path) -> "Edition | None":
        if name in self._shelf.paths() or (beside / name).exists() or not self._settings.has_database:
            return None
        if name not in self._found:
            self._found[name] = self._latest(name)
        return self._found[name]

    def _latest(self, name: str) -> "Edition":
        from ..store import Store, StoreError
        from ..studio.archive import Archive

        try:
            with closing(Store(self._settings.database(), self._settings.backups_folder)) as store:
                archive = Archive(store)
                if name in (names := archive.names()):
                    return archive.edition(archive.head(name))
        except StoreError as error:
            raise FileProblems(FileProblem(name, "", f"it is in no file, and {error}")) from None
        known = ", ".join((*self._shelf.paths(), *names))
        raise FileProblems(FileProblem(name, "", f"there is no such world or file; the worlds are {known}"))
