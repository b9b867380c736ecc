"""Abilities that are added to another action as it is declared, each at an intensity."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..checks.roll import Trial, difficulty, world_dice
from ..effects import tracks
from ..formula import Formula
from ..referee import Referee
from ..rules.ability import Ability, Augment, Cost, Resolution
from ..rules.checking import Check
from ..rules.effects import Effect, Mod
from ..rules.system import System
from ..rulings import Refused
from ..sheet import locks
from ..sheet.make_up import NOTHING, Applied
from ..sheet.sheet import Sheet
from ..words.plain import signed
from .affording import barred_by, check_affordable


@dataclass(frozen=True)
class Added:
    """One of them, with its intensity and its rank worked in."""

    ability: Ability
    augment: Augment
    intensity: int
    raises: int  # a difficulty that the action has
    sets: int  # and the one that it gives an action which has none

    @property
    def name(self) -> str:
        return self.ability.name + f" ×{self.intensity}" * (self.intensity > 1)


def most_intensity(sheet: Sheet) -> int:
    rules = sheet.system.powers.augmenting
    return max(sheet.whole(rules.most), 1) if rules else 0


def augments_of(sheet: Sheet) -> list[Ability]:
    known = (sheet.world.ability[name] for name in {**sheet.actor.knows, **sheet.lent})
    return [ability for ability in known if ability.augment is not None] if sheet.system.powers.augmenting else []


def fits(system: System, augment: Augment, action: Ability | Check) -> bool:
    if isinstance(action, Check):
        has_a_difficulty = system.checking.usual is not None and not world_dice(system, action)
        return action.id in augment.checks and has_a_difficulty
    is_of_a_kind = action.kind in augment.kinds and action.use.mode != "passive" and action.trigger is None
    can_last = augment.lasts is None or any(map(_lasts, action.on_hit))
    can_reach = augment.range is None or action.range is not None
    return is_of_a_kind and action.aim in (augment.targets or [action.aim]) and can_last and can_reach


def added_to(sheet: Sheet, action: Ability | Check, wanted: Mapping[str, int]) -> list[Added]:
    """Raises `Refused` unless each can be added to it."""
    rules, found = sheet.system.powers.augmenting, list[Added]()
    if not wanted:
        return found
    if rules is None:
        raise Refused("no_augments", "nothing can be added to an action in this world")
    known, most = {each.id: each for each in augments_of(sheet)}, most_intensity(sheet)
    for name, intensity in wanted.items():
        ability = known.get(name)
        if ability is None or ability.augment is None:
            title = sheet.world.ability[name].name if name in sheet.world.ability else f"“{name}”"
            raise Refused("not_known", f"{title} is not one of their {rules.name}s")
        if not fits(sheet.system, ability.augment, action):
            raise Refused("no_fit", f"{ability.name} cannot be added to {action.name}")
        if (condition := barred_by(sheet, ability)) is not None:
            raise Refused("barred", f"{ability.name} cannot be used while {condition} lasts")
        if not 1 <= intensity <= most:
            raise Refused("too_intense", f"{sheet.actor.name}'s {rules.word} can be from 1 to {most}, not {intensity}")
        rank, given = max(sheet.actor.knows.get(name, 0), 1), {"intensity": intensity}
        raises, sets = (sheet.whole(each, given) for each in (rules.raises, rules.against))
        found.append(Added(ability, ability.augment.at(intensity, rank), intensity, raises, sets))
    return found


def costs_of(added: Sequence[Added]) -> tuple[Cost, ...]:
    return tuple(cost for each in added for cost in each.augment.cost)


def has_a_difficulty(system: System, ability: Ability) -> bool:
    use = ability.use
    if use.mode != "check" or (use.check in system.check and world_dice(system, system.check[use.check or ""])):
        return False
    return use.against is not None or (use.opposed is None and system.checking.usual is not None)


def augmented(system: System, ability: Ability, added: Sequence[Added]) -> tuple[Ability, int | None]:
    """With the number that a roll of its own must meet first, if the ability's roll has no difficulty to raise."""
    rules, raised = system.powers.augmenting, sum(each.raises for each in added)
    if not added or rules is None:
        return ability, None
    use, gate, on_hit = ability.use, None, [_harder(effect, raised) for effect in ability.on_hit]
    if has_a_difficulty(system, ability):
        use = use.model_copy(update={"against": _plus(use.against or difficulty(system, None) or 0, raised)})
    else:  # the first gives it one, and the others raise that
        gate = added[0].sets + raised - added[0].raises
        if use.mode == "auto" and use.pool is None:
            use, gate = Resolution(mode="check", check=rules.check, against=Formula.of(str(gate))), None
    reach, far = ability.reach or (system.powers.area_reach if ability.aim == "area" else 1), ability.range
    for augment in (each.augment for each in added):
        reach = _plus(reach, augment.reach) if augment.reach else reach
        far = far + int(augment.range.value(lambda _: 0)) if augment.range and far is not None else far
        on_hit = [_longer(effect, augment.lasts) for effect in on_hit] if augment.lasts else on_hit
    changes = {
        "use": use,
        "target": ability.aim,
        "cost": (*ability.cost, *costs_of(added)),
        "on_hit": (*on_hit, *(effect for each in added for effect in each.augment.on_hit)),
        "reach": reach if isinstance(reach, Formula) else None,
        "range": far,
        "melee": system.is_melee(ability),
    }
    return ability.model_copy(update=changes), gate


def on_the_roll(added: Sequence[Added]) -> tuple[Applied, ...]:
    found: list[Applied] = []
    for each in added:
        mods = Mod(to="checks", add=each.augment.dice), Mod(to="checks", add=each.augment.result, stage="result")
        found += (Applied(mod, each.name, NOTHING) for mod in mods if mod.add is not None)
    return tuple(found)


def augmented_trial(sheet: Sheet, trial: Trial, added: Sequence[Added]) -> Trial:
    """Of a plain check."""
    if not added or trial.against is None:
        return trial
    terms = tuple(f"{each.name}: difficulty {signed(each.raises)}" for each in added)
    given = {f"attuned.{name}": 1 for each in added for name in locks.attuned(sheet.actor, each.ability)}
    against = trial.against + sum(each.raises for each in added)
    return replace(trial, against=against, extra=on_the_roll(added), terms=terms, given={**trial.given, **given})


def pay_for(referee: Referee, who: str, added: Sequence[Added]) -> None:
    """Those of a plain check, whose ruling is open. An ability's are part of its own bill."""
    if not added:
        return
    sheet, due = referee.sheet(who), Counter[tuple[str, str]]()
    for cost in costs_of(added):
        due[cost.track or "", cost.op] += max(sheet.whole(cost.amount), 0)
    check_affordable(sheet, due)
    for (track, op), amount in due.items():
        tracks.move(referee, who, track, "+" if op == "+" else "-", amount)
    referee.close_bill()


def _plus(base: Formula | int, more: Formula | int) -> Formula:
    return Formula.of(f"({base}) + ({more})")


def _lasts(effect: Effect) -> bool:
    return effect.kind == "condition" and effect.duration is not None


def _longer(effect: Effect, times: Formula) -> Effect:
    if effect.kind != "condition" or effect.duration is None:
        return effect
    return effect.model_copy(update={"times": Formula.of(f"({effect.times or 1}) * ({times})")})


def _harder(effect: Effect, raised: int) -> Effect:
    """A further roll that the action has its user make is as much harder."""
    if effect.kind != "roll" or effect.to != "self" or effect.against is None:
        return effect
    return effect.model_copy(update={"against": _plus(effect.against, raised)})
