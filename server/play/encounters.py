"""Appraising an encounter, in a world or for a table's heroes. Nothing is stored."""

from pydantic import Field

from ...engine import World
from ...engine.field.encounters import Encounter, Party, appraise_encounter, creature_account
from ...engine.record import Record
from ...engine.rulings import Refused
from ...engine.words.plain import sentence
from .errors import PlayError
from .orders import Roster


class Lineup(Record):
    creatures: Roster = Field(default={}, description="How many of each, by id.")
    party: Party | None = Field(default=None, description="If left out: a table's heroes, or else unknown.")


class Candidate(Record):
    id: str
    name: str
    description: str
    budget: int
    items: int


class EncounterView(Encounter):
    short: str = Field(description="What the world calls its points.")
    bestiary: tuple[Candidate, ...]


def view_encounter(world: World, lineup: Lineup, heroes: Party | None = None) -> EncounterView:
    try:
        found = appraise_encounter(world, lineup.creatures, lineup.party or heroes or Party())
    except Refused as refused:
        kind = "conflict" if world.system.growth.ledger is None else "invalid"
        raise PlayError(kind, refused.refusal.code, sentence(str(refused))) from None
    ledger, accounts = world.system.growth.ledger, {name: creature_account(world, name) for name in world.creature}
    bestiary = (
        Candidate(
            **each.model_dump(include={"id", "name", "description"}),
            **accounts[each.id].model_dump(include={"budget", "items"}),
        )
        for each in world.bestiary
    )
    return EncounterView(
        **dict(found),
        short=ledger.short if ledger else "",
        bestiary=tuple(sorted(bestiary, key=lambda each: (each.budget, each.name))),
    )
