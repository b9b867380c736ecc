"""Buying, selling, wearing and growing: actions on the sheet, in words and from words. They need no judge."""

import re
from collections.abc import Mapping

from ...engine.goods.trade import money_text, wares
from ...engine.rules.base import Named
from ...engine.sheet.situation import Situation
from ...engine.words.formulas import label
from ...engine.words.names import called
from ...engine.words.plain import article, capital, listed
from ..actions import EquipAction, HandAction, ImproveAction, LearnAction, LevelUpAction, SheetAction, TradeAction
from .moment import Moment

_ERRAND = re.compile(
    r"(?:i(?:['’]ll)? |/)?(?P<verb>buy|sell|equip|put on|wear|unequip|take off|put away) "
    r"(?:(?P<count>[1-9]\d{0,2}) )?(?:my )?(?P<what>[^.?!]+)[.!]?",
    re.IGNORECASE,
)


def read_errand(moment: Moment, line: str) -> SheetAction | None:
    """Only a line that is nothing but the verb and an item's name. Anything more is for the judge."""
    found, items = _ERRAND.fullmatch(line.strip()), moment.situation.world.item
    if found is None:
        return None
    verb, count = found["verb"].lower(), int(found["count"] or 1)
    if verb in ("buy", "sell") and not (line.startswith("/") or wares(moment.situation)):
        return None
    carried = map(items.__getitem__, moment.sheet.actor.gear)
    gear = called(found["what"], items.values() if verb == "buy" or line.startswith("/") else carried)
    if gear is None:
        return None
    if verb in ("buy", "sell"):
        return TradeAction(buys={gear.id: count}) if verb == "buy" else TradeAction(sells={gear.id: count})
    return EquipAction(gear=gear.id, on=verb in ("equip", "put on", "wear"))


def sheet_label(situation: Situation, action: SheetAction) -> str:
    world = situation.world

    def name(thing: Named | None, otherwise: str | None) -> str:
        return thing.name if thing else otherwise or ""

    def things(basket: Mapping[str, int]) -> list[str]:
        return [name(world.item.get(gear), gear) + f" × {count}" * (count > 1) for gear, count in basket.items()]

    match action:
        case LearnAction():
            return f"Learn {name(world.ability.get(action.ability), action.ability)}"
        case ImproveAction():
            return f"Improve {label(world, action.subject)}"
        case LevelUpAction():
            chosen = name(world.hero_class.get(action.hero_class or ""), action.hero_class)
            level = situation.system.growth.level_word.lower()
            return f"Take the next {level}{f' as {article(chosen)}' if chosen else ''}"
        case EquipAction():
            return f"{'Equip' if action.on else 'Put away'} {name(world.item.get(action.gear), action.gear)}"
        case TradeAction():
            deals = (("sell", action.sells), ("buy", action.buys))
            return capital(", and ".join(f"{verb} {listed(things(each))}" for verb, each in deals if each)) or "Trade"
        case HandAction():
            given = listed([*things(action.gear), *[money_text(situation.system, action.money)] * bool(action.money)])
            friend = situation.state.actors.get(action.to or "")
            return f"Give {given} to {friend.name if friend else action.to}" if action.to else f"Leave {given} behind"
