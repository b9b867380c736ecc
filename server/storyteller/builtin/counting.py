"""Whether a line is aimed at one or at several, and whether the speaker is among them."""

import re
from collections.abc import Sequence
from zlib import crc32

import numpy as np

from ..aiming import words
from .encoder import Encoder, Vector
from .people import Person
from .pointing import NAMING, WHOLE

_BUCKETS = 4096  # for words and pairs of words
_COUNTS = {"both": 2, "pair": 2, "two": 2, "2": 2, "three": 3, "3": 3, "trio": 3, "four": 4, "4": 4, "five": 5, "5": 5}
_HINT = 2.5
_AT_SEVERAL = re.compile(r"\b(?:at|on|through|thru|into|catch|get) (?:all \w|both|the (?:two|three|pair))")
_MORE_THAN_ONE = re.compile(
    r"\b(?:both|all|each|every\w*|them|em|their|they\w*|those|us|we|our|others?|rest|else|two|lot|around|with|plus|too"
    r"|me|myself|and (?:the|its|his|her|that|one|what\w+|who\w+|\w+$))\b"
)
_STATED = re.compile(
    rf"\b(?:(?:all|the|those|these|us|you|them)(?: other)? |(?=both))({'|'.join(_COUNTS)})\b"
    r"(?! (?:\w+ )?(?:darts|missiles|rays|beams|bolts|arrows|shots|attacks|hands|arms|palms|fists|feet)\b)"
    r"(?!(?: \w+){0,4} (?:and|plus) (?:me|myself|the|their|its|his|her)\b)"
)


def figures(encoder: Encoder, line: str, people: Sequence[Person], table: Vector) -> Vector:
    """`table` is from `pointing.figures`, with two rows or more. The last figure is for the bias."""
    names = {word for person in people if not person.is_hero for word in words(person.name)} - {"the", "of"}
    said = ["N" if word in names else "Ns" if word[:-1] in names else word for word in words(line)]
    grams = np.zeros(_BUCKETS, np.float32)
    grams[[crc32(" ".join(said[at : at + n]).encode()) % _BUCKETS for n in (1, 2) for at in range(len(said))]] = 1
    best_named = np.sort(table[:, :NAMING], axis=0)[-2:].ravel()
    return np.hstack([grams, 3 * encoder.embed(line), best_named, table[0, -WHOLE:], 1]).astype(np.float32)


def stated(line: str) -> int | None:
    """How many the line says are meant, unless it adds others to them: “both dogs”, “all 3”."""
    found = _STATED.findall(" ".join(words(line)))
    return _COUNTS[found[0]] if len(found) == 1 else None


def hinted(line: str, named: int) -> float:
    """What the plain wording adds to the log odds of several, given how many of them it names."""
    said = " ".join(words(line))
    if stated(line) and _AT_SEVERAL.search(said):
        return _HINT
    return -_HINT if named == 1 and not _MORE_THAN_ONE.search(said) else 0


def given(table: Vector, side: Sequence[Person], odds: Vector) -> Vector:
    """The table with what was counted beside each row: the odds of several, and of the speaker."""
    several, own = np.clip(odds, -4, 4)
    return np.hstack([table, [(several, own * each.is_hero, own * each.is_friend) for each in side]]).astype(np.float32)
