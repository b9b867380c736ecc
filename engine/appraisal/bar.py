"""The most that the library gives for a price, and how a draft stands against that."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..rules.ability import Ability
from .scales import ALWAYS, Casting, Scales, Setting, has_traits
from .tracks import effects_of
from .worth import AT_WILL, IN_ALL, NUMBER, SOMETIMES

CLEARLY = 1.35  # past this many times the bar, a draft is clearly stronger
# What can be used n times as seldom may be worth n to some power more.
RARITY, MOST_FOR_RARITY = 0.4, 1.3
IN_ONE_COIN, MOST_IN_ONE_COIN = 0.75, 2.5  # for paying more of the same track, where the prices compare exactly
WITHOUT_LIMIT = 0.55
OUTLIER, MANY = 1.5, 8
FOR_A_LEVEL = 0.04  # what is allowed over a lower ability for each level between them, where no slot says
# These are estimated, so the best of MANY may be overrated, and counts for at most OUTLIER times a runner-up.
_ESTIMATED = ("boon", "hindrance", "disabling", "lingering", "curing")
_ONE_OF_A_KIND = (NUMBER, "revival", "dispelling", "slots", "renewal", "actions")  # nothing else shows their worth


class Mark(NamedTuple):
    worth: float
    by: Ability | None  # none where no one ability of the role sets it


class Rival(NamedTuple):
    casting: Casting
    allowance: float  # what its worth counts for at the draft's price

    def worth(self, role: str) -> float:
        return self.casting.worth.roles.get(role, 0) * (1 if role.startswith(ALWAYS) else self.allowance)


class Standing(NamedTuple):
    casting: Casting
    times: float  # the bar, with all its roles together
    rival: Ability | None  # which sets the bar where the draft is strongest
    unmatched: tuple[str, ...] = ()  # roles with nothing to compare


def stand(scales: Scales, library: Sequence[Ability], casting: Casting) -> Standing:
    roles = {role: amount for role, amount in casting.worth.roles.items() if amount > 0}
    if not roles:
        return Standing(casting, 0, None)
    others = list(rivals(scales, library, casting))
    found = _against_all(casting, roles, others)
    # Whatever one ability gives all at once is fair, though each part of it be the best there is.
    for other in others if found.times > 1 else ():
        if all(map(other.worth, roles)) and (times := _times(roles, other)) < found.times:
            found = Standing(casting, times, other.casting.ability)
    for original in _originals(library, casting.ability):
        versions = list(_versions(scales, original, casting))
        # A higher ability may add what it likes to a lower one's condition, but not stretch it without bound.
        held = {role: roles[role] for role in roles if role in _ESTIMATED or original.level >= casting.ability.level}
        times = min((_times(held, version) for version in versions), default=0)
        if times > max(found.times, CLEARLY):
            found = found._replace(times=times, rival=original)
    return found


def _times(roles: dict[str, float], other: Rival) -> float:
    return max((amount / other.worth(role) for role, amount in roles.items() if other.worth(role) > 0), default=0)


def _against_all(casting: Casting, roles: dict[str, float], others: list[Rival]) -> Standing:
    bests: defaultdict[str, dict[str, Mark]] = defaultdict(dict)
    for other in others:
        ability = other.casting.ability
        for role in other.casting.worth.roles:
            if other.worth(role) > bests[role].get(ability.id, (0,))[0]:
                bests[role][ability.id] = Mark(other.worth(role), ability)
    bars: dict[str, Mark] = {}
    for role, marks in bests.items():
        ranked = sorted(marks.values(), key=lambda mark: -mark.worth)
        if ranked:
            next_best = ranked[min(len(ranked) // 4, 3) if role in _ESTIMATED and len(ranked) >= MANY else 0]
            bars[role] = (
                ranked[0] if ranked[0].worth <= OUTLIER * next_best.worth else Mark(OUTLIER * next_best.worth, None)
            )
    marks = {role: mark for role in roles if (mark := _bar(bars, role))}
    times = {role: roles[role] / mark.worth for role, mark in marks.items()}
    # What it does to one target and what it does in all are the same thing, so only the worse counts.
    parts: defaultdict[str, float] = defaultdict(float)
    for role, each in times.items():
        parts[role.removesuffix(IN_ALL)] = max(parts[role.removesuffix(IN_ALL)], each)
    rival = marks[max(times, key=times.__getitem__)].by if times else None
    unmatched = tuple(role for role in roles if role not in times and not role.endswith(IN_ALL))
    return Standing(casting, math.hypot(*parts.values()), rival, unmatched)


def _bar(bars: dict[str, Mark], role: str) -> Mark | None:
    """The middle one of all roles' bars serves where it has none, and is the least where its own is a rough one."""
    always = role.startswith(ALWAYS)
    if _is_one_of_a_kind(role) or (role in bars and not always and role not in _ESTIMATED):
        return bars.get(role)
    kin = [mark for name, mark in bars.items() if name.startswith(ALWAYS) == always and not _is_one_of_a_kind(name)]
    ranked = sorted(mark.worth for mark in kin)
    middle = ranked[(len(ranked) - (role in bars or not always)) // 2] if ranked else 0
    middle /= 2 if role == "disabling" else 1  # it is never what a level is ordinarily good for
    return bars[role] if role in bars and bars[role].worth >= middle else Mark(middle, None) if middle else None


def _is_one_of_a_kind(role: str) -> bool:
    return role.removeprefix(ALWAYS).startswith(_ONE_OF_A_KIND)


def rivals(scales: Scales, library: Sequence[Ability], casting: Casting) -> Iterator[Rival]:
    """What the same hero could use in its place."""
    draft, (level, slot), often = casting.ability, casting.setting, casting.often
    stands = [role.startswith(ALWAYS) for role, amount in casting.worth.roles.items() if amount > 0] or [False]
    lowest = min(scales.slot_levels, default=0)
    rung = max((each.level for each in library if each.level <= draft.level), default=0)
    priced = any(picks.priced for picks in scales.system.growth.picks)  # then a level is a price
    for ability in (each for each in library if not priced or each.level <= draft.level):
        base = ability.base_slot
        if not ((any(stands) and has_traits(ability)) or (not all(stands) and ability.use.mode != "passive")):
            continue
        if slot is not None:
            yield from (
                Rival(each, 1) for each in (scales.known(ability, casting.setting) if base and base <= slot else ())
            )
        elif base is None:
            allowed = 1 + FOR_A_LEVEL * max(rung - ability.level, 0)
            # What only some may take, or use only at times, is partly paid for by that.
            gates = ((ability.who, draft.who), (ability.needs, draft.needs))
            allowed *= SOMETIMES ** sum(theirs is not None and theirs != its for theirs, its in gates)
            for other in scales.known(ability, Setting(level)):
                yield Rival(other, _for_price(other, casting) * allowed)
        elif often < AT_WILL and base <= max(draft.level, lowest) and scales.slot_levels.get(base, level + 1) <= level:
            # Uses of its own come on top of a hero's slots, so they earn nothing for being few.
            for other in scales.known(ability, Setting(level, base)):
                yield Rival(other, min(other.often / often, 1))


def _for_price(other: Casting, casting: Casting) -> float:
    rarer = other.often / casting.often
    if casting.often >= AT_WILL:
        return rarer**WITHOUT_LIMIT
    tracks = [{cost.track for cost in each.ability.cost} for each in (other, casting)]
    if rarer > 1 and tracks[0] and tracks[0] == tracks[1] and casting.ability.uses is None:
        return min(rarer**IN_ONE_COIN, MOST_IN_ONE_COIN)
    return min(rarer**RARITY, MOST_FOR_RARITY)


def _originals(library: Sequence[Ability], draft: Ability) -> Iterator[Ability]:
    """Those that it is a version of: it has their very effects, or a condition that only they give."""
    givers: defaultdict[str, list[Ability]] = defaultdict(list)
    wanted = _conditions(draft)
    for ability in (each for each in library if each.level >= draft.level):
        if _deed(ability) == _deed(draft) and draft.on_hit:
            yield ability
    for ability in library if wanted else ():
        for name in wanted & _conditions(ability):
            givers[name].append(ability)
    yield from (
        each[0] for each in givers.values() if len(each) == 1 and (each[0].level >= draft.level or each[0].base_slot)
    )


def _deed(ability: Ability) -> tuple[object, ...]:
    return ability.on_hit, ability.use, ability.reach, ability.strikes, ability.aim


def _conditions(ability: Ability) -> set[str]:
    return {effect.condition for effect in effects_of(ability) if effect.kind == "condition"}


def _versions(scales: Scales, original: Ability, casting: Casting) -> Iterator[Rival]:
    """The original in the draft's setting. The library's price for it stands, unless the draft pays more."""
    draft, (level, slot), base = casting.ability, casting.setting, original.base_slot
    lower = (draft.level + 1) / (original.level + 1)
    lower *= max(lower, 1)
    for other in scales.known(original, Setting(level, base and max(base, slot or 0)), anyhow=True):
        cheaper = 1 if slot and base else other.often / casting.often
        yield Rival(other, lower * (_for_price(other, casting) if cheaper < 1 else 1) if cheaper <= 1 else math.inf)
