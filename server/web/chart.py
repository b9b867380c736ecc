"""Where things go in the drawing of a draft beside its peers. Across, all is in percent, so it fits any width."""

import math
from collections import defaultdict
from typing import NamedTuple

from ...engine.appraisal import Appraisal, Weighed

MAX_BARS, MAX_TICKS = 60, 7


class Bar(NamedTuple):
    x: float
    width: float
    height: float  # of its row's, from 0 to 1
    is_nothing: bool


class Row(NamedTuple):
    weighed: Weighed
    is_draft: bool
    bars: list[Bar]
    mean: float  # across
    nothing: float  # the chance that it does none
    worth: float  # across


class Chart(NamedTuple):
    rows: list[Row]
    ticks: list[tuple[float, int]]  # none, if the draft has no dice to draw


def chart(appraisal: Appraisal) -> Chart | None:
    """The rows share their scale across. Each is as tall as its likeliest result, which keeps a wide one readable."""
    if appraisal.draft is None:
        return None
    everyone = (appraisal.draft, *appraisal.peers)
    spreads = [each.spread for each in everyone if each.spread]
    top = max(math.ceil(max((spread.most for spread in spreads), default=0)), 1)
    step = math.ceil(top / MAX_BARS)  # the results in one bar; nothing has a bar to itself
    width, best = 100 / (math.ceil(top / step) + 1), max(each.worth for each in everyone)

    def across(result: float) -> float:
        return round(((result + (step - 1) / 2 * (result > 0)) / step + 0.5) * width, 2)

    def row(each: Weighed) -> Row:
        chances: defaultdict[int, float] = defaultdict(float)
        for result, chance in each.spread.chances if each.spread else ():
            chances[max(math.ceil(result / step), 0)] += chance
        tallest = max((chance for place, chance in chances.items() if place), default=1) or 1
        bars = [
            Bar(round((place + 0.08) * width, 2), round(width * 0.84, 2), min(chance / tallest, 1), place == 0)
            for place, chance in chances.items()
        ]
        worth = round(100 * max(each.worth, 0) / best, 1) if best > 0 else 0
        return Row(
            each, each is appraisal.draft, bars, across(each.spread.mean if each.spread else 0), chances[0], worth
        )

    every = next(n * 10**power for power in range(12) for n in (1, 2, 5) if top / (n * 10**power) < MAX_TICKS)
    ticks = [(across(result), result) for result in range(0, top + 1, every)] if appraisal.draft.spread else []
    return Chart([row(each) for each in everyone], ticks)
