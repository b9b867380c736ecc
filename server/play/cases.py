"""Judge cases: a line, the hero and the scene that it is said in, and what it should be read as."""

import statistics
import time
from collections.abc import Sequence
from typing import Annotated

from pydantic import BaseModel, Field

from ...engine import State, World, build_actor
from ...engine.abilities.access import grants
from ...engine.rules.cast import Character
from ...engine.sheet.situation import Situation
from ...engine.state import Side
from ..actions import Action, CheckAction, Read, UseAction
from ..storyteller.aiming import words
from ..storyteller.moment import Exchange, Moment
from .errors import PlayError, tidy
from .reading import read_line
from .storytellers import Charge, Storytellers

NONE, UNOWNED, UNCLEAR = "none", "unowned", "unclear"
HERO, SELF = "hero", "self"
Names = Annotated[tuple[Annotated[str, Field(min_length=1, max_length=120)], ...], Field(max_length=50)]


class Expected(BaseModel, extra="forbid"):
    ability: str
    check: str | None = None
    attack: bool | None = None
    targets: tuple[str, ...] = ()
    slot: int | None = None


class Case(BaseModel):
    id: str | int
    text: str
    world: str = "classic-d20"
    group: str = ""
    before: tuple[str, ...] = ()
    knows: tuple[str, ...] = ()
    foes: Names = ()
    allies: Names = ()
    expect: Expected | None = None


class Verdict(BaseModel):
    id: str | int
    ability: str
    check: str | None = None
    attack: bool = False
    targets: tuple[str, ...] = ()
    slot: int | None = None
    ms: float = 0


async def try_case(storytellers: Storytellers, world: World, case: Case) -> Verdict:
    """Raises `PlayError` if the case is unsound, or if a model's failure would pass off another judge as it."""
    moment, line, start = moment_of(world, case), tidy(case.text, "line"), time.perf_counter()
    reading = await read_line(storytellers, Charge(), moment, line)
    ms = round((time.perf_counter() - start) * 1000, 1)
    if reading.model_is_down:
        raise PlayError("conflict", "model_is_down", reading.read.notice.partition(" The built-in")[0])
    return verdict_of(moment, case, reading.read).model_copy(update={"ms": ms})


def moment_of(world: World, case: Case) -> Moment:
    """A case names no gear or level, so its hero has every slot, and the plainest weapon for near and for far."""
    if unknown := [name for name in case.knows if name not in world.ability]:
        raise PlayError("invalid", "no_such_ability", f"{world.name} has no ability “{unknown[0]}”.")
    weapons = sorted((g for g in world.gear if g.weapon and g.price), key=lambda gear: -(gear.price or 0))
    plainest = {bool(gear.weapon and gear.weapon.range): gear.id for gear in weapons}
    slots = dict.fromkeys((track.id for track in world.system.slots.values()), 1)
    hero = Character(knows=case.knows, gear=tuple(plainest.values()), max=slots)
    actors = {HERO: build_actor(world, HERO, "The hero", "party", hero)}
    sides: dict[Side, Names] = {"foe": case.foes, "party": case.allies}
    for side, names in sides.items():
        for name in names:
            who = "_".join(words(name))
            who = f"{who}_{len(actors)}" if who in actors else who
            actors[who] = build_actor(world, who, name, side, Character())
    before = [Exchange("", "\n".join(case.before))] if case.before else []
    return Moment(Situation(world, State(actors=actors)), HERO, before=before)


def verdict_of(moment: Moment, case: Case, read: Read) -> Verdict:
    """A question about the target alone still has its ability read, and so can be a wrong spend.

    One about the action still has its targets read: those of the first button.
    """
    if read.asking is None:
        return _verdict(moment, case, read.actions)
    first = _verdict(moment, case, read.asking.likely[0].actions if read.asking.likely else ())
    if read.asking.is_only_whom:
        return first.model_copy(update={"targets": ()})
    return Verdict(id=case.id, ability=UNCLEAR, targets=first.targets)


def _verdict(moment: Moment, case: Case, actions: Sequence[Action]) -> Verdict:
    usable, world, actors = grants(moment.sheet), moment.situation.world, moment.situation.state.actors
    uses = [action for action in actions if isinstance(action, UseAction)]
    blows = [use for use in uses if (gear := world.item.get(use.ability or "")) and gear.weapon]
    # What everyone can do, such as dodging, is not among the abilities that a case asks about.
    power = next(
        (use for use in uses if use not in blows and (use.ability in case.knows or use.ability not in usable)), None
    )
    check = next((action for action in actions if isinstance(action, CheckAction)), None)
    aimed = power or next(iter(blows), None)
    targets = _touched(world, aimed) if aimed else (check.target,) if check else ()
    names = {**{who: actor.name for who, actor in actors.items()}, HERO: SELF}
    return Verdict(
        id=case.id,
        ability=NONE if power is None else power.ability if power.ability in case.knows else UNOWNED,
        check=check.check if check else None,
        attack=bool(blows),
        targets=tuple(names[who] for who in dict.fromkeys(targets) if who and who in names),
        slot=power.slot if power else None,
    )


def _touched(world: World, use: UseAction) -> Sequence[str]:
    """As the engine has it: what is not for a foe falls on its user if nobody is named."""
    ability = world.ability.get(use.ability or "")
    is_their_own = ability is not None and ability.aim in ("self", "ally") and not ability.others_only
    return use.targets or [HERO] * is_their_own


class Score:
    """Of the cases that say what they expect. Each share is a count and what it is out of."""

    def __init__(self, tried: Sequence[tuple[Case, Verdict]]) -> None:
        pairs = [(case.expect, got) for case, got in tried if case.expect]
        self.cases = len(tried)
        self.ms = statistics.median(got.ms for _, got in tried)
        marks = {
            "Accuracy": [got.ability == right.ability for right, got in pairs],
            "Wrong spends": [got.ability not in (right.ability, NONE, UNOWNED, UNCLEAR) for right, got in pairs],
            "Asked": [got.ability == UNCLEAR for _, got in tried],
            "Skill": [got.check == right.check for right, got in pairs if right.check],
            "Attack": [got.attack for right, got in pairs if right.attack],
            "Targets": [{*got.targets} == {*right.targets} for right, got in pairs if right.targets],
            "Slot": [got.slot == right.slot for right, got in pairs if right.slot],
        }
        self.shares = {name: (sum(each), len(each)) for name, each in marks.items()}
