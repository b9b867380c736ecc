"""How long a condition lasts, and how often a card plays."""

import math
from collections.abc import Mapping

from ..rules.base import DAY, Happening
from ..rules.cast import Condition
from ..rules.effects import Card, GiveCondition
from ..rules.system import System
from ..rules.world import World
from .worth import FOR_GOOD, ROUNDS, SOMETIMES, rounds_that_count

# How often each comes to one fighter in a round. What is left out comes once in a fight at most.
_IN_A_ROUND: dict[Happening, float] = {
    "turn_start": 1, "turn_end": 1, "use": 0.7, "check": 1, "attack": 1, "attacked": 0.7,
    "hit": 0.7, "struck": 0.5, "damaged": 0.5, "save": 0.4,
}  # fmt: skip


def plays(card: Card) -> float:
    """In each round, or 0 for one that plays once."""
    return 0 if card.once else _IN_A_ROUND.get(card.on, 0)


def lasts(world: World, effect: GiveCondition, times: int, stays: float, *, held: bool) -> float:
    """In rounds that count. `stays` is the chance that a save against it fails."""
    system, round_seconds = world.system, world.system.clock.round_seconds
    limits = [times * system.seconds(effect.duration) / round_seconds if effect.duration else math.inf]
    cures = ((card.on, each) for card in world.cards for each in card.effects if each.kind == "cure")
    for happening in (*effect.until, *(on for on, cure in cures if effect.condition in cure.conditions)):
        if happening == "check" and system.fights.rhythm != "consequences":
            limits.append(3 * ROUNDS)  # there, a fight can go by without one
        elif happening in _IN_A_ROUND:
            limits.append(1 / _IN_A_ROUND[happening])
        elif happening in ("fight_end", "enter"):
            limits.append(3 * ROUNDS)
        elif happening in ("rest", "dawn"):
            limits.append(DAY / 3 / round_seconds)
    rounds = min(limits)
    if effect.repeat_save and stays < 1 and system.fights.rhythm != "consequences":
        rounds = (1 - stays ** min(rounds, FOR_GOOD)) / (1 - stays)
    rounds = max(rounds_that_count(rounds), 1)
    return 1 + (rounds - 1) * (SOMETIMES if held else 1)


def outlasts_a_day(system: System, effect: GiveCondition, times: int) -> bool:
    """Then its cost is paid back before it ends, and it is as good as always on."""
    ends_soon = any(each in _IN_A_ROUND or each in ("fight_end", "enter", "rest", "dawn") for each in effect.until)
    return not ends_soon and (effect.duration is None or times * system.seconds(effect.duration) > DAY)


def included(conditions: Mapping[str, Condition], condition: Condition) -> list[Condition]:
    """It, and all that come with it."""
    names = [condition.id]
    for name in names:  # it grows as it is read
        names += (each for each in conditions[name].includes if each not in names)
    return [conditions[name] for name in names]


def is_only_words(condition: Condition) -> bool:
    """Whether code does nothing with it, which leaves its meaning to the storyteller."""
    words = {"id", "name", "description", "being", "familiar", "again"}
    return not condition.model_dump(exclude=words, exclude_defaults=True)
