"""Whom a line points at: by a name, a kind, a pronoun, or something that was just told of them."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from ..aiming import words
from .encoder import Encoder, Vector
from .matching import POWER
from .people import FILLER, PRONOUNS, Person, is_near, sex_in, singular
from .sorts import called
from .telling import Telling
from .wording import stems

AIMS = ("one", "area", "ally")
_PHRASE = re.compile(
    r"\b(?:the|that|those|its|their|whoever|whichever) (?=((?:\w+ ?){1,2})((?:\w+ ?){0,3}))"
    rf"|\b(?:at|on|{POWER}) (?!at |on )(?=(\w+)())"
)
_SPARED = re.compile(
    r"\b(?:not|leave|leaving|ignore|ignoring|forget|miss|missing|avoid|avoiding|spare|sparing|except|past|skip|without"
    r"|instead of|rather than|clear of|away from|dont|never mind|around|over)\b(?: \w+){0,3}$"
)
_ASIDE = re.compile(
    r"\b(?:before|while|so|if|as|when|until|that|who|whos|thats|next to|beside|behind|near|with|from|off|by|of|\w+ing)"
    r"(?: \w+)?$"
)
_AIMED = re.compile(r"\b(?:at|on|into|onto|to|for|through|and)$")
_ABOUT = re.compile(r"(?:is|can|has|was|out|alone|later|stays?|gets?|for later)\b")
_CUES = tuple(
    re.compile(rf"\b(?:{cue})\b")
    for cue in (
        "both|all|each|every\\w*|lot|pair|whole|entire|bunch|pack|group|party|trio",
        "them|em|their|they|theyre|those",
        "us|we|our",
        "other|else|rest|others",
        "(?:on|to|heal|and|plus|around|over) me|myself|my own|self|me and",
        "me|my",
        "and",
        "two|split|2",
    )
)
_HURT = re.compile(
    r"bleed|blood|wound|hurt|down|fall|fell|drop|limp|lies|crumpl|clutch|stagger|poison|collaps|dying|gash"
)
NAMING = 5  # a row's first figures say whether it is named
WHOLE = len(_CUES) + len(PRONOUNS) + len(AIMS) + 1  # and its last are of the whole line


def phrases(line: str) -> list[str]:
    """What may stand for someone: “the big one”, “the one with the bow”."""
    found = _PHRASE.findall(" ".join(words(line)))[:4]
    both = ((near or bare, near + far) for near, far, bare, _ in found)
    return list(dict.fromkeys(each.strip() for pair in both for each in pair if stems(each)))


def sorts_in(line: str) -> list[str]:
    """Creatures of each sort that the line points at."""
    return [each for word in dict.fromkeys(words(" ".join(phrases(line)))) for each in called(word)[:8]]


def figures(encoder: Encoder, line: str, told: Telling, people: Sequence[Person], aim: str) -> Vector:
    """A row for each of the people on the side that is aimed at, in their order."""
    said, meant = words(line), [person for person in people if person.is_friend == (aim == "ally")]
    parts = {person: part for person, part in told.parts.items() if person in meant}
    rows = [
        [
            *_by_name(line, person, people),
            *_by_telling(line, person, people, parts),
            *_by_likeness(encoder, line, person, parts.get(person, "")),
        ]
        for person in meant
    ]
    table = np.array(rows, np.float32).reshape(len(meant), -1)
    rivals = [np.delete(table, row, axis=0).max(axis=0, initial=0) for row in range(len(meant))]
    whole = [*(bool(cue.search(" ".join(said))) for cue in _CUES), *(bool(kind & {*said}) for kind in PRONOUNS)]
    whole += [*(aim == each for each in AIMS), 1 / len(meant)]
    return np.hstack([table, table - rivals, np.tile(whole, (len(meant), 1))]).astype(np.float32)


def _by_name(line: str, person: Person, people: Sequence[Person]) -> list[float]:
    """Whether the line names them, and whether as a target, as one to spare, or in passing."""
    said, own = words(line), person.words
    shared = {word for other in people if other != person for word in other.words}
    pairs = [(at, word) for at in range(len(said)) for word in own]
    hits = [(at, word) for at, word in pairs if singular(said[at]) == singular(word)]
    near = [(at, word) for at, word in pairs if is_near(said[at], word)]
    found = [
        any(word not in shared for _, word in hits),
        any(word in shared for _, word in hits),
        any(word not in shared for _, word in near),
        len({word for _, word in hits}) / max(len(own), 1),
        any(said[at] != word for at, word in hits),
    ]
    at = next((at for at, word in (*hits, *near) if word not in shared), hits[0][0] if hits else None)
    if at is None:
        return [*found, *[0] * 6]
    before = " ".join(word for word in said[:at] if word not in (*own, *FILLER))
    after = " ".join(word for word in said[at:] if word not in own)
    is_spoken = said[at] in words(" ".join(re.findall(r'"[^"]*"|“[^”]*”', line)))
    cues = (bool(cue.search(before)) for cue in (_SPARED, _ASIDE, _AIMED))
    return [*found, *cues, bool(_ABOUT.match(after)), is_spoken, 1 - at / len(said)]


def _by_telling(line: str, person: Person, people: Sequence[Person], parts: Mapping[Person, str]) -> list[float]:
    """How the line fits what was just told of them."""
    said, part, order = words(line), parts.get(person, ""), list(parts)
    elsewhere = stems(" ".join(each for other, each in parts.items() if other != person))
    telling = stems(line) & stems(f"{part} {person.about}") - elsewhere - stems(person.name)
    return [
        min(len(telling), 3),
        min(len(telling & stems(" ".join(phrases(line)))), 2),
        bool(_HURT.search(part)),
        sex_in(part) * sex_in(line),
        part.count(" ") / 10,
        any(name in part for name in _names_in(said, people, person)),
        sum(bool(kind & {*said} and kind & {*words(part)}) for kind in PRONOUNS),
        bool(part),
        order[:1] == [person],
        order[-1:] == [person],
        person.is_hero,
    ]


def _by_likeness(encoder: Encoder, line: str, person: Person, part: str) -> list[float]:
    def likest(these: Sequence[str], those: Sequence[str]) -> float:
        return max((float(encoder.embed(one) @ encoder.embed(other)) for one in these for other in those), default=0)

    pointed, own = phrases(line), person.words
    heads = [word for word in dict.fromkeys(words(" ".join(pointed))) if stems(word)][:8] or [line]
    portraits = (person.name, f"{person.name}: {part or person.about}")
    return [
        *(likest(said, [each]) for said in (pointed or [line], [line]) for each in portraits),
        likest(heads, own or ["me"]),
        likest([*heads, *pointed], [part] if part else []),
        likest(sorts_in(line), own),
        max((person.sort_fit(word) for word in heads), default=0),
    ]


def _names_in(said: Sequence[str], people: Sequence[Person], person: Person) -> list[str]:
    """Of those on the other side: “the one on Pell”."""
    return [other.name for other in people if other.is_friend != person.is_friend and {*other.words} & {*said}]
