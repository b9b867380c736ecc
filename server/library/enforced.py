"""A page that says, of each ability of some kind, what code runs and what is left to the storyteller."""

from collections.abc import Iterator
from itertools import groupby

from ...engine import World
from ...engine.rules.ability import Ability
from ...engine.rules.effects import Effect, flatten


def reached_by(world: World, ability: Ability) -> tuple[list[Ability], list[Effect]]:
    """It and the actions that it lends, and every effect of those and of the conditions that are their own."""
    abilities, effects, seen = [ability], list(flatten((*ability.on_hit, *ability.on_miss, *ability.on_use))), {""}
    for effect in effects:  # it grows as it is read
        if effect.kind == "condition" and effect.condition not in seen:
            seen.add(effect.condition)
            condition = world.condition[effect.condition]
            abilities += condition.actions
            lent = (each for action in condition.actions for each in (*action.on_hit, *action.on_miss, *action.on_use))
            effects += flatten((*lent, *(each for card in condition.cards for each in card.effects)))
    return abilities, effects


def is_healing(world: World, effect: Effect) -> bool:
    health = world.system.health
    tracks = (health.track, health.buffer) if health else ()
    return effect.kind == "track" and effect.op != "-" and effect.track in tracks and effect.amount.text != "0"


def enforced_page(world: World, kind: str) -> str:
    lines = [
        f"# {world.name}: what code runs of each {kind.lower()}",
        "",
        "Written by `scripts/enforced` from the world's data. Code always takes the cost and the action, and holds",
        "the range. `rulebard check --sentences` gives the numbers.",
    ]
    chosen = sorted((each for each in world.abilities if each.kind == kind), key=lambda each: (each.level, each.name))
    for level, abilities in groupby(chosen, key=lambda each: each.level):
        lines += ["", f"## Level {level}", "", f"| {kind} | Code runs | The storyteller shows |", "|---|---|---|"]
        for ability in abilities:
            shown = dict.fromkeys(effect.text for effect in reached_by(world, ability)[1] if effect.kind == "show")
            lines.append(f"| {ability.name} | {', '.join(_runs(world, ability))} | {' '.join(shown)} |")
    return "\n".join(lines) + "\n"


def _runs(world: World, ability: Ability) -> Iterator[str]:
    abilities, effects = reached_by(world, ability)
    kinds, modes = {effect.kind for effect in effects}, {each.use.mode for each in abilities}
    conditions = [world.condition[effect.condition] for effect in effects if effect.kind == "condition"]
    does_more = (c.mods or c.cards or c.includes or c.stops or c.downs or c.form or c.bars for c in conditions)
    guards = (c.resists or c.immune or c.immune_conditions or c.familiar for c in conditions)
    written = " ".join(
        each.model_dump_json(include={"on_hit", "on_use", "reach", "strikes", "use"}) for each in abilities
    )
    written += " ".join(effect.model_dump_json() for effect in effects)
    parts = {
        "reaction": ability.trigger is not None,
        "attack": "attack" in modes,
        "save": "save" in modes or "roll" in kinds,
        "check": "check" in modes,
        "damage": "damage" in kinds,
        "healing": any(is_healing(world, effect) for effect in effects),
        "conditions": any(does_more) or any(guards),
        "cures": "cure" in kinds,
        "summons": "summon" in kinds,
        "further actions": len(abilities) > 1,
        "duration": any(getattr(effect, "duration", None) for effect in effects),
        "concentration": ability.concentration,
        "scaling": "@slot" in written or "@level" in written,
    }
    yield from (part for part, holds in parts.items() if holds)
