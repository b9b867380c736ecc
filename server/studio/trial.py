"""“Try it”: one use of an ability by a sample hero, as a scenario that would roll the same again."""

import secrets
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import Field

from ...engine import World
from ...engine.dice import SecretDice
from ...engine.growth.palette import as_json
from ...engine.record import Record
from ...engine.rehearsal import Scenario, ScenarioError, rehearse
from ...engine.rehearsal.run import Played
from ...engine.rules.ability import Ability
from ...engine.rules.cast import Character
from ...engine.sheet.situation import Situation
from ...engine.words.formulas import label
from ...engine.words.plain import listed, sentence
from ..play import PlayError
from ..views.ledger import view_ledger
from ..views.rulings import RulingView, view_ruling
from .documents import Json
from .editions import Edition
from .preview import Draft, drafted_ability
from .samples import builds_of, sample_hero, sheet_of, typical_foe

HERO, FRIEND, FOE = "Hero", "Friend", "Foe"
_IN_AN_AREA = 2

Word = Annotated[str, Field(max_length=130)]


class Attempt(Draft):
    hero: Word | None = Field(default=None, description="One of `heroes`; else one who can use it.")
    level: Annotated[int, Field(ge=1, le=100)] | None = None
    target: Word | None = Field(default=None, description="A creature of the bestiary; else a typical foe.")
    slot: Annotated[int, Field(ge=1, le=20)] | None = None
    size: Word | None = None


class Trial(Record):
    hero: str
    level: int
    heroes: Mapping[str, str] = Field(description="These four are what else it could be tried with, by id.")
    targets: Mapping[str, str] = {}
    slots: tuple[int, ...] = ()
    sizes: Mapping[str, str] = {}
    rulings: tuple[RulingView, ...] = ()
    refusal: str = ""
    differences: tuple[str, ...] = Field(default=(), description="What one that is always on does to the sheet.")
    scenario: Json = Field(description="To add to the world's `scenarios`.")


def try_it(latest: Edition, attempt: Attempt) -> Trial:
    edition, ability = drafted_ability(latest, attempt)
    world = edition.world
    ability = world.filled_in(ability)
    heroes = {key: name for key, (name, _) in builds_of(world, ability).items()}
    if attempt.hero is not None and attempt.hero not in heroes:
        raise PlayError("invalid", "no_such_hero", f"“{attempt.hero}” is not one of {listed(list(heroes))}.")
    if attempt.target is not None and attempt.target not in world.creature:
        raise PlayError("invalid", "no_such_creature", f"There is no creature “{attempt.target}” in {world.name}.")
    size = attempt.size or next((size.id for size in ability.scale), None)
    build, hero = sample_hero(world, ability, attempt.hero, attempt.level, attempt.slot, size)
    others, taken = _others(world, ability, hero, attempt.target), {each.name for each in edition.scenarios}
    targets, needs_a_fight = list(others), ability.needs is not None and "fighting" in ability.needs.names
    foes = {FOE: typical_foe(world, hero.level), **others} if needs_a_fight else others
    names = (f"{ability.name}, tried{f' ({n})' * (n > 1)}" for n in range(1, len(taken) + 2))
    cast = {who: as_json(each) for who, each in {HERO: hero, **foes}.items()}
    scenario: Json = {"name": next(name for name in names if name not in taken), "world": world.id, "cast": cast}
    trial = Trial(hero=build, level=hero.level, heroes=heroes, scenario=scenario)
    if ability.use.mode == "passive":
        moved = _moved_by(world, ability, hero)
        words = tuple(f"{label(world, name)}: {before} → {after}" for name, (before, after) in moved.items())
        words += _opened_by(world, ability)
        expect = {f"{HERO}.has.{ability.id}": 1} | {f"{HERO}.{name}": after for name, (_, after) in moved.items()}
        return trial.but(differences=words, scenario={**scenario, "steps": [{"expect": expect}]})
    step = {"who": HERO, "use": ability.id, "targets": targets, "slot": attempt.slot, "scale": size}
    opening = [{"fight": list(cast)}] if needs_a_fight else []
    played = _play(world, {**scenario, "steps": [*opening, step]})
    step = {**step, "dice": played.faces, "expect": dict(_expectations(world, played, list(cast)))}
    return trial.but(
        targets={each.id: each.name for each in world.bestiary if FOE in others},
        slots=tuple(slot for slot in world.system.slots if ability.base_slot and slot >= ability.base_slot),
        sizes={size.id: size.name for size in ability.scale},
        rulings=tuple(view_ruling(ruling, None) for ruling in played.rulings),
        refusal=sentence(played.refusal.sentence) if played.refusal else "",
        scenario=as_json(Scenario.model_validate({**scenario, "steps": [*opening, step]})),
    )


def _others(world: World, ability: Ability, hero: Character, creature: str | None) -> dict[str, Character]:
    if ability.aim == "self" or ability.use.mode == "passive":
        return {}
    if ability.aim == "ally":
        return {FRIEND: hero.model_copy(update={"knows": ()})}
    foe = Character(creature=creature) if creature else typical_foe(world, hero.level)
    return {f"{FOE}{n if n > 1 else ''}": foe for n in range(1, (_IN_AN_AREA if ability.aim == "area" else 1) + 1)}


def _play(world: World, scenario: Json) -> Played:
    try:
        return rehearse(world, Scenario.model_validate(scenario), SecretDice(secrets.token_bytes(32))).played[-1]
    except ScenarioError as error:
        raise PlayError("invalid", "cannot_try", sentence(f"it cannot be tried: {error}")) from None


def _expectations(world: World, played: Played, cast: list[str]) -> Iterator[tuple[str, Any]]:
    if played.refusal:
        yield "refused", played.refusal.sentence
        return
    yield "refused", False
    own = (ruling for ruling in played.rulings if ruling.who and ruling.who.id == HERO)
    if outcome := next((ruling.outcome for ruling in own if ruling.outcome), None):
        yield "outcome", outcome
    for who in cast:
        before, after = (Situation(world, state).sheet(who) for state in (played.before, played.after))
        held = {each.condition for sheet in (before, after) for each in sheet.actor.conditions}
        for name in (*world.system.track, *(f"condition.{each}" for each in sorted(held))):
            if before.read(name) != after.read(name):
                yield f"{who}.{name}", int(after.read(name))


def _moved_by(world: World, ability: Ability, hero: Character) -> dict[str, tuple[int, int]]:
    system = world.system
    knows = tuple(each for each in hero.knows if each != ability.id)
    without = world.with_abilities((Ability(id=ability.id, name=ability.name),))  # a class may grant it
    sheets = sheet_of(without, hero.model_copy(update={"knows": knows})), sheet_of(world, hero)
    names = (*system.number, *system.check, *(f"max.{track}" for track in system.track))
    read = {name: (int(sheets[0].read(name)), int(sheets[1].read(name))) for name in names}
    return {name: pair for name, pair in read.items() if pair[0] != pair[1]}


def _opened_by(world: World, ability: Ability) -> tuple[str, ...]:
    """The words that it opens to someone who has nothing else."""
    before, after = (view_ledger(sheet_of(world, Character(knows=knows))) for knows in ((), (ability.id,)))
    if before is None or after is None:
        return ()
    gained = {name: [each for each in own if each not in before.access[name]] for name, own in after.access.items()}
    return tuple(f"{name}: opens {listed(words)}" for name, words in gained.items() if words)
