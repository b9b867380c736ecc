"""The two rounds in which the encoder is tuned. Neither sees the first fold of the lines."""

import random
from collections.abc import Sequence
from dataclasses import replace

import torch
from corpus import Line, read_lines
from fitting import common_words, described, draw, fit_lens
from lessons import line_lessons
from rambling import rambling_lessons, uses_in_scenes
from rich.progress import Progress
from tuning import RATE, Lesson, Student, tune

from rulebard.engine import World
from rulebard.server.storyteller.builtin.encoder import Encoder, load_tokenizer
from rulebard.server.storyteller.builtin.learned import Lens
from rulebard.server.storyteller.builtin.tuned import Tuning

PASSES, SETTLING_PASSES = 5, 3
SETTLING_RATE = 8e-4
# The shares of the first round's lines that each pass of the second has: as they were, and roughened.
REHEARSED, ROUGHENED = 0.25, 0.2


def table_lines(worlds: Sequence[World], deal: int = 0) -> list[Line]:
    """They are few, so none is held out."""
    return [replace(each, fold=1) for each in read_lines(worlds, random.Random(0), deal, "table")]


class Rounds:
    def __init__(self, encoder: Encoder, worlds: Sequence[World], lens: Lens | None = None) -> None:
        self.worlds, self.tokenize, self.groups = worlds, load_tokenizer(), described(self.dealt(worlds, 0))
        self.common = common_words(list(read_lines(worlds, random.Random(0))))
        self.lens = lens or fit_lens(encoder, self.groups)
        self.tables = [
            [draw(encoder, self.lens, text, lines[:most]).vector for text, lines in self.groups.items()]
            for most in (0, None)
        ]

    @staticmethod
    def dealt(worlds: Sequence[World], deal: int) -> list[Line]:
        return [each for each in read_lines(worlds, random.Random(0), deal) if each.fold]

    def first(self) -> Tuning:
        chance = random.Random(1)
        passes = [self.lessons(self.dealt(self.worlds, deal), chance) for deal in range(PASSES)]
        return self.teach("Tuning", passes, None)

    def second(self, tuning: Tuning) -> Tuning:
        """Gently, on table talk, with enough of the rest that it is not forgotten."""
        chance, passes = random.Random(5), list[list[Lesson]]()
        spells = tuple(each.name for each in self.worlds[0].abilities if each.kind == "Spell" and each.level < 6)
        for deal in range(PASSES, PASSES + SETTLING_PASSES):
            lines, table = self.dealt(self.worlds, deal), table_lines(self.worlds, deal)
            rough = [*table, *(each for each in lines if chance.random() < ROUGHENED)]
            plain = [*table_lines(self.worlds, -deal - 100), *(each for each in lines if chance.random() < REHEARSED)]
            plain += [each for each in uses_in_scenes(spells, self.common, chance) if chance.random() < 0.5]
            passes.append([*self.lessons(plain, chance), *rambling_lessons(self.tokenize, rough, table, chance)])
        return self.teach("Settling", passes, tuning)

    def lessons(self, lines: Sequence[Line], chance: random.Random) -> list[Lesson]:
        return list(line_lessons(self.tokenize, lines, list(self.groups), self.common, chance))

    def teach(self, title: str, passes: Sequence[Sequence[Lesson]], start: Tuning | None) -> Tuning:
        torch.manual_seed(0)
        student = Student(self.lens.matrix, self.lens.line_centre)
        if start:
            student.take_up(start)
        with Progress() as bar:
            task, rate = bar.add_task(title, total=1), SETTLING_RATE if start else RATE
            return tune(
                student,
                passes,
                self.tables,
                lambda done, _: bar.update(task, completed=done),
                rate,
                averaged=bool(start),
            )
