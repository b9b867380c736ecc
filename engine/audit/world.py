"""Checks on a whole world."""

from collections.abc import Mapping, Sequence

from ..formula import FormulaError
from ..formula.tree import MAX_DEPTH
from ..rules.ability import Ability
from ..rules.adventure import Adventure
from ..rules.cast import Character
from ..rules.effects import Effect
from ..rules.growth import Carrier
from ..rules.world import World
from ..sheet.build import build_actor
from ..sheet.sheet import Sheet
from ..sheet.situation import Situation
from ..state import State
from .adventure import check_adventure
from .building import check_build, check_building
from .findings import IN_A_ROLL, Findings, Place, Problem
from .growth import check_growth
from .parts import (
    check_ability,
    check_belongings,
    check_cards,
    check_character,
    check_damage_words,
    check_effects,
    check_traits,
)
from .system import check_system
from .telling import check_telling


def audit(world: World) -> list[Problem]:
    # The rest reads the catalog of items, which these prices are a part of.
    carriers = (
        ("system", "goods", "carriers", n, "price")
        for n, each in enumerate(world.system.goods.carriers)
        if _is_unpriceable(each)
    )
    if unpriceable := [Problem(place, "a carrier's price is a sum that reads only @level") for place in carriers]:
        return unpriceable
    found = Findings(world)
    for key in ("conditions", "abilities", "gear", "classes", "peoples", "bestiary", "heroes", "adventures"):
        found.distinct((key,), getattr(world, key))
    check_system(found)
    check_growth(found)
    check_building(found)
    check_telling(found)
    check_cards(found, ("cards",), world.cards)
    for index, condition in enumerate(world.conditions):
        found.all_of(("conditions", index, "includes"), condition.includes, world.condition, "condition")
        at = ("conditions", index)
        check_traits(found, at, condition, {"strength", "giver", "by"})
        barrable = {*found.kinds, *world.system.action, *(gear.kind for gear in world.gear if gear.weapon)}
        found.all_of((*at, "bars"), condition.bars, barrable, "kind of ability or action")
        found.one_of((*at, "form"), condition.form, world.creature, "creature")
        found.all_of((*at, "keeps"), condition.keeps, found.numbers, "stat or skill")
        found.distinct((*at, "actions"), condition.actions, world.ability if condition.actions else ())
        for place, action in enumerate(condition.actions):
            check_ability(found, (*at, "actions", place), action, {"slot", "strength"})
    for index, ability in enumerate(world.abilities):
        check_ability(found, ("abilities", index), ability)
    _check_gear(found)
    _check_creatures(found)
    for index, hero in enumerate(world.heroes):
        check_character(found, ("heroes", index), hero)
    for index, adventure in enumerate(world.adventures):
        check_adventure(found, ("adventures", index), adventure)
    if not found.problems:
        _try_sheet(found, ("system",), Character())
    if not found.problems:
        _check_depth(found)
        _try_extremes(found)
    if not found.problems:
        for index, hero_class in enumerate(world.classes):
            _try_sheet(found, ("classes", index), Character.model_validate({"class": hero_class.id}))
        for index, hero in enumerate(world.heroes):
            _try_sheet(found, ("heroes", index), hero, is_build=True)
        for index, creature in enumerate(world.bestiary if world.system.growth.ledger else ()):
            _try_sheet(found, ("bestiary", index), Character(creature=creature.id), is_build=True)
    return found.problems


def audit_additions(world: World, abilities: Sequence[Ability], cast: Mapping[str, Character]) -> list[Problem]:
    """Checks abilities and characters that were added to a sound world."""
    found = Findings(world)
    for index, ability in enumerate(abilities):
        check_ability(found, ("abilities", index), ability)
    for name, character in cast.items():
        check_character(found, ("cast", name), character)
    for name, character in () if found.problems else cast.items():
        _try_sheet(found, ("cast", name), character)
    return found.problems


def audit_effects(world: World, adventure: Adventure | None, effects: Sequence[Effect]) -> list[Problem]:
    """Checks effects that a GM means to land, in a sound world."""
    found = Findings(world)
    found.adventure = adventure
    check_effects(found, (), effects)
    return found.problems


def _is_unpriceable(carrier: Carrier) -> bool:
    price = carrier.price
    if price is None:
        return False
    try:
        return not set(price.names) <= {"level"} or any(price.value(lambda _, n=n: n) < 0 for n in range(101))
    except FormulaError:
        return True


def _check_depth(found: Findings) -> None:
    """A trial sheet can miss a long chain, by working it out from the bottom up."""
    deep = {name: each.value.names for name, each in found.world.system.number.items() if each.value}
    for _ in range(MAX_DEPTH):
        deep = {name: names for name, names in deep.items() if not deep.keys().isdisjoint(names)}
    if deep:
        found.add(("system",), f"@{next(iter(deep))} rests on other numbers more than {MAX_DEPTH} deep")


def _check_gear(found: Findings) -> None:
    world = found.world
    for index, gear in enumerate(world.gear):
        at = ("gear", index)
        found.one_of((*at, "lends"), gear.lends, world.ability, "ability")
        found.all_of((*at, "holds"), gear.holds, world.ability, "ability")
        found.all_of((*at, "loans"), [loan.ability for loan in gear.loans], world.ability, "ability")
        found.all_of((*at, "place"), gear.places, world.system.goods.places, "place to wear things")
        found.formula((*at, "charges", "back"), gear.charges and gear.charges.back, dice=True)
        if gear.charges and gear.consumed:
            found.add((*at, "charges"), "an item has charges or is consumed, not both")
        check_traits(found, at, gear)
        if gear.weapon is not None:
            found.formula((*at, "weapon", "damage"), gear.weapon.damage, IN_A_ROLL, dice=True)
            found.all_of((*at, "weapon", "stats"), gear.weapon.stats, world.system.stat, "stat")
            check_damage_words(found, (*at, "weapon"), gear.weapon.type, gear.weapon.source)
            if world.system.weapons is None:
                found.add((*at, "weapon"), "the system does not say how weapons attack: add `weapons` to it")


def _check_creatures(found: Findings) -> None:
    world = found.world
    for index, creature in enumerate(world.bestiary):
        at = ("bestiary", index)
        found.all_of((*at, "stats"), creature.stats, found.numbers, "stat or skill")
        found.all_of((*at, "max"), creature.max, world.system.track, "track")
        found.all_of((*at, "knows"), creature.knows, world.ability, "ability")
        check_traits(found, at, creature)
        check_belongings(found, at, creature)
        found.one_of((*at, "risk"), creature.risk, world.system.risk, "risk")
        found.all_of((*at, "multiattack"), creature.multiattack, [action.id for action in creature.actions], "action")
        found.distinct((*at, "actions"), creature.actions)
        for place, action in enumerate(creature.actions):
            check_ability(found, (*at, "actions", place), action)


def _read_all(found: Findings, sheet: Sheet) -> None:
    for name in sorted((*found.numbers, *(f"max.{track}" for track in found.world.system.track))):
        sheet.read(name)


def _try_extremes(found: Findings) -> None:
    """Play empties tracks and fills them, and a sheet that could not be shown then would stop the game."""
    actor = build_actor(found.world, "trial", "Trial", "party", Character())
    sheet = Situation(found.world, State(actors={actor.id: actor})).sheet(actor.id)
    for how, share in (("empty", 0), ("full", 1)):
        tracks = {track: share * (sheet.maximum(track) or 0) for track in found.world.system.track}
        try:
            _read_all(found, sheet.but(tracks=tracks))
        except FormulaError as error:
            found.add(("system",), f"when a hero's tracks are {how}, {error}")


def _try_sheet(found: Findings, place: Place, character: Character, *, is_build: bool = False) -> None:
    """Works out every number once, which finds those that depend on themselves or divide by zero."""
    try:
        actor = build_actor(found.world, "trial", "Trial", "party", character)
        sheet = Situation(found.world, State(actors={actor.id: actor})).sheet(actor.id)
        _read_all(found, sheet)
        if is_build:
            check_build(found, place, sheet)
    except FormulaError as error:
        found.add(place, str(error))
