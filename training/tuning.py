"""Tunes the encoder by low-rank changes (LoRA)."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import onnx
import torch
from onnx.numpy_helper import to_array
from rich.progress import track
from torch import Tensor, nn
from torch.nn import functional

from rulebard.server.storyteller.builtin.encoder import WIDTH, graph_file
from rulebard.server.storyteller.builtin.tuned import Passage, Tuning, matrices

LAYERS, HEADS, RANK = 6, 12, 16
RATE, WARM_UP = 1.6e-3, 0.05
DROPPED, BATCH_TOKENS = 0.1, 800


@dataclass(frozen=True)
class Lesson:
    passage: Passage
    is_used: bool  # the name that is marked
    kind: int
    portrait: int | None


class Student(nn.Module):
    def __init__(self, heads: Mapping[str, int], seed: int = 0) -> None:
        super().__init__()
        torch.manual_seed(seed)
        graph = onnx.load(graph_file()).graph
        self.fixed = {each.name: torch.tensor(to_array(each)) for each in graph.initializer}
        self.matrix = {name: torch.tensor(to_array(w) * to_array(s)) for name, (w, s) in matrices(graph).items()}
        self.own = {"marks": self.looked_up("token_type_embeddings", torch.arange(2))}
        self.own |= {f"{name} head": torch.zeros(WIDTH + 1, size) for name, size in heads.items()}
        for name, (rows, columns) in ((name, each.shape) for name, each in self.matrix.items()):
            self.own |= {f"{name} down": torch.randn(rows, RANK) / rows**0.5, f"{name} up": torch.zeros(RANK, columns)}

    def looked_up(self, table: str, ids: Tensor) -> Tensor:
        whole, zero, scale = (
            self.fixed[f"embeddings.{table}.weight_{part}"] for part in ("quantized", "zero_point", "scale")
        )
        return (whole[ids].float() - zero.float()) * scale

    def through(self, name: str, x: Tensor) -> Tensor:
        plain = torch.addmm(self.fixed[f"{name}.bias"], x, self.matrix[name])
        return plain.addmm_(x @ self.own[f"{name} down"], self.own[f"{name} up"])

    def norm(self, name: str, x: Tensor) -> Tensor:
        weight, bias = (self.fixed[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(x, (WIDTH,), weight, bias, 1e-12)

    def head(self, name: str, x: Tensor) -> Tensor:
        return x @ self.own[f"{name} head"][:-1] + self.own[f"{name} head"][-1]

    def forward(self, passages: Sequence[Passage]) -> tuple[Tensor, Tensor]:
        """As `Tuned.read`."""
        ids = nn.utils.rnn.pad_sequence([torch.tensor(each.tokens) for each in passages], batch_first=True)
        marks = nn.utils.rnn.pad_sequence([torch.tensor(each.marks) for each in passages], batch_first=True)
        x = self.looked_up("word_embeddings", ids) + functional.embedding(marks, self.own["marks"])
        x = self.norm("embeddings", x + self.looked_up("position_embeddings", torch.arange(ids.shape[1])))
        x, real = functional.dropout(x, DROPPED).flatten(0, 1), ids != 0
        for layer in (f"encoder.layer.{n}" for n in range(LAYERS)):
            parts = (self.through(f"{layer}.attention.self.{part}", x) for part in ("query", "key", "value"))
            split = (part.view(*ids.shape, HEADS, -1).transpose(1, 2) for part in parts)
            seen = functional.scaled_dot_product_attention(*split, real[:, None, None]).transpose(1, 2).reshape(x.shape)
            x = self.norm(f"{layer}.attention.output", x + self.through(f"{layer}.attention.output.dense", seen))
            inner = functional.gelu(self.through(f"{layer}.intermediate.dense", x))
            x = self.norm(f"{layer}.output", x + self.through(f"{layer}.output.dense", inner))
        picked = torch.stack([real, marks == 1], 1).float()
        means = picked @ x.view(*ids.shape, -1) / picked.sum(2, keepdim=True).clamp(min=1)
        return means[:, 0], means[:, 1]


def batches(lessons: Sequence[Lesson], chance: random.Random) -> Iterator[list[Lesson]]:
    """Of much the same length, so that little is padding."""
    batch: list[Lesson] = []
    for each in sorted(lessons, key=lambda each: len(each.passage.tokens) + 2 * chance.random()):
        if len(batch) * len(each.passage.tokens) > BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(each)
    yield batch


def tune(student: Student, passes: Sequence[Sequence[Lesson]], loss: Callable[[Sequence[Lesson]], Tensor]) -> Tuning:
    chance, learning = random.Random(0), [each.requires_grad_() for each in student.own.values()]
    grouped = (list(batches(each, chance)) for each in passes)
    steps = [batch for each in grouped for batch in chance.sample(each, len(each))]
    optimiser = torch.optim.AdamW(learning, RATE, weight_decay=0.02, fused=True)
    for number, batch in enumerate(track(steps, "Tuning"), 1):
        done = number / len(steps)
        optimiser.param_groups[0]["lr"] = RATE * min(done / WARM_UP, 1.01 - done)
        optimiser.zero_grad()
        loss(batch).backward()
        nn.utils.clip_grad_norm_(learning, 2)
        optimiser.step()
    return Tuning({name: each.detach().numpy().copy() for name, each in student.own.items()})
