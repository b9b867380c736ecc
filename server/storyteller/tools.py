"""The narrator's tools. Each only proposes a command, on which the engine rules like any other."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...engine import commands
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
    if moment.sheet.stopped_by is not None or any(ruling.refusal for ruling in rulings):
        return []
    moved = any(isinstance(step, Arrived) for ruling in rulings for step in ruling.steps)
    rested = any(ruling.kind == "rest" for ruling in rulings)
    tools = (None if moved else _move_scene(moment), None if rested else _rest(moment))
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
