"""Changes that might make a draft fair. Each ladder runs from the smallest change to the largest."""

import re
from collections.abc import Callable, Iterator
from typing import Any, cast

from ..formula import Formula
from ..rules.ability import Ability, Cost, Uses
from ..words.formulas import written
from ..words.plain import listed
from .scales import Scales
from .tracks import effects_of

Ladder = Iterator[tuple[str, Ability]]
_SHARES = (1, 0.8, 0.65, 0.5, 0.4, 0.33, 0.25, 0.15, 0.1, 0.04, 0.01)
_PLAIN_DICE = re.compile(r"(?<![\w.)@])(\d+)(?=d[\d@(])")


def remedies(scales: Scales, draft: Ability) -> list[Ladder]:
    return [ladder(scales, draft) for ladder in (_smaller, _higher, _fewer, _shorter, _dearer)]


def _smaller(scales: Scales, draft: Ability) -> Ladder:
    bench, seen = scales.benches[scales.first_level(draft)], set[str]()
    given = {"slot": draft.base_slot or 0, "rank": 1, "level": bench.level}
    for share in _SHARES:
        changes: dict[str, Formula] = {}

        def shrink(part: dict[str, Any], share: float = share, changes: dict[str, Formula] = changes) -> None:
            key = "add" if "add" in part else "amount"
            if part.get(key) and (key == "add" or part.get("kind") in ("damage", "track", "condition", "clock")):
                smaller = _shrunk(Formula.of(part[key]), share, given)
                if smaller != Formula.of(part[key]):
                    part[key], changes[smaller.text] = smaller.text, smaller

        changed = _edited(draft, shrink)
        words = listed([written(scales.world, each) for each in changes.values()]) if changes else ""
        if words and not any(each.has_dice for each in changes.values()):
            words = f"an amount of {words}" if effects_of(draft) else f"a bonus of {words}"
        if words and words not in seen:
            seen.add(words)
            yield words, changed


def _shrunk(formula: Formula, share: float, given: dict[str, int]) -> Formula:
    """With its scaling by slot, rank or level fixed at the first step, so that it reads as plain dice."""

    def fix(match: re.Match[str]) -> str:
        inner = Formula.of(match[1])
        known = set(inner.names) <= given.keys() and not inner.has_dice
        return str(max(int(inner.value(given.__getitem__)), 1)) if known else match[0]

    text = re.sub(r"\(((?:[^()]|\([^()]*\))*)\)(?=d[\d@(])", fix, formula.text)
    text = _PLAIN_DICE.sub(lambda match: str(max(round(int(match[1]) * share), 1)), text)
    flat = r"(?:^|(?<=[+-] )|(?<=[+-]))(\d+)(?=\s*(?:$|[+-]))"
    return Formula.of(re.sub(flat, lambda match: str(max(round(int(match[1]) * share), min(int(match[1]), 1))), text))


def _higher(scales: Scales, draft: Ability) -> Ladder:
    base, slots = draft.base_slot, scales.system.slots
    kin = [each for each in scales.world.abilities if each.kind == draft.kind and each.level]
    takes_slots = base is not None or (bool(kin) and all(each.base_slot for each in kin))
    others = tuple(cost for cost in draft.cost if cost.slot is None)
    for level in slots if takes_slots else sorted({each.level for each in scales.world.abilities}):
        if not takes_slots and level > draft.level:
            yield f"level {level}", draft.model_copy(update={"level": level})
        elif (
            takes_slots
            and level >= (base or 0)
            and (level, level) != (base, draft.level)
            and draft.use.mode != "passive"
        ):
            words = f"level {level}" if base and level > draft.level else f"level {level} with a slot of that level"
            yield words, draft.model_copy(update={"level": level, "cost": (Cost(slot=level), *others)})


def _fewer(scales: Scales, draft: Ability) -> Ladder:
    key = "strikes" if draft.strikes else "reach"
    for count in (6, 4, 3, 2, 1) if draft.strikes or draft.reach or draft.aim == "area" else ():
        words = f"{count} strike{'s' * (count > 1)}" if draft.strikes else f"a reach of {count}"
        yield words, draft.model_copy(update={key: Formula.of(str(count))})


def _shorter(scales: Scales, draft: Ability) -> Ladder:
    if not any(effect.kind == "condition" for effect in effects_of(draft)):
        return
    steps: list[tuple[str, dict[str, Any]]] = [("lasting 1 minute", {"duration": "1 minute", "times": None})]
    if draft.use.mode == "save":
        steps.append(("lasting 1 minute with a save each turn", {**steps[0][1], "repeatSave": True}))
    if scales.system.fights.rhythm != "consequences":
        steps.append(("lasting 1 round", {"duration": "1 round", "times": None}))
    else:
        steps.append(("lasting until the next roll", {"until": ["check"]}))
    for words, change in steps:
        yield (
            words,
            _edited(
                draft, lambda part, change=change: part.update(change) if part.get("kind") == "condition" else None
            ),
        )


def _dearer(scales: Scales, draft: Ability) -> Ladder:
    if draft.use.mode == "passive" or draft.base_slot:
        return
    for cost in (cost for cost in draft.cost[:1] if cost.track):
        track = cost.track or ""
        for amount in range(1, min(scales.benches[scales.levels[-1]].most(track), 6) + 1):
            dearer = cost.model_copy(update={"amount": Formula.of(str(amount))})
            words = f"a cost of {amount} {scales.system.track[track].name}"
            yield words, draft.model_copy(update={"cost": (dearer, *draft.cost[1:])})
    for per in ("fight", "rest", "day"):
        yield f"one use a {per}", draft.model_copy(update={"uses": Uses(per=per)})


def _edited(draft: Ability, edit: Callable[[dict[str, Any]], None]) -> Ability:
    """With `edit` done to each of its effects and modifiers, as JSON."""

    def visit(value: Any) -> None:
        if isinstance(value, dict):
            edit(part := cast("dict[str, Any]", value))
            value = list(part.values())
        for each in cast("list[Any]", value) if isinstance(value, list) else ():
            visit(each)

    data = draft.model_dump(mode="json", exclude_none=True)
    visit([data[key] for key in ("onHit", "onMiss", "onUse", "mods")])
    return Ability.model_validate(data)
