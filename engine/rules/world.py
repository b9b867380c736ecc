"""A world: a system and its catalog."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints

from .ability import Ability
from .adventure import Adventure
from .base import Definition, Prose, Title, by_id
from .cast import Charges, Condition, Creature, Gear, Hero, HeroClass, People
from .effects import Card
from .invention import Invention
from .system import System
from .telling import Lore

WorldId = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_-]*$", max_length=64)]


class World(Definition):
    format: Literal[1] = 1
    id: WorldId
    name: Title
    description: Prose = ""
    setting: Prose = ""
    credit: Prose = ""
    library: WorldId | None = None  # the preset that it was copied from, and can add from
    system: System
    conditions: tuple[Condition, ...] = ()
    cards: tuple[Card, ...] = ()
    abilities: tuple[Ability, ...] = ()
    gear: tuple[Gear, ...] = ()
    classes: tuple[HeroClass, ...] = ()
    peoples: tuple[People, ...] = ()
    bestiary: tuple[Creature, ...] = ()
    heroes: tuple[Hero, ...] = ()
    adventures: tuple[Adventure, ...] = ()
    lore: tuple[Lore, ...] = ()

    @cached_property
    def condition(self) -> Mapping[str, Condition]:
        return by_id(self.conditions)

    @cached_property
    def ability(self) -> Mapping[str, Ability]:
        return by_id(map(self.filled_in, self.abilities))

    def filled_in(self, ability: Ability) -> Ability:
        """A named working, with what its words do. One whose words are wrong is left for the audit to find."""
        weaving = self.system.powers.weaving
        with suppress(ValueError):
            return weaving.filled_in(ability) if weaving and ability.words else ability
        return ability

    def ingredients(self, ability: Ability) -> list[Ability]:
        """All that it refers to, however far down, each once and after its own."""
        found: dict[str, Ability | None] = {ability.id: None}

        def visit(holder: Ability) -> None:
            for name in holder.refers:
                if name not in found and name in self.ability:
                    found[name] = None
                    visit(self.ability[name])
                    del found[name]
                    found[name] = self.ability[name]

        visit(ability)
        return [each for each in found.values() if each is not None]

    @cached_property
    def item(self) -> Mapping[str, Gear]:
        """With the carriers of each ability. Gear that is written out takes the place of one."""
        return by_id((*self._carriers(self.abilities), *self.gear))

    @cached_property
    def people(self) -> Mapping[str, People]:
        return by_id(self.peoples)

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
    def swings(self) -> dict[tuple[str, str | None, bool], Ability]:
        """The weapon attacks written so far: by weapon, by stat, and by whether there are several to an action."""
        return {}

    @cached_property
    def as_json(self) -> str:
        return self.model_dump_json()

    @cached_property
    def triggers(self) -> frozenset[str | None]:
        lent = (action for holder in (*self.conditions, *self.bestiary) for action in holder.actions)
        return frozenset(ability.trigger for ability in (*self.abilities, *lent))

    @property
    def catalog(self) -> "World":
        """Without any table's inventions."""
        return self

    @cached_property
    def invention(self) -> Mapping[str, Invention]:
        return {}

    def with_inventions(self, inventions: tuple[Invention, ...]) -> "World":
        """Its catalog under these and no others. Each such world is put together once, and nothing is validated."""
        return self.catalog._overlay(inventions) if inventions else self.catalog

    @cached_property
    def _overlay(self) -> Callable[[tuple[Invention, ...]], "World"]:
        @lru_cache(maxsize=256)
        def overlay(inventions: tuple[Invention, ...]) -> World:
            fields: dict[str, Any] = {name: getattr(self, name) for name in World.model_fields}
            fields["abilities"] = (*self.abilities, *(each.ability for each in inventions))
            return _Overlaid.model_construct(**fields, under=self, inventions=inventions)

        return overlay

    def _carriers(self, abilities: Iterable[Ability]) -> Iterator[Gear]:
        for carrier in self.system.goods.carriers:
            charges = Charges(count=carrier.charges, back=carrier.back) if carrier.charges else None
            for ability in abilities:
                if ability.kind in carrier.kinds and ability.use.mode != "passive":
                    price = carrier.price and math.floor(carrier.price.value(lambda _, level=ability.level: level))
                    yield Gear.model_construct(
                        id=f"{carrier.id}_{ability.id}",
                        name=f"{carrier.name} {ability.name}",
                        kind=carrier.kind,
                        description=carrier.description,
                        tags=carrier.tags,
                        price=price,
                        lends=ability.id,
                        charges=charges,
                        consumed=charges is None,
                    )

    def with_abilities(self, extra: tuple[Ability, ...]) -> "World":
        """This world with `extra` added, each replacing any ability with its id."""
        fields: dict[str, Any] = {name: getattr(self, name) for name in World.model_fields}
        fields["abilities"] = tuple(by_id((*self.abilities, *extra)).values())
        return World(**fields)


class _Overlaid(World):
    under: World = Field(exclude=True)
    inventions: tuple[Invention, ...] = Field(exclude=True)

    @property
    def catalog(self) -> World:
        return self.under

    @cached_property
    def invention(self) -> Mapping[str, Invention]:
        return {each.ability.id: each for each in self.inventions}

    @cached_property
    def item(self) -> Mapping[str, Gear]:
        """What carries an invention has no price until that is shared, so nobody sells it."""
        carriers = (
            gear if each.shared else gear.model_copy(update={"price": None})
            for each in self.inventions
            for gear in self._carriers([each.ability])
        )
        return {**by_id(carriers), **self.under.item}
