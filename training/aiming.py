"""Fits what finds a line's targets: first how many are meant, then which."""

import random
from dataclasses import replace

import numpy as np
from corpus import Aiming, read_scenes
from fitting import net
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from rulebard.server.storyteller.builtin import counting, pointing
from rulebard.server.storyteller.builtin.encoder import Encoder, Vector
from rulebard.server.storyteller.builtin.learned import Net

SWAPPED = 0.25  # an area can be meant for one foe, and darts or rays for several


def side_of(scene: Aiming) -> list[pointing.Person]:
    return [person for person in scene.people if person.is_friend == (scene.aim == "ally")]


def fit_aiming(encoder: Encoder) -> tuple[Net, Vector]:
    chance, scenes = random.Random(3), [scene for scene in read_scenes() if len(side_of(scene)) > 1]
    swapped = [replace(s, aim="one" if s.aim == "area" else "area") for s in scenes if s.aim != "ally"]
    scenes += chance.sample(swapped, int(len(swapped) * SWAPPED))
    tables = [pointing.figures(encoder, s.text, s.told, s.people, s.aim) for s in scenes]
    wording = csr_array(
        np.array([counting.figures(encoder, s.text, s.people, t) for s, t in zip(scenes, tables, strict=True)])
    )
    several, own = [len(s.targets) > 1 for s in scenes], ["me" in s.targets for s in scenes]
    linear = LogisticRegression(max_iter=500, fit_intercept=False)
    own_odds = cross_val_predict(linear, wording, own, method="decision_function")
    rows = [
        counting.given(tables[at], side_of(scene), is_several=several[at], own_odds=own_odds[at])
        for at, scene in enumerate(scenes)
    ]
    labels = [person.name in scene.targets for scene in scenes for person in side_of(scene)]
    weights = np.array([linear.fit(wording, each).coef_[0] for each in (several, own)], np.float32).T
    return net(np.vstack(rows), labels, alpha=0.5, count=8), weights
