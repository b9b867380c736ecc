"""What differs between two states of a world, as a list that a person can read."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from textwrap import shorten
from typing import Any, Literal

from ...engine.audit.findings import Place
from ...engine.formula import FormulaError
from ...engine.record import Record
from ...engine.sentences import ability_sentence, traits_sentence
from ...engine.words.plain import capital, listed
from .documents import Path, as_list, as_object, key_of, look, place_of
from .editions import Edition
from .edits import Add, Edit, Put, Remove
from .lineage import Renames, aligned, key_field, path_after, renames_between
from .naming import ONE_OF, key_words, name_of

MAX_DETAILS = 12
_WITH_TRAITS = ("conditions", "gear", "classes", "peoples")


class Change(Record):
    kind: Literal["added", "changed", "renamed", "removed", "reordered"]
    path: Path
    what: str  # "Ability", "Track", "Setting"
    name: str
    before: str = ""  # its sentence, if it has one
    after: str = ""
    details: tuple[str, ...] = ()  # “level: 2 → 3”

    def __str__(self) -> str:
        return f"{capital(self.kind)} {self.name}"


def changes_between(old: Edition, new: Edition, *, followers: bool = False) -> list[Change]:
    """What changed only to follow a rename is no change of its own, unless `followers` are asked for."""
    renames = renames_between(old, new)
    old_paths = {path_after(renames, path): path for path in renames}
    found = [_renamed(old, new, path, renames) for path, heir in renames.items() if heir]
    told = {change.path for change in found}
    for path, before, after in _differences((), aligned(old.document, renames), new.document):
        if path in told or (renames and not followers and _only_follows(before, after, renames)):
            continue
        holder, key = ["", *path][-2:]
        is_entry = holder in ONE_OF
        name = (is_entry and name_of(after or before)) or capital(key_words(key))
        what = capital(ONE_OF[holder]) if is_entry else "Setting"
        if key in ONE_OF and not is_entry:
            found.append(Change(kind="reordered", path=path, what="List", name=name))
            continue
        kind = "changed" if not is_entry or (before and after) else "added" if after else "removed"
        was, now = sentence_of(old, old_paths.get(path, path)), sentence_of(new, path)
        details = _few_details(before, after) if kind == "changed" else ()
        was = "" if was == now else was
        found.append(Change(kind=kind, path=path, what=what, name=name, before=was, after=now, details=details))
    return found


def edits_between(old: Edition, new: Edition) -> list[Edit]:
    """Those that turn one into the other, and touch nothing else."""
    renames = renames_between(old, new)
    edits = list(_renamings(old, renames))
    taken_out = {path_after(renames, path) for path, heir in renames.items() if heir is None}
    old_paths = {path_after(renames, path): path for path in renames}
    for path, before, after in _differences((), aligned(old.document, renames), new.document):
        place = place_of(new.document, path)
        if path in taken_out:
            continue
        if path in old_paths:  # it changes nothing, but clashes with any later edit of that entry
            edits.insert(0, Put(path=old_paths[path], value=look(old.document, old_paths[path])))
        if before is None and place and isinstance(place[-1], int):
            edits.append(Add(path=path[:-1], value=after, at=place[-1]))
        else:
            edits.append(Remove(path=path) if after is None else Put(path=path, value=after))
    return edits


def summary(changes: list[Change]) -> str:
    """“Added Fireball and Shield; changed Might”."""
    parts: list[str] = []
    for kind in ("added", "changed", "renamed", "removed", "reordered"):
        names = [change.name for change in changes if change.kind == kind]
        names[3:] = [f"{len(names) - 3} more"] if len(names) > 4 else names[3:]
        parts += [f"{kind} {listed(names)}"] if names else []
    return capital("; ".join(parts))


def sentence_of(edition: Edition, path: Path) -> str:
    place = place_of(edition.document, path) if len(path) == 2 else None
    return sentence_at(edition, place, is_sound=not edition.problems) if place else ""


def sentence_at(edition: Edition, place: Place, *, is_sound: bool) -> str:
    """What an entry does, written from its data. One that names something missing has no sentence."""
    if len(place) != 2 or not isinstance(place[1], int) or place[0] not in ("abilities", *_WITH_TRAITS):
        return ""
    world = edition.world
    with suppress(*((FormulaError, IndexError) if is_sound else (LookupError, ValueError, AssertionError))):
        entry = getattr(world, str(place[0]))[place[1]]
        return ability_sentence(world, entry) if place[0] == "abilities" else traits_sentence(world, entry)
    return ""


def _renamed(old: Edition, new: Edition, was: Path, renames: Renames) -> Change:
    path = path_after(renames, was)
    before, after = look(old.document, was), look(new.document, path)
    details = _few_details(before, after)
    if _only_follows(before, after, renames):
        details = (f"{key_field(before)}: {was[-1]} → {path[-1]}",)
    earlier, now = sentence_of(old, was), sentence_of(new, path)
    return Change(
        kind="renamed",
        path=path,
        what=capital(ONE_OF.get(path[-2], "entry")),
        name=name_of(after) or path[-1],
        before="" if earlier == now else earlier,
        after=now,
        details=details,
    )


def _only_follows(before: Any, after: Any, renames: Renames) -> bool:
    """Whether they differ in nothing but the spelling of what was renamed."""
    old, new = (re.split(r"(\w+)", json.dumps(each)) for each in (before, after))
    pairs = [(f"_{path[-1]}", f"_{heir}") for path, heir in renames.items() if heir]
    return len(old) == len(new) and all(
        was == now or any(f"_{was}".endswith(a) and f"_{was}".removesuffix(a) + b == f"_{now}" for a, b in pairs)
        for was, now in zip(old, new, strict=True)
    )


def _renamings(old: Edition, renames: Renames) -> Iterator[Edit]:
    """List by list. An id that is still another's is reached by way of a spare one."""
    for holder in sorted(dict.fromkeys(path[:-1] for path in renames), key=len, reverse=True):
        own = {path[-1]: heir for path, heir in renames.items() if path[:-1] == holder}
        yield from (Remove(path=(*holder, key)) for key, heir in own.items() if heir is None)
        last: list[Edit] = []
        for number, (key, heir) in enumerate(each for each in own.items() if each[1]):
            field, spare = key_field(look(old.document, (*holder, key))), f"being_renamed_{number}"
            yield Put(path=(*holder, key, field), value=spare if own.get(heir or "") else heir)
            last += [Put(path=(*holder, spare, field), value=heir)] if own.get(heir or "") else []
        yield from last


def _few_details(before: Any, after: Any) -> tuple[str, ...]:
    details = list(_details("", before, after))
    details[MAX_DETAILS:] = [f"and {len(details) - MAX_DETAILS} more"] if len(details) > MAX_DETAILS else []
    return tuple(details)


def _differences(path: Path, old: Any, new: Any) -> Iterator[tuple[Path, Any, Any]]:
    if old is new or old == new:
        return
    if path in ((), ("system",)):
        for key in {**old, **new}:
            yield from _differences((*path, key), old.get(key), new.get(key))
    elif path[-1] in ONE_OF:
        before, after = ({key_of(entry) or "": entry for entry in entries or ()} for entries in (old, new))
        yield from (((*path, key), entry, None) for key, entry in before.items() if key not in after)
        yield from (((*path, key), before.get(key), entry) for key, entry in after.items() if before.get(key) != entry)
        if [key for key in before if key in after] != [key for key in after if key in before]:
            yield path, old, new
    else:
        yield path, old, new


def _details(where: str, old: Any, new: Any) -> Iterator[str]:
    if old == new:
        return
    fields, entries = (as_object(old), as_object(new)), (as_list(old), as_list(new))
    if any(fields):
        before, after = (each or {} for each in fields)
        for key in {**before, **after}:
            yield from _details(_within(where, key_words(key)), before.get(key), after.get(key))
    elif any(isinstance(entry, dict) for each in entries for entry in each or ()):
        before, after = ({key_of(each) or f"#{n}": each for n, each in enumerate(side or (), 1)} for side in entries)
        for key in {**before, **after}:
            name = _within(where, name_of(after.get(key) or before.get(key)) or key)
            if key in before and key in after:
                yield from _details(name, before[key], after[key])
            else:
                yield f"{name}: {'added' if key in after else 'removed'}"
    else:
        yield f"{where}{': ' if where else ''}{_shown(old)} → {_shown(new)}"


def _within(where: str, name: str) -> str:
    return f"{where} › {name}" if where else name


def _shown(value: Any) -> str:
    if (entries := as_list(value)) is not None:
        return shorten(", ".join(map(str, entries)), 160, placeholder="…") or "none"
    words = {None: "not set", True: "yes", False: "no"}
    return words[value] if value is None or isinstance(value, bool) else shorten(str(value), 160, placeholder="…")
