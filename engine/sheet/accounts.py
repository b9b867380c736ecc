"""What someone has bought, and what they carry, added up."""

import math
from collections import Counter
from collections.abc import Callable

from ..formula import Formula
from ..record import Record
from ..rules.cast import Gear
from ..rules.world import World
from ..state import Actor

Whole = Callable[[Formula], int]


class Account(Record):
    """Spending fills the budget, then the credit, and what is left is overflow, which takes the host's word."""

    budget: int = 0
    spent: int = 0
    credit: int = 0
    unspent: int = 0  # of the budget
    debt: int = 0  # the credit that is used
    spare_credit: int = 0
    overflow: int = 0
    net: int = 0
    most_debt: int = 0
    ceiling: int = 0  # on `net`
    items: int = 0  # their gear's own ledger, which is no part of the rest


class Carried(Record):
    load: int = 0
    capacity: int = 0
    slots: int = 0  # in use
    most_slots: int = 0


def price_of(world: World, gear: Gear) -> int:
    """Of all that it holds. An ingredient that two of them share is counted once."""
    held = Counter(gear.holds)
    inner = {each.id: 1 for name in held for each in world.ingredients(world.ability[name])}
    return sum((world.ability[name].price or 0) * count for name, count in {**inner, **held}.items())


def account_of(world: World, actor: Actor, whole: Whole) -> Account:
    ledger = world.system.growth.ledger
    if ledger is None:
        return Account()
    budget = whole(ledger.budget)
    spent = sum((world.ability[name].price or 0) * rank for name, rank in actor.knows.items())
    credit = sum((world.ability[name].credit or 0) * rank for name, rank in actor.mirrored.items())
    debt = min(max(spent - budget, 0), credit)
    return Account(
        budget=budget,
        spent=spent,
        credit=credit,
        unspent=max(budget - spent, 0),
        debt=debt,
        spare_credit=credit - debt,
        overflow=max(spent - budget - credit, 0),
        net=spent - credit,
        most_debt=whole(ledger.debt),
        ceiling=whole(ledger.ceiling) if ledger.ceiling else budget,
        items=sum(price_of(world, world.item[name]) * item.count for name, item in actor.gear.items()),
    )


def load_of(world: World, actor: Actor) -> int:
    burden, heavy, tiny = world.system.goods.burden, 0, 0
    for name, item in actor.gear.items():
        load = world.item[name].load
        heavy, tiny = (heavy, tiny + item.count) if load == "tiny" else (heavy + load * item.count, tiny)
    return heavy + math.ceil(tiny / (burden.pouch if burden else 1))


def slots_of(world: World, actor: Actor) -> int:
    return sum(world.item[name].slots * (item.count - item.spare) for name, item in actor.gear.items() if item.equipped)


def carried_by(world: World, actor: Actor, whole: Whole) -> Carried:
    burden = world.system.goods.burden
    if burden is None:
        return Carried()
    most = whole(burden.slots) if burden.slots else 0
    return Carried(
        load=load_of(world, actor), capacity=whole(burden.capacity), slots=slots_of(world, actor), most_slots=most
    )
