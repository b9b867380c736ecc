"""How each word of a line fits each person: their name, their sort, their description and what was told of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from ..aiming import words
from .encoder import Encoder, Vector
from .mentions import Mention
from .people import Person, is_near, sex_in, singular
from .sorts import called
from .telling import Telling
from .wording import stems

POWER = "zap"  # stands for a power's name, or “fire bolt” would point at a fire elemental
BUCKETS = 2048
MAX_WORDS = 48
_TOKEN = re.compile(r"[^\W_]+(?:['’][^\W_]+)?|[,.!?;:\"“”]")
_EMPTY = stems(f"{POWER} cast him her his she other both all not but who whoever before just level the thing guy")


@dataclass(frozen=True)
class Matching:
    buckets: list[int]  # of each word, with all names alike
    vectors: Vector  # of each word, in its context
    fits: Vector  # by person and word: their own figures, then the best of their rivals'


def without_power(line: str, mention: Mention | None) -> str:
    return f"{mention.before}{POWER}{mention.after}" if mention else line


def matching(encoder: Encoder, line: str, told: Telling, people: Sequence[Person], side: Sequence[Person]) -> Matching:
    tokens = tuple(_TOKEN.findall(line.casefold())[-MAX_WORDS:]) or (".",)
    said, vectors = ["".join(words(token)) or token for token in tokens], encoder.each_word(tokens)
    is_telling = np.array([bool(stems(word) - _EMPTY) for word in said])
    alone = np.array(
        [encoder.embed(word if each else POWER) * each for word, each in zip(said, is_telling, strict=True)]
    )
    heard = [_against(encoder, said, vectors, clause) * is_telling for clause in told.clauses]
    rows: list[Vector] = []
    for person in side:
        owned = [each * share for each, share in zip(heard, told.owners[person], strict=True)]
        names = np.array([encoder.embed(word) for word in (*person.words, person.name)])
        columns = [
            *np.array([_by_word(encoder, word, person, people, told) for word in said]).T,
            (alone @ names.T).max(axis=1),
            alone @ encoder.embed(f"{person.name}: {person.about}"),
            *_against(encoder, said, vectors, person.about) * is_telling,
            *np.max([np.zeros((3, len(said))), *owned], axis=0),
        ]
        rows.append(np.array(columns, np.float32).T)
    own = np.array(rows)
    rivals = np.array([np.delete(own, at, axis=0).max(axis=0, initial=0) for at in range(len(side))])
    buckets = [crc32(_plain(word, people, side).encode()) % BUCKETS for word in said]
    return Matching(buckets, vectors, np.concatenate([own, rivals], axis=2))


def _against(encoder: Encoder, said: Sequence[str], vectors: Vector, text: str) -> Vector:
    """For each word: whether the text has it, or has one of its sort, and how like it the text's likest word is."""
    theirs, their_stems = tuple(words(text)[:MAX_WORDS]), stems(text)
    if not their_stems:
        return np.zeros((3, len(said)), np.float32)
    telling = encoder.each_word(theirs)[[bool(stems(word)) for word in theirs]]
    same = [any(_share_a_root(one, other) for one in stems(word) for other in their_stems) for word in said]
    of_its_sort = [any(other in called(word) or word in called(other) for other in theirs) for word in said]
    return np.array([same, of_its_sort, (vectors @ telling.T).max(axis=1, initial=0)], np.float32)


def _share_a_root(one: str, other: str) -> bool:
    """The “singer” is who “sings”, and “baldy” is “bald”."""
    short, long = sorted((one, other), key=len)
    return one == other or (long.startswith(short) and (len(short) > 3 or long.endswith(("er", "y"))))


def _by_word(encoder: Encoder, word: str, person: Person, people: Sequence[Person], told: Telling) -> list[float]:
    bare, part = singular(word), told.parts.get(person, "")
    named = [each for each in people if any(bare == singular(own) for own in each.words)]
    sex = sex_in(word)
    by_name = float(encoder.embed(person.name) @ (encoder.embed("she") - encoder.embed("he"))) if sex else 0
    return [
        named == [person],
        person in named and len(named) > 1,
        person in named and word not in person.words,
        not named and any(is_near(word, own) for own in person.words),
        person.sort_fit(word),
        sex * sex_in(part),
        5 * sex * by_name * (not person.is_hero),
        bool(sex or word in ("it", "its", "thing"))
        * (1 if "humanoid" in person.tags else -bool(person.tags))
        * (sex**2 or -1),
        person not in named and bool(named) and word in words(part),  # “the one on Pell”
        person.is_hero and word in ("me", "myself", "self", "my", "us"),
    ]


def _plain(word: str, people: Sequence[Person], side: Sequence[Person]) -> str:
    named = [each for each in people if singular(word) in map(singular, each.words)]
    return "NAME" if any(each in side for each in named) else "OTHER" if named else word
