"""Which stat does what. The starter world needs someone to be strong, quick, sharp and so on, whatever it is called."""

import re
from collections import Counter
from collections.abc import Sequence

from .blocks import block
from .choices import StatChoice


def _fit(stat: StatChoice, knack: str) -> int:
    """What it is said to be for counts for more than its name."""
    known = block("knacks")[knack]
    named = set(re.findall(r"\w+", stat.name.casefold()))
    by_name = 2 * bool(named & {*known["names"].split()}) or bool(named & {*known["near"].split()})
    said = re.findall(r"\w+", stat.when.casefold())
    return by_name + 3 * sum(word.startswith(tuple(known["stems"].split())) for word in said)


def share_out(stats: Sequence[StatChoice]) -> dict[str, int]:
    """The place of the stat for each knack. One that no stat suggests goes to an idle stat, or else with its kin."""
    places, knacks = range(len(stats)), block("knacks")
    best = {knack: max(places, key=lambda place: _fit(stats[place], knack)) for knack in knacks}
    found = {knack: place for knack, place in best.items() if _fit(stats[place], knack)}
    for knack in (each for each in knacks if each not in found):
        load = Counter(found.values())
        idle = (place for place in places if not load[place] and not is_known(stats[place]))
        kin = [found[other] for other in knacks[knack]["kin"] if other in found]
        found[knack] = next(idle, min(kin or places, key=load.__getitem__))
    return {knack: found[knack] for knack in knacks}


def is_known(stat: StatChoice) -> bool:
    return any(_fit(stat, knack) for knack in block("knacks"))


def purposes(stats: Sequence[StatChoice]) -> list[str]:
    """What each is rolled for, as the judge reads it."""
    shares, knacks = share_out(stats), block("knacks")

    def written(place: int, stat: StatChoice) -> str:
        own = [knack for knack in knacks if shares[knack] == place] or [k for k in knacks if _fit(stat, k)]
        own.sort(key=lambda knack: -_fit(stat, knack))
        return "; ".join(knacks[knack]["when"] for knack in own).capitalize() or f"Anything that takes {stat.name}"

    return [stat.when or written(place, stat) for place, stat in enumerate(stats)]
