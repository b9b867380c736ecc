"""Everything that changes in play. Immutable, and it survives a trip through JSON."""

from collections.abc import Mapping
from typing import Literal

from .commands import Command
from .record import Record
from .rules.base import Happening

Side = Literal["party", "foe", "neutral"]


class Item(Record):
    count: int = 1
    equipped: bool = False


class Affliction(Record):
    """A condition on someone, good or bad."""

    condition: str
    cause: str
    amount: int = 0
    ends_at: int | None = None
    until: tuple[Happening, ...] = ()
    held_by: str | None = None  # whose concentration keeps it up


class Focus(Record):
    """What someone concentrates on."""

    name: str
    ends_at: int | None = None


class Actor(Record):
    id: str
    name: str
    side: Side
    creature: str | None = None
    typical: bool = False  # a stand-in that lasts for one command
    level: int = 1
    classes: Mapping[str, int] = {}
    stats: Mapping[str, int] = {}
    choices: Mapping[str, str] = {}
    trained: Mapping[str, int] = {}
    knows: Mapping[str, int] = {}
    gear: Mapping[str, Item] = {}
    max: Mapping[str, int] = {}
    tracks: Mapping[str, int] = {}
    resists: tuple[str, ...] = ()
    fears: tuple[str, ...] = ()
    immune: tuple[str, ...] = ()
    conditions: tuple[Affliction, ...] = ()
    focus: Focus | None = None
    spent: Mapping[str, int] = {}
    rested: Mapping[str, int] = {}  # when each kind of rest last began


class Failure(Record):
    """A failed check, which stands until time passes or the odds improve."""

    who: str
    check: str
    aim: str
    place: str
    edge: int
    ends_at: int


class Story(Record):
    adventure: str | None = None
    scene: str | None = None  # None in a place that the storyteller made up
    title: str = ""
    safe: bool = True
    ended: bool = False
    flags: Mapping[str, int] = {}
    visited: tuple[str, ...] = ()
    done: tuple[str, ...] = ()
    failures: tuple[Failure, ...] = ()


class Fight(Record):
    order: tuple[str, ...]
    turn: int = 0
    round: int = 1
    taken: Mapping[str, tuple[str, ...]] = {}  # the actions that each has used since their turn began


class Question(Record):
    """Something that the engine waits for. Answering runs `command` again, with all answers so far."""

    who: str
    kind: Literal["throw"]
    prompt: str
    options: Mapping[str, str]
    default: str
    command: Command
    answers: tuple[str, ...] = ()


class State(Record):
    actors: Mapping[str, Actor] = {}
    clock: int = 0  # seconds since the midnight before the first day
    story: Story = Story()
    conflicts: tuple[Fight, ...] = ()
    pending: tuple[Question, ...] = ()
    rolls: Mapping[str, int] = {}  # how often each has rolled for each purpose
