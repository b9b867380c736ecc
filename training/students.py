"""The two models in PyTorch, with the low-rank changes (LoRA) that tuning learns."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn
from torch.nn import functional

from rulebard.server.storyteller.builtin import listener, listener_graph
from rulebard.server.storyteller.builtin.encoder import WIDTH, graph_file
from rulebard.server.storyteller.builtin.tuned import MOST_TOKENS, Passage, matrices

RANK = 16


class Student(ABC):
    layers: int
    heads: int
    rate: float
    dropped: float
    batch_tokens: int
    projections = ("query", "key", "value")

    def __init__(self, fixed: Mapping[str, Tensor], matrix: Mapping[str, Tensor], heads: Mapping[str, int]) -> None:
        torch.manual_seed(0)
        self.fixed, self.matrix = fixed, matrix
        self.own = {f"{name} head": torch.zeros(WIDTH + 1, size) for name, size in heads.items()}
        for name, (rows, columns) in ((name, each.shape) for name, each in matrix.items()):
            self.own |= {f"{name} down": torch.randn(rows, RANK) / rows**0.5, f"{name} up": torch.zeros(RANK, columns)}

    @abstractmethod
    def embedded(self, ids: Tensor, marks: Tensor) -> Tensor: ...

    @abstractmethod
    def attended(self, layer: int, query: Tensor, key: Tensor, value: Tensor, real: Tensor) -> Tensor: ...

    def through(self, name: str, x: Tensor) -> Tensor:
        plain = torch.addmm(self.fixed[f"{name}.bias"], x, self.matrix[name])
        return plain.addmm_(x @ self.own[f"{name} down"], self.own[f"{name} up"])

    def norm(self, name: str, x: Tensor) -> Tensor:
        weight, bias = (self.fixed[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(x, (WIDTH,), weight, bias, 1e-7)

    def head(self, name: str, x: Tensor) -> Tensor:
        return x @ self.own[f"{name} head"][:-1] + self.own[f"{name} head"][-1]

    def read(self, passages: Sequence[Passage]) -> tuple[Tensor, Tensor]:
        """The vector of each line, and of its name, as `Tuned.hear` has them."""
        ids = nn.utils.rnn.pad_sequence([torch.tensor(each.tokens) for each in passages], batch_first=True)
        marks = nn.utils.rnn.pad_sequence([torch.tensor(each.marks) for each in passages], batch_first=True)
        x, real = functional.dropout(self.embedded(ids, marks), self.dropped).flatten(0, 1), ids != 0
        for number in range(self.layers):
            layer = f"encoder.layer.{number}"
            parts = (self.through(f"{layer}.attention.self.{part}", x) for part in self.projections)
            query, key, value = (part.view(*ids.shape, self.heads, -1).transpose(1, 2) for part in parts)
            seen = self.attended(number, query, key, value, real[:, None, None]).transpose(1, 2).reshape(x.shape)
            x = self.norm(f"{layer}.attention.output", x + self.through(f"{layer}.attention.output.dense", seen))
            inner = functional.gelu(self.through(f"{layer}.intermediate.dense", x))
            x = self.norm(f"{layer}.output", x + self.through(f"{layer}.output.dense", inner))
        picked = torch.stack([real, marks == 1], 1).float()
        means = picked @ x.view(*ids.shape, -1) / picked.sum(2, keepdim=True).clamp(min=1)
        return means[:, 0], means[:, 1]


class EncoderStudent(Student):
    layers, heads, rate, dropped, batch_tokens = 6, 12, 1.6e-3, 0.1, 800

    def __init__(self, heads: Mapping[str, int]) -> None:
        graph = onnx.load(graph_file()).graph
        fixed = {each.name: torch.tensor(to_array(each)) for each in graph.initializer}
        matrix = {name: torch.tensor(to_array(w) * to_array(s)) for name, (w, s) in matrices(graph).items()}
        super().__init__(fixed, matrix, heads)
        self.own["marks"] = self.looked_up("token_type_embeddings", torch.arange(2))

    def looked_up(self, table: str, ids: Tensor) -> Tensor:
        whole, zero, scale = (
            self.fixed[f"embeddings.{table}.weight_{part}"] for part in ("quantized", "zero_point", "scale")
        )
        return (whole[ids].float() - zero.float()) * scale

    def embedded(self, ids: Tensor, marks: Tensor) -> Tensor:
        x = self.looked_up("word_embeddings", ids) + functional.embedding(marks, self.own["marks"])
        return self.norm("embeddings", x + self.looked_up("position_embeddings", torch.arange(ids.shape[1])))

    def attended(self, layer: int, query: Tensor, key: Tensor, value: Tensor, real: Tensor) -> Tensor:
        return functional.scaled_dot_product_attention(query, key, value, real)


class ListenerStudent(Student):
    layers, heads, rate, dropped, batch_tokens = listener_graph.LAYERS, listener_graph.HEADS, 9e-4, 0.05, 600
    projections = listener_graph.PROJECTIONS

    def __init__(self, heads: Mapping[str, int]) -> None:
        self.published = published = listener.published()
        fixed = {name: torch.tensor(published[name]) for name in listener_graph.small_weights()}
        matrix = {name: torch.tensor(published[f"{name}.weight"]).T.contiguous() for name in listener_graph.matrices()}
        super().__init__(fixed, matrix, heads)
        self.own["mark"] = torch.zeros(WIDTH)
        # They are left as published, which saves projecting them again at each step.
        self.distances = [
            [torch.tensor(published.distances(layer, part)) for part in ("key", "query")]
            for layer in range(self.layers)
        ]

    def embedded(self, ids: Tensor, marks: Tensor) -> Tensor:
        x = torch.tensor(self.published.embedded(ids.flatten().numpy())).view(*ids.shape, WIDTH)
        return x + marks[..., None] * self.own["mark"]

    def attended(self, layer: int, query: Tensor, key: Tensor, value: Tensor, real: Tensor) -> Tensor:
        count = query.shape[2]
        keys, queries = (each[..., MOST_TOKENS - count : MOST_TOKENS + count] for each in self.distances[layer])
        gaps = (torch.arange(count)[:, None] - torch.arange(count) + count).expand(*query.shape[:3], count)
        scores = query @ key.mT + torch.einsum("bhtd,hdr->bhtr", query, keys).gather(3, gaps)
        scores = scores + torch.einsum("bhtd,hdr->bhtr", key, queries).gather(3, gaps.mT).mT
        return (scores * listener_graph.SCALE).masked_fill(~real, -1e4).softmax(3) @ value
