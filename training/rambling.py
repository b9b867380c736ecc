"""The lessons of the second round of tuning: tidy lines, roughened to the way that people talk at a table."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from corpus import KINDS, Line, read_scenes
from tuning import Lesson

from rulebard.server.storyteller.builtin import mentions
from rulebard.server.storyteller.builtin.mentions import Mention
from rulebard.server.storyteller.builtin.tuned import Tokenize, line_passage

FILLERS = ("um,", "uh,", "like,", "you know,", "I mean,", "sorry,", "okay,", "(laughs)", "oh god,", "wait,", "shit,")
OPENERS = ("Okay, so", "All right,", "Yeah,", "So", "And", "Well,", "Oh,", "Um,", "Okay.", "I'm going to--", "But")
STUMBLES = 0.03  # at each word
CHATTER = 0.22  # how often something else is said before a line, and how often after it
OTHER_NAME = 0.3  # how much of that has a name of its own, which says nothing of this one


def stumbling(text: str, chance: random.Random) -> str:
    said: list[str] = []
    for word in text.split(" "):
        if word and said and chance.random() < STUMBLES:
            again = " ".join(said[-chance.randint(1, 3) :])
            said += [chance.choice(FILLERS)] if chance.random() < 0.5 else [f"{said.pop()}--", again]
        said.append(word)
    return " ".join(said)


def rambling_lessons(
    tokenize: Tokenize, lines: Sequence[Line], others: Sequence[Line], chance: random.Random
) -> Iterator[Lesson]:
    """Of each of the `lines` that has a name, amid some of the `others`."""
    plain = [each.text for each in others if each.kind in ("talk", "deed") and each.text[-1] in ".!?"]
    # A refusal or a plan beside a use would leave it in doubt what was meant.
    named = [each.text for each in others if each.kind in ("state", "recall", "use") and len(each.text) < 80]

    def aside() -> str:
        if chance.random() > CHATTER:
            return ""
        return (
            chance.choice(named)
            if chance.random() < OTHER_NAME
            else " ".join(chance.sample(plain, 2)[chance.randrange(2) :])
        )

    for line in lines:
        if line.span:
            start, end = line.span
            before, after = stumbling(line.text[:start], chance), stumbling(line.text[end:], chance)
            opener = chance.choice(OPENERS) * (chance.random() < 0.25)
            before, after = f"{aside()} {opener} {before}", f"{after} {aside()}" if line.text[-1] in ".!?" else after
            passage = line_passage(tokenize, line.text, Mention("", before, line.text[start:end], after))
            yield Lesson(passage, line.kind == "use", KINDS.index(line.kind), None)


def uses_in_scenes(names: tuple[str, ...], common: frozenset[str], chance: random.Random) -> Iterator[Line]:
    """A scene's line is always a deed, so a long name in it is a use, often as a verb: “fire bolt the archer”."""
    for scene in read_scenes():
        found = mentions.find(scene.text, (), names, common)
        if len(found) == 1 and found[0].exact and " " in found[0].name:
            said = replace(found[0], said=chance.choice((found[0].said, chance.choice(names).lower())))
            span = len(said.before), len(said.before) + len(said.said)
            yield Line(said.before + said.said + said.after, "use", None, 1, span)
