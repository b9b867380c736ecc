"""A world: a system and its catalog."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import StringConstraints

from .ability import Ability
from .adventure import Adventure
from .base import Definition, Prose, Title, by_id
from .cast import Condition, Creature, Gear, Hero, HeroClass
from .effects import Card
from .system import System


class World(Definition):
    format: Literal[1] = 1
    id: Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_-]*$", max_length=64)]
    name: Title
    description: Prose = ""
    setting: Prose = ""
    credit: Prose = ""
    system: System
    conditions: tuple[Condition, ...] = ()
    cards: tuple[Card, ...] = ()
    abilities: tuple[Ability, ...] = ()
    gear: tuple[Gear, ...] = ()
    classes: tuple[HeroClass, ...] = ()
    bestiary: tuple[Creature, ...] = ()
    heroes: tuple[Hero, ...] = ()
    adventures: tuple[Adventure, ...] = ()

    @cached_property
    def condition(self) -> Mapping[str, Condition]:
        return by_id(self.conditions)

    @cached_property
    def ability(self) -> Mapping[str, Ability]:
        return by_id(self.abilities)

    @cached_property
    def item(self) -> Mapping[str, Gear]:
        return by_id(self.gear)

    @cached_property
    def hero_class(self) -> Mapping[str, HeroClass]:
        return by_id(self.classes)

    @cached_property
    def creature(self) -> Mapping[str, Creature]:
        return by_id(self.bestiary)

    @cached_property
    def hero(self) -> Mapping[str, Hero]:
        return by_id(self.heroes)

    @cached_property
    def adventure(self) -> Mapping[str, Adventure]:
        return by_id(self.adventures)

    @cached_property
    def triggers(self) -> frozenset[str | None]:
        return frozenset(ability.trigger for ability in self.abilities)

    def with_abilities(self, extra: tuple[Ability, ...]) -> "World":
        """This world with `extra` added, each replacing any ability with its id."""
        fields: dict[str, Any] = {name: getattr(self, name) for name in World.model_fields}
        fields["abilities"] = tuple({**self.ability, **by_id(extra)}.values())
        return World(**fields)
