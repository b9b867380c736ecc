"""What an actor is made up of: their body, callings, abilities, gear and conditions."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

from ..formula import Number
from ..rules.ability import Ability
from ..rules.base import Nature
from ..rules.cast import Calling, Condition, Creature
from ..rules.effects import Mod, Traits
from ..rules.mirrors import mirror_of
from ..rules.world import World
from ..rulings import Who
from ..state import Actor, Affliction
from .locks import lock_names

Given = Mapping[str, Number]
"""Names that hold only for the moment, such as `slot` or `mod.stat`."""

NOTHING: Given = MappingProxyType({})


class Applied(NamedTuple):
    """A modifier in force, with what it comes from."""

    mod: Mod
    source: str
    given: Given


class Bearer(NamedTuple):
    """Something of theirs that has traits."""

    traits: Traits
    name: str
    given: Given = NOTHING
    held: Affliction | None = None  # of a condition: the strongest case of it


class MakeUp:
    """None of it reads a formula or a track, so it holds while only their tracks change."""

    def __init__(self, world: World, actor: Actor) -> None:
        self.world = world
        self.system = world.system
        self.actor = actor
        self.creature: Creature | None = world.creature[actor.creature] if actor.creature else None

    @cached_property
    def who(self) -> Who:
        return Who(id=self.actor.id, name=self.actor.name)

    def choice(self, key: str) -> str | None:
        usual = self.system.choice[key].usual if key in self.system.choice else None
        return self.actor.choices.get(key) or (self.creature.choices.get(key) if self.creature else None) or usual

    @cached_property
    def lent(self) -> Mapping[str, int]:
        """What their equipped gear holds, with its ingredients, and how many times over."""
        world, found = self.world, Counter[str]()
        for name, item in () if self.form else self.actor.gear.items():
            if item.equipped and (held := world.item[name].holds):
                inner = {each.id for own in held for each in world.ingredients(world.ability[own])}
                found.update((*held, *inner.difference(held)) * (item.count - item.spare))
        return found

    @cached_property
    def conditions(self) -> Mapping[str, tuple[Condition, int]]:
        """Each condition that they are under, with those that it includes, and its strongest amount."""
        found: dict[str, tuple[Condition, int]] = {}
        held = [(self.world.condition[each.condition], each.amount) for each in self.actor.conditions]
        waiting = sorted((self.actor.sum_of(each.id) if each.again == "adds" else n, each.id) for each, n in held)
        while waiting:
            amount, name = waiting.pop()
            if name not in found:
                found[name] = self.world.condition[name], amount
                waiting += [(amount, included) for included in found[name][0].includes]
        return found

    @cached_property
    def stopped_by(self) -> Condition | None:
        """The condition that keeps them from acting, by the name under which they have it."""
        stopping = {name for name, (condition, _) in self.conditions.items() if condition.stops}
        held = (self.world.condition[held.condition] for held in reversed(self.actor.conditions))
        named = next((c for c in held if c.stops or stopping.intersection(c.includes)), None)
        return named or next((self.world.condition[name] for name in sorted(stopping)), None)

    @cached_property
    def is_gone(self) -> bool:
        return any(condition.final for condition, _ in self.conditions.values())

    @cached_property
    def callings(self) -> list[tuple[Calling, Given]]:
        """Their classes, each with their level in it, and then their people."""
        actor, world = self.actor, self.world
        classes = ((world.hero_class[name], {"level": level}) for name, level in actor.classes.items())
        return [*classes, *([(world.people[actor.people], NOTHING)] if actor.people else [])]

    @cached_property
    def form(self) -> Condition | None:
        """The latest condition that gives them another body."""
        held = (self.world.condition[held.condition] for held in reversed(self.actor.conditions))
        return next((condition for condition in held if condition.form), None)

    @cached_property
    def body(self) -> Creature | None:
        return self.world.creature[self.form.form] if self.form and self.form.form else self.creature

    @cached_property
    def bearers(self) -> list[Bearer]:
        world, actor = self.world, self.actor
        found = [Bearer(self.body, self.body.name)] if self.body else []
        found += (Bearer(calling, calling.name, given) for calling, given in self.callings)
        # The traits of a common ability are rules for everyone, creatures too.
        for name, rank in {**dict.fromkeys(self.system.powers.common, 1), **actor.knows}.items():
            ability = world.ability[name]
            found.append(Bearer(ability, ability.name, self.ability_names(ability, rank)))
        for name, rank in self.lent.items():
            ability = world.ability[name]
            # What can be bought only so often counts no more often for being in an item too.
            if more := min(rank, ability.ranks - actor.knows.get(name, 0)):
                found.append(Bearer(ability, ability.name, {"rank": more}))
        for name, rank in actor.mirrored.items():
            found.append(
                Bearer(mirror_of(world.ability[name]), f"{world.ability[name].name}, mirrored", {"rank": rank})
            )
        worn = (world.item[name] for name, item in actor.gear.items() if item.equipped and not self.form)
        found += (Bearer(gear, gear.name) for gear in worn)
        for condition, amount in self.conditions.values():
            cases = (held for held in actor.conditions if held.condition == condition.id)
            held = max(cases, key=lambda held: (held.slot or 0, held.amount), default=None)
            given = {"amount": amount, "strength": amount} | ({"slot": held.slot} if held and held.slot else {})
            found.append(Bearer(condition, condition.name, given, held))
        return found

    def ability_names(self, ability: Ability, rank: int) -> Given:
        names = {"rank": rank} if ability.lock is None else {"rank": rank, **lock_names(self.actor, ability)}
        if ability.scales_with is None or not self.actor.classes:
            return names
        return {**names, "level": self.actor.classes.get(ability.scales_with, 1)}

    def ability(self, name: str) -> Ability | None:
        """An action of their body or of a condition, or else the catalog's ability."""
        holders = (*filter(None, (self.body, self.creature)), *(each for each, _ in self.conditions.values()))
        own = (action for holder in holders for action in holder.actions if action.id == name)
        return next(own, None) or self.world.ability.get(name)

    def has_nature(self, which: str, tags: set[str | None]) -> bool:
        """Whether they resist, fear or are immune to damage with this type and source."""
        holders: list[Actor | Nature] = [self.actor, *(bearer.traits for bearer in self.bearers)]
        return any(tags.issuperset(entry.split()) for holder in holders for entry in getattr(holder, which))

    def is_immune_to(self, condition: str) -> bool:
        return any(condition in bearer.traits.immune_conditions for bearer in self.bearers)

    def written_number(self, name: str) -> int | None:
        """One that is set outright, and follows from no formula."""
        if self.form and self.body and name not in self.form.keeps and name in self.body.stats:
            return self.body.stats[name]
        return self.actor.stats.get(name, self.creature.stats.get(name) if self.creature else None)

    @cached_property
    def _own_mods(self) -> Mapping[str, tuple[Applied, ...]]:
        index: dict[str, tuple[Applied, ...]] = {}
        for bearer in self.bearers:
            for mod in bearer.traits.mods:
                index[mod.to] = (*index.get(mod.to, ()), Applied(mod, bearer.name, bearer.given))
        return index


RUNNING = frozenset({"tracks", "spent", "focus"})  # the fields of an actor that leave it as it was
WORKED_OUT = tuple(name for name, each in vars(MakeUp).items() if isinstance(each, cached_property))
