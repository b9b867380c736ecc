"""The written lines and scenes, as the files hold them."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from rulebard.engine import World
from rulebard.engine.rules.cast import Creature
from rulebard.server.storyteller.builtin.likeness import Text
from rulebard.server.storyteller.builtin.people import Person
from rulebard.server.storyteller.builtin.sorts import creature_named
from rulebard.server.storyteller.builtin.tuned import LINE_KINDS

HERE = Path(__file__).parent
FOLDS = 7
TALK_OF_IT = ("ask", "plan", "recall", "state", "other", "refuse", "word")
KINDS = (*LINE_KINDS, *TALK_OF_IT)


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
    fold: int


def sections(folder: str) -> Iterator[tuple[str, int, list[str]]]:
    """Each heading with its file's style, and its lines."""
    for file in sorted((HERE / folder).glob("*.txt")):
        for section in re.split(r"^# ", file.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
            heading, *lines = (line.strip() for line in section.splitlines() if line.strip())
            yield heading, folder == "table" or file.stem.startswith("spoken"), lines


def texts_of(world: World) -> dict[str, Text]:
    checks = {f"check {each.id}": Text(each.name, each.when) for each in world.system.checks if each.when}
    return checks | {f"power {a.id}": Text(a.name, a.when or a.name, a.description) for a in world.abilities}


def read_lines(worlds: Sequence[World], chance: random.Random, deal: int = 0, folder: str = "lines") -> Iterator[Line]:
    """A heading's id is of the first world, unless it has another's before it: `power forged.snare`.

    Each `deal` puts other names in place of `[X]`.
    """
    dealer = random.Random(deal)
    texts = {key.replace(" ", f" {world.id}."): text for world in worlds for key, text in texts_of(world).items()}
    texts |= texts_of(worlds[0])
    named = {text.name.casefold(): text for key, text in texts.items() if key.startswith("power")}
    spells = [texts[f"power {each.id}"] for each in worlds[0].abilities if each.kind == "Spell" and each.level < 7]
    knacks = {h: Text(*map(str.strip, h[6:].split("|"))) for h, _, _ in sections("lines") if h.startswith("knack ")}
    for heading, is_spoken, lines in sections(folder):
        kind, whole = re.split("[ :]", heading)[0], chance.randrange(FOLDS)
        for line in lines:
            fold = chance.randrange(FOLDS)
            if kind == "knack":  # held out with all of its lines, as an ability never seen is
                yield Line(line, kind, knacks[heading], whole)
            elif kind in ("power", "check") and heading != kind:
                yield Line(line, kind, texts[heading], fold)
            elif kind in ("use", *TALK_OF_IT):
                before, name, after = re.split(r"[\[\]]", line)
                anything = spells if is_spoken or dealer.random() < 0.6 else list(knacks.values())
                subject = dealer.choice(anything) if name == "X" else named.get(name.casefold())
                said = _as_said(subject.name, is_spoken, dealer) if subject and name == "X" else name
                yield Line(before + said + after, kind, subject, fold, (len(before), len(before) + len(said)))
            else:
                yield Line(line, "wild" if kind == "power" else kind, None, fold)


def _as_said(name: str, is_spoken: bool, chance: random.Random) -> str:
    name = name.lower() if chance.random() < (0.25 if is_spoken else 0.7) else name
    if not is_spoken and chance.random() < 0.1:
        return chance.choice(
            (name.replace(" ", ""), name[:6].strip(), "".join(word[0] for word in name.split()) * (" " in name) or name)
        )
    if " " not in name and len(name) > 7 and chance.random() < 0.15:  # “thunder wave”
        at = chance.randrange(4, len(name) - 3)
        return f"{name[:at]} {name[at:]}"
    if not is_spoken and len(name) > 5 and chance.random() < 0.25:
        at = chance.randrange(1, len(name) - 1)
        return (
            name[:at]
            + chance.choice(("", name[at + 1] + name[at], name[at] * 2))
            + name[at + 1 + chance.randrange(2) :]
        )
    return name


def read_scenes(bestiary: Sequence[Creature] = ()) -> Iterator[Aiming]:
    for number, (heading, _, lines) in enumerate(sections("scenes")):
        foes, friends, told = (part.strip() for part in heading.split("|"))
        people = (
            *(Person.of(name.strip(), creature_named(bestiary, name)) for name in foes.split(",") if name.strip()),
            *(Person(name.strip(), is_friend=True) for name in friends.split(",") if name.strip()),
            Person("me", is_friend=True, is_hero=True),
        )
        for line in lines:
            aim, targets, text = (part.strip() for part in line.split("|"))
            yield Aiming(
                text, told, people, aim, frozenset(name.strip() for name in targets.split(",")), number % FOLDS
            )
