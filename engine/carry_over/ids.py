"""What each id of one version of a world is in another. None means that the thing is gone."""

from collections.abc import Callable, Collection, Mapping
from typing import TypeVar

from ..rules.world import World
from ..state import Actor

Renames = Mapping[tuple[str, ...], str | None]
"""By where an entry was, such as `("system", "tracks", "hp")`: its new id, or None if another thing now has its id."""

_T = TypeVar("_T")


def rekeyed(values: Mapping[str, _T], follow: Callable[[str], str | None]) -> dict[str, _T]:
    return {new: value for old, value in values.items() if (new := follow(old)) is not None}


class Ids:
    def __init__(self, old: World, new: World, renames: Renames) -> None:
        self.old, self.new, self._renames = old, new, renames

    def spelled(self, *path: str) -> str:
        """Whether or not it is still there."""
        return self._renames.get(path, path[-1]) or ""

    def among(self, known: Collection[str], *path: str) -> str | None:
        return name if (name := self.spelled(*path)) in known else None

    def ability(self, name: str) -> str | None:
        return self.among(self.new.ability, "abilities", name)

    def drawback(self, name: str) -> str | None:
        """An ability, while it can still be mirrored."""
        return new if (new := self.ability(name)) and self.new.ability[new].credit is not None else None

    def locks(self, name: str, made: tuple[str, ...]) -> list[tuple[str, tuple[str, ...]]]:
        """The ability with those of its locks that are still on offer, if it still has any to make."""
        lock = self.new.ability[new].lock if (new := self.ability(name)) else None
        if new is None or lock is None:
            return []
        offered, affinities = lock.names(self.new.system.powers.affinity), self.old.system.powers.affinity
        places = (("system", "powers", "affinities"), ("abilities", name, "lock", "options"))
        kept = (self.among(offered, *places[each not in affinities], each) for each in made)
        return [(new, tuple(dict.fromkeys(filter(None, kept))))]

    def choice(self, key: str, option: str) -> tuple[str, str] | None:
        """One that neither version lists is only a word for formulas, and stays as it is."""
        choosing = self.new.system.choice.get(self.spelled("system", "choices", key))
        if choosing is None:
            return None if key in self.old.system.choice else (key, option)
        new = self.among([each.id for each in choosing.options], "system", "choices", key, "options", option)
        return (choosing.id, new) if new else None

    def has_words(self, words: Mapping[str, str]) -> bool:
        weaving = self.new.system.powers.weaving
        known = {(each.id, word.id) for each in (weaving.aspects if weaving else ()) for word in each.words}
        return known.issuperset(words.items())

    def condition(self, name: str) -> str | None:
        return self.among(self.new.condition, "conditions", name)

    def creature(self, name: str | None) -> str | None:
        return self.among(self.new.creature, "bestiary", name or "")

    def hero(self, name: str | None) -> str | None:
        return self.among(self.new.hero, "heroes", name or "")

    def hero_class(self, name: str) -> str | None:
        return self.among(self.new.hero_class, "classes", name)

    def people(self, name: str | None) -> str | None:
        return self.among(self.new.people, "peoples", name or "")

    def adventure(self, name: str | None) -> str | None:
        return self.among(self.new.adventure, "adventures", name or "")

    def track(self, name: str) -> str | None:
        return self.among(self.new.system.track, "system", "tracks", name)

    def check(self, name: str) -> str | None:
        return self.among(self.new.system.check, "system", "checks", name)

    def tree(self, name: str) -> str | None:
        return self.among(self.new.system.forest.skills, "system", "checks", name)

    def grain(self, name: str) -> str | None:
        trees = self.new.system.trees
        return self.among([each.id for each in trees.grains] if trees else (), "system", "trees", "grains", name)

    def number(self, name: str) -> str | None:
        """A stat, a derived value or a check."""
        if name in self.old.system.check:
            return self.check(name)
        return self.among(self.new.system.number, "system", "stats" if name in self.old.system.stat else "values", name)

    def item(self, name: str) -> str | None:
        """What carries an ability follows that ability."""
        gear = self.old.item.get(name)
        if gear is None or gear.lends is None or any(each.id == name for each in self.old.gear):
            return self.among(self.new.item, "gear", name)
        carrier = self.spelled("system", "goods", "carriers", name.removesuffix(f"_{gear.lends}"))
        return carried if (carried := f"{carrier}_{self.ability(gear.lends)}") in self.new.item else None

    def training(self, name: str) -> str | None:
        """A check, an item or a tag."""
        return self.check(name) if name in self.old.system.check else self.item(name) if name in self.old.item else name

    def pool(self, key: str) -> str | None:
        """Of picks or of improvements."""
        giver, _, name = key.rpartition(".")
        if not giver:
            at, holder, prefix = ("system", "growth"), self.new.system.growth, ""
        elif giver in self.old.hero_class:
            at, holder = ("classes", giver), self.new.hero_class.get(self.hero_class(giver) or "")
            prefix = f"{self.hero_class(giver)}."
        else:
            at, holder = ("peoples", giver), self.new.people.get(self.people(giver) or "")
            prefix = f"{self.people(giver)}."
        if holder is None:
            return None
        spellings = {self.spelled(*at, part, name) for part in ("picks", "improvements")}
        wanted = next(iter(spellings - {name}), name)
        return prefix + wanted if any(each.id == wanted for each in (*holder.picks, *holder.improvements)) else None

    def usable(self, actor: Actor, name: str) -> str | None:
        """An action of their body or of a condition, an ability, an item, or one of an item's loans."""
        old, held = self.old, [self.old.condition[each.condition] for each in actor.conditions]
        bodies = (old.creature[body] for body in (*(each.form for each in held), actor.creature) if body)
        for part, holder in (*(("bestiary", each) for each in bodies), *(("conditions", each) for each in held)):
            if any(action.id == name for action in holder.actions):
                return self.spelled(part, holder.id, "actions", name) or None
        gear, _, loan = name.partition(".")
        if loan:
            return f"{self.item(gear)}.{self.ability(loan)}" if self.item(gear) and self.ability(loan) else None
        return self.ability(name) if name in old.ability else self.item(name) if name in old.item else name
