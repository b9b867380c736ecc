"""What an entry is, in a few words, for a list."""

from textwrap import shorten
from typing import Any

from ...engine import World
from ...engine.field.encounters import creature_account
from ...engine.rehearsal import Scenario
from ...engine.rules.adventure import Adventure, Scene
from ...engine.rules.cast import Character, Creature, Gear
from ...engine.rules.checking import Check, CountRoll, HighestRoll, SumRoll
from ...engine.rules.system import Rest, Stat, Tier, Track
from ...engine.rules.telling import Lore
from ...engine.words.formulas import written
from ...engine.words.plain import capital, in_coins, spaced


def line_of(world: World, entry: Any) -> str:
    prose = next((text for key in ("description", "text", "when") if (text := getattr(entry, key, ""))), "")
    parts = [*filter(None, _facts(world, entry)), *filter(None, [prose])]
    return capital(shorten(" · ".join(parts)[:400], 140, placeholder="…"))


def _facts(world: World, entry: Any) -> list[str | None]:
    system = world.system
    match entry:
        case Stat():
            return [f"{written(world, entry.value)} unless set", "locked" * entry.fixed]
        case Track():
            return [entry.max and f"up to {written(world, entry.max)}", f"starts {entry.starts}"]
        case SumRoll():
            return [f"{entry.dice.text} plus the check's number"]
        case HighestRoll():
            return [f"a pool of d{entry.sides}, of which the highest counts"]
        case CountRoll():
            return ["a pool, in which each die that meets the difficulty is a success"]
        case Check():
            above = [system.check[name].name for name in reversed(system.forest.above.get(entry.id, ()))]
            return [" › ".join(above), entry.stat and system.stat[entry.stat].name]
        case Rest():
            return [entry.time]
        case Tier():
            return [f"from {system.growth.level_word.lower()} {entry.level}"]
        case Gear():
            coins = [(coin.name, coin.value) for coin in system.goods.coins]
            damage = entry.weapon and f"{entry.weapon.damage.text} {spaced(entry.weapon.type or '')}".strip()
            return [damage, None if entry.price is None else in_coins(entry.price, coins)]
        case Creature():
            health = system.health and system.track[system.health.track]
            most = f"{entry.max[health.id]} {health.name}" if health and health.id in entry.max else None
            ledger = system.growth.ledger
            budget = ledger and f"{creature_account(world, entry.id).budget} {ledger.short}"
            return [budget, most, ", ".join(map(spaced, entry.tags))]
        case Character():
            return [
                entry.creature and world.creature[entry.creature].name,
                entry.hero_class and f"{world.hero_class[entry.hero_class].name} {entry.level}",
            ]
        case Adventure():
            return [_count(len(entry.scenes), "scene")]
        case Scene():
            return ["an ending" if entry.ending else _count(len(entry.exits), "exit"), "safe" * entry.safe]
        case Lore():
            return ["always known" * entry.always, "secret" * entry.secret]
        case Scenario():
            return [_count(len(entry.steps), "step")]
        case _:
            return []


def _count(number: int, what: str) -> str:
    return f"{number} {what}{'s' * (number != 1)}"
