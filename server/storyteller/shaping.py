"""Reading from a line how an action is shaped: more time, a lower rank, no boost, and augments."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from ...engine.abilities.augments import most_intensity
from ...engine.rules.ability import Ability
from ..actions import MAX_AUGMENTS, Action, Choice, Read, Shapeable
from ..views.shaping import has_shapes, shapes_of
from ..views.terms import ability_of
from .aiming import words
from .moment import Moment

FULL = -1  # as much as is allowed
_COUNTS = {
    "one": 1, "once": 1, "two": 2, "twice": 2, "double": 2, "doubled": 2, "doubly": 2, "three": 3, "thrice": 3,
    "triple": 3, "tripled": 3, "triply": 3, "four": 4, "quadruple": 4, "five": 5, "six": 6, "seven": 7, "eight": 8,
    "full": FULL, "max": FULL, "maximum": FULL,
}  # fmt: skip
_COUNT = rf"(?:\d{{1,3}}|{'|'.join(_COUNTS)})\b"
_AND = r"(?:(?:,|\band\b|\bwhile\b|\bbut\b) ?)*"
_TAKING = r"\b(?:i |we )?(?:tak|spend)(?:e|es|s|ing)? "
_ON = r"(?:,? (?:and|to|over it|with it|about it)\b)?"
_MOST = r"all the time (?:i|we|it) \w+|as long as (?:it takes|i need)|plenty of time"
_TIMES = (
    rf"{_AND}(?:{_TAKING})?\b(?P<factor>{_COUNT})(?: times)? (?:as long|the time)\b{_ON}",
    rf"{_AND}\btime ?[x×] ?(?P<factor>\d{{1,3}})\b",
    rf"{_AND}(?:{_TAKING})?\b(?P<most>{_MOST})\b{_ON}",
    rf"{_AND}(?:{_TAKING}(?:my|our|his|her|their|some|more|extra)(?: sweet)?|\bdoubling (?:the|my)) time\b{_ON}",
)
_NOT = r"\b(?:without|no|not|skip(?:ping)?|(?:leav(?:e|ing)|left) out) (?:the |its |my |an? |any )?"
_ADDING = r"(?:\b(?:with|plus|adding|add|using|augment(?:ed|ing)?(?: it)? (?:with|by)) |\+ ?)?(?:\ban? |\bmy )?"


@dataclass(frozen=True)
class Wishes:
    factor: int = 1  # by which its time is multiplied
    rank: int | None = None
    boost: bool = True
    augments: Mapping[str, int] = field(default_factory=dict[str, int])
    line: str = ""  # which may name the locks to keep


def split(moment: Moment, line: str, *, is_command: bool = False) -> tuple[str, Wishes]:
    """The line without the words that shape its action, and what those say."""
    powers, wishes, left = moment.situation.system.powers, Wishes(line=line), line
    if not has_shapes(moment.sheet):
        return line, wishes

    def take(pattern: str) -> re.Match[str] | None:
        nonlocal left
        found = re.search(pattern, left, re.IGNORECASE)
        left = f"{left[: found.start()]} {left[found.end() :]}" if found else left
        return found

    # In a fight a turn cannot be stretched, so those words must mean something else.
    for pattern in _TIMES if is_command or moment.scene.fight is None else ():
        if found := take(pattern):
            said = found.groupdict()
            wishes = replace(wishes, factor=FULL if said.get("most") else _count(said.get("factor") or "2"))
            break
    if powers.lower_ranks and (
        found := take(rf"(?:\b(?:at|as|only|just) )*\b{re.escape(powers.rank_word)} ({_COUNT})")
    ):
        wishes = replace(wishes, rank=None if _count(found[1]) == FULL else _count(found[1]))
    if take(rf"{_AND}(?:{_NOT}{re.escape(powers.boost_word)}\b|\bun{re.escape(powers.boost_word)}ed\b)"):
        wishes = replace(wishes, boost=False)
    if powers.augmenting is not None:
        wishes = replace(wishes, augments=_augments(moment, powers.augmenting.word, take))
    left = " ".join(left.split()).strip(" ,")
    return (left, wishes) if words(left) and words(left) != words(line) else (line, Wishes(line=line))


def _augments(moment: Moment, word: str, take: Callable[[str], re.Match[str] | None]) -> dict[str, int]:
    """Those that they lack are read too, for the rules to refuse."""
    degree, found = rf"(?:{re.escape(word)}|strength|power)", dict[str, int]()
    for ability in (each for each in moment.situation.world.abilities if each.augment is not None):
        name = _spellings(ability)
        if take(rf"{_AND}{_NOT}{name}"):
            continue
        before = rf"(?:(?P<before>{_COUNT})(?:[- ]{degree})?[- ])?"
        lead = rf",? ?\(?(?:at |of )?(?:an? )?(?:{degree} (?:of )?)?[x×]? ?"
        after = rf"(?:{lead}(?P<after>{_COUNT})(?: times| {degree})?\)?)?"
        if said := take(rf"{_AND}{_ADDING}{before}{name}(?: augment)?{after}"):
            found[ability.id] = _count(said["after"] or said["before"] or "1")
    apart = rf"{_AND}(?:\bat |\bwith )?(?:\b{re.escape(word)} ({_COUNT})|\b({_COUNT}) {re.escape(word)}\b)"
    if found and (said := take(apart)):
        found = {name: _count(said[1] or said[2]) if times == 1 else times for name, times in found.items()}
    return dict(list(found.items())[:MAX_AUGMENTS])


def _spellings(ability: Ability) -> str:
    """With or without its spaces, and as a verb: “an emberlaced bolt”."""
    letters = "[ _'’-]?".join(map(re.escape, "".join(words(ability.name)) or ability.id))
    return rf"\b(?:{letters}|{ability.id})(?:e?d)?\b"


def _count(said: str) -> int:
    return int(said) if said.isdecimal() else _COUNTS[said.lower()]


def shaped(moment: Moment, read: Read, wishes: Wishes, *, is_command: bool = False) -> Read:
    """What would cost something is never dropped in silence: if it fits nothing, the rules refuse it."""
    if wishes == Wishes(line=wishes.line):
        return read

    def each(actions: tuple[Action, ...]) -> tuple[Action, ...]:
        places = [place for place, action in enumerate(actions) if isinstance(action, Shapeable)]
        if not places:
            return actions
        place = max(places, key=lambda place: _takes(moment, actions[place], wishes))
        action = actions[place]
        assert isinstance(action, Shapeable)
        return (*actions[:place], _shape(moment, action, wishes, is_command), *actions[place + 1 :])

    def whole(choices: tuple[Choice, ...]) -> tuple[Choice, ...]:
        return tuple(choice.but(actions=each(choice.actions)) for choice in choices)

    asking = read.asking and read.asking.but(likely=whole(read.asking.likely), others=whole(read.asking.others))
    return read.but(actions=each(read.actions), asking=asking)


def _takes(moment: Moment, action: Action, wishes: Wishes) -> int:
    """How many of the wishes it can take."""
    assert isinstance(action, Shapeable)
    shapes = shapes_of(moment.situation, moment.hero, action)
    return sum(each.id in wishes.augments for each in shapes.augments) + bool(wishes.rank and shapes.ranks > 1)


def _shape(moment: Moment, action: Shapeable, wishes: Wishes, is_command: bool) -> Shapeable:
    most = most_intensity(moment.sheet)
    action = action.but(augments={name: most if times == FULL else times for name, times in wishes.augments.items()})
    if action.do == "use":
        action = action.but(rank=wishes.rank)
    shapes = shapes_of(moment.situation, moment.hero, action)
    limit = max(len(shapes.times) - 1, 0)
    # Three times as long holds one doubling, and not two.
    doublings = limit if wishes.factor == FULL else min(max(wishes.factor, 1).bit_length() - 1, 6)
    starts_a_fight = action.do == "use" and not set(action.targets).isdisjoint(moment.foes)
    action = action.but(doublings=doublings if is_command else 0 if starts_a_fight else min(doublings, limit))
    if action.do != "use":
        return action
    ability, said = ability_of(moment.sheet, action.but(augments={}, doublings=0)), " ".join(words(wishes.line))
    kept = (name for name, title in shapes.locks.items() if f" {' '.join(words(title))} " in f" {said} ")
    has_a_boost = is_command or (ability is not None and ability.boost is not None)
    return action.but(locks=tuple(kept)[: shapes.keeps], boost=wishes.boost or not has_a_boost)
