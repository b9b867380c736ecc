"""The closed set of things that a rule can do, and the rule cards and modifiers built on it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ..formula import Formula
from .base import ONE, Count, Definition, Duration, Happening, Id, Named, Nature, Outcome, Prose, Title

Recipient = Literal["self", "target", "giver"]  # the giver is that of the condition whose card it is


class BaseEffect(Definition):
    needs: Formula | None = None


class Damage(BaseEffect):
    kind: Literal["damage"]
    amount: Formula
    type: Id | None = None
    source: Id | None = None
    half: bool = False  # half of it still lands on a miss or a made save
    pierces: bool = False  # armour takes nothing off it
    to: Recipient = "target"


class MoveTrack(BaseEffect):
    kind: Literal["track"]
    track: Id
    op: Literal["+", "-", "="] = "+"
    amount: Formula
    draws_on: Id | None = None  # another track of theirs, which gives up what this one gains, and so limits it
    to: Recipient = "self"

    @model_validator(mode="after")
    def _draws_for_a_gain(self) -> Self:
        if self.draws_on is not None and (self.op != "+" or self.draws_on == self.track):
            raise ValueError("only a gain can draw on a track, and it must be another one")
        return self


class GiveCondition(BaseEffect):
    kind: Literal["condition"]
    condition: Id
    duration: Duration | None = None
    times: Formula | None = None  # multiplies the duration
    until: tuple[Happening, ...] = ()
    grip: bool = False  # it ends when its giver is down or gone
    amount: Formula | None = None  # what the condition's modifiers read as @amount
    repeat_save: bool = False  # in a fight, the save is made again as each of their turns ends
    to: Recipient = "target"


class Cure(BaseEffect):
    kind: Literal["cure"]
    conditions: tuple[Id, ...] = ()
    up_to: Formula | None = None  # ends whatever a power of this level or less put on them
    to: Recipient = "target"

    @model_validator(mode="after")
    def _ends_something(self) -> Self:
        if not self.conditions and self.up_to is None:
            raise ValueError("a cure names conditions, or a level that it works `upTo`")
        return self


class MoveItem(BaseEffect):
    kind: Literal["item"]
    gear: Id
    op: Literal["+", "-"] = "+"
    amount: Formula = ONE
    to: Recipient = "self"


class SetFlag(BaseEffect):
    kind: Literal["flag"]
    flag: Id
    op: Literal["=", "+"] = "="
    amount: Formula = ONE


class PassTime(BaseEffect):
    kind: Literal["time"]
    duration: Duration


class MoveScene(BaseEffect):
    kind: Literal["scene"]
    scene: Id


class Show(BaseEffect):
    """What code does not track, and the storyteller is to show."""

    kind: Literal["show"]
    text: Prose


class CallRoll(BaseEffect):
    """A further roll, such as a save after a hit. `critical` and `fumble` fall back on success and failure."""

    kind: Literal["roll"]
    check: Id
    against: Formula | None = None
    advantage: Formula | None = None
    disadvantage: Formula | None = None
    on: Mapping[Outcome, "Effects"]
    to: Recipient = "target"


class Summon(BaseEffect):
    """With no duration, a companion who stays."""

    kind: Literal["summon"]
    creature: Id
    name: Title | None = None
    amount: Formula = ONE
    duration: Duration | None = None


class StartFight(BaseEffect):
    """With the hostile people who are present."""

    kind: Literal["fight"]
    conflict: Id | None = None  # or else this one of the scene's


class Pick(Definition):
    id: Id
    label: Title
    needs: Formula | None = None
    effects: "Effects" = ()


class Choice(BaseEffect):
    """The player picks `count` of these. Whoever is not asked takes the first."""

    kind: Literal["choice"]
    prompt: Title
    count: Formula = ONE
    options: Annotated[tuple[Pick, ...], Field(min_length=2, max_length=12)]


class Row(Definition):
    up_to: int
    label: Title
    effects: "Effects" = ()


class Lots(BaseEffect):
    """A random table, rolled for each target. The first row that reaches the roll is the one."""

    kind: Literal["table"]
    dice: Formula
    rows: Annotated[tuple[Row, ...], Field(min_length=2, max_length=100)]

    @property
    def to(self) -> Recipient:
        inner = flatten(effect for row in self.rows for effect in row.effects)
        return "target" if any(getattr(effect, "to", "self") == "target" for effect in inner) else "self"


class Threaten(BaseEffect):
    """Brings on one of the system's risks, which a reaction may soften."""

    kind: Literal["risk"]
    risk: Id | None = None  # that of the foe they face, or else the system's first
    severity: Formula | None = None


class Tick(BaseEffect):
    kind: Literal["clock"]
    clock: Id | None = None  # the nearest clock of danger
    op: Literal["+", "-"] = "+"
    amount: Formula = ONE


class Regain(BaseEffect):
    """Gives back one of this turn's actions, or the uses of an ability."""

    kind: Literal["regain"]
    action: Id | None = None
    ability: Id | None = None


class Escape(BaseEffect):
    """Takes someone out of a fight, as if they had fled."""

    kind: Literal["escape"]
    to: Recipient = "target"


class Transform(BaseEffect):
    """A lasting change to what someone is."""

    kind: Literal["transform"]
    stats: Mapping[Id, Formula] = Field(default={})  # what is added to each
    people: Id | None = None
    to: Recipient = "target"


class Teach(BaseEffect):
    kind: Literal["teach"]
    ability: Id
    to: Recipient = "self"


class Milestone(BaseEffect):
    """Every hero earns a level, and takes it when they choose."""

    kind: Literal["milestone"]


Effect = Annotated[
    Damage
    | MoveTrack
    | GiveCondition
    | Cure
    | MoveItem
    | SetFlag
    | PassTime
    | MoveScene
    | Show
    | CallRoll
    | Summon
    | StartFight
    | Choice
    | Lots
    | Threaten
    | Tick
    | Regain
    | Escape
    | Transform
    | Teach
    | Milestone,
    Field(discriminator="kind"),
]
Effects = Annotated[tuple[Effect, ...], Field(max_length=40)]
for _nesting in (CallRoll, Pick, Choice, Row, Lots):
    _nesting.model_rebuild()


def flatten(effects: Iterable[Effect]) -> Iterator[Effect]:
    """These, and those that hang on a roll or a choice among them."""
    for effect in effects:
        yield effect
        if isinstance(effect, CallRoll):
            yield from flatten(inner for branch in effect.on.values() for inner in branch)
        elif isinstance(effect, Choice):
            yield from flatten(inner for option in effect.options for inner in option.effects)
        elif isinstance(effect, Lots):
            yield from flatten(inner for row in effect.rows for inner in row.effects)


ROLL_GROUPS = ("checks", "saves", "attacks", "attacked", "damage")
OPERATIONS = ("times", "over", "least", "most", "fixed")  # in the order in which they apply, after every `add`
Stage = Literal["bonus", "dice", "result"]


class Mod(Definition):
    """A standing change to a number on the sheet, a track's maximum, or one of `ROLL_GROUPS`."""

    to: Id
    add: Formula | None = None
    base: Formula | None = None  # replaces the usual value; of several, the highest counts
    edge: Literal["advantage", "disadvantage", "fail", "critical", "evade", "half"] | None = None
    times: Formula | None = None
    over: Formula | None = None
    least: Formula | None = None
    most: Formula | None = None
    fixed: Formula | None = None  # it is this, whatever else bears on it
    stage: Stage = "dice"  # what of a roll the five above work on. An `add` heeds only `result`
    reroll: Formula | None = None  # in a pool, dice that show this or less are thrown once more. The highest counts
    trains: Literal[1, 2] | None = None  # in a check: training, or expertise. Only the highest counts
    stack: Id | None = None  # of those with one such name, only the strongest counts
    needs: Formula | None = None

    @property
    def adds_after(self) -> bool:
        """Whether its `add` goes on a roll's total, and is no part of the check's number."""
        return self.add is not None and (self.add.has_dice or self.stage == "result")


class Permit(Definition):
    """Access to one word of a working's aspect, or to all its words up to a tier."""

    aspect: Id
    word: Id | None = None
    tier: Count | None = None

    @model_validator(mode="after")
    def _word_or_tier(self) -> Self:
        if (self.word is None) == (self.tier is None):
            raise ValueError("access is to either a word or a tier")
        return self


class Card(Named):
    """A world's own “when this happens, these effects” rule."""

    on: Happening
    of: tuple[Id, ...] = ()
    targets: tuple[Id, ...] = ()
    outcomes: tuple[Outcome, ...] = ()
    needs: Formula | None = None
    around: Count | None = None  # its effects land on each enemy who is this near, in a fight
    once: bool = False
    text: Prose = ""
    effects: Effects = ()


class Traits(Nature):
    """What holds for whoever has a thing: an ability, a condition, gear, a class, a people, or a creature's body."""

    immune_conditions: tuple[Id, ...] = ()
    mods: tuple[Mod, ...] = ()
    cards: tuple[Card, ...] = ()
    permits: tuple[Permit, ...] = ()
    revokes: tuple[Permit, ...] = ()  # a tier takes those above it too


class ProgressClock(Named):
    """A circle of segments that fills towards something."""

    size: Annotated[int, Field(ge=2, le=12)]
    danger: bool = False
    repeats: bool = False  # once full, it starts again
    text: Prose = ""  # told when it fills
    effects: Effects = ()
