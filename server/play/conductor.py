"""Moves a group's table on whenever it can move: from its stored rows alone, so any process can, at any time."""

import asyncio
import logging
import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from weakref import WeakValueDictionary

from ...engine.commands import Answer
from ..actions import Asking
from ..store import Busy, DeclarationRow, SeatRow, Stale, StoreError, TurnRow
from .crew import Crew, is_running
from .errors import PlayError, not_yours, still_running
from .game import Game, is_in_charge, said_in
from .records import SAID, Said
from .rounds import Round, by_the_rules, declaration, hand_run_turn, is_left_to_code, line_up, round_of
from .turn import ALLOWED, Backstage, fresh_lease
from .webhook import Webhook

log = logging.getLogger(__name__)

TICK_SECONDS = 1
SWEEP_EVERY = 10  # ticks between looks for what a process that died left half done
TRIES = 5
FIGHT_IS_OVER = "The fight is over. Nothing was paid."


def new_turn(table_id: str, said: Sequence[Said], request_id: str | None = None) -> TurnRow:
    request_id, text = request_id or secrets.token_hex(12), SAID.dump_json(tuple(said)).decode()
    return TurnRow(table_id=table_id, number=0, request_id=request_id, status="judging", said=text, lease=fresh_lease())


def _moves_for(game: Game, seat: SeatRow, who: str) -> bool:
    return who == game.hero_of(seat) if who in game.heroes else seat.role == "gm"


def _asks_of_another_scene(game: Game, row: DeclarationRow) -> bool:
    choices = Asking.model_validate_json(row.asking).likely if row.status == "asking" and row.asking else ()
    options = {action.option for choice in choices for action in choice.actions if action.do == "choose"}
    return not options.issubset(game.situation.scene.option if game.situation.scene else ())


class Conductor:
    def __init__(self, backstage: Backstage, webhook: Webhook) -> None:
        self.crew = Crew(backstage, self.advance)
        self._logbook, self._store, self._webhook = backstage.logbook, backstage.logbook.store, webhook
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def advance(self, table_id: str, *, now_for: SeatRow | None = None) -> int | None:
        """Gives the number of the turn that it set going, if any. With `now_for`, it waits for nobody else."""
        async with self._locks.setdefault(table_id, asyncio.Lock()):
            for _ in range(TRIES):
                try:
                    return await self._step(await self._logbook.recent(table_id), now_for)
                except (Stale, Busy):
                    continue
                except PlayError:  # the table is gone
                    break
            return None

    async def hurry(self, seat: SeatRow) -> int:
        if not is_in_charge(seat):
            raise not_yours("Only the host or the GM can go on without those who have not spoken.")
        number = await self.advance(seat.table_id, now_for=seat)
        if number is not None:
            return number
        if is_running((await self._logbook.recent(seat.table_id)).turns[-1]):
            raise still_running()
        raise PlayError("conflict", "nothing_waits", "The table is not waiting for anyone.")

    async def keep_time(self) -> None:
        for tick in count():
            with suppress(StoreError):
                due = {*await asyncio.to_thread(self._store.overdue, time.time())}
                due |= (
                    {*await asyncio.to_thread(self._store.declarations.untimed)} if tick % SWEEP_EVERY == 0 else set()
                )
                for table_id in due:
                    try:
                        await self.advance(table_id)
                    except Exception:
                        log.exception("A table could not be moved on")
            await asyncio.sleep(TICK_SECONDS)

    async def claim(self, last: TurnRow) -> TurnRow:
        """Takes up a turn that was waiting for an answer."""
        changes = {"status": "judging", "asking": None, "notice": "", "lease": fresh_lease()}
        return await self._logbook.write(last.table_id, self._store.turns.write, last, changes)

    async def _step(self, game: Game, now_for: SeatRow | None) -> int | None:
        table, last, now = game.table, game.turns[-1], now_for is not None
        if await self.crew.rescue(game) or await self._give_up_on_lost_lines(game):
            raise Stale
        if is_running(last):
            return None
        overdue = table.deadline is not None and table.deadline <= time.time()
        if game.state.pending:
            who, this_one = game.state.pending[0].who, f"question {last.revision}"
            if not (now or game.is_absent(who) or (overdue and table.waits_for == this_one)):
                return await self._wait(
                    game, this_one if game.is_group else "", [game.players[who]], timed=game.is_group
                )
            turn = self.crew.turn(game, await self.claim(last))
            self.crew.start(turn, turn.resume(Answer(who=who)))
            return last.number
        if last.held:
            if game.gm is not None and game.options.review and not now:
                return await self._wait(game, f"review {last.number}", [game.gm], timed=False)
            await self._logbook.write(table.id, self._store.turns.write, last, {"status": "done", "held": False})
            if now:
                self.crew.spawn(table.id, "advance", self._advance_later(table.id))
                return last.number
            raise Stale
        if await self._lapse(game):
            raise Stale
        party = round_of(game)
        is_being_read = any(row.status == "judging" for row in game.snapshot.declarations)
        this_round = "creature" if party.gm_is_up else "round"  # each has its own deadline, and its own webhook call
        timed_out = overdue and table.waits_for == this_round and not is_being_read
        # What needs nobody's word would be played again as soon as it was undone, and undo could not get past it.
        was_undone, up = last.number != table.turns, hand_run_turn(game.state)
        if up and game.state.declared and (now or timed_out or (game.gm is None and not was_undone)):
            return await self._finish_round(game, up)
        is_due = party.is_due and (bool(party.ready) or not was_undone)
        if is_due or ((now or timed_out) and party.is_on and (party.ready or game.state.conflicts)):
            return await self._resolve(game, party)
        if party.up:
            others = [who for who in party.up if now_for and not _moves_for(game, now_for, who)]
            return await self._await_moves(game, others or party.up, now=now, overdue=overdue and not is_being_read)
        awaited = [*([game.gm] if game.gm and party.gm_is_up else []), *(game.players[who] for who in party.waiting)]
        return await self._wait(game, this_round if party.is_on else "", awaited, timed=party.is_on and party.has_begun)

    async def _await_moves(self, game: Game, up: Sequence[str], *, now: bool, overdue: bool) -> int | None:
        """In a pool's conflict. The timer runs only after a person's move, so that a table left alone stays still."""
        table, last = game.table, game.turns[-1]
        this_move, was_undone = f"move {last.number}", last.number != table.turns
        is_late, by_code = (
            now or (overdue and table.waits_for == this_move),
            all(s.by == "orders" for s in said_in(last)),
        )
        idle = [who for who in up if is_late or (is_left_to_code(game, who) and not (was_undone or by_code))]
        if not idle:
            seats = [seat for who in up if (seat := game.players.get(who) or game.gm)]
            is_shared = game.is_group and not game.players.keys() <= {*up}
            return await self._wait(game, this_move if game.is_group else "", seats, timed=is_shared and not by_code)
        actors = game.state.actors
        said = [Said(seat=None, hero=who, name=actors[who].name, line="Carry on", by="orders") for who in idle]
        row = new_turn(table.id, said)
        await self._logbook.write(table.id, self._store.turns.open, row, table.head, ())
        turn = self.crew.turn(game, row)
        self.crew.start(turn, turn.resolve([]))
        return row.number

    async def _advance_later(self, table_id: str) -> None:
        await self.advance(table_id)

    async def _finish_round(self, game: Game, up: str) -> int:
        """One that stopped for the GM's creature. Those who have had their turn in it are not given another."""
        row = new_turn(game.table.id, [])
        await self._logbook.write(row.table_id, self._store.turns.open, row, game.table.head, ())
        turn = self.crew.turn(game, row)
        self.crew.start(turn, turn.resolve([by_the_rules(up)]))
        return row.number

    async def _resolve(self, game: Game, party: Round) -> int:
        said, table = [Said.model_validate_json(row.said) for row in party.ready], game.table
        said = line_up(game, said)
        declarations = [declaration(game, each, whole_turn=party.is_on and bool(game.state.conflicts)) for each in said]
        up = hand_run_turn(game.state) if not party.up else None
        row = new_turn(table.id, said)
        playing = game.snapshot.declarations if party.is_on else party.ready
        await self._logbook.write(table.id, self._store.turns.open, row, table.head, playing)
        turn = self.crew.turn(game, row)
        preface = [ALLOWED] if any(each.waived for each in said) else []
        self.crew.start(turn, turn.resolve([*([by_the_rules(up)] if up else []), *declarations], preface))
        return row.number

    async def _wait(self, game: Game, waits_for: str, awaited: Sequence[SeatRow], *, timed: bool) -> None:
        table, timer = game.table, game.options.timer
        is_new = table.waits_for != waits_for
        deadline = (None if is_new else table.deadline) or time.time() + timer if timed and timer else None
        if not is_new and deadline == table.deadline:
            return
        if not await self._logbook.write(table.id, self._store.set_wait, table, waits_for, deadline):
            raise Stale
        if is_new and waits_for and awaited and game.options.webhook:
            self.crew.spawn(table.id, "webhook", self._webhook.send(game, awaited, deadline))

    async def _lapse(self, game: Game) -> bool:
        """Closes what was declared for a hero, a fight or a scene that is gone, and says whether there was any."""
        lapsed = False
        for row in game.snapshot.declarations:
            is_spent = Said.model_validate_json(row.said).in_fight and not game.state.conflicts
            is_stale = is_spent and row.status == "refused" and row.notice != FIGHT_IS_OVER
            if row.hero not in game.heroes or is_stale or _asks_of_another_scene(game, row):
                changes = {"status": "dropped"}
            elif is_spent and row.status in ("ready", "asking"):
                changes = {"status": "refused", "notice": FIGHT_IS_OVER}
            else:
                continue
            await self._logbook.write(row.table_id, self._store.declarations.write, row, changes)
            lapsed = True
        return lapsed

    async def _give_up_on_lost_lines(self, game: Game) -> bool:
        lost = [row for row in game.snapshot.declarations if row.status == "judging" and row.lease < time.time()]
        for row in lost:
            changes = {"status": "refused", "notice": "The server stopped before this line was read. Send it again."}
            await self._logbook.write(row.table_id, self._store.declarations.write, row, changes)
        return bool(lost)
