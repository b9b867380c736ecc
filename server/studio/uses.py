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
_KEYED_BY_ID = (
    "stats", "max", "tracks", "classes", "expect", "trade", "terms", "cast", "ranks", "spirits", "traits", "regrain",
    "augments",
)  # fmt: skip
_NOT_IDS = (
    "name", "world", "description", "when", "text", "kind", "mode", "refused", "outcome", "from", "locks",
    "source", "type", "resists", "fears", "immune",
)  # fmt: skip
_KIND_UNDER = {"at": "spots", "arena": "arenas"}  # keys that hold one kind of id, which may be spelt like another
_NOWHERE_ELSE = ("spots", "rolls")
# Choices and workings have words of their own, which may be spelt like a stat's id. By the key that holds them:
_OWN_WORDS = {"choices": "choices", "work": "weaving", "words": "weaving", "allow": "weaving"}
_READS_A_WORD = re.compile(r"[@.](?:choice|access|word)\.")


def uses_of(edition: Edition, place: Place) -> list[Flaw]:
    old = (as_object(at(edition.document, place)) or {}).get("id")
    if not isinstance(old, str):
        return []
    without = Edition(with_value(edition.document, (*place, "id"), _UNUSED_ID), edition)
    naming = [Problem(problem.place, "") for problem in _naming(edition, without, old)]
    for index, scenario in enumerate(edition.document.get("scenarios", ())):
        if _in_scenario(scenario, old, _UNUSED_ID, place) != scenario:
            naming.append(Problem(("scenarios", index), ""))
    return flaws_of(edition.document, (each for each in naming if each.place[: len(place)] != place))


def follow_rename(before: Edition, renamed: Edition, place: Place, old: str, new: str) -> Edition:
    """`renamed` has the entry under its new id. In what this gives, all that named the old one names the new."""

    def followed(edition: Edition) -> Json:
        document = edition.document
        for problem in _naming(before, edition, old):
            if (value := at(document, problem.place)) is not None:
                document = with_value(document, problem.place, _replaced(value, problem.word, old, new))
        return document

    if place[:-1] == ("system", "choices"):  # the audit lets any choice pass that is not listed
        read = rf"(?<=[@.]choice\.){re.escape(old)}(?=\.)"
        renamed = Edition(_in_text(renamed.document, read, new, (old, new)), renamed)
    document = followed(renamed)
    # A scene's options name one of its own people, so they are only wrong once the scene has followed.
    if any(problem.what == "person" for problem in _naming(before, renamed, old)):
        document = followed(Edition(document, renamed))
    if place[:-1] == ("system", "stats"):  # what is left has another meaning too, such as a kind of damage
        document = _in_text(document, rf"@using\.{re.escape(old)}(?![\w.])", f"(@using.{old} or @using.{new})")
    scenarios = [_in_scenario(each, old, new, place) for each in document.get("scenarios", ())]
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


def _in_text(value: Any, found: str, new: str, choice: tuple[str, str] | None = None, key: str = "") -> Any:
    """`choice` is renamed among someone's choices too."""
    if isinstance(value, str):
        return re.sub(found, new, value)
    if (entries := as_list(value)) is not None:
        return [_in_text(each, found, new, choice) for each in entries]
    if (fields := as_object(value)) is None:
        return value
    names = dict([choice]) if choice and key == "choices" else {}
    return {names.get(name, name): _in_text(each, found, new, choice, name) for name, each in fields.items()}


def _in_scenario(value: Any, old: str, new: str, place: Place, key: str = "") -> Any:
    """No audit reads scenarios, so here the id is found by its spelling. `place` is that of what has the id."""
    own = next((each for each in place if each in _OWN_WORDS.values()), None)
    if isinstance(value, str):
        # An arena or a family of names, such as `people.`, can be spelt like a stat or a check.
        not_after, dot = "" if place[-2] == "arenas" else r"(?<!arena\.)", "." if own else ""
        found = rf"(?:^|(?<=[@.])|(?<=_of_)){not_after}{re.escape(old)}(?=$|[{dot}\s)*/+,<>=-])"
        fits = _KIND_UNDER[key] == place[-2] if key in _KIND_UNDER else place[-2] not in _NOWHERE_ELSE
        is_other = not fits or key in _NOT_IDS or bool(own) != bool(_READS_A_WORD.search(value))
        return value if is_other else re.sub(found, new, value)
    if (entries := as_list(value)) is not None:
        return [_in_scenario(each, old, new, place, key) for each in entries]
    if (fields := as_object(value)) is None:
        return value
    if key in _OWN_WORDS:
        if _OWN_WORDS[key] != own:
            return value
        if place[-2] in ("choices", "aspects"):
            return {new if name == old else name: word for name, word in fields.items()}
        return {name: new if word == old else word for name, word in fields.items()}
    if key == "locks":
        return {new if name == old else name: options for name, options in fields.items()}
    keyed = key in _KEYED_BY_ID
    return {
        _in_scenario(name, old, new, place, key) if keyed else name: _in_scenario(each, old, new, place, name)
        for name, each in fields.items()
    }
