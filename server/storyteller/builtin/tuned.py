"""The encoder with the small changes to its weights that make it a judge's."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .encoder import Vector, graph_file, load_session, load_tokenizer

Tokenize = Callable[[str], list[int]]
MARKS = "embeddings.token_type_embeddings.weight"
_LEVELS = 64  # the weights' range, as the published model has it


@dataclass(frozen=True)
class Passage:
    """What the encoder is given: a line's tokens, with those of one name marked."""

    tokens: Sequence[int]
    marks: Sequence[int]


@dataclass(frozen=True)
class Tuning:
    """Each of the encoder's matrices changes by the product of two thin ones, `NAME down` and `NAME up`.

    `marks` has what is added to a plain token and to a marked one, and `NAME head` reads a vector, with a last
    row for the bias.
    """

    weights: Mapping[str, Vector]

    def head(self, name: str, vector: Vector) -> Vector:
        head = self.weights[f"{name} head"]
        return vector @ head[:-1] + head[-1]


def matrices(graph: Any) -> dict[str, tuple[Any, Any]]:
    """The whole-number weights of each matrix and the scale of each column, by the name of its layer."""
    stored = {each.name: each for each in graph.initializer}
    return {
        node.name.strip("/").removesuffix("/MatMul_quant").replace("/", "."): (
            stored[node.input[1]],
            stored[node.input[1].replace("quantized", "scale")],
        )
        for node in graph.node
        if node.op_type == "MatMulInteger"
    }


class Tuned:
    def __init__(self, tuning: Tuning) -> None:
        import onnx
        from onnx.numpy_helper import from_array, to_array

        def store(place: Any, value: Any) -> None:
            place.CopyFrom(from_array(np.asarray(value, to_array(place).dtype), place.name))

        library: Any = onnx
        model, own = library.load(graph_file()), tuning.weights
        for name, (weights, scale) in matrices(model.graph).items():
            whole: Vector = to_array(weights) * to_array(scale) + own[f"{name} down"] @ own[f"{name} up"]
            steps: Vector = np.abs(whole).max(axis=0) / np.float32(_LEVELS)
            store(weights, np.rint(whole / steps))
            store(scale, steps)
        stored, step = {each.name: each for each in model.graph.initializer}, np.abs(own["marks"]).max() / 127
        store(stored[f"{MARKS}_quantized"], np.rint(own["marks"] / step) + to_array(stored[f"{MARKS}_zero_point"]))
        store(stored[f"{MARKS}_scale"], step)
        self.tuning, self.tokenize, self._run = tuning, load_tokenizer(), load_session(model.SerializeToString())

    def read(self, passage: Passage) -> tuple[Vector, Vector]:
        """The vector of the whole line, and of the name."""
        vectors, marks = self._run(passage.tokens, passage.marks), np.array(passage.marks, np.float32)
        return vectors.mean(axis=0), marks @ vectors / np.float32(max(sum(passage.marks), 1))
