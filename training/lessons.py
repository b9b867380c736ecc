"""What the encoder is tuned on, dealt afresh for each pass."""

import random
from collections.abc import Iterator, Sequence

from corpus import KINDS, Line
from tuning import Lesson

from rulebard.server.storyteller.builtin import mentions
from rulebard.server.storyteller.builtin.likeness import Text
from rulebard.server.storyteller.builtin.tuned import Tokenize, line_passage

# There are far more described powers than the encoder needs in one pass.
SHARES = {"power": 0.4, "knack": 0.7, "check": 0.7}
TERSE = 40  # characters. Such lines are few, and most of what players type
CHATTER = 0.12  # how often something else is said before a line, or after it


def line_lessons(
    tokenize: Tokenize, lines: Sequence[Line], texts: Sequence[Text], common: frozenset[str], chance: random.Random
) -> Iterator[Lesson]:
    """A name that turns up by chance in a line about something else is a lesson too."""
    places, names = {text: at for at, text in enumerate(texts)}, tuple(text.name for text in texts)
    chatter = [line.text for line in lines if line.kind in ("talk", "deed") and len(line.text) < 70]
    for line in (each for each in lines if chance.random() < SHARES.get(each.kind, 1) or len(each.text) < TERSE):
        if line.span:
            text, (start, end) = line.text, line.span
            before = f"{chance.choice(chatter)} " * (chance.random() < CHATTER) + text[:start]
            after = text[end:] + f" {chance.choice(chatter)}" * (chance.random() < CHATTER and text[-1] in ".!?")
            mention, is_used = mentions.Mention("", before, text[start:end], after), line.kind == "use"
        else:
            found = mentions.find(line.text, (), names, common)
            mention = chance.choice(found) if found else None
            is_used = bool(mention and line.subject and line.kind != "check" and mention.name == line.subject.name)
        portrait = places[line.subject] if line.subject and not line.span else None
        passage = line_passage(tokenize, line.text, mention)
        yield Lesson(passage, is_used, KINDS.index(line.kind), portrait)
