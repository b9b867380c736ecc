"""A small net that reads along a line once for each person, to tell whether it is aimed at them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from .encoder import Vector
from .matching import Matching

SPAN = 5  # words that each layer sees at once
LAYERS = 2


@dataclass(frozen=True)
class Odds:
    """In logs."""

    alone: Vector  # of each person against nobody, if one is meant
    among: Vector  # of each being among those meant, if several are
    several: float


@dataclass(frozen=True)
class Pointer:
    counting: Vector  # the weights of `counting.figures`: for several, and for the speaker
    weights: Mapping[str, Vector]  # of a few nets, stacked, whose mean is taken

    def odds(self, found: Matching, table: Vector) -> Odds:
        count = len(self.weights["words"])
        alone, among, several = np.mean([self._one(at, found, table) for at in range(count)], axis=0).T
        return Odds(alone, among, float(several.mean()))

    def _one(self, number: int, found: Matching, table: Vector) -> Vector:
        own = {name: each[number] for name, each in self.weights.items()}

        def through(name: str, x: Vector) -> Vector:
            return x @ own[name][:-1] + own[name][-1]

        word = np.hstack([own["words"][found.buckets], through("meaning", found.vectors)])
        x = np.maximum(through("fits", found.fits) + through("word", word), 0)
        for layer in range(LAYERS):
            padded = np.pad(x, ((0, 0), (SPAN // 2, SPAN // 2), (0, 0)))
            near = np.concatenate([padded[:, at : at + x.shape[1]] for at in range(SPAN)], axis=2)
            x = x + np.maximum(through(f"layer {layer}", near), 0)
        each = np.maximum(through("whole", np.hstack([x.max(axis=1), table])), 0)
        beside = np.hstack([each, np.tile(each.mean(axis=0), (len(each), 1))])
        return through("out", np.hstack([each, np.maximum(through("beside", beside), 0)]))
