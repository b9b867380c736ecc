"""A published model with the small changes to its weights that make it a judge's."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .encoder import Run, Vector, graph_file, load_session, load_tokenizer
from .mentions import Mention

Tokenize = Callable[[str], list[int]]
MARKS = "embeddings.token_type_embeddings.weight"
MOST_TOKENS = 120
_LEVELS = 64  # the weights' range. A wider one overflows on processors without VNNI


@dataclass(frozen=True)
class Passage:
    """What a model is given: a line's tokens, with those of one name marked."""

    tokens: Sequence[int]
    marks: Sequence[int]


def line_passage(tokenize: Tokenize, line: str, mention: Mention | None) -> Passage:
    if mention is None:
        *tokens, closing = tokenize(line)
        tokens = [*tokens[: MOST_TOKENS - 1], closing]
        return Passage(tokens, [0] * len(tokens))
    opening, *before, closing = tokenize(mention.before[-300:].rstrip())
    before, said = [opening, *before[-60:]], tokenize(mention.said)[1:-1]
    # By itself, what follows would be split as if a space came first.
    said, after = said[:18], tokenize(mention.said + mention.after)[1 + len(said) : -1][:40]
    return Passage([*before, *said, *after, closing], [0] * len(before) + [1] * len(said) + [0] * (len(after) + 1))


@dataclass(frozen=True, eq=False)
class Tuning:
    """Each of a model's matrices changes by the product of two thin ones, `NAME down` and `NAME up`.

    The encoder's `marks` has what is added to a plain token and to a marked one, and the listener's `mark` the
    latter. `NAME head` reads a vector, with a last row for the bias.
    """

    weights: Mapping[str, Vector]

    def change(self, matrix: str) -> Vector:
        return self.weights[f"{matrix} down"] @ self.weights[f"{matrix} up"]

    def head(self, name: str, vector: Vector) -> Vector:
        head = self.weights[f"{name} head"]
        return vector @ head[:-1] + head[-1]


@dataclass(frozen=True)
class Heard:
    vector: Vector  # of the line
    use: float  # the log odds that the name is used
    kinds: Vector  # the logits of what the line does


@dataclass(frozen=True, eq=False)
class Tuned:
    tuning: Tuning
    tokenize: Tokenize
    run: Run

    def hear(self, line: str, mention: Mention | None) -> Heard:
        passage = line_passage(self.tokenize, line, mention)
        vectors, marks = self.run(passage.tokens, passage.marks), np.array(passage.marks, np.float32)
        whole, name = vectors.mean(axis=0), marks @ vectors / np.float32(max(sum(passage.marks), 1))
        return Heard(whole, float(self.tuning.head("use", name)[0]), self.tuning.head("kind", whole))


def quantized(matrix: Vector) -> tuple[NDArray[np.int8], Vector]:
    """In whole numbers, and the step of each column."""
    steps: Vector = np.abs(matrix).max(axis=0) / np.float32(_LEVELS)
    return np.rint(matrix / steps).astype(np.int8), steps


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


@lru_cache(maxsize=1)
def tuned_encoder(tuning: Tuning) -> Tuned:
    import onnx
    from onnx.numpy_helper import from_array, to_array

    def store(place: Any, value: Any) -> None:
        place.CopyFrom(from_array(np.asarray(value, to_array(place).dtype), place.name))

    library: Any = onnx
    model, own = library.load(graph_file()), tuning.weights
    for name, (weights, scale) in matrices(model.graph).items():
        levels, steps = quantized(to_array(weights) * to_array(scale) + tuning.change(name))
        store(weights, levels)
        store(scale, steps)
    stored, step = {each.name: each for each in model.graph.initializer}, np.abs(own["marks"]).max() / 127
    store(stored[f"{MARKS}_quantized"], np.rint(own["marks"] / step) + to_array(stored[f"{MARKS}_zero_point"]))
    store(stored[f"{MARKS}_scale"], step)
    return Tuned(tuning, load_tokenizer(), load_session(model.SerializeToString()))
