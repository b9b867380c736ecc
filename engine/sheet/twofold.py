"""Traits that cut both ways, and which way each cuts on one roll."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..commands import Leaning
from ..rules.ability import Ability, Twofold
from ..rules.system import System
from ..rulings import Modifier
from .sheet import Sheet


class Trait(NamedTuple):
    ability: Ability
    rule: Twofold
    leanings: tuple[Leaning, ...]  # those that it can have, for them

    def usually(self, system: System, check: str) -> Leaning:
        """The nearest skill that it names decides, from the check upwards."""
        for name in system.forest.line(check):
            if name in (*self.rule.helps_with, *self.rule.hinders_with):
                return self.held_to("helps" if name in self.rule.helps_with else "hinders")
        return "neither"

    def held_to(self, leaning: Leaning) -> Leaning:
        return leaning if leaning in self.leanings else "neither"


def traits_of(sheet: Sheet) -> list[Trait]:
    """One that is upgraded, which is its second rank, no longer hinders."""
    found: list[Trait] = []
    for name, rank in sheet.actor.knows.items():
        ability = sheet.world.ability[name]
        if (rule := ability.twofold) is not None:
            can: dict[Leaning, object] = {"helps": rule.helps, "hinders": rule.hinders and rank < 2, "neither": True}
            found.append(Trait(ability, rule, tuple(leaning for leaning, does in can.items() if does)))
    return found


def leanings(sheet: Sheet, check: str, said: Mapping[str, Leaning]) -> Iterator[tuple[Trait, Leaning]]:
    """What a judge or the player has `said` takes the place of the usual."""
    for trait in traits_of(sheet):
        name = trait.ability.id
        yield trait, trait.held_to(said[name]) if name in said else trait.usually(sheet.system, check)


def trait_modifiers(sheet: Sheet, check: str, said: Mapping[str, Leaning]) -> list[Modifier]:
    return [
        Modifier(source=f"{trait.ability.name} {leaning}", value=trait.rule.by * (1 if leaning == "helps" else -1))
        for trait, leaning in leanings(sheet, check, said)
        if leaning != "neither"
    ]
