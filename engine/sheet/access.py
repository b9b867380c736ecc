"""Which of a working's words someone may use."""

from typing import NamedTuple

from ..rules.ability import Ability
from ..rules.effects import Permit
from ..rules.weaving import Aspect, Word, Words
from ..rules.world import World
from .sheet import Sheet


class Lack(NamedTuple):
    aspect: Aspect
    word: Word
    revoked_by: str | None  # the name of what has taken it from them, if anything has


def opens(permit: Permit, aspect: Aspect, word: Word) -> bool:
    by_tier = aspect.access == "tier" and permit.tier is not None and word.tier <= permit.tier
    return permit.aspect == aspect.id and (by_tier or permit.word == word.id)


def _closes(revoke: Permit, aspect: Aspect, word: Word) -> bool:
    return revoke.aspect == aspect.id and (
        revoke.word == word.id or (revoke.tier is not None and word.tier >= revoke.tier)
    )


def lacks(sheet: Sheet, words: Words, *, by_leave: bool = True) -> list[Lack]:
    weaving, found = sheet.system.powers.weaving, list[Lack]()
    for aspect, word in weaving.chosen(words) if weaving else ():
        if by_leave and any(leave.words.get(aspect.id) == word.id for leave in sheet.actor.leaves):
            continue
        closing = (each.name for each in sheet.bearers if any(_closes(r, aspect, word) for r in each.traits.revokes))
        is_open = not word.tier or any(opens(p, aspect, word) for each in sheet.bearers for p in each.traits.permits)
        if (revoked_by := next(closing, None)) or not is_open:
            found.append(Lack(aspect, word, revoked_by if is_open else None))
    return found


def opener(world: World, aspect: Aspect, word: Word) -> Ability | None:
    """The cheapest that would give access to it."""
    opening = (each for each in world.abilities if any(opens(permit, aspect, word) for permit in each.permits))
    return min(opening, key=lambda each: (each.price is None, each.price or 0), default=None)


def lack_words(world: World, lack: Lack) -> str:
    """“Domain: Fire”, as the ledger would name it."""
    needed = opener(world, lack.aspect, lack.word)
    return needed.name if needed else f"{lack.aspect.name}: {lack.word.name}"
