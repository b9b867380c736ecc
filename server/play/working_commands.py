"""The slash commands for workings."""

import re
from difflib import get_close_matches

from ...engine.rules.weaving import Weaving
from ...engine.words.plain import listed
from ..actions import KeepAction, LetGoAction, Read, UseAction
from ..storyteller.aiming import people_named, words
from ..storyteller.moment import Moment
from ..storyteller.weaving import worked
from .errors import PlayError, tidy_name


def read_working_command(moment: Moment, command: str, text: str) -> Read:
    if command == "/letgo":
        return Read(actions=(LetGoAction(name=_upheld(moment, text)),))
    weaving = moment.situation.system.powers.weaving
    if weaving is None:
        raise _invalid("Nobody in this world makes up workings.")
    if command == "/keep":
        return Read(actions=(KeepAction(name=tidy_name(text, "name")),))
    said, whom, *_ = (*re.split(r"\s(?:on|at)\s", f" {text}", maxsplit=1, flags=re.IGNORECASE), "")
    named, themself = people_named(moment, whom), {"me", "myself", "self", *words(moment.sheet.actor.name)}
    if whom and not (named.sure or named.either or moment.is_free or set(words(whom)) <= themself):
        here = listed([person.name for person in moment.scene.people]) or "nobody else"
        raise _invalid(f"Nobody here is called “{whom[:60]}”. Here: {here}.")
    return worked(moment, UseAction(ability=None, words=_words(weaving, words(said))), f"at {whom}" * bool(whom))


def _words(weaving: Weaving, said: list[str]) -> dict[str, str]:
    """In any order. A word that two aspects have goes to the first that is free, unless its aspect comes before it."""
    spellings = [
        (words(f"{prefix} {spelling}"), aspect.id, word.id)
        for aspect in weaving.aspects
        for word in aspect.words
        for spelling in (word.id, word.name)
        for prefix in ("", aspect.id)
    ]
    found: dict[str, str] = {}
    while said:
        fits = [each for each in spellings if said[: len(each[0])] == each[0]]
        if not fits:
            close = get_close_matches(said[0], [word for _, _, word in spellings], n=1)
            hint = f" Did you mean {close[0]}?" if close else ""
            raise _invalid(f"“{said[0][:40]}” is not one of a {weaving.name.lower()}'s words.{hint}")
        spelled, aspect, word = max(fits, key=lambda each: (len(each[0]), each[1] not in found))
        if aspect in found:
            name = weaving.aspect[aspect].name.lower()
            raise _invalid(f"A {weaving.name.lower()} has one {name}, and that names both {found[aspect]} and {word}.")
        found[aspect], said = word, said[len(spelled) :]
    return found


def _upheld(moment: Moment, text: str) -> str:
    names = [each.name for each in moment.sheet.actor.upholds]
    exact = [name for name in names if words(name) == words(text)]
    meant = exact or [name for name in names if set(words(text)) <= set(words(name))]
    if len(meant) != 1:
        raise _invalid(f"Say which: {listed(names, 'or')}." if names else "You are not keeping anything up.")
    return meant[0]


def _invalid(message: str) -> PlayError:
    return PlayError("invalid", "bad_command", message)
