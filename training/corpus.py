"""The written lines and scenes, as the files hold them."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rulebard.engine import World
from rulebard.server.storyteller.builtin.likeness import Text
from rulebard.server.storyteller.builtin.pointing import Person

HERE = Path(__file__).parent
FOLDS = 5
TALK_OF_IT = ("ask", "plan", "recall", "state", "other", "refuse", "word")
KINDS = ("power", "knack", "wild", "check", "attack", "talk", "deed", "musing", "cheat", "use", "mention")


@dataclass(frozen=True)
class Line:
    text: str
    kind: str
    subject: Text | None  # what it describes, or names
    fold: int
    span: tuple[int, int] | None = None  # of the name


@dataclass(frozen=True)
class Aiming:
    text: str
    told: str
    people: tuple[Person, ...]
    aim: str
    targets: frozenset[str]


def sections(folder: str) -> Iterator[tuple[str, int, list[str]]]:
    """Each heading with its file's style, and its lines."""
    for file in sorted((HERE / folder).glob("*.txt")):
        for section in re.split(r"^# ", file.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
            heading, *lines = (line.strip() for line in section.splitlines() if line.strip())
            yield heading, file.stem.startswith("spoken"), lines


def read_lines(world: World, chance: random.Random) -> Iterator[Line]:
    texts = {each.id: Text(each.name, each.when, each.description) for each in world.abilities}
    checks = {each.id: Text(each.name, each.when) for each in world.system.checks}
    named = {text.name.casefold(): text for text in texts.values()}
    spells = [texts[each.id] for each in world.abilities if each.kind == "Spell" and each.level < 7]
    for heading, is_spoken, lines in sections("lines"):
        kind, _, rest = heading.partition(" ")
        kind, whole = kind.removesuffix(":"), chance.randrange(FOLDS)
        for line in lines:
            fold = chance.randrange(FOLDS)
            if kind == "knack":  # held out with all of its lines, as an ability never seen is
                yield Line(line, kind, Text(*(part.strip() for part in rest.split("|"))), whole)
            elif kind in ("power", "check") and rest:
                yield Line(line, kind, (checks if kind == "check" else texts)[rest], fold)
            elif kind in ("use", *TALK_OF_IT):
                before, name, after = re.split(r"[\[\]]", line)
                for _ in range(3 if name == "X" else 1):
                    subject = chance.choice(spells) if name == "X" else named.get(name.casefold())
                    said = _as_said(subject.name, is_spoken, chance) if subject and name == "X" else name
                    span = len(before), len(before) + len(said)
                    yield Line(before + said + after, "use" if kind == "use" else "mention", subject, fold, span)
            else:
                yield Line(line, "wild" if kind == "power" else kind, None, fold)


def _as_said(name: str, is_spoken: bool, chance: random.Random) -> str:
    name = name.lower() if chance.random() < (0.25 if is_spoken else 0.7) else name
    if not is_spoken and len(name) > 5 and chance.random() < 0.25:
        at = chance.randrange(1, len(name) - 1)
        return name[:at] + chance.choice(("", name[at + 1] + name[at], name[at] * 2)) + name[at + 1 + chance.randrange(2) :]
    return name


def read_scenes() -> Iterator[Aiming]:
    for heading, _, lines in sections("scenes"):
        foes, friends, told = (part.strip() for part in heading.split("|"))
        people = (
            *(Person(name.strip()) for name in foes.split(",") if name.strip()),
            *(Person(name.strip(), is_friend=True) for name in friends.split(",") if name.strip()),
            Person("me", is_friend=True, is_hero=True),
        )
        for line in lines:
            aim, targets, text = (part.strip() for part in line.split("|"))
            yield Aiming(text, told, people, aim, frozenset(name.strip() for name in targets.split(",")))
