"""Fits the nets of a `Pointer`."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rulebard.server.storyteller.builtin.encoder import WIDTH, Vector
from rulebard.server.storyteller.builtin.matching import BUCKETS, Matching
from rulebard.server.storyteller.builtin.pointer import LAYERS, SPAN

NETS, PASSES, BATCH = 4, 6, 48
WORD, MEANING, HIDDEN = 8, 6, 32
RATE, DECAY, DROPPED = 6e-3, 0.4, 0.3


@dataclass(frozen=True)
class Example:
    found: Matching
    table: Vector
    meant: list[bool]


class Reader(nn.Module):
    def __init__(self, fits: int, columns: int) -> None:
        super().__init__()
        self.words = nn.Parameter(torch.zeros(BUCKETS, WORD))
        sizes = {"meaning": (WIDTH, MEANING), "word": (WORD + MEANING, HIDDEN), "fits": (fits, HIDDEN)}
        sizes |= {f"layer {n}": (SPAN * HIDDEN, HIDDEN) for n in range(LAYERS)}
        sizes |= {"whole": (HIDDEN + columns, HIDDEN), "beside": (2 * HIDDEN, HIDDEN), "out": (2 * HIDDEN, 3)}
        self.parts = nn.ModuleDict({name: nn.Linear(*size) for name, size in sizes.items()})

    def forward(self, buckets: Tensor, vectors: Tensor, fits: Tensor, table: Tensor) -> Tensor:
        """As `Pointer._one`, for lines with as many people each. Padding is in no bucket."""
        parts, real = self.parts, (buckets >= 0)[:, None, :, None]
        word = torch.cat([functional.embedding(buckets.clamp(min=0), self.words), parts["meaning"](vectors)], -1)
        x = (parts["fits"](fits) + parts["word"](functional.dropout(word, DROPPED))[:, None]).relu() * real
        for layer in range(LAYERS):
            padded = functional.pad(x, (0, 0, SPAN // 2, SPAN // 2))
            near = torch.cat([padded[:, :, at : at + x.shape[2]] for at in range(SPAN)], -1)
            x = x + parts[f"layer {layer}"](near).relu() * real
        each = parts["whole"](functional.dropout(torch.cat([x.max(2).values, table], -1), DROPPED)).relu()
        beside = torch.cat([each, each.mean(1, keepdim=True).expand_as(each)], -1)
        return parts["out"](torch.cat([each, parts["beside"](beside).relu()], -1))

    def loss(self, batch: Sequence[Tensor]) -> Tensor:
        *given, meant = batch
        (alone, among, several), count = self(*given).unbind(-1), meant.sum(1)
        right = torch.where(count == 0, meant.shape[1], meant.argmax(1))
        one = functional.cross_entropy(functional.pad(alone, (0, 1)), right, reduction="none")
        each = functional.binary_cross_entropy_with_logits(among, meant, reduction="none").sum(1)
        many = functional.binary_cross_entropy_with_logits(several.mean(1), (count > 1).float(), reduction="none")
        return (torch.where(count > 1, each, one + 0.2 * each) + many).sum() / BATCH


def fit_nets(examples: Sequence[Example], nets: int = NETS) -> dict[str, Vector]:
    # The nets see figures of much the same size, and that scaling is folded into their weights afterwards.
    spreads = {
        "meaning": np.full(WIDTH, 0.15),
        "fits": np.vstack([each.found.fits[0] for each in examples]).std(axis=0) + 0.1,
        "whole": np.hstack([np.ones(HIDDEN), np.vstack([each.table for each in examples]).std(axis=0) + 0.1]),
    }
    fitted = [_fit(_batches(examples, spreads, random.Random(seed)), seed) for seed in range(nets)]
    weights = {"words": np.array([net.words.detach().numpy() for net in fitted])}
    for name in fitted[0].parts:
        layers = [net.parts[name].state_dict() for net in fitted]
        scaled = [np.vstack([(each["weight"].numpy() / spreads.get(name, 1)).T, each["bias"]]) for each in layers]
        weights[name] = np.array(scaled, np.float32)
    return weights


def _batches(examples: Sequence[Example], spreads: dict[str, Vector], chance: random.Random) -> list[list[Tensor]]:
    def padded(rows: Sequence[Vector], value: float = 0) -> Tensor:
        return nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=value)

    by_size: defaultdict[int, list[Example]] = defaultdict(list)
    for each in sorted(examples, key=lambda each: len(each.found.buckets) + 8 * chance.random()):
        by_size[len(each.meant)].append(each)
    return [
        [
            padded([np.array(each.found.buckets) for each in batch], -1),
            padded([each.found.vectors / spreads["meaning"] for each in batch]).float(),
            padded([each.found.fits.swapaxes(0, 1) / spreads["fits"] for each in batch]).transpose(1, 2).float(),
            padded([each.table / spreads["whole"][HIDDEN:] for each in batch]).float(),
            torch.tensor([each.meant for each in batch]).float(),
        ]
        for own in by_size.values()
        for batch in (own[at : at + BATCH] for at in range(0, len(own), BATCH))
    ]


def _fit(batches: Sequence[Sequence[Tensor]], seed: int) -> Reader:
    torch.manual_seed(seed)
    chance, net = random.Random(seed), Reader(batches[0][2].shape[-1], batches[0][3].shape[-1])
    steps = [batch for _ in range(PASSES) for batch in chance.sample(batches, len(batches))]
    optimiser = torch.optim.AdamW(net.parameters(), RATE, weight_decay=DECAY, fused=True)
    for number, batch in enumerate(steps):
        optimiser.param_groups[0]["lr"] = RATE * min((number + 1) / 40, 1 - number / len(steps))
        optimiser.zero_grad()
        net.loss(batch).backward()
        optimiser.step()
    return net
