"""Tidy lines, roughened to the way that people talk and type."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from corpus import Line, read_scenes

from rulebard.server.storyteller.builtin import mentions
from rulebard.server.storyteller.builtin.mentions import Mention

FILLERS = ("um,", "uh,", "like,", "you know,", "I mean,", "sorry,", "okay,", "(laughs)", "oh god,", "wait,", "shit,")
OPENERS = ("Okay, so", "All right,", "Yeah,", "So", "And", "Well,", "Oh,", "Um,", "Okay.", "I'm going to--", "But")
ROUGHENED = {"spoken": 0.4, "play": 0.15, "typed": 0.1}
BROKEN_OFF = 0.08  # of the pauses in speech, how many are written as a dash
UNPUNCTUATED = 0.1
SHORTENED = 0.15
STUMBLES = 0.03  # at each word
CHATTER = 0.3  # how often something else is said before a line, and how often after it
OTHER_NAME = 0.3  # how much of that has a name of its own, which says nothing of this one


class Rambler:
    def __init__(self, lines: Sequence[Line], chance: random.Random) -> None:
        short = [each for each in lines if len(each.text) < 70 and each.text[-1] in ".!?" and each.source != "typed"]
        self.plain = [each.text for each in short if each.kind in ("talk", "deed", "attack")]
        # A refusal or a plan beside a use would leave it in doubt what was meant.
        self.named = [each.text for each in short if each.kind in ("state", "recall", "use") and not each.is_aside]
        self.chance = chance

    def around(self, line: Line, mention: Mention) -> Mention:
        before, after, chance = mention.before, mention.after, self.chance
        if chance.random() < ROUGHENED[line.source]:
            before = f"{self.aside()} {chance.choice(OPENERS) * (chance.random() < 0.25)} {self.stumbling(before)}"
            after = self.stumbling(after) + f" {self.aside()}" * (line.text[-1] in ".!?")
        if chance.random() < UNPUNCTUATED:
            before, after = before.replace(",", ""), after.replace(",", "").rstrip(".! ")
        elif line.source != "typed":
            before, after = self.broken_off(before), self.broken_off(after)
        return replace(mention, before=before, after=after)

    def aside(self) -> str:
        if self.chance.random() > CHATTER:
            return ""
        return self.chance.choice(self.named if self.chance.random() < OTHER_NAME else self.plain)

    def broken_off(self, text: str) -> str:
        first, *rest = text.split(",")
        return first + "".join(("--" if self.chance.random() < BROKEN_OFF else ",") + each for each in rest)

    def stumbling(self, text: str) -> str:
        said, chance = list[str](), self.chance
        for word in text.split(" "):
            if word and said and chance.random() < STUMBLES:
                again = " ".join(said[-chance.randint(1, 3) :])
                said += [chance.choice(FILLERS)] if chance.random() < 0.5 else [f"{said.pop()}--", again]
            said.append(word)
        return " ".join(said)


def short_names(lines: Sequence[Line], names: Sequence[str], chance: random.Random) -> Iterator[Line]:
    """Some lines again, with one telling word of the name: “Guardians”. That is found as no name, so it describes."""
    spread = Counter(word for name in names for word in name.split())
    for line in (each for each in lines if not each.is_aside and chance.random() < SHORTENED):
        said = line.subject.name.split() if line.subject else []
        telling = [word for word in said if len(word) > 3 and spread[word] <= 2]
        if line.span and len(said) > 1 and telling:
            text = line.text[: line.span[0]] + chance.choice(telling) + line.text[line.span[1] :]
            kind, subject = ("power", line.subject) if line.kind == "use" else (line.kind, None)
            yield Line(text, kind, subject, line.fold)


def uses_in_scenes(names: tuple[str, ...], common: frozenset[str], chance: random.Random) -> Iterator[Line]:
    """A scene's line is always a deed, so a long name in it is a use, often as a verb: “fire bolt the archer”."""
    for scene in read_scenes():
        found = mentions.find(scene.text, (), names, common)
        if len(found) == 1 and found[0].exact and " " in found[0].name:
            said = replace(found[0], said=chance.choice((found[0].said, chance.choice(names).lower())))
            span = len(said.before), len(said.before) + len(said.said)
            yield Line(said.before + said.said + said.after, "use", None, 1, span)
