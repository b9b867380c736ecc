"""The written lines and scenes, as the files hold them."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from rulebard.engine import World
from rulebard.engine.rules.cast import Creature
from rulebard.server.storyteller.builtin.likeness import Text
from rulebard.server.storyteller.builtin.people import Person
from rulebard.server.storyteller.builtin.sense import TALK_OF_IT
from rulebard.server.storyteller.builtin.sorts import creature_named

HERE = Path(__file__).parent
FOLDS = 8
CLASS_SIZE = 8  # made-up abilities, which stand together in their file
RENAMED = 0.3  # of the spells in transcripts, so that a name alone does not give its use away


@dataclass(frozen=True)
class Line:
    text: str
    kind: str
    subject: Text | None  # what it describes, or names
    fold: int
    span: tuple[int, int] | None = None  # of the name
    source: str = "typed"  # or "spoken", or "play"
    is_aside: bool = False  # the line uses another name than this one


@dataclass(frozen=True)
class Aiming:
    text: str
    told: str
    people: tuple[Person, ...]
    aim: str
    targets: frozenset[str]
    fold: int

    @property
    def side(self) -> list[Person]:
        return [person for person in self.people if person.is_friend == (self.aim == "ally")]


def sections(folder: str) -> Iterator[tuple[str, bool, list[str]]]:
    """Each heading, whether its file is of speech, and its lines."""
    for file in sorted((HERE / folder).glob("*.txt")):
        for section in re.split(r"^# ", file.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
            heading, *lines = (line.strip() for line in section.splitlines() if line.strip())
            yield heading, file.stem.startswith("spoken"), lines


def texts_of(world: World) -> dict[str, Text]:
    checks = {f"check {each.id}": Text(each.name, each.when) for each in world.system.checks if each.when}
    return checks | {f"power {a.id}": Text(a.name, a.when or a.name, a.description) for a in world.abilities}


def read_lines(worlds: Sequence[World], deal: int = 0) -> Iterator[Line]:
    """A heading's id is of the first world, unless it has another's before it: `power forged.snare`.

    Each `deal` puts other names in place of `[X]`.
    """
    chance, dealer = random.Random(0), random.Random(deal)
    texts = {key.replace(" ", f" {world.id}."): text for world in worlds for key, text in texts_of(world).items()}
    texts |= texts_of(worlds[0])
    named = {text.name.casefold(): text for key, text in texts.items() if key.startswith("power")}
    spells = [texts[f"power {each.id}"] for each in worlds[0].abilities if each.kind == "Spell" and each.level < 7]
    knacks = {h: Text(*map(str.strip, h[6:].split("|"))) for h, _, _ in sections("lines") if h.startswith("knack ")}
    anything = [*knacks.values(), *named.values()]
    # A whole class is held out with all of its lines, as a world never seen is.
    classes = {heading: at // CLASS_SIZE % FOLDS for at, heading in enumerate(knacks)}
    for heading, is_spoken, lines in sections("lines"):
        kind, source = re.split("[ :]", heading)[0], "spoken" if is_spoken else "typed"
        for line in lines:
            fold = chance.randrange(FOLDS)
            if kind == "knack":
                yield Line(line, kind, knacks[heading], classes[heading])
            elif kind in ("power", "check") and heading != kind:
                yield Line(line, kind, texts[heading], fold)
            elif kind in ("use", *TALK_OF_IT):
                before, name, after = re.split(r"[\[\]]", line)
                pool = spells if is_spoken or dealer.random() < 0.55 else anything
                subject = dealer.choice(pool) if name == "X" else named.get(name.casefold())
                said = _as_said(subject.name, is_spoken, dealer) if subject and name == "X" else name
                yield Line(before + said + after, kind, subject, fold, (len(before), len(before) + len(said)), source)
            else:
                yield Line(line, "wild" if kind == "power" else kind, None, fold, None, source)
    for number, (_, _, lines) in enumerate(sections("play")):
        # A scene with no name in it is for the last step, which learns how often plain talk sounds like a power.
        fold = number % FOLDS if any("[" in line for line in lines) else 0
        for speaker, _, said in (line.partition(": ") for line in lines):
            if speaker != "GM":
                yield from _utterance(said, fold, named, spells, dealer if deal else None)


def _utterance(
    said: str, fold: int, named: Mapping[str, Text], spells: Sequence[Text], dealer: random.Random | None
) -> Iterator[Line]:
    """A line for each of its names, which are marked as `[use Fireball]`, or else one for its tag."""
    said, _, tag = said.removesuffix("}").partition(" {")
    text, *rest = re.split(r"\[(\w+) ([^]]+)\]", said)
    marked, renamed = list[tuple[str, str, int]](), dict[str, str]()
    for kind, name, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if dealer and kind != "word" and not after[:1].isalpha():
            name = renamed.setdefault(
                name.casefold(), dealer.choice(spells).name if dealer.random() < RENAMED else name
            )
        marked.append((kind, name, len(text)))
        text += name + after
    has_a_use = any(kind == "use" for kind, _, _ in marked)
    for kind, name, start in marked:
        span, is_aside = (start, start + len(name)), (has_a_use or bool(tag)) and kind != "use"
        yield Line(text, kind, named.get(name.casefold()), fold, span, "play", is_aside)
    if not marked:
        yield Line(text, tag or "talk", None, fold, None, "play")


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
            meant = frozenset(name.strip() for name in targets.split(",") if name.strip())
            if strangers := meant - {person.name for person in people}:
                raise ValueError(f"{min(strangers)} is not in the scene of “{text}”.")
            yield Aiming(text, told, people, aim, meant, number % FOLDS)
