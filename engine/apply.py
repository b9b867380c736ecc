"""Landing a list of effects."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from .checks.roll import Trial, roll
from .effects import clock, conditions, damage, scenes, tracks
from .field import muster
from .formula import Formula, Thrown
from .referee import Referee
from .rules import effects as kinds
from .rules.base import PASSED
from .rules.effects import Effect
from .rulings import FlagSet, Modifier, Roll, Told
from .sheet.sheet import Applied, Given
from .state import Affliction
from .words.formulas import written
from .words.plain import capital


@dataclass
class Cause:
    """What the effects come from, and what they have done so far in this use."""

    who: str
    name: str
    purpose: str  # addresses its dice
    given: Given = field(default_factory=dict[str, int])
    source: str | None = None
    concentration: bool = False
    took_hold: bool = False  # on at least one target
    amounts: dict[int, int] = field(default_factory=dict[int, int])  # one roll serves every target
    landed: set[int] = field(default_factory=set[int])  # what is not aimed at a target lands once


@dataclass(frozen=True)
class Hit:
    """How the effects reach one target."""

    target: str
    halved: bool = False
    dice_multiplier: int = 1
    bonuses: Sequence[Applied] = ()  # added to the first damage
    save: tuple[str, int] | None = None  # the one that the target failed


def land(referee: Referee, effects: Sequence[Effect], cause: Cause, hit: Hit | None = None) -> None:
    hit = hit or Hit(cause.who)
    for effect in effects:
        aimed = getattr(effect, "to", "self") == "target"
        if not aimed and id(effect) in cause.landed:
            continue
        if not referee.sheet(cause.who).holds(effect.needs, cause.given, referee.sheet(hit.target)):
            continue
        cause.landed.add(id(effect))
        _land_one(referee, effect, cause, hit, hit.target if aimed else cause.who)
        if aimed and effect.kind == "damage" and hit.bonuses:
            hit = replace(hit, bonuses=())


def _land_one(referee: Referee, effect: Effect, cause: Cause, hit: Hit, on: str) -> None:
    match effect:
        case kinds.Damage():
            label = capital(f"{effect.type or ''} damage".strip())
            blow = hit if effect.to == "target" else Hit(hit.target)
            amount = _amount(referee, effect, effect.amount, label, cause, blow)
            damage.hurt(referee, on, amount, effect.type, effect.source or cause.source, halved=blow.halved)
        case kinds.MoveTrack():
            label = referee.system.track[effect.track].name
            amount = _amount(referee, effect, effect.amount, label, cause, Hit(hit.target))
            tracks.move(referee, on, effect.track, effect.op, amount)
        case kinds.GiveCondition():
            _give_condition(referee, effect, cause, hit, on)
        case kinds.Cure():
            conditions.end(referee, on, lambda held: held.condition in effect.conditions)
        case kinds.MoveItem():
            label = referee.world.item[effect.gear].name
            amount = max(_amount(referee, effect, effect.amount, label, cause, Hit(hit.target)), 0)
            tracks.count_item(referee, on, effect.gear, amount if effect.op == "+" else -amount)
        case kinds.SetFlag():
            flags = referee.state.story.flags
            value = _amount(referee, effect, effect.amount, cause.name, cause, Hit(hit.target))
            value += flags.get(effect.flag, 0) if effect.op == "+" else 0
            referee.change_story(flags={**flags, effect.flag: value})
            referee.note(FlagSet(flag=effect.flag, value=value))
        case kinds.PassTime():
            clock.pass_time(referee, referee.system.seconds(effect.duration))
        case kinds.MoveScene():
            scenes.enter(referee, on, effect.scene)
        case kinds.Show():
            referee.note(Told(voice="show", text=effect.text))
        case kinds.CallRoll():
            _call_roll(referee, effect, cause, hit, on)
        case kinds.Summon():
            name = effect.name or referee.world.creature[effect.creature].name
            many = _amount(referee, effect, effect.amount, name, cause, Hit(hit.target))
            leaves_at = _end_of(referee, effect.duration)
            muster.summon(referee, on, effect.creature, name, many, leaves_at, held=cause.concentration)
        case kinds.StartFight():
            muster.start_here(referee)


def _call_roll(referee: Referee, effect: kinds.CallRoll, cause: Cause, hit: Hit, on: str) -> None:
    check = referee.system.check[effect.check]
    against = referee.sheet(cause.who).whole(effect.against, cause.given, referee.sheet(hit.target))
    outcome = roll(referee, Trial(on, check, check.stat, against, cause.purpose)).outcome or "failure"
    usual = effect.on.get("success" if outcome in PASSED else "failure", ())
    land(referee, effect.on.get(outcome, usual), cause, Hit(hit.target, save=(check.id, against)))


def _end_of(referee: Referee, duration: str | None) -> int | None:
    return referee.state.clock + referee.taking + referee.system.seconds(duration) if duration else None


def _give_condition(referee: Referee, effect: kinds.GiveCondition, cause: Cause, hit: Hit, on: str) -> None:
    label = referee.world.condition[effect.condition].name
    affliction = Affliction(
        condition=effect.condition,
        cause=cause.name,
        amount=_amount(referee, effect, effect.amount, label, cause, Hit(hit.target)) if effect.amount else 0,
        ends_at=_end_of(referee, effect.duration),
        by=cause.who,
        save=hit.save if effect.repeat_save else None,
        until=effect.until,
        held_by=cause.who if cause.concentration else None,
    )
    conditions.give(referee, on, affliction, effect.duration)


def _amount(referee: Referee, effect: Effect, formula: Formula, label: str, cause: Cause, hit: Hit) -> int:
    if id(effect) in cause.amounts:
        return cause.amounts[id(effect)]
    amount = roll_amount(referee, formula, label, cause, hit)
    if not any(name.startswith("target.") for name in formula.names):
        cause.amounts[id(effect)] = amount
    return amount


def roll_amount(referee: Referee, formula: Formula, label: str, cause: Cause, hit: Hit) -> int:
    """Works out an amount, and records the roll if it has dice or bonuses."""
    sheet, target = referee.sheet(cause.who), referee.sheet(hit.target)
    if not formula.has_dice and not hit.bonuses:
        return sheet.whole(formula, cause.given, target)
    draw = referee.draw(cause.who, f"amount {cause.purpose}")

    def throw(part: Formula, given: Given) -> tuple[int, tuple[Thrown, ...]]:
        value, dice = part.roll(sheet.reader(given, target), draw, hit.dice_multiplier)
        return sheet.rounded(value), dice

    total, dice = throw(formula, cause.given)
    modifiers: list[Modifier] = []
    for mod, source, given in hit.bonuses:
        if mod.add is not None:
            value, thrown = throw(mod.add, given)
            modifiers.append(Modifier(source=source, value=value, dice=thrown))
            total += value
    text = written(referee.world, formula, sheet.reader(cause.given, target))
    text += f", dice ×{hit.dice_multiplier}" if hit.dice_multiplier > 1 and dice else ""
    referee.note(
        Roll(
            kind="amount", who=sheet.who, label=label, formula=text, dice=dice, modifiers=tuple(modifiers), total=total
        )
    )
    return total
