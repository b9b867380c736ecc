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
from .listener import listener_with
from .mentions import Mention
from .tuned import Tuned, tuned_encoder
from .wording import declares, holds_back, is_question, only_casts

OWN_FIRST = 0.1
OUTRIGHT = 0.95
LINE_KINDS = ("power", "knack", "wild", "check", "attack", "talk", "deed", "musing", "cheat", "use")
TALK_OF_IT = ("ask", "plan", "recall", "state", "other", "refuse", "word")  # the last is only an everyday word
KINDS = (*LINE_KINDS, *TALK_OF_IT)  # the outputs of a “kind” head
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
    kinds: Vector  # the chance of each thing that the line may do
    uses: Mapping[str, float] = field(default_factory=dict[str, float])  # how likely, for each name in it


@dataclass(frozen=True)
class Evidence:
    own: list[Text]  # the likest first
    unowned: Text | None
    checks: list[Text]
    figures: Vector


def chance_of(odds: float) -> float:
    return 0.5 + math.tanh(odds / 2) / 2


class Senses:
    def __init__(self, encoder: Encoder, model: Learned) -> None:
        self.encoder, self.model, self.likeness = encoder, model, Likeness(encoder, model)
        self.tuned = tuned_encoder(model.tuning) if encoder.load() else None
        self.listener = listener_with(model.listening) if self.tuned else None
        self._read = lru_cache(maxsize=256)(self._read_line)

    def hear(self, line: str, mention: Mention | None) -> Naming:
        return self._read(line, mention, self.listener and self.listener.load())

    def naming(self, line: str, offer: Offer) -> Naming:
        own = [text.name for text in offer.own]
        found = mentions.find(line, own, tuple(text.name for text in offer.unowned), self.model.common)
        readings = [self.hear(line, each) for each in found or [None]]
        readings.sort(key=lambda each: each.use + OWN_FIRST * bool(each.mention and each.mention.name in own))
        return replace(readings[-1], uses={each.mention.name: each.use for each in readings if each.mention})

    def _read_line(self, line: str, mention: Mention | None, listener: Tuned | None) -> Naming:
        if self.tuned is None:  # all that is left is “I cast X”
            before = words(mention.before) if mention else []
            is_used = declares(before) and not holds_back(before) and not is_question(line)
            return Naming(mention, float(is_used), np.zeros(WIDTH, np.float32), np.zeros(len(KINDS), np.float32))
        first = self.tuned.hear(line, mention)
        second = listener.hear(line, mention) if listener else first
        kinds = softmax((first.kinds + second.kinds) / np.float32(2))
        if mention is None:
            return Naming(None, 0, first.vector, kinds)
        opinions = first.use, second.use, self.model.phrasing[phrasing.figures(mention)].sum()
        use = chance_of(self.model.trust[int(listener is None)] @ opinions)
        return Naming(mention, max(use, OUTRIGHT * only_casts(mention.before, mention.after)), first.vector, kinds)

    def talk_of(self, line: str, name: str) -> float:
        """The chance that a line with a word of this name only asks about it, plans it, recalls it or refuses it."""
        part = mentions.part_of(line, name)
        return float(self.hear(line, part).kinds[len(LINE_KINDS) : -1].sum()) if part else 0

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
        kinds = naming.kinds
        figures += [*kinds, *np.log(kinds + 0.01), math.log(1 + len(line.split())), math.log(1 + len(offer.unowned))]
        return Evidence(own, next(iter(unowned), None), checks, np.array(figures, np.float32))

    def chances(self, evidence: Evidence) -> dict[str, float]:
        if self.tuned is None:
            return {sense: float(sense == "none") for sense in SENSES}
        return dict(zip(SENSES, map(float, softmax(self.model.sense.logits(evidence.figures))), strict=True))
