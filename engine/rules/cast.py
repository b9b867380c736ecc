"""Who and what a world holds: conditions, gear, classes, creatures and heroes."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field

from ..formula import Formula
from .ability import Ability, Exclusion
from .base import Count, Definition, Id, Named, Nature, Prose, Score, Title
from .effects import Traits
from .growth import Improvement, Kit, Level, Picks


class Condition(Named, Traits):
    description: Prose = ""
    being: Title | None = None  # finishes “You are …”, where the name does not
    familiar: bool = False  # players know it by name, so an ability's sentence does not spell it out
    again: Literal["renews", "strongest", "adds"] = "renews"  # when one cause gives it twice, or for `adds`, any two
    includes: tuple[Id, ...] = ()
    actions: tuple[Ability, ...] = ()  # theirs to use while it lasts
    bars: tuple[Title, ...] = ()  # kinds of ability, and actions, that they cannot use
    form: Id | None = None  # a creature whose numbers and actions take the place of theirs
    keeps: tuple[Id, ...] = ()  # the numbers that the form leaves alone
    stops: bool = False  # they cannot act
    downs: bool = False  # they are out of any fight, as if they had no health left
    final: bool = False  # they cannot be healed


class Weapon(Definition):
    damage: Formula
    type: Id | None = None
    source: Id | None = None
    stats: tuple[Id, ...] = ()  # the wielder's best of these
    range: Count | None = None  # melee, if left out


class Charges(Definition):
    count: Annotated[int, Field(ge=1, le=1000)]
    back: Formula | None = None  # each dawn


class Loan(Definition):
    ability: Id
    charges: Count = 1
    slot: Annotated[int, Field(ge=1, le=20)] | None = None  # the level that it is cast at, if above its own
    up_to: Annotated[int, Field(ge=1, le=20)] | None = None  # each further charge raises that by one, up to this
    against: Count | None = None  # what a save must meet, in place of the user's own number
    bonus: Score | None = None  # and the same for an attack


class Gear(Named, Traits):
    kind: Title = "Item"
    description: Prose = ""
    when: Prose = ""
    tags: tuple[Id, ...] = ()
    price: Annotated[int, Field(ge=0, le=1_000_000_000)] | None = None  # with none, it is neither bought nor sold
    place: Id | tuple[Id, ...] | None = None  # where it is worn
    load: Count | Literal["tiny"] = 0
    slots: Count = 1  # while it is equipped, where the system counts them
    holds: tuple[Id, ...] = ()  # abilities that are its bearer's while it is equipped, on its own ledger
    weapon: Weapon | None = None
    lends: Id | None = None
    loans: tuple[Loan, ...] = ()  # for one that lends several
    charges: Charges | None = None
    consumed: bool = False

    @property
    def is_plain(self) -> bool:
        """Whether it has no powers of its own."""
        return not (self.holds or self.lends or self.loans or any(getattr(self, key) for key in Traits.model_fields))

    @property
    def places(self) -> tuple[str, ...]:
        return (self.place,) if isinstance(self.place, str) else self.place or ()


class Calling(Named, Traits):
    """What a class and a people share. In a class, `@level` is their level in it."""

    description: Prose = ""
    who: Formula | None = None  # who can take it
    lists: tuple[Id, ...] = ()
    excludes: Exclusion | None = None
    values: Mapping[Id, Formula] = Field(default={})
    stats: Mapping[Id, Score] = Field(default={})  # added as a hero is made
    trained: tuple[Id, ...] = ()
    features: Mapping[Level, tuple[Id, ...]] = Field(default={})
    picks: tuple[Picks, ...] = ()
    improvements: tuple[Improvement, ...] = ()


class People(Calling):
    pass


class HeroClass(Calling):
    max: Mapping[Id, Formula] = Field(default={})
    highest: Formula | None = None  # the highest level of ability from its lists
    joining: Formula | None = None  # what it takes to hold it beside another class
    trained_first: tuple[Id, ...] = ()  # only for one who began in it
    favours: tuple[Id, ...] = ()  # the stats that it wants highest, in order
    gear: tuple[Id, ...] = ()
    kits: tuple[Kit, ...] = ()


class Creature(Named, Traits):
    description: Prose = ""
    tags: tuple[Id, ...] = ()
    level: Level = 1  # for the abilities that it knows
    stats: Mapping[Id, Score] = Field(default={})
    max: Mapping[Id, Count] = Field(default={})
    choices: Mapping[Id, Id] = Field(default={})
    knows: tuple[Id, ...] = ()
    mirrored: tuple[Id, ...] = ()
    gear: tuple[Id, ...] = ()
    actions: tuple[Ability, ...] = ()
    multiattack: tuple[Id, ...] = ()
    notes: Prose = ""  # what else it can do, which is for the storyteller to show
    risk: Id | None = None  # in a fight by consequences, what facing it can cost
    threats: tuple[Prose, ...] = ()  # and how that looks


class Character(Nature):
    """Someone set as written, with no creation limits. An id given twice is a second rank, item or training."""

    creature: Id | None = None
    hero_class: Id | None = Field(default=None, alias="class")
    level: Level = 1
    classes: Mapping[Id, Level] = Field(default={})  # further ones, whose levels add to theirs
    people: Id | None = None
    stats: Mapping[Id, Score] = {}
    choices: Mapping[Id, Id] = {}
    trained: tuple[Id, ...] = ()
    knows: tuple[Id, ...] = ()
    locks: Mapping[Id, tuple[Id, ...]] = Field(default={})  # by ability. Those left out are the first that it offers
    mirrored: tuple[Id, ...] = ()  # abilities whose reverse they have taken, as drawbacks
    gear: tuple[Id, ...] = ()
    packed: tuple[Id, ...] = ()  # carried, and not equipped
    max: Mapping[Id, Count] = {}
    tracks: Mapping[Id, Count] = {}
    spirits: Mapping[Id, Title] = {}  # the words of each, by its track


class Hero(Character, Named):
    description: Prose = ""
