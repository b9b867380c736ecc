"""What the built-in judge has learned from written lines. `scripts/train` makes the file."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from .encoder import Vector

FILE = "learned.npz"


def softmax(logits: Vector) -> Vector:
    raised = np.exp(logits - logits.max())
    return raised / raised.sum()


@dataclass(frozen=True)
class Linear:
    """A classifier over the terms that a text has, and its embedding."""

    terms: Mapping[str, int]
    by_term: Vector
    by_vector: Vector
    bias: Vector

    def logits(self, terms: Iterable[str], vector: Vector) -> Vector:
        rows = sorted(self.terms[term] for term in terms if term in self.terms)
        return self.by_term[rows].sum(axis=0) + vector @ self.by_vector + self.bias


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
    lens: Lens
    blend: Vector  # the weights of `Likeness.figures`
    use: Linear  # whether a name in a line is being used
    kind: Linear  # what sort of line it is
    sense: Net
    target: Net

    def save(self, path: Path) -> None:
        parts = {"lens": self.lens, "use": self.use, "kind": self.kind, "sense": self.sense, "target": self.target}
        arrays: dict[str, Any] = {
            f"{name}.{key}": value.astype(np.float16)
            for name, part in parts.items()
            for key, value in vars(part).items()
            if key != "terms"
        }
        words = {
            "common": sorted(self.common),
            "rarity": {stem: round(value, 2) for stem, value in sorted(self.rarity.items())},
            "use": list(self.use.terms),
            "kind": list(self.kind.terms),
            "portraits": {key: (each.counts, each.from_lines) for key, each in self.portraits.items()},
        }
        arrays["portraits"] = np.array([np.round(each.vector * 400) for each in self.portraits.values()], np.int8)
        np.savez_compressed(path, words=np.frombuffer(json.dumps(words).encode(), np.uint8), blend=self.blend, **arrays)


@cache
def learned() -> Learned:
    with files(__package__ or "").joinpath(FILE).open("rb") as file, np.load(file) as stored:
        words = json.loads(stored["words"].tobytes())
        arrays: dict[str, Vector] = {key: stored[key].astype(np.float32) for key in stored.files if key != "words"}

    def part(name: str) -> dict[str, Any]:
        found: dict[str, Any] = {key.split(".")[1]: each for key, each in arrays.items() if key.startswith(f"{name}.")}
        return found | ({"terms": {term: row for row, term in enumerate(words[name])}} if name in words else {})

    portraits = zip(words["portraits"].items(), arrays["portraits"], strict=True)
    return Learned(
        common=frozenset(words["common"]),
        rarity=words["rarity"],
        portraits={key: Portrait(vector / 400, *rest) for (key, rest), vector in portraits},
        lens=Lens(**part("lens")),
        blend=arrays["blend"],
        use=Linear(**part("use")),
        kind=Linear(**part("kind")),
        sense=Net(**part("sense")),
        target=Net(**part("target")),
    )
