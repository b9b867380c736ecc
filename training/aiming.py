"""Fits what finds a line's targets: how many are meant, and which."""

import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from corpus import Aiming, read_scenes
from pointer_fitting import Example, fit_nets
from scipy.sparse import csr_array, vstack
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from staging import furnished, patterned

from rulebard.engine import World
from rulebard.server.storyteller.builtin import counting, mentions, pointing
from rulebard.server.storyteller.builtin.encoder import Encoder, Vector
from rulebard.server.storyteller.builtin.matching import matching, without_power
from rulebard.server.storyteller.builtin.pointer import Pointer
from rulebard.server.storyteller.builtin.telling import telling

SWAPPED = 0.25  # an area can be meant for one foe, and darts or rays for several


def all_scenes(world: World, common: frozenset[str]) -> list[Aiming]:
    chance, spells = random.Random(3), tuple(each.name for each in world.abilities if each.kind == "Spell")

    def as_read(scene: Aiming) -> Aiming:
        found = [each for each in mentions.find(scene.text, (), spells, common) if each.exact and scene.aim != "ally"]
        # An everyday word is seldom the spell unless the line opens with it, or casts it.
        used = (
            e for e in found if not e.is_everyday(common) or e.before.casefold().split()[-1:] in ([], ["i"], ["cast"])
        )
        return replace(scene, text=without_power(scene.text, next(used, None)))

    scenes = [as_read(scene) for scene in read_scenes(world.bestiary) if len(scene.side) > 1]
    swapped = [replace(s, aim="one" if s.aim == "area" else "area") for s in scenes if s.aim != "ally"]
    made = [*patterned(scenes, chance), *furnished(scenes, chance)]
    return [*scenes, *chance.sample(swapped, int(len(swapped) * SWAPPED)), *made]


def examples(encoder: Encoder, scenes: Sequence[Aiming]) -> tuple[list[Example], Vector]:
    """And the weights for counting. What an example is told of the count comes from other scenes than its own."""
    tellings = {key: telling(encoder, *key) for key in dict.fromkeys((s.told, s.people) for s in scenes)}
    tables = [pointing.figures(encoder, s.text, tellings[s.told, s.people], s.people, s.aim) for s in scenes]
    rows = (counting.figures(encoder, s.text, s.people, table) for s, table in zip(scenes, tables, strict=True))
    wording, folds = vstack([csr_array(row[None]) for row in rows]), PredefinedSplit([s.fold for s in scenes])
    counts = [len(s.targets) > 1 for s in scenes], ["me" in s.targets for s in scenes]
    linear = LogisticRegression(max_iter=500, fit_intercept=False)
    odds = np.array([cross_val_predict(linear, wording, e, cv=folds, method="decision_function") for e in counts]).T
    found = [
        Example(
            matching(encoder, scene.text, tellings[scene.told, scene.people], scene.people, scene.side),
            counting.given(table, scene.side, own),
            [person.name in scene.targets for person in scene.side],
        )
        for scene, table, own in zip(scenes, tables, odds, strict=True)
    ]
    return found, np.array([linear.fit(wording, each).coef_[0] for each in counts], np.float32).T


def fit_aiming(encoder: Encoder, world: World, common: frozenset[str]) -> Pointer:
    found, weights = examples(encoder, all_scenes(world, common))
    return Pointer(weights, fit_nets(found))
