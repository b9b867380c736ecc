"""Names in a line, and the terms around each that tell using it from talking of it."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ..aiming import words
from .wording import stems

MAX_WORDS = 6
MAX_MENTIONS = 8
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_TOKEN = re.compile(r"[a-z0-9]+|--|[.,!?\"*]")
_ASIDE = re.compile(r"\((?:[a-z]+ ?){1,3}\)")  # a transcript's “(laughs)”
_ENDS = (".", "!", "?", "^", "$")
# Words that do the same work, so that what is learned of one holds for the rest.
_ROLES = {
    word: role
    for role, alike in {
        "I": "i im id",
        "WILL": "ill will gonna going want wanna would like lets let try trying shall gotta",
        "CAN": "can could might may should maybe perhaps able",
        "NOT": "not no dont didnt cant cannot wont never doesnt wasnt isnt couldnt nope",
        "YOU": "you youre youve youll your he hes she shes they theyre someone somebody anyone who",
        "WE": "we were weve wed our",
        "DO": "cast casts upcast use uses do drop pop throw hit put send fire activate give burn slap toss ritual",
        "DOING": "casting using doing dropping popping throwing putting giving hitting upcasting",
        "DID": "was had did used casted dropped threw gave ive been already earlier last ago yesterday when",
        "HAVE": "have has got know prepared prepare learned took need",
        "IS": "is its thats are does lasts says gives means works takes still",
        "IF": "if unless once until tomorrow later next whenever case",
        "WHY": "because cause from plus with of thanks since",
        "ASK": "what whats how why which where",
        "THE": "a an the that this another some",
        "MY": "my",
        "AT": "on at onto into toward towards around over",
        "THEM": "him her them it myself me us everyone",
        "AND": "and then so but",
        "UM": "okay ok um uh oh yeah yes well right alright just also now actually really",
        "SUM": "damage points point dc save saving advantage disadvantage concentration concentrating total roll rolled",
        "SLOT": "level lvl slot 1st 2nd 3rd 4th 5th 6th 7th 8th 9th",
        "ACT": "action bonus reaction turn",
        "N": "one two three four five six seven eight nine ten twelve twenty",
    }.items()
    for word in alike.split()
}


@dataclass(frozen=True)
class Mention:
    name: str
    before: str
    said: str
    after: str
    exact: bool = True

    @property
    def sentence(self) -> str:
        """With the name left out, so that what is learned of one name holds for all."""
        return re.split(r"[.!?] ", self.before)[-1] + "it" + re.split(r"(?<=[.!?]) ", self.after)[0]

    def is_everyday(self, common: Collection[str]) -> bool:
        return len(words(self.name)) == 1 and self.name.casefold() in common

    def terms(self, common: Collection[str]) -> set[str]:
        before, after = ["^", *tokens(self.before)], [*tokens(self.after), "$"]
        start = max(at for at, token in enumerate(before) if token in _ENDS) + 1
        end = min(at for at, token in enumerate(after) if token in _ENDS) + 1
        everyday = self.is_everyday(common)
        capital = self.said[0].isupper() and start < len(before)
        shape = f"{everyday:d}{capital:d}{self.exact:d}"
        found = {shape, f"{shape} < {before[-1]}", f"{shape} > {after[0]}", f"{before[-1]} _ {after[0]}"}
        found |= {f"ends {after[end - 1]}", f"quoted {before.count(chr(34)) % 2}"}
        for n in (1, 2, 3):
            found |= {f"<{n} {' '.join(before[-n:])}", f">{n} {' '.join(after[:n])}"}
        if everyday:
            found |= {f"{self.said.casefold()} {side}" for side in (f"< {before[-1]}", f"> {after[0]}", "")}
        ahead, behind = roles(before), roles(after)
        own = ["^", *roles(before[start:])]
        found |= {f"roles {' '.join(ahead[-n:])} _ {' '.join(behind[:m])}" for n in range(5) for m in range(4)}
        found |= {f"{each} then {other}" for at, each in enumerate(own) for other in own[at + 1 :]}
        found |= {f"{each} ends {after[end - 1]}" for each in own} | {f"{shape} {' '.join(ahead[-n:])}" for n in (1, 2)}
        return found.union(
            grams("roles b", own, 3),
            grams("roles a", roles(after[:end]), 2),
            grams("roles far b", roles(before[:start]), 3),
            grams("roles far a", roles(after[end:]), 3),
            grams("b", ["^", *before[start:]], 3),
            grams("a", after[:end], 2),
            grams("near b", before[-5:], 1),
            grams("near a", after[:4], 1),
            grams("far b", before[:start], 1),
            grams("far a", after[end:], 2),
        )


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(re.sub("['’]", "", re.sub("[“”]", '"', _ASIDE.sub("", text).casefold())))


def roles(said: Sequence[str]) -> list[str]:
    """The shape of some words. A run of those with one role, or with none, counts once."""
    found = (_ROLES.get(each) or _role_by_form(each) for each in said if each != "to")
    return [role for role, _ in groupby(found) if role != "UM"]


def _role_by_form(token: str) -> str:
    if re.fullmatch(r"\d*d?\d+", token):
        return "N"
    return "DID" if re.fullmatch(r"\w\w\w+ed", token) else "x" if token.isalnum() else token


def grams(place: str, said: Sequence[str], longest: int) -> set[str]:
    return {f"{place} {' '.join(said[at : at + n])}" for n in range(1, longest + 1) for at in range(len(said) - n + 1)}


def find(line: str, own: Sequence[str], others: tuple[str, ...], common: Collection[str]) -> list[Mention]:
    """Of names that overlap, the longest stands. The hero's `own` are also known by initials, or cut short."""
    spellings, mine = _spellings(others), _spellings(tuple(own))
    short = {"".join(word[0] for word in words(name)): name for name in own if len(words(name)) > 1}
    short |= {joined[:n]: name for each in mine.values() for joined, name in each.items() for n in range(5, len(joined))}
    found: list[tuple[int, int, str, bool]] = []
    for start, end, said in _spans(line):
        joined, strange = "".join(said), any(word not in common for word in said)
        names = {**spellings.get(joined[0], {}), **mine.get(joined[0], {})}
        exact = next((names[key] for key in _plain_forms(joined) if key in names), None)
        if name := exact or _misspelt(said, strange, names) or (strange and len(said) == 1 and short.get(joined)):
            found.append((start, end, name, exact is not None))
    kept: list[tuple[int, int, str, bool]] = []
    for each in sorted(found, key=lambda each: (-len(each[2]), not each[3], each[1] - each[0])):
        if all(each[1] <= start or each[0] >= end for start, end, *_ in kept):
            kept.append(each)
    kept.sort(key=lambda each: (each[2] not in own, each[0]))
    return [Mention(name, line[:a], line[a:b], line[b:], exact) for a, b, name, exact in kept[:MAX_MENTIONS]]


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
        joined = "".join(words(name))
        found.setdefault(joined[:1], {})[joined] = name
    return found


def _plain_forms(joined: str) -> list[str]:
    """“Polymorphed” and “misty stepping” are their names as verbs."""
    cut = re.sub(r"(?:s|ed|ing)$", "", joined)
    return [joined] if cut == joined or len(cut) < 4 else [joined, cut, f"{cut}e", re.sub(r"(.)\1$", r"\1", cut)]


def _misspelt(said: Sequence[str], strange: bool, spellings: Mapping[str, str]) -> str | None:
    """Everyday words are seldom a typo, so they get less room. A typo and a stray space are too much at once."""
    joined = "".join(said)
    slips = (len(joined) >= 5) + (len(joined) >= 9) if strange else int(len(said) > 1 and len(joined) >= 8)
    if not slips or len(said) > 4:
        return None
    best = process.extractOne(joined, spellings.keys(), scorer=OSA.distance, score_cutoff=slips)
    name = spellings[best[0]] if best else None
    fits = name and len(said) <= len(words(name)) + (best[1] == 1) and (stems(said[-1]) or said[-1] == words(name)[-1])
    return name if fits else None
