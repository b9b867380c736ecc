"""Rebuilds what the built-in judge has learned, from the lines and scenes here. It never reads `cases/`."""

import random
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from corpus import FOLDS, HERE, Line, read_lines, read_scenes
from fitting import common_words, fit_parts, net
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from rulebard.engine import World
from rulebard.server.library import load_world
from rulebard.server.storyteller.builtin import learned, pointing
from rulebard.server.storyteller.builtin.encoder import Encoder, Vector
from rulebard.server.storyteller.builtin.learned import Learned, Net
from rulebard.server.storyteller.builtin.likeness import Text
from rulebard.server.storyteller.builtin.sense import SENSES, Evidence, Offer, Senses

OWNED = 0.82  # the share of powers in a line that the hero has
# How many heroes each line is said by, which makes the kinds about as common as they are in play.
HEROES = {"attack": 5, "check": 3, "talk": 4, "deed": 4, "musing": 5, "cheat": 4, "wild": 2, "power": 2, "knack": 2}
Trial = tuple[Line, Senses, Offer]


class Heroes:
    """Makes up a hero for a line: in the world that the lines were written for, or in one never seen."""

    def __init__(self, world: World, lines: Sequence[Line], chance: random.Random) -> None:
        usable = [each for each in world.abilities if each.use.mode != "passive" and each.learned != "granted"]
        self.lists = {Text(each.name, each.when, each.description): each.lists for each in usable}
        self.everyones = [text for text, each in zip(self.lists, usable, strict=True) if each.id in world.system.powers.common]
        self.checks = [Text(each.name, each.when) for each in world.system.checks if each.kind == "skill"]
        self.written = Counter(line.subject for line in lines if line.subject and not line.span)
        self.knacks = list(dict.fromkeys(line.subject for line in lines if line.kind == "knack" and line.subject))
        self.chance = chance

    def offer(self, line: Line, is_unseen: bool) -> Offer:
        chance, power = self.chance, line.subject if line.kind != "check" else None
        if is_unseen:
            catalog = [*chance.sample(self.knacks, 50), *chance.sample(list(self.lists), 12)]
            own = chance.sample(catalog, chance.randint(6, 12))
        else:
            calling = chance.choice(self.lists.get(power or self.checks[0]) or chance.choice([*filter(None, self.lists.values())]))
            pool, catalog = [text for text, lists in self.lists.items() if calling in lists], list(self.lists)
            weights = [(self.written[text] + 2) ** 2 for text in pool]
            own = [*chance.choices(pool, weights, k=chance.randint(8, 16)), *self.everyones]
        own = [text for text in own if text != power]
        if power:
            catalog.append(power)
            own += [power] * (chance.random() < OWNED)
        return Offer(list(dict.fromkeys(own)), [text for text in dict.fromkeys(catalog) if text not in own], self.checks)


def trials(encoder: Encoder, lines: Sequence[Line], heroes: Heroes, models: Sequence[Learned]) -> Iterator[Trial]:
    seen = [Senses(encoder, model) for model in models]
    unseen = [Senses(encoder, replace(model, portraits={})) for model in models]
    for line in (line for line in lines if line.subject or not line.span):
        for _ in range(HEROES.get(line.kind, 1)):
            is_unseen = heroes.chance.random() < {"knack": 0.85, "attack": 0.2}.get(line.kind, 0.25)
            yield line, (unseen if is_unseen else seen)[line.fold], heroes.offer(line, is_unseen)


def fit_blend(tried: Sequence[Trial]) -> Vector:
    """So that the thing which a line describes scores above each of its rivals."""
    gaps: list[Vector] = []
    for line, senses, offer in tried:
        if line.subject in offer.own and not line.span:
            rivals = [text for text in (*offer.own, *offer.unowned[::25]) if text != line.subject]
            right, *others = senses.likeness.figures(line.text, [line.subject, *rivals])
            gaps += (right - other for other in others)
    table = np.array(gaps)
    fit = LogisticRegression(C=100, fit_intercept=False).fit(np.vstack([table, -table]), [1] * len(table) + [0] * len(table))
    return fit.coef_[0].astype(np.float32)


def sense_of(line: Line, offer: Offer, evidence: Evidence) -> str:
    named = evidence.mention.name if evidence.mention else None
    if line.kind in ("use", "power", "knack") and line.subject:
        if named == line.subject.name:
            return "named"
        return "unowned" if line.subject not in offer.own else "own" if evidence.own[0] == line.subject else "unsure"
    return {"wild": "unowned", "check": "check", "attack": "attack"}.get(line.kind, "none")


def fit_target(encoder: Encoder) -> Net:
    rows, labels = list[Vector](), list[bool]()
    for each in read_scenes():
        rows += [*pointing.figures(encoder, each.text, each.told, each.people, each.aim)]
        labels += (person.name in each.targets for person in each.people if person.is_friend == (each.aim == "ally"))
    return net(np.array(rows), labels, alpha=1, count=8)


def train(encoder: Encoder) -> Learned:
    chance, world = random.Random(0), load_world(HERE.parent / "worlds/classic-d20")
    lines = list(read_lines(world, chance))
    heroes, common = Heroes(world, lines, chance), common_words(lines)
    catalog = [Text(each.name, each.when, each.description) for each in world.abilities if each.use.mode != "passive"]
    catalog += heroes.checks
    # The nets must learn how sure the other parts are of lines that are new to them.
    models = [fit_parts(encoder, [each for each in lines if each.fold != n], catalog, common) for n in range(FOLDS)]
    blend = fit_blend(list(trials(encoder, lines, heroes, models)))
    tried = list(trials(encoder, lines, heroes, [replace(model, blend=blend) for model in models]))
    found = [senses.evidence(line.text, offer) for line, senses, offer in tried]
    labels = [SENSES.index(sense_of(line, offer, each)) for (line, _, offer), each in zip(tried, found, strict=True)]
    sense = net(np.array([each.figures for each in found]), labels, alpha=0.03)
    return replace(fit_parts(encoder, lines, catalog, common), blend=blend, sense=sense, target=fit_target(encoder))


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)  # stopping early is meant
    encoder = Encoder()
    if encoder.load() is None:
        raise SystemExit(f"The encoder is needed, but {encoder.trouble}.")
    encoder.embed = cache(encoder.embed)
    train(encoder).save(Path(learned.__file__).with_name(learned.FILE))
