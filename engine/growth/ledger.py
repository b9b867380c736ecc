"""Buying abilities with a system's points, and taking drawbacks for credit."""

from ..rules.ability import Ability
from ..rules.growth import Ledger
from ..rulings import Refused
from ..sheet.accounts import account_of
from ..sheet.sheet import Sheet
from . import gates

OVER_BUDGET = "over_budget"


def ledger_for(sheet: Sheet, ability: Ability) -> Ledger | None:
    """The ledger, if that is how it is got."""
    return sheet.system.growth.ledger if ability.price is not None or ability.refers or ability.words else None


def to_buy(sheet: Sheet, ability: Ability) -> list[Ability]:
    """The ingredients that they lack, and then itself."""
    return [*(each for each in sheet.world.ingredients(ability) if each.id not in sheet.actor.knows), ability]


def check_purchase(sheet: Sheet, ability: Ability, source: gates.Source, *, allowed: bool = False) -> list[Ability]:
    """Gives all that it takes. An overflow must be `allowed`, and even then has its ceiling. `sheet` must be `bare`."""
    ledger, after, bought = ledger_for(sheet, ability), sheet, to_buy(sheet, ability)
    assert ledger is not None
    for each in bought:
        gates.check_ability(after, each, source)
        if each.id in sheet.actor.mirrored:
            raise Refused("never_together", f"{each.name} would undo the drawback that they took for credit")
        after = after.but(knows={**after.actor.knows, each.id: after.actor.knows.get(each.id, 0) + 1})
    was, now = sheet.account, account_of(sheet.world, after.actor, sheet.whole)  # against the budget as it stands
    if now.overflow > was.overflow:
        left = f"{ability.name} takes {now.spent - was.spent} {ledger.short}"
        left += f", and {was.unspent + was.spare_credit} are left"
        if now.net > now.ceiling:
            raise Refused("over_ceiling", f"{left}; nobody can allow more than {now.ceiling} in all")
        if not allowed:
            raise Refused(OVER_BUDGET, f"{left}; the host can allow the rest")
    return bought


def check_mirror(sheet: Sheet, ability: Ability) -> None:
    ledger, name, rank = sheet.system.growth.ledger, ability.name, sheet.actor.mirrored.get(ability.id, 0)
    if ledger is None or ability.credit is None:
        raise Refused("no_mirror", f"{name} cannot be mirrored")
    gates.check_own(sheet, ability)
    if rank >= ability.ranks:
        raise Refused("known", f"{name} is already mirrored")
    if ability.id in sheet.actor.knows:
        raise Refused("never_together", f"{name} is theirs, so its reverse would only cancel it")
    if (credit := sheet.account.credit + ability.credit) > sheet.account.most_debt:
        limit = f"{sheet.account.most_debt} {ledger.short}"
        raise Refused("over_debt", f"that would make {credit} of credit, and drawbacks can give at most {limit}")


def unmet(sheet: Sheet) -> list[str]:
    """What is wrong with a whole build. Gear counts for nothing in it."""
    ledger, own = sheet.system.growth.ledger, gates.bare(sheet)
    rules = () if ledger is None else ledger.creatures if sheet.creature else ledger.heroes
    return [rule.text for rule in rules if not own.holds(rule.needs)]
