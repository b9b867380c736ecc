"""Making a hero. It takes the same steps as play does, so the same gates hold."""

from collections import Counter
from collections.abc import Generator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from ..commands import Improve, Learn
from ..dice import SecretDice
from ..effects import tracks
from ..record import Record
from ..referee import Referee
from ..rules.base import Count, Score
from ..rules.cast import Calling, HeroClass
from ..rules.growth import Level, StatPlan
from ..rules.system import System
from ..rules.world import World
from ..rulings import Refusal, Refused
from ..sheet.pools import step_pools, taken_as_written
from ..sheet.sheet import Sheet
from ..state import Actor, QuestionKind, Raise, State
from ..words.money import money_text
from ..words.plain import listed
from . import gates, learning, ledger, levels, locks, skills, spirits

_NEW = "hero"
Word = Annotated[str, Field(max_length=120)]
Words = Annotated[tuple[Word, ...], Field(max_length=400)]


class Written(Record):
    """An existing hero, whom a GM enters as they are. Only the gates hold: no budget does."""

    level: Level = 1  # in their first class
    classes: Annotated[Mapping[Word, Level], Field(max_length=20)] = Field(default={})  # further ones
    trained: Words = ()  # given twice, it is expertise
    gear: Words = ()
    tracks: Annotated[Mapping[Word, Count], Field(max_length=40)] = Field(default={})


class Spirit(Record):
    words: Word = ""
    points: Count = 0


class Plan(Record):
    """Whatever is left out takes its default, and picks and improvements can wait until play."""

    name: Annotated[str, Field(max_length=120)] = ""
    description: Annotated[str, Field(max_length=2000)] = ""
    people: Word | None = None
    hero_class: Word | None = None
    stats: Annotated[Mapping[Word, Score], Field(max_length=100)] = Field(default={})
    improvements: Annotated[Mapping[Word, Words], Field(max_length=40)] = Field(default={})  # by pool
    choices: Annotated[Mapping[Word, Word], Field(max_length=40)] = Field(default={})
    ranks: Annotated[Mapping[Word, Count], Field(max_length=400)] = Field(default={})  # in skill trees
    spirits: Annotated[Mapping[Word, Spirit], Field(max_length=8)] = Field(default={})  # their own, by track
    picks: Words = ()  # given twice, it is a second rank. With a ledger, these are what they buy
    locks: Annotated[Mapping[Word, Words], Field(max_length=100)] = Field(default={})  # by ability; else its first
    mirrored: Words = ()
    overflow: bool = False  # the host allows spending past the budget, up to the ledger's ceiling
    level: Level | None = None  # these two are as the host has agreed, in place of the usual start
    budget: Count | None = None
    gear: Words = ()  # chosen, where there is a ledger. What is not plain takes the host's word
    kits: Annotated[Mapping[Word, Word], Field(max_length=40)] = Field(default={})
    written: Written | None = None


@dataclass(frozen=True)
class Draft:
    """The hero with every part of the plan that holds, and why the others do not."""

    sheet: Sheet
    problems: tuple[tuple[str, Refusal], ...]  # each with the part of the plan that it is about


def create(world: World, plan: Plan) -> Actor | Refusal:
    made = draft(world, plan)
    return made.problems[0][1] if made.problems else made.sheet.actor.but(in_the_making=False)


def draft(world: World, plan: Plan) -> Draft:
    return _Maker(world, plan).make()


def needs_the_host(world: World, plan: Plan) -> str | None:
    """What in it nobody else can do, if anything."""
    special = [world.item[name].name for name in plan.gear if name in world.item and not world.item[name].is_plain]
    asks = {
        "enter a hero as written": plan.written is not None,
        "allow spending past the budget": plan.overflow,
        "agree another starting level or budget": plan.level is not None or plan.budget is not None,
        f"let a hero start with {listed(list(dict.fromkeys(special)))}": bool(special),
    }
    return next((what for what, is_asked in asks.items() if is_asked), None)


def usual_stats(system: System, hero_class: HeroClass | None) -> dict[str, int]:
    """The array, with its best where the class wants them."""
    order = dict.fromkeys((*(hero_class.favours if hero_class else ()), *system.stat))
    array = sorted(system.growth.stats.array, reverse=True) if system.growth.stats else []
    return dict(zip(order, array, strict=False))


def calling_closed(sheet: Sheet, calling: Calling) -> str | None:
    """Why a new hero cannot have this class or people, in place of the one in their draft."""
    start = sheet.but(knows={}, gear={}, level=1)
    if isinstance(calling, HeroClass):
        before, after = start.but(classes={}), start.but(classes={calling.id: 1})
    else:
        before, after = start.but(people=None), start.but(people=calling.id)
    try:
        gates.check_calling(before, calling, after)
    except Refused as refused:
        return str(refused)
    return None


def _check_total(rule: StatPlan, values: list[int]) -> None:
    if rule.least is not None and min(values) < rule.least:
        raise Refused("bad_stats", f"no stat can be below {rule.least}")
    if rule.most is not None and max(values) > rule.most:
        raise Refused("bad_stats", f"no stat can be above {rule.most}")
    if sum(values) != rule.total:
        raise Refused("bad_stats", f"the stats must add up to {rule.total}, and these make {sum(values)}")


class _Unasked(Referee):
    """Whatever the plan leaves open takes its first option."""

    def ask(
        self, who: str, kind: QuestionKind, prompt: str, options: Mapping[str, str], dice: tuple[int, ...] = ()
    ) -> str:
        return next(iter(options))


class _Maker:
    def __init__(self, world: World, plan: Plan) -> None:
        self.world, self.plan, self.growth = world, plan, world.system.growth
        actor = Actor(id=_NEW, name=plan.name or "The hero", side="party", made=True, description=plan.description)
        state = State(actors={_NEW: actor.but(in_the_making=True)}, inventions=tuple(world.invention.values()))
        # Nothing is rolled in the making: an improvement that takes a roll waits for play.
        self.referee = _Unasked(world, state, SecretDice(b""))
        self.referee.open("growth", "A new hero", _NEW)
        self.problems: list[tuple[str, Refusal]] = []

    @property
    def sheet(self) -> Sheet:
        return self.referee.sheet(_NEW)

    def make(self) -> Draft:
        plan, world = self.plan, self.world
        hero_class = world.hero_class.get(plan.hero_class or "")
        self.referee.change_actor(_NEW, stats=usual_stats(world.system, hero_class))
        with self.part("stats"):
            self.set_stats()
        with self.part("choices"):
            self.choose()
        with self.part("people"):
            self.take(world.people, plan.people, self.growth.people_word)
        with self.part("class"):
            self.take(world.hero_class, plan.hero_class, self.growth.class_word)
        if plan.written is not None:
            self.enter(plan.written)
        else:
            with self.part("level"):
                self.agree()
            self.improve()
        for name in plan.mirrored:
            with self.part("picks"):
                learning.learn(self.referee, Learn(who=_NEW, ability=name, mirrored=True))
        self.pick()
        for name, rank in self.sheet.actor.knows.items():
            with self.part("picks"):
                locks.choose(self.referee, _NEW, world.ability[name], rank, self.locks_for(name, rank))
        self.problems += (("picks", Refusal(code="unfounded", sentence=text)) for text in ledger.unmet(self.sheet))
        if plan.written is not None:
            self.referee.change_actor(_NEW, picked=taken_as_written(self.sheet))
        self.rank()
        self.equip(hero_class)
        self.believe()
        return Draft(self.sheet, tuple(self.problems))

    @contextmanager
    def part(self, name: str) -> Generator[None]:
        state = self.referee.state
        try:
            yield
        except Refused as refused:
            self.referee.change(actors=state.actors)
            self.problems.append((name, refused.refusal))

    def set_stats(self) -> None:
        system, rule, given = self.world.system, self.growth.stats, self.plan.stats
        allowed = {*system.stat, *system.check} if self.plan.written else system.stat if rule else ()
        for name in given:
            if name not in allowed:
                raise Refused("no_such_stat", f"“{name}” is not a stat that a new hero sets")
        stats = {**self.sheet.actor.stats, **given}
        if rule and not self.plan.written and sorted(stats.values()) not in map(sorted, (rule.array, *rule.others)):
            array = ", or else ".join(listed([str(value) for value in each]) for each in (rule.array, *rule.others))
            if rule.total is not None:
                _check_total(rule, list(stats.values()))
            elif rule.points is None:
                raise Refused("bad_stats", f"the stats must be {array}, in any order")
            elif not rule.costs.keys() >= set(stats.values()):
                raise Refused("bad_stats", f"each stat must be from {min(rule.costs)} to {max(rule.costs)}")
            elif (cost := sum(rule.costs[value] for value in stats.values())) > rule.points:
                raise Refused("bad_stats", f"those stats cost {cost} points, and there are {rule.points}")
        self.referee.change_actor(_NEW, stats=stats)

    def choose(self) -> None:
        for key, option in self.plan.choices.items():
            choosing = self.world.system.choice.get(key)
            if choosing is None or all(each.id != option for each in choosing.options):
                raise Refused("no_such_choice", f"“{option}” is not a choice of {choosing.name if choosing else key}")
        self.referee.change_actor(_NEW, choices=self.plan.choices)

    def take(self, known: Mapping[str, Calling], name: str | None, word: str) -> None:
        if name is None and not known:
            return
        if name is None or name not in known:
            cause = f"there is no {word.lower()} “{name}”" if name else f"pick a {word.lower()}"
            raise Refused("no_such_calling", cause)
        calling, sheet = known[name], self.sheet
        change = {"classes": {name: 1}} if isinstance(calling, HeroClass) else {"people": name}
        gates.check_calling(sheet, calling, sheet.but(**change))
        added: Mapping[str, int] = {} if self.plan.written else calling.stats
        raises = (Raise(subject=stat, amount=amount, source=calling.name) for stat, amount in added.items())
        stats = {**sheet.actor.stats, **{stat: sheet.base(stat) + amount for stat, amount in added.items()}}
        self.referee.change_actor(_NEW, **change, stats=stats, raises=(*sheet.actor.raises, *raises))
        learning.give(self.referee, _NEW, calling.features.get(1, ()))

    def enter(self, written: Written) -> None:
        with self.part("level"):
            if written.level + sum(written.classes.values()) > self.growth.top:
                raise Refused("top_level", f"there is no {self.growth.level_word.lower()} above {self.growth.top}")
            further = (name for name, level in written.classes.items() for _ in range(level))
            for name in (*[None] * (written.level - 1), *further):
                levels.gain_level(self.referee, _NEW, levels.class_to_raise(self.sheet, name))
        with self.part("improvements"):
            for name in written.trained:
                if name not in self.world.system.check:
                    raise Refused("no_such_check", f"there is no skill called “{name}”")
            self.referee.change_actor(_NEW, trained=Counter(written.trained))

    def agree(self) -> None:
        level, budget, rules = self.plan.level or 1, self.plan.budget, self.growth.ledger
        if level > self.growth.top:
            raise Refused("top_level", f"there is no {self.growth.level_word.lower()} above {self.growth.top}")
        for _ in range(level - 1):
            levels.gain_level(self.referee, _NEW, levels.class_to_raise(self.sheet, None))
        if budget is None:
            return
        if rules is None or rules.agreed is None:
            raise Refused("no_budget", "this world has no starting budget to agree")
        self.referee.change_actor(_NEW, stats={**self.sheet.actor.stats, rules.agreed: budget})
        if (least := self.sheet.account.budget) > budget:
            raise Refused("no_budget", f"their {self.growth.level_word.lower()} already gives {least} {rules.short}")

    def improve(self) -> None:
        pools = {pool.key: pool for pool in step_pools(self.sheet)}
        # In the sheet's order, so that training comes before the expertise that needs it.
        for key in sorted(self.plan.improvements, key=lambda key: (key in pools and pools[key].improvement.least) or 0):
            for subject in self.plan.improvements[key]:
                with self.part("improvements"):
                    if key in pools and (pools[key].improvement.roll or pools[key].improvement.by.has_dice):
                        raise Refused("not_now", f"{pools[key].improvement.name} is rolled, once play has begun")
                    levels.improve(self.referee, Improve(who=_NEW, pool=key, subject=subject))

    def pick(self) -> None:
        """In any order: one that needs another waits for it."""
        waiting, known = list(self.plan.picks), len(self.problems)
        while True:
            del self.problems[known:]
            left = [name for name in waiting if not self.learn(name)]
            if len(left) in (0, len(waiting)):
                return
            waiting = left

    def locks_for(self, name: str, rank: int) -> tuple[str, ...]:
        lock = self.world.ability[name].lock if name in self.world.ability else None
        return tuple(dict.fromkeys(self.plan.locks.get(name, ())))[: lock.count(rank)] if lock else ()

    def learn(self, name: str) -> bool:
        with self.part("picks"):
            # One that came as another's ingredient, and is picked for itself too, is bought once.
            if self.sheet.actor.knows.get(name, 0) >= self.plan.picks.count(name) and self.growth.ledger:
                return True
            if self.plan.written is None or name not in self.world.ability:
                wanted = self.locks_for(name, self.sheet.actor.knows.get(name, 0) + 1)
                learning.learn(self.referee, Learn(who=_NEW, ability=name, locks=wanted, waived=self.plan.overflow))
            else:
                for each in ledger.to_buy(self.sheet, self.world.ability[name]):
                    gates.check_ability(self.sheet, each, "written")
                    learning.gain(self.referee, _NEW, each)
            return True
        return False

    def rank(self) -> None:
        """After their picks, as one of those may open a tree."""
        system, trees, left = self.world.system, self.world.system.trees, skills.starting_points(self.world.system)
        for skill, rank in ((skill, rank) for skill, rank in self.plan.ranks.items() if rank):
            with self.part("ranks"):
                most = 0 if trees is None else trees.most if self.plan.written else trees.most_at_first
                skills.check_rank(self.sheet, {}, skill, rank, most)
                self.referee.change_actor(_NEW, stats={**self.sheet.actor.stats, skill: rank})
                left[skills.grain_for(system, {}, system.forest.root[skill]).id] -= rank
        for grain in trees.grains if trees and not self.plan.written else ():
            with self.part("ranks"):
                if left[grain.id] < 0:
                    raise Refused("cannot_pay", f"those {grain.name.lower()} ranks are {-left[grain.id]} too many")
        self.referee.change_actor(_NEW, spare={} if self.plan.written else dict(+left))

    def believe(self) -> None:
        """With none given, their points are shared out evenly."""
        system, given = self.world.system, self.plan.spirits
        if system.spirits is None and not given:
            return
        with self.part("spirits"):
            rules = spirits.rules_for(system, *given)
            if rules.shared in given:
                raise Refused("no_such_spirit", f"the party writes its {rules.name} together, once play has begun")
            even = {track: len(range(n, rules.points, len(rules.own))) for n, track in enumerate(rules.own)}
            points = {track: each.points for track, each in given.items()} or even
            for track, value in points.items():
                if (most := self.sheet.maximum(track)) is not None and value > most:
                    raise Refused("at_most", f"a {rules.name} holds at most {most} points")
            if sum(points.values()) > rules.points and not self.plan.written:
                raise Refused("cannot_pay", f"that is {sum(points.values())} {rules.name} points, of {rules.points}")
            words = {track: text for track, each in given.items() if (text := " ".join(each.words.split()))}
            self.referee.change_actor(_NEW, spirits=words, tracks={**self.sheet.actor.tracks, **+Counter(points)})

    def equip(self, hero_class: HeroClass | None) -> None:
        written, system = self.plan.written, self.world.system
        gear = (
            list(written.gear)
            if written and written.gear
            else [*self.growth.gear, *(hero_class.gear if hero_class else ())]
        )
        for kit in hero_class.kits if hero_class and not (written and written.gear) else ():
            with self.part("kits"):
                wanted = self.plan.kits.get(kit.id, kit.options[0].id)
                bundle = next((option for option in kit.options if option.id == wanted), None)
                if bundle is None:
                    raise Refused("no_such_gear", f"“{wanted}” is not one of the choices for {kit.name}")
                gear += bundle.gear
        with self.part("gear"):
            if self.plan.gear and self.growth.ledger is None:
                raise Refused("no_such_gear", "a new hero's gear is not freely chosen in this world")
            gear += self.plan.gear
        for name in gear:
            with self.part("gear"):
                if name not in self.world.item:
                    raise Refused("no_such_gear", f"there is no item “{name}”")
                tracks.count_item(self.referee, _NEW, name, 1)
        values = {track.id: self.sheet.maximum(track.id) or 0 for track in system.tracks if track.starts == "full"}
        values |= self.growth.tracks
        if (money := system.goods.money) and self.plan.gear and written is None:
            with self.part("gear"):
                cost = sum(self.world.item[name].price or 0 for name in self.plan.gear if name in self.world.item)
                if cost > values.get(money, 0):
                    purse = money_text(system, values.get(money, 0))
                    raise Refused("cannot_pay", f"that gear costs {money_text(system, cost)}, and they have {purse}")
                values[money] = values.get(money, 0) - cost
        for name, value in written.tracks.items() if written else ():
            with self.part("gear"):
                if name not in system.track:
                    raise Refused("no_such_track", f"there is no track “{name}”")
                limit = self.sheet.maximum(name)
                values[name] = value if limit is None else min(value, limit)
        self.referee.change_actor(_NEW, tracks={name: value for name, value in values.items() if value})
