"""Sound abilities of a few sorts, written in a world's own rolls and measures."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ....engine.appraisal.likeness import library
from ....engine.audit.findings import BUILT_IN_NAMES
from ....engine.rules.ability import Ability
from ...play import PlayError
from ...storyteller.hob.steps import Invent
from ..documents import Json, free_id, look
from ..editions import Edition
from ..edits import Add, Edit, Put
from ..library.habits import Habits, Payer

TRACK_SIZE = 6
_DICE = {f"{count}d{sides}": count * (sides + 1) / 2 for count, sides in (
    (1, 2), (1, 4), (1, 6), (1, 8), (1, 10), (2, 6), (2, 8), (3, 6), (3, 8), (4, 8), (6, 6), (8, 6), (10, 6), (10, 10),
)}  # fmt: skip
_SHARES = {"strike": 0.9, "blast": 0.6, "heal": 0.5}  # of a typical foe's health, or a hero's, at the first level
_MORE_A_LEVEL, _WEAKER_DICE, _BLAST_REACH, _SHORTER = 0.4, 4, 3, ("3 rounds", "1 round")


class Draft(NamedTuple):
    id: str
    edits: list[Edit]
    weaker: list[Json]  # the same, each with less than the one before


def paying(edition: Edition, name: str) -> tuple[Payer, list[Edit]]:
    """The track of that name, and the edits that make it if it is new. The longest rest refills it."""
    system = edition.world.system
    if track := next((each for each in system.tracks if name.casefold() in (each.id, each.name.casefold())), None):
        is_marked = track.starts == "empty" and track.id not in (system.goods.money, system.growth.track)
        return Payer(track.id, "+" if is_marked else "-"), []
    new = free_id(name, {*system.number, *system.track, *system.check, *system.term, *BUILT_IN_NAMES}, fallback="track")
    title = name.replace("_", " ").title() if name.islower() else name
    edits: list[Edit] = [Add(path=("system", "tracks"), value={"id": new, "name": title, "max": TRACK_SIZE})]
    nightly = [rest for rest in system.rests if system.seconds(rest.time) >= system.seconds("6 hours")]
    for rest in nightly or system.rests:
        edits.append(Put(path=("system", "rests", rest.id, "refills"), value=[*rest.refills, new]))
    if not system.rests:
        edits.append(Add(path=("system", "rests"), value={"name": "Sleep", "time": "8 hours", "refills": [new]}))
    return Payer(new, "-"), edits


def draft(edition: Edition, step: Invent, payer: Payer | None, replaces: str | None) -> Draft:
    world, habits = edition.world, Habits(edition.world)
    name, level = replaces or free_id(step.name, {*world.ability, *world.item, *world.condition}), step.level
    kinds = Counter(each.kind for each in library(world) if each.cost) or Counter(a.kind for a in library(world))
    ability: Json = {
        "id": name,
        "name": step.name,
        "kind": max(kinds, key=lambda kind: kinds[kind], default="Ability"),
        "group": step.group,
        "level": level,
        "description": step.description,
        "when": step.description,
        **_price(habits, payer or habits.payer, level),
    }
    ability |= habits.filed(Ability.model_validate(ability))
    edits: list[Edit] = []
    if step.does in _SHARES:
        steps = [ability | each for each in islice(_with_dice(habits, step), _WEAKER_DICE)]
        steps += [steps[-1] | {"reach": 2}] if step.does == "blast" else []
    else:
        condition, does = _with_condition(habits, step, name)
        edits.append(_set(edition, "conditions", condition))
        given = does["onHit"][0]
        steps = [ability | does, *(ability | does | {"onHit": [given | {"duration": each}]} for each in _SHORTER)]
    first, *weaker = (*steps, steps[-1] | {"uses": {"per": "rest"}})
    return Draft(name, [*edits, _set(edition, "abilities", first)], weaker)


def _set(edition: Edition, part: str, entry: Json) -> Edit:
    path = (part, entry["id"])
    return Add(path=(part,), value=entry) if look(edition.document, path) is None else Put(path=path, value=entry)


def _price(habits: Habits, payer: Payer | None, level: int) -> Json:
    if payer:
        amount = habits.price(payer.track, max(level, 1))
        return {"cost": [{"track": payer.track, "op": payer.op, "amount": amount}]}
    slots = habits.system.slots
    return {"cost": [{"slot": min(max(level, 1), max(slots))}]} if slots else {"uses": {"per": "rest"}}


def _against_foes(habits: Habits, *, resisted: bool) -> Json:
    reach = {"range": 6 * habits.system.fights.close} if habits.system.fights.ground else {}
    use = {"mode": "save", "stat": habits.system.powers.save_stat} if resisted and habits.has_saves else None
    return {"use": use or habits.striking() or {}, **reach}


def _with_dice(habits: Habits, step: Invent) -> Iterator[Json]:
    health, heals = habits.system.health, step.does == "heal"
    if health is None or (heals and not habits.hero_health):
        raise PlayError("invalid", "no_health", f"{step.name} needs a health track, which heroes here do not have.")
    mean = (habits.hero_health if heals else habits.foe_health) * _SHARES[step.does]
    mean *= 1 + _MORE_A_LEVEL * (step.level - 1)
    for dice in [dice for dice, average in reversed(_DICE.items()) if average <= mean] or ["1d2"]:
        if heals:
            yield {
                "target": "ally",
                "onHit": [{"kind": "track", "track": health.track, "amount": dice, "to": "target"}],
            }
        else:
            is_blast = step.does == "blast"
            blow = {"kind": "damage", "amount": dice, "half": is_blast and habits.has_saves}
            aim = {"target": "area", "reach": _BLAST_REACH} if is_blast else {"target": "one"}
            yield {**aim, "onHit": [blow], **_against_foes(habits, resisted=is_blast)}


def _with_condition(habits: Habits, step: Invent, name: str) -> tuple[Json, Json]:
    system = habits.system
    rolls = ("checks", "attacks") if habits.has_blows else ("checks",)
    guard = system.powers.defence or (system.health and system.health.armour)
    given: Json = {"kind": "condition", "condition": name, "duration": "1 minute"}
    does: Json = {"target": "ally", "onHit": [given]}
    mods: list[Json]
    if step.does == "ward":
        mods = [{"to": guard, "add": 1}] if guard else [{"to": "saves", "edge": "advantage"}]
    elif step.does == "boon":
        mods = [{"to": each, "edge": "advantage"} for each in rolls]
        given |= {"duration": "10 minutes", "until": ["check", "attack"]}
    elif habits.has_blows:
        mods = [{"to": each, "edge": "disadvantage"} for each in rolls]
        given["repeatSave"] = habits.has_saves
        does |= {"target": "one", **_against_foes(habits, resisted=True)}
    else:  # foes make no rolls, so the edge goes to whoever faces them
        mods = [{"to": "checks", "edge": "advantage"}]
        given |= {"to": "self", "until": ["check"]}
        does["target"] = "one"
    return {"id": name, "name": step.name, "mods": mods}, does
