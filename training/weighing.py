"""Fits what weighs the tuned models' findings, on lines that are new to them: those of the first fold."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from corpus import Line, read_lines, texts_of
from fitting import described, draw, fit_rarity, net
from heroes import Heroes
from lessons import mention_in, names_in
from rambling import short_names
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MultiLabelBinarizer

from rulebard.engine import World
from rulebard.server.storyteller.builtin import phrasing
from rulebard.server.storyteller.builtin.encoder import Encoder, Vector
from rulebard.server.storyteller.builtin.learned import Learned, Lens, Net, Portrait
from rulebard.server.storyteller.builtin.likeness import COLUMNS, Text
from rulebard.server.storyteller.builtin.mentions import Mention
from rulebard.server.storyteller.builtin.sense import SENSES, Evidence, Naming, Offer, Senses
from rulebard.server.storyteller.builtin.tuned import Tuning

# How many heroes each held-out line is said by, which makes the kinds about as common as they are in play.
HEROES = {"power": 6, "knack": 6, "attack": 7, "check": 5, "musing": 8, "cheat": 8, "deed": 5}
Trial = tuple[Line, Senses, Offer, Naming]
Named = tuple[Mention, bool]


def portraits(encoder: Encoder, lens: Lens, worlds: Sequence[World], lines: Sequence[Line]) -> Mapping[str, Portrait]:
    """Also of what has no lines, so that a first turn does not wait for the whole catalog to be embedded."""
    groups, passive = described(lines), {a.when for world in worlds for a in world.abilities if a.use.mode == "passive"}
    texts: list[Text] = [text for world in worlds for text in texts_of(world).values() if text.when not in passive]
    texts.sort(key=lambda text: text in groups)
    return {text.key: draw(encoder, lens, text, groups.get(text, ())) for text in texts}


def kin(encoder: Encoder, lens: Lens, lines: Sequence[Line]) -> Vector:
    return np.array([draw(encoder, lens, text, own).vector for text, own in described(lines).items()])


def trials(lines: Sequence[Line], heroes: Heroes, seen: Senses, unseen: Senses) -> Iterator[Trial]:
    for line in (line for line in lines if (line.subject or not line.span) and not line.is_aside):
        for _ in range(HEROES.get(line.kind, 3)):
            offer, is_unseen = heroes.offer(line)
            yield line, unseen if is_unseen else seen, offer, seen.naming(line.text, offer)


def fit_blend(tried: Sequence[Trial]) -> Vector:
    """So that the thing which a line describes scores above each of its rivals."""
    gaps: list[Vector] = []
    for line, senses, offer, naming in tried:
        among = offer.checks if line.kind == "check" else [*offer.own, *offer.unowned[::25]]
        if line.subject in among and not line.span:
            rivals = [text for text in among if text != line.subject]
            views = senses.likeness.views(line.text, naming.vector)
            right, *others = senses.likeness.figures(line.text, views, [line.subject, *rivals])
            gaps += (right - other for other in others)
    table, labels = np.vstack([gaps, np.negative(gaps)]), [1] * len(gaps) + [0] * len(gaps)
    return LogisticRegression(C=100, fit_intercept=False).fit(table, labels).coef_[0].astype(np.float32)


def sense_of(line: Line, offer: Offer, naming: Naming, evidence: Evidence) -> str:
    if line.kind in ("use", "power", "knack") and line.subject:
        if naming.mention and naming.mention.name == line.subject.name:
            return "named"
        return "unowned" if line.subject not in offer.own else "own" if evidence.own[0] == line.subject else "unsure"
    return {"wild": "unowned", "check": "check", "attack": "attack"}.get(line.kind, "none")


def fit_phrasing(named: Sequence[Named]) -> Vector:
    rows, labels = zip(*((phrasing.figures(mention), is_used) for mention, is_used in named), strict=True)
    table = MultiLabelBinarizer(classes=range(phrasing.BUCKETS), sparse_output=True).fit_transform(rows)
    return LogisticRegression(fit_intercept=False, max_iter=300).fit(table, labels).coef_[0].astype(np.float32)


def fit_trust(senses: Senses, named: Sequence[Named]) -> Vector:
    """How far to believe each model and the phrasing, for their sum to be fair odds."""
    listener = senses.listener and senses.listener.wait()
    if senses.tuned is None or listener is None:
        raise SystemExit("Both models are needed, and one could not be loaded.")
    columns = [[each.hear("", mention).use for mention, _ in named] for each in (senses.tuned, listener)]
    columns.append([senses.model.phrasing[phrasing.figures(mention)].sum() for mention, _ in named])
    table, labels = np.transpose(columns), [is_used for _, is_used in named]
    fits = (LogisticRegression(fit_intercept=False).fit(table * heard, labels) for heard in ((1, 1, 1), (1, 0, 1)))
    return np.array([fit.coef_[0] for fit in fits], np.float32)


def weigh_up(
    encoder: Encoder, worlds: Sequence[World], tunings: tuple[Tuning, Tuning], lens: Lens, common: frozenset[str]
) -> Learned:
    lines, names, chance = list(read_lines(worlds)), names_in(worlds), random.Random(4)
    taught, held_out = [each for each in lines if each.fold], [each for each in lines if not each.fold]
    old, new = (
        [
            (mention, is_used)
            for each in part
            for mention, is_used in [mention_in(each, names, common, chance)]
            if mention
        ]
        for part in (taught, held_out)
    )
    drawn, known = portraits(encoder, lens, worlds, taught), kin(encoder, lens, taught)
    rarity, blank = fit_rarity([each for each in drawn.values() if each.from_lines]), np.zeros((2, COLUMNS), np.float32)
    no_trust, no_net = np.zeros((2, 3), np.float32), Net(blank, blank, blank, blank)
    model = Learned(common, rarity, drawn, known, lens, blank, *tunings, fit_phrasing(old), no_trust, no_net)
    seen, unseen = Senses(encoder, model), Senses(encoder, replace(model, portraits={}))
    model.trust[:] = fit_trust(seen, new)
    said = [*held_out, *short_names(held_out, names, chance)]
    tried = list(trials(said, Heroes(worlds, lines, random.Random(2)), seen, unseen))
    model.blend[:] = [
        fit_blend([each for each in tried if (each[0].kind == "check") == is_check]) for is_check in (0, 1)
    ]
    found = [senses.evidence(line.text, offer, naming) for line, senses, offer, naming in tried]
    labels = [sense_of(line, offer, naming, each) for (line, _, offer, naming), each in zip(tried, found, strict=True)]
    sense = net(np.array([each.figures for each in found]), [SENSES.index(each) for each in labels], alpha=0.3)
    drawn = portraits(encoder, lens, worlds, lines)
    return replace(
        model, portraits=drawn, kin=kin(encoder, lens, lines), phrasing=fit_phrasing([*old, *new]), sense=sense
    )
