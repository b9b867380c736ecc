"""The odds of one use of an ability or a weapon, on one target."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Literal

from ..abilities.access import grant_of
from ..abilities.bill import draw_up, payable_slots
from ..abilities.resolve import against_of, check_of, gate_trial, is_a_duel, opposing_trial, own_trial
from ..abilities.stakes import with_terms
from ..abilities.targets import pick_targets, reach, side_aimed_at
from ..apply import Cause, Hit, blow_at, edges, facing, halves_of
from ..checks.roll import Cast, Trial, opposed_by
from ..commands import Use
from ..dice import SecretDice
from ..effects.damage import taken_of
from ..field import ground
from ..formula import Formula, Number, Odds, odds_of
from ..record import Record
from ..referee import Referee
from ..rules import effects as kinds
from ..rules.ability import Ability
from ..rules.base import PASSED, Outcome
from ..rules.effects import Effect, flatten
from ..rulings import Refused
from ..sheet.make_up import Given
from ..sheet.situation import Situation
from ..state import Affliction
from .checks import CheckOdds, Fall, falls, falls_of, summed_up
from .spread import Spread

NONE = Odds.certain(0)
Measure = Literal["damage", "healing"]
Landing = tuple[Sequence[Effect], Hit]


class UseOdds(Record):
    """Reactions and rule cards are left out, and a choice goes to its first option."""

    name: str
    target: str  # their name
    slot: int | None
    size: str | None
    reach: int  # how many it can touch, each with these odds
    strikes: int
    roll: CheckOdds | None  # the user's, or the target's save
    gate: CheckOdds | None = None  # the roll for its augments, if that is one of its own
    lands: float  # of each strike: it hits, the check passes or the save fails
    damage: Spread | None  # what the target takes from all strikes, with misses counted
    healing: Spread | None  # before their maximum cuts it short


def use_odds(situation: Situation, command: Use) -> UseOdds:
    """On the first target named, or whom the command would pick. It need not be affordable, or their turn."""
    referee = Referee(situation.world, situation.state, SecretDice(b""))  # a scratch copy, whose dice are never thrown
    referee.open("ability", "", None)
    sheet, system = referee.sheet(command.who), referee.system
    grant = grant_of(sheet, command, side_aimed_at(referee, command))
    ability, base = grant.ability, grant.ability.base_slot
    slot = command.slot or (None if grant.is_paid_by_gear else next(iter(payable_slots(sheet, grant)), None))
    if command.slot is not None and not (base and base <= command.slot and command.slot in system.slots):
        raise Refused("wrong_slot", f"{ability.name} cannot be paid with a slot of level {command.slot}")
    moment = {"severity": 1} if ability.trigger == "risk" else {}
    bill = draw_up(sheet, grant, slot, command.scale, moment, waived=True)
    targets = pick_targets(referee, command.but(targets=command.targets[:1]), ability, bill.given)
    given = {
        **bill.given,
        "melee": int(system.is_melee(ability)),
        "engaged": len(ground.engaged_with(referee, command.who)),
        "flanked": ground.flanking(referee, command.who, targets[0]),
    }
    source = system.powers.sources.get(ability.kind) or (grant.lent.source if grant.lent else None)
    cause = Cause(command.who, ability.name, ability.id, given, source, extra=grant.extra, terms=grant.terms)
    use, gate = _Use(referee, command, ability, cause, targets[0]), None
    if grant.gate is not None:
        gate = Cast(referee, gate_trial(system, command, grant, cause))
    opens = sum(fall.chance for fall in falls(gate) if fall.outcome in PASSED) if gate else 1
    damage, healing = (use.total(measure, len(targets), Fraction(opens)) for measure in ("damage", "healing"))
    return UseOdds(
        name=grant.name,
        target=referee.sheet(targets[0]).actor.name,
        slot=int(given["slot"]) or None,
        size=bill.size.name if bill.size else None,
        reach=1 if ability.aim == "self" else reach(sheet, ability, given),
        strikes=len(targets),
        roll=summed_up(use.cast, use.falls) if use.cast else None,
        gate=summed_up(gate, falls(gate)) if gate else None,
        lands=float(opens * sum(fall.chance for fall in use.falls if use.lands(fall))),
        damage=Spread.of(damage) if damage.most else None,
        healing=Spread.of(healing) if healing.most else None,
    )


class _Use:
    """Follows `resolve` and `land`, with odds in place of dice."""

    def __init__(self, referee: Referee, command: Use, ability: Ability, cause: Cause, target: str) -> None:
        self.referee, self.ability, self.cause, self.target = referee, ability, cause, target
        self.user, self.other, self.mode = referee.sheet(cause.who), referee.sheet(target), ability.use.mode
        self.at_stake = self.mode == "check" and referee.system.fights.rhythm == "consequences" and not ability.trigger
        trial = self._trial(command)
        self.cast = Cast(referee, trial) if trial else None
        effects = flatten((*ability.on_hit, *ability.on_miss, *self._checks_own(True), *self._checks_own(False)))
        formulas = (each for effect in effects for each in (effect.needs, getattr(effect, "amount", None)) if each)
        self.reads = {name for formula in formulas for name in formula.names}
        self.falls = self._rolled(self.cast) if self.cast else self._unrolled()

    def lands(self, fall: Fall) -> bool:
        return (fall.outcome in PASSED) != (self.mode == "save")

    def total(self, measure: Measure, strikes: int, opens: Fraction) -> Odds:
        """`opens` is the chance that it gets as far as its own roll."""
        ability, reads_total = self.ability, "total" in self.reads
        chances: defaultdict[Fall, Fraction] = defaultdict(Fraction)
        for fall in self.falls:
            chances[fall._replace(total=fall.total * reads_total, chance=Fraction())] += fall.chance
        each = [(chance, self._after(fall, measure)) for fall, chance in chances.items()]
        if self.mode == "check":  # one roll serves every strike
            struck = Odds.mixed((chance, odds.repeated(strikes)) for chance, odds in each)
        else:
            struck = Odds.mixed(each).repeated(strikes)
        struck = struck if opens == 1 else Odds.mixed([(opens, struck), (1 - opens, NONE)])
        return struck + self._landed(ability.on_use, Hit(self.cause.who), self.cause.given, measure)

    def _trial(self, command: Use) -> Trial | None:
        referee, ability, cause, target = self.referee, self.ability, self.cause, self.target
        check = None if self.mode == "auto" else check_of(referee.system, ability)
        if check is None:
            return None
        if self.mode == "save":
            against, faced = against_of(referee, ability, cause, target), facing(ability.on_hit, cause)
            trial = Trial(target, check, ability.use.stat or check.stat, against, ability.id, given=faced)
            return replace(trial, **edges(referee, ability.use, cause, target))
        trial = own_trial(referee, command, ability, cause, check, target, first=True)
        if self.at_stake:
            trial = with_terms(referee, trial, command.terms)
            cause.given = trial.given
        opposing = self._opposing()
        if opposing and ability.use.against is not None:
            return replace(trial, rival=replace(opposing, given=facing(ability.on_hit, cause)))
        rival = opposing if is_a_duel(referee.system, trial) else None
        return replace(trial, against=None, rival=rival) if opposing else trial

    def _opposing(self) -> Trial | None:
        return None if self.at_stake else opposing_trial(self.referee, self.ability, self.cause.who, self.target)

    def _rolled(self, cast: Cast) -> list[Fall]:
        opposing = self._opposing()
        if opposing is None or cast.trial.rival:
            return falls(cast, self.reads)
        found: defaultdict[tuple[Outcome, int], Fraction] = defaultdict(Fraction)
        for theirs in falls_of(self.referee, opposing):
            for own in falls_of(self.referee, opposed_by(self.referee.system, cast.trial, theirs.total)):
                found[own.outcome, own.total] += theirs.chance * own.chance
        return [Fall(outcome, total, chance) for (outcome, total), chance in found.items()]

    def _unrolled(self) -> list[Fall]:
        pool, health, chance = self.ability.use.pool, self.referee.system.health, Fraction(1)
        if pool is not None and health is not None:
            left = self.other.read(health.track)
            chance = self._amount(pool, self.cause.given).chance(lambda rolled: rolled >= left)
        return [Fall("success", 0, chance), Fall("failure", 0, 1 - chance)]

    def _checks_own(self, passed: bool) -> Sequence[Effect]:
        if not (self.at_stake and self.cast and self.target in self.referee.enemies(self.cause.who)):
            return ()
        check, usual = self.cast.trial.check, self.referee.system.checking
        own, otherwise = (check.on_hit, usual.on_hit) if passed else (check.on_miss, usual.on_miss)
        return otherwise if own is None else own

    def _after(self, fall: Fall, measure: Measure) -> Odds:
        outcome = {"partial": int(fall.outcome == "partial"), "critical": int(fall.outcome == "critical")}
        given = {**self.cause.given, **({} if self.mode == "save" else {**outcome, "total": fall.total})}
        given |= dict(fall.counts)
        return sum((self._landed(effects, hit, given, measure) for effects, hit in self._landings(fall, given)), NONE)

    def _landings(self, fall: Fall, given: Given) -> list[Landing]:
        ability, hit, cast, lands = self.ability, Hit(self.target), self.cast, self.lands(fall)
        if cast and self.mode == "save" and halves_of(ability.on_hit):
            in_force = self.other.in_force(cast.trial.check.id, "saves")
            if any(each.mod.edge == "evade" for each in in_force):
                return [(ability.on_hit, replace(hit, halved=True))] if lands else []
        if cast and self.mode == "attack":
            names = {**given, "advantage": int(cast.edge > 0)}
            bonuses = list(self.user.in_force("damage", given=names, target=self.other))
            multiplier = cast.method.critical_dice if fall.outcome == "critical" else 1
            halved = any(each.mod.edge == "half" for each in bonuses)
            hit = Hit(self.target, halved, dice_multiplier=multiplier, bonuses=bonuses)
        elif self.at_stake:
            hit = blow_at(self.referee, replace(self.cause, given=given), self.target)
        own = (self._checks_own(lands), hit)
        if lands:
            return [own, (ability.on_hit, hit)]
        halves = () if self.mode == "auto" else halves_of(ability.on_hit)
        return [own, (halves, Hit(self.target, halved=True)), (ability.on_miss, Hit(self.target))]

    def _landed(self, effects: Sequence[Effect], hit: Hit, given: Given, measure: Measure) -> Odds:
        total, before = NONE, self.other
        for effect in effects:
            if self.user.holds(effect.needs, given, self.other):
                total += self._one(effect, hit, given, measure)
                if effect.kind == "damage" and effect.to == "target":
                    hit = replace(hit, bonuses=())
                elif effect.kind == "condition" and effect.to == "target" and hit.target == self.target:
                    self._put_under(effect, given)
        self.other = before
        return total

    def _put_under(self, effect: kinds.GiveCondition, given: Given) -> None:
        """What follows meets them as the condition leaves them, with their armour broken, say."""
        if not self.other.is_immune_to(effect.condition):
            amount = round(self._amount(effect.amount, given).mean) if effect.amount else 0
            held = Affliction(condition=effect.condition, cause=self.ability.name, amount=amount)
            self.other = self.other.but(conditions=(*self.other.actor.conditions, held))

    def _one(self, effect: Effect, hit: Hit, given: Given, measure: Measure) -> Odds:
        health = self.referee.system.health
        on = hit.target if getattr(effect, "to", "self") == "target" else self.cause.who

        def then(effects: Sequence[Effect]) -> Odds:
            return self._landed(effects, hit, given, measure)

        match effect:
            case kinds.Damage() if measure == "damage" and on == self.target:
                return self._damage(effect, hit if effect.to == "target" else Hit(on), given)
            case kinds.MoveTrack() if health and on == self.target and effect.track in (health.track, health.buffer):
                counts = effect.op == ("-" if measure == "damage" else "+")
                moved = self._amount(effect.amount, given).map(lambda amount: max(amount, 0)) if counts else NONE
                left = self.other.read(effect.draws_on) if effect.draws_on else moved.most
                return moved.map(lambda amount: min(amount, left))
            case kinds.CallRoll():
                return self._called(effect, on, given, measure)
            case kinds.Choice():
                offered = [each for each in effect.options if self.user.holds(each.needs, given, self.other)]
                count = max(self.user.whole(effect.count, given, self.other), 0)
                return sum((then(option.effects) for option in offered[:count]), NONE)
            case kinds.Lots():
                rows = self._amount(effect.dice, given).map(row_of(effect))
                return Odds.mixed((ways, then(effect.rows[int(row)].effects)) for row, ways in rows.ways.items())
            case _:
                return NONE

    def _called(self, effect: kinds.CallRoll, on: str, given: Given, measure: Measure) -> Odds:
        check, cause = self.referee.system.check[effect.check], replace(self.cause, given=given)
        against = effect.against and self.user.whole(effect.against, given, self.other)
        failing = effect.on.get("failure", ())
        trial = Trial(on, check, check.stat, against, cause.purpose, given=facing(failing, cause))

        def after(fall: Fall) -> Odds:
            passed, names = fall.outcome in PASSED, {**given, "rolled": fall.total}
            branch = effect.on.get(fall.outcome, effect.on.get("success" if passed else "failure", ()))
            halves = self._landed(halves_of(failing) if passed else (), Hit(self.target, halved=True), given, measure)
            return halves + self._landed(branch, Hit(self.target), names, measure)

        ways = falls_of(self.referee, replace(trial, **edges(self.referee, effect, cause, self.target)))
        return Odds.mixed((fall.chance, after(fall)) for fall in ways)

    def _damage(self, effect: kinds.Damage, hit: Hit, given: Given) -> Odds:
        dealt = self._amount(effect.amount, given, hit.dice_multiplier)
        for mod, _, names in hit.bonuses:
            dealt += self._amount(mod.add, names, hit.dice_multiplier) if mod.add else NONE
        source, other = effect.source or self.cause.source, self.other
        return dealt.map(
            lambda amount: taken_of(other, int(amount), effect.type, source, hit.halved, effect.pierces)[0]
        )

    def _amount(self, formula: Formula, given: Given, multiplier: int = 1) -> Odds:
        return odds_of(formula, self.user.reader(given, self.other), multiplier).map(self.user.rounded)


def row_of(table: kinds.Lots) -> Callable[[Number], int]:
    """The place of the row that a roll on the table comes to."""
    last = len(table.rows) - 1
    return lambda rolled: next((place for place, row in enumerate(table.rows) if rolled <= row.up_to), last)
