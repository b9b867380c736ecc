"""What teaches the use of a name, and the encoder, for which it is dealt afresh at each pass."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from corpus import KINDS, Line
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MultiLabelBinarizer
from tuning import Lesson

from rulebard.server.storyteller.builtin import mentions, phrasing
from rulebard.server.storyteller.builtin.encoder import Vector
from rulebard.server.storyteller.builtin.likeness import Text
from rulebard.server.storyteller.builtin.tuned import Tokenize, line_passage

# There are far more described powers than the encoder needs in one pass.
SHARES = {"power": 0.4, "knack": 0.7, "check": 0.7}
TERSE = 40  # characters. Such lines are few, and most of what players type
CHATTER = 0.12  # how often something else is said before a line, or after it


def mention_in(
    line: Line, names: tuple[str, ...], common: frozenset[str], chance: random.Random
) -> tuple[mentions.Mention | None, bool]:
    """And whether it is a use. A name that turns up by chance in a line about something else is a lesson too."""
    if line.span:
        start, end = line.span
        return mentions.Mention("", line.text[:start], line.text[start:end], line.text[end:]), line.kind == "use"
    found = mentions.find(line.text, (), names, common)
    mention = chance.choice(found) if found else None
    return mention, bool(mention and line.subject and line.kind != "check" and mention.name == line.subject.name)


def fit_phrasing(lines: Sequence[Line], common: frozenset[str]) -> Vector:
    names, chance = tuple({line.subject.name: 0 for line in lines if line.subject}), random.Random(4)
    found = (mention_in(line, names, common, chance) for line in lines)
    rows, labels = zip(*((phrasing.figures(mention), is_used) for mention, is_used in found if mention), strict=True)
    table = MultiLabelBinarizer(classes=range(phrasing.BUCKETS), sparse_output=True).fit_transform(rows)
    return LogisticRegression(fit_intercept=False, max_iter=300).fit(table, labels).coef_[0].astype(np.float32)


def line_lessons(
    tokenize: Tokenize, lines: Sequence[Line], texts: Sequence[Text], common: frozenset[str], chance: random.Random
) -> Iterator[Lesson]:
    places, names = {text: at for at, text in enumerate(texts)}, tuple(text.name for text in texts)
    chatter = [line.text for line in lines if line.kind in ("talk", "deed") and len(line.text) < 70]
    for line in (each for each in lines if chance.random() < SHARES.get(each.kind, 1) or len(each.text) < TERSE):
        mention, is_used = mention_in(line, names, common, chance)
        if mention and line.span:
            before = f"{chance.choice(chatter)} " * (chance.random() < CHATTER) + mention.before
            after = f" {chance.choice(chatter)}" * (chance.random() < CHATTER and line.text[-1] in ".!?")
            mention = replace(mention, before=before, after=mention.after + after)
        portrait = places[line.subject] if line.subject and not line.span else None
        passage = line_passage(tokenize, line.text, mention)
        yield Lesson(passage, is_used, KINDS.index(line.kind), portrait)
