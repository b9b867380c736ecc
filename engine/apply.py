"""Landing a list of effects."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from .checks.roll import Trial, roll
from .effects import clock, conditions, damage, scenes, tracks
from .field import actions, muster, staging
from .formula import Draw, Formula, Thrown
from .growth import learning, levels, spirits, transforming
from .referee import Referee, Threat
from .rules import effects as kinds
from .rules.ability import Resolution
from .rules.base import PASSED
from .rules.effects import Effect, ProgressClock
from .rulings import ClockMoved, FlagSet, Modifier, Roll, Told
from .sheet.make_up import Applied, Given
from .state import Affliction
from .words.formulas import written
from .words.plain import capital, sentence


@dataclass
class Cause:
    """What the effects come from, and what they have done so far in this use."""

    who: str
    name: str
    purpose: str  # addresses its dice
    given: Given = field(default_factory=dict[str, int])
    source: str | None = None
    concentration: bool = False
    foe: str | None = None  # whom they face, and a risk comes from
    level: int | None = None  # of the power, for what would dispel it
    origin: Affliction | None = None  # the condition whose card this is
    upheld: str | None = None  # the name under which its conditions are kept up
    took_hold: bool = False  # on at least one target
    extra: tuple[Applied, ...] = ()  # what augments add to its roll
    terms: tuple[str, ...] = ()
    amounts: dict[int, int] = field(default_factory=dict[int, int])  # one roll serves every target
    landed: set[int] = field(default_factory=set[int])  # what is not aimed at a target lands once


@dataclass(frozen=True)
class Hit:
    """How the effects reach one target."""

    target: str
    halved: bool = False
    aimless: bool = False  # there is no target, and what is meant for one is left out
    dice_multiplier: int = 1
    bonuses: Sequence[Applied] = ()  # added to the first damage
    save: tuple[str, int] | None = None  # the one that the target failed


def blow_at(referee: Referee, cause: Cause, target: str) -> Hit:
    """A passed check's hit on a foe, with the user's modifiers to `damage`."""
    bonuses = referee.sheet(cause.who).in_force("damage", given=cause.given, target=referee.sheet(target))
    return Hit(target, bonuses=list(bonuses))


def land(referee: Referee, effects: Sequence[Effect], cause: Cause, hit: Hit | None = None) -> None:
    hit = hit or Hit(cause.who)
    for effect in effects:
        aimed = getattr(effect, "to", "self") == "target"
        if hit.aimless if aimed else id(effect) in cause.landed:
            continue
        if not referee.sheet(cause.who).holds(effect.needs, cause.given, referee.sheet(hit.target)):
            continue
        cause.landed.add(id(effect))
        giver = cause.origin.by if cause.origin and getattr(effect, "to", "") == "giver" else None
        on = hit.target if aimed else giver or cause.who
        if on in referee.state.actors:
            _land_one(referee, effect, cause, hit, on)
        if aimed and effect.kind == "damage" and hit.bonuses:
            hit = replace(hit, bonuses=())


def _land_one(referee: Referee, effect: Effect, cause: Cause, hit: Hit, on: str) -> None:
    match effect:
        case kinds.Damage():
            label = capital(f"{effect.type or ''} damage".strip())
            blow = hit if effect.to == "target" else Hit(hit.target)
            amount = _amount(referee, effect, effect.amount, label, cause, blow)
            source = effect.source or cause.source
            taken = damage.hurt(
                referee,
                on,
                amount,
                effect.type,
                source,
                halved=blow.halved,
                pierces=effect.pierces,
                critical=blow.dice_multiplier > 1,
            )
            cause.given = {**cause.given, "dealt": cause.given.get("dealt", 0) + taken * (effect.to == "target")}
        case kinds.MoveTrack():
            label = referee.system.track[effect.track].name
            amount = _amount(referee, effect, effect.amount, label, cause, Hit(hit.target))
            if effect.op == "+" and referee.system.spirits and effect.track == referee.system.spirits.shared:
                spirits.earn(referee, on, effect.track, amount)
            elif effect.draws_on is None:
                tracks.move(referee, on, effect.track, effect.op, amount)
            else:
                tracks.pour(referee, on, effect.draws_on, effect.track, amount)
        case kinds.GiveCondition():
            _give_condition(referee, effect, cause, hit, on)
        case kinds.Cure():
            _cure(referee, effect, cause, hit, on)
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
        case kinds.StartFight(conflict=str(conflict)):
            staging.stage_written(referee, on, conflict)
        case kinds.StartFight():
            muster.start_here(referee)
        case kinds.Choice():
            _choose(referee, effect, cause, hit)
        case kinds.Lots():
            _draw_lots(referee, effect, cause, hit)
        case kinds.Threaten():
            referee.threats.append(Threat(on, effect.risk, cause.foe, cause.given, effect.severity))
        case kinds.Tick():
            amount = max(_amount(referee, effect, effect.amount, cause.name, cause, Hit(hit.target)), 0)
            tick(referee, on, effect.clock, amount if effect.op == "+" else -amount)
        case kinds.Regain():
            _regain(referee, effect, on)
        case kinds.Escape() if referee.fight_of(on) is not None and referee.sheet(on).actor.out is None:
            referee.change_actor(on, out="fled")
            referee.note(Told(voice="note", text=f"{referee.sheet(on).actor.name} is out of the fight."))
        case kinds.Escape():
            pass
        case kinds.Transform():
            changes = {
                stat: roll_amount(referee, by, cause.name, cause, Hit(hit.target)) for stat, by in effect.stats.items()
            }
            transforming.transform(referee, on, changes, effect.people, cause.name)
        case kinds.Teach():
            learning.offer(referee, on, effect.ability)
        case kinds.Milestone():
            levels.milestone(referee)


def _cure(referee: Referee, effect: kinds.Cure, cause: Cause, hit: Hit, on: str) -> None:
    user, known = referee.sheet(cause.who), referee.world.condition
    most = user.whole(effect.up_to, cause.given, referee.sheet(hit.target)) if effect.up_to else -1

    def is_cured(held: Affliction) -> bool:
        dispelled = held.slot is not None and held.slot <= most and not known[held.condition].final
        return dispelled or held.condition in effect.conditions

    conditions.end(referee, on, is_cured)


def _regain(referee: Referee, effect: kinds.Regain, who: str) -> None:
    spent = referee.state.actors[who].spent
    if effect.ability in spent:
        referee.change_actor(who, spent={name: count for name, count in spent.items() if name != effect.ability})
        referee.note(Told(voice="note", text=f"Ready again: {referee.world.ability[effect.ability or ''].name}."))
    if effect.action is not None and actions.give_back(referee, who, effect.action):
        referee.note(Told(voice="note", text=f"Ready again: {referee.system.action[effect.action].name}."))


def _choose(referee: Referee, effect: kinds.Choice, cause: Cause, hit: Hit) -> None:
    sheet, target = referee.sheet(cause.who), referee.sheet(hit.target)
    count, taken = sheet.whole(effect.count, cause.given, target), set[str]()
    while len(taken) < count:
        sheet = referee.sheet(cause.who)
        left = {o.id: o for o in effect.options if o.id not in taken and sheet.holds(o.needs, cause.given, target)}
        if not left:
            return
        prompt = effect.prompt if count == 1 else f"{effect.prompt} ({len(taken) + 1} of {count})"
        labels = {option.id: option.label for option in left.values()}
        picked = left[referee.ask(cause.who, "choice", prompt, labels) if len(left) > 1 else next(iter(left))]
        taken.add(picked.id)
        referee.note(Told(voice="chosen", text=f"Chosen: {sentence(picked.label)}"))
        land(referee, picked.effects, cause, hit)


def _draw_lots(referee: Referee, effect: kinds.Lots, cause: Cause, hit: Hit) -> None:
    rolled = roll_amount(referee, effect.dice, cause.name, cause, Hit(hit.target))
    row = next((row for row in effect.rows if rolled <= row.up_to), effect.rows[-1])
    referee.note(Told(voice="note", text=sentence(row.label)))
    land(referee, row.effects, cause, hit)


def halves_of(effects: Sequence[Effect]) -> list[Effect]:
    """What still lands, halved, on a miss or a made save."""
    kept: list[Effect] = []
    for effect in effects:
        if isinstance(effect, kinds.Damage) and effect.half:
            kept.append(effect)
        elif isinstance(effect, kinds.Lots) and any(halves_of(row.effects) for row in effect.rows):
            rows = tuple(row.model_copy(update={"effects": tuple(halves_of(row.effects))}) for row in effect.rows)
            kept.append(effect.model_copy(update={"rows": rows}))
    return kept


def edges(referee: Referee, rule: kinds.CallRoll | Resolution, cause: Cause, target: str) -> dict[str, int]:
    user, other = referee.sheet(cause.who), referee.sheet(target)
    sides = {"advantage": rule.advantage, "disadvantage": rule.disadvantage}
    return {side: int(needs is not None and user.holds(needs, cause.given, other)) for side, needs in sides.items()}


def tick(referee: Referee, who: str, name: str | None, amount: int) -> bool:
    """Moves a clock, or with no `name` the nearest danger that is not yet upon them. Says whether that filled it."""
    filled, adventure = referee.state.story.clocks, referee.adventure
    clock: ProgressClock | None = adventure.clock.get(name or "") if adventure else None
    for near in () if clock else referee.clocks():
        if near.id == name or (name is None and near.danger and filled.get(near.id, 0) < near.size):
            clock = near
            break
    if clock is None:
        return False
    before = filled.get(clock.id, 0)
    after = max(min(before + amount, clock.size), 0)
    if after == before:
        return False
    is_full = after == clock.size
    referee.change_story(clocks={**filled, clock.id: 0 if is_full and clock.repeats else after})
    referee.note(ClockMoved(name=clock.name, before=before, after=after, size=clock.size, danger=clock.danger))
    if is_full:
        referee.filled.append((who, clock))
    return is_full


def _call_roll(referee: Referee, effect: kinds.CallRoll, cause: Cause, hit: Hit, on: str) -> None:
    check = referee.system.check[effect.check]
    user, target = referee.sheet(cause.who), referee.sheet(hit.target)
    against = None if effect.against is None else user.whole(effect.against, cause.given, target)
    failing, edge = effect.on.get("failure", ()), edges(referee, effect, cause, hit.target)
    trial = Trial(on, check, check.stat, against, cause.purpose, given=facing(failing, cause))
    made = roll(referee, replace(trial, **edge))
    outcome = made.outcome or "failure"
    if outcome in PASSED:
        land(referee, halves_of(failing), cause, Hit(hit.target, halved=True, aimless=hit.aimless))
    usual = effect.on.get("success" if outcome in PASSED else "failure", ())
    land(
        referee,
        effect.on.get(outcome, usual),
        replace(cause, given={**cause.given, "rolled": made.total}),
        Hit(hit.target, aimless=hit.aimless, save=(check.id, against or 0)),
    )


def facing(effects: Sequence[Effect], cause: Cause) -> Given:
    """What a save against these is a save against: their source, damage types and conditions."""
    words = (getattr(effect, key, None) for effect in kinds.flatten(effects) for key in ("type", "source", "condition"))
    return {f"facing.{word}": 1 for word in (cause.source, *words) if word}


def _end_of(referee: Referee, duration: str | None) -> int | None:
    return referee.state.clock + referee.taking + referee.system.seconds(duration) if duration else None


def _give_condition(referee: Referee, effect: kinds.GiveCondition, cause: Cause, hit: Hit, on: str) -> None:
    label, holder = referee.world.condition[effect.condition].name, cause.who if cause.concentration else None
    # What follows from a condition hangs on the same concentration, unless that is already over.
    if cause.origin and (keeper := referee.state.actors.get(cause.origin.held_by or "")) and keeper.focus:
        holder = keeper.id
    duration = effect.duration
    if duration and effect.times:
        count, unit = duration.split()
        count = int(count) * max(referee.sheet(cause.who).whole(effect.times, cause.given), 1)
        duration = f"{count} {unit.removesuffix('s')}{'s' * (count != 1)}"
    affliction = Affliction(
        condition=effect.condition,
        cause=cause.name,
        amount=_amount(referee, effect, effect.amount, label, cause, Hit(hit.target)) if effect.amount else 0,
        ends_at=_end_of(referee, duration),
        grip=effect.grip,
        by=cause.origin.by if cause.origin else cause.who,
        save=hit.save if effect.repeat_save else None,
        until=effect.until,
        held_by=holder,
        slot=cause.level,
        source=cause.source,
        upheld=cause.upheld,
    )
    conditions.give(referee, on, affliction, duration)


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
    text = written(referee.world, formula, sheet.reader(cause.given, target))
    text += f", dice ×{hit.dice_multiplier}" if hit.dice_multiplier > 1 and formula.has_dice else ""

    def throw(draw: Draw) -> tuple[int, tuple[Thrown, ...], list[Modifier]]:
        value, dice = formula.roll(sheet.reader(cause.given, target), draw, hit.dice_multiplier)
        modifiers: list[Modifier] = []
        for mod, source, given in hit.bonuses:
            if mod.add is not None:
                bonus, thrown = mod.add.roll(sheet.reader(given, target), draw, hit.dice_multiplier)
                modifiers.append(Modifier(source=source, value=sheet.rounded(bonus), dice=thrown))
        return sheet.rounded(value) + sum(modifier.value for modifier in modifiers), dice, modifiers

    if cause.who in referee.real_dice and formula.has_dice:
        more = "".join(f" + {source}" for mod, source, _ in hit.bonuses if mod.add and mod.add.has_dice)
        _, draw = referee.by_hand(cause.who, f"{label}: {text}{more}", draw, throw)
    total, dice, modifiers = throw(draw)
    made = Roll(
        kind="amount", who=sheet.who, label=label, formula=text, dice=dice, modifiers=tuple(modifiers), total=total
    )
    referee.note(made.but(real=formula.has_dice and cause.who in referee.real_dice))
    return total
