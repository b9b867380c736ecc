"""What one use of an ability is worth: its roll, its effects, and whatever they leave behind."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import assert_never

from ..abilities.resolve import check_of, opposed_with
from ..abilities.targets import MAX_TARGETS
from ..apply import halves_of
from ..checks.roll import difficulty, roll_of
from ..field.actions import action_of, main_action
from ..formula import Formula, Odds, odds_of
from ..odds.uses import row_of
from ..rules import effects as kinds
from ..rules.ability import Ability, Resolution
from ..rules.base import PASSED
from ..rules.cast import Condition
from ..rules.effects import Card, Effect, Traits
from ..sheet.make_up import Given
from .bench import FOE, HERO, Bench, Roll, Way
from .moments import holds, loosened, moments_of, whole
from .reach import Reach
from .spans import included, is_only_words, lasts, outlasts_a_day, plays
from .traits import traits_worth
from .worth import CROWDING, IN_ALL, NUMBER, PARTY, ROUNDS, SOMETIMES, TOUGH, TURN, Worth

SELDOM = 0.1  # the chance that a card plays, if it waits for something that fights seldom bring
MAX_DEPTH = 3  # of conditions that give conditions
_WITH_ANOTHER = ("use", "attack", "attacked", "hit", "struck")  # happenings whose target is not the card's bearer


@lru_cache(maxsize=8192)
def _mean_over(odds: Odds, share: float, less: int) -> float:
    return sum(max(float(amount) * share - less, 0) * (ways / odds.total) for amount, ways in odds.ways.items())


class Weigher:
    def __init__(self, bench: Bench) -> None:
        self.bench, self.system, self.world, self.tracks = bench, bench.system, bench.world, bench.tracks
        self._conditions: dict[tuple[object, ...], tuple[Worth, Worth, Worth]] = {}

    def use(self, ability: Ability, given: Given, later: Sequence[tuple[Bench, float]] = (), depth: int = 0) -> Worth:
        """In its best moment. `later` holds benches whose numbers its formulas may also read, and what each counts."""
        bench, use = self.bench, ability.use
        effects = (*ability.on_hit, *ability.on_miss, *ability.on_use, *self._checks_own(ability))
        amounts = (ability.reach, ability.strikes, ability.softens, use.bonus, use.against, use.pool)
        moments = moments_of(effects, amounts, (use.advantage, use.disadvantage))
        by_total = "total" in moments.names
        given = {"dealt": 0, "severity": self._severity(), "power": 1, **bench.hero.stat_names(use.stat), **given}
        heroes = {moments.readings(hero, given): (hero, share) for hero, share in (*later[::-1], (bench, 1))}
        found = Worth.best(
            moments.best(bench, given, lambda names: self._resolved(ability, names, by_total, depth), hero) * share
            for hero, share in heroes.values()
        )
        if ability.time is not None:  # it cannot be used in a fight, which is no loss to what lasts
            found.roles |= {
                role: amount / 2 for role, amount in found.roles.items() if role.startswith(("healing", "reserve"))
            }
        return found * self._haste(ability)

    def standing(self, traits: Traits, given: Given) -> Worth:
        """What it is worth in each round just to have it."""
        parts = sum((part.gains() for part in traits_worth(self.bench, traits, given)), Worth())
        cards = (self._card(card, given, Reach()) * (plays(card) or 1 / ROUNDS) for card in traits.cards)
        return sum(cards, Worth()).called("force") + parts

    def _haste(self, ability: Ability) -> float:
        """One that leaves the turn's action free comes on top of it."""
        if ability.time is not None or ability.trigger == "struck":  # they must be hurt first, which evens it out
            return 1
        if self.system.fights.rhythm == "consequences":
            return 1 if ability.use.mode != "auto" or ability.trigger else 1.25
        return 1 if action_of(self.system, ability) == main_action(self.system) and not ability.free else 1.3

    def _severity(self) -> int:
        """Of a bad blow."""
        given = {"target.level": self.bench.level}
        worst = (odds_of(risk.severity, self.bench.reader(given)).most for risk in self.system.checking.risks)
        return int(max(worst, default=1)) + 1

    def _checks_own(self, ability: Ability) -> Sequence[Effect]:
        """What any passed check does is no credit to an ability, but what a particular check adds is."""
        at_stake = ability.use.mode == "check" and self.system.fights.rhythm == "consequences" and not ability.trigger
        check = check_of(self.system, ability) if at_stake else None
        return (check.on_hit or ()) if check and check.touches_target else ()

    def _resolved(self, ability: Ability, given: Given, by_total: bool, depth: int) -> Worth:
        bench, use = self.bench, ability.use
        many = ability.strikes or ability.reach
        count = whole(bench, many, given) if many else self.system.powers.area_reach if ability.aim == "area" else 1
        count = 1 if ability.aim == "self" else min(max(count, 1), MAX_TARGETS)
        power = 1 if ability.strikes else CROWDING
        foes = 0 if ability.aim == "self" else count**power
        reach = Reach(
            foes,
            (count if ability.strikes else min(count, PARTY)) ** (1 if ability.strikes else 0.5),
            held=ability.concentration,
            depth=depth,
        )
        if use.pool is not None:
            within = min(self._mean(use.pool, given) / bench.foe_vitality, count)
            reach = replace(reach, foes=min(within, within**power) * bool(foes), weak_only=within < TOUGH)
        check = None if use.mode == "auto" else check_of(self.system, ability)
        ways = bench.ways(self._roll(ability, check.id, given), by_total=by_total) if check else [Way("success", 0, 1)]
        landing = [way for way in ways if (way.outcome in PASSED) != (use.mode == "save")]
        lands = sum(way.chance for way in landing)
        tries = count if use.mode in ("attack", "save") else 1
        reach = replace(reach, stays=lands if use.mode == "save" else 1)
        found, hits = Worth(), (*self._checks_own(ability), *ability.on_hit)
        for way in ways:
            critical, share = way.outcome == "critical", lands if way in landing else 1 - lands
            names = {**given, "total": way.total, "partial": int(way.outcome == "partial"), "critical": int(critical)}
            each = replace(reach, once=(1 - (1 - share) ** tries) / share if share > 1e-9 else 0)
            if way in landing:
                dice = roll_of(self.system, check).critical_dice if check and critical and use.mode == "attack" else 1
                found += self._landed(hits, names, replace(each, dice=dice)) * way.chance
            else:
                halves = self._landed(halves_of(ability.on_hit), names, replace(each, halved=True))
                found += (halves + self._landed(ability.on_miss, names, each)) * way.chance
        dealt = round(found.roles.get("damage", 0) * bench.foe_vitality)
        found += self._landed(ability.on_use, {**given, "dealt": dealt}, replace(reach, foes=0, friends=1))
        if ability.softens is not None:
            found += Worth.of(
                "warding", TURN * min(max(whole(bench, ability.softens, given), 0) / float(given["severity"]), 1)
            )
        for role, touched in (("damage", reach.foes), ("healing", reach.friends)):
            if role in found.roles:
                found.roles[role + IN_ALL] = found.roles[role]
                found.roles[role] /= 1 if ability.strikes else max(touched, 1)
        return found

    def _roll(self, ability: Ability, check: str, given: Given) -> Roll:
        bench, use, powers = self.bench, ability.use, self.system.powers
        who = FOE if use.mode == "save" else HERO
        bonus = bench.bonus(who, self.system.check[check], use.stat)
        if use.bonus is not None and who == HERO:
            bonus = whole(bench, use.bonus, given)
        if use.against is not None:
            against = whole(bench, use.against, given)
        elif use.mode == "attack" and powers.defence:
            against = int(bench.foe.read(powers.defence))
        elif use.mode == "save" and powers.save_dc:
            against = int(bench.hero.read(powers.save_dc))
        else:
            against = difficulty(self.system, None, self.system.check[check])
        opposed = opposed_with(self.system, ability) if ability.aim in ("one", "area") else None
        if opposed is None or roll_of(self.system, self.system.check[check]).method != "highest":
            return Roll(who, check, bonus, against, self._edge(use, given))
        return Roll(who, check, bonus, use.against and against, self._edge(use, given), opposed=opposed.id)

    def _edge(self, rule: Resolution | kinds.CallRoll, given: Given) -> int:
        has = [needs is not None and holds(self.bench, needs, given) for needs in (rule.advantage, rule.disadvantage)]
        return has[0] - has[1]

    def _mean(self, formula: Formula, given: Given, dice: int = 1, share: float = 1, less: int = 0) -> float:
        return _mean_over(odds_of(loosened(formula).formula, self.bench.reader(given), dice), share, less)

    def _landed(self, effects: Sequence[Effect], given: Given, reach: Reach) -> Worth:
        found = Worth()
        for effect in effects:
            if holds(self.bench, effect.needs, given):
                worth = self._effect(effect, given, reach)
                found += worth
                if effect.kind == "damage" and reach.foes:
                    dealt = round(worth.total / reach.foes * self.bench.foe_vitality)
                    given = {**given, "dealt": given.get("dealt", 0) + dealt}
        return found

    def _effect(self, effect: Effect, given: Given, reach: Reach) -> Worth:
        bench, world, to = self.bench, self.world, getattr(effect, "to", "self")
        on_foe = reach.by_foe and to == "self"
        foes, friends = (
            (reach.foes, reach.friends) if to == "target" else (on_foe * reach.once, (not on_foe) * reach.once)
        )
        match effect:
            case kinds.Damage():
                armour = 0 if effect.pierces else bench.foe_armour
                amount = self._mean(effect.amount, given, reach.dice, 0.5 if reach.halved else 1, armour)
                return Worth.of("damage", foes * amount / bench.foe_vitality)
            case kinds.MoveTrack():
                return self._track(effect, self._mean(effect.amount, given), foes, friends)
            case kinds.GiveCondition():
                return self._give(effect, given, reach, foes, friends)
            case kinds.Cure():
                return self._cure(effect, given) * friends
            case kinds.CallRoll():
                return self._called(effect, given, reach, FOE if foes else HERO)
            case kinds.Choice():
                offered = (each for each in effect.options if holds(bench, each.needs, given))
                options = [self._landed(option.effects, given, reach) for option in offered]
                options.sort(key=lambda option: -option.total)
                count = max(whole(bench, effect.count, given), 1)
                return Worth.best((sum(options[:count], Worth()), *options))
            case kinds.Lots():
                rows = (
                    odds_of(loosened(effect.dice).formula, bench.reader(given))
                    .map(bench.hero.rounded)
                    .map(row_of(effect))
                )
                drawn = (
                    self._landed(effect.rows[int(row)].effects, given, reach) * float(p) for row, p in rows.chances()
                )
                return sum(drawn, Worth())
            case kinds.Tick():
                clock = next((each for each in self.system.clocks if each.id == effect.clock), None)
                helps = (effect.op == "-") == (clock is None or clock.danger)
                return Worth.of("headway", helps * friends * self._mean(effect.amount, given) * TURN / 2)
            case kinds.Regain():
                return self._regain(effect, reach) * friends
            case kinds.Escape():
                return Worth.of("disabling", foes * TOUGH / 2) + Worth.of("boon", friends * TURN * (not foes))
            case kinds.Threaten():
                return Worth()
            case kinds.MoveItem():
                is_a_loss = effect.op == "-" and not foes
                return (
                    Worth()
                    if is_a_loss
                    else Worth.beyond_code(
                        f"{'making' if effect.op == '+' else 'taking away'} {world.item[effect.gear].name}"
                    )
                )
            case kinds.Show():
                return Worth.beyond_code(f"what the storyteller is to show: “{effect.text}”", only_words=True)
            case kinds.Summon():
                return Worth.beyond_code(f"summoning {world.creature[effect.creature].name}")
            case kinds.Transform():
                return Worth.beyond_code("a lasting transformation")
            case kinds.Teach():
                return Worth.beyond_code("teaching another ability")
            case kinds.Milestone():
                return Worth.beyond_code("a level for every hero")
            case kinds.PassTime():
                return Worth.beyond_code(f"letting {effect.duration} go by")
            case kinds.SetFlag() | kinds.MoveScene() | kinds.StartFight():
                return Worth.beyond_code("a change to the story itself")
            case _:
                assert_never(effect)

    def _track(self, effect: kinds.MoveTrack, amount: float, foes: float, friends: float) -> Worth:
        bench, tracks, track = self.bench, self.tracks, self.system.track[effect.track]
        most, health, gain = bench.most(track.id), self.system.health, tracks.is_gain(effect)
        if track.id in tracks.health:
            if effect.op == "=" and health and track.id == health.track:
                felled = Worth.of("disabling", foes * TOUGH * (amount < bench.foe_vitality))
                return felled + Worth.beyond_code(f"setting {track.name} outright")
            healed = min(amount / bench.vitality, TOUGH) * gain
            lost = amount * (effect.op == "-") / bench.foe_vitality
            return Worth.of("damage", foes * lost) + Worth.of("healing", friends * healed)
        if not gain:
            # Only a hero's own loss is nothing. A foe may have the track too, and may fall by it.
            harms = foes and (track.when_full or track.when_empty or track.mods) and effect.amount.text != "0"
            return Worth.beyond_code(f"what it does to a foe's {track.name}") if harms else Worth()
        if track.id in tracks.wealth:
            return Worth.of(NUMBER + track.id, friends * amount * TURN)
        if track.id not in tracks.known:
            return Worth.beyond_code(f"a change to {track.name}")
        if track.slot:
            return Worth.of("slots", friends * amount * track.slot * TURN)
        if track.id in tracks.burdens:
            # Wounds that are kept in several tracks make up one hero's health between them.
            wounds = (
                sum(bool(each.mods) for each in self.system.tracks if each.id in tracks.burdens) if track.mods else 1
            )
            lifted = max(most - amount, 0) if effect.op == "=" else min(amount, most)
            return Worth.of("healing", friends * lifted / (most or 1) / wounds**CROWDING)
        return Worth.of("reserve", friends * amount / (most or 1))

    def _cure(self, effect: kinds.Cure, given: Given) -> Worth:
        cured = [self.world.condition[name] for name in set(effect.conditions)]
        dispels = max(whole(self.bench, effect.up_to, given), 0) + 1 if effect.up_to else 0
        found = Worth.of("curing", TURN * len(cured) ** 0.5) + Worth.of("dispelling", TURN * dispels)
        return found + Worth.of("revival", any(condition.final for condition in cured))

    def _regain(self, effect: kinds.Regain, reach: Reach) -> Worth:
        found = Worth.of("actions", TURN * (effect.action is not None))
        again = self.world.ability.get(effect.ability or "")
        if effect.ability is None:
            return found
        if again is None or again.uses is None or reach.depth >= MAX_DEPTH:
            return found + Worth.beyond_code("giving back the uses of that ability")
        given = {"rank": again.ranks, "slot": again.base_slot or 0}
        count = max(self.bench.hero.whole(again.uses.count, given), 1)
        return (
            found
            + self.use(again, given, depth=reach.depth + 1).called("renewal") * count
            + Worth.of("renewal", TURN / 10)
        )

    def _called(self, effect: kinds.CallRoll, given: Given, reach: Reach, who: str) -> Worth:
        bench, failing = self.bench, effect.on.get("failure", ())
        against = effect.against and whole(bench, effect.against, given)
        bonus = bench.bonus(who, self.system.check[effect.check], None)
        by_total = "rolled" in moments_of((effect,)).names
        ways = bench.ways(Roll(who, effect.check, bonus, against, self._edge(effect, given)), by_total=by_total)
        found = Worth()
        reach = replace(reach, dice=1, stays=sum(way.chance for way in ways if way.outcome not in PASSED))
        for way in ways:
            passed, names = way.outcome in PASSED, {**given, "rolled": way.total}
            branch = effect.on.get(way.outcome, effect.on.get("success" if passed else "failure", ()))
            halves = self._landed(halves_of(failing) if passed else (), names, replace(reach, halved=True))
            found += (halves + self._landed(branch, names, reach)) * way.chance
        return found

    def _give(self, effect: kinds.GiveCondition, given: Given, reach: Reach, foes: float, friends: float) -> Worth:
        condition = self.world.condition[effect.condition]
        amount = round(self._mean(effect.amount, given)) if effect.amount else 0
        times = max(whole(self.bench, effect.times, given), 1) if effect.times else 1
        found, names = Worth(), {"amount": amount, "strength": amount, "slot": given.get("slot", 0)}
        for on_foe, count in ((True, foes), (False, friends)):
            if count and reach.depth < MAX_DEPTH:
                steady, repeating, once = self._condition(condition, names, on_foe, reach.depth + 1)
                rounds = lasts(self.world, effect, times, reach.stays if on_foe else 1, held=reach.held)
                if not on_foe and steady.total and outlasts_a_day(self.system, effect, times) and not reach.held:
                    found += Worth.beyond_code(f"being under {condition.name} for more than a day")
                found += (steady * rounds + repeating * min(rounds, ROUNDS + rounds / 10) + once) * count
        share = self._within_reach(effect, given) / (1 + reach.weak_only)
        found.roles |= {role: found.roles[role] * share for role in ("hindrance", "disabling") if role in found.roles}
        if is_only_words(condition):
            found += Worth.beyond_code(f"what it means to be under {condition.name}", only_words=True)
        return found

    def _within_reach(self, effect: Effect, given: Given) -> float:
        """The share of foes, from the nearly beaten to the tough, whose health lets it land."""
        bench, track = self.bench, f"target.{self.system.health.track}" if self.system.health else ""
        if effect.needs is None or track not in effect.needs.names:
            return 1
        tests = {name: test for name, test in loosened(effect.needs, True).tests.items() if track in test.names}
        healths = [math.ceil(TOUGH * bench.foe_vitality * (step / 32) ** 2) for step in range(1, 33)]
        readers = (bench.reader({**given, track: left}) for left in healths)
        landing = sum(
            holds(bench, effect.needs, {**given, **{n: bool(t.value(read)) for n, t in tests.items()}})
            for read in readers
        )
        return max(landing / len(healths), 0.15)

    def _condition(self, condition: Condition, given: Given, on_foe: bool, depth: int) -> tuple[Worth, Worth, Worth]:
        """To the party: what holds in each round, what it does again and again, and what it does once."""
        key = (condition.id, *given.values(), on_foe, depth)
        if key not in self._conditions:
            steady, repeating, once, parts = Worth(), Worth(), Worth(), included(self.world.condition, condition)
            for part in parts:
                steady += sum(traits_worth(self.bench, part, given), Worth.of("aim", -TURN / 4 * len(part.bars)))
                for card in part.cards:
                    worth = self._card(card, given, Reach(by_foe=on_foe, depth=depth))
                    repeating += worth * plays(card)
                    once += worth * (0 if plays(card) else 1 if card.once or card.on in ("gained", "lost") else SELDOM)
                lent = () if on_foe else part.actions
                repeating += Worth.best(self._lent(action, given, depth) for action in lent)
                if part.form:
                    once += Worth.beyond_code(f"taking the form of {self.world.creature[part.form].name}")
            out = 1.5 if any(part.final for part in parts) else any(part.stops or part.downs for part in parts)
            if not on_foe:
                steady = (steady + Worth.of("aim", -TURN * out)).called("boon")
            elif out:  # one who cannot act loses little more by anything else
                steady = Worth({"disabling": TURN * out + min(max(-steady.total, 0), TURN / 2)}, steady.unweighed)
            else:
                steady = (steady * -1).called("hindrance")
            self._conditions[key] = steady, repeating.called("lingering"), once.called("lingering")
        return self._conditions[key]

    def _lent(self, action: Ability, given: Given, depth: int) -> Worth:
        """One that takes their action is only as good as it beats what else they would do with it."""
        worth = self.use(action, given, depth=depth)
        return worth * (0.5 if action_of(self.system, action) == main_action(self.system) else SOMETIMES)

    def _card(self, card: Card, given: Given, reach: Reach) -> Worth:
        others = card.around is not None or card.on in _WITH_ANOTHER
        count = 1 if card.around is None else (self.system.powers.area_reach / 2) ** CROWDING
        at_foes = others != reach.by_foe
        reach = replace(reach, foes=count * at_foes, friends=count * (not at_foes))
        blow = round(self.bench.foe_vitality * TURN)
        names = {**given, "amount": blow, "dealt": blow, "before": self.bench.vitality}
        return moments_of(card.effects, (), (card.needs,)).best(
            self.bench,
            names,
            lambda n: self._landed(card.effects, n, reach) if holds(self.bench, card.needs, n) else Worth(),
        )
