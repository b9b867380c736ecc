"""An ability as its user declares it: at a lower rank, without its boost, with more time, or with augments."""

from dataclasses import replace

from ..commands import Use
from ..rules.ability import Ability
from ..rulings import Refused
from ..sheet import locks
from ..sheet.make_up import Given
from ..sheet.sheet import Sheet
from ..words.plain import listed, signed
from . import augments
from .grant import Grant


def is_boosted(sheet: Sheet, ability: Ability, given: Given) -> bool:
    return ability.boost is not None and sheet.holds(ability.boost.needs, given)


def usual_names(sheet: Sheet, grant: Grant) -> Given:
    """What its formulas read when it is used as it comes."""
    ability = grant.ability
    given = {f"attuned.{name}": 1 for name in locks.attuned(sheet.actor, ability)} | {
        "prior": sheet.actor.priors.get(ability.id, 0)
    }
    return {**given, "boost": int(is_boosted(sheet, ability, {**given, "rank": grant.rank}))}


def shaped(sheet: Sheet, grant: Grant, command: Use) -> Grant:
    """Raises `Refused` for what cannot be done with it."""
    if not (command.rank is not None or command.locks or command.augments or command.doublings or not command.boost):
        return grant
    ability, powers, words = grant.ability, sheet.system.powers, list[str]()
    rank = grant.rank if command.rank is None else command.rank
    if rank != grant.rank:
        if not powers.lower_ranks:
            raise Refused("wrong_rank", f"{ability.name} is always used in full")
        if not 1 <= rank < grant.rank:
            has = f"{powers.rank_word} {grant.rank}"
            raise Refused("wrong_rank", f"{sheet.actor.name} has {ability.name} at {has}, and cannot use it at {rank}")
        words.append(f"{powers.rank_word} {rank}")
    locked = _kept(sheet, ability, rank, command.locks)
    words += [ability.lock.names(powers.affinity)[name] for name in locked] if ability.lock and command.locks else []
    if not command.boost and ability.boost is None:
        raise Refused("no_boost", f"{ability.name} has no {powers.boost_word} to leave out")
    if command.augments and grant.is_paid_by_gear:
        raise Refused("no_fit", f"nothing can be added to {grant.name}")
    added = augments.added_to(sheet, ability, command.augments)
    attuned = (
        *ability.affinities,
        *locked,
        *(name for each in added for name in locks.attuned(sheet.actor, each.ability)),
    )
    given = {**grant.given, "rank": rank, "prior": sheet.actor.priors.get(ability.id, 0)}
    given |= {f"lock.{name}": int(name in locked) for name in sheet.actor.locks.get(ability.id, ())}
    given |= {f"attuned.{name}": int(name in attuned) for name in (*locks.attuned(sheet.actor, ability), *attuned)}
    given["boost"] = int(command.boost and is_boosted(sheet, ability, given))
    words += [f"no {powers.boost_word}"] * (not command.boost)
    words += (each.name for each in added)
    raises = augments.has_a_difficulty(sheet.system, ability)
    terms = tuple(f"{each.name}: difficulty {signed(each.raises)}" for each in added if raises)
    ability, gate = augments.augmented(sheet.system, ability, added)
    if command.doublings and gate is None and ability.use.mode not in ("check", "attack"):
        raise Refused("no_more_time", f"{ability.name} takes no roll of theirs, so more time is no help")
    words += [f"time ×{2**command.doublings}"] * bool(command.doublings)
    extra = augments.on_the_roll(added)
    return replace(
        grant, ability=ability, rank=rank, given=given, gate=gate, extra=extra, terms=terms, shape=" · ".join(words)
    )


def _kept(sheet: Sheet, ability: Ability, rank: int, wanted: tuple[str, ...]) -> tuple[str, ...]:
    """The locked options that hold at this rank. Of more than it keeps, they choose which."""
    locked, lock = locks.locked(sheet.actor, ability), ability.lock
    count = lock.count(rank) if lock else 0
    if wanted and (lock is None or not set(wanted) <= set(locked)):
        names = listed([lock.names(sheet.system.powers.affinity)[name] for name in locked]) if lock else "nothing"
        raise Refused("not_locked", f"{sheet.actor.name}'s {ability.name} is locked to {names}")
    if len(set(wanted)) > count:
        raise Refused("not_locked", f"at that {sheet.system.powers.rank_word}, {ability.name} keeps only {count}")
    return tuple(dict.fromkeys((*wanted, *locked)))[:count]
