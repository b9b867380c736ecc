"""What uses an entry. The audit knows every place that names something, so this takes the id away and asks it."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from ...engine.audit import Problem, audit_additions
from ...engine.audit.findings import Place
from ...engine.growth.palette import as_json
from ...engine.rules.ability import Ability
from .documents import Json, Path, as_list, as_object, at, place_of, with_value
from .editions import Edition, Flaw, flaws_of

_UNUSED_ID = "an_id_that_nothing_has"
_KEYED_BY_ID = ("stats", "max", "tracks", "classes", "expect", "trade", "terms", "cast")
_NOT_IDS = ("name", "world", "description", "when", "text", "kind", "mode", "refused", "outcome", "from", "to")


def uses_of(edition: Edition, place: Place) -> list[Flaw]:
    old = (as_object(at(edition.document, place)) or {}).get("id")
    if not isinstance(old, str):
        return []
    without = Edition(with_value(edition.document, (*place, "id"), _UNUSED_ID), edition)
    naming = [Problem(problem.place, "") for problem in _naming(edition, without, old)]
    for index, scenario in enumerate(edition.document.get("scenarios", ())):
        naming += [Problem(("scenarios", index), "")] if _in_scenario(scenario, old, _UNUSED_ID) != scenario else []
    return flaws_of(edition.document, (each for each in naming if each.place[: len(place)] != place))


def follow_rename(before: Edition, renamed: Edition, old: str, new: str) -> Edition:
    """`renamed` has the entry under its new id. In what this gives, all that named the old one names the new."""

    def followed(edition: Edition) -> Json:
        document = edition.document
        for problem in _naming(before, edition, old):
            if (value := at(document, problem.place)) is not None:
                document = with_value(document, problem.place, _replaced(value, problem.word, old, new))
        return document

    document = followed(renamed)
    # A scene's options name one of its own people, so they are only wrong once the scene has followed.
    if any(problem.what == "person" for problem in _naming(before, renamed, old)):
        document = followed(Edition(document, renamed))
    scenarios = [_in_scenario(each, old, new) for each in document.get("scenarios", ())]
    return Edition({**document, "scenarios": scenarios}, renamed)


def respelled(ability: Ability, edition: Edition, renames: Mapping[Path, str | None]) -> Ability:
    """One that was written for `edition` and is no part of it, as it must read once these entries are renamed."""
    document: Json = {"abilities": [as_json(ability)]}
    text, spares = str(document), dict[str, str]()
    for path, new in renames.items():
        if path[-1] not in text or (place := place_of(edition.document, path)) is None or path[0] == "scenarios":
            continue
        # By way of a spare id, as one may be renamed to what another was.
        spare = f"{_UNUSED_ID}_{len(spares)}_"
        spares[spare] = new or _UNUSED_ID
        without = Edition(with_value(edition.document, (*place, "id"), _UNUSED_ID), edition).world
        for problem in audit_additions(without, [ability], {}):
            if _renamed(problem.word, path[-1], "") != problem.word and (value := at(document, problem.place)):
                document = with_value(document, problem.place, _replaced(value, problem.word, path[-1], spare))
    written = json.dumps(document["abilities"][0])
    return Ability.model_validate_json(re.sub(rf"{_UNUSED_ID}_\d+_", lambda spare: spares[spare[0]], written))


def _naming(before: Edition, after: Edition, old: str) -> Iterator[Problem]:
    already = {(problem.place, problem.word) for problem in before.problems}
    for problem in after.problems:
        if (problem.place, problem.word) not in already and _renamed(problem.word, old, "") != problem.word:
            yield problem


def _renamed(word: str, old: str, new: str) -> str:
    """An id, or a dotted name that ends in it. An item that carries an ability has that one's id at the end of its."""
    return re.sub(rf"(?:^|(?<=[@._])){re.escape(old)}$", new, word)


def _replaced(value: Any, word: str, old: str, new: str) -> Any:
    if isinstance(value, str):
        found = rf"(?:(?=@)|(?<![\w.])){re.escape(word)}(?![\w.])"  # a name can follow a letter: 1d@size
        return re.sub(found, _renamed(word, old, new), value, flags=re.IGNORECASE)
    if (entries := as_list(value)) is not None:
        return [_replaced(each, word, old, new) for each in entries]
    if (fields := as_object(value)) is None:
        return value
    if word in fields:
        return {_renamed(word, old, new) if key == word else key: each for key, each in fields.items()}
    return {key: _replaced(each, word, old, new) for key, each in fields.items()}


def _in_scenario(value: Any, old: str, new: str, key: str = "") -> Any:
    """No audit reads scenarios, so here the id is found by its spelling."""
    if isinstance(value, str):
        found = rf"(?:^|(?<=[@.])|(?<=_of_)){re.escape(old)}(?=$|[.\s)*/+,<>=-])"
        return value if key in _NOT_IDS else re.sub(found, new, value)
    if (entries := as_list(value)) is not None:
        return [_in_scenario(each, old, new, key) for each in entries]
    if (fields := as_object(value)) is None:
        return value
    keyed = key in _KEYED_BY_ID
    return {
        _in_scenario(name, old, new) if keyed else name: _in_scenario(each, old, new, name)
        for name, each in fields.items()
    }
