"""Tunes the encoder, by low-rank changes (LoRA), to tell a name's use, a line's kind and its subject."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import onnx
import torch
from corpus import KINDS
from onnx.numpy_helper import to_array
from torch import Tensor, nn
from torch.nn import functional

from rulebard.server.storyteller.builtin.encoder import WIDTH, Vector, graph_file
from rulebard.server.storyteller.builtin.tuned import Passage, Tuning, matrices

LAYERS, HEADS, RANK = 6, 12, 8
RATE, WARM_UP = 2e-3, 0.06
BATCH_TOKENS = 800
SHARPNESS = 22  # of the match between a line and a portrait


@dataclass(frozen=True)
class Lesson:
    passage: Passage
    is_used: bool  # the name that is marked
    kind: int
    portrait: int | None


class Student(nn.Module):
    def __init__(self, lens: Vector, centre: Vector) -> None:
        super().__init__()
        graph = onnx.load(graph_file()).graph
        self.fixed = {each.name: torch.tensor(to_array(each)) for each in graph.initializer}
        self.matrix = {name: torch.tensor(to_array(w) * to_array(s)) for name, (w, s) in matrices(graph).items()}
        self.order = list(self.matrix)
        self.down = nn.ParameterList(torch.randn(len(w), RANK) / len(w) ** 0.5 for w in self.matrix.values())
        self.up = nn.ParameterList(torch.zeros(RANK, w.shape[1]) for w in self.matrix.values())
        sizes = {"use": 1, "kind": len(KINDS)}
        self.heads = nn.ParameterDict({name: torch.zeros(WIDTH + 1, size) for name, size in sizes.items()})
        self.lens, self.centre = torch.tensor(lens), torch.tensor(centre)

    def looked_up(self, table: str, ids: Tensor) -> Tensor:
        whole, zero, scale = (
            self.fixed[f"embeddings.{table}.weight_{part}"] for part in ("quantized", "zero_point", "scale")
        )
        return (whole[ids].float() - zero.float()) * scale

    def through(self, name: str, x: Tensor) -> Tensor:
        at = self.order.index(name)
        return functional.linear(x, self.matrix[name].T, self.fixed[f"{name}.bias"]) + x @ self.down[at] @ self.up[at]

    def norm(self, name: str, x: Tensor) -> Tensor:
        weight, bias = (self.fixed[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(x, (WIDTH,), weight, bias, 1e-12)

    def head(self, name: str, x: Tensor) -> Tensor:
        return x @ self.heads[name][:-1] + self.heads[name][-1]

    def forward(self, passages: Sequence[Passage]) -> tuple[Tensor, ...]:
        """As `Tuned.read`."""
        ids = nn.utils.rnn.pad_sequence([torch.tensor(each.tokens) for each in passages], batch_first=True)
        marks = nn.utils.rnn.pad_sequence([torch.tensor(each.marks) for each in passages], batch_first=True)
        x = self.looked_up("word_embeddings", ids) + self.looked_up("token_type_embeddings", marks)
        x = self.norm("embeddings", x + self.looked_up("position_embeddings", torch.arange(ids.shape[1])))
        x, real = functional.dropout(x, 0.1), ids != 0
        for layer in (f"encoder.layer.{n}" for n in range(LAYERS)):
            parts = (self.through(f"{layer}.attention.self.{part}", x) for part in ("query", "key", "value"))
            split = (part.unflatten(-1, (HEADS, -1)).transpose(1, 2) for part in parts)
            seen = functional.scaled_dot_product_attention(*split, real[:, None, None]).transpose(1, 2).flatten(2)
            x = self.norm(f"{layer}.attention.output", x + self.through(f"{layer}.attention.output.dense", seen))
            inner = functional.gelu(self.through(f"{layer}.intermediate.dense", x))
            x = self.norm(f"{layer}.output", x + self.through(f"{layer}.output.dense", inner))
        return tuple((x * part[..., None]).sum(1) / part.sum(1, keepdim=True).clamp(min=1) for part in (real, marks))

    def loss(self, lessons: Sequence[Lesson], portraits: Tensor) -> Tensor:
        wholes, names = self([each.passage for each in lessons])
        uses, has_name = torch.tensor([(each.is_used, any(each.passage.marks)) for each in lessons]).float().T
        kinds = torch.tensor([each.kind for each in lessons])
        right = torch.tensor([-100 if each.portrait is None else each.portrait for each in lessons])
        vectors = functional.normalize((functional.normalize(wholes) - self.centre) @ self.lens)
        total = 2 * functional.binary_cross_entropy_with_logits(
            self.head("use", names)[:, 0], uses, has_name, reduction="sum"
        )
        total = total + functional.cross_entropy(self.head("kind", wholes), kinds, reduction="sum")
        total = total + 0.5 * functional.cross_entropy(SHARPNESS * vectors @ portraits.T, right, reduction="sum")
        return total / len(lessons)

    def take_up(self, tuning: Tuning) -> None:
        for side, each in (("down", self.down), ("up", self.up)):
            for at, name in enumerate(self.order):
                each[at].data = torch.tensor(tuning.changes[f"{name} {side}"])
        for name, head in tuning.heads.items():
            self.heads[name].data = torch.tensor(head)

    def tuning(self) -> Tuning:
        sides = {"down": self.down, "up": self.up}
        changes = {f"{n} {side}": each[at] for side, each in sides.items() for at, n in enumerate(self.order)}
        return Tuning(
            *({key: each.detach().numpy().copy() for key, each in part.items()} for part in (changes, self.heads))
        )


def batches(lessons: Sequence[Lesson], chance: random.Random) -> Iterator[list[Lesson]]:
    """Of much the same length, so that little is padding."""
    batch: list[Lesson] = []
    for each in sorted(lessons, key=lambda each: len(each.passage.tokens) + 3 * chance.random()):
        if len(batch) * len(each.passage.tokens) > BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(each)
    yield batch


def tune(
    student: Student,
    epochs: Sequence[Sequence[Lesson]],
    portraits: Sequence[Vector],
    report: Callable[[float, float], None],
    rate: float = RATE,
    *,
    averaged: bool = False,
) -> Tuning:
    """Each step uses one of the tables of `portraits`: those drawn from lines, or those from the world's text alone.

    If `averaged`, it ends halfway between its start and the mean of all its steps, which leaves less to luck.
    """
    chance, tables = random.Random(0), [torch.tensor(np.array(each)) for each in portraits]
    steps = [
        batch for each in epochs for own in [list(batches(each, chance))] for batch in chance.sample(own, len(own))
    ]
    optimiser = torch.optim.AdamW(student.parameters(), rate, weight_decay=0.02)
    starts, means = ([each.detach().clone() for each in student.parameters()] for _ in range(2))
    for number, batch in enumerate(steps, 1):
        done = number / len(steps)
        optimiser.param_groups[0]["lr"] = rate * min(done / WARM_UP, 1 if averaged else 1.02 - done)
        loss = student.loss(batch, chance.choice(tables))
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(student.parameters(), 2)
        optimiser.step()
        for mean, each in zip(means, student.parameters(), strict=True):
            mean.lerp_(each.detach(), 1 / number)
        report(done, loss.item())
    for start, mean, each in zip(starts, means, student.parameters(), strict=True) if averaged else ():
        each.data = (start + mean) / 2
    return student.tuning()
