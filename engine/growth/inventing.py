"""Abilities of a hero's own making. Whether one is fair is for appraisal to say, before a command comes here."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..commands import DropDraft, Invent, KeepDraft, Share
from ..referee import Referee
from ..rules.ability import Ability
from ..rules.base import Named
from ..rules.effects import flatten
from ..rules.invention import Invention
from ..rules.world import World
from ..rulings import Refused, Told
from ..sheet.pools import PickPool, highest_for, is_within, open_lists, pick_pools
from ..sheet.sheet import Sheet
from ..words.names import called, telling_words
from . import gates
from .learning import check_at_leisure, gain, growing, spend_pick
from .soundness import check_sound

OWN = "own_"  # before each one's id, which keeps it apart from every other word that a rule or a judge reads


class Opening(NamedTuple):
    """What an invention can be, on one pick: a kind and a level of which that pick could take the world's own."""

    pool: PickPool
    kind: str
    level: int
    models: tuple[Ability, ...]

    @property
    def key(self) -> str:
        return opening_key(self.pool.key, self.kind, self.level)


def opening_key(pool: str, kind: str, level: int) -> str:
    return f"{pool}:{level}:{kind}"


def openings(sheet: Sheet) -> list[Opening]:
    """Of spent picks too, which a host can waive. The usual one comes first. `sheet` must be `bare`."""
    if not sheet.system.growth.invention:
        return []
    found = [opening for pool in pick_pools(sheet) if not pool.picks.at_first for opening in _openings(sheet, pool)]
    return sorted(found, key=lambda opening: opening.pool.left <= 0)


def _openings(sheet: Sheet, pool: PickPool) -> list[Opening]:
    world, usual = sheet.world.catalog, sheet.system.growth.highest
    given = {name for each in (*world.classes, *world.peoples) for names in each.features.values() for name in names}
    given = set[str]() if pool.picks.priced else given  # what has a price can be bought, whoever else is born to it
    given |= set(sheet.system.powers.common)
    models: dict[tuple[str, int], list[Ability]] = {}
    for ability in world.abilities if pool.left > 0 or pool.picks.priced or sheet.actor.picked.get(pool.key) else ():
        if ability.id not in given and is_within(sheet, pool, ability):
            limits = highest_for(sheet, pool, ability), usual and sheet.whole(usual)
            limits += (pool.left,) if pool.picks.priced and pool.left > 0 else ()
            if all(limit is None or ability.level <= limit for limit in limits):
                models.setdefault((ability.kind, ability.level), []).append(ability)
    # A class's own kinds go before those that are open to all.
    weight = Counter(each.kind for alike in models.values() for each in alike for _ in range(2 if each.lists else 1))
    order = sorted(models, key=lambda key: (-weight[key[0]], key[0], -key[1]))
    return [Opening(pool, kind, level, tuple(models[kind, level])) for kind, level in order]


def fitted(sheet: Sheet, opening: Opening, ability: Ability) -> Ability:
    """With all that is the pick's to say, whatever its author wrote there."""
    models, slots = opening.models, sheet.system.slots
    lists = {name for each in models for name in each.lists}
    groups = [each.group for each in models]
    # Where the world's own are paid for at their level, so is this.
    slot = opening.level if opening.level in slots else None
    return ability.model_copy(
        update={
            "id": id_for(sheet.world, ability.name),
            "kind": opening.kind,
            "level": opening.level,
            "lists": tuple(sorted(lists & open_lists(sheet, opening.pool))),
            "group": ability.group if ability.group in groups else max(groups, key=groups.count),
            "learned": "anyhow" if any(each.learned == "anyhow" for each in models) else "level_up",
            "cost": tuple(c.model_copy(update={"slot": slot}) if c.slot and slot else c for c in ability.cost),
            "ranks": 1,
            "who": None,
            "excludes": None,
            "opens": (),
            "scales_with": None,
            "twofold": None,
            "lock": ability.lock and ability.lock.model_copy(update={"ranks": (1,)}),
            "affinities": _affinities(opening, ability),
        }
    )


def _affinities(opening: Opening, ability: Ability) -> tuple[str, ...]:
    """A pick that takes only some gives it the first of those."""
    wanted = opening.pool.picks.affinities
    return ability.affinities if not wanted or set(wanted) & set(ability.affinities) else wanted[:1]


def own_words(world: World, ability: Ability) -> list[str]:
    """Labels that its author wrote into its rules. A narrator would take them as said by the engine."""
    written = list(_labels(ability))
    known = {text for each in world.catalog.abilities for text in _labels(each)} if written else set[str]()
    return [text for text in dict.fromkeys(written) if text and text not in known]


def _labels(ability: Ability) -> Iterator[str]:
    yield from (size.name for size in ability.scale)
    yield from (ability.lock.name, *(each.name for each in ability.lock.options)) if ability.lock else ()
    yield from [ability.boost.text] if ability.boost else ()
    yield from (text for card in ability.cards for text in (card.name, card.text))
    on_cards = (effect for card in ability.cards for effect in card.effects)
    for effect in flatten((*ability.on_hit, *ability.on_miss, *ability.on_use, *on_cards)):
        if effect.kind == "choice":
            yield from (effect.prompt, *(option.label for option in effect.options))
        elif effect.kind == "table":
            yield from (row.label for row in effect.rows)
        elif effect.kind == "summon":
            yield effect.name or ""


def check_open(world: World) -> None:
    if not world.system.growth.invention:
        raise Refused("no_invention", "this world's heroes cannot make up abilities of their own")


def check_name(world: World, name: str) -> None:
    """A line that names it must mean nothing else."""
    if not telling_words(name):
        raise Refused("no_name", "give it a name that tells it from other things")
    others = list(_named_things(world))
    same = called(name, others) or next((each for each in others if _letters(each.name) == _letters(name)), None)
    if same is not None:
        raise Refused("name_taken", f"this world already has something called {same.name}, so give it another name")


def invent(referee: Referee, command: Invent) -> None:
    who, ability, sheet = command.who, command.ability, gates.bare(referee.sheet(command.who))
    check_open(referee.world)
    check_at_leisure(referee, who)
    check_name(referee.world, ability.name)
    key = opening_key(command.pool, ability.kind, ability.level)
    opening = next((each for each in openings(sheet) if each.key == key), None)
    if opening is None or fitted(sheet, opening, ability) != ability:
        raise Refused("not_on_list", f"{ability.name} is not among what their picks can take")
    check_sound(sheet, ability)
    made = Invention(ability=ability, owner=who, maker=sheet.actor.name)
    drafts = {hero: draft for hero, draft in referee.state.drafts.items() if hero != who}
    referee.change(inventions=(*referee.state.inventions, made), drafts=drafts)
    sheet = gates.bare(referee.sheet(who))
    gates.check_ability(sheet, ability, "gm" if command.waived else "pick")
    referee.open("growth", f"Invents {ability.name}", who, subject=ability.id)
    if not command.waived:
        spend_pick(referee, sheet, ability, command.pool)
    with growing(referee, who):
        gain(referee, who, ability)
    if command.waived:
        referee.note(Told(voice="note", text="The pick for it is waived."))


def keep_draft(referee: Referee, command: KeepDraft) -> None:
    who, draft = command.who, command.draft
    check_open(referee.world)
    check_name(referee.world, draft.ability.name)
    referee.open("growth", f"Drafts {draft.ability.name}", who, subject="draft")
    referee.change(drafts={**referee.state.drafts, who: draft})
    for text in command.notes:
        referee.note(Told(voice="note", text=text))
    waits = "the host allows it" if draft.asks_host else "their player accepts it"
    name = referee.sheet(who).actor.name
    referee.note(Told(voice="note", text=f"{name} cannot use {draft.ability.name} until {waits}."))


def drop_draft(referee: Referee, command: DropDraft) -> None:
    drafts = dict(referee.state.drafts)
    draft = drafts.pop(command.who, None)
    if draft is None:
        raise Refused("no_draft", "no draft is waiting")
    name = draft.ability.name
    referee.open("growth", f"{name} is {'declined' if command.declined else 'dropped'}", command.who, subject="draft")
    referee.note(Told(voice="note", text=f"Nothing was spent on {name}."))
    # One that is declined goes back to its player, who may want to change it.
    back = {command.who: draft.model_copy(update={"asks_host": False, "asks_waiver": False})}
    referee.change(drafts=drafts | back if command.declined else drafts)


def share(referee: Referee, command: Share) -> None:
    old = referee.world.invention.get(command.ability)
    if old is None:
        raise Refused("no_such_ability", f"nobody at this table has invented “{command.ability}”")
    name, new = old.ability.name, old.model_copy(update={"shared": command.shared})
    if old == new:
        raise Refused("no_change", f"{name} is {'already' if old.shared else 'not'} shared")
    referee.change(inventions=tuple(new if each == old else each for each in referee.state.inventions))
    referee.open("gm", f"{name} is {'shared' if new.shared else 'no longer shared'}", None, subject="share")
    who = "Others can now" if new.shared else "Nobody else can"
    referee.note(Told(voice="note", text=f"{who} learn {old.maker}'s {name}."))


def _named_things(world: World) -> Iterator[Named]:
    yield from (*world.item.values(), *world.system.checks, *world.system.stats, *world.system.rests)
    yield from (action for condition in world.conditions for action in condition.actions)
    yield from world.abilities


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def id_for(world: World, name: str) -> str:
    plain = "".join(each if each.isascii() and each.isalnum() else " " for each in name.lower().replace("'", ""))
    stem = OWN + ("_".join(plain.split())[:40] or "ability")
    taken = {*world.ability, *world.item, *(a.id for c in (*world.conditions, *world.bestiary) for a in c.actions)}
    return next(each for n in range(1, len(taken) + 2) if (each := stem if n == 1 else f"{stem}_{n}") not in taken)
