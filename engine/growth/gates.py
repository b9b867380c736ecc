"""What someone may have. Every way of gaining an ability, a class or a people comes through here."""

from collections.abc import Iterator
from typing import Literal

from ..formula import Formula
from ..formula.tree import Apply
from ..rules.ability import Ability
from ..rules.cast import Calling, HeroClass
from ..rulings import Refused
from ..sheet.make_up import NOTHING
from ..sheet.pools import PickPool, cost_in, highest_for, pick_pools, takes
from ..sheet.sheet import Sheet
from ..words.formulas import written

Source = Literal["pick", "teacher", "gm", "written", "calling"]

_LASTING = ("level", "has", "rank", "is", "class", "people", "trained", "mod", "max", "choice")


def bare(sheet: Sheet) -> Sheet:
    """Without conditions or gear, so that no gate is passed on borrowed strength."""
    return sheet.but(conditions=(), gear={}) if sheet.actor.conditions or sheet.actor.gear else sheet


def check_ability(sheet: Sheet, ability: Ability, source: Source) -> None:
    """Raises `Refused` unless they can gain it, or another rank of it, in this way. `sheet` must be `bare`."""
    name, rank, growth = ability.name, sheet.actor.knows.get(ability.id, 0), sheet.system.growth
    if rank >= ability.ranks or ability.id in sheet.system.powers.common:
        raise Refused("known", f"{name} is already {'at its highest rank' if ability.ranks > 1 else 'theirs'}")
    check_own(sheet, ability)
    if rank and source == "teacher":
        raise Refused("known", f"{name} is already theirs, and no teacher raises a rank")
    if source == "teacher" and not growth.teaching:
        raise Refused("no_teaching", f"{sheet.system.powers.called} cannot be taught in this world")
    if ability.learned == "granted" and source != "calling":
        raise Refused("not_learned", f"{name} is not something that can be learned")
    if ability.learned == "level_up" and source in ("teacher", "gm"):
        raise Refused("level_up_only", f"{name} comes only with a level-up")
    if source != "calling":
        _check_level(ability, growth.highest and sheet.whole(growth.highest))
    given = {**sheet.ability_names(ability, rank + 1)}
    for needs in (ability.who, *(() if source == "calling" else _lasting(sheet, ability.needs))):
        if needs is not None and not sheet.holds(needs, given):
            raise Refused("gate", f"{name} needs: {written(sheet.world, needs)}")
    if not rank:
        check_change(sheet, sheet.but(knows={**sheet.actor.knows, ability.id: 1}))


def check_own(sheet: Sheet, ability: Ability) -> None:
    """An invention is closed to all but its maker, and whoever learned it while it was shared."""
    made = sheet.world.invention.get(ability.id)
    if made and not (made.shared or made.owner == sheet.actor.id or ability.id in sheet.actor.knows):
        raise Refused("not_shared", f"{ability.name} is {made.maker}'s own, until the host shares it")


def pool_for(sheet: Sheet, ability: Ability, key: str | None = None) -> PickPool:
    """The pick that pays for it."""
    pools = [pool for pool in pick_pools(sheet) if key in (None, pool.key)]
    fitting = [pool for pool in pools if takes(sheet, pool, ability)]
    if pools and not fitting:
        raise Refused("not_on_list", f"{ability.name} is not among what their picks can take")
    waiting = [pool for pool in fitting if pool.left >= cost_in(sheet, pool, ability)]
    for pool in (pool for pool in fitting if pool.picks.priced and not waiting):
        cost = cost_in(sheet, pool, ability)
        raise Refused("cannot_pay", f"{ability.name} takes {cost} point{'s' * (cost != 1)}, and they have {pool.left}")
    if not waiting:
        raise Refused("no_pick", f"{sheet.actor.name} has no pick left for {ability.name}")
    limits = [highest_for(sheet, pool, ability) for pool in waiting]
    for pool, limit in zip(waiting, limits, strict=True):
        if limit is None or ability.level <= limit:
            return pool
    raise _too_high(ability, max(limit or 0 for limit in limits))


def check_calling(sheet: Sheet, calling: Calling, after: Sheet) -> None:
    """Raises `Refused` unless they can take a class or be of a people, which would leave them as `after`."""
    needed = [(calling, calling.who)]
    if isinstance(calling, HeroClass) and sheet.actor.classes:
        if not sheet.system.growth.several_classes:
            raise Refused("one_class", f"a hero here has one {sheet.system.growth.class_word.lower()}")
        needed += ((each, each.joining) for each, _ in after.callings if isinstance(each, HeroClass))
    for each, needs in needed:
        if needs is not None and not sheet.holds(needs):
            raise Refused("gate", f"{each.name} needs: {written(sheet.world, needs)}")
    check_change(sheet, after)


def check_change(before: Sheet, after: Sheet) -> None:
    """A gate also holds backwards: nothing can be taken that would have closed something which they have."""
    for sentence in new_clashes(before, after).values():
        raise Refused("never_together", sentence)


def new_clashes(before: Sheet, after: Sheet) -> dict[tuple[str, str], str]:
    """By the id of what is closed, and of what closes it. Those that someone was written with are let be."""
    found = dict(_clashes(after))
    old = dict(_clashes(before)) if found else {}
    return {pair: sentence for pair, sentence in found.items() if pair not in old}


def _clashes(sheet: Sheet) -> Iterator[tuple[tuple[str, str], str]]:
    known = [sheet.world.ability[name] for name in sheet.actor.knows]
    for holder in (*known, *(calling for calling, _ in sheet.callings)):
        for other in known if holder.excludes else ():
            if other is not holder and holder.excludes and holder.excludes.covers(other):
                yield (other.id, holder.id), f"{other.name} never goes together with {holder.name}"
        given = sheet.ability_names(holder, sheet.actor.knows[holder.id]) if isinstance(holder, Ability) else NOTHING
        if holder.who is not None and not sheet.holds(holder.who, given):
            yield (holder.id, ""), f"that would rule out {holder.name}, which needs: {written(sheet.world, holder.who)}"


def _check_level(ability: Ability, highest: int | None) -> None:
    if highest is not None and ability.level > highest:
        raise _too_high(ability, highest)


def _too_high(ability: Ability, highest: int) -> Refused:
    return Refused("too_high", f"{ability.name} is level {ability.level}, and they can reach level {highest}")


def _lasting(sheet: Sheet, needs: Formula | None) -> Iterator[Formula]:
    """The parts of a `needs` that are about who they are. The rest, such as being in a fight, is about the moment."""
    if needs is None:
        return
    tree = needs.tree
    for clause in map(Formula, tree.arguments if isinstance(tree, Apply) and tree.operation == "and" else (tree,)):
        lasts = (name in sheet.system.number or name.partition(".")[0] in _LASTING for name in clause.names)
        if all(lasts):
            yield clause
