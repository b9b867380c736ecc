"""Finding a thing by what someone calls it."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

from ..rules.base import Named

_FILLER = {"a", "an", "the", "of", "some", "spell", "my", "their", "your", "s"}
_LINKS = {"of", "to", "for", "from", "with", "about", "in", "on", "at", "and"}
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")

_T = TypeVar("_T", bound=Named)


def called(name: str, among: Iterable[_T]) -> _T | None:
    """Whatever the order of its words, their case, or a plural."""
    wanted = telling_words(name)
    fits = [each for each in among if wanted in (telling_words(each.name), telling_words(each.id))]
    return fits[-1] if fits and wanted else None  # gear that is written out comes after the carriers


def described(phrase: str, among: Iterable[_T]) -> _T | None:
    """Also with words put before its name: “a rusty dagger” is a dagger, and “a map to the dagger” is not."""
    said, things = phrase.casefold().split(), list(among)
    for start, word in enumerate(said[:6]):
        if (found := called(" ".join(said[start:]), things)) or word in _LINKS:
            return found
    return None


def hinted(phrase: str, among: Iterable[_T]) -> list[_T]:
    """The one that it describes, or else all whose names hold its words: “my lantern”."""
    things, wanted = list(among), telling_words(phrase)
    if found := described(phrase, things):
        return [found]
    return [each for each in things if wanted and wanted <= telling_words(each.name) | telling_words(each.id)]


def counted(phrase: str) -> tuple[int, str]:
    """“Two torches” is 2 of “torches”."""
    first, _, rest = phrase.strip().partition(" ")
    if rest and re.fullmatch(r"[1-9][0-9]{0,2}x?", first):
        return int(first.removesuffix("x")), rest
    return (_COUNTS.index(first.casefold()) + 1, rest) if rest and first.casefold() in _COUNTS else (1, phrase)


@lru_cache(maxsize=8192)
def telling_words(name: str) -> frozenset[str]:
    return frozenset(
        re.sub(r"e?s$|e$", "", word) for word in re.findall(r"[^\W_]+", name.casefold()) if word not in _FILLER
    )
