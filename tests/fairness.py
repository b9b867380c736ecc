"""Each of a world's damaging and healing abilities, appraised without itself, and then its overpowered variants."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from rulebard.engine import World
from rulebard.engine.appraisal import appraise
from rulebard.engine.appraisal.likeness import library
from rulebard.engine.appraisal.tracks import Tracks, effects_of
from rulebard.engine.rules.ability import Ability


def is_measured(tracks: Tracks, effect) -> bool:
    """Whether it hurts a foe, or mends health or a burden."""
    if effect.kind == "damage":
        return effect.to == "target"
    if effect.kind != "track":
        return False
    if effect.track in tracks.health:
        return effect.op == "+" or (effect.op == "-" and effect.to == "target")
    return effect.track in tracks.burdens and effect.op == "-"


def subjects(world: World, kind: str | None) -> list[Ability]:
    tracks = Tracks(world)
    return [
        ability
        for ability in library(world)
        if kind in (None, ability.kind) and any(is_measured(tracks, effect) for effect in effects_of(ability))
    ]


def tripled(amount: str) -> str:
    """Three times the dice; of an amount with no dice, three times that."""
    if not re.search(r"d[\d@(]", re.sub(r"@[\w.]+", "@", amount)):
        return f"3 * ({amount})"
    return re.sub(r"(\d+|\((?:[^()]|\([^()]*\))*\))d(?=[\d@(])", r"(3 * \1)d", amount)


def variants(world: World, ability: Ability) -> Iterator[tuple[str, Ability]]:
    tracks, base = Tracks(world), ability.base_slot
    data = ability.model_dump(mode="json", exclude_none=True)

    def rewritten(slot: str, **changes) -> Ability:
        return Ability.model_validate(json.loads(json.dumps(data).replace("@slot", slot)) | changes)

    amounts = {effect.amount.text for effect in effects_of(ability) if is_measured(tracks, effect)}

    def triple(part):
        is_one = part.get("kind") in ("damage", "track") and part["amount"] in amounts
        return part | {"amount": tripled(part["amount"])} if is_one else part

    yield "triple dice", Ability.model_validate(json.loads(json.dumps(data), object_hook=triple))
    if ability.cost or ability.uses:
        yield "cost removed", rewritten(str(base), cost=[], uses=None)
    level = ability.level - 3
    if level >= 0 and not base:
        yield "three levels lower", rewritten("@slot", level=level, who=None)
    elif level > 0:  # it does from the lower slot what it did from its own
        yield "three levels lower", rewritten("(@slot + 3)", level=level, cost=[{"slot": level}])
    elif level == 0:
        yield "three levels lower", rewritten(str(base), level=0, cost=[])


@dataclass
class Tally:
    fair: list[str] = field(default_factory=list)
    waiting: list[str] = field(default_factory=list)  # those of the fair that also have a part for the host
    refused: list[str] = field(default_factory=list)
    caught: list[str] = field(default_factory=list)
    missed: list[str] = field(default_factory=list)


def leave_one_out(world: World, kind: str | None = None, *, variants_alone: bool = False) -> Tally:
    """A variant is a new draft beside its original, or with `variants_alone` takes its place."""
    tally = Tally()
    for ability in subjects(world, kind):
        found = appraise(world, ability, suggest=False)
        if found.problems:
            tally.refused.append(f"{ability.id}: {found.verdict}")
        else:
            tally.fair.append(ability.id)
            tally.waiting += [ability.id] * found.waits
        for name, variant in variants(world, ability):
            draft = variant if variants_alone else variant.model_copy(update={"id": "variant"})
            found = appraise(world, draft, suggest=False)
            (tally.caught if found.problems else tally.missed).append(f"{ability.id}, {name}: {found.verdict}")
    return tally
