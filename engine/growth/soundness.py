"""An invention must never stop a sheet from being worked out, at any level or moment that its hero comes to."""

from collections.abc import Iterator, Mapping
from typing import cast

from pydantic import BaseModel

from ..formula import Formula, FormulaError
from ..formula.tree import Apply, Constant, walk
from ..rules.ability import Ability
from ..rules.effects import Mod
from ..rulings import Refused
from ..sheet.sheet import Sheet
from ..sheet.situation import Situation
from ..state import State

_PROBE = "own_"


def check_sound(sheet: Sheet, ability: Ability) -> None:
    """With the table's other inventions too, as sharing can bring any of them onto one sheet."""
    for formula in _formulas(ability):
        divisions = (node for node in walk(formula.tree) if isinstance(node, Apply) and node.operation == "/")
        if not all(isinstance(by, Constant) and by.value for node in divisions for by in node.arguments[1:]):
            raise Refused("bad_formula", f"“{formula}” could divide by zero, so divide only by a plain number")
    if not any(formula.names for formula in _formulas(ability.mods)):
        return
    # Each bonus is made to read all that it ever could, whether or not it is in force now.
    everyone = (ability, *(each.ability for each in sheet.world.invention.values()))
    mods = tuple(Mod(to=mod.to, add=_reading(sheet, mod)) for each in everyone for mod in each.mods)
    world = sheet.world.with_abilities((Ability(id=_PROBE, name=ability.name, mods=mods),))
    actor = sheet.actor.but(knows={**sheet.actor.knows, _PROBE: 1})
    probed = Situation(world, State(actors={actor.id: actor})).sheet(actor.id)
    for name in (*sheet.system.number, *sheet.system.check, *(f"max.{track}" for track in sheet.system.track)):
        if _can_read(sheet, name):
            probed.read(name)


def _reading(sheet: Sheet, mod: Mod) -> Formula:
    names = dict.fromkeys(name for formula in _formulas(mod) for name in formula.names)
    return Formula.of(" + ".join(("0", *(f"0 * @{name}" for name in names if _can_read(sheet, name)))))


def _can_read(sheet: Sheet, name: str) -> bool:
    try:
        sheet.read(name)
    except FormulaError:
        return False
    return True


def _formulas(part: object) -> Iterator[Formula]:
    if isinstance(part, Formula):
        yield part
    elif isinstance(part, BaseModel):
        yield from _formulas(dict(part))
    elif isinstance(part, Mapping):
        yield from _formulas(tuple(cast("Mapping[str, object]", part).values()))
    elif isinstance(part, tuple):
        yield from (formula for each in cast("tuple[object, ...]", part) for formula in _formulas(each))
