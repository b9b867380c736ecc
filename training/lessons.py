"""Tunes the models to tell a name's use, a line's kind and its subject. The lessons are dealt afresh at each pass."""

import random
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from corpus import Line, read_lines
from fitting import described, draw
from rambling import Rambler, short_names, uses_in_scenes
from students import EncoderStudent, ListenerStudent, Student
from torch import Tensor
from torch.nn import functional
from tuning import Lesson, tune

from rulebard.engine import World
from rulebard.server.storyteller.builtin import listener, mentions
from rulebard.server.storyteller.builtin.encoder import Encoder, load_tokenizer
from rulebard.server.storyteller.builtin.learned import Lens
from rulebard.server.storyteller.builtin.likeness import Text
from rulebard.server.storyteller.builtin.sense import KINDS
from rulebard.server.storyteller.builtin.tuned import Tokenize, Tuning, line_passage

PASSES, LISTENER_PASSES = 6, 4
HEADS = {"use": 1, "kind": len(KINDS)}
# How much of each sort of line one pass has. There are far more of some than the encoder needs.
SHARES = {"power": 0.35, "knack": 0.7, "check": 0.5, "talk": 0.5, "spoken": 0.55}
TERSE = 36  # characters. Such lines are few, and most of what players type
SHARPNESS = 22  # of the match between a line and a portrait
DOUBT = 0.02  # that a line's label is right


def mention_in(
    line: Line, names: tuple[str, ...], common: frozenset[str], chance: random.Random
) -> tuple[mentions.Mention | None, bool]:
    """And whether it is a use. A name that turns up by chance in a line about something else is a lesson too."""
    if line.span:
        start, end = line.span
        return mentions.Mention("", line.text[:start], line.text[start:end], line.text[end:]), line.kind == "use"
    found = mentions.find(line.text, (), names, common)
    mention = chance.choice(found) if found else None
    return mention, bool(mention and line.subject and line.kind != "check" and mention.name == line.subject.name)


def lessons(
    tokenize: Tokenize, lines: Sequence[Line], texts: Sequence[Text], names: tuple[str, ...], common: frozenset[str]
) -> Iterator[Lesson]:
    chance = random.Random("".join(line.text for line in lines[::500]))
    places, rambler = {text: at for at, text in enumerate(texts)}, Rambler(lines, chance)
    for line in (*lines, *short_names(lines, names, chance)):
        if len(line.text) < TERSE or chance.random() < SHARES.get(line.kind, SHARES.get(line.source, 1)):
            mention, is_used = mention_in(line, names, common, chance)
            mention = rambler.around(line, mention) if mention and line.span else mention
            portrait = places.get(line.subject) if line.subject and not line.span else None
            yield Lesson(line_passage(tokenize, line.text, mention), is_used, KINDS.index(line.kind), portrait)


def tune_reading(encoder: Encoder, worlds: Sequence[World], lens: Lens, common: frozenset[str]) -> Tuning:
    """It never sees the first fold of the lines."""
    dealt = [[each for each in read_lines(worlds, deal) if each.fold] for deal in range(PASSES)]
    groups, chance, student = described(dealt[0]), random.Random(1), EncoderStudent(HEADS)
    # Each step uses one of these tables of portraits: from the world's text alone, or drawn from lines too.
    tables = [
        torch.tensor(np.array([draw(encoder, lens, text, lines[:most]).vector for text, lines in groups.items()]))
        for most in (0, None)
    ]
    matrix, centre = torch.tensor(lens.matrix), torch.tensor(lens.line_centre)

    def loss(batch: Sequence[Lesson]) -> Tensor:
        wholes, names = student.read([each.passage for each in batch])
        right = torch.tensor([-100 if each.portrait is None else each.portrait for each in batch])
        likeness = functional.normalize((functional.normalize(wholes) - centre) @ matrix) @ chance.choice(tables).T
        total = _use_and_kind(student, batch, wholes, names)
        total += 0.6 * functional.cross_entropy(SHARPNESS * likeness, right, reduction="sum")
        return total / len(batch)

    return tune(student, _passes(load_tokenizer(), dealt, list(groups), names_in(worlds), common), loss)


def tune_listener(worlds: Sequence[World], common: frozenset[str]) -> Tuning:
    """Nor does this. It learns what a line does, and not which ability it describes."""
    dealt = [[each for each in read_lines(worlds, PASSES + deal) if each.fold] for deal in range(LISTENER_PASSES)]
    student = ListenerStudent(HEADS)

    def loss(batch: Sequence[Lesson]) -> Tensor:
        return _use_and_kind(student, batch, *student.read([each.passage for each in batch])) / len(batch)

    return tune(student, _passes(load_tokenizer(listener.MODEL), dealt, [], names_in(worlds), common), loss)


def _passes(
    tokenize: Tokenize,
    dealt: Sequence[Sequence[Line]],
    texts: Sequence[Text],
    names: tuple[str, ...],
    common: frozenset[str],
) -> list[list[Lesson]]:
    chance = random.Random(1)
    aimed = list(uses_in_scenes(names, common, chance))
    return [
        list(lessons(tokenize, [*lines, *chance.sample(aimed, len(aimed) // 3)], texts, names, common))
        for lines in dealt
    ]


def _use_and_kind(student: Student, batch: Sequence[Lesson], wholes: Tensor, names: Tensor) -> Tensor:
    uses, has_name = torch.tensor([(each.is_used, any(each.passage.marks)) for each in batch]).float().T
    use = functional.binary_cross_entropy_with_logits(
        student.head("use", names)[:, 0], uses.clamp(DOUBT, 1 - DOUBT), has_name, reduction="sum"
    )
    kinds = torch.tensor([each.kind for each in batch])
    return 3 * use + functional.cross_entropy(
        student.head("kind", wholes), kinds, reduction="sum", label_smoothing=DOUBT
    )


def names_in(worlds: Sequence[World]) -> tuple[str, ...]:
    return tuple({each.name: 0 for world in worlds for each in world.abilities if each.use.mode != "passive"})
