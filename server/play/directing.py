"""A say in how the story is told: having a turn told again, rewriting it, and asking for more."""

from rapidfuzz.distance import OSA

from ..store import SeatRow
from ..storyteller.aiming import words
from .conductor import Conductor, new_turn
from .crew import is_running
from .errors import PlayError, dropping_late_writes, not_yours, tidy
from .game import Game
from .inspector import budget_of
from .logbook import Logbook
from .records import EDITED, Said
from .rounds import is_at_ease
from .storytellers import GM, Storytellers
from .talk import scoped
from .turn import fresh_lease
from .turns import Made, Turns, busy

MAX_NARRATION, MAX_WISH = 6000, 300


class Directing:
    """Where a method takes `number`, it acts only if that is still the last turn."""

    def __init__(self, logbook: Logbook, storytellers: Storytellers, conductor: Conductor, turns: Turns) -> None:
        self._logbook, self._storytellers, self._conductor, self._turns = logbook, storytellers, conductor, turns
        self._store, self._crew = logbook.store.turns, conductor.crew

    async def retell(self, seat: SeatRow, number: int | None = None, wish: str = "") -> int:
        """Narrates the last turn afresh. Nothing is rolled again."""
        game = await self._directed(seat, number, "have a turn told again")
        last, wish = game.turns[-1], " ".join(tidy(wish, "note", MAX_WISH).split())
        _check_told(game, seat)
        if not last.narration:
            raise PlayError("conflict", "nothing_told", "The last turn has no story to tell again.")
        if wish:
            await self._need_model(game, seat, "Telling a turn again with a note")
        claim = {"status": "narrating", "narration": "", "notice": "", "tellings": last.tellings + 1}
        claim |= {"held": game.options.review and game.gm is not None, "lease": fresh_lease()}
        with dropping_late_writes():
            row = await self._logbook.write(seat.table_id, self._store.write, last, claim)
        turn = self._crew.turn(game, row)
        self._crew.start(turn, turn.tell(again_after=last, wish=wish))
        return last.number

    async def reword(self, seat: SeatRow, text: str | None, number: int | None = None) -> int:
        """Shows the last turn's narration to the table: as it is, or with `text` in its place."""
        game = await self._directed(seat, number, "rewrite the story")
        last = game.turns[-1]
        _check_told(game, seat)
        edited = None if text is None else checked_narration(text)
        # Where the GM has told a turn, the adventure's own words for it stay hidden.
        teller = GM if seat.role == "gm" or last.teller == GM else EDITED
        is_new = edited is not None and edited.split() != last.narration.split()
        changes = {"status": "done", "held": False} | ({"narration": edited, "teller": teller} if is_new else {})
        reworded = is_new and not _is_respelt(last.narration, edited or "")
        with dropping_late_writes():
            row = await self._logbook.write(seat.table_id, self._store.write, last, changes, reworded=reworded)
        self._crew.summarise_if_due(row)
        await self._conductor.advance(seat.table_id)
        return last.number

    async def carry_on(self, seat: SeatRow, request_id: str | None = None, number: int | None = None) -> Made:
        """A turn in which no hero acts. The narrator has its tools, and undo takes it back."""
        request_id = request_id and scoped(seat, request_id)
        if (done := await self._turns.already_made(seat, request_id)) is not None:
            return done
        game = await self._directed(seat, number, "have the story go on")
        if game.turns[-1].status != "done":
            raise busy(game)
        await self._need_model(game, seat, "Going on with the story")
        if not is_at_ease(game):
            raise PlayError("conflict", "heroes_first", "The story cannot go on by itself now: a hero has to act.")
        said = Said(seat=seat.number, hero=game.hero_of(seat), name=seat.name, line="")
        row = new_turn(seat.table_id, [said], request_id)
        row.sqlmodel_update({"status": "narrating", "held": game.options.review and game.gm is not None})
        if (done := await self._turns.open(game, seat, row)) is not None:
            return done
        turn = self._crew.turn(game, row)
        self._crew.start(turn, turn.tell())
        return row.number

    async def _directed(self, seat: SeatRow, number: int | None, to: str) -> Game:
        game = await self._turns.current(seat, number)
        if not game.may_direct(seat):
            raise not_yours(f"In a group, only the host or the GM can {to}.")
        return game

    async def _need_model(self, game: Game, seat: SeatRow, what: str) -> None:
        if game.options.no_story:
            raise PlayError("conflict", "no_story", "No story is running at this table, so there is none to tell.")
        if await self._storytellers.connection() is None:
            raise PlayError(
                "conflict", "needs_model", f"{what} needs a model. The host can connect one as storyteller."
            )
        allowance = (await budget_of(self._logbook.store, self._storytellers, seat.table_id)).allowance(seat)
        if allowance and allowance.used_up:
            cause = f"{what} needs a model, and today's tokens are used up. The host can raise the caps."
            raise PlayError("conflict", "needs_model", cause)


def checked_narration(text: str) -> str:
    text = tidy(text, "narration", MAX_NARRATION)
    if not text:
        raise PlayError("invalid", "empty", "Write what happens.")
    return text


def _is_respelt(old: str, new: str) -> bool:
    """Whether an edit only mends typos and punctuation. One letter makes another word of a short one."""
    before, after = words(old), words(new)
    return len(before) == len(after) and all(
        one == other or (len(other) > 4 and OSA.distance(one, other) == 1)
        for one, other in zip(before, after, strict=True)
    )


def _check_told(game: Game, seat: SeatRow) -> None:
    """A story that is held is the GM's alone to touch."""
    last = game.turns[-1]
    is_theirs = last.held and seat.role == "gm" and not is_running(last) and not game.state.pending
    if last.status != "done" and not is_theirs:
        raise busy(game)
