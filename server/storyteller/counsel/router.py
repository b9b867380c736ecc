"""The built-in way to pick a look-up: by a question's telling words, what it names, and what it is most like."""

import re
from collections.abc import Collection
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ...views.rulebook import Kind, Rule
from ..aiming import words
from ..builtin.encoder import Encoder
from ..builtin.learned import learned
from ..builtin.wording import is_question
from .naming import Naming
from .phrasings import CUES, EXAMPLES, SMALL_TALK
from .queries import Look

CUE, FIT, LEAST, CLOSE = 0.3, 0.12, 0.33, 0.15
# What a look-up has to be about, if the question names anything.
_TAKES: dict[Look, tuple[Kind, ...]] = {
    "learn": ("ability",),
    "give": ("gear",),
    "raise": ("number", "check"),
    "mend": ("track",),
    "number": ("number", "check", "track", "ability", "gear"),
}
_ASKS_WHAT = re.compile(r"whats? (?:is |are )?an? ")
_FOLLOWS_ON = re.compile(r"^(?:and|(?:and )?(?:what|how) about)\b")


def route(encoder: Encoder, naming: Naming, question: str, looks: Collection[Look], last: Look | None) -> list[Look]:
    """The likeliest look-up, if there is one, and any that comes close. `last` is the one before this."""
    named = naming.mentioned(question)[:3]
    plain = _respelt(question, {word for _, said in named for word in words(said)})
    if last in ("odds", "rule", "number", "why") and named and _FOLLOWS_ON.match(plain) and len(plain.split()) <= 6:
        return [last]
    subject, masked = next((rule for rule, _ in named), None), plain
    for said in [said for rule, said in named if rule.kind not in ("topic", "calling")][:1]:
        masked = masked.replace(" ".join(words(said)), "X")

    def score(look: Look) -> float:
        likeness = max(max(encoder.similarities(text, EXAMPLES[look])) for text in {plain, masked})
        return likeness + CUE * bool(re.search(CUES[look], plain)) + _fit(look, subject, [rule for rule, _ in named])

    scores: dict[Look, float] = {look: score(look) for look in looks}
    best, second, *_ = sorted(scores, key=lambda look: -scores[look])
    small_talk = max(encoder.similarities(plain, SMALL_TALK))
    if scores[best] >= max(CUE if encoder.trouble else LEAST, small_talk):
        return [best, second] if scores[best] - scores[second] < CLOSE else [best]
    if named or _ASKS_WHAT.match(plain):
        return ["rule"]
    # A question that is about no rule is most often about the story.
    return ["history"] if is_question(question) and small_talk < LEAST + CLOSE else []


def _fit(look: Look, subject: Rule | None, named: list[Rule]) -> float:
    if look in _TAKES and any(rule.kind != "topic" for rule in named):
        return FIT / 2 if any(rule.kind in _TAKES[look] for rule in named) else -2 * FIT
    if look == "rule":
        return -FIT / 2 if subject is None else FIT * (subject.kind not in ("track", "calling"))
    if look == "encounter":
        return FIT * any(rule.kind == "creature" for rule in named)
    return -FIT * (1 + (subject is None)) if look in ("give", "raise") else 0


def _respelt(question: str, names: Collection[str]) -> str:
    """In lower case, with each stray word that is a slip away from a telling one put right."""
    common, known = learned().common, _vocabulary()

    def mend(word: str) -> str:
        if word in common or word in known or word in names or len(word) < 3 or not word.isalpha():
            return word
        near = [each for each in known if each[0] == word[0]]
        best = process.extractOne(word, near, scorer=OSA.distance, score_cutoff=1 + (len(word) > 7))
        return best[0] if best else word

    signs = re.sub(r"(?<!\w)[-−](?=\d)", " minus ", re.sub(r"\+(?=\d)", " plus ", question.replace("%", " percent ")))
    return " ".join(map(mend, words(signs)))


@cache
def _vocabulary() -> dict[str, None]:
    """The commonest first, which so wins a tie."""
    said = [word for examples in EXAMPLES.values() for example in examples for word in words(example)]
    said += re.findall(r"(?<!\\)\b[a-z]{4,}\b(?![\\?\[])", " ".join(CUES.values()))
    return dict.fromkeys(sorted(said, key=lambda word: -said.count(word)))
