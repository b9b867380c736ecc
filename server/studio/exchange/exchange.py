"""Files in and out. A file is checked whole before anything is written, and is then written in one transaction."""

import asyncio
from typing import Annotated

from pydantic import BaseModel, Field

from ...play import PlayError
from ...play.errors import tidy
from ...play.game import Game, is_in_charge, need_host
from ...play.heroes import own_hero
from ...play.logbook import Logbook
from ...play.seats import Seats
from ...play.tables import Name, NewGame, Tables
from ...play.views import TurnView, summarise, view_turn
from ...store import SeatRow
from ...store.rows import HOST_SEAT
from ..studio import Studio
from .cards import add_card, identify_card
from .formats import Download, Identified, Imported, explaining_files
from .games import export_game, identify_game, import_game
from .heroes import add_as_ready, export_hero, fitted, identify_hero
from .stories import export_story
from .uploads import Upload, open_upload
from .worlds import Notation, export_world, identify_world, import_world

STORY_PAGE = 200


class Named(BaseModel, extra="forbid"):
    name: Annotated[str, Field(max_length=255, description="The file's name. If it ends in .yaml or .yml, it is YAML.")]


class Importing(Named):
    unfinished: bool = Field(default=False, description="Take a world in even if it has problems.")
    world: Name | None = Field(default=None, description="For a hero: the world of a new game with them.")
    adventure: Name | None = Field(default=None, description="Of that game; the world's first if left out.")
    premise: str = ""
    no_story: bool = False
    table: Name | None = Field(default=None, description="For a hero: a running game, in place of a new one.")
    seat: Annotated[int, Field(ge=1, le=100_000, description="At that table, who gets them.")] = HOST_SEAT


class Adding(Named):
    meet: Annotated[str, Field(max_length=130)] = Field(
        default="",
        description="Where a card's person is: `ADVENTURE/SCENE`, or `anywhere` for lore. If empty, a new adventure.",
    )


class Exchange:
    def __init__(self, logbook: Logbook, studio: Studio, tables: Tables, seats: Seats) -> None:
        self._logbook, self._studio, self._tables, self._seats = logbook, studio, tables, seats

    def world(self, world: str, notation: Notation, version: int | None = None) -> Download:
        """Any on the shelf. Only one in the Studio has versions."""
        return export_world(self._studio.edition(world, version) if version else self._studio.anywhere(world), notation)

    async def game(self, seat: SeatRow) -> Download:
        need_host(seat, "export a game, as it holds the dice and the GM's secrets")
        return await asyncio.to_thread(export_game, self._logbook.store, seat.table_id)

    async def hero(self, seat: SeatRow, who: str | None) -> Download:
        game = await self._logbook.latest(seat.table_id)
        is_given = is_in_charge(seat) and who in game.heroes
        return export_hero(game, who if who and is_given else own_hero(game, seat, who))

    async def story(self, seat: SeatRow) -> Download:
        def seen(game: Game) -> list[TurnView]:
            return [view_turn(game, seat, turn) for turn in game.turns]

        turns, read = list[TurnView](), self._logbook.store.reads.snapshot
        while True:
            game = await self._logbook.read(
                read, seat.table_id, last=STORY_PAGE, before=turns[0].number if turns else None
            )
            turns[:0] = await asyncio.to_thread(seen, game)
            if len(game.turns) < STORY_PAGE:
                table = summarise(game.table, game.snapshot.seats)
                return await asyncio.to_thread(export_story, table, turns)

    def identify(self, name: str, content: bytes) -> Identified:
        with explaining_files():
            upload = _opened(name, content)
            match upload.kind:
                case "world":
                    return identify_world(upload)
                case "game":
                    return identify_game(upload.source)
                case "hero":
                    return identify_hero(upload.source)
                case "card" | "lorebook":
                    return identify_card(upload)

    async def take_in(self, content: bytes, how: Importing) -> Imported:
        """A world or a game as a new one, or a hero into a game."""
        with explaining_files():
            upload = await asyncio.to_thread(_opened, how.name, content)
            if upload.kind == "hero":
                return await self._seat_hero(upload, how)
            if upload.kind in ("card", "lorebook"):
                raise PlayError("invalid", "needs_world", f"A {upload.kind} goes into one of the Studio's worlds.")
            if how.world or how.table:
                raise _not_a_part(upload)
            if upload.kind == "game":
                return await asyncio.to_thread(import_game, self._logbook.store, upload.source)
            return await asyncio.to_thread(import_world, self._studio, upload, how.name, unfinished=how.unfinished)

    def add_to(self, world: str, content: bytes, how: Adding) -> Imported:
        """A card, a lorebook or a hero, as one version."""
        with explaining_files():
            upload = _opened(how.name, content)
            if upload.kind in ("world", "game"):
                raise _not_a_part(upload)
            if upload.kind == "hero":
                return add_as_ready(self._studio, world, upload.source)
            return add_card(self._studio, world, upload, how.meet)

    async def _seat_hero(self, upload: Upload, how: Importing) -> Imported:
        if how.table and not how.world:
            host, world = await self._seats.host(how.table), (await self._logbook.latest(how.table)).world
            hero = await asyncio.to_thread(fitted, upload.source, world)
            await self._seats.enter_hero(host, how.seat, hero)
        elif how.world and not how.table:
            world = await self._tables.world(how.world)
            hero = await asyncio.to_thread(fitted, upload.source, world)
            new = NewGame(world=how.world, adventure=how.adventure, premise=how.premise, no_story=how.no_story)
            host = await self._tables.create(new, world, hero)
        else:
            raise PlayError(
                "invalid", "needs_place", "A hero needs either the world of a new game, or a running table."
            )
        return Imported(kind="hero", name=hero.name, table=host.table_id)


def _opened(name: str, content: bytes) -> Upload:
    return open_upload(tidy(name, "file's name", 255), content)


def _not_a_part(upload: Upload) -> PlayError:
    return PlayError("invalid", "not_a_part", f"That is a whole {upload.kind}, which is imported by itself.")
