"""What someone does at a table: take a turn, or answer a question."""

import asyncio
from typing import NamedTuple

from ...engine.commands import Answer
from ...engine.rule import check_faces
from ...engine.rulings import Refused
from ...engine.words.plain import sentence
from ..actions import (
    Action,
    AdvanceAction,
    Asking,
    DropAction,
    InvokeAction,
    KeepAction,
    LetGoAction,
    Read,
    SheetAction,
)
from ..store import Busy, DeclarationRow, MessageRow, SeatRow, Stale, TurnRow
from ..storyteller.menu import label_of
from .conductor import Conductor, new_turn
from .conflict_commands import sealed
from .crew import is_running
from .declaring import Declaring
from .errors import PlayError, dropping_late_writes, moved_on, not_yours, still_running, tidy
from .game import Game, choices_of, is_in_charge, said_in
from .logbook import Logbook
from .party_views import DeclarationView, MessageView
from .questions import may_answer, no_such_answer
from .records import Said
from .rounds import round_of
from .slash import read_command
from .talk import event, scoped
from .terms import NO_CHANGES, Changes, answered
from .views import TurnView, view_turn
from .working_views import with_its_words


class Declared(NamedTuple):
    number: int


Made = int | Declared | MessageView
"""What a request came to: a turn's number, or in a group a declaration, or else table talk."""


class Turns:
    """Each method returns as soon as its work is stored. `outcome` waits for the rest.

    Where a method takes `number`, it acts only if that is still the last turn, so a double tap acts once.
    """

    def __init__(self, logbook: Logbook, conductor: Conductor, declaring: Declaring) -> None:
        self._logbook, self._conductor, self._declaring = logbook, conductor, declaring
        self._store, self._crew = logbook.store, conductor.crew

    async def take(
        self,
        seat: SeatRow,
        move: str | Action,
        request_id: str | None = None,
        who: str | None = None,
        waived: bool = False,
    ) -> Made:
        """A typed line goes to the judge; an action or a slash command does not. A request id applies once."""
        line = tidy(move, "message") if isinstance(move, str) else ""
        if isinstance(move, str) and not line:
            raise PlayError("invalid", "empty", "Write what your hero does.")
        request_id = request_id and scoped(seat, request_id)
        if (done := await self.already_made(seat, request_id)) is not None:
            return done
        self._crew.check_room()
        game = await self.current(seat)
        who = actor_for(game, seat, who, waived)
        if game.turns[-1].status == "waiting" and seat.role == "player" and may_answer(game, seat):
            raise busy(game)  # or “use Shield”, meant as the answer, would be declared for their next turn
        moment = game.moment(who)
        if isinstance(move, str):
            read = read_command(moment, line) if line.startswith("/") else sealed(moment, line)
            if read and read.actions and isinstance(read.actions[0], DropAction):  # the words would give it away
                move, line = read.actions[0], label_of(moment, read.actions[0])
        elif seat.role != "gm" and (getattr(move, "terms", None) or getattr(move, "risk", None)):
            raise not_yours("What is at stake in a roll is for the storyteller or the GM to say.")
        else:
            read, line = Read(actions=(move,)), tidy(label_of(moment, move), "message")
        read = read and read.but(actions=tuple(with_its_words(game, who, action) for action in read.actions))
        if read and not is_in_charge(seat) and any(action.do == "regrain" for action in read.actions):
            raise not_yours("The host or the GM changes a tree's grain, once the table has agreed.")
        by = "gm" if seat.role == "gm" else "player"
        said = Said(
            seat=seat.number,
            hero=who,
            name=moment.sheet.actor.name,
            line=line,
            typed=isinstance(move, str),
            by=by,
            waived=waived,
            in_fight=bool(game.state.conflicts),
        )
        is_declared = by == "player" or (round_of(game).is_on and who in game.heroes and not waived)
        if game.is_group and is_declared and not _is_aside(game, read):
            try:
                await self._come_back(seat)
                return Declared((await self._declaring.declare(game, said, read, request_id)).number)
            except (Busy, Stale):
                return await self._made_meanwhile(game, seat, request_id)
        row = new_turn(seat.table_id, [said], request_id)
        if (done := await self.open(game, seat, row)) is not None:
            return done
        turn = self._crew.turn(game, row)
        self._crew.start(turn, turn.play(read))
        return row.number

    async def open(self, game: Game, seat: SeatRow, row: TurnRow) -> Made | None:
        """Gives what a copy of its request has made, if one got there first."""
        try:
            await self._logbook.write(seat.table_id, self._store.turns.open, row, game.table.head)
        except (Busy, Stale):
            return await self._made_meanwhile(game, seat, row.request_id)
        return None

    async def answer(
        self,
        seat: SeatRow,
        option: str | None,
        number: int | None = None,
        declaration: int | None = None,
        faces: tuple[int, ...] = (),
        changes: Changes = NO_CHANGES,
    ) -> Made:
        """With no `option`, the first is taken. `changes` are to a working's terms."""
        game = await self.current(seat, number)
        last = game.turns[-1]
        if declaration is None and last.status == "waiting" and (last.asking or game.state.pending):
            if last.asking and said_in(last)[0].seat == seat.number:
                read = answered(game, said_in(last)[0], Asking.model_validate_json(last.asking), option, changes)
                return await self.revise(game, read)
            if may_answer(game, seat):
                answer = _checked_answer(game, option, faces)
                with dropping_late_writes():
                    turn = self._crew.turn(game, await self._conductor.claim(last))
                self._crew.start(turn, turn.resume(answer))
                return last.number
        for row in game.snapshot.declarations if number is None else ():
            is_theirs = row.hero == game.hero_of(seat) or Said.model_validate_json(row.said).seat == seat.number
            if row.status == "asking" and is_theirs and declaration in (None, row.number):
                said, asking = Said.model_validate_json(row.said), Asking.model_validate_json(row.asking or "")
                await self._declaring.revise(game, row, answered(game, said, asking, option, changes))
                return Declared(row.number)
        if seat.role == "spectator" or (game.state.pending and declaration is None):
            raise not_yours("That question is for someone else to answer.")
        raise PlayError("conflict", "nothing_asked", "No question is waiting for an answer.")

    async def revise(self, game: Game, read: Read | None) -> int:
        """Gives the last turn, which asks, its meaning. With no `read` it is withdrawn, as if it had never been."""
        last, turns = game.turns[-1], self._store.turns
        with dropping_late_writes():
            if read is None:
                closed = {"undone": True, "status": "done", "asking": None}
                await self._logbook.write(last.table_id, turns.write, last, closed)
                return last.number
            turn = self._crew.turn(game, await self._conductor.claim(last))
        self._crew.start(turn, turn.play(read))
        return last.number

    async def outcome(self, seat: SeatRow, made: Made, *, wait: bool) -> TurnView | DeclarationView | MessageView:
        """With `wait`, once it is done or waits for a person. A declaration that has been played gives its turn."""
        if isinstance(made, Declared):
            declared = await self._declaring.view(seat, made.number, wait=wait)
            return declared if declared.turn is None else await self.view(seat, declared.turn, wait=wait)
        return await self.view(seat, made, wait=wait) if isinstance(made, int) else made

    async def view(self, seat: SeatRow, number: int, *, wait: bool = False) -> TurnView:
        if wait:
            await self._crew.finished(seat.table_id, number)
        while True:
            bell = self._logbook.bell(seat.table_id)
            game = await self._logbook.read(self._store.reads.one_turn, seat.table_id, number)
            if not game.turns:
                raise PlayError("missing", "no_such_turn", f"This game has no turn {number}.")
            if await self._crew.rescue(game):
                continue
            if not (wait and is_running(game.turns[0])):
                return view_turn(game, seat, game.turns[0])
            await self._logbook.wait(bell)

    async def current(self, seat: SeatRow, number: int | None = None) -> Game:
        game = await self._logbook.recent(seat.table_id)
        if await self._crew.rescue(game):
            game = await self._logbook.recent(seat.table_id)
        if number not in (None, game.turns[-1].number):
            raise moved_on()
        return game

    async def already_made(self, seat: SeatRow, request_id: str | None) -> Made | None:
        row = request_id and await asyncio.to_thread(self._store.reads.made_by, seat.table_id, request_id)
        if isinstance(row, MessageRow):
            raise PlayError("conflict", "request_id_used", "That request id was used for a message.")
        return (
            Declared(row.number)
            if isinstance(row, DeclarationRow)
            else row.number
            if isinstance(row, TurnRow)
            else None
        )

    async def _made_meanwhile(self, game: Game, seat: SeatRow, request_id: str | None) -> Made:
        if (done := await self.already_made(seat, request_id)) is None:
            raise busy(game) from None
        return done

    async def _come_back(self, seat: SeatRow) -> None:
        """Whoever speaks for their hero is no longer away."""
        if seat.role == "player" and choices_of(seat).away:

            def back(seats: list[SeatRow]) -> SeatRow:
                own = next(each for each in seats if each.number == seat.number)
                return own.sqlmodel_update({"choices": choices_of(own).but(away=False).model_dump_json()})

            news = event(seat.table_id, f"{seat.name} is back.")
            await self._logbook.write(seat.table_id, self._store.company.rearrange, seat.table_id, back, news)


def _is_aside(game: Game, read: Read | None) -> bool:
    """Seeing to one's sheet does not take the place of what the hero does in a called round."""
    actions = read.actions if read else ()
    if len(actions) == 1 and isinstance(actions[0], KeepAction | LetGoAction | InvokeAction | AdvanceAction):
        return True
    is_called = round_of(game).is_on and not game.state.conflicts
    return is_called and bool(actions) and all(isinstance(each, SheetAction) for each in actions)


def busy(game: Game) -> PlayError:
    last = game.turns[-1]
    if game.state.pending and not is_running(last):
        throw = game.state.pending[0].kind == "throw"
        message = (
            "The dice are waiting: throw them, or undo." if throw else "A question is waiting: answer it, or undo."
        )
        return PlayError("conflict", "waiting", message)
    if last.held and not is_running(last):
        return PlayError("conflict", "waiting", "The last turn's story has yet to be shown to the table.")
    return still_running()


def actor_for(game: Game, seat: SeatRow, who: str | None, waived: bool = False) -> str:
    """A player acts for their own hero alone, and the GM for anyone who is here."""
    own = game.hero_of(seat)
    if seat.role == "gm":
        if who not in game.situation.present():
            raise PlayError("invalid", "no_such_actor", "Say for whom you act: it must be someone who is here.")
        return who
    if own is None:
        raise not_yours("You are watching this game. The host can give you a hero.")
    if who not in (None, own) or waived:
        raise not_yours("Only the GM can act for someone else, or set a rule aside.")
    return own


def _checked_answer(game: Game, option: str | None, faces: tuple[int, ...]) -> Answer:
    question = game.state.pending[0]
    if faces and not game.options.real_dice:
        raise not_yours("This table does not take real dice. The host can allow them.")
    try:
        if faces:
            check_faces(question, faces)
    except Refused as refused:
        raise PlayError("invalid", refused.refusal.code, sentence(refused.refusal.sentence)) from None
    if option and option not in question.options:
        raise no_such_answer(option, question.prompt)
    return Answer(who=question.who, option=option, faces=faces)
