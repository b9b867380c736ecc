"""Taking a turn back: freely, with the host's approval, or not at all."""

import asyncio
from dataclasses import replace
from textwrap import shorten

from ..store import DeclarationRow, MessageRow, SeatRow, TurnRow
from ..store.rows import NOBODY
from .conductor import Conductor, new_turn
from .declaring import new_declaration
from .errors import PlayError, dropping_late_writes, not_yours
from .game import Game, is_in_charge, said_in
from .heroes import check_heroes_outlast
from .logbook import Logbook
from .party_views import view_message
from .records import Said, UndoAsked
from .rounds import round_of
from .storytellers import Storytellers
from .talk import event, scoped
from .turns import Declared, Made, Turns


class Undoing:
    def __init__(self, logbook: Logbook, storytellers: Storytellers, conductor: Conductor, turns: Turns) -> None:
        self._logbook, self._storytellers, self._conductor, self._turns = logbook, storytellers, conductor, turns
        self._store = logbook.store

    async def undo(
        self, seat: SeatRow, number: int | None = None, *, rethink: bool = False, request_id: str | None = None
    ) -> Made:
        """To `rethink` is to undo, and then be asked what the line meant. The host's undo grants any request."""
        game = await self._turns.current(seat, number)
        last, request_id = game.turns[-1], request_id and scoped(seat, request_id)
        done = request_id and await asyncio.to_thread(self._store.reads.made_by, seat.table_id, request_id)
        if isinstance(done, MessageRow):
            return view_message(game, seat, done)
        if seat.role == "spectator" and not is_in_charge(seat):
            raise not_yours("You are watching this game, and cannot undo.")
        if game.undo_policy == "off":
            raise PlayError("forbidden", "undo_is_off", "The host has turned undo off at this table.")
        if rethink and not any(said.typed and said.seat == seat.number for said in said_in(last)):
            raise PlayError(
                "conflict", "nothing_typed", "The last turn was not a line that you typed. Undo takes it back."
            )
        if last.number == 1:
            raise PlayError("conflict", "nothing_to_undo", "There is nothing to undo: this is the start of the story.")
        wish = UndoAsked(seat=seat.number, rethink=rethink)
        if game.undo_policy == "host" and not is_in_charge(seat):
            if last.undo_asked is None:
                text = f"{seat.name} asks to undo the last turn."
                await self._note_request(last, wish.model_dump_json(), text, request_id)
            return last.number
        granted = UndoAsked.model_validate_json(last.undo_asked) if last.undo_asked and not rethink else wish
        return await self._take_back(game, seat, granted, request_id)

    async def decline(self, seat: SeatRow, number: int | None = None) -> int:
        if not is_in_charge(seat):
            raise not_yours("Only the host or the GM can turn an undo down.")
        last = (await self._turns.current(seat, number)).turns[-1]
        if last.undo_asked is None:
            raise PlayError("conflict", "nothing_asked", "Nobody has asked for an undo.")
        await self._note_request(last, None, f"{seat.name} lets the last turn stand.")
        return last.number

    async def _note_request(self, last: TurnRow, asked: str | None, text: str, request_id: str | None = None) -> None:
        news = event(last.table_id, text, request_id)
        with dropping_late_writes():
            await self._logbook.write(last.table_id, self._store.turns.ask_undo, last, asked, news)

    async def _take_back(self, game: Game, seat: SeatRow, wish: UndoAsked, request_id: str | None) -> Made:
        last, table_id = game.turns[-1], seat.table_id
        state = await asyncio.to_thread(self._store.reads.state_before, last)
        catalog = await asyncio.to_thread(self._logbook.world, last.catalog_before or game.table.catalog)
        before = Game(catalog, replace(game.snapshot, state=state, turns=game.turns[:-1], declarations=()))
        check_heroes_outlast(game, before)
        own = next((said for said in said_in(last) if said.seat == wish.seat), None)
        again: list[DeclarationRow] = []
        instead: TurnRow | list[DeclarationRow] = again
        # The others need not say it all again, so long as the round then waits for the one who changed their mind.
        if own is not None and game.is_group and (wish.rethink or own.hero in round_of(before).waiting):
            others = (said for said in said_in(last) if said.hero != own.hero and said.by != "orders")
            again += (new_declaration(table_id, said, status="ready") for said in others)
        if own is not None and wish.rethink:
            wrong, offer = {ruling.subject for ruling in game.rulings(last)}, self._storytellers.built_in.offer
            asking = await asyncio.to_thread(offer, before.moment(own.hero), own.line, "What did you mean?", wrong)
            if game.is_group and own.hero in before.heroes:
                again.append(
                    new_declaration(table_id, own.but(actions=()), status="asking", asking=asking.model_dump_json())
                )
            else:
                instead = new_turn(table_id, [own.but(actions=())])
                instead.sqlmodel_update({"status": "waiting", "asking": asking.model_dump_json()})
        news = event(table_id, f"{seat.name} undid the last turn{_gist(said_in(last))}", request_id)
        if len(game.seats) == 1:  # they need no telling, but a line that is sent again must find that it was played
            news = news.sqlmodel_update({"audience": NOBODY}) if request_id else None
        with dropping_late_writes():
            await self._logbook.write(table_id, self._store.turns.undo, last, before.state.story.title, news, instead)
        self._conductor.crew.stop(table_id, last.number)
        # A Drop that has been seen is no secret to go back to, so it is taken back whole.
        if _has_seals(before) and _drops(last) and not _has_seals(game):
            while _has_seals(game := await self._turns.current(seat)) and _drops(game.turns[-1]):
                with dropping_late_writes():
                    undoing = (game.turns[-1], before.state.story.title, None, ())
                    await self._logbook.write(table_id, self._store.turns.undo, *undoing)
        if game.is_group:
            await self._conductor.advance(table_id)
        if not wish.rethink or wish.seat != seat.number:
            return last.number
        return instead.number if isinstance(instead, TurnRow) else Declared(again[-1].number)


def _has_seals(game: Game) -> bool:
    seals = (seal for fight in game.state.conflicts if fight.contest for seal in fight.contest.sealed)
    return any(not game.state.actors[seal.who].is_run_by_code for seal in seals)


def _drops(turn: TurnRow) -> bool:
    return any(said.by == "orders" or any(each.do == "drop" for each in said.actions) for said in said_in(turn))


def _gist(said: tuple[Said, ...]) -> str:
    lines = "; ".join(f"{each.name}: {each.line}" for each in said if each.line)
    return f" ({shorten(lines, 120, placeholder='…')})." if lines else "."
