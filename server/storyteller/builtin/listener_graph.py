"""DeBERTa as an ONNX graph. The listener is published as bare weights, and PyTorch is too large to ask of a host."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from .encoder import WIDTH, Run, Vector, open_session
from .tuned import MOST_TOKENS, Tuning, quantized

LAYERS, HEADS = 12, 6
SCALE = (3 * WIDTH / HEADS) ** -0.5  # a score is the sum of three products
PROJECTIONS = ("query_proj", "key_proj", "value_proj")

_GRAPH = """<ir_version: 10, opset_import: ["": 20, "com.microsoft": 1]>
listener (float[T, {width}] x0, int64[{heads}, T, T] gaps, int64[{heads}, T, T] back, int64[1] start, int64[1] end)
=> (float[T, {width}] x{count})
<int64[3] split = {{0, {heads}, -1}}, int64[2] joined = {{0, -1}}, int64[1] last = {{2}}, float scale = {{{scale}}}>
{{ {layers} }}"""
# A token attends by what the other is, and each of the two by how far off the other stands.
_ATTENTION = """
    near_keys{n} = Slice ("keys{n}", start, end, last)
    near_queries{n} = Slice ("queries{n}", start, end, last)
    turned{n} = Transpose <perm = [0, 2, 1]> (key_proj{n})
    content{n} = MatMul (query_proj{n}, turned{n})
    all_ahead{n} = MatMul (query_proj{n}, near_keys{n})
    ahead{n} = GatherElements <axis = 2> (all_ahead{n}, gaps)
    all_behind{n} = MatMul (key_proj{n}, near_queries{n})
    picked{n} = GatherElements <axis = 2> (all_behind{n}, back)
    behind{n} = Transpose <perm = [0, 2, 1]> (picked{n})
    total{n} = Sum (content{n}, ahead{n}, behind{n})
    score{n} = Mul (total{n}, scale)
    share{n} = Softmax (score{n})
    by_head{n} = MatMul (share{n}, value_proj{n})
    by_token{n} = Transpose <perm = [1, 0, 2]> (by_head{n})
    seen{n} = Reshape (by_token{n}, joined)
"""


def matrices() -> list[str]:
    parts = (*(f"attention.self.{part}" for part in PROJECTIONS), "attention.output.dense")
    return [
        f"encoder.layer.{n}.{part}" for n in range(LAYERS) for part in (*parts, "intermediate.dense", "output.dense")
    ]


def small_weights() -> list[str]:
    norms = [name.replace("dense", "LayerNorm") for name in matrices() if name.endswith("output.dense")]
    return [*(f"{name}.bias" for name in (*matrices(), *norms)), *(f"{name}.weight" for name in norms)]


class Published:
    """Read from the file as they are needed, since most of it is a vocabulary that no table uses."""

    def __init__(self, file: str) -> None:
        import safetensors

        library: Any = safetensors
        self.file, self._open = file, library.safe_open(file, "numpy")

    def __getitem__(self, name: str) -> Vector:
        return self._open.get_tensor(f"deberta.{name}")

    def norm(self, name: str, rows: Vector) -> Vector:
        standard = (rows - rows.mean(axis=1, keepdims=True)) / np.sqrt(rows.var(axis=1, keepdims=True) + 1e-7)
        return standard * self[f"{name}.LayerNorm.weight"] + self[f"{name}.LayerNorm.bias"]

    def embedded(self, tokens: Sequence[int]) -> Vector:
        table = self._open.get_slice("deberta.embeddings.word_embeddings.weight")
        return self.norm("embeddings", np.vstack([table[token : token + 1] for token in tokens]))

    def distances(self, layer: int, part: str) -> Vector:
        """The key or query of each distance from one token to another, by head. 0 is at `MOST_TOKENS`."""
        rows, name = self["encoder.rel_embeddings.weight"], f"encoder.layer.{layer}.attention.self.{part}_proj"
        near = self.norm("encoder", rows[len(rows) // 2 - MOST_TOKENS :][: 2 * MOST_TOKENS])
        projected = near @ self[f"{name}.weight"].T + self[f"{name}.bias"]
        return np.ascontiguousarray(projected.reshape(len(near), HEADS, -1).transpose(1, 2, 0))


def load_graph(published: Published, tuning: Tuning) -> Run:
    import onnx
    from onnx.numpy_helper import from_array

    library: Any = onnx
    layers = "\n".join(line for n in range(LAYERS) for line in _layer(n))
    model = library.parser.parse_model(
        _GRAPH.format(width=WIDTH, heads=HEADS, count=LAYERS, scale=SCALE, layers=layers)
    )
    model.graph.initializer.extend(from_array(value, name) for name, value in _weights(published, tuning))
    session = open_session(model.SerializeToString())
    words = Published(published.file)  # afresh, so that the pages of the matrices leave memory

    def run(tokens: Sequence[int], marks: Sequence[int]) -> Vector:
        count, x = len(tokens), words.embedded(tokens) + np.outer(np.array(marks, np.float32), tuning.weights["mark"])
        gaps = np.tile(np.subtract.outer(np.arange(count), np.arange(count)) + count, (HEADS, 1, 1))
        window = {"start": [MOST_TOKENS - count], "end": [MOST_TOKENS + count]}
        return session.run(None, {"x0": x, "gaps": gaps, "back": gaps.transpose(0, 2, 1), **window})[0]

    return run


def _layer(n: int) -> Iterator[str]:
    def through(name: str, given: str, made: str) -> str:
        weights = '"{0}.weight", "{0}.scale", "", "{0}.bias"'.format(f"encoder.layer.{n}.{name}")
        return f"{made} = com.microsoft.DynamicQuantizeMatMul ({given}, {weights})"

    def added(name: str, given: str, kept: str, made: str) -> Iterator[str]:
        norm = f"encoder.layer.{n}.{name}.LayerNorm"
        yield through(f"{name}.dense", given, f"{made}_change")
        yield f"{made}_sum = Add ({made}_change, {kept})"
        yield f'{made} = LayerNormalization <epsilon = 0.0000001> ({made}_sum, "{norm}.weight", "{norm}.bias")'

    for part in PROJECTIONS:
        yield through(f"attention.self.{part}", f"x{n}", f"flat_{part}{n}")
        yield f"split_{part}{n} = Reshape (flat_{part}{n}, split)"
        yield f"{part}{n} = Transpose <perm = [1, 0, 2]> (split_{part}{n})"
    yield _ATTENTION.format(n=n)
    yield from added("attention.output", f"seen{n}", f"x{n}", f"attended{n}")
    yield through("intermediate.dense", f"attended{n}", f"wide{n}")
    yield f"inner{n} = Gelu (wide{n})"
    yield from added("output", f"inner{n}", f"attended{n}", f"x{n + 1}")


def _weights(published: Published, tuning: Tuning) -> Iterator[tuple[str, Any]]:
    yield from ((name, published[name]) for name in small_weights())
    for name in matrices():
        levels, steps = quantized(published[f"{name}.weight"].T + tuning.change(name))
        yield from ((f"{name}.weight", levels), (f"{name}.scale", steps))
    for n in range(LAYERS):
        yield from ((f"keys{n}", published.distances(n, "key")), (f"queries{n}", published.distances(n, "query")))
