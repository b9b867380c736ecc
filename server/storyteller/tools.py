"""The narrator's tools. Each only proposes a command, on which the engine rules like any other."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...engine import commands
from ...engine.field.muster import budget, worth
from ...engine.rules.adventure import Exit
from ...engine.rulings import Arrived
from ...engine.story.options import open_options
from ...engine.words.names import called
from ..providers import Tool
from ..views import RulingView
from .calls import choice, parameters
from .moment import Moment
from .prompts import render

MAX_KINDS = 40


@dataclass(frozen=True)
class NarratorTool:
    tool: Tool
    title: str
    commands: Callable[[Mapping[str, Any]], Sequence[commands.Command]]


def narrator_tools(moment: Moment, rulings: Sequence[RulingView]) -> list[NarratorTool]:
    """Those that make sense now. What has happened, or been refused, in a turn is not offered again."""
    state = moment.situation.state
    if moment.sheet.stopped_by or state.conflicts or state.story.defeat or any(ruling.refusal for ruling in rulings):
        return []
    moved = any(isinstance(step, Arrived) for ruling in rulings for step in ruling.steps)
    rested = any(ruling.kind == "rest" for ruling in rulings)
    fought = any(ruling.kind == "fight" for ruling in rulings)
    tools = (
        None if moved else _move_scene(moment),
        None if rested else _rest(moment),
        None if fought else _start_fight(moment),
    )
    return [*(tool for tool in tools if tool is not None), *_gift_tools(moment, rulings)]


def _move_scene(moment: Moment) -> NarratorTool | None:
    who, adventure = moment.hero, moment.situation.adventure
    if moment.is_free or adventure is None:
        place = {"type": "string", "pattern": r"\S", "maxLength": 80, "description": render("narrator", "place")}
        schema = parameters(
            {"place": place, "safety": choice(("safe", "unsafe"), render("narrator", "safety"))}, "place", "safety"
        )
        return NarratorTool(
            Tool("move_scene", render("narrator", "move_scene"), schema),
            "Moving on",
            lambda found: [
                commands.Wander(who=who, title=" ".join(found["place"].split()), safe=found["safety"] == "safe")
            ],
        )
    # An exit that commits the hero to something is the player's alone to take.
    exits = {
        option.id: option.label
        for option in open_options(moment.situation, who)
        if isinstance(option, Exit) and not option.effects and not adventure.scene[option.to].ending
    }
    if not exits:
        return None
    schema = parameters({"exit": choice(exits, render("narrator", "exit", exits=exits))}, "exit")
    return NarratorTool(
        Tool("move_scene", render("narrator", "move_scene"), schema),
        "Moving on",
        lambda found: [commands.Choose(who=who, option=found["exit"])],
    )


def _rest(moment: Moment) -> NarratorTool | None:
    rests = moment.situation.system.rest
    if not rests:
        return None
    schema = parameters({"kind": choice(rests, render("narrator", "kind", rests=rests.values()))}, "kind")
    return NarratorTool(
        Tool("rest", render("narrator", "rest"), schema),
        "Rest",
        lambda found: [commands.TakeRest(who=moment.hero, rest=found["kind"])],
    )


def _start_fight(moment: Moment) -> NarratorTool | None:
    """A written adventure has its own foes, and nothing breaks in on a place that it calls safe."""
    situation, rules = moment.situation, moment.situation.system.fights
    if not (rules.can_start and rules.perils) or (not moment.is_free and (situation.state.story.safe or moment.foes)):
        return None
    most = max(budget(situation, peril.id) for peril in rules.perils)
    kinds = _likely_foes(moment, most)
    if not kinds:
        return None
    name = {"type": "string", "maxLength": 40, "description": render("narrator", "foe_name")}
    foe = parameters({"creature": choice(kinds, render("narrator", "creature")), "name": name}, "creature")
    foes = {"type": "array", "items": foe, "minItems": 1, "maxItems": 3}
    peril = choice([peril.id for peril in rules.perils], render("narrator", "peril"))
    return NarratorTool(
        Tool(
            "start_fight",
            render("narrator", "start_fight"),
            parameters({"foes": foes, "peril": peril}, "foes", "peril"),
        ),
        "A fight",
        lambda found: [
            commands.Ambush(
                who=moment.hero,
                foes=tuple(
                    commands.Foe(creature=f["creature"], name=" ".join(f.get("name", "").split()))
                    for f in found["foes"]
                ),
                peril=found["peril"],
            )
        ],
    )


def _likely_foes(moment: Moment, most: int) -> list[str]:
    """A whole bestiary would crowd the prompt: those that the story has named, and a spread of the rest."""
    situation, worth_of = moment.situation, moment.situation.system.fights.worth or ""
    costs = {
        value: worth(situation, [each])
        for value, each in {c.stats.get(worth_of): c for c in situation.world.bestiary}.items()
    }
    fitting = [each for each in situation.world.bestiary if 0 < costs[each.stats.get(worth_of)] <= most]
    told = " ".join((moment.premise, *moment.scene.text, *(each.narration for each in moment.before[-3:]))).casefold()
    named = [each.id for each in fitting if each.name.casefold() in told][:MAX_KINDS]
    by_worth = sorted(fitting, key=lambda each: -costs[each.stats.get(worth_of)])
    spread = (each.id for each in by_worth[:: math.ceil(len(fitting) / MAX_KINDS) or 1])
    return list(dict.fromkeys((*named, *spread)))


def _gift_tools(moment: Moment, rulings: Sequence[RulingView]) -> Iterator[NarratorTool]:
    """Each is offered once in a turn, so that an award which is sent twice counts once."""
    situation, system = moment.situation, moment.situation.system
    heroes, done = situation.heroes(), {ruling.subject for ruling in rulings if ruling.kind in ("gear", "growth")}
    whom = {"hero": choice(heroes, render("narrator", "hero"))} if len(heroes) > 1 else {}
    money, experience = (
        [size.id for size in system.goods.gifts if getattr(size, key)] for key in ("money", "experience")
    )

    def tool(
        name: str, title: str, own: dict[str, Any], make: Callable[[str, Mapping[str, Any]], Sequence[commands.Command]]
    ) -> NarratorTool:
        schema = parameters({**own, **whom}, next(iter(own)))
        return NarratorTool(
            Tool(name, render("narrator", name), schema),
            title,
            lambda found: make(found.get("hero", moment.hero), found),
        )

    def text(block: str) -> dict[str, Any]:
        return {"type": "string", "pattern": r"\w", "maxLength": 80, "description": render("narrator", block)}

    def items(who: str, found: Mapping[str, Any], take: bool) -> list[commands.Command]:
        return [commands.Gift(who=who, what="item", word=name, take=take) for name in dict.fromkeys(found["items"])]

    def lesson(who: str, found: Mapping[str, Any]) -> list[commands.Command]:
        ability = called(found["ability"], situation.world.abilities)
        name = ability.id if ability else found["ability"]
        return [commands.Learn(who=who, ability=name, source="story", teacher=found.get("teacher", ""))]

    def award(who: str, found: Mapping[str, Any]) -> list[commands.Command]:
        return [
            commands.Gift(
                who=who, what="milestone" if found["size"] == "milestone" else "experience", word=found["size"]
            )
        ]

    if not system.goods.gifts:
        return
    named = {"items": {"type": "array", "items": text("item"), "minItems": 1, "maxItems": 3}}
    if "give_item" not in done:
        yield tool("give_item", "A gift", named, partial(items, take=False))
    if "take_item" not in done:
        yield tool("take_item", "A loss", named, partial(items, take=True))
    for name, title, take in (("award_money", "A reward", False), ("take_money", "A payment", True)) if money else ():
        if f"{'take' if take else 'give'}_money" not in done and "trade" not in done:
            size = {"size": choice(money, render("narrator", "size"))}
            yield tool(
                name,
                title,
                size,
                lambda who, found, take=take: [commands.Gift(who=who, what="money", word=found["size"], take=take)],
            )
    if system.growth.top > 1 and "award" not in done:
        sizes = [*([] if situation.state.by_milestones else experience), "milestone"]
        yield tool("award_experience", "An award", {"size": choice(sizes, render("narrator", "feat"))}, award)
    if system.growth.teaching and not done & situation.world.ability.keys():
        yield tool("learn_ability", "A lesson", {"ability": text("ability"), "teacher": text("teacher")}, lesson)
