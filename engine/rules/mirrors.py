"""The reverse of a rule, which someone can take on as a drawback."""

from typing import Any

from ..formula import Formula
from .effects import Mod, Traits

_EDGES = {"advantage": "disadvantage", "disadvantage": "advantage"}


def why_no_mirror(traits: Traits) -> str | None:
    if traits.cards or traits.immune or traits.immune_conditions:
        return "rule cards and immunities have no opposite"
    if any(mod.reroll for mod in traits.mods):
        return "a reroll has no opposite"
    if any(mod.fixed or mod.base or mod.trains or (mod.edge and mod.edge not in _EDGES) for mod in traits.mods):
        return "setting a number, training, and any edge but advantage have no opposite"
    return None


def mirror_of(traits: Traits) -> Traits:
    swapped = {"resists": traits.fears, "fears": traits.resists, "permits": traits.revokes, "revokes": traits.permits}
    return Traits.model_validate({"mods": tuple(map(_reversed, traits.mods)), **swapped})


def _reversed(mod: Mod) -> Mod:
    changes: dict[str, Any] = {"times": mod.over, "over": mod.times, "least": mod.most, "most": mod.least}
    changes |= {"add": mod.add and Formula.of(f"-({mod.add})"), "edge": _EDGES.get(mod.edge or ""), "stack": None}
    return mod.model_copy(update=changes)
