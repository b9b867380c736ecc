"""Takes a model through its lessons."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import torch
from rich.progress import track
from students import Student
from torch import Tensor, nn

from rulebard.server.storyteller.builtin.tuned import Passage, Tuning

WARM_UP = 0.05


@dataclass(frozen=True)
class Lesson:
    passage: Passage
    is_used: bool  # the name that is marked
    kind: int
    portrait: int | None


def batches(lessons: Sequence[Lesson], tokens: int, chance: random.Random) -> Iterator[list[Lesson]]:
    """Of much the same length, so that little is padding."""
    batch: list[Lesson] = []
    for each in sorted(lessons, key=lambda each: len(each.passage.tokens) + 2 * chance.random()):
        if len(batch) * len(each.passage.tokens) > tokens:
            yield batch
            batch = []
        batch.append(each)
    yield batch


def tune(student: Student, passes: Sequence[Sequence[Lesson]], loss: Callable[[Sequence[Lesson]], Tensor]) -> Tuning:
    chance, learning = random.Random(0), [each.requires_grad_() for each in student.own.values()]
    grouped = (list(batches(each, student.batch_tokens, chance)) for each in passes)
    steps = [batch for each in grouped for batch in chance.sample(each, len(each))]
    optimiser = torch.optim.AdamW(learning, student.rate, weight_decay=0.02, fused=True)
    for number, batch in enumerate(track(steps, "Tuning"), 1):
        done = number / len(steps)
        optimiser.param_groups[0]["lr"] = student.rate * min(done / WARM_UP, 1.01 - done)
        optimiser.zero_grad()
        loss(batch).backward()
        nn.utils.clip_grad_norm_(learning, 2)
        optimiser.step()
    return Tuning({name: each.detach().numpy().copy() for name, each in student.own.items()})
