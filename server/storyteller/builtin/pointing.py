"""Whom a line points at: by a name, a kind, a pronoun, or something that was just told of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import OSA

from ..aiming import words
from .encoder import Encoder, Vector
from .wording import stems

AIMS = ("one", "area", "ally")
_FILLER = {"the", "a", "an", "of"}
_CLAUSE = re.compile(r"[.;:!?]\s+|,\s+|\s(?:while|and|as|but)\s")
_CARRIES_ON = re.compile(r"(?:he|she|it|they|who|which|\w+ing|\w+s|is|has|\w+ly)\b(?<!its)(?<!his)")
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
# What players call a sort of creature, and a few of that sort. Others are found by their likeness to those.
_SORTS = {
    "big huge large brute giant hulk hulking lug bigger biggest": "ogre giant troll owlbear minotaur golem bugbear brute",
    "little small tiny runt creep smaller smallest lil pest": "goblin kobold imp rat sprite quasit pup mephit",
    "dog mutt beast animal pet pup hound wolf cur mount": "wolf hound worg hyena mastiff jackal boar bear",
    "bony bone bones skull ribs boney rattling": "skeleton",
    "undead corpse rotting dead rotten shambler shambling": "zombie ghoul wight mummy ghast",
    "ghost spirit spectre spook ghostly": "ghost wraith specter shadow banshee",
    "caster spellcaster wizard witch robes robed chanting casting spell": "mage priest shaman adept hag necromancer acolyte",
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


def figures(encoder: Encoder, line: str, told: str, people: Sequence[Person], aim: str) -> Vector:
    """A row for each of the people on the side that is aimed at, in their order."""
    said, parts = words(line), _told_of(encoder, told, people)
    joined, meant = " ".join(said), [person for person in people if person.is_friend == (aim == "ally")]
    spoken = set(words(" ".join(re.findall(r'"[^"]*"|“[^”]*”', line))))
    vectors = [encoder.embed(each) for each in phrases(line)] or [encoder.embed(line)]
    heads = [encoder.embed(word) for word in dict.fromkeys(words(" ".join(phrases(line)))) if stems(word)][
        :8
    ] or vectors
    sorts = [each.split() for calls, each in _SORTS.items() if {*calls.split()} & {*words(" ".join(phrases(line)))}]
    pointed = stems(" ".join(phrases(line)))
    order = [person for person in parts if person in meant]
    rows: list[list[float]] = []
    for person in meant:
        own, part = _name(person), " ".join(parts.get(person, ()))
        shared = {word for other in people if other != person for word in _name(other)}
        hits = [
            (at, word)
            for at, each in enumerate(said)
            for word in own
            if each.removesuffix("s") == word.removesuffix("s")
        ]
        near = [(at, word) for at, each in enumerate(said) for word in own if _is_near(each, word)]
        at = next((at for at, word in (*hits, *near) if word not in shared), hits[0][0] if hits else None)
        before = " ".join(word for word in said[: at or 0] if word not in (*own, *_FILLER))
        after = " ".join(word for word in said[at or 0 :] if word not in own)
        elsewhere = stems(" ".join(each for other in meant if other != person for each in parts.get(other, ())))
        telling = stems(line) & stems(f"{part} {person.about}") - elsewhere - stems(person.name)
        name, story = encoder.embed(person.name), encoder.embed(f"{person.name}: {part or person.about}")
        rows.append([
            any(word not in shared for _, word in hits), any(word in shared for _, word in hits),
            any(word not in shared for _, word in near), len({word for _, word in hits}) / max(len(own), 1),
            any(said[at] == f"{word}s" for at, word in hits),
            *(at is not None and bool(cue.search(before)) for cue in (_SPARED, _ASIDE, _AIMED)),
            at is not None and bool(_ABOUT.match(after)), at is not None and said[at] in spoken,
            0 if at is None else 1 - at / len(said), min(len(telling), 3),
            *(max(float(each @ other) for each in vectors) for other in (name, story)),
            max(float(each @ encoder.embed(word)) for each in heads for word in own or ["me"]),
            max((float(each @ encoder.embed(part)) for each in (*heads, *vectors) if part), default=0),
            max((float(encoder.embed(word) @ encoder.embed(each)) for sort in sorts for each in sort for word in own), default=0),
            min(len(telling & pointed), 2), bool(_HURT.search(part)), _sex(part) * _sex(line), part.count(" ") / 10,
            any(word in part for word in _names_in(said, people, person)),
            *(float(encoder.embed(line) @ other) for other in (name, story)),
            sum(bool(kind & {*said} and kind & {*words(part)}) for kind in _PRONOUNS),
            bool(part), order[:1] == [person], order[-1:] == [person], person.is_hero,
        ])  # fmt: skip
    table = np.array(rows, np.float32).reshape(len(meant), -1)
    rivals = [np.delete(table, row, axis=0).max(axis=0, initial=0) for row in range(len(meant))]
    whole = [*(bool(cue.search(joined)) for cue in _CUES), *(bool(kind & {*said}) for kind in _PRONOUNS)]
    whole += [*(aim == each for each in AIMS), 1 / len(meant)]
    return np.hstack([table, table - rivals, np.tile(whole, (len(meant), 1))]).astype(np.float32)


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
    """Each clause goes to whom it names, or goes on about, or else seems to describe. In the order of the telling."""
    parts: dict[Person, list[str]] = {}
    clauses, last = [each for each in _CLAUSE.split(told) if each.strip()][-12:], list[Person]()
    named = [_named_in(words(clause), people) for clause in clauses]
    for clause, owners in zip(clauses, named, strict=True):
        unnamed = [p for p in people if not p.is_friend and p not in parts and not any(p in each for each in named)]
        foes = [person for person in owners if not person.is_friend]
        if not foes and last and _CARRIES_ON.match(clause.casefold()) and not (owners and clause[0].isupper()):
            owners = [*last, *owners]
        elif not foes and unnamed and not (owners and words(clause)[0] in _name(owners[0])):
            vector = encoder.embed(clause)
            owners = [max(unnamed, key=lambda person: float(vector @ encoder.embed(person.name))), *owners]
        for person in owners:
            parts.setdefault(person, []).append(clause)
        last = owners[:1]
    return parts


def _named_in(said: Sequence[str], people: Sequence[Person]) -> list[Person]:
    places = {p: {at for at, word in enumerate(said) if word in _name(p)} for p in people}
    best = [p for p, own in places.items() if own and not any(own < other for other in places.values())]
    alike = [[other for other in best if places[other] == places[person]] for person in best]
    # Of those who share the word, it is the one who has no other name.
    whole = [p for p, same in zip(best, alike, strict=True) if len(same) == 1 or len(places[p]) >= len(_name(p))]
    return sorted(whole, key=lambda person: min(places[person]))
