"""Whom a line points at: by a name, a kind, a pronoun, or something that was just told of them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import OSA

from ..aiming import words
from .encoder import Encoder, Vector
from .wording import stems

AIMS = ("one", "area", "ally")
_FILLER = {"the", "a", "an", "of"}
_SENTENCE = re.compile(r"(?<=[.!?])[\"”]?\s+")
_CLAUSE = re.compile(r"[;:,]\s+|\s(?:while|and|as|but)\s")
_BRINGS_IN = re.compile(
    r"(?!(?:he|she|it|they|you|your|who|which)\b)(?:\w+ ){0,4}?(?:an?|the|its|his|her|their|one|another|some\w+|two)\b"
)
_CARRIES_ON = re.compile(r"(?:he|she|it|they|his|her|its)\b")
_PHRASE = re.compile(
    r"\b(?:the|that|those|its|their|whoever|whichever) (?=((?:\w+ ?){1,2})((?:\w+ ?){0,3}))|\b(?:at|on) (?=(\w+)())"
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
_PRONOUNS = ({"he", "him", "his", "hes", "guy", "man"}, {"she", "her", "shes", "woman", "lady"}, {"it", "its", "thing"})
NAMING = 5  # a row's first figures say whether it is named
WHOLE = len(_CUES) + len(_PRONOUNS) + len(AIMS) + 1  # and its last are of the whole line
# What players call a sort of creature, and a few of that sort. Others are found by their likeness to those.
_SORTS = {
    "big huge large brute giant hulk hulking bigger biggest": "ogre giant troll owlbear minotaur golem bugbear brute",
    "little small tiny runt creep smaller smallest lil pest": "goblin kobold imp rat sprite quasit pup mephit",
    "dog mutt beast animal pet pup hound wolf cur mount": "wolf hound worg hyena mastiff jackal boar bear",
    "bony bone bones skull ribs boney rattling": "skeleton",
    "undead corpse rotting dead rotten shambler shambling": "zombie ghoul wight mummy ghast",
    "ghost spirit spectre spook ghostly": "ghost wraith specter shadow banshee",
    "caster spellcaster wizard witch robes robed chanting casting": "mage priest shaman adept hag necromancer acolyte",
    "boss leader chief head master charge": "captain chief boss leader sergeant warlord lord queen matriarch",
    "bow shooter bowman sniper arrows shooting crossbow": "archer crossbowman scout slinger hunter",
    "bug insect crawler legged": "spider centipede beetle scorpion wasp",
    "flying bird winged wings flier flyer": "harpy bat wyvern imp gargoyle stirge vulture",
    "man guy woman fellow human": "bandit guard cultist thug soldier knight",
    "demon devil fiend": "imp quasit demon devil vrock dretch",
    "lizard scaly reptile snake serpent": "kobold lizardfolk drake dragon snake crocodile",
}  # fmt: skip


@dataclass(frozen=True)
class Person:
    name: str
    is_friend: bool = False
    about: str = ""  # their other names and their description
    is_hero: bool = False  # the one who speaks


def phrases(line: str) -> list[str]:
    """What may stand for someone: “the big one”, “the one with the bow”."""
    found = _PHRASE.findall(" ".join(words(line)))[:4]
    both = ((near or bare, near + far) for near, far, bare, _ in found)
    return list(dict.fromkeys(each.strip() for pair in both for each in pair if stems(each)))


def sorts_in(line: str) -> list[str]:
    """Creatures of each sort that the line points at."""
    said = {*words(" ".join(phrases(line)))}
    return [creature for calls, sort in _SORTS.items() if said & {*calls.split()} for creature in sort.split()]


def figures(encoder: Encoder, line: str, told: str, people: Sequence[Person], aim: str) -> Vector:
    """A row for each of the people on the side that is aimed at, in their order."""
    said, meant = words(line), [person for person in people if person.is_friend == (aim == "ally")]
    parts = {person: " ".join(clauses) for person, clauses in _told_of(encoder, told, people).items()}
    parts = {person: part for person, part in parts.items() if person in meant}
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
    whole = [*(bool(cue.search(" ".join(said))) for cue in _CUES), *(bool(kind & {*said}) for kind in _PRONOUNS)]
    whole += [*(aim == each for each in AIMS), 1 / len(meant)]
    return np.hstack([table, table - rivals, np.tile(whole, (len(meant), 1))]).astype(np.float32)


def _by_name(line: str, person: Person, people: Sequence[Person]) -> list[float]:
    """Whether the line names them, and whether as a target, as one to spare, or in passing."""
    said, own = words(line), _name(person)
    shared = {word for other in people if other != person for word in _name(other)}
    pairs = [(at, word) for at in range(len(said)) for word in own]
    hits = [(at, word) for at, word in pairs if said[at].removesuffix("s") == word.removesuffix("s")]
    near = [(at, word) for at, word in pairs if _is_near(said[at], word)]
    found = [
        any(word not in shared for _, word in hits),
        any(word in shared for _, word in hits),
        any(word not in shared for _, word in near),
        len({word for _, word in hits}) / max(len(own), 1),
        any(said[at] == f"{word}s" for at, word in hits),
    ]
    at = next((at for at, word in (*hits, *near) if word not in shared), hits[0][0] if hits else None)
    if at is None:
        return [*found, *[0] * 6]
    before = " ".join(word for word in said[:at] if word not in (*own, *_FILLER))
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
        _sex(part) * _sex(line),
        part.count(" ") / 10,
        any(name in part for name in _names_in(said, people, person)),
        sum(bool(kind & {*said} and kind & {*words(part)}) for kind in _PRONOUNS),
        bool(part),
        order[:1] == [person],
        order[-1:] == [person],
        person.is_hero,
    ]


def _by_likeness(encoder: Encoder, line: str, person: Person, part: str) -> list[float]:
    def likest(these: Sequence[str], those: Sequence[str]) -> float:
        return max((float(encoder.embed(one) @ encoder.embed(other)) for one in these for other in those), default=0)

    pointed, own = phrases(line), _name(person)
    heads = [word for word in dict.fromkeys(words(" ".join(pointed))) if stems(word)][:8] or [line]
    portraits = (person.name, f"{person.name}: {part or person.about}")
    return [
        *(likest(said, [each]) for said in (pointed or [line], [line]) for each in portraits),
        likest(heads, own or ["me"]),
        likest([*heads, *pointed], [part] if part else []),
        likest(sorts_in(line), own),
    ]


def _sex(text: str) -> int:
    said = {*words(text)}
    return bool(said & _PRONOUNS[1]) - bool(said & _PRONOUNS[0])


def _names_in(said: Sequence[str], people: Sequence[Person], person: Person) -> list[str]:
    """Of those on the other side: “the one on Pell”."""
    return [other.name for other in people if other.is_friend != person.is_friend and {*_name(other)} & {*said}]


def _name(person: Person) -> list[str]:
    return [] if person.is_hero else [word for word in words(person.name) if word not in _FILLER]


def _is_near(said: str, word: str) -> bool:
    """A typo, a nickname or a part: “captian”, “gobbo”, the “spear” of a spearman."""
    if min(len(said), len(word)) < 3 or not stems(said):
        return False
    inside = (
        word.startswith(said) or (len(said) > 3 and said.removesuffix("s") in word) or (len(word) > 3 and word in said)
    )
    nickname = said[:3] == word[:3] and said.endswith(("o", "y", "ie", "os", "ies"))
    return inside or nickname or (len(word) > 4 and OSA.distance(said, word) == 1)


def _told_of(encoder: Encoder, told: str, people: Sequence[Person]) -> dict[Person, list[str]]:
    """Each clause goes to whom it names, or seems to bring in, or goes on about. In the order of the telling."""
    sentences = [[each for each in _CLAUSE.split(sentence) if words(each)] for sentence in _SENTENCE.split(told)[-4:]]
    clauses = [(number, clause) for number, sentence in enumerate(sentences) for clause in sentence][-12:]
    named = [_named_in(words(clause), people) for _, clause in clauses]
    subjects = [_subjects(clause, each) for (_, clause), each in zip(clauses, named, strict=True)]
    unnamed = [person for person in people if not person.is_friend and not any(person in each for each in subjects)]
    fits = {
        (at, person): float(encoder.embed(clause) @ encoder.embed(person.name))
        for at, (_, clause) in enumerate(clauses)
        for person in unnamed
        if not subjects[at] and _BRINGS_IN.match(clause.casefold())
    }
    for at, person in sorted(fits, key=lambda pair: -fits[pair]):
        if not subjects[at] and person in unnamed:
            subjects[at] = [person]
            unnamed.remove(person)
    parts: dict[Person, list[str]] = {}
    for at, (sentence, clause) in enumerate(clauses):
        earlier, later = [i for i in range(at) if subjects[i]][-1:], [i for i in range(at, len(clauses)) if subjects[i]]
        near = [i for i in (*earlier, *later) if clauses[i][0] == sentence]
        nearest = [at] if subjects[at] else near or (earlier if _CARRIES_ON.match(clause.casefold()) else [])
        for person in dict.fromkeys((*(subjects[nearest[0]] if nearest else ()), *named[at])):
            parts.setdefault(person, []).append(clause)
    return parts


def _subjects(clause: str, named: Sequence[Person]) -> list[Person]:
    """A friend who is named late in a clause is having something done to them."""
    return [person for person in named if not person.is_friend or words(clause)[0] in _name(person)]


def _named_in(said: Sequence[str], people: Sequence[Person]) -> list[Person]:
    places = {p: {at for at, word in enumerate(said) if word in _name(p)} for p in people}
    best = [p for p, own in places.items() if own and not any(own < other for other in places.values())]
    alike = [[other for other in best if places[other] == places[person]] for person in best]
    # Of those who share the word, it is the one who has no other name.
    whole = [p for p, same in zip(best, alike, strict=True) if len(same) == 1 or len(places[p]) >= len(_name(p))]
    return sorted(whole, key=lambda person: min(places[person]))
