"""Finding names in a line, however they are spelt."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ..aiming import words
from .wording import stems

MAX_WORDS = 6
MAX_MENTIONS = 5
_LINKS = ("with", "to", "of", "from")
_DRAWN_OUT = re.compile(r"(.)\1{2,}")
_ORDINALS = {"first": "1st", "second": "2nd", "third": "3rd"}
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")


@dataclass(frozen=True)
class Mention:
    name: str
    before: str
    said: str
    after: str
    exact: bool = True

    def is_everyday(self, common: Collection[str]) -> bool:
        return len(words(self.name)) == 1 and self.name.casefold() in common

    @property
    def is_set_apart(self) -> bool:
        """As a name: by a capital in the middle of a sentence, or by being cast."""
        has_a_capital = self.said.istitle() and bool(re.search(r"[^\W_],? $", self.before))
        return has_a_capital or words(self.before)[-1:] in (["cast"], ["casts"], ["casting"])


def find(line: str, own: Sequence[str], others: tuple[str, ...], common: Collection[str]) -> list[Mention]:
    """Of names that overlap, the longest stands. The hero's `own` are also known by initials, or cut short."""
    spellings, mine = _spellings(others), _spellings(tuple(own))
    short = {"".join(word[0] for word in words(name)): name for name in own if len(words(name)) > 1}
    short |= {
        joined[:n]: name for each in mine.values() for joined, name in each.items() for n in range(5, len(joined))
    }
    found: list[tuple[int, int, str, bool]] = []
    for start, end, said in _spans(line):
        joined, strange = "".join(said), any(word not in common for word in said)
        names = {**spellings.get(joined[0], {}), **mine.get(joined[0], {})}
        exact = next((names[key] for key in _plain_forms(joined) if key in names), None)
        may_be_short = len(said) == 1 and (strange or words(line[:start])[-1:] in (["cast"], ["casts"], ["casting"]))
        if name := exact or _misspelt(said, strange, names) or (may_be_short and short.get(joined)):
            found.append((start, end, name, exact is not None))
    kept: list[tuple[int, int, str, bool]] = []
    for each in sorted(found, key=lambda each: (-len(each[2]), not each[3], each[1] - each[0])):
        if all(each[1] <= start or each[0] >= end for start, end, *_ in kept):
            kept.append(each)
    kept.sort(key=lambda each: (each[2] not in own, each[0]))
    return [Mention(name, line[:a], line[a:b], line[b:], exact) for a, b, name, exact in kept[:MAX_MENTIONS]]


def is_turned_round(line: str, name: str) -> bool:
    """As “a ball of fire” is Fireball."""
    pairs = re.findall(r"(\w+) of (?=(\w+))", " ".join(words(line)))
    return any(second + first == "".join(words(name)) for first, second in pairs)


def part_of(line: str, name: str) -> Mention | None:
    """One word of a name, which may stand for all of it: “no smite this time”."""
    own = stems(name)
    found = next((each for each in _WORD.finditer(line) if len(each[0]) > 3 and stems(each[0]) & own), None)
    return found and Mention(name, line[: found.start()], found[0], line[found.end() :], exact=False)


def _spans(line: str) -> Iterator[tuple[int, int, list[str]]]:
    places = list(_WORD.finditer(line))
    for first, opening in enumerate(places):
        said: list[str] = []
        for place in places[first : first + MAX_WORDS]:
            if re.search(r"[.,!?;\"]", line[opening.end() : place.start()]):
                break
            said = [*said, *words(place[0])]
            if said:
                yield opening.start(), place.end(), said


@lru_cache(maxsize=64)
def _spellings(names: tuple[str, ...]) -> dict[str, dict[str, str]]:
    """By their first letter, which a typo seldom touches."""
    found: dict[str, dict[str, str]] = {}
    for name in names:
        for joined in _other_spellings(name):
            found.setdefault(joined[:1], {}).setdefault(joined, name)
    for name in names:  # a whole name goes before a part of another
        joined = "".join(words(name))
        found.setdefault(joined[:1], {})[joined] = name
    return found


@lru_cache(maxsize=8192)
def _other_spellings(name: str) -> tuple[str, ...]:
    return tuple(_ways_to_say(name))


def _ways_to_say(name: str) -> Iterator[str]:
    """Either side of a slash, “2nd wind”, a pair the other way round, or another small word: “speak to the dead”."""
    yield from ("".join(words(half)) for half in name.split("/") if "/" in name)
    said = words(name)
    if len(said) > 1 and said[0] in _ORDINALS:
        yield "".join(_ORDINALS.get(word, word) for word in said)
    if len(said) > 3:  # a long name loses a word
        yield from ("".join((*said[:at], *said[at + 1 :])) for at in range(1, len(said) - 1))
    if said[-2:-1] in (["and"], ["or"]) and len(said) > 3:
        yield from ("".join(each) for each in (said[:-2], [*said[:-3], *said[:-4:-1]]))
    if len(said) == 3 and said[1] in _LINKS:
        yield from (f"{said[0]}{link}{article}{said[2]}" for link in _LINKS for article in ("", "the"))


def _plain_forms(joined: str) -> list[str]:
    """“Polymorphed” and “misty stepping” are their names as verbs."""
    if _DRAWN_OUT.search(joined):  # “raaage”
        return [joined, *(_DRAWN_OUT.sub(kept, joined) for kept in (r"\1", r"\1\1"))]
    cut = re.sub(r"(?:s|ed|ing)$", "", joined)
    return [joined] if cut == joined or len(cut) < 4 else [joined, cut, f"{cut}e", re.sub(r"(.)\1$", r"\1", cut)]


def _misspelt(said: Sequence[str], strange: bool, spellings: Mapping[str, str]) -> str | None:
    """Everyday words are seldom a typo, so they get less room. A typo and a stray space are too much at once."""
    joined = "".join(said)
    slips = (len(joined) >= 5) + (len(joined) >= 9) if strange else int(len(said) > 1 and len(joined) >= 8)
    if not slips or len(said) > 4:
        return None
    best = process.extractOne(joined, spellings.keys(), scorer=OSA.distance, score_cutoff=slips)
    if best is None:
        return None
    name = spellings[best[0]]
    fits = len(said) <= len(words(name)) + (best[1] == 1) and bool(stems(said[-1]) or said[-1] == words(name)[-1])
    return name if fits else None
