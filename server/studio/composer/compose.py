"""From choices to a whole world: its rules, a starter catalog, a short adventure and scenarios."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from ....engine.audit.system import RESERVED_NAMES
from ....engine.words.plain import capital, listed
from ..documents import Json, free_id
from .blocks import block, filled
from .choices import REFILLS, Choices, HealthChoice, TrackChoice
from .knacks import purposes, share_out

USUAL_HEALTH = HealthChoice().size  # the blocks' dice and amounts are written for this
_SIDES = (2, 3, 4, 6, 8, 10, 12, 20)


def compose(choices: Choices) -> Json:
    """The same choices always give the same document, and it has no problems."""
    stat_ids, track_ids = _ids(choices)
    shares = share_out(choices.stats)
    values: Json = {
        **block("rolls")[choices.roll],
        **_amounts(choices.health.size),
        **{knack: stat_ids[place] for knack, place in shares.items()},
        "world": free_id(choices.name, (), "-", "world"),
        "by_pool": choices.fights == "pool",
    }
    values |= _rolling(choices, values)
    values |= _stats(choices, stat_ids, shares, values)
    values |= _tracks(choices, track_ids, values)
    values |= _powers(choices, track_ids, values)
    values |= _fighting(choices, values)
    parts = ("system", "conditions", "cards", "abilities", "gear", "adventures", "scenarios")
    return {
        "id": values["world"],
        "name": choices.name,
        "description": choices.premise,
        "setting": choices.premise,
        **{part: filled(block(part), values) for part in parts},
        "bestiary": [_creature(each, values) for each in filled(block("bestiary"), values)],
        "heroes": [_hero(each, stat_ids, values) for each in filled(block("heroes"), values)],
    }


def one_power(choices: Choices) -> str:
    """“Rites” gives “Rite”, and “Sorceries” “Sorcery”."""
    called = choices.powers
    if called.endswith("ies"):
        called = f"{called[:-3]}y"
    elif called.endswith(("sses", "xes", "ches", "shes")):
        called = called[:-2]
    elif len(called) > 3 and called.endswith("s") and not called.endswith(("ss", "us", "is")):
        called = called[:-1].strip()
    return choices.power or capital(called)


def price(paying: TrackChoice | HealthChoice) -> int:
    """Of an ordinary power: a full track pays for about three, and health for twice that."""
    return max(round(paying.size / (3 if isinstance(paying, TrackChoice) else 6) - 0.2), 1)


def _ids(choices: Choices) -> tuple[list[str], list[str]]:
    """Stats, values, tracks and checks share the names that a formula reads, so “Level” is `level_stat`."""
    entries = (entry for key in ("values", "tracks", "checks") for entry in block("system")[key])
    ours = {*RESERVED_NAMES, *(entry["id"] for entry in entries if not isinstance(entry, str))}
    taken = set(ours)

    def claim(name: str, what: str) -> str:
        wanted = free_id(name, (), fallback=what)
        is_ours = wanted in ours or wanted.endswith(("_save", "_dice"))
        found = free_id(f"{wanted[:40]} {what * is_ours}", taken)
        taken.update((found, f"{found}_save", f"{found}_dice"))
        return found

    return [claim(each.name, "stat") for each in choices.stats], [claim(each.name, "track") for each in choices.tracks]


def _amounts(health: int) -> Json:
    """Damage and health in step with the size of the health track: `d6` is 1d6 at 12, and 2d8 at 30."""
    scale = health / USUAL_HEALTH
    count = math.ceil(scale / 1.5)
    sides = {die: min(_SIDES, key=lambda n: abs(count * (n + 1) - scale * (die + 1))) for die in _SIDES}
    return {
        "count": count,
        "twice": 2 * count,
        **{f"sides{die}": scaled for die, scaled in sides.items()},
        **{f"d{die}": f"{count}d{scaled}" for die, scaled in sides.items()},
        **{f"hp{amount}": max(round(amount * scale), 1) for amount in range(1, 2 * USUAL_HEALTH + 1)},
    }


def _rolling(choices: Choices, values: Json) -> Json:
    """Only a check can be passed at a cost: an attack hits or misses, and a save holds or fails."""
    meets, clean = values.get("meets", "@total >= @against"), values["clean"]
    extremes = {"critical": values["critical"], "fumble": values["fumble"]}

    def roll(name: str, bands: Json, **words: str) -> Json:
        listing = [{"outcome": outcome, "needs": needs} for outcome, needs in bands.items() if needs]
        return {"id": name, **values["throw"], "bands": listing, "words": words}

    check = {**extremes, "success": clean or meets, "partial": clean and meets}
    attack = roll("attack", {**extremes, "success": meets}, success="Hit", failure="Miss", critical="Critical hit")
    return {
        "rolls": [
            roll("check", check, **({"partial": "Success at a cost"} if clean else {})),
            {**attack, "criticalDice": 2},
            roll("save", {"success": meets}, success="Saved", failure="Failed"),
            *[{"id": "successes", "method": "count", "sides": 6}] * values["by_pool"],
        ],
        "roll_rule": values["rule"],
        "worst_outcome": "fumble" if values["fumble"] or "fumble" in values["throw"] else "failure",
        "array": sorted(values["array"][: len(choices.stats)], reverse=True),
        "best_stat": values["array"][0],
    }


def _gathered(name: str, rows: Iterable[Json], values: Json) -> Json:
    """A block filled in once for each row, with each of its keys as a list."""
    found: defaultdict[str, list[Any]] = defaultdict(list, {key: [] for key in block(name)})
    for row in rows:
        for key, piece in filled(block(name), values | row).items():
            found[key].append(piece)
    return dict(found)


def _stats(choices: Choices, ids: Sequence[str], shares: dict[str, int], values: Json) -> Json:
    def either(*knacks: str) -> str:
        return listed(list(dict.fromkeys(choices.stats[shares[knack]].name for knack in knacks)), "or")

    rows = ({"id": name, "name": stat.name} for name, stat in zip(ids, choices.stats, strict=True))
    return {
        **_gathered("stat", rows, values),
        "stat_ids": list(ids),
        "dice_ids": [f"{name}_dice" for name in ids],
        "purposes": dict(zip(ids, purposes(choices.stats), strict=True)),
        "force_or_speed": either("force", "speed"),
        "speed_or_senses": either("speed", "senses"),
    }


def _tracks(choices: Choices, ids: Sequence[str], values: Json) -> Json:
    def row(name: str, track: TrackChoice) -> Json:
        marked = track.kind == "marked"
        return {
            "id": name,
            "name": track.name,
            "size": track.size,
            "marked": marked,
            "wears_out": not marked and track is not choices.paying,
            "starts": "empty" if marked else "full",
            "op": "+" if marked else "-",
            "fresh": 0 if marked else f"@max.{name}",
            "bit": max(track.size // 6, 1),
            **{f"by_{when}": REFILLS.index(track.refill) <= place for place, when in enumerate(REFILLS)},
        }

    others = (f"{name}_toll" for name, track in zip(ids, choices.tracks, strict=True) if track is not choices.paying)
    return {
        **_gathered("track", map(row, ids, choices.tracks), values),
        "toll": next(others, "setback"),
        "health": choices.health.name,
        "health_size": choices.health.size,
    }


def _powers(choices: Choices, ids: Sequence[str], values: Json) -> Json:
    """With no track that pays, each has uses, and an improvised one is paid for in health."""
    paying, source = choices.paying, choices.paying or choices.health
    track = next((name for name, each in zip(ids, choices.tracks, strict=True) if each is paying), "hp")
    op, amount = "+" if isinstance(paying, TrackChoice) and paying.kind == "marked" else "-", price(source)

    def cost(times: int) -> list[Json]:
        return [{"track": track, "op": op, "amount": min(times * amount, source.size)}] if paying else []

    uses, may_heal = {"count": 2, "per": "rest"}, track != "hp"  # or health would buy more health
    left = amount % source.size if op == "+" else source.size - amount
    return {
        "powers": choices.powers,
        "power": one_power(choices),
        "cost": cost(1),
        "great_cost": cost(2),
        "uses": None if paying else uses,
        "may_heal": may_heal,
        "healing_cost": cost(1) if may_heal else [],
        "healing_uses": None if may_heal and op == "-" else uses,
        "loose": choices.loose,
        "strict": not choices.loose,
        "loose_track": track,
        "loose_op": op,
        "loose_cost": "@scale" if amount == 1 else f"{amount} * @scale",
        "paid_track": track,
        "left_after_paying": left if paying else source.size,
    }


def _fighting(choices: Choices, values: Json) -> Json:
    by_turns, by_risks = choices.fights == "initiative", choices.fights == "consequences"
    return {
        **filled(block("fights")[choices.fights], values),
        "rhythm": choices.fights,
        "initiative": by_turns,
        "consequences": by_risks,
        "foes_roll": not by_risks,
        "by_die": not by_turns,
        "turn_order": f"{values['order']} + @{values['speed']}" if by_turns else None,
        "quick": "bonus" if by_turns else None,
        "fight_rolls": ["strike", "shoot"] if by_risks else [],
        "fight_risk": "blow" if by_risks else None,
        "enforcer_die": values[f"sides{values['bite']}" if by_risks else "sides6"],
    }


def _creature(row: Json, values: Json) -> Json:
    return filled(block("creature"), values | row | {"blow_die": row["die"] if values["by_die"] else None})


def _hero(hero: Json, ids: Sequence[str], values: Json) -> Json:
    """Its block lists knacks, and the best numbers go to the stats that have the first of them."""
    order = dict.fromkeys((*(values[knack] for knack in hero["stats"]), *ids))
    return {**hero, "stats": dict(zip(order, values["array"], strict=True))}
