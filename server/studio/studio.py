"""Making, changing and restoring worlds. Each method blocks, so a caller keeps it off the event loop."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import Field

from ...engine import World
from ...engine.record import Record
from ...engine.words.plain import listed
from ..library import FileProblems, Shelf
from ..play import PlayError
from ..play.appraising import on_shelf
from ..play.errors import tidy
from ..store import Stale, WorldRow
from .archive import Archive
from .changes import Change, changes_between, edits_between, summary
from .documents import Json, Path, as_object, free_id, look, place_of
from .editions import Edition, Flaw, Flawed
from .edits import Add, Edit, clashes, edited, nothing_at
from .library.bare import bare_document
from .lineage import with_origin
from .naming import spell
from .uses import uses_of

MAX_EDITS, MAX_NOTE, PAGE_VERSIONS, SHOWN_FLAWS = 2000, 300, 50, 200


class Revision(Record):
    """All of it applies, or none."""

    base: Annotated[int, Field(ge=1, le=2**31 - 1, description="The version that the edits were made on.")]
    edits: Annotated[tuple[Edit, ...], Field(max_length=MAX_EDITS)]
    note: str = Field(default="", description="If empty, it is written from the changes.")
    unfinished: bool = Field(default=False, description="Save it even if it brings new problems.")


class WorldSummary(Record):
    id: str
    name: str
    version: int
    playable: int = Field(description="The latest version with no problems, which new games use; 0 if there is none.")
    changed_at: datetime


class Saved(WorldSummary):
    changes: tuple[Change, ...] = ()
    problems: tuple[Flaw, ...] = ()


class Version(Record):
    number: int
    note: str
    problems: int
    at: datetime


class Studio:
    def __init__(self, archive: Archive, shelf: Shelf) -> None:
        self._archive, self._shelf = archive, shelf

    def worlds(self) -> list[WorldSummary]:
        return list(map(_summary, self._archive.heads()))

    def sources(self) -> dict[str, World]:
        """The sound worlds that are in files, by id."""
        found: dict[str, World] = {}
        for name in self._shelf.paths().keys() - self._archive.names():
            with suppress(FileProblems):
                found[name] = self._shelf.world(name)
        return dict(sorted(found.items()))

    def latest(self, world: str) -> tuple[WorldSummary, Edition]:
        head = self._archive.head(world)
        return _summary(head), self._archive.edition(head)

    def standing(self, world: str) -> Saved:
        head = self._archive.head(world)
        return _saved(head, self._archive.edition(head), [])

    def edition(self, world: str, version: int | None = None) -> Edition:
        return self._archive.edition(self._archive.head(world), version)

    def anywhere(self, world: str) -> Edition:
        """The latest of one in the Studio, or else one that is in files, with its scenarios."""
        if world in self._archive.names():
            return self.edition(world)
        try:
            return Edition.of(on_shelf(self._shelf, world), _named_apart(self._shelf.scenarios(world)))
        except FileProblems as error:
            raise PlayError("invalid", "bad_world", str(error)) from None

    def create(self, document: Json, note: str, *, unfinished: bool = False) -> Saved:
        """It keeps its id if that is free, and else gets one from its name."""
        while True:
            taken, wanted = self._shelf.names(), document.get("id")
            name = wanted if wanted and wanted not in taken else free_id(str(document.get("name")), taken, "-", "world")
            scenarios = [{**each, "world": name} if as_object(each) else each for each in document.get("scenarios", ())]
            edition = Edition({**document, "id": name, "scenarios": _named_apart(scenarios)})
            if edition.flaws and not unfinished:
                raise Flawed("unsound", edition.flaws)
            try:
                return _saved(self._archive.create(edition, note), edition, [])
            except Stale:
                continue

    def copy(self, world: str, name: str = "", *, bare: bool = False) -> Saved:
        source = self.anywhere(world)
        library = source.world.library or (world if world in self._shelf.presets() else None)
        name = tidy(name, "name", 120) or f"My {source.world.name}"[:120]
        document = {
            **(bare_document(source) if bare else source.document),
            "id": None,
            "name": name,
            "library": library,
        }
        return self.create(document, f"Copied from {source.world.name}", unfinished=True)

    def revise(self, world: str, revision: Revision) -> Saved:
        return self.change(world, revision.base, revision.edits, revision.note, unfinished=revision.unfinished)

    def change(
        self, world: str, base: int, edits: Sequence[Edit], note: str = "", *, unfinished: bool = False
    ) -> Saved:
        """Others may have saved since `base`. That is refused only where these edits would overwrite theirs."""

        def make(head: WorldRow, latest: Edition) -> Edition:
            began = self._archive.edition(head, base)
            if overwritten := clashes(began.document, latest.document, edits):
                names = list(dict.fromkeys(_spelled(edit.path, latest, began) for edit in overwritten))[:5]
                message = f"Someone has changed {listed(names)} since version {base}, so nothing was saved."
                raise PlayError("conflict", "changed_meanwhile", message)
            new = edited(latest, edits)
            if not unfinished and (flaws := new.flaws_since(latest)):
                raise Flawed("unsound", flaws)
            return new

        return self._save(world, make, note)

    def graft(self, world: str, addition: Callable[[Edition], Add | None], origin: str, note: str) -> Saved:
        """Adds an entry that began elsewhere, and can be told by its `origin` whatever becomes of its id."""

        def make(_: WorldRow, latest: Edition) -> Edition:
            if (add := addition(latest)) is None:
                return latest
            new = edited(latest, [add])
            if flaws := new.flaws_since(latest):
                raise Flawed("unsound", flaws)
            return Edition(new.document, new, with_origin(new.lineage, (*add.path, add.value["id"]), origin))

        return self._save(world, make, note)

    def restore(self, world: str, version: int) -> Saved:
        """As a new version, so that what came after it can be restored in turn."""
        return self._save(world, lambda head, _: self._archive.edition(head, version), f"Restored version {version}")

    def undo(self, world: str, version: int) -> Saved:
        """Takes back what one version changed, and keeps what has been done since."""
        if version == 1:
            raise PlayError("invalid", "first_version", "The first version cannot be undone.")
        edits = edits_between(self.edition(world, version), self.edition(world, version - 1))
        is_latest = version == self._archive.head(world).version
        return self.change(world, version, edits, f"Undid version {version}", unfinished=is_latest)

    def versions(self, world: str, before: int | None = None) -> list[Version]:
        rows = self._archive.versions(self._archive.head(world), before, PAGE_VERSIONS)
        return [Version(number=row.number, note=row.note, problems=row.problems, at=_moment(row.at)) for row in rows]

    def changes(self, world: str, version: int, since: int | None = None) -> list[Change]:
        """From `since`, which is the version before it unless given."""
        return changes_between(self.edition(world, since or max(version - 1, 1)), self.edition(world, version))

    def uses(self, world: str, path: Path) -> list[Flaw]:
        edition = self.edition(world)
        place = place_of(edition.document, path)
        if place is None or look(edition.document, path) is None:
            raise nothing_at(path)
        return uses_of(edition, place)

    def delete(self, world: str) -> None:
        self._archive.delete(world)

    def _save(self, world: str, make: Callable[[WorldRow, Edition], Edition], note: str) -> Saved:
        note = " ".join(tidy(note, "note", MAX_NOTE).split())
        while True:
            head = self._archive.head(world)
            latest = self._archive.edition(head)
            new = make(head, latest)
            if new.document == latest.document:
                return _saved(head, latest, [])
            changes = changes_between(latest, new)
            try:
                return _saved(self._archive.save(head, new, note or summary(changes)), new, changes)
            except Stale:
                continue


def _named_apart(scenarios: Sequence[Any]) -> list[Any]:
    """A scenario is known by its name, and two files may have used the same one."""
    seen: dict[str, int] = {}
    named: list[Any] = []
    for each in scenarios:
        name = str((as_object(each) or {}).get("name"))
        seen[name] = seen.get(name, 0) + 1
        named.append({**each, "name": f"{name} ({seen[name]})"} if seen[name] > 1 and as_object(each) else each)
    return named


def _spelled(path: Path, *editions: Edition) -> str:
    spellings = (spell(each.document, place) for each in editions if (place := place_of(each.document, path)))
    return f"“{next(spellings, path[-1])}”"


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def _summary(row: WorldRow) -> WorldSummary:
    return WorldSummary(
        id=row.id, name=row.name, version=row.version, playable=row.playable, changed_at=_moment(row.changed_at)
    )


def _saved(row: WorldRow, edition: Edition, changes: Sequence[Change]) -> Saved:
    return Saved(**dict(_summary(row)), changes=tuple(changes), problems=tuple(edition.flaws[:SHOWN_FLAWS]))
