"""The ledger of an entry that is being edited."""

from ...engine import World
from ...engine.audit.findings import Place
from ...engine.formula import FormulaError
from ...engine.rules.cast import Character
from ...engine.sheet.accounts import price_of
from ...engine.sheet.sheet import Sheet
from ..views.ledger import view_burden
from .samples import sheet_of


def figures_at(world: World, place: Place) -> dict[str, str]:
    """Each by its label. There are none while the entry names something that is not there."""
    ledger = world.system.growth.ledger
    if ledger is None or len(place) != 2 or not isinstance(index := place[1], int):
        return {}
    try:
        match place[0]:
            case "heroes":
                return _build(sheet_of(world, world.heroes[index]))
            case "bestiary":
                return _build(sheet_of(world, Character(creature=world.bestiary[index].id)))
            case "gear":
                return {f"Item {ledger.short}": str(price_of(world, world.gear[index]))}
            case "abilities" if parts := world.ingredients(ability := world.abilities[index]):
                total = sum(each.price or 0 for each in (ability, *parts))
                prices = {each.name: str(each.price) for each in parts if each.price is not None}
                return {"In all": f"{total} {ledger.short}", **prices}
            case _:
                return {}
    except (LookupError, FormulaError):
        return {}


def _build(sheet: Sheet) -> dict[str, str]:
    system, account, burden = sheet.system, sheet.account, view_burden(sheet)
    ledger, plan = system.growth.ledger, system.growth.stats
    assert ledger is not None
    found = {"Spent": f"{account.spent} of {account.budget} {ledger.short}"}
    found["Left"] = str(account.unspent + account.spare_credit)
    if account.credit:
        found |= {"Credit": f"{account.credit} of {account.most_debt}", "Debt": str(account.debt)}
    found |= {"Overflow": str(account.overflow)} if account.overflow else {}
    found[f"Item {ledger.short}"] = str(account.items)
    points = (ledger.points and sheet.whole(ledger.points)) if sheet.creature else plan and plan.total
    if points:
        found["Stat points"] = f"{sum(map(sheet.base, system.stat))} of {points}"
    # What follows from a budget or a level, and not from the rest of the build.
    basis = {*ledger.budget.names, *(ledger.points.names if ledger.points else ()), "level"}
    for value in system.values:
        if value.shown and value.id not in basis and not basis.isdisjoint(value.value.names):
            found[value.short or value.name] = str(sheet.rounded(sheet.read(value.id)))
    if system.health and (most := sheet.maximum(system.health.track)):
        found[system.track[system.health.track].name] = str(most)
    if burden and sheet.actor.gear:
        found[burden.name] = f"{burden.load} of {burden.capacity}"
        found |= {"Slots": f"{burden.slots} of {burden.most_slots}"} if burden.has_slots else {}
    return found
