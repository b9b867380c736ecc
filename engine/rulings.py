"""What the engine decided, as data. A ruling carries its own names, so it reads without its world."""

from collections.abc import Mapping
from operator import not_
from typing import Annotated, Literal

from pydantic import Field

from .formula import Thrown
from .record import Record
from .rules.base import Outcome

THE_WORLD = "The world"  # the label of a roll that is nobody's


class Who(Record):
    id: str
    name: str


class Modifier(Record):
    source: str
    value: int
    dice: tuple[Thrown, ...] = ()


class Roll(Record):
    step: Literal["roll"] = "roll"
    kind: Literal["check", "attack", "save", "amount"]
    who: Who
    label: str
    target: Who | None = None
    formula: str
    dice: tuple[Thrown, ...]
    modifiers: tuple[Modifier, ...] = ()
    advantage: tuple[str, ...] = ()  # the sources of each
    disadvantage: tuple[str, ...] = ()
    total: int
    against: int | None = None
    outcome: Outcome | None = None
    word: str = ""
    pooled: bool = False  # its modifiers are dice, and are not added to the total
    counted: bool = False  # its total is a count of successes, and the dice that missed are the dropped ones
    terms: tuple[str, ...] = ()
    real: bool = False  # thrown with real dice, and typed in
    added: tuple[Modifier, ...] = Field(default=(), exclude_if=not_)  # of a pool: what goes on its total
    counts: Mapping[str, int] = Field(default={}, exclude_if=not_)  # of its dice: ones, tops, doubles and so on
    rerolled: tuple[int, ...] = Field(default=(), exclude_if=not_)  # the faces that were thrown again
    spare: tuple[int, ...] = Field(default=(), exclude_if=not_)  # what its other dice count as, to break a tie
    tie: str = Field(default="", exclude_if=not_)  # how one was broken


class Hurt(Record):
    step: Literal["hurt"] = "hurt"
    who: Who
    type: str | None
    dealt: int
    taken: int
    why: tuple[Literal["halved", "resists", "fears", "immune", "armour", "weak_spot"], ...] = ()


class TrackMoved(Record):
    step: Literal["track"] = "track"
    who: Who
    track: str
    name: str
    before: int
    after: int
    max: int | None
    role: Literal["health", "clock", "buffer", "slot", "other"] = "other"  # a clock is health that all can see
    coins: tuple[tuple[str, int], ...] = ()  # of money: each coin's name and value


class ConditionMoved(Record):
    step: Literal["condition"] = "condition"
    who: Who
    condition: str
    name: str
    change: Literal["gained", "lost", "immune"]
    duration: str | None = None
    lapsed: bool = False  # it was lost to the roll or the fight that it was for


class ItemMoved(Record):
    step: Literal["item"] = "item"
    who: Who
    gear: str
    name: str
    change: int


class UseSpent(Record):
    step: Literal["use"] = "use"
    left: int
    of: int
    charges: int | None = None  # how many it took, if they are an item's


class FlagSet(Record):
    step: Literal["flag"] = "flag"
    flag: str
    value: int


class ClockMoved(Record):
    step: Literal["clock"] = "clock"
    name: str
    before: int
    after: int
    size: int
    danger: bool = False


class TimePassed(Record):
    step: Literal["time"] = "time"
    seconds: int


class Arrived(Record):
    step: Literal["arrived"] = "arrived"
    title: str
    ending: bool = False


class Moved(Record):
    step: Literal["moved"] = "moved"
    who: Who
    zone: str


class Told(Record):
    """Words: the adventure's own (`story`), an effect to `show`, a rules `note`, or the option that was `chosen`."""

    step: Literal["told"] = "told"
    voice: Literal["story", "show", "note", "chosen"]
    text: str


Step = Annotated[
    Roll
    | Hurt
    | TrackMoved
    | ConditionMoved
    | ItemMoved
    | UseSpent
    | FlagSet
    | ClockMoved
    | TimePassed
    | Arrived
    | Moved
    | Told,
    Field(discriminator="step"),
]

RulingKind = Literal[
    "ability", "weapon", "check", "risk", "roll", "rest", "story", "card", "harm", "gm", "fight", "upkeep",
    "growth", "gear", "refusal", "action",
]  # fmt: skip


class Refusal(Record):
    """Why nothing happened. `code` is stable; `sentence` is for people."""

    code: str
    sentence: str


class Ruling(Record):
    kind: RulingKind
    title: str
    who: Who | None = None
    subject: str | None = None  # the id of the ability, check, rest, option or card
    description: str = ""
    size: str | None = None
    slot: int | None = None
    targets: tuple[Who, ...] = ()
    paid: tuple[Step, ...] = ()
    steps: tuple[Step, ...] = ()
    outcome: Outcome | None = None
    word: str = ""
    total: int | None = None
    refusal: Refusal | None = None


class Refused(Exception):
    """Unwinds a command that cannot go on. It never leaves the engine."""

    def __init__(self, code: str, sentence: str) -> None:
        super().__init__(sentence)
        self.refusal = Refusal(code=code, sentence=sentence)
