"""An ability's sentence, written from its data, so that what is read is what runs."""

from collections.abc import Sequence

from ..abilities.access import Grant
from ..rules.ability import Ability
from ..rules.effects import Effect, Traits
from ..rules.weaving import WORKING
from ..rules.world import World
from ..sheet.sheet import Sheet
from ..words.plain import sentence
from .abilities import AbilityWriter


def ability_sentence(world: World, ability: Ability) -> str:
    """As the catalog shows it, for anyone."""
    return AbilityWriter(world, Grant(_as_used(world, ability)), None).whole()


def ability_line(world: World, ability: Ability) -> str:
    """Only how it lands and what it costs."""
    return AbilityWriter(world, Grant(_as_used(world, ability)), None).line()


def own_sentence(sheet: Sheet, grant: Grant) -> str:
    """As a sheet shows it, with its owner's numbers worked in."""
    return AbilityWriter(sheet.world, grant, sheet).whole()


def traits_sentence(world: World, traits: Traits, sheet: Sheet | None = None) -> str:
    parts = AbilityWriter(world, Grant(Ability(id="traits", name="Traits")), sheet).traits(traits)
    return sentence("; ".join(parts)) if parts else ""


def effects_sentence(sheet: Sheet, ability: Ability, effects: Sequence[Effect]) -> str:
    """Some of an ability's effects, as a clause."""
    return AbilityWriter(sheet.world, Grant(ability), sheet).effects(effects)


def _as_used(world: World, ability: Ability) -> Ability:
    """A named working may be given as it is written, or as the catalog has filled it in."""
    is_filled = ability.id == WORKING or world.ability.get(ability.id) is ability
    return ability if is_filled else world.filled_in(ability)
