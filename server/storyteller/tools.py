"""The narrator's tools. Each only proposes a command, on which the engine rules like any other."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...engine import commands
from ...engine.field.muster import budget, worth
from ...engine.rules.adventure import Exit
from ...engine.rulings import Arrived
from ...engine.story.options import open_options
from ..providers import Tool
from ..views import RulingView
from .calls import choice, parameters
from .moment import Moment
from .prompts import render


@dataclass(frozen=True)
class NarratorTool:
    tool: Tool
    title: str
    command: Callable[[Mapping[str, Any]], commands.Command]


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
    return [tool for tool in tools if tool is not None]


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
            lambda found: commands.Wander(
                who=who, title=" ".join(found["place"].split()), safe=found["safety"] == "safe"
            ),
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
        lambda found: commands.Choose(who=who, option=found["exit"]),
    )


def _rest(moment: Moment) -> NarratorTool | None:
    rests = moment.situation.system.rest
    if not rests:
        return None
    schema = parameters({"kind": choice(rests, render("narrator", "kind", rests=rests.values()))}, "kind")
    return NarratorTool(
        Tool("rest", render("narrator", "rest"), schema),
        "Rest",
        lambda found: commands.TakeRest(who=moment.hero, rest=found["kind"]),
    )


def _start_fight(moment: Moment) -> NarratorTool | None:
    """A written adventure has its own foes, and nothing breaks in on a place that it calls safe."""
    situation, rules = moment.situation, moment.situation.system.fights
    if not (rules.can_start and rules.perils) or (not moment.is_free and (situation.state.story.safe or moment.foes)):
        return None
    most = max(budget(situation, peril.id) for peril in rules.perils)
    kinds = [each.id for each in situation.world.bestiary if 0 < worth(situation, [each]) <= most]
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
        lambda found: commands.Ambush(
            who=moment.hero,
            foes=tuple(
                commands.Foe(creature=f["creature"], name=" ".join(f.get("name", "").split())) for f in found["foes"]
            ),
            peril=found["peril"],
        ),
    )
