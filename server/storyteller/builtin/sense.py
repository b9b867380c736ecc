"""Weighing all that a line could be against each other: a named use, a described one, a check, a blow, or talk."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from ..aiming import words
from . import mentions, phrasing
from .encoder import WIDTH, Encoder, Vector, dots
from .learned import Learned, softmax
from .likeness import COLUMNS, Likeness, Text
from .mentions import Mention
from .tuned import Passage, Tokenize, Tuned
from .wording import declares, holds_back, is_question

OWN_FIRST = 0.1
# The outputs of the “kind” head: these, the ways of only talking about a power, and last an everyday word.
LINE_KINDS = ("power", "knack", "wild", "check", "attack", "talk", "deed", "musing", "cheat", "use")
# “unsure” is one of their own abilities, but not the one that is most like the line.
SENSES = ("named", "own", "unowned", "check", "attack", "none", "unsure")


@dataclass(frozen=True)
class Offer:
    own: Sequence[Text]
    unowned: Sequence[Text]
    checks: Sequence[Text]


@dataclass(frozen=True)
class Naming:
    mention: Mention | None  # the name that is likeliest to be a use
    use: float  # how likely, from the words around it alone
    vector: Vector  # of the line
    uses: Mapping[str, float] = field(default_factory=dict[str, float])  # how likely, for each name in it


@dataclass(frozen=True)
class Evidence:
    own: list[Text]  # the likest first
    unowned: Text | None
    checks: list[Text]
    figures: Vector


def line_passage(tokenize: Tokenize, line: str, mention: Mention | None) -> Passage:
    if mention is None:
        tokens = tokenize(line)
        return Passage(tokens, [0] * len(tokens))
    opening, *before, closing = tokenize(mention.before[-300:])
    before, said, after = [opening, *before[-60:]], tokenize(mention.said)[1:-1], tokenize(mention.after)[1:-1][:50]
    return Passage([*before, *said, *after, closing], [0] * len(before) + [1] * len(said) + [0] * (len(after) + 1))


def chance_of(odds: float) -> float:
    return 0.5 + math.tanh(odds / 2) / 2


class Senses:
    def __init__(self, encoder: Encoder, model: Learned) -> None:
        self.encoder, self.model, self.likeness = encoder, model, Likeness(encoder, model)
        self.tuned, self.second = (Tuned(each) if encoder.load() else None for each in (model.tuning, model.naming))
        self._read = lru_cache(maxsize=256)(self._read_line)
        self.talk_of = lru_cache(maxsize=16)(self._talk_of)  # one reading asks twice

    def naming(self, line: str, offer: Offer) -> Naming:
        own = [text.name for text in offer.own]
        found = mentions.find(line, own, tuple(text.name for text in offer.unowned), self.model.common)
        readings = [self._read(line, each) for each in found or [None]]
        readings.sort(key=lambda each: each.use + OWN_FIRST * bool(each.mention and each.mention.name in own))
        return replace(readings[-1], uses={each.mention.name: each.use for each in readings if each.mention})

    def _read_line(self, line: str, mention: Mention | None) -> Naming:
        if self.tuned is None or self.second is None:  # all that is left is “I cast X”
            before = words(mention.before) if mention else []
            is_used = declares(before) and not holds_back(before) and not is_question(line)
            return Naming(mention, float(is_used), np.zeros(WIDTH, np.float32))
        passage = line_passage(self.tuned.tokenize, line, mention)
        whole, name = self.tuned.read(passage)
        if mention is None:
            return Naming(None, 0, whole)
        odds = self.model.tuning.head("use", name)[0] + self.model.phrasing[phrasing.figures(mention)].sum()
        odds += self.model.naming.head("use", self.second.read(passage)[1])[0]
        return Naming(mention, chance_of(odds), whole)

    def _talk_of(self, line: str, name: str) -> float:
        """The chance that a line with a word of this name only asks about it, plans it, recalls it or refuses it."""
        if self.second is None or (part := mentions.part_of(line, name)) is None:
            return 0
        whole, _ = self.second.read(line_passage(self.second.tokenize, line, part))
        return float(softmax(self.model.naming.head("kind", whole))[len(LINE_KINDS) : -1].sum())

    def evidence(self, line: str, offer: Offer, naming: Naming) -> Evidence:
        groups, mention, use = (offer.own, offer.unowned, offer.checks), naming.mention, naming.use
        views = self.likeness.views(line, naming.vector)
        rows = [self.likeness.figures(line, views, texts) for texts in groups]
        scores = [each @ blend for each, blend in zip(rows, self.model.blend[[0, 0, 1]], strict=True)]
        orders = [np.argsort(-each, kind="stable") for each in scores]
        figures: list[float] = [dots(self.model.kin, views[0]).max()]
        for row, score, order in zip(rows, scores, orders, strict=True):
            best = [*score[order[:2]], 0, 0]
            figures += [*(row[order[0]] if len(order) else [0] * COLUMNS), best[0], best[0] - best[1]]
        likest = zip(groups, orders, strict=True)
        own, unowned, checks = ([texts[int(at)] for at in order[:20]] for texts, order in likest)
        if mention is None:
            figures += [0] * 8
        else:
            at = [text.name for text in (*offer.own, *offer.unowned)].index(mention.name)
            everyday, score = mention.is_everyday(self.model.common), np.concatenate(scores[:2])[at]
            is_likest = bool(own) and own[0].name == mention.name
            figures += [1, use, math.log(use + 0.01), at < len(offer.own), everyday, mention.exact, is_likest, score]
        kinds = softmax(self.model.tuning.head("kind", naming.vector))
        figures += [*kinds, *np.log(kinds + 0.01), math.log(1 + len(line.split())), math.log(1 + len(offer.unowned))]
        return Evidence(own, next(iter(unowned), None), checks, np.array(figures, np.float32))

    def chances(self, evidence: Evidence) -> dict[str, float]:
        if self.tuned is None:
            return {sense: float(sense == "none") for sense in SENSES}
        return dict(zip(SENSES, map(float, softmax(self.model.sense.logits(evidence.figures))), strict=True))
