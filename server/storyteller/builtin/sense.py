"""Weighing all that a line could be against each other: a named use, a described one, a check, a blow, or talk."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from . import mentions
from .encoder import Encoder, Vector
from .learned import Learned, softmax
from .likeness import Likeness, Text
from .mentions import Mention, grams, roles, tokens
from .wording import stems

# “unsure” is one of their own abilities, but not the one that is most like the line.
SENSES = ("named", "own", "unowned", "check", "attack", "none", "unsure")


@dataclass(frozen=True)
class Offer:
    own: Sequence[Text]
    unowned: Sequence[Text]
    checks: Sequence[Text]


@dataclass(frozen=True)
class Evidence:
    mention: Mention | None  # the one that is likeliest to be a use
    use: float  # how likely, from the words around it alone
    own: list[Text]  # the likest first
    unowned: Text | None
    checks: list[Text]
    figures: Vector


def line_terms(line: str) -> set[str]:
    said = ["^", *tokens(line), "$"]
    return grams("", said, 2) | grams("roles", roles(said), 3) | {" ".join(said[:4])} | {f"stem {each}" for each in stems(line)}


class Senses:
    def __init__(self, encoder: Encoder, model: Learned) -> None:
        self.encoder, self.model, self.likeness = encoder, model, Likeness(encoder, model)

    def chances(self, evidence: Evidence) -> dict[str, float]:
        return dict(zip(SENSES, map(float, softmax(self.model.sense.logits(evidence.figures))), strict=True))

    def named(self, line: str, offer: Offer) -> list[tuple[float, Mention]]:
        """Each name in the line with the log odds that it is being used, the likeliest first."""
        own, common = [text.name for text in offer.own], self.model.common
        found = mentions.find(line, own, tuple(text.name for text in offer.unowned), common)
        odds = (self.model.use.logits(each.terms(common), self.encoder.embed(each.sentence))[0] for each in found)
        return sorted(zip(map(float, odds), found, strict=True), key=lambda pair: -pair[0] - (pair[1].name in own))

    def evidence(self, line: str, offer: Offer) -> Evidence:
        groups = (offer.own, offer.unowned, offer.checks)
        rows = [self.likeness.figures(line, texts) for texts in groups]
        scores = [each @ self.model.blend for each in rows]
        orders = [np.argsort(-each, kind="stable") for each in scores]
        figures: list[float] = []
        for row, score, order in zip(rows, scores, orders, strict=True):
            best = [*score[order[:2]], 0, 0]
            figures += [*(row[order[0]] if len(order) else [0] * 5), best[0], best[0] - best[1]]
        own, unowned, checks = ([texts[at] for at in order[:20]] for texts, order in zip(groups, orders, strict=True))

        odds, mention = next(iter(self.named(line, offer)), (0.0, None))
        if mention is None:
            figures += [0] * 9
        else:
            names = [text.name for text in (*offer.own, *offer.unowned)]
            at, use = names.index(mention.name), 1 / (1 + math.exp(-odds))
            everyday, score = mention.is_everyday(self.model.common), np.concatenate(scores[:2])[at]
            is_likest = bool(own) and own[0].name == mention.name
            figures += [1, odds, use, use * everyday, at < len(offer.own), everyday, mention.exact, is_likest, score]
        kinds = softmax(self.model.kind.logits(line_terms(line), self.encoder.embed(line)))
        figures += [*kinds, *np.log(kinds + 1e-3), math.log(1 + len(line.split())), math.log(1 + len(offer.unowned))]
        use = 1 / (1 + math.exp(-odds)) if mention else 0
        return Evidence(mention, use, own, next(iter(unowned), None), checks, np.array(figures, np.float32))
