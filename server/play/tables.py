"""Starting, finding, following and deleting games."""

import asyncio
import secrets
import time
from collections.abc import AsyncGenerator
from hashlib import sha256
from textwrap import shorten
from typing import Annotated

from pydantic import BaseModel, Field

from ...engine import Refusal, Ruled, SecretDice, State, World, build_actor, commands, rule
from ...engine.sheet.situation import Situation
from ...engine.words.plain import listed, sentence
from ..library import FileProblems, Shelf
from ..store import Stale, TableRow, TurnRow
from ..storyteller.builtin.narrator import tell
from ..storyteller.moment import Moment
from ..views import view_ruling
from .crew import Crew
from .errors import PlayError, no_such_table, tidy
from .game import RULINGS, Game
from .ledger import Ledger
from .storytellers import BUILT_IN, Storytellers
from .turn import fresh_lease
from .views import Standing, TableSummary, TableView, TurnView, Update, summarise, view_standing, view_turn

PAGE_TURNS = 30
Name = Annotated[str, Field(max_length=120)]


class NewGame(BaseModel, extra="forbid"):
    """The world's first hero and first adventure, unless others are named. A premise takes an adventure's place."""

    world: Name
    hero: Name | None = None
    adventure: Name | None = None
    premise: str = ""
    by_hand: bool = False


class Tables:
    def __init__(self, ledger: Ledger, shelf: Shelf, storytellers: Storytellers, crew: Crew) -> None:
        self._ledger, self._shelf, self._storytellers, self._crew = ledger, shelf, storytellers, crew
        self._store = ledger.store
        self._closing = False

    async def create(self, new: NewGame, world: World | None = None) -> str:
        """`world` is for one that is not on the shelf."""
        world = world or await self._from_shelf(new.world)
        premise, hero_id = tidy(new.premise, "premise"), new.hero or next(iter(world.hero), "")
        if hero_id not in world.hero:
            heroes = f"pick {listed(list(world.hero), 'or')}" if world.hero else "it has none"
            raise PlayError("invalid", "no_such_hero", f"{world.name} has no ready hero “{hero_id}”: {heroes}.")
        if premise and new.adventure:
            raise PlayError("invalid", "two_starts", "A game starts from an adventure or from a premise, not both.")
        adventure = None if premise else new.adventure or next(iter(world.adventure), None)
        has_model = await self._storytellers.connection() is not None
        if premise and not has_model:
            message = "A story from a premise needs a model. Connect one as storyteller, or pick a written adventure."
            raise PlayError("invalid", "needs_model", message)

        hero, secret = world.hero[hero_id], secrets.token_bytes(32)
        start = _begin(world, hero_id, adventure, SecretDice(secret))
        catalog = await asyncio.to_thread(world.model_dump_json)
        table = TableRow(
            id=secrets.token_hex(6),
            catalog=sha256(catalog.encode()).hexdigest(),
            title=world.adventure[adventure].name
            if adventure
            else shorten(premise, 60, placeholder="…").strip("…") or world.name,
            world_name=world.name,
            hero=hero.id,
            hero_name=hero.name,
            premise=premise,
            dice_algorithm=SecretDice.algorithm,
            dice_secret=secret.hex(),
            by_hand=new.by_hand,
            played_at=time.time(),
        )
        # A written opening is read as it stands. Only a story without one asks the model.
        opening = TurnRow(table_id=table.id, number=1, request_id="", status="narrating", lease=fresh_lease())
        if adventure or not has_model:
            rulings = [view_ruling(ruling, (hero.id,)) for ruling in start.rulings]
            text = tell(Moment(Situation(world, start.state), hero.id), "", rulings)
            opening.sqlmodel_update({"status": "done", "narration": text, "teller": BUILT_IN})
        entry = RULINGS.dump_json(start.rulings).decode(), start.state.model_dump_json()
        await asyncio.to_thread(self._store.create_table, table, catalog, opening, *entry)
        if opening.status == "narrating":
            turn = self._crew.turn(await self._ledger.recent(table.id), opening)
            self._crew.start(turn, turn.tell())
        return table.id

    async def summaries(self) -> list[TableSummary]:
        return [summarise(table) for table in await asyncio.to_thread(self._store.tables)]

    async def view(self, table_id: str) -> TableView:
        game = await self._ledger.read(self._store.snapshot, table_id, last=PAGE_TURNS)
        if await self._crew.rescue(game):
            return await self.view(table_id)
        return TableView(**dict(summarise(game.table)), **dict(await self._standing(game)), turns=_views(game))

    async def history(self, table_id: str, before: int | None, limit: int = PAGE_TURNS) -> tuple[TurnView, ...]:
        return _views(await self._ledger.read(self._store.snapshot, table_id, last=limit, before=before))

    async def set_by_hand(self, table_id: str, by_hand: bool) -> None:
        try:
            await self._ledger.write(table_id, self._store.set_by_hand, table_id, by_hand)
        except Stale:
            raise no_such_table() from None

    async def delete(self, table_id: str) -> None:
        if not await self._ledger.write(table_id, self._store.delete_table, table_id):
            raise no_such_table()
        self._crew.stop(table_id)

    async def follow(self, table_id: str, after: int) -> AsyncGenerator[Update]:
        """Every turn written after a revision, as it now is. It ends when the game is deleted or the server stops."""
        shown = None
        while not self._closing:
            bell = self._ledger.bell(table_id)
            try:
                changed = await self._ledger.read(self._store.changes, table_id, after)
                latest = await self._ledger.read(self._store.snapshot, table_id, last=1)
            except PlayError:
                return
            if changed.table.revision > after:
                last, after = latest.turns[-1], changed.table.revision
                now = latest.table.head, latest.table.by_hand, last.number, last.status, last.asking
                standing = await self._standing(latest) if now != shown else None
                shown = now
                yield Update(revision=after, turns=_views(changed), standing=standing)
            await self._crew.rescue(latest)
            await self._ledger.wait(bell)

    def end_streams(self) -> None:
        self._closing = True
        self._ledger.ring()

    async def _standing(self, game: Game) -> Standing:
        connection = await self._storytellers.connection()
        return view_standing(game, connection.model if connection else None)

    async def _from_shelf(self, name: str) -> World:
        try:
            return await asyncio.to_thread(self._shelf.world, name)
        except FileProblems as error:
            raise PlayError("invalid", "bad_world", str(error)) from None


def _begin(world: World, hero: str, adventure: str | None, dice: SecretDice) -> Ruled:
    actor = build_actor(world, hero, world.hero[hero].name, "party", world.hero[hero])
    state = State(actors={hero: actor})
    if adventure is None:
        return Ruled(state.but(clock=(world.system.clock.dawn_hour + 3) * 3600), ())
    result = rule(world, state, commands.Begin(who=hero, adventure=adventure), dice)
    if isinstance(result, Refusal):
        raise PlayError("invalid", result.code, sentence(result.sentence))
    return result


def _views(game: Game) -> tuple[TurnView, ...]:
    return tuple(view_turn(game, turn) for turn in game.turns)
