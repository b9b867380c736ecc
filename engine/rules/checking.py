"""How a system rolls: its ways of throwing dice, its checks, and what is at stake in them."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from ..formula import Formula
from .base import ONE, Count, Definition, Duration, Id, Named, Outcome, Prose, Score, Title
from .effects import Effects

DICE_NAMES = tuple(f"dice.{name}" for name in ("count", "ones", "tops", "doubles", "triples", "fumbled"))


class Band(Definition):
    outcome: Outcome
    needs: Formula


class BaseRoll(Definition):
    """The first band that holds is the outcome, and with none it fails."""

    id: Id
    bands: tuple[Band, ...] = (Band(outcome="success", needs=Formula.of("@total >= @against")),)
    words: Mapping[Outcome, Title] = {}
    critical_dice: Annotated[int, Field(ge=1, le=10)] = 1
    doublings: Annotated[int, Field(ge=0, le=6)] = 0  # how often its time can be doubled, each for one advantage


class SumRoll(BaseRoll):
    """Dice plus the check's number."""

    method: Literal["sum"] = "sum"
    dice: Formula
    advantage: Literal["once", "stacks"] = "once"


class HighestRoll(BaseRoll):
    """As many dice as the check's number, of which the highest counts. Each advantage is one die more."""

    method: Literal["highest"]
    sides: Annotated[int, Field(ge=2, le=100)]
    empty: Literal["lowest", "half"] = "lowest"  # with no dice: the lowest of `with_none`, or half of one
    with_none: Annotated[int, Field(ge=1, le=10)] = 2
    below_empty: Literal["same", "fumble"] = "same"
    fumble: Formula | None = None  # where it holds of the dice, they count as 0 and the roll is a fumble
    per_top: Annotated[int, Field(ge=0, le=100)] = 0  # added for each top face past the first
    sets: bool = False  # doubles and triples are counted
    ties: Literal["stand", "next_die"] = "stand"
    world_dice: Annotated[int, Field(ge=1, le=100)] | None = None  # it is against up to so many dice of the world's


class CountRoll(BaseRoll):
    """As many dice as the check's number, each a success at or over `against`. Each advantage is a bonus die."""

    method: Literal["count"]
    bands: tuple[Band, ...] = (Band(outcome="success", needs=Formula.of("@total >= 1")),)
    sides: Formula = Formula.of("@stat")
    most_bonus: Count | None = None  # bonus dice and bonus ranks together
    degrees: tuple[Title, ...] = ()  # the words for one success, two and so on


def _sum_unless_said(roll: Any) -> Any:
    return {"method": "sum"} | roll if isinstance(roll, dict) else roll  # pyright: ignore[reportUnknownVariableType]


Method = Annotated[SumRoll | HighestRoll | CountRoll, Field(discriminator="method"), BeforeValidator(_sum_unless_said)]


class Check(Named):
    kind: Literal["skill", "check", "save", "attack"] = "skill"
    description: Prose = ""  # what it does, for the player
    when: Prose = ""
    group: str = ""  # the sheet lists it under this
    time: Duration | None = None  # that it takes outside a fight, if longer than a round
    fixed: bool = False  # it never goes up in play
    shown: bool = True  # false for one that only the rules call for
    stat: Id | None = None
    stats: Mapping[Id, Prose] = {}  # those that it can be rolled with, each with its own `when`
    value: Formula | None = None
    roll: Id | None = None
    parent: Id | None = None  # in a skill tree
    variant_of: Id | None = None  # it stands beside that skill, as a sibling
    grain: Id | None = None  # of a tree's root: the one that a table plays it at unless it says otherwise
    who: Formula | None = None  # who can roll it, and those below it
    target: Literal["foe", "ally"] = "foe"  # whom its effects on a target land on
    risk: Id | None = None
    costly: tuple[Outcome, ...] | None = None  # these three take the place of the system's
    on_hit: Effects | None = None
    on_miss: Effects | None = None

    @property
    def touches_target(self) -> bool:
        """Whether its own effects do anything to someone else, without a choice being made first."""
        return any(getattr(effect, "to", "self") == "target" for effect in self.on_hit or ())


class Difficulty(Named):
    value: Score
    dice: Annotated[int, Field(ge=1, le=100)] = 1  # that the world throws, for a roll that is against its dice


class Degree(Named):
    value: Score
    when: Prose = ""


class Term(Named):
    """A scale of words that is settled before a roll. Formulas read the word's value by the term's id."""

    when: Prose = ""
    words: Annotated[tuple[Degree, ...], Field(min_length=2)]
    usual: Id

    def nearest(self, value: int) -> Degree:
        return min(self.words, key=lambda word: abs(word.value - value))

    @model_validator(mode="after")
    def _has_its_usual(self) -> Self:
        if all(word.id != self.usual for word in self.words):
            raise ValueError(f"the usual word, “{self.usual}”, is not among its words")
        return self


class Risk(Named):
    """What a check can cost. Its effects read `@severity`, which a reaction can lower."""

    when: Prose = ""
    text: Prose
    severity: Formula = ONE
    words: tuple[Title, ...] = ()  # for severity 1, 2 and so on
    effects: Effects = ()


class Checking(Definition):
    value: Formula = Formula.of("@mod.stat")
    difficulties: tuple[Difficulty, ...] = ()
    usual: Id | None = None
    terms: tuple[Term, ...] = ()
    risks: tuple[Risk, ...] = ()
    costly: tuple[Outcome, ...] = ("fumble", "failure")  # the outcomes that bring a risk on
    on_hit: Effects = ()
    on_miss: Effects = ()
    progress: Formula = ONE  # what a passed check fills of its clock
    retry_after: Duration = "1 hour"
