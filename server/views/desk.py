"""What only the GM sees."""

from collections.abc import Iterable, Mapping
from typing import get_args

from ...engine import World
from ...engine.record import Record
from ...engine.rules.base import Named
from ...engine.rules.conflicts import Form
from ...engine.sheet.situation import Situation
from .sheet import SheetView, view_sheet


class DeskView(Record):
    notes: str  # the adventure's
    flags: Mapping[str, int]
    sheets: tuple[SheetView, ...]  # of everyone who is here
    heroes: tuple[str, ...]
    hand_run: tuple[str, ...]
    names: Mapping[str, Mapping[str, str]]  # what a GM's order can name: by kind, each id with its name


class CatalogView(Record):
    """The long lists that a GM's order can name, which do not change in play."""

    creatures: Mapping[str, str]
    gear: Mapping[str, str]  # but for scrolls and the like, which exist for every ability
    abilities: Mapping[str, str]
    conditions: Mapping[str, str]


def view_desk(situation: Situation) -> DeskView:
    world, system, adventure, state = situation.world, situation.system, situation.adventure, situation.state
    held = {each.condition for actor in state.actors.values() for each in actor.conditions}
    pool = system.fights.pool if system.fights.rhythm == "pool" else None
    named: dict[str, Iterable[Named]] = {
        "conditions": [each for each in world.conditions if each.familiar or each.id in held]
        if any(each.familiar for each in world.conditions)
        else world.conditions,
        "peoples": world.peoples,
        "checks": [check for check in system.checks if check.shown and check.kind != "attack"],
    }
    in_order: dict[str, Iterable[Named]] = {
        "stats": [stat for stat in system.stats if stat.shown],
        "tracks": system.tracks,
        "difficulties": system.checking.difficulties,
        "perils": system.fights.perils,
        "arenas": pool.arenas if pool else (),
        "clocks": situation.clocks(),
        **{f"term.{term.id}": term.words for term in system.checking.terms},
    }
    in_order |= {kind: sorted(things, key=lambda thing: thing.name) for kind, things in named.items()}
    return DeskView(
        notes=adventure.notes if adventure else "",
        flags=state.story.flags,
        sheets=tuple(view_sheet(situation, who) for who in situation.present()),
        heroes=tuple(situation.heroes()),
        hand_run=tuple(who for who, actor in state.actors.items() if actor.hand_run),
        names={
            **{kind: {thing.id: thing.name for thing in things} for kind, things in in_order.items()},
            "terms": {term.id: term.name for term in system.checking.terms},
            "forms": {form: pool.name_of(form) for form in get_args(Form)} if pool else {},
            "scenes": {scene.id: scene.title for scene in (adventure.scenes if adventure else ())},
            "damage": {word: word for word in (system.health.types if system.health else ())},
        },
    )


def view_catalog(world: World) -> CatalogView:
    def names(things: Iterable[Named]) -> dict[str, str]:
        return {thing.id: thing.name for thing in sorted(things, key=lambda thing: thing.name)}

    learnable = (ability for ability in world.abilities if ability.learned == "anyhow")
    return CatalogView(
        creatures=names(world.bestiary),
        gear=names(world.gear),
        abilities=names(learnable),
        conditions=names(world.conditions),
    )
