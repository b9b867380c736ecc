"""Drafts that feed themselves, or that give without end."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..rules.ability import Ability
from ..rules.effects import Effect, flatten
from ..rules.world import World
from ..words.plain import listed
from .spans import included, plays
from .tracks import Tracks, effects_of

_BOUNDLESS = {"summon": "creatures", "transform": "lasting changes", "milestone": "levels"}


class Flow(NamedTuple):
    ability: Ability
    takes: list[set[str]]  # it needs one of each
    gives: dict[str, str]  # each with its name


def loops(world: World, tracks: Tracks, draft: Ability, beside: Sequence[Ability], *, unlimited: bool) -> Iterator[str]:
    """`unlimited` says that its costs and uses, if it has any, come to nothing."""
    names = {each.id: each.name for each in (*world.abilities, *beside, draft)}
    own = _flow(world, tracks, draft, names)
    if not own.gives:
        return
    if refunds := [name for key, name in own.gives.items() if any(key in need for need in own.takes)]:
        yield f"It feeds itself: it gives back {listed(refunds)}, which it is paid with."
        return
    # What gear lends is paid for with the gear.
    others = [_flow(world, tracks, each, names) for each in (*world.abilities, *beside) if each.learned != "granted"]
    others = [
        flow for flow in others if flow.gives and flow.ability.id != draft.id and flow.ability.use.mode != "passive"
    ]
    free = _had_for_nothing(others)
    gifts = [name for key, name in own.gives.items() if not key.startswith("uses ") or key not in free]
    if gifts and (unlimited or all(need & free for need in own.takes)):
        yield f"It gives {listed(gifts)} without end, as nothing that runs out limits it."
    elif ring := _ring(own, others):
        yield f"It and {listed([flow.ability.name for flow in ring])} refill each other without end."


def _flow(world: World, tracks: Tracks, ability: Ability, names: Mapping[str, str]) -> Flow:
    takes = [{cost.track} for cost in ability.cost if cost.track and tracks.is_a_price(cost)]
    if base := ability.base_slot:
        takes.append({track.id for slot, track in world.system.slots.items() if slot >= base})
    if ability.uses and ability.uses.per != "turn" and ability.uses.recharge is None:
        takes.append({f"uses {ability.id}"})
    gives: dict[str, str] = {}
    for effect in _reached(world, ability):
        if effect.kind == "track" and tracks.is_gain(effect):
            name = world.system.track[effect.track].name
            gives[effect.track] = f"relief from {name}" if effect.track in tracks.burdens else name
        elif effect.kind == "regain":
            if effect.ability:
                gives[f"uses {effect.ability}"] = f"the uses of {names.get(effect.ability, effect.ability)}"
            gives |= {"an action": "actions"} if effect.action else {}
        elif effect.kind == "item" and effect.op == "+":
            gives[f"item {effect.gear}"] = world.item[effect.gear].name
        elif effect.kind == "clock" and effect.op == "-":
            gives["a clock"] = "time on a clock"
        elif effect.kind in _BOUNDLESS:
            gives[f"some {effect.kind}"] = _BOUNDLESS[effect.kind]
    return Flow(ability, takes, gives)


def _reached(world: World, ability: Ability) -> list[Effect]:
    """Its effects, and those of the conditions that it gives."""
    cards = (card for card in ability.cards if plays(card) or card.on in ("healed", "filled", "emptied"))
    effects, seen = [*effects_of(ability), *flatten(effect for card in cards for effect in card.effects)], set[str]()
    for effect in effects:  # it grows as it is read
        if effect.kind == "condition" and effect.condition not in seen:
            seen.add(effect.condition)
            for part in included(world.condition, world.condition[effect.condition]):
                effects += flatten(each for card in part.cards for each in card.effects)
                effects += (each for action in part.actions for each in effects_of(action))
    return effects


def _had_for_nothing(flows: list[Flow]) -> set[str]:
    """Of what abilities are paid with. A reaction, or one with `needs`, cannot be used at will."""
    free = set[str]()
    while True:
        running = (
            flow
            for flow in flows
            if not (flow.ability.trigger or flow.ability.needs) and all(need & free for need in flow.takes)
        )
        more = {key for flow in running for key in flow.gives}
        if more <= free:
            return free
        free |= more


def _ring(own: Flow, others: list[Flow]) -> list[Flow]:
    """The shortest way from what it gives back to what it takes, through abilities that can all keep going."""
    going = [own, *others]
    while True:
        given = {key for flow in going for key in flow.gives}
        still = [flow for flow in going if all(need & given for need in flow.takes)]
        if len(still) == len(going):
            break
        going = still
    paths, seen = [[own]] if going and going[0] is own else [], {own.ability.id}
    for path in paths:  # it grows as it is read
        for flow in (flow for flow in going if any(need & path[-1].gives.keys() for need in flow.takes)):
            if flow is own:
                return path[1:]
            if flow.ability.id not in seen:
                seen.add(flow.ability.id)
                paths.append([*path, flow])
    return []
