"""What the built-in judge has learned from written lines. `scripts/train` makes the files."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from .encoder import Vector
from .pointer import Pointer
from .tuned import Tuning

READING, AIMING = "reading.npz", "aiming.npz"
_STEPS = 400  # to a unit, where a portrait is stored in bytes


def softmax(logits: Vector) -> Vector:
    raised = np.exp(logits - logits.max())
    return raised / raised.sum()


@dataclass(frozen=True)
class Net:
    """One hidden layer, over a few figures."""

    inner: Vector
    inner_bias: Vector
    outer: Vector
    outer_bias: Vector

    def logits(self, figures: Vector) -> Vector:
        return np.maximum(figures @ self.inner + self.inner_bias, 0) @ self.outer + self.outer_bias


@dataclass(frozen=True)
class Portrait:
    """What lines that mean one thing are like: their direction through the lens, and their words."""

    vector: Vector
    counts: Mapping[str, int]
    from_lines: bool  # or else only from its name, `when` and description


@dataclass(frozen=True)
class Lens:
    """Shrinks the ways in which lines that mean the same thing differ, such as whom they are aimed at."""

    matrix: Vector
    line_centre: Vector
    text_centre: Vector


@dataclass(frozen=True)
class Learned:
    common: frozenset[str]  # everyday words
    rarity: Mapping[str, float]  # of each stem
    portraits: Mapping[str, Portrait]  # by a digest of the `when`
    kin: Vector  # the direction of all that lines were written for, in any world or in none
    lens: Lens
    blend: Vector  # the weights of `Likeness.figures`: a row for powers, and one for checks
    tuning: Tuning
    listening: Tuning
    phrasing: Vector  # the weight of each of its buckets
    trust: Vector  # in the encoder, the listener and the phrasing. The second row is for when there is no listener
    sense: Net

    def save(self, path: Path) -> None:
        parts = {"lens": vars(self.lens), "sense": vars(self.sense)}
        parts |= {"tuning": dict(self.tuning.weights), "listening": dict(self.listening.weights)}
        arrays: dict[str, Any] = {
            f"{name}:{key}": each.astype(np.float16) for name, part in parts.items() for key, each in part.items()
        }
        words = {
            "common": sorted(self.common),
            "rarity": {stem: round(value, 2) for stem, value in sorted(self.rarity.items())},
            "portraits": {key: (each.counts, each.from_lines) for key, each in self.portraits.items()},
        }
        arrays["portraits"] = np.array([np.round(each.vector * _STEPS) for each in self.portraits.values()], np.int8)
        arrays["kin"] = np.round(self.kin * _STEPS).astype(np.int8)
        arrays["phrasing"] = self.phrasing.astype(np.float16)
        arrays |= {"blend": self.blend, "trust": self.trust}
        np.savez_compressed(path, words=np.frombuffer(json.dumps(words).encode(), np.uint8), **arrays)


@cache
def learned() -> Learned:
    with files(__package__ or "").joinpath(READING).open("rb") as file, np.load(file) as stored:
        words = json.loads(stored["words"].tobytes())
        arrays: dict[str, Vector] = {key: stored[key].astype(np.float32) for key in stored.files if key != "words"}

    def part(name: str) -> dict[str, Vector]:
        return {key.partition(":")[2]: each for key, each in arrays.items() if key.startswith(f"{name}:")}

    portraits = zip(words["portraits"].items(), arrays["portraits"] / _STEPS, strict=True)
    return Learned(
        common=frozenset(words["common"]),
        rarity=words["rarity"],
        portraits={key: Portrait(vector, *rest) for (key, rest), vector in portraits},
        kin=arrays["kin"] / np.float32(_STEPS),
        lens=Lens(**part("lens")),
        blend=arrays["blend"],
        tuning=Tuning(part("tuning")),
        listening=Tuning(part("listening")),
        phrasing=arrays["phrasing"],
        trust=arrays["trust"],
        sense=Net(**part("sense")),
    )


@cache
def learned_aim() -> Pointer:
    with files(__package__ or "").joinpath(AIMING).open("rb") as file, np.load(file) as stored:
        weights: dict[str, Vector] = {key: stored[key].astype(np.float32) for key in stored.files}
    return Pointer(weights.pop("counting"), weights)
