"""Slash commands: lines that name an action outright, and so need no judge."""

import re
from difflib import get_close_matches

from pydantic import ValidationError

from ...engine.formula import FormulaError, split_comment
from ...engine.words.plain import listed, sentence
from ..actions import CheckAction, Read, RestAction, RollAction, StoryAction, UseAction, WaitAction
from ..storyteller.aiming import aim, people_named, words
from ..storyteller.menu import menu
from ..storyteller.moment import Moment
from .errors import PlayError

HELP = {
    "/use NAME [on WHOM] [slot N]": "use an ability, a weapon or an item",
    "/check SKILL [DIFFICULTY]": "roll a check",
    "/roll DICE [comment]": "roll any dice, as in /roll 2d6+3 for luck",
    "/rest [KIND]": "take a rest",
    "/wait [TIME]": "let time pass, as in /wait 2 hours",
    "/look": "have the scene described again",
    "/undo": "take back the last turn",
    "/wrong": "that's not what I meant: undo, then choose",
    "/again": "tell the last turn again",
}


def read_command(moment: Moment, line: str) -> Read:
    """Raises `PlayError` for a command that cannot be understood, before any turn is opened."""
    name, _, rest = " ".join(line.split()).partition(" ")
    match name.lower():
        case "/use" | "/cast" | "/attack":
            return _use(moment, rest)
        case "/check":
            return _check(moment, rest)
        case "/roll" | "/r":
            try:
                split_comment(rest or "?")
            except FormulaError as error:
                raise _invalid(sentence(str(error)) if rest else "Say what to roll, as in /roll 1d20+5.") from None
            return Read(actions=(RollAction(text=rest),))
        case "/rest":
            rests = {rest.id: rest.name for rest in moment.situation.system.rests}
            return Read(actions=(RestAction(rest=_pick(rest or next(iter(rests), ""), rests, "rest")[0]),))
        case "/wait":
            try:
                return Read(actions=(WaitAction(duration=rest or None),))
            except ValidationError:
                raise _invalid("Say how long in minutes, hours or days, as in /wait 2 hours.") from None
        case "/look":
            return Read(actions=(StoryAction(do="look"),))
        case _:
            known = listed([usage.split()[0] for usage in HELP])
            raise _invalid(
                f"{'' if name == '/help' else f'There is no command {name[:40]}. '}The commands are {known}."
            )


def _use(moment: Moment, text: str) -> Read:
    own = {entry.key: entry for entry in menu(moment) if entry.ability}
    world = moment.situation.world
    names = {each.id: each.name for each in (*world.gear, *world.abilities)}
    names |= {key: entry.name for key, entry in own.items()}
    key, tail = _pick(text, names, "ability or weapon")
    entry = own.get(key)
    if entry is None or entry.ability is None:
        return Read(actions=(UseAction(ability=key),))
    whom = re.search(r"\b(?:on|at) (?!(?:me|myself|self|slot|level|an?|\d\w*)\b)(.+)", tail)
    named = people_named(moment, tail)
    if whom and not (named.sure or named.either) and not set(words(whom[1])) & set(words(moment.sheet.actor.name)):
        here = listed([person.name for person in moment.scene.people]) or "nobody else"
        if not moment.is_free:
            raise _invalid(f"Nobody here is called “{whom[1]}”. Here: {here}.")
    return aim(moment, UseAction(ability=key), entry.ability, tail)


def _check(moment: Moment, text: str) -> Read:
    system = moment.situation.system
    names = {each.id: each.name for each in (*system.stats, *system.checks)}
    check, tail = _pick(text, names, "check")
    difficulties = {each.id: each.name for each in system.checking.difficulties}
    difficulty = _pick(tail, difficulties, "difficulty")[0] if tail else None
    return Read(actions=(CheckAction(check=check, difficulty=difficulty),))


def _pick(text: str, names: dict[str, str], what: str) -> tuple[str, str]:
    """The id whose name the text starts with, and the rest of the text."""
    said = words(text)
    spellings = [(words(spelling), key) for key, name in names.items() for spelling in (key, name)]
    matches = [(len(spelled), key) for spelled, key in spellings if said[: len(spelled)] == spelled]
    if matches:
        length, key = max(matches)
        return key, " ".join(said[length:])
    if not said:
        raise _invalid(f"Say which {what}.")
    close = get_close_matches(" ".join(said[:2]).title(), names.values(), n=1, cutoff=0.6)
    options = f"Pick {listed(list(names.values()), 'or')}." if 0 < len(names) <= 8 else ""
    raise _invalid(
        f"There is no {what} called “{text[:60]}”. {f'Did you mean {close[0]}?' if close else options}".strip()
    )


def _invalid(message: str) -> PlayError:
    return PlayError("invalid", "bad_command", message)
