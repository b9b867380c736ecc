"""The GM's seat."""

from ..store import SeatRow
from .conductor import Conductor, new_turn
from .declaring import Declaring
from .directing import checked_narration
from .errors import not_yours
from .game import is_host
from .logbook import Logbook
from .orders import Order, Tell, carried_out
from .records import Said
from .rounds import awaits_the_host, overrulable
from .storytellers import GM
from .talk import scoped
from .turn import ALLOWED
from .turns import Declared, Made, Turns, busy


class Gm:
    def __init__(self, logbook: Logbook, conductor: Conductor, turns: Turns, declaring: Declaring) -> None:
        self._logbook, self._conductor, self._turns, self._declaring = logbook, conductor, turns, declaring

    async def order(
        self, seat: SeatRow, order: Order, request_id: str | None = None, number: int | None = None
    ) -> Made:
        if not (is_host(seat) and order.do in ("allow", "encounter", "milestone")):
            _need_gm(seat)
        request_id = request_id and scoped(seat, request_id)
        if (done := await self._turns.already_made(seat, request_id)) is not None:
            return done
        game = await self._turns.current(seat, number)
        if order.do == "encounter" and game.gm is not None:
            _need_gm(seat)
        if order.do == "allow" and not awaits_the_host(game):
            _need_gm(seat)
        if order.do == "allow" and seat.role == "gm" and (refused := overrulable(game)):
            await self._declaring.allow(refused)
            return Declared(refused[-1].number)
        if game.turns[-1].status != "done" and not game.turns[-1].asking:
            # A copy of this request may have opened that turn since the first look.
            if (done := await self._turns.already_made(seat, request_id)) is not None:
                return done
            raise busy(game)
        line, declarations = ("", []) if isinstance(order, Tell) else carried_out(game, order)
        row = new_turn(
            seat.table_id,
            [Said(seat=seat.number, hero=None, name="The GM" if seat.role == "gm" else seat.name, line=line, by="gm")],
            request_id,
        )
        if isinstance(order, Tell):
            row.sqlmodel_update({"status": "done", "narration": checked_narration(order.text), "teller": GM})
        if (done := await self._turns.open(game, seat, row)) is not None:
            return done
        if isinstance(order, Tell):
            self._conductor.crew.summarise_if_due(row)
        else:
            turn = self._conductor.crew.turn(game, row)
            allowed = ALLOWED if seat.role == "gm" else ALLOWED.but(title="The host allows it")
            self._conductor.crew.start(turn, turn.resolve(declarations, [allowed] if order.do == "allow" else []))
        return row.number


def _need_gm(seat: SeatRow) -> None:
    if seat.role != "gm":
        raise not_yours("That is for the one in the GM's seat.")
