"""Who each clause of the last telling is about, though it may say “a hooded figure” for a cultist."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..aiming import words
from .encoder import Encoder, Vector
from .people import Person, is_near
from .wording import stems

SHARPNESS = 12  # of the choice between those whom a clause may bring in
_SENTENCE = re.compile(r"(?<=[.!?])[\"”]?\s+")
_CLAUSE = re.compile(r"[;:,]\s+|\s(?:while|and|as|but)\s")
_BRINGS_IN = re.compile(
    r"(?!(?:he|she|it|they|you|your|who|which)\b)(?:\w+ ){0,4}?(?:an?|the|its|his|her|their|one|another|some\w+|two)\b"
)
# “…and clamps onto the arm” has an article too, but no new subject.
_OPENS_WITH_A_VERB = re.compile(r"(?!its |his |\w+ous )\w+(?:s|ing) (?:\w+ )?(?:an?|the|its|his|her|their)\b")
_CARRIES_ON = re.compile(r"(?:he|she|it|they|his|her|its)\b")


@dataclass(frozen=True)
class Telling:
    clauses: list[str]
    owners: dict[Person, Vector]  # how likely each clause is to be about them
    parts: dict[Person, str]  # the clauses that are likeliest to be, in the order of the telling


def telling(encoder: Encoder, told: str, people: Sequence[Person]) -> Telling:
    """Each clause goes to whom it names, or seems to bring in, or goes on about."""
    sentences = [[each for each in _CLAUSE.split(sentence) if words(each)] for sentence in _SENTENCE.split(told)[-4:]]
    placed = [(number, clause) for number, sentence in enumerate(sentences) for clause in sentence][-12:]
    clauses = [clause for _, clause in placed]
    named = [_named_in(words(clause), people) for clause in clauses]
    subjects = np.zeros((len(clauses), len(people)), np.float32)
    for at, clause in enumerate(clauses):
        subjects[at] = [person in _subjects(clause, named[at]) for person in people]
    unnamed = [at for at, person in enumerate(people) if not person.is_friend and not subjects[:, at].any()]
    openings = [at for at, clause in enumerate(clauses) if not subjects[at].any() and _brings_in(clause.casefold())]
    if unnamed and openings:
        fits = np.array([[_fit(encoder, clauses[at], people[who]) for who in unnamed] for at in openings], np.float32)
        subjects[np.ix_(openings, unnamed)] = _paired(fits)
    owners, led = subjects.copy(), [at for at in range(len(clauses)) if subjects[at].sum() > 0.5]
    for at, (sentence, clause) in enumerate(placed):
        earlier, later = [i for i in led if i < at][-1:], [i for i in led if i > at]
        near = [i for i in (*earlier, *later) if placed[i][0] == sentence]
        if nearest := near or (earlier if _CARRIES_ON.match(clause.casefold()) else []):
            owners[at] += max(1 - subjects[at].sum(), 0) * subjects[nearest[0]]
        owners[at] = np.maximum(owners[at], [person in named[at] for person in people])
    parts: dict[Person, str] = {}
    for at, who in zip(*np.nonzero(owners > 0.45), strict=True):
        parts[people[int(who)]] = f"{parts.get(people[int(who)], '')} {clauses[int(at)]}".strip()
    return Telling(clauses, {person: owners[:, at] for at, person in enumerate(people)}, parts)


def _brings_in(clause: str) -> bool:
    return bool(_BRINGS_IN.match(clause)) and not _OPENS_WITH_A_VERB.match(clause)


def _fit(encoder: Encoder, clause: str, person: Person) -> float:
    said, vector = words(clause), encoder.embed(clause)
    likeness = float(vector @ encoder.embed(person.name) + vector @ encoder.embed(f"{person.name}: {person.about}")) / 2
    by_word = max(max(person.sort_fit(word), any(is_near(word, own) for own in person.words)) for word in said)
    return likeness + 0.12 * by_word + 0.06 * min(len(stems(clause) & stems(person.about)), 2)


def _paired(fits: Vector) -> Vector:
    """Chances such that a clause brings in one person at most, and a person is brought in once (Sinkhorn)."""
    size = max(fits.shape)
    chances = np.ones((size, size), np.float32)
    chances[: len(fits), : fits.shape[1]] = np.exp(SHARPNESS * fits)
    for _ in range(20):
        chances /= chances.sum(axis=0)
        chances /= chances.sum(axis=1, keepdims=True)
    return chances[: len(fits), : fits.shape[1]]


def _subjects(clause: str, named: Sequence[Person]) -> list[Person]:
    """A friend who is named late in a clause is having something done to them."""
    return [person for person in named if not person.is_friend or words(clause)[0] in person.words]


def _named_in(said: Sequence[str], people: Sequence[Person]) -> list[Person]:
    places = {p: {at for at, word in enumerate(said) if word in p.words} for p in people}
    best = [p for p, own in places.items() if own and not any(own < other for other in places.values())]
    alike = [[other for other in best if places[other] == places[person]] for person in best]
    # Of those who share the word, it is the one who has no other name.
    whole = [p for p, same in zip(best, alike, strict=True) if len(same) == 1 or len(places[p]) >= len(p.words)]
    return sorted(whole, key=lambda person: min(places[person]))
