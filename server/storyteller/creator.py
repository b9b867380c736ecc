"""From a description to a plan for a hero. A storyteller only says what would suit; code keeps what the rules allow."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from ...engine import Plan, World
from ...engine.checks.roll import closed_to
from ...engine.growth import gates, ledger, skills
from ...engine.growth.creation import calling_closed, draft
from ...engine.rules.ability import Ability
from ...engine.rules.base import Named
from ...engine.rules.growth import Requirement
from ...engine.sheet.grains import checks_in_play
from ...engine.sheet.pools import is_within, pick_pools, step_pools
from ...engine.sheet.sheet import Sheet
from ..providers import Provider, Tool
from ..views.growth import refusal_of, view_steps
from ..views.ledger import is_covered
from .aiming import words
from .builtin import wording
from .builtin.encoder import Encoder
from .calls import choice, fill_in, parameters
from .prompts import render

SHARED_WORD = 0.1
_LIKELIEST = 16  # beyond these, a budget is left for the player to spend
_NAME = r"([A-Z][\w'’-]+(?: [A-Z][\w'’-]+)?)"
_NAMED = re.compile(rf"\b(?:[Cc]alled|[Nn]amed|[Nn]ame is|^I am|^I['’]m) {_NAME}|^{_NAME}(?:,| is\b)")


@dataclass(frozen=True)
class Wishes:
    """Each list has ids, the likeliest first."""

    name: str = ""
    peoples: Sequence[str] = ()
    classes: Sequence[str] = ()
    stats: Sequence[str] = ()
    skills: Sequence[str] = ()
    picks: Sequence[str] = ()
    choices: Mapping[str, str] = field(default_factory=dict[str, str])


async def ask_model(provider: Provider, world: World, text: str) -> Wishes:
    """Raises `BadCall` or `ProviderError` after a second try."""
    system = world.system

    def some(ids: Sequence[str], block: str) -> dict[str, Any]:
        return {
            "type": "array",
            "items": {"type": "string", "enum": list(ids)},
            "description": render("creator", block),
        }

    rated = [check.id for check in checks_in_play(system, {}) if check.kind == "skill" and check.shown]
    lists = {"stats": list(system.stat), "skills": rated, "picks": [each.id for each in _first_picks(world)]}
    properties = {
        "name": {"type": "string", "maxLength": 40, "description": render("creator", "name")},
        **{
            key: choice(ids, render("creator", "calling"))
            for key, ids in (("people", world.people), ("class", world.hero_class))
            if ids
        },
        **{
            f"choice_{each.id}": choice([option.id for option in each.options], f"{each.name}. {each.description}")
            for each in system.choices
        },
        **{key: some(ids, key) for key, ids in lists.items() if ids},
    }
    tool = Tool("fill_form", render("creator", "tool"), parameters(properties, *(["class"] if world.classes else [])))

    found = await fill_in(provider, tool, "creator", dict, world=world, text=text)
    one = {key: [found[key]] if key in found else [] for key in ("people", "class")}
    chosen = {each.id: found[key] for each in system.choices if (key := f"choice_{each.id}") in found}
    ranked = {key: found.get(key, ()) for key in lists}
    return Wishes(found.get("name", ""), one["people"], one["class"], **ranked, choices=chosen)


def guess(encoder: Encoder, world: World, text: str) -> Wishes:
    """The built-in storyteller's way: what the text names, and then what is most like it."""
    said, stems = words(text), wording.stems(text)

    def ranked(things: Sequence[Any], about: Callable[[Any], str]) -> list[str]:
        scores = encoder.similarities(text, [f"{each.name}. {about(each)}" for each in things])
        bonus = (
            len(each.name)
            if _is_named(said, each)
            else SHARED_WORD * len(stems & wording.stems(f"{each.name} {about(each)}"))
            for each in things
        )
        order = sorted(zip(things, scores, bonus, strict=True), key=lambda row: -row[1] - row[2])
        return [each.id for each, _, _ in order]

    name = _NAMED.search(text.strip())
    # A people that is not named is not guessed at from a temper or a trade.
    peoples = [
        each.id
        for each in sorted(
            world.peoples, key=lambda each: (-_is_named(said, each) * len(each.name), len(each.features))
        )
    ]
    return Wishes(
        name=name[1] or name[2] if name else "",
        peoples=peoples,
        classes=ranked(world.classes, lambda each: each.description),
        skills=ranked(
            [check for check in checks_in_play(world.system, {}) if check.kind == "skill"], lambda each: each.when
        ),
        stats=[
            *(each.id for each in world.system.stats if world.system.choices and _is_named(said, each)),
            *_stats_to_weave_with(world, said),
        ],
        picks=ranked(_first_picks(world), lambda each: each.when or each.description),
    )


def _stats_to_weave_with(world: World, said: Sequence[str]) -> list[str]:
    """Of the words that their description hints at, and then of the usual ones."""
    aspects = world.system.powers.weaving.aspects if world.system.powers.weaving else ()
    hinted = (w for a in aspects for w in a.words if w.stat and any(wording.find_name(said, cue) for cue in w.says))
    return [word.stat for word in (*hinted, *(a.word[a.usual] for a in aspects if a.usual)) if word.stat]


def plan_from(world: World, text: str, wishes: Wishes, spare: Wishes, agreed: Plan | None = None) -> Plan:
    """Takes each wish that the rules allow, and fills what is left from `spare`."""
    plan = (agreed or Plan()).but(name=wishes.name or spare.name, description=text)
    plan = plan.but(hero_class=next(iter((*wishes.classes, *spare.classes)), None))
    sheet = draft(world, plan).sheet
    open_peoples = (each for each in (*wishes.peoples, *spare.peoples) if not calling_closed(sheet, world.people[each]))
    plan = plan.but(people=next(open_peoples, None))
    favours = world.hero_class[plan.hero_class].favours if plan.hero_class else ()
    in_trees = [name for name in dict.fromkeys((*wishes.skills, *spare.skills)) if name in world.system.forest.root]
    rolled = (stat for name in in_trees for stat in list(world.system.check[name].stats)[:1])
    stats = list(dict.fromkeys((*wishes.stats, *favours, *spare.stats, *rolled, *world.system.stat)))
    if world.system.growth.stats is not None:
        plan = plan.but(stats=dict(zip(stats, sorted(world.system.growth.stats.array, reverse=True), strict=True)))
    plan = plan.but(choices=_choices(world, text, wishes, stats))
    if world.system.growth.ledger is not None:
        plan = _bought(world, plan, wishes.picks, spare.picks)
    liking = list(dict.fromkeys((*stats, *wishes.skills, *spare.skills)))
    while step := _next_step(world, plan, liking):
        plan = plan.but(improvements={**plan.improvements, step[0]: (*plan.improvements.get(step[0], ()), step[1])})
    sheet = gates.bare(draft(world, plan).sheet)
    attacks = (
        name for name in spare.picks if _is_a_free_attack(world.ability[name]) and _can_pick(sheet, world.ability[name])
    )
    # So that a caster who was described by their temper still has something to fight with.
    first = [] if any(_is_a_free_attack(world.ability[name]) for name in wishes.picks) else list(islice(attacks, 1))
    for ability in map(world.ability.__getitem__, dict.fromkeys((*wishes.picks, *first, *spare.picks))):
        is_a_burden = ability.id not in wishes.picks and _is_traded_for_points(sheet, ability)
        if _can_pick(sheet, ability) and not is_a_burden:
            plan = plan.but(picks=(*plan.picks, ability.id))
            sheet = gates.bare(draft(world, plan).sheet)
    return plan.but(ranks=_ranks(sheet, in_trees))


def _is_traded_for_points(sheet: Sheet, ability: Ability) -> bool:
    """Nobody is handed such a drawback on a guess."""
    pools = pick_pools(sheet)
    counted = {name for pool in pools for name in pool.picks.count.names}
    return any(f"picked.{pool.key}" in counted and is_within(sheet, pool, ability) for pool in pools)


def _ranks(sheet: Sheet, liked: Sequence[str]) -> dict[str, int]:
    """The best liked at the most that a new hero can have, and those after it a little lower."""
    system, left, ranks = sheet.system, skills.starting_points(sheet.system), dict[str, int]()
    for name in (name for name in liked if not closed_to(sheet, system.check[name])):
        assert system.trees is not None
        grain, most = skills.grain_for(system, {}, system.forest.root[name]).id, system.trees.most_at_first
        if rank := min(left[grain], max(most - (len(ranks) + 1) // 2, (most + 1) // 2)):
            ranks[name], left[grain] = rank, left[grain] - rank
    return ranks


def _choices(world: World, text: str, wishes: Wishes, stats: Sequence[str]) -> dict[str, str]:
    """The one that is wished for, or else their best stat where stats are the options, or else one that is named."""
    found, said = dict[str, str](), words(text)
    for choosing in world.system.choices:
        ids = [each.id for each in choosing.options]
        named = (each.id for each in choosing.options if _is_named(said, each))
        if meant := next((each for each in (wishes.choices.get(choosing.id), *stats, *named) if each in ids), None):
            found[choosing.id] = meant
    return found


def _bought(world: World, plan: Plan, wished: Sequence[str], spare: Sequence[str]) -> Plan:
    """A foundation comes first, so that the budget is not gone before it."""
    sheet = gates.bare(draft(world, plan).sheet)
    liked = [each for name in dict.fromkeys((*wished, *spare)) if ledger.ledger_for(sheet, each := world.ability[name])]

    def after(sheet: Sheet, ability: Ability) -> Sheet | None:
        if ability.id in sheet.actor.knows or refusal_of(ledger.check_purchase, sheet, ability, "pick"):
            return None
        return sheet.but(knows={**sheet.actor.knows, **{each.id: 1 for each in ledger.to_buy(sheet, ability)}})

    def can_be_founded(sheet: Sheet) -> bool:
        """By the cheapest access of each aspect in which they have none."""
        for ability in keys if ledger.unmet(sheet) else ():
            if any(not sheet.read(f"access.{permit.aspect}") for permit in ability.permits):
                sheet = after(sheet, ability) or sheet
        return not ledger.unmet(sheet)

    needed = {name for rule in _requirements(world) for name in rule.needs.names}
    keys = [each for each in liked if any(f"access.{permit.aspect}" in needed for permit in each.permits)]
    keys.sort(key=lambda each: each.price or 0)
    is_foundable = can_be_founded(sheet)
    for ability in (*liked[:_LIKELIEST], *keys):
        is_idle = is_covered(sheet, ability) or (ability not in liked[:_LIKELIEST] and not ledger.unmet(sheet))
        if not is_idle and (bought := after(sheet, ability)) and (can_be_founded(bought) or not is_foundable):
            plan, sheet = plan.but(picks=(*plan.picks, ability.id)), bought
    return plan


def _requirements(world: World) -> Sequence[Requirement]:
    return world.system.growth.ledger.heroes if world.system.growth.ledger else ()


def _can_pick(sheet: Sheet, ability: Ability) -> bool:
    return not (refusal_of(gates.pool_for, sheet, ability) or refusal_of(gates.check_ability, sheet, ability, "pick"))


def _is_a_free_attack(ability: Ability) -> bool:
    return not (ability.cost or ability.uses or ability.trigger) and any(
        each.kind == "damage" for each in ability.on_hit
    )


def _next_step(world: World, plan: Plan, liking: Sequence[str]) -> tuple[str, str] | None:
    made = draft(world, plan)
    sheet = gates.bare(made.sheet)
    rolled = {pool.key for pool in step_pools(sheet) if pool.improvement.roll or pool.improvement.by.has_dice}
    for pool in sorted(view_steps(sheet), key=lambda pool: len(pool.options)):
        options = [option for option in pool.options if option.closed is None and pool.key not in rolled]
        # A step that was planned and did not take would be planned again for ever.
        if options and sum(option.taken for option in pool.options) == len(plan.improvements.get(pool.key, ())):
            best = min(options, key=lambda o: (o.taken, liking.index(o.id) if o.id in liking else len(liking)))
            return pool.key, best.id
    return None


def _first_picks(world: World) -> list[Ability]:
    highest = world.system.growth.highest
    most = highest.value(lambda _: 1) if highest else 100
    features = {name for each in (*world.classes, *world.peoples) for names in each.features.values() for name in names}
    features = set[str]() if any(picks.priced for picks in world.system.growth.picks) else features
    return [
        each for each in world.abilities if each.level <= most and each.learned != "granted" and each.id not in features
    ]


def _is_named(said: Sequence[str], thing: Named) -> bool:
    return wording.find_name(said, thing.name) is not None
