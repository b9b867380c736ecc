"""Buying, selling, wearing and growing: actions on the sheet, in words and from words. They need no judge."""

import re
from collections.abc import Mapping

from ...engine.goods.trade import wares
from ...engine.rules.base import Named
from ...engine.sheet.situation import Situation
from ...engine.words.formulas import label
from ...engine.words.money import money_text
from ...engine.words.names import counted, described, hinted, telling_words
from ...engine.words.plain import article, capital, listed
from ..actions import (
    AdvanceAction,
    Asking,
    Choice,
    EquipAction,
    HandAction,
    ImproveAction,
    InvokeAction,
    LearnAction,
    LevelUpAction,
    Read,
    RegrainAction,
    RespendAction,
    SheetAction,
    SpiritsAction,
    TradeAction,
)
from .moment import Moment

_OPENING = r"(?:i(?:['’]ll| want to|['’]d like to)? |/)?"
_ERRAND = re.compile(
    rf"{_OPENING}(?P<verb>buy|sell|equip|put on|wear|unequip|take off|put away) (?P<what>[^.?!]+?)"
    r"(?: (?:to|from) [\w ]{1,30})?[.!]?",
    re.IGNORECASE,
)
_LEVEL_UP = re.compile(rf"{_OPENING}level up[.!]?", re.IGNORECASE)
MAX_CHOICES = 8


def read_errand(moment: Moment, line: str) -> Read | None:
    """Only a line that is nothing but the verb and an item's name. Anything more is for the judge."""
    if _LEVEL_UP.fullmatch(line.strip()):
        return Read(actions=(LevelUpAction(),))
    found, items = _ERRAND.fullmatch(line.strip()), moment.situation.world.item
    if found is None:
        return None
    verb, (count, what), is_command = found["verb"].lower(), counted(found["what"]), line.startswith("/")
    # With no market, an offer to buy is for the story. One to sell is refused, lest it be read as using the thing.
    if verb == "buy" and not (is_command or wares(moment.situation)):
        return None
    at_hand = wares(moment.situation) if verb == "buy" else [items[name] for name in moment.sheet.actor.gear]
    meant = hinted(what, at_hand) or [gear for gear in at_hand if telling_words(what) in map(telling_words, gear.tags)]
    if not meant and (verb == "buy" or is_command) and (gear := described(what, items.values())):
        meant = [gear]

    def errand(gear: str) -> SheetAction:
        if verb in ("buy", "sell"):
            return TradeAction(buys={gear: count}) if verb == "buy" else TradeAction(sells={gear: count})
        return EquipAction(gear=gear, on=verb in ("equip", "put on", "wear"))

    if len(meant) > 1:
        choices = (Choice(label=gear.name, actions=(errand(gear.id),)) for gear in meant[:MAX_CHOICES])
        return Read(asking=Asking(prompt="Which one?", likely=tuple(choices)))
    return Read(actions=(errand(meant[0].id),)) if meant else None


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
        case AdvanceAction():
            return f"Advance {label(world, action.subject)}"
        case InvokeAction():
            return f"Invoke the {label(world, action.spirit)}"
        case SpiritsAction():
            return f"Write a {world.system.spirits.name if world.system.spirits else 'Spirit'}"
        case RegrainAction():
            return "Change the grain"
        case RespendAction():
            return f"Spend the refund in {label(world, action.tree)}"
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
