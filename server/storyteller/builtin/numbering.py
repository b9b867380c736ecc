"""Those who differ only by a number: “Goblin 1” and “Goblin 2”."""

import re
from collections.abc import Mapping

from ..aiming import words

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_ORDINAL = rf"(?:[1-9](?:st|nd|rd|th)|{'|'.join(_ORDINALS)}|last)\b"
# Not “the goblin 2 times”, or “the goblin, one each”.
_NUMBER = rf"(?:\d\d?|{'|'.join(_NUMBERS)})\b(?! (?:level|lvl|times|each|more|last|feet|ft|darts?|rays?|beams?)\b)"
_SPARING = re.compile(r"\b(?:not|except|but|ignor\w+|leave|instead of|other)\b")


def unnumbered(name: str) -> str:
    return re.sub(r"\s+\d+$", "", name)


def numbered(line: str, names: Mapping[str, str]) -> list[str]:
    """Whom the line picks by number: “the second goblin”, “goblins 1 and 3”, “the last one”."""
    kinds: dict[str, dict[int, str]] = {}
    for who, name in names.items():
        if (kind := unnumbered(name)) != name and words(kind):
            kinds.setdefault(" ".join(words(kind)), {})[int(words(name)[-1])] = who
    said, found = " ".join(words(line.replace("#", " number "))), list[str]()
    for kind, members in kinds.items() if not _SPARING.search(said) else ():
        noun, is_alone = rf"(?:{kind}|{kind.split()[-1]})", len(kinds) == 1
        ordinals = rf"\b((?:{_ORDINAL} (?:and )?(?:the )?)+)(?:{noun}{'|one|guy' * is_alone})s?\b"
        numbers = rf"\b(?:{noun}s?(?: number)?{'|number' * is_alone}) ({_NUMBER}(?: (?:and )?{_NUMBER})*)"
        picked = " ".join((*re.findall(ordinals, said), *re.findall(numbers, said))).split()
        found += [members[n] for word in picked if (n := _number(word, max(members))) in members]
    return list(dict.fromkeys(found))


def _number(word: str, last: int) -> int:
    if digits := re.match(r"\d+", word):
        return int(digits[0])
    return last if word == "last" else next((each.index(word) + 1 for each in (_ORDINALS, _NUMBERS) if word in each), 0)
