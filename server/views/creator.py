"""The form for a new hero, made from the world's data and the plan so far."""

from collections import Counter
from collections.abc import Iterator, Mapping

from ...engine import Plan, State, World
from ...engine.growth import gates, skills
from ...engine.growth.creation import calling_closed, draft, usual_stats
from ...engine.record import Record
from ...engine.rules.cast import Calling
from ...engine.rules.growth import Kit, StatPlan
from ...engine.rules.system import Choosing
from ...engine.sheet.locks import locked
from ...engine.sheet.sheet import Sheet
from ...engine.sheet.situation import Situation
from ...engine.words.money import money_text
from ...engine.words.plain import capital, sentence
from .growth import (
    CallingOption,
    PickOption,
    PickPoolView,
    StepPoolView,
    view_calling,
    view_picks,
    view_pools,
    view_steps,
)
from .ledger import Offer, view_offers
from .pack import about_gear
from .sheet import SheetView, gear_facts, view_sheet
from .trees import TreeView, stat_text, view_trees

_MOST_VALUES = 200


class StatChoice(Record):
    id: str
    name: str
    value: int  # before their people and class add to it


class GearOption(Record):
    id: str
    name: str
    kind: str
    facts: str
    description: str
    taken: int
    plain: bool  # any other is for the host or the GM to allow


class LockChoice(Record):
    ability: str
    name: str
    options: Mapping[str, str]
    locked: tuple[str, ...]


class PlanProblem(Record):
    part: str
    code: str
    sentence: str


class CreatorView(Record):
    plan: Plan
    problems: tuple[PlanProblem, ...]  # with any, the hero cannot be made
    words: Mapping[str, str]  # what the world calls a class, a people and a level
    top: int
    peoples: tuple[CallingOption, ...]
    classes: tuple[CallingOption, ...]
    stats: tuple[StatChoice, ...]
    stat_values: tuple[int, ...]  # what each can be
    array: tuple[int, ...]
    points_left: int | None
    improvements: tuple[StepPoolView, ...]
    pools: tuple[PickPoolView, ...]
    picks: tuple[PickOption, ...]
    locks: tuple[LockChoice, ...] = ()  # of what they have so far, by their class or by a pick
    kits: tuple[Kit, ...]
    carries: tuple[str, ...]
    sheet: SheetView
    choices: tuple[Choosing, ...] = ()
    offers: tuple[Offer, ...] = ()  # for the plan's `picks`, and the drawbacks for its `mirrored`
    gear: tuple[GearOption, ...] = ()
    stat_words: Mapping[int, str] = {}  # how each of `stat_values` is written
    arrays: tuple[tuple[int, ...], ...] = ()  # `array`, and any that will do as well
    trees: tuple[TreeView, ...] = ()  # for the plan's `ranks`
    rank_points: Mapping[str, int] = {}  # those left, by grain


def view_creator(world: World, plan: Plan) -> CreatorView:
    made, growth = draft(world, plan), world.system.growth
    sheet, rule, hero_class = gates.bare(made.sheet), growth.stats, world.hero_class.get(plan.hero_class or "")
    stats = {**usual_stats(world.system, hero_class), **plan.stats}
    if plan.written:
        rated = {name for pool in view_steps(sheet) if not pool.trains for name in (o.id for o in pool.options)}
        stats = {
            name: sheet.base(name) for name in (*world.system.stat, *(c for c in world.system.check if c in rated))
        }
    named = {**world.system.check, **world.system.stat}
    taken = {name: min(times, sheet.actor.knows.get(name, 0)) for name, times in Counter(plan.picks).items()}

    def option(calling: Calling) -> CallingOption:
        closed = calling_closed(sheet, calling)
        return view_calling(sheet, calling, 0, closed and capital(closed))

    state = State(actors={sheet.actor.id: made.sheet.actor}, inventions=tuple(world.invention.values()))
    situation, points = Situation(world, state), skills.starting_points(world.system)
    trees = view_trees(situation, sheet.actor.id)
    for tree in trees:
        points[tree.grain.id] -= sum(skill.bought for skill in tree.skills)
    return CreatorView(
        plan=plan,
        problems=tuple(
            PlanProblem(part=part, code=why.code, sentence=sentence(why.sentence)) for part, why in made.problems
        ),
        words={"class": growth.class_word, "people": growth.people_word, "level": growth.level_word},
        top=growth.top,
        peoples=tuple(map(option, world.peoples)),
        classes=tuple(map(option, world.classes)),
        stats=tuple(
            StatChoice(id=name, name=each.name, value=stats[name]) for name, each in named.items() if name in stats
        ),
        stat_values=_stat_values(rule) if rule else (),
        array=rule.array if rule else (),
        points_left=_points_left(rule, stats) if rule and not plan.written else None,
        improvements=() if plan.written else tuple(view_steps(sheet)),
        pools=() if plan.written else tuple(view_pools(sheet)),
        picks=tuple(view_picks(sheet, taken, written=plan.written is not None)),
        locks=tuple(_locks(sheet)),
        carries=tuple(
            world.item[name].name + f" × {item.count}" * (item.count > 1)
            for name, item in made.sheet.actor.gear.items()
        ),
        kits=hero_class.kits if hero_class else (),
        choices=world.system.choices,
        offers=view_offers(
            sheet, taken, Counter(plan.mirrored), allowed=plan.overflow, written=plan.written is not None
        ),
        gear=_gear(sheet, plan) if growth.ledger else (),
        sheet=view_sheet(situation, sheet.actor.id),
        stat_words={value: stat_text(world.system, value) for value in (_stat_values(rule) if rule else ())},
        arrays=(rule.array, *rule.others) if rule else (),
        trees=trees,
        rank_points={} if plan.written else points,
    )


def _stat_values(rule: StatPlan) -> tuple[int, ...]:
    if rule.total is None:
        return tuple(sorted({*rule.array, *rule.costs}.union(*rule.others), reverse=True))
    least = min(0, *rule.array) if rule.least is None else rule.least
    most = rule.total - least * (len(rule.array) - 1) if rule.most is None else rule.most
    return tuple(range(min(most, least + _MOST_VALUES), least - 1, -1))


def _points_left(rule: StatPlan, stats: Mapping[str, int]) -> int | None:
    if rule.total is not None:
        return rule.total - sum(stats.values())
    return None if rule.points is None else rule.points - sum(rule.costs.get(value, 0) for value in stats.values())


def _gear(sheet: Sheet, plan: Plan) -> tuple[GearOption, ...]:
    def price(amount: int | None) -> str:
        return f" · {money_text(sheet.system, amount)}" if amount and sheet.system.goods.money else ""

    return tuple(
        GearOption(
            id=gear.id,
            name=gear.name,
            kind=gear.kind,
            facts=gear_facts(sheet, gear) + price(gear.price),
            description=about_gear(sheet, gear),
            taken=plan.gear.count(gear.id),
            plain=gear.is_plain,
        )
        for gear in sheet.world.gear
        if sheet.system.weapons is None or gear.id != sheet.system.weapons.unarmed
    )


def _locks(sheet: Sheet) -> Iterator[LockChoice]:
    for ability in (sheet.world.ability[name] for name in sheet.actor.knows):
        if ability.lock and (made := locked(sheet.actor, ability)):
            options = ability.lock.names(sheet.system.powers.affinity)
            yield LockChoice(ability=ability.id, name=ability.name, options=options, locked=made)
