"""Who and what a world holds: conditions, gear, classes, creatures and heroes."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from ..formula import Formula
from .ability import Ability
from .base import Count, Definition, Id, Named, Nature, Prose, Score, Title
from .effects import Mod


class Condition(Named, Nature):
    description: Prose = ""
    being: Title | None = None  # finishes “You are …”, where the name does not
    includes: tuple[Id, ...] = ()
    mods: tuple[Mod, ...] = ()
    stops: bool = False  # they cannot act
    downs: bool = False  # they are out of any fight, as if they had no health left
    final: bool = False  # they cannot be healed


class Weapon(Definition):
    damage: Formula
    type: Id | None = None
    source: Id | None = None
    stats: tuple[Id, ...] = ()  # the wielder's best of these
    range: Count | None = None  # melee, if left out


class Gear(Named):
    kind: Title = "Item"
    description: Prose = ""
    when: Prose = ""
    tags: tuple[Id, ...] = ()
    weapon: Weapon | None = None
    mods: tuple[Mod, ...] = ()
    lends: Id | None = None
    consumed: bool = False


class HeroClass(Named):
    description: Prose = ""
    values: Mapping[Id, Formula] = {}
    max: Mapping[Id, Formula] = {}
    trained: tuple[Id, ...] = ()


class Creature(Named, Nature):
    description: Prose = ""
    tags: tuple[Id, ...] = ()
    stats: Mapping[Id, Score] = {}
    max: Mapping[Id, Count] = {}
    immune_conditions: tuple[Id, ...] = ()
    actions: tuple[Ability, ...] = ()
    multiattack: tuple[Id, ...] = ()
    risk: Id | None = None  # in a fight by consequences, what facing it can cost
    threats: tuple[Prose, ...] = ()  # and how that looks


class Character(Nature):
    """Someone set as written, with no creation limits. An id given twice is a second rank, item or training."""

    creature: Id | None = None
    hero_class: Id | None = Field(default=None, alias="class")
    level: Annotated[int, Field(ge=1, le=100)] = 1
    stats: Mapping[Id, Score] = {}
    choices: Mapping[Id, Id] = {}
    trained: tuple[Id, ...] = ()
    knows: tuple[Id, ...] = ()
    gear: tuple[Id, ...] = ()
    max: Mapping[Id, Count] = {}
    tracks: Mapping[Id, Count] = {}


class Hero(Character, Named):
    description: Prose = ""
