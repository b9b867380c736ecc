"""How a model judge says that an action is shaped: in words, each of which needs some footing in the line."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...engine.abilities.augments import augments_of
from ..views.shaping import has_shapes
from .builtin import wording
from .calls import choice
from .moment import Moment
from .prompts import render
from .shaping import FULL, Wishes, split

_INTENSITIES = {"none": 0, "once": 1, "double": 2, "triple": 3, "utmost": FULL}
_FACTORS = {"usual": 1, "longer": 2, "much_longer": 4, "longest": FULL}
_RANKS = {"in_full": None, "first": 1, "second": 2, "third": 3, "fourth": 4}
_SLOWLY = "time slow slowly careful carefully patient patiently long longer thorough thoroughly hurry rush painstaking"
_LESS = "less lesser weak weaker weakest gentle gently small smaller little back low lower lowest only just light half"


def fields(moment: Moment) -> dict[str, Any]:
    """Those that this hero has any use for."""
    sheet, system, found = moment.sheet, moment.situation.system, dict[str, Any]()
    if not has_shapes(sheet):
        return found
    known = {sheet.world.ability[name].id: rank for name, rank in sheet.actor.knows.items()}
    if moment.scene.fight is None and any(roll.doublings for roll in system.rolls):
        found["time"] = choice(_FACTORS, render("judge", "time"))
    if system.powers.lower_ranks and max(known.values(), default=0) > 1:
        found["rank"] = choice(_RANKS, render("judge", "rank", system=system))
    if any(sheet.world.ability[name].boost for name in known):
        found["boost"] = choice(("usual", "left_out"), render("judge", "boost", system=system))
    for ability in augments_of(sheet):
        found[f"augment_{ability.id}"] = choice(_INTENSITIES, render("judge", "augment", ability=ability))
    return found


def wishes_in(moment: Moment, line: str, found: Mapping[str, Any]) -> Wishes:
    """What the line says outright goes first. Small models fill in every field, and a guess must cost nothing."""
    (left, wishes), powers = split(moment, line), moment.situation.system.powers
    said = wording.stems(left)
    if wishes.factor == 1 and said & wording.stems(_SLOWLY):
        wishes = replace(wishes, factor=_FACTORS.get(found.get("time", ""), 1))
    if said & wording.stems(f"{_LESS} {powers.rank_word} {powers.boost_word}"):
        rank = _RANKS.get(found.get("rank", ""))
        own = moment.sheet.actor.knows.get(found["action"], 1)
        rank = wishes.rank or (rank if rank and rank < own else None)
        wishes = replace(wishes, rank=rank, boost=wishes.boost and found.get("boost") != "left_out")
    used = moment.sheet.ability(found["action"])
    said -= wording.stems(f"{used.name} {used.when}") if used else set[str]()
    more = {
        ability.id: times
        for ability in augments_of(moment.sheet)
        if (times := _INTENSITIES.get(found.get(f"augment_{ability.id}", ""))) and said & wording.stems(ability.when)
    }
    return replace(wishes, augments={**more, **wishes.augments})
