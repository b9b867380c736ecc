"""What a hero carries, and what is on sale where they stand."""

from collections.abc import Mapping

from ...engine.abilities.access import Grant, grants
from ...engine.goods.trade import selling_price, wares
from ...engine.record import Record
from ...engine.rules.ability import Ability
from ...engine.rules.cast import Gear
from ...engine.sentences import own_sentence, traits_sentence
from ...engine.sheet.sheet import Sheet
from ...engine.sheet.situation import Situation
from ...engine.state import Item
from ...engine.words.money import money_text
from .ledger import BurdenView, view_burden
from .sheet import GearView, gear_facts, view_gear


class CarriedView(GearView):
    fetches: str | None  # what one sells for here


class WareView(Record):
    id: str
    name: str
    kind: str
    description: str
    price: int  # in the smallest coin
    price_text: str
    affordable: bool
    facts: str = ""


class PackView(Record):
    hero: str
    name: str
    money: int | None
    money_text: str | None
    coins: Mapping[str, int]
    carried: tuple[CarriedView, ...]
    keepsakes: tuple[str, ...]
    friends: Mapping[str, str]  # the heroes whom things can be handed to
    wares: tuple[WareView, ...]
    burden: BurdenView | None = None


def view_pack(situation: Situation, who: str) -> PackView:
    sheet, system, on_sale = situation.sheet(who), situation.system, wares(situation)
    purse = sheet.actor.tracks.get(system.goods.money, 0) if system.goods.money else None

    def carried(gear: Gear) -> CarriedView:
        price = selling_price(sheet, gear) if on_sale else None
        view = view_gear(sheet, gear.id).but(description=about_gear(sheet, gear))
        return CarriedView(**dict(view), fetches=None if price is None else money_text(system, price))

    return PackView(
        hero=who,
        name=sheet.actor.name,
        money=purse,
        money_text=None if purse is None else money_text(system, purse),
        coins={coin.name: coin.value for coin in system.goods.coins},
        carried=tuple(carried(situation.world.item[name]) for name in sheet.actor.gear),
        burden=view_burden(sheet),
        keepsakes=sheet.actor.keepsakes,
        friends={hero: situation.state.actors[hero].name for hero in situation.heroes() if hero != who},
        wares=tuple(
            WareView(
                id=gear.id,
                name=gear.name,
                kind=gear.kind,
                description=about_gear(sheet, gear),
                price=gear.price or 0,
                price_text=money_text(system, gear.price or 0),
                affordable=(gear.price or 0) <= (purse or 0),
                facts=gear_facts(sheet, gear),
            )
            for gear in sorted(on_sale, key=lambda gear: (gear.kind, gear.name))
        ),
    )


def about_gear(sheet: Sheet, gear: Gear) -> str:
    """With what it would do in their hands."""
    holding = sheet.but(gear={gear.id: Item(equipped=True)})
    own: list[Grant] = [grant for grant in grants(holding).values() if grant.gear is gear]
    uses = (f"{grant.ability.name}: " * (not grant.is_weapon) + own_sentence(holding, grant) for grant in own)
    held = (f"{name}: {own_sentence(holding, Grant(each))}" for name, each in _held(sheet, gear).items())
    return " ".join(filter(None, (gear.description, traits_sentence(sheet.world, gear, sheet), *uses, *held)))


def _held(sheet: Sheet, gear: Gear) -> dict[str, Ability]:
    return {each.name: each for each in map(sheet.world.ability.__getitem__, gear.holds)}
