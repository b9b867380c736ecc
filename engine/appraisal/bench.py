"""A hero of some level, at their best, facing a typical foe. All of it comes from the world's data."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from statistics import median_low
from typing import NamedTuple

from ..checks.roll import Cast, Trial, difficulty, roll_of, world_dice
from ..formula import Formula, Number, Read
from ..odds.checks import falls
from ..rules.base import Outcome
from ..rules.cast import Character
from ..rules.checking import Check
from ..rules.effects import Mod
from ..rules.system import Tier
from ..rules.world import World
from ..sheet.build import build_actor
from ..sheet.make_up import Applied, Given
from ..sheet.operations import Operation
from ..sheet.sheet import Sheet
from ..sheet.situation import Situation
from ..state import Actor, State
from .tracks import Tracks

HERO, FOE = "hero", "foe"
_SCORES: dict[Outcome, float] = {"partial": 0.5, "success": 1, "critical": 1}
_MANY = 4  # successes, which count as a whole hit
_FAR = 40  # a bonus past this moves no odds further


class Roll(NamedTuple):
    who: str
    check: str
    bonus: int
    against: int | None
    edge: int = 0
    least: int | None = None
    opposed: str | None = None  # the check that the foe rolls against it
    result: int = 0  # added to its total
    reroll: int = 0


class Way(NamedTuple):
    outcome: Outcome
    total: int
    chance: float


class Bench:
    def __init__(self, world: World, tracks: Tracks, level: int) -> None:
        self.world, self.system, self.tracks, self.level = world, world.system, tracks, level
        self._shares: dict[frozenset[str], float] = {}
        self._spans: dict[str, tuple[Number, Number]] = {}
        self._ways: dict[tuple[Roll, bool], list[Way]] = {}
        self._knock_on: dict[tuple[str, int], dict[str, Number]] = {}

    @cached_property
    def builds(self) -> list[Sheet]:
        """Each ready hero and each class at this level, with no abilities."""
        world, plan = self.world, self.system.growth.stats
        made = [
            Character.model_validate({"class": h.hero_class, "stats": h.stats, "gear": h.gear}) for h in world.heroes
        ]
        for calling in world.classes:
            order = dict.fromkeys((*calling.favours, *self.system.stat))
            stats = dict(zip(order, sorted(plan.array, reverse=True), strict=False)) if plan else calling.stats
            made.append(Character.model_validate({"class": calling.id, "stats": stats}))
        return [self._sheet(each.model_copy(update={"level": self.level})) for each in made or [Character()]]

    def span(self, name: str) -> tuple[Number, Number]:
        """The least and the most that a number is among them."""
        if name not in self._spans:
            values = [sheet.read(name) for sheet in self.builds]
            self._spans[name] = min(values), max(values)
        return self._spans[name]

    @cached_property
    def plain(self) -> Sheet:
        """Of no class, with the best of each stat, so that all else follows from those."""
        rated = (check.id for check in self.system.checks if not (check.stat or check.stats or check.value))
        stats = {name: int(self.span(name)[1]) for name in (*self.system.stat, *rated, *self.system.forest.skills)}
        return self._sheet(Character(level=self.level, stats=stats))

    @cached_property
    def situation(self) -> Situation:
        system = self.system
        best = {value.id: int(self.span(value.id)[1]) for value in system.values}
        maxima = {track.id: most for track in system.tracks if (most := int(self.span(f"max.{track.id}")[1]))}
        full = {track: most for track, most in maxima.items() if system.track[track].starts == "full"}
        hero = self.plain.actor.but(stats={**self.plain.actor.stats, **best}, max=maxima, tracks=full)
        tiers = [tier for tier in system.tiers if tier.level <= self.level]
        tier = max(tiers, key=lambda tier: tier.level, default=Tier(name="A typical foe"))
        foe = Actor(id=FOE, name=tier.name, side="foe", level=tier.level, stats=tier.stats, max=tier.max)
        health = {system.health.track: tier.max.get(system.health.track, self.vitality)} if system.health else {}
        return Situation(self.world, State(actors={HERO: hero, FOE: foe.but(tracks={**tier.max, **health})}))

    @cached_property
    def hero(self) -> Sheet:
        return self.situation.sheet(HERO)

    @cached_property
    def foe(self) -> Sheet:
        return self.situation.sheet(FOE)

    @cached_property
    def vitality(self) -> int:
        """A middling hero's health."""
        health = self.system.health
        return max(median_low(sheet.maximum(health.track) or 0 for sheet in self.builds), 1) if health else 1

    @cached_property
    def foe_vitality(self) -> int:
        return max(int(self.foe.read(self.system.health.track)), 1) if self.system.health else 1

    @cached_property
    def foe_armour(self) -> int:
        health = self.system.health
        return int(self.foe.read(health.armour)) if health and health.armour else 0

    def reader(self, given: Given) -> Read:
        return self.hero.reader(given, self.foe)

    def most(self, track: str) -> int:
        """A track's maximum for whoever has the most of it, or 0."""
        return int(self.span(f"max.{track}")[1])

    def share_of(self, sorts: frozenset[str]) -> float:
        """How much of the bestiary is of any of these."""
        if sorts not in self._shares:
            bestiary = self.world.bestiary
            among = sum(not sorts.isdisjoint((creature.id, *creature.tags)) for creature in bestiary)
            self._shares[sorts] = among / len(bestiary) if bestiary else 1
        return self._shares[sorts]

    def bonus(self, who: str, check: Check, stat: str | None) -> int:
        return self.situation.sheet(who).check_value(check, stat or check.stat or next(iter(check.stats), None))

    def ways(self, roll: Roll, *, by_total: bool = False) -> list[Way]:
        """How a roll can come out. Unless `by_total`, the totals of one outcome are taken together."""
        if (roll, by_total) not in self._ways:
            check, edge = self.system.check[roll.check], max(min(roll.edge, 10), -10)
            bonus = Formula.of(str(max(min(roll.bonus, _FAR + abs(roll.against or 0)), -_FAR)))
            trial = Trial(roll.who, check, None, roll.against, "", bonus=bonus)
            if roll.opposed is not None:
                defence = self.system.check[roll.opposed]
                trial = replace(trial, rival=Trial(FOE, defence, defence.stat, None, ""))
            if roll.result:
                added = Mod(to=check.id, add=Formula.of(str(roll.result)), stage="result")
                trial = replace(trial, extra=(Applied(added, "", {}),))
            cast = Cast(self.situation, trial)
            cast.edge, cast.odds.reroll = edge, max(cast.odds.reroll, roll.reroll)
            cast.odds.on_dice += [] if roll.least is None else [Operation("least", roll.least, "")]
            chances: defaultdict[tuple[Outcome, int], float] = defaultdict(float)
            for outcome, total, chance, _ in falls(cast):
                chances[outcome, total * by_total] += float(chance)
            self._ways[roll, by_total] = [Way(*key, chance) for key, chance in chances.items()]
        return self._ways[roll, by_total]

    def score(self, roll: Roll) -> float:
        if roll_of(self.system, self.system.check[roll.check]).method == "count":  # a big pool seldom fails
            return sum(way.chance * way.total for way in self.ways(roll, by_total=True)) / _MANY
        return sum(way.chance * _SCORES.get(way.outcome, 0) for way in self.ways(roll))

    @cached_property
    def usual_rolls(self) -> dict[str, Roll]:
        """A middling roll of each kind, on which a bonus is tried."""
        system, powers, found = self.system, self.system.powers, dict[str, Roll]()

        def middling(who: str, kinds: tuple[str, ...], against: Number | None) -> Roll | None:
            needed = None if against is None else int(against)
            checks = (check for check in system.checks if check.kind in kinds and check.shown)
            checks = (check for check in checks if not world_dice(system, check))
            rolls = [Roll(who, check.id, self.bonus(who, check, None), needed) for check in checks]
            return sorted(rolls, key=lambda roll: roll.bonus)[len(rolls) // 2] if rolls else None

        check = middling(HERO, ("skill", "check"), difficulty(system, None))
        save = middling(FOE, ("save",), self.hero.read(powers.save_dc)) if powers.save_dc else None
        attack = None
        if powers.attack and powers.defence:
            bonus = self.bonus(HERO, system.check[powers.attack], None)
            attack = Roll(HERO, powers.attack, bonus, int(self.foe.read(powers.defence)))
        elif powers.attack and powers.opposed:
            bonus = self.bonus(HERO, system.check[powers.attack], None)
            attack = Roll(HERO, powers.attack, bonus, None, opposed=powers.opposed)
        for group, roll in (("checks", check), ("saves", save), ("attacks", attack)):
            found |= {group: usual} if (usual := roll or check or attack or save) else {}
        return found

    def knock_on(self, name: str, change: int) -> dict[str, Number]:
        """By how much each number and maximum moves when this one does."""
        if (name, change) not in self._knock_on:
            plain, system = self.plain, self.system
            after = plain.but(stats={**plain.actor.stats, name: int(plain.read(name)) + change})
            names = (
                *system.number,
                *system.check,
                *(f"mod.{stat}" for stat in self._weapon_stats),
                *(f"max.{track}" for track in system.track),
            )
            moved = {each: after.read(each) - plain.read(each) for each in names}
            self._knock_on[name, change] = {each: by for each, by in moved.items() if by}
        return self._knock_on[name, change]

    @cached_property
    def _weapon_stats(self) -> list[str]:
        return sorted({stat for gear in self.world.gear if gear.weapon for stat in gear.weapon.stats})

    def _sheet(self, character: Character) -> Sheet:
        actor = build_actor(self.world, HERO, "A hero", "party", character)
        return Situation(self.world, State(actors={HERO: actor})).sheet(HERO)
