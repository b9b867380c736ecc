"""A group's lines: each is judged as it comes, and paid for only when a turn plays it."""

import asyncio
import logging
import secrets
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ...engine.words.plain import sentence
from ..actions import Read
from ..store import DeclarationRow, SeatRow, Stale, StoreError
from ..storyteller.builtin.narrator import tell
from ..storyteller.builtin.nudge import is_about_the_game
from .conductor import Conductor
from .crew import JUDGING, is_running, keeping_lease
from .errors import PlayError, dropping_late_writes, not_yours
from .game import Game
from .logbook import Logbook
from .party_views import DeclarationView, view_declaration
from .reading import read_line
from .records import Said
from .rounds import foresee, round_of
from .storytellers import Charge, Storytellers
from .terms import put_to_them
from .turn import fresh_lease
from .whole_turns import ask_for_the_rest, with_what_stands

log = logging.getLogger(__name__)


def new_declaration(table_id: str, said: Said, request_id: str | None = None, /, **fields: Any) -> DeclarationRow:
    fields = {"status": "judging", "said": said.model_dump_json(), "lease": fresh_lease(), **fields}
    return DeclarationRow(
        table_id=table_id, request_id=request_id or secrets.token_hex(12), hero=said.hero or "", **fields
    )


def _job(number: int) -> str:
    return f"{JUDGING} {number}"


class Declaring:
    def __init__(self, logbook: Logbook, storytellers: Storytellers, conductor: Conductor) -> None:
        self._logbook, self._storytellers, self._conductor = logbook, storytellers, conductor
        self._crew, self._store = conductor.crew, logbook.store.declarations

    async def declare(self, game: Game, said: Said, read: Read | None, request_id: str | None) -> DeclarationRow:
        """With no `read`, the judge reads the line while the table goes on. Raises `Stale` for a request id in use."""
        said, read = with_what_stands(game, said, read) if read else (said, None)
        row = new_declaration(
            game.table.id, said, request_id, **(await self._outcome(game, said, read) if read else {})
        )
        await self._logbook.write(row.table_id, self._store.add, row)
        self._stop_reading(game, row.hero)
        if read is None:
            self._crew.spawn(row.table_id, _job(row.number), self._judge(game, row, said))
        else:
            await self._conductor.advance(row.table_id)
        return row

    async def revise(self, game: Game, row: DeclarationRow, read: Read | None) -> DeclarationRow:
        """Gives one that asks its meaning, or with no `read`, drops it."""
        said = Said.model_validate_json(row.said)
        changes = await self._outcome(game, said, read) if read else {"status": "dropped", "asking": None}
        with dropping_late_writes():
            await self._logbook.write(row.table_id, self._store.write, row, changes)
        await self._conductor.advance(row.table_id)
        return row

    async def allow(self, rows: Sequence[DeclarationRow]) -> None:
        """The GM lets refused declarations stand. They are played with their round."""
        for row in rows:
            said = Said.model_validate_json(row.said).but(waived=True).model_dump_json()
            with dropping_late_writes():
                await self._logbook.write(
                    row.table_id, self._store.write, row, {"status": "ready", "said": said, "notice": ""}
                )
        await self._conductor.advance(rows[0].table_id)

    async def withdraw(self, seat: SeatRow) -> None:
        game = await self._logbook.recent(seat.table_id)
        hero = game.hero_of(seat)
        if hero is None:
            raise not_yours("You have no hero at this table.")
        await self._logbook.write(seat.table_id, self._logbook.store.company.drop_declarations, seat.table_id, hero)
        self._stop_reading(game, hero)
        await self._conductor.advance(seat.table_id)

    async def view(self, seat: SeatRow, number: int, *, wait: bool) -> DeclarationView:
        """With `wait`, once it is played or is waiting on a person."""
        if wait:  # or each of a round's requests would read the table again at every other one's write
            await self._crew.finished(seat.table_id, _job(number))
        while True:
            bell = self._logbook.bell(seat.table_id)
            game = await self._logbook.latest(seat.table_id)
            # An open one must be of the same moment as its round, or the last to be read would not see that it is due.
            row = next((each for each in game.snapshot.declarations if each.number == number), None)
            row = row or await asyncio.to_thread(self._store.one, seat.table_id, number)
            if row is None:
                raise PlayError("missing", "no_such_declaration", f"This game has no declaration {number}.")
            last, party = game.turns[-1], round_of(game)
            is_next = not party.is_on and (is_running(last) or last.status == "done")
            about_to_play = row.status == "ready" and (is_next or (party.is_due and last.status != "waiting"))
            if not (wait and (row.status == "judging" or (about_to_play and row.hero in game.heroes))):
                return view_declaration(game, seat, row)
            await self._logbook.wait(bell)
            if not bell.is_set():
                await self._conductor.advance(seat.table_id)

    def _stop_reading(self, game: Game, hero: str) -> None:
        """Only of lines that `game` knows: one sent at the same moment may be the one that stands."""
        for row in game.snapshot.declarations:
            if row.hero == hero:
                self._crew.stop(row.table_id, _job(row.number))

    async def _judge(self, game: Game, row: DeclarationRow, said: Said) -> None:
        try:
            with keeping_lease(lambda lease: self._store.renew(row, lease)):
                charge = Charge(row.table_id, said.seat)
                reading = await read_line(self._storytellers, charge, game.moment(said.hero), said.line)
                changes = await self._outcome(game, said, reading.read)
        except Exception:
            log.exception("A line could not be read")
            changes = {"status": "refused", "notice": "The server hit a fault (its log has the cause). Send it again."}
        with suppress(Stale, StoreError):  # it was revised meanwhile, or else its lease runs out
            await self._logbook.write(row.table_id, self._store.write, row, changes)
            await asyncio.shield(self._conductor.advance(row.table_id))

    async def _outcome(self, game: Game, said: Said, read: Read) -> dict[str, Any]:
        """In a round, what would only waste the hero's turn is answered at once."""
        read = put_to_them(game, said, read)
        moment, said, asking = game.moment(said.hero), said.but(actions=read.actions), read.asking
        changes = {"status": "ready", "said": said.model_dump_json(), "asking": None, "notice": read.notice}
        if asking is None and round_of(game).is_on:
            look = [action.do for action in read.actions] == ["look"]
            if look or (not read.actions and is_about_the_game(said.line)):
                return changes | {"status": "refused", "notice": tell(moment, said.line, [], look=look)}
            if (refusal := foresee(game, said)) is not None:
                return changes | {"status": "refused", "notice": f"{sentence(refusal.sentence)} Nothing was paid."}
            if not read.actions and game.state.conflicts:
                prompt = "That calls for no roll. What do you do this round?"
                asking = await asyncio.to_thread(self._storytellers.built_in.offer, moment, said.line, prompt)
            asking = asking or ask_for_the_rest(game, said)
        return changes | ({"status": "asking", "asking": asking.model_dump_json()} if asking else {})
