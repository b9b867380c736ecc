"""The versions of the Studio's worlds, each read once."""

import json
import secrets
import time
from collections import OrderedDict
from collections.abc import Sequence
from threading import Lock
from typing import Any

from ...engine import World
from ..library import FileProblem, FileProblems
from ..library.files import MAX_FILE_BYTES
from ..library.shelf import Label
from ..play import PlayError
from ..play.logbook import written_out
from ..store import Store, VersionRow, WorldRow
from .documents import Json, as_list
from .editions import Edition, Lineage

KEPT_EDITIONS = 24


def no_such_world(name: str) -> PlayError:
    return PlayError("missing", "no_such_world", f"The Studio has no world “{name}”. It may have been deleted.")


class Archive:
    def __init__(self, store: Store) -> None:
        self._worlds = store.worlds
        self._editions: OrderedDict[tuple[str, int], Edition] = OrderedDict()
        self._lock = Lock()

    def heads(self) -> Sequence[WorldRow]:
        return self._worlds.heads()

    def names(self) -> list[str]:
        return [head.id for head in self.heads()]

    def labels(self) -> list[Label]:
        return [Label(head.id, head.name, bool(head.playable), in_studio=True) for head in self.heads()]

    def head(self, name: str) -> WorldRow:
        for head in self._worlds.heads(name):
            return head
        raise no_such_world(name)

    def playable(self, name: str) -> World | None:
        for head in self._worlds.heads(name):
            if not head.playable:
                flaws = self.edition(head).flaws
                raise FileProblems(*(FileProblem(head.name, flaw.where, flaw.cause) for flaw in flaws))
            return self.edition(head, head.playable).world
        return None

    def version(self, name: str) -> int:
        return next((head.playable for head in self._worlds.heads(name)), 0)

    def edition(self, head: WorldRow, number: int | None = None) -> Edition:
        number = head.version if number is None else number
        if not 1 <= number <= head.version:
            raise PlayError("missing", "no_such_version", f"{head.name} has versions 1 to {head.version}.")
        if kept := self._editions.get((head.mark, number)):
            return self._keep(head.mark, number, kept)
        if number == head.version and (whole := self._worlds.whole(head.id)) and whole.version == number:
            return self._keep(head.mark, number, Edition(json.loads(whole.document), None, self._lineage(head, number)))
        head = self.head(head.id)  # it may have moved on
        latest = self.edition(head)
        document = latest.document
        for version in self._worlds.versions(head.id, after=number, to=head.version):
            document = _go_back(document, json.loads(version.way_back))
        return self._keep(head.mark, number, Edition(document, latest, self._lineage(head, number)))

    def versions(self, head: WorldRow, before: int | None, limit: int) -> Sequence[VersionRow]:
        return self._worlds.versions(head.id, to=before - 1 if before else head.version, limit=limit)

    def create(self, edition: Edition, note: str) -> WorldRow:
        """Raises `Stale` if its id has been taken."""
        world, version = _rows(edition, None, note, {})
        self._worlds.create(world, version)
        self._keep(world.mark, 1, edition)
        return world

    def save(self, head: WorldRow, edition: Edition, note: str) -> WorldRow:
        """Raises `Stale` if `head` is no longer the latest."""
        back = _way_back(self.edition(head).document, edition.document)
        world, version = _rows(edition, head, note, back)
        self._worlds.save(world, version)
        self._keep(world.mark, world.version, edition)
        return world

    def delete(self, name: str) -> None:
        if not self._worlds.delete(name):
            raise no_such_world(name)

    def _lineage(self, head: WorldRow, number: int) -> Lineage:
        rows = self._worlds.versions(head.id, after=number - 1, to=number)
        return {tuple(path): origin for row in rows for *path, origin in json.loads(row.lineage)}

    def _keep(self, mark: str, number: int, edition: Edition) -> Edition:
        with self._lock:
            self._editions[mark, number] = edition
            self._editions.move_to_end((mark, number))
            if len(self._editions) > KEPT_EDITIONS:
                self._editions.popitem(last=False)
        return edition


def _rows(edition: Edition, head: WorldRow | None, note: str, back: Json) -> tuple[WorldRow, VersionRow]:
    world, now, problems, document = edition.world, time.time(), len(edition.flaws), _packed(edition.document)
    if len(document.encode()) > MAX_FILE_BYTES:
        raise PlayError("invalid", "too_large", f"A world can be at most {MAX_FILE_BYTES // 2**20} MB.")
    mark, number = (head.mark, head.version + 1) if head else (secrets.token_hex(8), 1)
    playable, catalog = (head.playable, head.catalog) if head else (0, "")
    if not problems:
        playable, catalog = number, written_out(world)[0]
    lineage = _packed([[*path, origin] for path, origin in edition.lineage.items()])
    return (
        WorldRow(
            id=world.id,
            mark=mark,
            name=world.name,
            version=number,
            playable=playable,
            catalog=catalog,
            changed_at=now,
            document=document,
        ),
        VersionRow(
            world_id=world.id,
            number=number,
            note=note,
            problems=problems,
            at=now,
            way_back=_packed(back),
            lineage=lineage,
        ),
    )


def _packed(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _way_back(old: Json, new: Json) -> Json:
    """Each key that differs, as it was. In a list, a pair of numbers stands for a run of the newer list's entries."""
    back: Json = {}
    for key in {**old, **new}:
        before, after = old.get(key), new.get(key)
        if before == after:
            continue
        back[key] = before
        if (entries := as_list(before)) is not None:
            places, runs = {id(entry): index for index, entry in enumerate(after or ())}, list[Any]()
            for entry in entries:
                index = places.get(id(entry))
                if index is not None and runs and isinstance(runs[-1], list) and runs[-1][1] == index:
                    runs[-1][1] += 1
                else:
                    runs.append(entry if index is None else [index, index + 1])
            back[key] = runs
    return back


def _go_back(document: Json, back: Json) -> Json:
    earlier = dict(document)
    for key, before in back.items():
        if (runs := as_list(before)) is not None:
            before = [each for run in runs for each in (document[key][run[0] : run[1]] if as_list(run) else [run])]
        earlier[key] = before
    return {key: value for key, value in earlier.items() if value is not None}
