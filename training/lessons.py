"""What the encoder is tuned on, dealt afresh for each pass."""

import random
from collections.abc import Iterator, Sequence

from corpus import KINDS, Aiming, Line
from tuning import Lesson

from rulebard.server.storyteller.builtin import mentions
from rulebard.server.storyteller.builtin.likeness import Text
from rulebard.server.storyteller.builtin.tuned import Tokenize, aim_passage, line_passage

# There are far more described powers than the encoder needs in one pass.
SHARES = {"power": 0.4, "knack": 0.7}


def line_lessons(
    tokenize: Tokenize, lines: Sequence[Line], texts: Sequence[Text], common: frozenset[str], chance: random.Random
) -> Iterator[Lesson]:
    """A name that turns up by chance in a line about something else is a lesson too."""
    places, names = {text: at for at, text in enumerate(texts)}, tuple(text.name for text in texts)
    for line in (each for each in lines if chance.random() < SHARES.get(each.kind, 1)):
        if line.span:
            text, (start, end) = line.text, line.span
            mention, is_used = mentions.Mention("", text[:start], text[start:end], text[end:]), line.kind == "use"
        else:
            found = mentions.find(line.text, (), names, common)
            mention = chance.choice(found) if found else None
            is_used = bool(mention and line.subject and line.kind != "check" and mention.name == line.subject.name)
        portrait = places[line.subject] if line.subject and not line.span else None
        passage = line_passage(tokenize, line.text, mention)
        yield Lesson(passage, [is_used] * len(passage.spans), KINDS.index(line.kind), portrait)


def aim_lessons(tokenize: Tokenize, scenes: Sequence[Aiming], chance: random.Random) -> Iterator[Lesson]:
    for each in scenes:
        names = [person.name for person in each.people if person.is_friend == (each.aim == "ally")]
        if len(names) > 1:
            chance.shuffle(names)
            passage = aim_passage(tokenize, each.text, each.told, names, each.aim)
            yield Lesson(passage, [name in each.targets for name in names])
