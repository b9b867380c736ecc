"""Fits the small parts of the built-in judge."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from corpus import Line
from sklearn.neural_network import MLPClassifier

from rulebard.server.storyteller.aiming import words
from rulebard.server.storyteller.builtin.encoder import Encoder, Vector
from rulebard.server.storyteller.builtin.learned import Lens, Net, Portrait
from rulebard.server.storyteller.builtin.likeness import RAREST, Text, unit
from rulebard.server.storyteller.builtin.wording import stems

TEXT_WEIGHT = 1.5  # of what the world says of a thing, beside each line that describes it


def net(figures: Vector, labels: Sequence[int], alpha: float, count: int = 4) -> Net:
    """The mean of a few small nets, which is one wider net."""
    mean, spread = figures.mean(axis=0), figures.std(axis=0) + 1e-3
    fits = [
        MLPClassifier((24,), alpha=alpha, max_iter=60, learning_rate_init=3e-3, random_state=seed).fit(
            (figures - mean) / spread, labels
        )
        for seed in range(count)
    ]
    inner = np.hstack([fit.coefs_[0] for fit in fits]) / spread[:, None]
    return Net(
        inner,
        np.hstack([fit.intercepts_[0] for fit in fits]) - mean @ inner,
        np.vstack([fit.coefs_[1] for fit in fits]) / count,
        np.mean([fit.intercepts_[1] for fit in fits], axis=0),
    )


def common_words(lines: Sequence[Line]) -> frozenset[str]:
    """Those that turn up apart from names, and too often to be typos."""
    plain = {line.text: line.text for line in lines}
    for line in lines:
        if line.span and line.kind != "word":
            start, end = line.span
            plain[line.text] = plain[line.text][:start] + " " * (end - start) + plain[line.text][end:]
    counts = Counter(word for text in plain.values() for word in words(text))
    return frozenset(word for word, count in counts.items() if count > 1)


def described(lines: Sequence[Line]) -> dict[Text, list[str]]:
    groups: defaultdict[Text, list[str]] = defaultdict(list)
    for line in lines:
        if line.subject and not line.span:
            groups[line.subject].append(line.text)
    return dict(groups)


def fit_lens(encoder: Encoder, groups: dict[Text, list[str]]) -> Lens:
    vectors = [np.array([encoder.embed(line) for line in own]) for own in groups.values()]
    strays = np.vstack([each - each.mean(axis=0) for each in vectors])
    sizes, directions = np.linalg.eigh(strays.T @ strays / len(strays))
    matrix = (directions / np.sqrt(sizes / sizes.mean() + 0.5)).astype(np.float32)
    return Lens(matrix, np.vstack(vectors).mean(axis=0), np.mean([text.embedding(encoder) for text in groups], axis=0))


def draw(encoder: Encoder, lens: Lens, text: Text, lines: Sequence[str]) -> Portrait:
    whole = (text.embedding(encoder) - lens.text_centre) * TEXT_WEIGHT
    whole += sum(encoder.embed(line) - lens.line_centre for line in lines)
    counts = text.counts() + Counter(stem for line in lines for stem in stems(line))
    return Portrait(unit(whole @ lens.matrix), dict(sorted(counts.items())), bool(lines))


def fit_rarity(portraits: Sequence[Portrait]) -> dict[str, float]:
    spread = Counter(stem for each in portraits for stem in each.counts)
    return {stem: min(math.log(len(portraits) / n) + 0.5, RAREST) for stem, n in spread.items() if n > 1}
