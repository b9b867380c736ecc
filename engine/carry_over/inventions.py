"""A table's inventions, under another version of its world."""

import re
from collections.abc import Callable, Mapping
from itertools import count
from typing import NamedTuple

from ..audit import audit_additions
from ..growth.inventing import id_for
from ..growth.keeping import LEDGER
from ..rules.ability import Ability
from ..rules.invention import Draft, Invention
from ..rules.world import World
from ..state import State
from .ids import Ids, Renames
from .news import Consequence

Respell = Callable[[Ability], Ability]


class Overlay(NamedTuple):
    inventions: tuple[Invention, ...]
    renames: Renames  # of the inventions themselves
    news: list[Consequence]


def carry_inventions(new: World, state: State, renames: Renames, respell: Respell) -> Overlay:
    """One that the world now has is the world's. One that clashes with the world's own gives way in id and name."""
    ids, news, staying = dict[str, str | None](), list[Consequence](), list[Invention]()
    names = {each.name.casefold(): each for each in new.abilities}
    for made in state.inventions:
        ability, old = respell(made.ability), made.ability.id
        namesake = names.get(ability.name.casefold())
        is_copy = namesake is not None and namesake.model_copy(update={"id": old}) == ability
        ids[old] = renames.get(("abilities", old)) or (namesake.id if namesake and is_copy else None)
        if ids[old] is not None:
            news.append(Consequence(text=f"{made.maker}'s {ability.name} is now one of the world's own."))
            continue
        if namesake is not None:
            called = (f"{made.maker}'s {ability.name}"[:110] + (f" {n}" if n > 1 else "") for n in count(1))
            ability = ability.model_copy(update={"name": next(each for each in called if each.casefold() not in names)})
            news.append(Consequence(text=f"The world has its own {namesake.name}, so that one is now {ability.name}."))
        is_taken = old in new.ability or old in new.item
        ids[old] = id_for(new.with_inventions((*state.inventions, *staying)), ability.name) if is_taken else old
        staying.append(made.model_copy(update={"ability": ability.model_copy(update={"id": ids[old]})}))
    staying = [made.model_copy(update={"ability": _naming(made.ability, ids)}) for made in staying]
    # One may lean on another that has just gone.
    while problems := audit_additions(new.with_inventions(tuple(staying)), [each.ability for each in staying], {}):
        made = staying.pop(int(problems[0].place[1]))
        ids = {old: None if now == made.ability.id else now for old, now in ids.items()}
        news.append(Consequence(text=f"{made.maker}'s {made.ability.name} no longer works: {problems[0].cause}."))
    return Overlay(tuple(staying), {("abilities", old): now for old, now in ids.items()}, news)


def carry_drafts(ids: Ids, state: State, respell: Respell, news: list[Consequence]) -> dict[str, Draft]:
    kept: dict[str, Draft] = {}
    for who, draft in state.drafts.items():
        is_priced = draft.pool == LEDGER and ids.new.system.growth.ledger is not None
        ability, pool = respell(draft.ability), LEDGER if is_priced else ids.pool(draft.pool)
        if pool and ids.new.system.growth.invention and _is_sound(ids.new, ability):
            kept[who] = draft.model_copy(update={"ability": ability, "pool": pool})
        else:
            news.append(Consequence(text=f"The draft of {ability.name} no longer works, and is dropped."))
    return kept


def _is_sound(world: World, ability: Ability) -> bool:
    beside = (*world.invention.values(), Invention(ability=ability, owner="", maker=""))
    return ability.id not in world.ability and not audit_additions(world.with_inventions(beside), [ability], {})


def _naming(ability: Ability, ids: Mapping[str, str | None]) -> Ability:
    """An invention's id is like no other word, so it is found by its spelling."""
    moved = {old: now for old, now in ids.items() if now not in (None, old)}
    if not moved:
        return ability
    found = rf"(?<![a-z0-9])({'|'.join(moved)})\b"
    return Ability.model_validate_json(re.sub(found, lambda word: moved[word[0]] or "", ability.model_dump_json()))
