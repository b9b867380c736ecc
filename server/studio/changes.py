"""What differs between two states of a world, as a list that a person can read."""

from collections.abc import Iterator
from contextlib import suppress
from textwrap import shorten
from typing import Any, Literal

from ...engine.audit.findings import Place
from ...engine.formula import FormulaError
from ...engine.record import Record
from ...engine.sentences import ability_sentence, traits_sentence
from ...engine.words.plain import capital, listed
from .documents import Path, as_list, as_object, key_of, place_of
from .editions import Edition
from .edits import Add, Edit, Put, Remove
from .naming import ONE_OF, key_words, name_of

MAX_DETAILS = 12
_WITH_TRAITS = ("conditions", "gear", "classes", "peoples")


class Change(Record):
    kind: Literal["added", "changed", "removed", "reordered"]
    path: Path
    what: str  # "Ability", "Track", "Setting"
    name: str
    before: str = ""  # its sentence, if it has one
    after: str = ""
    details: tuple[str, ...] = ()  # “level: 2 → 3”

    def __str__(self) -> str:
        return f"{capital(self.kind)} {self.name}"


def changes_between(old: Edition, new: Edition) -> list[Change]:
    found: list[Change] = []
    for path, before, after in _differences((), old.document, new.document):
        is_entry = len(path) > 1 and path[-2] in ONE_OF
        name = (is_entry and name_of(after or before)) or capital(key_words(path[-1]))
        what = capital(ONE_OF[path[-2]]) if is_entry else "Setting"
        if path[-1] in ONE_OF and not is_entry:
            found.append(Change(kind="reordered", path=path, what="List", name=name))
            continue
        kind = "changed" if not is_entry or (before and after) else "added" if after else "removed"
        was, now = sentence_of(old, path), sentence_of(new, path)
        details = list(_details("", before, after)) if kind == "changed" else []
        details[MAX_DETAILS:] = [f"and {len(details) - MAX_DETAILS} more"] if len(details) > MAX_DETAILS else []
        was = "" if was == now else was
        found.append(Change(kind=kind, path=path, what=what, name=name, before=was, after=now, details=tuple(details)))
    return found


def edits_between(old: Edition, new: Edition) -> list[Edit]:
    """Those that turn one into the other, and touch nothing else."""
    edits: list[Edit] = []
    for path, before, after in _differences((), old.document, new.document):
        place = place_of(new.document, path)
        if before is None and place and isinstance(place[-1], int):
            edits.append(Add(path=path[:-1], value=after, at=place[-1]))
        else:
            edits.append(Remove(path=path) if after is None else Put(path=path, value=after))
    return edits


def summary(changes: list[Change]) -> str:
    """“Added Fireball and Shield; changed Might”."""
    parts: list[str] = []
    for kind in ("added", "changed", "removed", "reordered"):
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
