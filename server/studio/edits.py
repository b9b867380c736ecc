"""The four things that can be done to a world. A person's, Hob's and an import's all go through `edited`."""

import json
from collections.abc import Sequence
from statistics import median_low
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from ...engine.audit.findings import Place
from ...engine.record import Record
from ..play import PlayError
from .documents import Json, Path, as_list, as_object, at, free_id, key_of, look, place_of, with_value
from .editions import Edition
from .lineage import after_rename
from .uses import follow_rename

MAX_NESTING = 40
_WITHOUT_IDS = ("scenarios", "tiers", "coins")


def _storable(value: Any) -> Any:
    level = [value]
    for _ in range(MAX_NESTING):
        level = [inner for each in level for inner in (as_list(each) or (as_object(each) or {}).values())]
    if level:
        raise ValueError(f"a value can nest at most {MAX_NESTING} deep")
    json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    return value


Address = Annotated[tuple[Annotated[str, Field(max_length=400)], ...], Field(min_length=1, max_length=12)]
Value = Annotated[Any, AfterValidator(_storable)]
Position = Annotated[int, Field(ge=0, le=1_000_000)]


class Add(Record):
    """A new entry of the list at `path`. With no id, it gets one from its name."""

    op: Literal["add"] = "add"
    path: Address
    value: Annotated[Json, AfterValidator(_storable)]
    at: Position | None = Field(default=None, description="At the end, if left out.")


class Put(Record):
    """If it changes an entry's id, all that uses the entry follows. Null puts a key back to its default."""

    op: Literal["put"] = "put"
    path: Address
    value: Value


class Remove(Record):
    op: Literal["remove"] = "remove"
    path: Address


class Move(Record):
    op: Literal["move"] = "move"
    path: Address
    to: Position


Edit = Annotated[Add | Put | Remove | Move, Field(discriminator="op")]


def nothing_at(path: Path) -> PlayError:
    return PlayError("missing", "no_such_entry", f"This world has nothing at “{'/'.join(path)}”.")


def edited(edition: Edition, edits: Sequence[Edit]) -> Edition:
    """Raises `PlayError`, which is `Flawed` if the result has the wrong shape. It may have other flaws."""
    document, lineage = edition.document, edition.lineage
    for edit in edits:
        if edit.path[0] in ("id", "format"):
            raise PlayError("invalid", "fixed", f"A world's {edit.path[0]} cannot be changed.")
        place = place_of(document, edit.path)
        if place is None or (isinstance(edit, Move) and not isinstance(place[-1], int)):
            raise nothing_at(edit.path)
        changed = _applied(document, place, edit)
        if isinstance(edit, Add | Remove):
            changed = _with_a_score_for_each_stat(document, changed)
        entry: Place = (place[:-1] or place) if place[-1] in ("id", "name") else place
        old, new = (key_of(at(each, entry)) for each in (document, changed))
        if isinstance(edit, Put) and isinstance(entry[-1], int) and old and new and old != new:
            _need_free(new, as_list(at(document, entry[:-1])) or [])
            lineage = after_rename(lineage, edit.path[: len(entry)], new)
            if at(document, (*entry, "id")) is not None:
                before = edition if document is edition.document else Edition(document, edition)
                edition = follow_rename(before, Edition(changed, before), entry, old, new)
                changed = edition.document
        document = changed
    is_same = document is edition.document and lineage is edition.lineage
    return edition if is_same else Edition(document, edition, lineage)


def clashes(base: Json, latest: Json, edits: Sequence[Edit]) -> list[Edit]:
    """Those that would overwrite what someone else has changed since `base`."""
    overwriting = (edit for edit in edits if isinstance(edit, Put | Remove))
    return [
        edit
        for edit in overwriting
        if look(latest, edit.path) not in (look(base, edit.path), edit.value if isinstance(edit, Put) else None)
    ]


def _applied(document: Json, place: Place, edit: Edit) -> Json:
    match edit:
        case Add():
            there, value = at(document, place), edit.value
            entries = [] if there is None else as_list(there)
            if entries is None:
                raise PlayError("invalid", "not_a_list", f"“{'/'.join(edit.path)}” is not a list.")
            if not value.get("id") and edit.path[-1] not in _WITHOUT_IDS:
                name = str(value.get("name") or value.get("title") or value.get("label") or "")
                value = {**value, "id": free_id(name, {key_of(each) or "" for each in entries})}
            _need_free(key_of(value), entries)
            index = len(entries) if edit.at is None else edit.at
            return with_value(document, place, [*entries[:index], value, *entries[index:]])
        case Put():
            return with_value(document, place, edit.value)
        case Remove():
            return with_value(document, place, None)
        case Move():
            others = at(with_value(document, place, None), place[:-1])
            return with_value(document, place[:-1], [*others[: edit.to], at(document, place), *others[edit.to :]])


def _with_a_score_for_each_stat(before: Json, after: Json) -> Json:
    """A new hero deals one score to each stat, so a stat comes and goes with a middling one."""
    place = ("system", "growth", "stats", "array")
    old, new = (len(as_list(at(each, ("system", "stats"))) or ()) for each in (before, after))
    scores = as_list(at(after, place))
    if abs(new - old) != 1 or not scores or len(scores) != old or not all(isinstance(each, int) for each in scores):
        return after
    index = scores.index(median_low(scores))
    middling = [scores[index]] * 2 if new > old else []
    return with_value(after, place, [*scores[:index], *middling, *scores[index + 1 :]])


def _need_free(key: str | None, entries: list[Any]) -> None:
    if key is not None and key in map(key_of, entries):
        raise PlayError("conflict", "taken", f"There is already a “{key}” here, so give this one another.")
