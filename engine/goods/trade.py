"""Wearing, buying, selling and handing over."""

from collections.abc import Mapping

from ..commands import Equip, Hand, Trade
from ..effects import tracks
from ..effects.conditions import fit_tracks
from ..field.actions import spend_main_action
from ..referee import Referee
from ..rules.cast import Gear
from ..rulings import ItemMoved, Refused, Told
from ..sheet.sheet import Sheet
from ..sheet.situation import Situation
from ..state import Item
from ..words.money import money_text

MAX_KEEPSAKES = 40


def wares(situation: Situation) -> list[Gear]:
    """What is on sale here. With nothing, nobody here buys either."""
    story, scene, goods = situation.state.story, situation.scene, situation.system.goods
    words = set(scene.sells if scene else goods.wares if story.safe else ())
    if not words or goods.money is None or situation.state.conflicts:
        return []
    tags = words - situation.world.item.keys()  # a word that is an item's id means that item alone
    on_sale = (gear for gear in situation.world.item.values() if gear.id in words or not tags.isdisjoint(gear.tags))
    return [gear for gear in on_sale if gear.price is not None]


def selling_price(sheet: Sheet, gear: Gear) -> int | None:
    """Never above the catalog's, or buying and selling again would mint money."""
    if gear.price is None:
        return None
    price, item = gear.price, sheet.actor.gear.get(gear.id)
    if item and gear.charges and gear.charges.back is None:  # what is spent of it is gone for good
        price = price * int(sheet.read(f"charges.{gear.id}")) // (gear.charges.count * item.count)
    return max(min(sheet.whole(sheet.system.goods.sells_for, {"amount": price}), price), 0)


def equip(referee: Referee, command: Equip) -> None:
    who, sheet = command.who, referee.able(command.who)
    (gear,) = _carried(sheet, {command.gear: 1})
    held = sheet.actor.gear[gear.id]
    after = _one_more_or_less(sheet, gear, command.on) if tracks.is_slotted(sheet) else held.but(equipped=command.on)
    if after == held:
        raise Refused("no_change", f"{gear.name} is already {'equipped' if command.on else 'put away'}")
    spend_main_action(referee, who)
    referee.open("gear", f"{'Equips' if command.on else 'Puts away'} {gear.name}", who, subject=gear.id)
    carried = {**sheet.actor.gear, gear.id: after}
    for other in tracks.in_the_way(sheet, gear.id) if command.on else ():
        carried[other] = carried[other].but(equipped=False)
        referee.note(Told(voice="note", text=f"{referee.world.item[other].name} is put away."))
    referee.change_actor(who, gear=carried)
    for value in referee.system.values:
        before, after = sheet.read(value.id), referee.sheet(who).read(value.id)
        if value.shown and before != after:
            referee.note(Told(voice="note", text=f"{value.name}: {before} → {after}."))
    fit_tracks(referee, who)


def _one_more_or_less(sheet: Sheet, gear: Gear, more: bool) -> Item:
    held = sheet.actor.gear[gear.id]
    worn = (held.count - held.spare) * held.equipped
    if more and worn < held.count and not tracks.has_room(sheet, gear.id):
        free = max(sheet.read("burden.most_slots") - sheet.read("burden.slots"), 0)
        raise Refused(
            "no_room", f"{gear.name} takes {gear.slots} of their slots, and {free} {'is' if free == 1 else 'are'} free"
        )
    worn = min(max(worn + (1 if more else -1), 0), held.count)
    return held.but(equipped=worn > 0, spare=held.count - worn if worn else 0)


def trade(referee: Referee, command: Trade) -> None:
    who, sheet, money = command.who, referee.able(command.who), referee.system.goods.money
    on_sale, owed = {gear.id: gear for gear in wares(referee)}, 0
    if not on_sale or money is None:
        raise Refused("no_market", "nobody here buys or sells")
    if not (command.buys or command.sells):
        raise Refused("nothing_named", "say what to buy or sell")
    for name, count in command.buys.items():
        if name not in on_sale:
            known = referee.world.item.get(name)
            raise Refused("not_on_sale", f"{known.name if known else f'“{name}”'} is not on sale here")
        owed += (on_sale[name].price or 0) * count
    for gear in _carried(sheet, command.sells):
        if (price := selling_price(sheet, gear)) is None:
            raise Refused("not_on_sale", f"{gear.name} has no price")
        owed -= price * command.sells[gear.id]
    _check_purse(sheet, owed)
    title = "Trade" if command.buys and command.sells else "Purchase" if command.buys else "Sale"
    referee.open("gear", title, who, subject="trade")
    for name, count in (*((name, -count) for name, count in command.sells.items()), *command.buys.items()):
        tracks.count_item(referee, who, name, count)
    tracks.move(referee, who, money, "-" if owed > 0 else "+", abs(owed))


def hand(referee: Referee, command: Hand) -> None:
    who, to, sheet, money = command.who, command.to, referee.able(command.who), referee.system.goods.money
    if to is not None and (to == who or to not in referee.heroes()):
        raise Refused("no_such_actor", "things can be handed only to another hero who is here")
    keepsakes = [name for name in command.gear if name in sheet.actor.keepsakes and name not in sheet.actor.gear]
    given = _carried(sheet, {name: count for name, count in command.gear.items() if name not in keepsakes})
    if not (command.gear or command.money):
        raise Refused("nothing_named", "say what to hand over")
    _check_purse(sheet, command.money)
    if to is not None:
        spend_main_action(referee, who)
    referee.open("gear", f"To {referee.sheet(to).actor.name}" if to else "Left behind", who, subject="hand")
    for gear in given:
        count, drained = command.gear[gear.id], sheet.actor.gear[gear.id].drained
        tracks.count_item(referee, who, gear.id, -count)
        if to is not None:
            tracks.count_item(referee, to, gear.id, count)
            theirs = referee.state.actors[to].gear
            drained = theirs[gear.id].drained + min(drained, count * (gear.charges.count if gear.charges else 0))
            referee.change_actor(to, gear={**theirs, gear.id: theirs[gear.id].but(drained=drained)})
    for name in keepsakes:
        keep(referee, who, name, kept=False)
        if to is not None:
            keep(referee, to, name, kept=True)
    if money is not None:
        tracks.move(referee, who, money, "-", command.money)
        if to is not None:
            tracks.move(referee, to, money, "+", command.money)


def keep(referee: Referee, who: str, name: str, *, kept: bool) -> None:
    actor = referee.state.actors[who]
    others = tuple(each for each in actor.keepsakes if each != name)
    if kept and len(others) >= MAX_KEEPSAKES:
        raise Refused("over_limit", f"{actor.name} already carries {MAX_KEEPSAKES} odds and ends")
    referee.change_actor(who, keepsakes=(*others, name) if kept else others)
    referee.note(ItemMoved(who=referee.sheet(who).who, gear="", name=name, change=1 if kept else -1))


def _carried(sheet: Sheet, wanted: Mapping[str, int]) -> list[Gear]:
    for name, count in wanted.items():
        gear, held = sheet.world.item.get(name), sheet.read(f"carries.{name}") if name in sheet.actor.gear else 0
        if held < count:
            what = gear.name if gear else f"“{name}”"
            raise Refused("not_carried", f"{sheet.actor.name} carries {f'only {held} ×' if held else 'no'} {what}")
    return [sheet.world.item[name] for name in wanted]


def _check_purse(sheet: Sheet, owed: int) -> None:
    system = sheet.system
    purse = sheet.actor.tracks.get(system.goods.money or "", 0)
    if owed > purse:
        raise Refused(
            "cannot_pay", f"not enough money ({money_text(system, owed)} needed, {money_text(system, purse)} left)"
        )
