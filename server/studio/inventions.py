"""The abilities that heroes have invented at a world's tables, and keeping one for the world itself."""

import asyncio
from typing import Any

from pydantic import BaseModel, Field

from ...engine import World
from ...engine.growth.palette import as_json
from ...engine.record import Record
from ...engine.rules.invention import Invention
from ...engine.sentences import ability_sentence
from ..play import PlayError
from ..play.inventing import Inventing
from ..play.logbook import Logbook
from ..play.seats import Seats
from ..play.turns import Turns
from ..store import TableRow
from .documents import free_id
from .editions import Edition
from .edits import Add
from .lineage import origin_of
from .pins import Pins
from .studio import Saved, Studio
from .uses import respelled


class Invented(Record):
    table: str
    table_name: str
    id: str
    name: str
    kind: str
    group: str
    level: int
    maker: str
    shared: bool
    kept: bool = Field(description="Whether the world's latest version has it.")
    sentence: str
    description: str
    definition: dict[str, Any]


class _Overlay(BaseModel):
    """The one part of a state that is read here."""

    inventions: tuple[Invention, ...] = ()


class Inventions:
    def __init__(
        self, logbook: Logbook, studio: Studio, pins: Pins, seats: Seats, inventing: Inventing, turns: Turns
    ) -> None:
        self._logbook, self._studio, self._pins = logbook, studio, pins
        self._seats, self._inventing, self._turns = seats, inventing, turns

    def listed(self, world: str) -> list[Invented]:
        """Blocks."""
        latest, found = self._studio.edition(world), list[Invented]()
        for table, inventions in self._overlays(world):
            played, kept = self._logbook.world(table.catalog).with_inventions(inventions), kept_from(table.id, latest)
            found += (_view(table, played, each, each.ability.id in kept) for each in inventions)
        return found

    async def share(self, world: str, table: str, ability: str, shared: bool) -> Invented:
        """It is a turn at that table, unless it is already as wanted."""
        if (await asyncio.to_thread(self._find, world, table, ability))[1].shared != shared:
            seat = await self._seats.host(table)
            await self._turns.outcome(seat, await self._inventing.share(seat, ability, shared), wait=True)
        for each in await asyncio.to_thread(self.listed, world):
            if (each.table, each.id) == (table, ability):
                return each
        raise _not_invented(ability)

    def keep(self, world: str, table: str, ability: str) -> Saved:
        """Blocks. Keeping it twice keeps it once."""
        row, made = self._find(world, table, ability)
        name = made.ability.name

        def addition(latest: Edition) -> Add | None:
            if ability in kept_from(table, latest):
                return None
            if any(each.name.casefold() == name.casefold() for each in latest.world.abilities):
                message = f"This world already has something called {name}. Rename that one, and keep this again."
                raise PlayError("conflict", "name_taken", message)
            definition = as_json(respelled(made.ability, *self._pins.beside(row, latest)))
            return Add(path=("abilities",), value={**definition, "id": free_id(ability, latest.world.ability)})

        return self._studio.graft(world, addition, f"{table}/{ability}", f"Kept {made.maker}'s {name}")

    def _overlays(self, world: str) -> list[tuple[TableRow, tuple[Invention, ...]]]:
        games = self._logbook.store.worlds.games(world)
        return [(table, made) for table, state in games if (made := _Overlay.model_validate_json(state).inventions)]

    def _find(self, world: str, table: str, ability: str) -> tuple[TableRow, Invention]:
        self._studio.latest(world)
        for row, inventions in self._overlays(world):
            for each in inventions:
                if (row.id, each.ability.id) == (table, ability):
                    return row, each
        raise _not_invented(ability)


def kept_from(table: str, edition: Edition) -> dict[str, str]:
    """By an invention's id at its table, the id that it has in the world."""
    ids = edition.world.ability if edition.lineage else ()
    origins = ((origin_of(edition.lineage, ("abilities", each)).partition("/"), each) for each in ids)
    return {own: each for (source, _, own), each in origins if source == table and own}


def _view(table: TableRow, world: World, made: Invention, kept: bool) -> Invented:
    ability = made.ability
    return Invented(
        **ability.model_dump(include={"id", "name", "kind", "group", "level", "description"}),
        table=table.id,
        table_name=table.title,
        maker=made.maker,
        shared=made.shared,
        kept=kept,
        sentence=ability_sentence(world, ability),
        definition=as_json(ability),
    )


def _not_invented(ability: str) -> PlayError:
    message = f"No such game of this world has an invention “{ability}”. It may have been undone."
    return PlayError("missing", "no_such_ability", message)
