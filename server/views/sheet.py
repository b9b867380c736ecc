"""A hero's sheet."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import Literal

from ...engine.abilities.access import Grant, grants, working
from ...engine.abilities.bill import draw_up, payable_slots, uses_left
from ...engine.abilities.reactions import habit_of
from ...engine.abilities.targets import reach
from ...engine.checks.roll import Cast, Trial, closed_to, roll_of
from ...engine.commands import Habit
from ...engine.effects.tracks import is_slotted
from ...engine.formula import FormulaError
from ...engine.record import Record
from ...engine.rules.ability import Ability
from ...engine.rules.cast import Gear
from ...engine.rules.checking import Check
from ...engine.rules.system import Loose
from ...engine.rulings import Modifier, Refused
from ...engine.sentences import effects_sentence, own_sentence, traits_sentence
from ...engine.sheet.accounts import price_of
from ...engine.sheet.explain import explain
from ...engine.sheet.grains import checks_of
from ...engine.sheet.sheet import Sheet
from ...engine.sheet.situation import Situation
from ...engine.words.money import money_text
from ...engine.words.plain import capital, listed, signed, span
from ..actions import UseAction
from .ledger import BurdenView, LedgerView, is_on_ledger, view_burden, view_ledger
from .progress import ProgressView, view_progress
from .remembered import Remembered, shared
from .shaping import has_shapes, shapes_of, shaping_words
from .terms import cost_in_brief
from .trees import SpiritsView, stat_text, view_spirits


class NumberView(Record):
    id: str
    name: str
    short: str = ""
    value: int
    modifier: int | None = None
    trained: bool = False
    rating: str = ""  # a check's number as it is written: “+3”, or “2d” for a pool
    description: str = ""
    stats: Mapping[str, str] = {}  # of a check that takes any of several: each name and rating, the best first
    group: str = ""  # what a check is listed under: its own group, or the skill tree that it is a branch of
    on_ally: bool = False  # a check that is rolled for a friend, who is its target
    parts: tuple[Modifier, ...] = ()  # where it comes from


class TrackView(Record):
    id: str
    name: str
    value: int
    max: int | None
    slot: int | None
    is_health: bool
    is_buffer: bool = False  # it takes damage before health does
    parts: tuple[Modifier, ...] = ()  # where its maximum comes from


class ConditionView(Record):
    id: str
    name: str
    description: str
    left: str | None


class AbilityView(Record):
    id: str | None  # None for a loose system's working
    name: str
    group: str
    level: int
    description: str
    sentence: str
    passive: bool
    aim: Literal["self", "one", "ally", "area"]
    several: bool  # whether it can have more than one target
    why_not: str | None
    slots: tuple[int, ...]
    sizes: dict[str, str]
    uses: tuple[int, int] | None
    count: int | None
    rank: str | None
    habit: Habit | None  # of one that is offered when its moment comes
    offered: bool = False  # it is used from that offer, and needs no button
    on_ledger: bool = False  # it is always on, and the ledger lists it
    others_only: bool = False  # its user is not among those whom it can be aimed at
    on_ally: bool = False  # though it is aimed at a foe, it can be turned on one of the party instead
    cost: str = ""  # of a named working
    shapes: bool = False  # a use of it can be shaped: see `POST /shape`
    stretches: bool = False  # it is one, so a use can change its words


class GearView(Record):
    id: str
    name: str
    count: int
    description: str
    equipped: bool | None = None  # None for what need not be
    charges: tuple[int, int] | None = None
    in_use: int | None = None  # how many are equipped, where slots are counted
    facts: str = ""  # its weight, slots and points, where the system has them


class SheetView(Record):
    id: str
    name: str
    calling: str
    description: str
    stats: tuple[NumberView, ...]
    values: tuple[NumberView, ...]
    skills: tuple[NumberView, ...]
    saves: tuple[NumberView, ...]
    tracks: tuple[TrackView, ...]
    conditions: tuple[ConditionView, ...]
    concentrating: str | None
    abilities: dict[str, list[AbilityView]]  # by kind
    gear: tuple[GearView, ...]  # what is not among the abilities
    keepsakes: tuple[str, ...] = ()
    money: str | None = None
    progress: ProgressView | None = None
    choices: Mapping[str, str] = {}  # by their names
    ledger: LedgerView | None = None
    burden: BurdenView | None = None
    spirits: SpiritsView | None = None
    shaping: str = ""  # what they can shape an action with now, in words


def view_sheet(situation: Situation, who: str) -> SheetView:
    sheet, alone = situation.sheet(who), not friends_of(situation, who)
    view = (_alone if alone else _in_company)(situation, who)

    def shaped(ability: AbilityView) -> AbilityView:
        return ability.but(shapes=bool(ability.id and shapes_of(situation, who, UseAction(ability=ability.id))))

    if has_shapes(sheet):
        view = view.but(abilities={kind: list(map(shaped, each)) for kind, each in view.abilities.items()})
    return view.but(
        conditions=view_conditions(situation, who),
        progress=view_progress(situation, who) if sheet.actor.is_hero else None,
        spirits=view_spirits(situation, who),
        shaping=shaping_words(situation, who),
    )


def _view_own(situation: Situation, who: str, *, alone: bool) -> SheetView:
    """Without what depends on the clock, the fight or the table."""
    sheet, world, system = situation.sheet(who), situation.world, situation.system
    actor, hero = sheet.actor, world.hero.get(sheet.actor.ready or "")

    def number(name: str) -> int:
        return sheet.rounded(sheet.read(name))

    def checks(kind: str) -> tuple[NumberView, ...]:
        theirs = (c for c in checks_of(sheet, situation.state.grains) if c.kind == kind and not closed_to(sheet, c))
        shown = (c for c in theirs if c.shown and not (alone and c.target == "ally"))
        return shared(
            _view_skill(situation, who, c) if c.id in system.forest.root else _view_check(sheet, c) for c in shown
        )

    abilities: defaultdict[str, list[AbilityView]] = defaultdict(list)
    usable = grants(sheet)
    for name, grant in usable.items():
        if not (alone and grant.ability.others_only):
            abilities[(grant.gear or grant.ability).kind].append(_view_ability(sheet, name, grant))
    if system.powers.loose is not None:
        abilities[system.powers.loose.name].append(_view_working(sheet, system.powers.loose))
    money, counted = system.goods.money, (system.growth.track, system.goods.money if system.goods.coins else None)
    counted += system.spirits.tracks if system.spirits else ()
    return SheetView(
        id=who,
        name=actor.name,
        calling=calling_of(sheet),
        description=hero.description if hero else actor.description,
        stats=shared(
            NumberView(
                id=s.id,
                name=s.name,
                short=s.short,
                value=number(s.id),
                modifier=number(f"mod.{s.id}"),
                rating=text if (text := stat_text(system, number(s.id))).startswith("d") else "",
                parts=tuple(explain(sheet, s.id)),
            )
            for s in system.stats
            if s.shown
        ),
        values=shared(
            NumberView(id=v.id, name=v.name, short=v.short, value=number(v.id), parts=tuple(explain(sheet, v.id)))
            for v in system.values
            if v.shown
        ),
        skills=checks("skill"),
        saves=checks("save"),
        tracks=shared(
            track.but(parts=tuple(explain(sheet, f"max.{track.id}")) if track.max else ())
            for track in view_tracks(sheet)
            if track.id not in counted
        ),
        conditions=(),
        concentrating=actor.focus.name if actor.focus else None,
        abilities={
            kind: sorted(shared(abilities[kind]), key=lambda view: (view.passive, view.level))
            for kind in sorted(abilities, key=lambda kind: not any(map(_is_a_mainstay, abilities[kind])))
        },
        gear=shared(
            view
            for view in map(partial(view_gear, sheet), actor.gear)
            if view.id not in usable or view.equipped is not None
        ),
        keepsakes=actor.keepsakes,
        money=money_text(system, actor.tracks.get(money, 0))
        if money and system.goods.coins and actor.is_hero
        else None,
        choices={c.name: each.name for c in system.choices for each in c.options if each.id == sheet.choice(c.id)},
        ledger=view_ledger(sheet),
        burden=view_burden(sheet),
    )


_alone, _in_company = Remembered(partial(_view_own, alone=True)), Remembered(partial(_view_own, alone=False))


def rank_text(sheet: Sheet, ability: Ability, rank: int) -> str | None:
    if ability.twofold is not None:
        return "Upgraded" if rank > 1 else None
    return f"{sheet.system.powers.rank_word} {rank} of {ability.ranks}" if ability.ranks > 1 else None


def _is_a_mainstay(view: AbilityView) -> bool:
    """What is reached for in a hurry comes before what is merely true of them."""
    return not (view.passive or view.offered) and (view.aim != "self" or bool(view.slots or view.uses or view.count))


def calling_of(sheet: Sheet) -> str:
    actor, world = sheet.actor, sheet.world
    if sheet.creature is not None:
        return sheet.creature.name
    several = len(actor.classes) > 1
    classes = " / ".join(world.hero_class[name].name + f" {level}" * several for name, level in actor.classes.items())
    people = world.people[actor.people].name if actor.people else ""
    has_levels = sheet.system.growth.top > 1 or not (sheet.system.spirits and (people or classes))
    return " ".join(filter(None, (f"{sheet.system.growth.level_word} {actor.level}" * has_levels, people, classes)))


def view_gear(sheet: Sheet, name: str) -> GearView:
    gear, item = sheet.world.item[name], sheet.actor.gear[name]
    traits = traits_sentence(sheet.world, gear, sheet)
    traits += f" Holds {listed([sheet.world.ability[each].name for each in gear.holds])}." if gear.holds else ""
    is_counted = is_slotted(sheet) and bool(gear.slots)
    return GearView(
        id=name,
        name=gear.name,
        count=item.count,
        description=f"{gear.description} {traits.strip()}".strip(),
        equipped=item.equipped if gear.places or is_counted or not item.equipped else None,
        in_use=(item.count - item.spare) * item.equipped if is_counted else None,
        facts=gear_facts(sheet, gear),
        charges=gear.charges and (int(sheet.read(f"charges.{name}")), gear.charges.count * item.count),
    )


def gear_facts(sheet: Sheet, gear: Gear) -> str:
    """“Load 2 · 2 slots · 4 item points”, of one."""
    burden, ledger, facts = sheet.system.goods.burden, sheet.system.growth.ledger, list[str]()
    if burden:
        facts.append("Tiny" if gear.load == "tiny" else f"{burden.name} {gear.load}")
    if is_slotted(sheet) and gear.slots:
        facts.append(f"{gear.slots} slot{'s' * (gear.slots > 1)}")
    if ledger and (price := price_of(sheet.world, gear)):
        facts.append(f"{price} Item {ledger.short}")
    return " · ".join(facts)


def friends_of(situation: Situation, who: str) -> list[str]:
    """The others here who are on their side, standing or not."""
    actors = situation.state.actors
    return [other for other in situation.present() if other != who and actors[other].side == actors[who].side]


def best_stat(sheet: Sheet, check: Check) -> str | None:
    return check.stat or max(
        check.stats, key=lambda stat: (sheet.check_value(check, stat), sheet.read(stat)), default=None
    )


def is_pooled(sheet: Sheet, check: Check) -> bool:
    return roll_of(sheet.system, check).method != "sum"


def rating(sheet: Sheet, check: Check, stat: str | None) -> str:
    value = sheet.check_value(check, stat)
    return f"{max(value, 0)}d" if is_pooled(sheet, check) else signed(value)


def view_tracks(sheet: Sheet) -> tuple[TrackView, ...]:
    health = sheet.system.health
    views = (
        TrackView(
            id=track.id,
            name=track.name,
            value=sheet.actor.tracks.get(track.id, 0),
            max=sheet.maximum(track.id),
            slot=track.slot,
            is_health=health is not None and track.id == health.track,
            is_buffer=health is not None and track.id == health.buffer,
        )
        for track in sheet.system.tracks
    )
    return tuple(view for view in views if view.value or (view.max and not sheet.system.track[view.id].quiet))


def view_conditions(situation: Situation, who: str) -> tuple[ConditionView, ...]:
    views: dict[str, ConditionView] = {}
    longest_last = sorted(situation.state.actors[who].conditions, key=lambda held: held.ends_at or float("inf"))
    for held in longest_last:
        condition = situation.world.condition[held.condition]
        left = None if held.ends_at is None else span(held.ends_at - situation.state.clock)
        tier = situation.sheet(who).conditions[condition.id][1] if condition.again != "renews" else 0
        name = condition.name + f" {tier}" * (tier > 0)
        views[condition.id] = ConditionView(id=condition.id, name=name, description=condition.description, left=left)
    return tuple(views.values())


def why_not(sheet: Sheet, grant: Grant) -> str | None:
    """The refusal that using it now would meet."""
    try:
        draw_up(sheet, grant)
    except (Refused, FormulaError) as refused:
        return capital(str(refused))
    return None


def cost_of(sheet: Sheet, grant: Grant) -> str:
    """Of a named working, which is used without its terms being shown."""
    return cost_in_brief(sheet, grant.ability) if grant.ability.words and not grant.is_paid_by_gear else ""


def _view_check(sheet: Sheet, check: Check) -> NumberView:
    stat, best_first = best_stat(sheet, check), sorted(check.stats, key=lambda each: -sheet.check_value(check, each))
    return NumberView(
        id=check.id,
        name=check.name,
        value=sheet.check_value(check, stat) if check.stats else sheet.rounded(sheet.read(check.id)),
        trained=sheet.read(f"trained.{check.id}") > 0,
        rating=rating(sheet, check, stat),
        description=check.description or check.when,
        stats={each: f"{sheet.system.stat[each].name} {rating(sheet, check, each)}" for each in best_first},
        on_ally=check.target == "ally",
        group=check.group,
        parts=() if check.stats else tuple(explain(sheet, check.id)),
    )


def _view_skill(situation: Situation, who: str, check: Check) -> NumberView:
    """One in a tree, with the dice that they would roll now."""
    sheet, above = situation.sheet(who), situation.system.forest.above[check.id]
    cast = Cast(situation, Trial(who, check, None, None, check.id))
    if cast.method.method != "count":
        return _view_check(sheet, check)
    more = [Modifier(source=name, value=1) for name in cast.odds.advantage]
    more += (Modifier(source=name, value=-1) for name in cast.odds.disadvantage)
    return NumberView(
        id=check.id,
        name=check.name,
        value=cast.odds.bonus,
        trained=bool(sheet.written_number(check.id)),
        rating=f"{cast.hand.dice}d{cast.hand.sides}",
        description=check.description or check.when,
        group=situation.system.check[above[-1]].name if above else check.group,
        parts=(*cast.odds.modifiers, *more),
    )


def _view_working(sheet: Sheet, loose: Loose) -> AbilityView:
    view = _view_ability(sheet, None, Grant(working(loose, aimed="foe" if loose.on_target else "party")))
    if not (loose.on_target and loose.on_ally):
        return view
    on_ally = effects_sentence(sheet, working(loose, aimed="party"), loose.on_ally)
    return view.but(on_ally=True, sentence=f"{view.sentence} On one of the party instead: {on_ally}.")


def _view_ability(sheet: Sheet, name: str | None, grant: Grant) -> AbilityView:
    ability, slots = grant.ability, payable_slots(sheet, grant)
    passive, offered = (
        ability.use.mode == "passive",
        ability.trigger in ("roll", "failure", "risk", "struck", "strike", "power"),
    )
    largest = {
        "slot": max(slots, default=0),
        "rank": grant.rank,
        "scale": max((s.value for s in ability.scale), default=0),
    }
    return AbilityView(
        id=name,
        name=grant.name,
        group=ability.group,
        level=ability.level,
        description=ability.description,
        sentence=own_sentence(sheet, grant),
        passive=passive,
        aim=ability.aim,
        several=not grant.is_weapon and reach(sheet, ability, largest) > 1,
        why_not=None if passive or offered else why_not(sheet, grant),
        slots=tuple(slots),
        sizes={size.id: size.name for size in ability.scale},
        uses=view_gear(sheet, grant.gear.id).charges if grant.gear and grant.charges else uses_left(sheet, grant),
        count=sheet.actor.gear[grant.consumes.id].count if grant.consumes else None,
        rank=rank_text(sheet, ability, grant.rank),
        habit=habit_of(sheet, name) if name and ability.trigger else None,
        offered=offered,
        on_ledger=passive and is_on_ledger(sheet, ability),
        others_only=ability.others_only,
        cost=cost_of(sheet, grant),
        stretches=bool(ability.words),
    )
