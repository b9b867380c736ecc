"""The encoder with the small changes to its weights that make it a judge's."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .encoder import Vector, graph_file, load_session, load_tokenizer
from .mentions import Mention

Tokenize = Callable[[str], list[int]]
# The first outputs of the “kind” head. The rest are ways of only talking about a power.
LINE_KINDS = ("power", "knack", "wild", "check", "attack", "talk", "deed", "musing", "cheat", "use")
_LEVELS = 64  # the weights' range, as the published model has it


@dataclass(frozen=True)
class Passage:
    """What the encoder is given: a line's tokens, with those of one name marked."""

    tokens: Sequence[int]
    marks: Sequence[int]


def line_passage(tokenize: Tokenize, line: str, mention: Mention | None) -> Passage:
    if mention is None:
        tokens = tokenize(line)
        return Passage(tokens, [0] * len(tokens))
    opening, *before, closing = tokenize(mention.before[-300:])
    before, said, after = [opening, *before[-60:]], tokenize(mention.said)[1:-1], tokenize(mention.after)[1:-1][:50]
    return Passage([*before, *said, *after, closing], [0] * len(before) + [1] * len(said) + [0] * (len(after) + 1))


@dataclass(frozen=True)
class Tuning:
    """Each of the encoder's matrices changes by the product of two thin ones, `NAME down` and `NAME up`."""

    changes: Mapping[str, Vector]
    heads: Mapping[str, Vector]  # from a vector, with a last row for the bias

    def head(self, name: str, vector: Vector) -> Vector:
        return vector @ self.heads[name][:-1] + self.heads[name][-1]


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

        library: Any = onnx
        model = library.load(graph_file())
        for name, (weights, scale) in matrices(model.graph).items():
            change = tuning.changes[f"{name} down"] @ tuning.changes[f"{name} up"]
            whole: Vector = to_array(weights) * to_array(scale) + change
            steps: Vector = np.abs(whole).max(axis=0) / np.float32(_LEVELS)
            weights.CopyFrom(from_array(np.array(np.rint(whole / steps), np.int8), weights.name))
            scale.CopyFrom(from_array(steps, scale.name))
        self.tuning, self.tokenize, self._run = tuning, load_tokenizer(), load_session(model.SerializeToString())

    def read(self, passage: Passage) -> tuple[Vector, Vector]:
        """The vector of the whole line, and of the name."""
        vectors, marks = self._run(passage.tokens, passage.marks), np.array(passage.marks, np.float32)
        return vectors.mean(axis=0), marks @ vectors / np.float32(max(sum(passage.marks), 1))
