"""One turn under way: judge, rule, commit, narrate."""

import asyncio
import time
from collections.abc import Sequence
from typing import Any

from pydantic import TypeAdapter

from ...engine import Refusal, Ruling, SecretDice, State, rule
from ...engine.commands import Answer, Command
from ..actions import Action, Read, command_for
from ..providers import Provider, ProviderError
from ..store import TurnRow
from ..storyteller.builtin.narrator import tell
from ..storyteller.calls import BadCall
from ..storyteller.judge import ModelJudge
from ..storyteller.menu import subject_of
from ..storyteller.moment import Moment
from ..storyteller.narrator import narrate
from ..views import RulingView, view_ruling
from .game import RULINGS, Game
from .ledger import Ledger
from .storytellers import BUILT_IN, Storytellers

ACTIONS = TypeAdapter(tuple[Action, ...])
MAX_MODEL_CALLS = 4
LEASE_SECONDS = 9
SHOW_EVERY_SECONDS = 0.1
UNCLEAR = "What do you mean to do?"


def fresh_lease() -> float:
    return time.time() + LEASE_SECONDS


class Turn:
    """Each write expects the row as this last left it, so any write after an undo raises `Stale`."""

    def __init__(self, ledger: Ledger, storytellers: Storytellers, game: Game, row: TurnRow) -> None:
        self.ledger, self.storytellers, self.game, self.row = ledger, storytellers, game, row
        self.state: State = game.state
        self.rulings: list[RulingView] = game.rulings(row)
        self.moment: Moment = game.moment(before=row.number)
        self.notices: list[str] = []
        self._provider: Provider | None = None
        self._calls = 0
        self._uncommitted: list[Ruling] = []
        self._shown_at = 0.0

    async def play(self, read: Read | None = None) -> None:
        """With no `read`, the judge reads the line."""
        self._provider = await self.storytellers.provider()
        read = read or await self._judge()
        self.notices += filter(None, [read.notice])
        if read.asking is not None:
            await self._write(status="waiting", asking=read.asking.model_dump_json())
        else:
            await self._act(read.actions)

    async def resume(self, answer: Answer) -> None:
        self._provider = await self.storytellers.provider()
        self._rule(answer, "Answer")
        await self._act(ACTIONS.validate_json(self.row.queued or "[]"))

    async def tell(self, *, again_after: TurnRow | None = None) -> None:
        """Narrates what is already committed. Told again, it gets no tools, and a failure keeps the old telling."""
        self._provider = await self.storytellers.provider()
        await self._narrate(again_after)

    async def end_plainly(self, cause: str) -> None:
        """Closes a turn that nobody is working on any more."""
        if self.row.status == "judging" and self.state.pending:
            await self._write(status="waiting")
        elif self.row.status == "judging":
            self.notices.append(f"{cause} before this line was read. Nothing was paid: send it again.")
            await self._write(status="done")
        else:
            self.notices.append(f"{cause} while this was being told. The turn stands, told plainly.")
            await self._write(**self._plain_telling())

    async def show(self, narration: str) -> None:
        if narration != self.row.narration and time.monotonic() - self._shown_at >= SHOW_EVERY_SECONDS:
            await self._write(narration=narration)
            self._shown_at = time.monotonic()

    async def rule(self, command: Command, title: str) -> bool:
        allowed = self._rule(command, title)
        await self._commit()
        return allowed

    async def _judge(self) -> Read:
        built_in, moment, line = self.storytellers.built_in, self.moment, self.row.line
        if self._provider is None:
            return await asyncio.to_thread(built_in.read, moment, line)
        judge = ModelJudge(self._provider, moment, line)
        try:
            read = await judge.read()
        except BadCall as bad:
            self.notices.append(f"{self._provider.name} could not read this line: {bad}. Nothing has been paid.")
            read = None
        except ProviderError as error:
            self.notices.append(f"The model is not answering: {error}. The built-in storyteller took this turn.")
            self._provider = None
            return await asyncio.to_thread(built_in.read, moment, line)
        self._calls = judge.calls
        read = read and await asyncio.to_thread(built_in.second_opinion, moment, line, read)
        return read or Read(asking=await asyncio.to_thread(built_in.offer, moment, line, UNCLEAR))

    async def _act(self, actions: Sequence[Action]) -> None:
        table, waiting = self.game.table, list(actions)
        while waiting and not self.state.pending:
            action = waiting.pop(0)
            command = command_for(action, table.hero, by_hand=table.by_hand)
            if command is not None:
                self._rule(command, subject_of(self.moment, action))
        look = any(action.do == "look" for action in actions)
        if self.state.pending:
            await self._commit(status="waiting", queued=ACTIONS.dump_json(tuple(waiting)).decode())
        elif self._provider is None or not self._needs_telling():
            await self._commit(look=look, **self._plain_telling(look=look))
        else:
            await self._commit(look=look, status="narrating", teller=self._provider.name)
            await self._narrate(None)

    def _needs_telling(self) -> bool:
        """Dice thrown for their own sake are no part of the story."""
        return not self.rulings or not all(ruling.is_free_roll for ruling in self.rulings)

    def _rule(self, command: Command, title: str) -> bool:
        table = self.game.table
        result = rule(self.game.world, self.state, command, SecretDice(bytes.fromhex(table.dice_secret)))
        if isinstance(result, Refusal):
            rulings = (
                Ruling(kind="refusal", title=title, who=self.moment.sheet.who, subject=command.do, refusal=result),
            )
            # A question whose answer is refused must not be left waiting for ever.
            self.state = self.state.but(pending=()) if isinstance(command, Answer) else self.state
        else:
            rulings, self.state = result.rulings, result.state
        self.moment = self.game.moment(self.state, before=self.row.number)
        self._uncommitted += rulings
        self.rulings += (view_ruling(ruling, (table.hero,)) for ruling in rulings)
        return not isinstance(result, Refusal)

    async def _narrate(self, again_after: TurnRow | None) -> None:
        provider = self._provider
        if provider is None:
            await self._write(**self._plain_telling())
            return
        try:
            calls = 1 if again_after else MAX_MODEL_CALLS - self._calls
            telling = {"narration": await narrate(provider, self, self.row.line, calls), "teller": provider.name}
        except ProviderError as error:
            kept = "The earlier telling is kept." if again_after else "The turn stands, told plainly."
            self.notices.append(f"The story could not be told: {error}. {kept}")
            telling = self._plain_telling()
            if again_after is not None:
                telling = {"narration": again_after.narration, "teller": again_after.teller}
        await self._write(**{**telling, "status": "done"})

    def _plain_telling(self, *, look: bool = False) -> dict[str, Any]:
        row = self.row
        text = tell(self.moment, row.line, self.rulings, look=look or row.look, wording_no=row.number + row.tellings)
        return {"status": "done", "narration": text, "teller": BUILT_IN}

    async def _commit(self, **changes: Any) -> None:
        entry = None
        if self._uncommitted or self.state is not self.game.state:
            rulings = RULINGS.dump_json(tuple(self._uncommitted)).decode()
            entry = rulings, self.state.model_dump_json()
        self._uncommitted = []
        await self._write(entry, **changes)

    async def _write(self, entry: tuple[str, str] | None = None, /, **changes: Any) -> None:
        changes |= {"notice": " ".join(self.notices), "lease": fresh_lease()}
        self.row = await self.ledger.write(self.row.table_id, self.ledger.store.write, self.row, changes, entry)
