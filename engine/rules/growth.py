"""How heroes are made, and how they grow."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field

from ..formula import Formula
from .base import ONE, ZERO, Count, Definition, Id, Named, Prose, Score, Title

Level = Annotated[int, Field(ge=1, le=100)]


class Picks(Named):
    """Abilities to choose. In a class, `@level` is their level in that class."""

    count: Formula  # how many in all, by this level
    lists: tuple[Id, ...] = ()  # in place of those that are open to them
    unlisted: bool = False  # it also takes abilities that are on no list
    kinds: tuple[Title, ...] = ()
    affinities: tuple[Id, ...] = ()  # it takes only what is attuned to one of these, or is as it is learned
    highest: Formula | None = None
    priced: bool = False  # `count` is in points, of which an ability takes its level. Spirit can pay the rest
    at_first: bool = False  # what is not taken while the hero is made is lost


class Improvement(Named):
    """Numbers or training to raise, one step at a time."""

    count: Formula  # how many steps in all, by this level
    of: Annotated[tuple[Id, ...], Field(min_length=1)]
    raises: Literal["number", "training"] = "number"
    by: Formula = ONE
    least: Score | None = None  # what it must already be
    most: Formula | None = None
    each: Count | None = None  # how many of the steps can go to one of them
    roll: Formula | None = None  # the step is spent, and raises it only if this holds; `@stat` is what it is now


class StatPlan(Definition):
    """A new hero's stats are `array` in any order, or else cost at most `points`, or else add up to `total`."""

    array: tuple[Score, ...]
    others: tuple[tuple[Score, ...], ...] = ()  # arrays that will do as well
    points: Count | None = None
    costs: Mapping[Score, Count] = Field(default={})
    total: Score | None = None
    least: Score | None = None  # these two bound each stat, with a `total`
    most: Score | None = None


class Requirement(Definition):
    needs: Formula
    text: Prose  # said when it does not hold


class Ledger(Definition):
    """Points that buy the abilities which have a price. Formulas read its figures as `@ledger.spent` and so on."""

    name: Title = "Points"
    short: Title = "points"
    budget: Formula
    debt: Formula = ZERO  # the most credit that drawbacks can give
    ceiling: Formula | None = None  # the most that the host can let someone spend, less their credit
    agreed: Id | None = None  # a number that `budget` reads, which the host can set for a new hero
    points: Formula | None = None  # what a creature's stats can add up to
    heroes: tuple[Requirement, ...] = ()  # of a new hero, without their gear
    creatures: tuple[Requirement, ...] = ()


class Bundle(Named):
    gear: tuple[Id, ...] = ()


class Kit(Named):
    """One choice of starting gear."""

    options: Annotated[tuple[Bundle, ...], Field(min_length=2)]


class Growth(Definition):
    top: Level = 1
    track: Id | None = None  # experience; with none, levels come by milestones alone
    cost: Formula | None = None  # the experience that leaving this `@level` takes
    highest: Formula | None = None  # the highest ability level for a `@level`
    picks: tuple[Picks, ...] = ()
    improvements: tuple[Improvement, ...] = ()
    stats: StatPlan | None = None
    ledger: Ledger | None = None
    gear: tuple[Id, ...] = ()
    tracks: Mapping[Id, Count] = Field(default={})  # what a new hero starts with, such as money
    several_classes: bool = False
    teaching: bool = True
    invention: bool = True  # heroes can make up abilities of their own
    class_word: Title = "Class"
    people_word: Title = "People"
    level_word: Title = "Level"


class Coin(Definition):
    name: Title
    value: Annotated[int, Field(ge=1)]


class Carrier(Definition):
    """A kind of item that exists for every ability of some kinds: its id and name go before theirs."""

    id: Id
    name: Title
    kind: Title = "Item"
    kinds: Annotated[tuple[Title, ...], Field(min_length=1)]
    description: Prose = ""
    tags: tuple[Id, ...] = ()
    price: Formula | None = None  # `@level` is the ability's
    charges: Count | None = None  # with none, it is used up
    back: Formula | None = None


class GiftSize(Named):
    money: Formula | None = None
    experience: Formula | None = None


class GiftLimits(Definition):
    """What a storyteller may give one hero without the host's word. One that is left out is no limit."""

    worth: Formula | None = None  # money, and items by their price
    experience: Formula | None = None
    lessons: Formula | None = None


class Burden(Definition):
    """What gear weighs, and how much can be in use. Formulas read `@burden.load` and `@burden.slots`."""

    name: Title = "Load"
    capacity: Formula
    slots: Formula | None = None
    pouch: Annotated[int, Field(ge=1, le=1_000_000)] = 1000  # so many tiny things weigh 1


class Goods(Definition):
    money: Id | None = None  # a track, counted in the smallest coin
    coins: tuple[Coin, ...] = ()
    sells_for: Formula = Formula.of("@amount / 2")
    wares: tuple[Id, ...] = ()  # the gear or tags on sale in a safe place that is not written
    places: Mapping[Id, Annotated[int, Field(ge=1)]] = Field(default={})  # how many things can be worn in each
    burden: Burden | None = None
    carriers: tuple[Carrier, ...] = ()
    gifts: tuple[GiftSize, ...] = ()
    per_scene: GiftLimits = GiftLimits()
    per_level: GiftLimits = GiftLimits()
