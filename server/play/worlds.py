"""The worlds on offer for a new game."""

from ...engine import State, World, build_actor
from ...engine.record import Record
from ...engine.rules.trees import Grain
from ...engine.sheet.situation import Situation
from ..library import FileProblems, Shelf
from ..library.shelf import Label
from ..views import SheetView, view_sheet
from ..views.trees import TreeView, view_grains


class AdventureView(Record):
    id: str
    name: str
    description: str


class WorldView(Record):
    id: str
    name: str
    description: str = ""
    credit: str = ""
    heroes: tuple[SheetView, ...] = ()
    adventures: tuple[AdventureView, ...] = ()
    trees: tuple[TreeView, ...] = ()  # each at its usual grain
    grains: tuple[Grain, ...] = ()
    problems: tuple[str, ...] = ()  # with any, it cannot be played


def view_worlds(shelf: Shelf) -> list[WorldView]:
    return [view_world(shelf, label) for label in shelf.labels()]


def view_world(shelf: Shelf, label: Label) -> WorldView:
    try:
        return _view_world(label.id, shelf.world(label.id))
    except FileProblems as error:
        return WorldView(id=label.id, name=label.name, problems=tuple(map(str, error.problems)))


def view_heroes(world: World) -> tuple[SheetView, ...]:
    actors = {hero.id: build_actor(world, hero.id, hero.name, "party", hero) for hero in world.heroes}
    situation = Situation(world, State(actors=actors))
    return tuple(view_sheet(situation, who) for who in actors)


def _view_world(name: str, world: World) -> WorldView:
    return WorldView(
        id=name,
        name=world.name,
        description=world.description,
        credit=world.credit,
        heroes=view_heroes(world),
        trees=view_grains(world.system, {}),
        grains=world.system.trees.grains if world.system.trees else (),
        adventures=tuple(AdventureView(id=a.id, name=a.name, description=a.description) for a in world.adventures),
    )
