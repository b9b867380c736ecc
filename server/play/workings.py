"""Terms that are asked for alone, and the exceptions that a host or a GM grants. No model can reach either."""

from typing import Annotated

from pydantic import BaseModel, Field

from ...engine import Deed
from ...engine.commands import GiveLeave, Scope
from ...engine.words.plain import sentence
from ..actions import MAX_INTENT, Read, UseAction, Word, Words
from ..store import SeatRow, TurnRow
from ..views.workings import AspectView, view_aspects
from .conductor import Conductor, new_turn
from .declaring import Declaring
from .errors import PlayError, dropping_late_writes, not_yours, tidy
from .game import Game, is_in_charge
from .logbook import Logbook
from .loom import LoomView, view_loom
from .questions import QuestionView, view_asking
from .records import Said
from .rounds import refusal_of
from .talk import scoped
from .terms import held_actions, terms_of
from .turns import Turns, actor_for, busy
from .working_views import Held, held_terms

DECLINED = "The {} was not granted. Narrow it, or withdraw it."


class Granting(BaseModel, extra="forbid"):
    who: Word | None = Field(default=None, description="The hero. If left out, the one whose terms are waiting for it.")
    words: Words = Field(default={}, description="If left out, those that their waiting terms lack.")
    scope: Scope = "once"
    why: Annotated[str, Field(max_length=MAX_INTENT, description="If left out, the reason that they gave.")] = ""


class Workings:
    def __init__(self, logbook: Logbook, conductor: Conductor, turns: Turns, declaring: Declaring) -> None:
        self._logbook, self._crew, self._turns, self._declaring = logbook, conductor.crew, turns, declaring

    async def terms(self, seat: SeatRow, action: UseAction, who: str | None = None) -> QuestionView:
        """Nothing is stored or spent."""
        game = await self._turns.current(seat)
        who = actor_for(game, seat, who)
        said = Said(seat=seat.number, hero=who, name=game.state.actors[who].name, line="")
        return view_asking(game, seat, terms_of(game, who, action), said)

    async def words(self, seat: SeatRow, who: str | None = None) -> tuple[AspectView, ...]:
        game = await self._turns.current(seat)
        return view_aspects(game.situation.sheet(actor_for(game, seat, who)))

    async def loom(self, seat: SeatRow, action: UseAction, who: str | None = None) -> LoomView:
        game = await self._turns.current(seat)
        return view_loom(game, actor_for(game, seat, who), action)

    async def command(self, seat: SeatRow, text: str, request_id: str | None) -> int:
        """`/allow [scene] REASON`"""
        first, _, rest = tidy(text, "reason", MAX_INTENT).partition(" ")
        granting = Granting(scope="scene", why=rest) if first.lower() == "scene" else Granting(why=f"{first} {rest}")
        return await self.grant(seat, granting, request_id)

    async def grant(self, seat: SeatRow, granting: Granting, request_id: str | None = None) -> int:
        """As a turn of its own, which undo takes back. Terms that were waiting for it are then put again."""
        _need_charge(seat)
        request_id = request_id and scoped(seat, request_id)
        if isinstance(done := await self._turns.already_made(seat, request_id), int):
            return done
        game = await self._turns.current(seat)
        held = _waiting(game, granting.who)
        who, words = granting.who or (held and held.said.hero), granting.words or (held and held.lacking)
        why = " ".join(tidy(granting.why, "reason").split()) or (held and held.offer.plea)
        if not (who and words):
            raise PlayError("conflict", "nothing_asked", "No working is waiting for an exception.")
        if not why:
            raise PlayError(
                "invalid", "no_reason", "Say what makes it possible: an exception is recorded with a reason."
            )
        command = GiveLeave(who=who, words=words, scope=granting.scope, why=why)
        if refusal := refusal_of(game.world, game.state, command):
            raise PlayError("conflict", refusal.code, sentence(refusal.sentence))
        if game.turns[-1].status != "done" and not game.turns[-1].asking:
            raise busy(game)
        if held and isinstance(held.row, TurnRow):
            await self._turns.revise(game, None)
        line = f"Allow it: {why}"
        by = "gm" if seat.role == "gm" else "player"
        row = await self._open(game, Said(seat=seat.number, hero=None, name=seat.name, line=line, by=by), request_id)
        turn = self._crew.turn(game, row)
        self._crew.start(turn, turn.aside(Deed(command=command, title=line)))
        await self._crew.finished(seat.table_id, row.number)
        again = await self._ask_again(seat, held) if held else None
        return again or row.number

    async def decline(self, seat: SeatRow, who: str | None) -> None:
        _need_charge(seat)
        game = await self._turns.current(seat)
        held = _waiting(game, who)
        if held is None or held.offer.plea is None:
            raise PlayError("conflict", "nothing_asked", "Nobody is asking for an exception.")
        asking = held.asking.but(offer=held.offer.but(plea=None))
        read = Read(asking=asking, notice=DECLINED.format(held.offer.exception))
        if isinstance(held.row, TurnRow):
            await self._crew.finished(seat.table_id, await self._turns.revise(game, read))
        else:
            await self._declaring.revise(game, held.row, read)

    async def _ask_again(self, seat: SeatRow, held: Held) -> int | None:
        """Gives the turn that asks, if it is this seat's own."""
        game, read = await self._turns.current(seat), Read(actions=held_actions(held.asking))
        if not isinstance(held.row, TurnRow):
            if any(
                (row.number, row.revision) == (held.row.number, held.row.revision) for row in game.snapshot.declarations
            ):
                await self._declaring.revise(game, held.row, read)
            return None
        turn = self._crew.turn(game, await self._open(game, held.said, None))
        self._crew.start(turn, turn.play(read))
        return turn.row.number if held.said.seat == seat.number else None

    async def _open(self, game: Game, said: Said, request_id: str | None) -> TurnRow:
        row = new_turn(game.table.id, [said], request_id)
        with dropping_late_writes():
            await self._logbook.write(row.table_id, self._logbook.store.turns.open, row, game.table.head)
        return row


def _need_charge(seat: SeatRow) -> None:
    if not is_in_charge(seat):
        raise not_yours("Only the host or the GM can rule on an exception.")


def _waiting(game: Game, who: str | None) -> Held | None:
    waiting = [held for held in held_terms(game) if held.lacking and who in (None, held.said.hero)]
    if len(waiting) > 1 and who is None:
        raise PlayError("invalid", "no_such_actor", "Several heroes are waiting for an exception: say for whom it is.")
    return next(iter(waiting), None)
