"""The four ways in which an ability resolves."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ..apply import Cause, Hit, blow_at, edges, facing, halves_of, land, roll_amount
from ..checks.defence import defends
from ..checks.roll import Trial, difficulty, net_edge, opposed_by, roll, roll_of
from ..commands import Use
from ..effects.conditions import happen
from ..field import ground
from ..referee import Event, Referee
from ..rules.ability import Ability
from ..rules.base import PASSED
from ..rules.checking import Check
from ..rules.system import System
from ..rulings import Roll, Told
from .access import Grant
from .reactions import User, react
from .stakes import Stakes, follow_through, outcome_names, roll_at_stake

_WORST_TO_BEST = ("fumble", "failure", "partial", "success", "critical")

Guard = Callable[[str, int], int | None]
"""Lets a target answer a total that would hit them, and gives their new defence if they do."""


def check_of(system: System, ability: Ability) -> Check | None:
    """The check that the ability rolls, or that its targets roll; None where the system has none for it."""
    use = ability.use
    if use.check is not None:
        return system.check.get(use.check)
    if use.mode == "save":
        return system.save_for.get(use.stat or system.powers.save_stat)
    if use.mode == "attack":
        return system.check.get(system.powers.attack or "")
    return next((check for check in system.checks if check.kind == "check"), None)


def resolve(
    use: User, referee: Referee, command: Use, ability: Ability, cause: Cause, targets: Sequence[str], guard: Guard
) -> Roll | None:
    """Rolls, lands the effects, and returns the user's own best roll."""
    mode = ability.use.mode
    if mode == "auto":
        for target in _within_pool(referee, ability, cause, targets):
            _land(referee, ability, cause, Hit(target), hits=True)
        return None
    check = check_of(referee.system, ability)
    assert check is not None  # the world's checks see to it
    if mode == "save":
        faced = facing(ability.on_hit, cause)
        for target in targets:
            against = against_of(referee, ability, cause, target)
            trial = Trial(target, check, ability.use.stat or check.stat, against, ability.id, given=faced)
            save = roll(referee, replace(trial, **edges(referee, ability.use, cause, target)))
            _after_save(referee, ability, cause, Hit(target, save=(check.id, against or 0)), save.outcome in PASSED)
        return None
    if mode == "check" and referee.system.fights.rhythm == "consequences" and ability.trigger is None:
        return _at_stake(use, referee, command, ability, cause, check, targets)
    if ability.use.opposed and ability.use.against is not None:
        return _against_defences(referee, command, ability, cause, check, targets)
    rolls: list[Roll] = []
    for aimed_at in targets:
        target = _next_foe(referee, cause, aimed_at) if rolls and "weapon" in cause.given else aimed_at
        if target is None:
            break
        if mode == "attack":
            cause.given = {**cause.given, "flanked": ground.flanking(referee, cause.who, target), "dealt": 0}
        # A check is rolled once for all that it touches; an attack, once for each.
        if mode == "attack" or ability.use.opposed or not rolls:
            trial = own_trial(referee, command, ability, cause, check, target, not rolls)
            if opposing := opposing_trial(referee, ability, cause.who, target):
                if is_a_duel(referee.system, trial):
                    trial = replace(trial, against=None, rival=opposing)
                else:
                    trial = opposed_by(referee.system, trial, roll(referee, opposing, opposing=True).total)
            if mode == "attack" and ability.use.against is None:
                trial = replace(trial, answer=partial(guard, target))
            rolls.append(roll(referee, trial))
            cause.given = {**cause.given, **outcome_names(rolls[-1])}
        hit = _strike(referee, cause, check, rolls[-1], target) if mode == "attack" else Hit(target)
        if mode == "attack" and rolls[-1].outcome in PASSED:
            _land_blow(use, referee, ability, cause, hit, rolls[-1])
        else:
            _land(referee, ability, cause, hit, hits=rolls[-1].outcome in PASSED)
    return max(rolls, key=lambda made: _WORST_TO_BEST.index(made.outcome or "failure"))


def is_a_duel(system: System, trial: Trial) -> bool:
    """Whether it is set against its rival's very dice, and not only against their total."""
    return roll_of(system, trial.check).method == "highest"


def _against_defences(
    referee: Referee, command: Use, ability: Ability, cause: Cause, check: Check, targets: Sequence[str]
) -> Roll:
    """One roll must meet the difficulty, and each target defends against it, even if it does not."""
    trial = own_trial(referee, command, ability, cause, check, targets[0], first=True)
    made = roll(referee, trial)
    cause.given = {**cause.given, **outcome_names(made)}
    for target in targets:
        defence = opposing_trial(referee, ability, cause.who, target)
        faced = defence and replace(defence, given=facing(ability.on_hit, cause))
        holds = faced is not None and defends(referee, trial, made, faced)
        _land(referee, ability, cause, Hit(target), hits=made.outcome in PASSED and not holds)
    return made


def gate_trial(system: System, command: Use, grant: Grant, cause: Cause) -> Trial:
    """The roll for an action's augments. More time and their bonuses go to the action's own roll, if it has one."""
    rules, ability = system.powers.augmenting, grant.ability
    assert rules is not None
    check = system.check[rules.check]
    trial = Trial(cause.who, check, check.stat, grant.gate, f"augments {ability.id}", given=cause.given)
    if ability.use.mode in ("check", "attack"):
        return replace(trial, by_hand=command.by_hand)
    return replace(trial, by_hand=command.by_hand, doublings=command.doublings, extra=grant.extra)


def _next_foe(referee: Referee, cause: Cause, target: str) -> str | None:
    """A further swing at someone who has fallen goes to whoever stands beside them."""
    if referee.sheet(cause.who).is_down:
        return None
    if referee.sheet(target).is_standing:
        return target
    return next((foe for foe in referee.enemies(cause.who) if not ground.distance(referee, target, foe)), None)


def _after_save(referee: Referee, ability: Ability, cause: Cause, hit: Hit, saved: bool) -> None:
    """Someone who evades takes nothing of what a save halves, and only half if they fail."""
    subjects = (hit.save[0], "saves") if hit.save else ()
    sheet, halves = referee.sheet(hit.target), halves_of(ability.on_hit)
    evasion = next((each.source for each in sheet.in_force(*subjects) if each.mod.edge == "evade"), None)
    if not (halves and evasion):
        _land(referee, ability, cause, hit, hits=not saved)
    elif saved:
        referee.note(Told(voice="note", text=f"{sheet.actor.name} takes nothing, thanks to {evasion}."))
    else:
        _land(referee, ability, cause, replace(hit, halved=True), hits=True)


def _land_blow(use: User, referee: Referee, ability: Ability, cause: Cause, hit: Hit, attack: Roll) -> None:
    who, target = cause.who, hit.target
    # What answers a blow is told how it was struck, and nothing of the power behind it.
    blow = {name: value for name, value in cause.given.items() if name.startswith(("melee", "critical", "weapon"))}
    if ability.trigger is None:
        react(use, referee, target, "struck", who, blow, f"{attack.who.name}'s {ability.name} hits.")
    _land(referee, ability, cause, hit, hits=True)
    dealt, subjects = int(cause.given.get("dealt", 0)), (ability.id,)
    happen(referee, Event("hit", who, subjects, (target,), attack.outcome, dealt, given=cause.given))
    happen(referee, Event("struck", target, subjects, (who,), attack.outcome, dealt, given=blow))
    if ability.trigger is None:
        react(use, referee, who, "strike", target, blow, f"{ability.name} hits {referee.sheet(target).actor.name}.")


def _at_stake(
    use: User, referee: Referee, command: Use, ability: Ability, cause: Cause, check: Check, targets: Sequence[str]
) -> Roll:
    """Where the world acts only through consequences, an ability's check carries them like any other."""
    trial = own_trial(referee, command, ability, cause, check, targets[0], first=True)
    made, cause.given = roll_at_stake(use, referee, trial, Stakes(command.terms, hasty=command.hasty))
    cause.foe = targets[0] if targets[0] in referee.enemies(cause.who) else cause.foe
    follow_through(referee, trial, made, cause.given, ability.use.risk, risky=True)
    for target in targets:
        _land(referee, ability, cause, blow_at(referee, cause, target), hits=made.outcome in PASSED)
    return made


def own_trial(
    referee: Referee, command: Use, ability: Ability, cause: Cause, check: Check, target: str, first: bool
) -> Trial:
    edge = edges(referee, ability.use, cause, target)
    return Trial(
        who=cause.who,
        check=check,
        stat=ability.use.stat or check.stat,
        against=against_of(referee, ability, cause, target),
        purpose=ability.id,
        target=None if target == cause.who else target,
        bonus=ability.use.bonus,
        given=cause.given,
        advantage=command.advantage + edge["advantage"],
        disadvantage=command.disadvantage + edge["disadvantage"],
        by_hand=command.by_hand and first,
        doublings=command.doublings,
        extra=cause.extra,
        terms=cause.terms,
    )


def opposing_trial(referee: Referee, ability: Ability, who: str, target: str) -> Trial | None:
    check = opposed_with(referee.system, ability)
    return None if check is None or target == who else Trial(target, check, check.stat, None, ability.id)


def opposed_with(system: System, ability: Ability) -> Check | None:
    use = ability.use
    usual = system.powers.opposed if use.mode == "attack" and use.against is None else None
    return system.check.get(use.opposed or usual or "")


def against_of(referee: Referee, ability: Ability, cause: Cause, target: str) -> int | None:
    user, powers, use = referee.sheet(cause.who), referee.system.powers, ability.use
    if use.against is not None:
        return user.whole(use.against, cause.given, referee.sheet(target))
    if use.mode == "attack" and powers.defence is not None:
        return user.rounded(referee.sheet(target).read(powers.defence))
    if use.mode == "save" and powers.save_dc is not None:
        return user.rounded(user.read(powers.save_dc))
    return difficulty(referee.system, None, check_of(referee.system, ability))


def _strike(referee: Referee, cause: Cause, check: Check, attack: Roll, target: str) -> Hit:
    method = roll_of(referee.system, check)
    edge = net_edge(method, len(attack.advantage), len(attack.disadvantage))
    given = {**cause.given, "advantage": int(edge > 0)}
    bonuses = list(referee.sheet(cause.who).in_force("damage", given=given, target=referee.sheet(target)))
    multiplier = method.critical_dice if attack.outcome == "critical" else 1
    halved = any(each.mod.edge == "half" for each in bonuses)
    return Hit(target, halved, dice_multiplier=multiplier, bonuses=bonuses)


def _land(referee: Referee, ability: Ability, cause: Cause, hit: Hit, *, hits: bool) -> None:
    # An area shares one damage roll. Each dart, ray or attack has its own.
    if ability.strikes is not None or ability.use.mode == "attack":
        cause.amounts.clear()
    if hits:
        user, target = referee.sheet(cause.who), referee.sheet(hit.target)
        if ability.on_hit and not any(user.holds(effect.needs, cause.given, target) for effect in ability.on_hit):
            referee.note(Told(voice="note", text=f"{target.actor.name} is not affected."))
            return
        cause.took_hold = True
        land(referee, ability.on_hit, cause, hit)
        return
    land(referee, halves_of(ability.on_hit), cause, Hit(hit.target, halved=True))
    land(referee, ability.on_miss, cause, Hit(hit.target))


def _within_pool(referee: Referee, ability: Ability, cause: Cause, targets: Sequence[str]) -> Sequence[str]:
    health = referee.system.health
    if ability.use.pool is None or health is None:
        return targets
    left = roll_amount(referee, ability.use.pool, "Pool", cause, Hit(cause.who))
    user, reached = referee.sheet(cause.who), list[str]()
    for sheet in sorted(map(referee.sheet, targets), key=lambda sheet: sheet.read(health.track)):
        # Someone whom no effect could touch takes nothing from the pool.
        open_to_it = not sheet.is_down and any(
            user.holds(effect.needs, cause.given, sheet)
            and not (effect.kind == "condition" and sheet.is_immune_to(effect.condition))
            for effect in ability.on_hit
        )
        if open_to_it and sheet.read(health.track) <= left:
            left -= sheet.read(health.track)
            reached.append(sheet.actor.id)
        else:
            referee.note(Told(voice="note", text=f"{sheet.actor.name} is not affected."))
    return reached
