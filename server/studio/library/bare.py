"""A world's rules, with as little of its catalog as they can do with."""

from ....engine.audit import Problem
from ....engine.words.plain import slug
from ..documents import Json
from ..editions import Edition
from .parcel import PARTS, Key, Stock

_KEPT = ("classes", "peoples", "cards")
_PARTS_FOR = {  # by what the audit says is missing, or the family of an `@name`
    **dict.fromkeys(("creature", "is"), ("bestiary",)),
    **dict.fromkeys(("condition", "since", "immune", "strength"), ("conditions",)),
    **dict.fromkeys(("ability", "has", "rank", "kind of ability", "group of abilities"), ("abilities",)),
    **dict.fromkeys(("gear", "weapon", "wears", "trained", "check or gear", "gear or tag"), ("gear",)),
}


def bare_document(source: Edition) -> Json:
    """Its system, classes, peoples and cards, and what the audit then misses. Ready heroes know only what is left."""
    stock = Stock(source)
    entries = stock.entries
    kept = {key for key in entries if key[0] in _KEPT}
    rest = {key: value for key, value in source.document.items() if key not in ("adventures", "lore", "scenarios")}
    heroes: list[Json] = rest.pop("heroes", [])
    held = {"gear": "gear", "packed": "gear", "mirrored": "abilities"}
    held |= {"knows": "abilities"} if source.world.system.growth.ledger else {}  # there a build has its requirements
    kept |= {(part, name) for hero in heroes for key, part in held.items() for name in hero.get(key, ())} & set(entries)
    while True:
        document = rest | {part: [e for key, e in entries.items() if key in kept and key[0] == part] for part in PARTS}
        edition = Edition(document, source)
        missed = {(problem.word, problem.what): problem for problem in edition.problems}.values()
        found = {key for problem in missed if (key := _supplier(source, stock, problem))} - kept
        if not found:
            break
        kept |= found
    world = edition.world
    return document | {
        "heroes": [
            hero
            | {"knows": [name for name in hero.get("knows", ()) if name in world.ability]}
            | {"gear": [name for name in hero.get("gear", ()) if name in world.item]}
            | ({"locks": {k: v for k, v in hero["locks"].items() if k in world.ability}} if "locks" in hero else {})
            for hero in heroes
            if not hero.get("creature") or hero["creature"] in world.creature
        ]
    }


def _supplier(source: Edition, stock: Stock, problem: Problem) -> Key | None:
    """The entry with that id, or else the smallest that has the word as a tag, a kind or a flag."""
    *families, word = problem.word.removeprefix("@").split(".")
    what = families[-1] if families else problem.what
    parts = _PARTS_FOR.get(what, ("conditions",) if "“gained”" in what or "“lost”" in what else PARTS)
    if named := next(((part, word) for part in parts if (part, word) in stock.entries), None):
        return named
    if (carrier := source.world.item.get(word)) and carrier.lends:
        return "abilities", carrier.lends
    if what == "flag":
        return next((key for key, entry in stock.entries.items() if f"'flag': '{word}'" in str(entry)), None)
    return next((key for key in stock.bearers.get(slug(word), ()) if key[0] in parts), None)
