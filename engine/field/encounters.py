"""An encounter's budgets beside a party's. It is arithmetic, and no grade of difficulty."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from ..record import Record
from ..rules.cast import Character
from ..rules.world import World
from ..rulings import Refused
from ..sheet.accounts import Account
from ..sheet.build import build_actor
from ..sheet.situation import Situation
from ..state import State

Amount = Annotated[int, Field(ge=0, le=1_000_000)]


class Party(Record):
    """What is left out is unknown, which is not zero."""

    budget: Amount | None = None
    items: Amount | None = None
    size: Annotated[int, Field(ge=1, le=1000)] | None = None


class Entry(Record):
    creature: str
    name: str | None = Field(description="None for a creature that the world does not have.")
    quantity: int
    budget: int | None = Field(description="Of one, as `items` is.")
    items: int | None


class Encounter(Record):
    """A figure is None where something that it needs is unknown, or it would divide by zero."""

    entries: tuple[Entry, ...]
    count: int
    budget: int | None
    items: int | None
    total: int | None
    party: Party
    party_total: int | None
    difference: int | None
    ratio: float | None
    largest_share: float | None = Field(description="One creature's, of all their budgets.")


def party_of(situation: Situation) -> Party:
    """A budget counts in full, whatever has been spent of it."""
    accounts = [sheet.account for sheet in map(situation.sheet, situation.heroes()) if not sheet.is_gone]
    budget, items = sum(each.budget for each in accounts), sum(each.items for each in accounts)
    return Party(budget=budget, items=items, size=len(accounts) or None)


def creature_account(world: World, creature: str) -> Account:
    actor = build_actor(world, creature, creature, "foe", Character(creature=creature))
    return Situation(world, State(actors={creature: actor})).sheet(creature).account


def appraise_encounter(world: World, roster: Mapping[str, int], party: Party) -> Encounter:
    if world.system.growth.ledger is None:
        raise Refused("no_ledger", "this world's creatures are not built on a budget")
    entries = tuple(_entry(world, name, quantity) for name, quantity in roster.items() if quantity > 0)
    is_known = all(each.name is not None for each in entries)
    budget = sum(each.quantity * (each.budget or 0) for each in entries) if is_known else None
    items = sum(each.quantity * (each.items or 0) for each in entries) if is_known else None
    total, theirs = _sum(budget, items), _sum(party.budget, party.items)
    return Encounter(
        entries=entries,
        count=sum(each.quantity for each in entries),
        budget=budget,
        items=items,
        total=total,
        party=party,
        party_total=theirs,
        difference=None if total is None or theirs is None else total - theirs,
        ratio=total / theirs if total is not None and theirs else None,
        largest_share=max(each.budget or 0 for each in entries) / budget if budget else None,
    )


def _entry(world: World, creature: str, quantity: int) -> Entry:
    if creature not in world.creature:
        return Entry(creature=creature, name=None, quantity=quantity, budget=None, items=None)
    name, account = world.creature[creature].name, creature_account(world, creature)
    return Entry(creature=creature, name=name, quantity=quantity, budget=account.budget, items=account.items)


def _sum(one: int | None, other: int | None) -> int | None:
    return None if one is None or other is None else one + other
