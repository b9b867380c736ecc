"""From a description to a plan for a hero. A storyteller only says what would suit; code keeps what the rules allow."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ...engine import Plan, World
from ...engine.growth import gates
from ...engine.growth.creation import calling_closed, draft
from ...engine.rules.ability import Ability
from ...engine.rules.base import Named
from ...engine.sheet.pools import step_pools
from ...engine.sheet.sheet import Sheet
from ..providers import Provider, ProviderError, Request, Tool
from ..views.growth import refusal_of, view_steps
from .aiming import words
from .builtin import wording
from .builtin.encoder import Encoder
from .calls import BadCall, choice, only_call, parameters
from .prompts import conversation, render

SHARED_WORD = 0.1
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


async def ask_model(provider: Provider, world: World, text: str) -> Wishes:
    """Raises `BadCall` or `ProviderError` after a second try."""
    system = world.system

    def some(ids: Sequence[str], block: str) -> dict[str, Any]:
        return {
            "type": "array",
            "items": {"type": "string", "enum": list(ids)},
            "description": render("creator", block),
        }

    skills = [check.id for check in system.checks if check.kind == "skill" and check.shown]
    lists = {"stats": list(system.stat), "skills": skills, "picks": [each.id for each in _first_picks(world)]}
    properties = {
        "name": {"type": "string", "maxLength": 40, "description": render("creator", "name")},
        **{
            key: choice(ids, render("creator", "calling"))
            for key, ids in (("people", world.people), ("class", world.hero_class))
            if ids
        },
        **{key: some(ids, key) for key, ids in lists.items() if ids},
    }
    tool = Tool("fill_form", render("creator", "tool"), parameters(properties, *(["class"] if world.classes else [])))

    async def ask(as_json: bool) -> dict[str, Any]:
        messages = conversation("creator", [], world=world, text=text, as_json=as_json)
        return only_call(await provider.complete(Request(messages, [tool], "json" if as_json else "call")), tool)[0]

    try:
        found = await ask(as_json=False)
    except (BadCall, ProviderError) as error:
        if isinstance(error, ProviderError) and error.down:
            raise
        found = await ask(as_json=True)
    one = {key: [found[key]] if key in found else [] for key in ("people", "class")}
    return Wishes(found.get("name", ""), one["people"], one["class"], *(found.get(key, ()) for key in lists))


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
        skills=ranked([check for check in world.system.checks if check.kind == "skill"], lambda each: each.when),
        picks=ranked(_first_picks(world), lambda each: each.when or each.description),
    )


def plan_from(world: World, text: str, wishes: Wishes, spare: Wishes) -> Plan:
    """Takes each wish that the rules allow, and fills what is left from `spare`."""
    plan = Plan(name=wishes.name or spare.name, description=text)
    plan = plan.but(hero_class=next(iter((*wishes.classes, *spare.classes)), None))
    sheet = draft(world, plan).sheet
    open_peoples = (each for each in (*wishes.peoples, *spare.peoples) if not calling_closed(sheet, world.people[each]))
    plan = plan.but(people=next(open_peoples, None))
    favours = world.hero_class[plan.hero_class].favours if plan.hero_class else ()
    stats = list(dict.fromkeys((*wishes.stats, *favours, *world.system.stat)))
    if world.system.growth.stats is not None:
        plan = plan.but(stats=dict(zip(stats, sorted(world.system.growth.stats.array, reverse=True), strict=True)))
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
        if _can_pick(sheet, ability):
            plan = plan.but(picks=(*plan.picks, ability.id))
            sheet = gates.bare(draft(world, plan).sheet)
    return plan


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
    return [
        each for each in world.abilities if each.level <= most and each.learned != "granted" and each.id not in features
    ]


def _is_named(said: Sequence[str], thing: Named) -> bool:
    return wording.find_name(said, thing.name) is not None
