"""Fits each part of the built-in judge to some lines."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from corpus import KINDS, Line
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from rulebard.server.storyteller.aiming import words
from rulebard.server.storyteller.builtin import mentions
from rulebard.server.storyteller.builtin.encoder import Encoder, Vector
from rulebard.server.storyteller.builtin.learned import Learned, Lens, Linear, Net, Portrait
from rulebard.server.storyteller.builtin.likeness import RAREST, Likeness, Text, unit
from rulebard.server.storyteller.builtin.sense import line_terms
from rulebard.server.storyteller.builtin.wording import stems

VECTOR_WEIGHT = 4  # of an embedding, beside terms that count 1 each
TEXT_WEIGHT = 1.5  # of what the world says of a thing, beside each line that describes it


def linear(terms: Sequence[set[str]], vectors: Sequence[Vector], labels: Sequence[int], least: int, c: float) -> Linear:
    counter = CountVectorizer(analyzer=sorted, min_df=least)
    table = sparse.hstack([counter.fit_transform(terms), np.array(vectors) * VECTOR_WEIGHT]).tocsr()
    fit = LogisticRegression(C=c, max_iter=300, tol=1e-3).fit(table, labels)
    names, weights = counter.get_feature_names_out(), fit.coef_.T.astype(np.float32)
    rows = {str(name): row for row, name in enumerate(names)}
    return Linear(rows, weights[: len(names)], weights[len(names) :] * VECTOR_WEIGHT, fit.intercept_.astype(np.float32))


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
    plain = (line.text[: line.span[0]] + " " + line.text[line.span[1] :] if line.span else line.text for line in lines)
    return frozenset(word for word, count in Counter(word for text in plain for word in words(text)).items() if count > 1)


def fit_parts(encoder: Encoder, lines: Sequence[Line], catalog: Sequence[Text], common: frozenset[str]) -> Learned:
    """All but the nets and the blend, which learn from what these parts make of lines that they have not seen."""
    groups: defaultdict[Text, list[str]] = defaultdict(list)
    for line in lines:
        if line.subject and not line.span:
            groups[line.subject].append(line.text)
    vectors = {text: np.array([encoder.embed(line) for line in own]) for text, own in groups.items()}
    strays = np.vstack([each - each.mean(axis=0) for each in vectors.values()])
    sizes, directions = np.linalg.eigh(strays.T @ strays / len(strays))
    lens = Lens(
        (directions / np.sqrt(sizes / sizes.mean() + 0.5)).astype(np.float32),
        np.vstack(list(vectors.values())).mean(axis=0),
        np.mean([text.embedding(encoder) for text in groups], axis=0),
    )
    counts = {text: text.counts() + Counter(s for line in own for s in stems(line)) for text, own in groups.items()}
    spread = Counter(stem for each in counts.values() for stem in each)
    rarity = {stem: min(math.log(len(counts) / n) + 0.5, RAREST) for stem, n in spread.items() if n > 1}
    nothing = Net(*[np.zeros(0, np.float32)] * 4)
    kind = linear(
        [line_terms(line.text) for line in lines],
        [encoder.embed(line.text) for line in lines],
        [KINDS.index(line.kind) for line in lines],
        least=5,
        c=0.3,
    )
    use = _fit_use(encoder, lines, catalog, common)
    model = Learned(common, rarity, {}, lens, np.ones(5, np.float32), use, kind, nothing, nothing)
    portraits = {text.key: Likeness(encoder, model).from_text(text) for text in catalog}
    for text in (text for text in catalog if text in groups):
        written = (text.embedding(encoder) - lens.text_centre) * TEXT_WEIGHT
        whole = (vectors[text] - lens.line_centre).sum(axis=0) + written
        portraits[text.key] = Portrait(unit(whole @ lens.matrix), dict(sorted(counts[text].items())), True)
    return replace(model, portraits=portraits)


def _fit_use(encoder: Encoder, lines: Sequence[Line], catalog: Sequence[Text], common: frozenset[str]) -> Linear:
    """A name that turns up by chance in a line about something else is an example too."""
    names, found = tuple(text.name for text in catalog), list[tuple[mentions.Mention, bool]]()
    for line in lines:
        if line.span:
            text, (start, end) = line.text, line.span
            name = line.subject.name if line.subject else text[start:end]
            exact = words(name) == words(text[start:end])
            found.append((mentions.Mention(name, text[:start], text[start:end], text[end:], exact), line.kind == "use"))
        else:
            by_chance = mentions.find(line.text, (), names, common)
            found += ((each, bool(line.subject and line.subject.name == each.name)) for each in by_chance)
    terms, vectors = [each.terms(common) for each, _ in found], [encoder.embed(each.sentence) for each, _ in found]
    return linear(terms, vectors, [is_used for _, is_used in found], least=4, c=0.5)
