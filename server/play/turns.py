"""What a player does at a table: take a turn, answer, undo, rethink, and have it told again."""

import asyncio
import secrets
from collections.abc import Generator
from contextlib import contextmanager

from ...engine import State
from ...engine.commands import Answer
from ..actions import Action, Asking, Read
from ..store import Busy, Stale, TurnRow
from ..storyteller.menu import label_of
from .crew import Crew, is_running
from .errors import PlayError, moved_on, tidy
from .game import Game
from .ledger import Ledger
from .slash import read_command
from .storytellers import Storytellers
from .turn import fresh_lease
from .views import TurnView, view_turn


class Turns:
    """Each method returns a turn's number as soon as it is stored. `settled` waits for the rest.

    Where a method takes `number`, it acts only if that is still the last turn, so a double tap acts once.
    """

    def __init__(self, ledger: Ledger, storytellers: Storytellers, crew: Crew) -> None:
        self._ledger, self._storytellers, self._crew = ledger, storytellers, crew
        self._store = ledger.store

    async def take(self, table_id: str, move: str | Action, request_id: str | None = None) -> int:
        """A typed line goes to the judge; an action or a slash command does not. A request id applies once."""
        line = tidy(move, "message") if isinstance(move, str) else ""
        if isinstance(move, str) and not line:
            raise PlayError("invalid", "empty", "Write what your hero does.")
        if (done := await self._already_taken(table_id, request_id)) is not None:
            return done
        shortcut = {"/undo": self.undo, "/wrong": self.rethink, "/again": self.retell}.get(line.lower())
        if shortcut is not None:
            return await shortcut(table_id)
        game = await self._current(table_id)
        if isinstance(move, str):
            read = read_command(game.moment(), line) if line.startswith("/") else None
        else:
            read, line = Read(actions=(move,)), tidy(label_of(game.moment(), move), "message")
        row = _new_turn(table_id, request_id, line, typed=isinstance(move, str))
        try:
            await self._ledger.write(table_id, self._store.open_turn, row, game.table.head)
        except (Busy, Stale):
            if (done := await self._already_taken(table_id, request_id)) is not None:
                return done
            raise _busy(game) from None
        turn = self._crew.turn(game, row)
        self._crew.start(turn, turn.play(read))
        return row.number

    async def answer(self, table_id: str, option: str | None, number: int | None = None) -> int:
        """With no `option`, the first is taken."""
        game = await self._current(table_id, number)
        last = game.turns[-1]
        question = view_turn(game, last).question
        if question is None:
            raise PlayError("conflict", "nothing_asked", "No question is waiting for an answer.")
        option = option or next(iter(question.options))
        if option not in question.options and option not in question.others:
            raise PlayError("invalid", "no_such_answer", f"“{option}” is not one of the answers to “{question.prompt}”")
        with _dropping_late_writes():
            claim = {"status": "judging", "asking": None, "notice": "", "lease": fresh_lease()}
            turn = self._crew.turn(game, await self._ledger.write(table_id, self._store.write, last, claim))
        if last.asking is None:
            self._crew.start(turn, turn.resume(Answer(who=game.table.hero, option=option)))
        else:
            asking = Asking.model_validate_json(last.asking)
            chosen = (*asking.likely, *asking.others)[int(option) - 1]
            self._crew.start(turn, turn.play(Read(actions=chosen.actions)))
        return last.number

    async def undo(self, table_id: str, number: int | None = None) -> int:
        last = (await self._current(table_id, number)).turns[-1]
        if last.number == 1:
            raise PlayError("conflict", "nothing_to_undo", "There is nothing to undo: this is the start of the story.")
        with _dropping_late_writes():
            await self._ledger.write(table_id, self._store.undo, table_id, last.number)
        self._crew.stop(table_id, last.number)
        return last.number

    async def rethink(self, table_id: str, number: int | None = None) -> int:
        """Undoes the last turn, and asks what its line meant."""
        game = await self._current(table_id, number)
        last = game.turns[-1]
        if not last.typed:
            raise PlayError("conflict", "nothing_typed", "The last turn was not a typed line. Undo takes it back.")
        before = State.model_validate_json(await asyncio.to_thread(self._store.state_before, last))
        wrong = {ruling.subject for ruling in game.rulings(last)}
        offer = self._storytellers.built_in.offer
        asking = await asyncio.to_thread(offer, game.moment(before), last.line, "What did you mean?", wrong)
        row = _new_turn(table_id, None, last.line, typed=True)
        row.sqlmodel_update({"status": "waiting", "asking": asking.model_dump_json()})
        with _dropping_late_writes():
            await self._ledger.write(table_id, self._store.open_turn, row, game.table.head, undoing=last)
        self._crew.stop(table_id, last.number)
        return row.number

    async def retell(self, table_id: str, number: int | None = None) -> int:
        """Narrates the last turn afresh. Nothing is rolled again."""
        game = await self._current(table_id, number)
        last = game.turns[-1]
        if last.status != "done":
            raise _busy(game)
        if not last.narration:
            raise PlayError("conflict", "nothing_told", "The last turn has no story to tell again.")
        with _dropping_late_writes():
            claim = {"status": "narrating", "narration": "", "notice": "", "tellings": last.tellings + 1}
            row = await self._ledger.write(table_id, self._store.write, last, {**claim, "lease": fresh_lease()})
        turn = self._crew.turn(game, row)
        self._crew.start(turn, turn.tell(again_after=last))
        return last.number

    async def view(self, table_id: str, number: int) -> TurnView:
        game = await self._ledger.read(self._store.one_turn, table_id, number=number)
        if not game.turns:
            raise PlayError("missing", "no_such_turn", f"This game has no turn {number}.")
        return await self.view(table_id, number) if await self._crew.rescue(game) else view_turn(game, game.turns[0])

    async def settled(self, table_id: str, number: int) -> TurnView:
        """The turn once it is done, or waits for an answer."""
        await self._crew.finished(table_id, number)
        while True:
            bell = self._ledger.bell(table_id)
            turn = await self.view(table_id, number)
            if turn.status in ("done", "waiting"):
                return turn
            await self._ledger.wait(bell)

    async def _current(self, table_id: str, number: int | None = None) -> Game:
        game = await self._ledger.recent(table_id)
        if await self._crew.rescue(game):
            game = await self._ledger.recent(table_id)
        if number not in (None, game.turns[-1].number):
            raise moved_on()
        return game

    async def _already_taken(self, table_id: str, request_id: str | None) -> int | None:
        if request_id is None:
            return None
        game = await self._ledger.read(self._store.one_turn, table_id, request_id=request_id)
        return game.turns[0].number if game.turns else None


def _new_turn(table_id: str, request_id: str | None, line: str, *, typed: bool) -> TurnRow:
    request_id = request_id or secrets.token_hex(12)
    return TurnRow(
        table_id=table_id,
        number=0,
        request_id=request_id,
        status="judging",
        line=line,
        typed=typed,
        lease=fresh_lease(),
    )


def _busy(game: Game) -> PlayError:
    if game.state.pending and not is_running(game.turns[-1]):
        return PlayError("conflict", "waiting", "The dice are waiting: throw them, or undo.")
    return PlayError("conflict", "busy", "The last turn is not finished yet. Wait for it, or undo it.")


@contextmanager
def _dropping_late_writes() -> Generator[None]:
    try:
        yield
    except (Stale, Busy):
        raise moved_on() from None
