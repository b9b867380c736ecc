"""One turn under way: judge, rule, commit, narrate."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ...engine import Declaration, Deed, Refusal, Ruling, State, declare, play_on, rule
from ...engine.commands import Answer, Command
from ...engine.growth.ledger import OVER_BUDGET
from ..actions import Read
from ..providers import Provider, ProviderError
from ..store import Entry, NoteRow, TurnRow
from ..store.memory import NARRATOR, STORY
from ..storyteller.briefing import Cue
from ..storyteller.builtin.narrator import tell
from ..storyteller.inventor import Idea
from ..storyteller.memory.notes import Note
from ..storyteller.moment import Moment
from ..storyteller.narrator import narrate
from ..views import RulingView
from .chronicle import chronicle
from .game import Game, said_in
from .ideas import drafted
from .logbook import Logbook
from .metering import OverCap
from .reading import read_line
from .recall import Recall, row_for
from .records import COMMANDS, RULINGS, SAID, Said
from .rounds import (
    WAIVABLE,
    by_the_rules,
    declaration,
    hand_run_turn,
    in_their_place,
    is_a_gift,
    is_left_to_code,
    refusal_of,
    up_in_a_conflict,
)
from .storytellers import BUILT_IN, GM, Charge, Storytellers
from .terms import put_to_them

MAX_MODEL_CALLS = 4
MAX_DEFAULTS = 200  # a world whose questions never end is left asking one
LEASE_SECONDS = 9
SHOW_EVERY_SECONDS = 0.1
BOOKKEEPING = (
    "learn",
    "improve",
    "level_up",
    "equip",
    "trade",
    "hand",
    "keep_working",
    "advance",
    "invoke",
    "spirits",
    "regrain",
    "respend",
)  # as refusals' subjects
NO_RULE = "That calls for no roll, and no story is running here. Name an ability or a check, or ask with /ask."
ALLOWED = Ruling(kind="gm", title="The GM allows it", subject="waiver")


def fresh_lease() -> float:
    return time.time() + LEASE_SECONDS


@dataclass(frozen=True)
class Backstage:
    """What every turn works with."""

    logbook: Logbook
    storytellers: Storytellers
    recall: Recall
    turns_at_once: int
    thinks_unmarked: dict[str, bool] = field(default_factory=dict[str, bool])


class Turn:
    """Each write expects the row as this last left it, so any write after an undo raises `Stale`."""

    def __init__(self, backstage: Backstage, game: Game, row: TurnRow) -> None:
        self.logbook, self.storytellers, self.game, self.row = backstage.logbook, backstage.storytellers, game, row
        self.thinks_unmarked, self._recall = backstage.thinks_unmarked, backstage.recall
        self.said: Sequence[Said] = said_in(row)
        # A round's narration is the table's, and no one seat's.
        self.charge = Charge(row.table_id, self.said[0].seat if len(self.said) == 1 else None, row.number)
        self.state: State = game.state
        self.rulings: list[RulingView] = game.rulings(row)
        self.moment: Moment = self._moment()
        self.notices: list[str] = []
        self._provider: Provider | None = None
        self._calls = 0
        self._uncommitted: list[Ruling] = []
        self._refused = list(COMMANDS.validate_json(row.refused or "[]"))
        self._shown_at = 0.0
        self._chronicled = game.situation
        self._notes: list[Note] = []

    @property
    def is_waiting(self) -> bool:
        return bool(self.state.pending)

    async def play(self, read: Read | None = None) -> None:
        """One person's line. With no `read`, the judge reads it."""
        (said,), self._provider = self.said, await self.storytellers.provider("narrator", self.charge)
        if read is None:
            read, self._calls, model_is_down = await read_line(self.storytellers, self.charge, self.moment, said.line)
            self._provider = None if model_is_down else self._provider
        read = put_to_them(self.game, said, read)
        self.notices += filter(None, [read.notice])
        if read.asking is not None:
            await self._write(status="waiting", asking=read.asking.model_dump_json())
            return
        self.said = [said.but(actions=read.actions)]
        self._note([ALLOWED] if said.waived else [])
        self._play_on([declaration(self.game, self.said[0], whole_turn=False)])
        await self._conclude()

    async def resolve(self, declarations: Sequence[Declaration], preface: Sequence[Ruling] = ()) -> None:
        """What is already judged: a party's round, or the GM's word."""
        self._provider, self._calls = await self.storytellers.provider("narrator", self.charge), 1
        self._note(preface)
        self._play_on(declarations)
        await self._conclude()

    async def resume(self, answer: Answer) -> None:
        self._provider, self._calls = await self.storytellers.provider("narrator", self.charge), 1
        self._play_on([], answer)
        await self._conclude()

    async def aside(self, deed: Deed) -> None:
        """Bookkeeping, which nobody tells and no creature answers."""
        ruled = rule(self.game.world, self.state, deed.command, self.game.dice)
        if isinstance(ruled, Refusal):
            self._note([Ruling(kind="refusal", title=deed.title, subject=deed.command.do, refusal=ruled)])
        else:
            self.state = ruled.state
            self._note(ruled.rulings)
        await self._conclude()

    async def tell(self, *, again_after: TurnRow | None = None, wish: str = "") -> None:
        """Narrates what is already committed. Told again, it gets no tools, and a failure keeps the old telling."""
        self._provider = await self.storytellers.provider("narrator", self.charge)
        await self._narrate(again_after, wish)

    async def end_plainly(self, cause: str) -> None:
        """Closes a turn that nobody is working on any more."""
        if self.state.pending:
            await self._write(status="waiting")
        elif self.row.status == "judging":
            self.notices.append(f"{cause} before this line was read. Nothing was paid: send it again.")
            await self._write(status="done", held=False)
        else:
            self.notices.append(f"{cause} while this was being told. The turn stands, told plainly.")
            await self._write(**self._told(self._plain_telling(), BUILT_IN))

    async def show(self, narration: str) -> None:
        if narration != self.row.narration and time.monotonic() - self._shown_at >= SHOW_EVERY_SECONDS:
            await self._write(narration=narration)
            self._shown_at = time.monotonic()

    def would_refuse(self, command: Command) -> bool:
        return refusal_of(self.game.world, self.state, command) is not None

    async def rule(self, command: Command, title: str) -> bool:
        told = len(self.rulings)
        self._play_on([Declaration(who=self.moment.hero, deeds=(Deed(command=command, title=title),))])
        await self._commit()
        return not any(ruling.refusal for ruling in self.rulings[told : told + 1])

    async def invent(self, idea: Idea) -> bool:
        situation, provider = self.moment.situation, await self.storytellers.provider("inventor", self.charge)
        made, notice = await drafted(situation, idea, provider, self.storytellers.built_in.encoder)
        self.notices += filter(None, [notice])
        if not isinstance(made, Refusal):
            return await self.rule(made, idea.name)
        who = situation.sheet(idea.who).who
        self._note([Ruling(kind="refusal", title=idea.name, who=who, subject="invent", refusal=made)])
        await self._commit()
        return False

    def remember(self, notes: Sequence[Note]) -> None:
        self._notes += notes

    def _play_on(self, declarations: Sequence[Declaration], answer: Answer | None = None) -> None:
        """Until someone who is there must speak. For anyone who is not, the rules carry on by default."""
        game = self.game
        for _ in range(MAX_DEFAULTS):
            ruled = play_on(game.world, declare(self.state, declarations), game.dice, answer)
            self.state, declarations, answer = ruled.state, [], None
            self._refused += (command for command in ruled.refused if command.do in WAIVABLE or is_a_gift(command))
            if any(ruling.refusal and ruling.refusal.code == OVER_BUDGET for ruling in ruled.rulings):
                self._refused += (each for each in ruled.refused if each.do == "learn" and not is_a_gift(each))
            self._note(ruled.rulings)
            asked, up = next((question.who for question in self.state.pending), None), hand_run_turn(self.state)
            if asked is not None and game.is_absent(asked):
                answer = Answer(who=asked)
            elif asked is None and up is not None and game.gm is None:
                declarations = [by_the_rules(up)]
            elif asked is None and not ruled.refused and (idle := self._left_to_code()):
                declarations = [in_their_place(game, idle)]
            else:
                return

    def _left_to_code(self) -> str | None:
        """Someone who is away, or whose time ran out in this exchange."""
        late = {said.hero for said in self.said if said.by == "orders"}
        for who in up_in_a_conflict(self.state):
            then, now = self.game.situation.fight_of(who), self.moment.situation.fight_of(who)
            if is_left_to_code(self.game, who) or (who in late and then and now and then.round == now.round):
                return who
        return None

    def _note(self, rulings: Sequence[Ruling]) -> None:
        self.moment = self._moment()
        self._uncommitted += rulings
        self.rulings += self.game.shown(rulings, state=self.state)

    def _moment(self) -> Moment:
        return self.game.moment(self.said[0].hero if self.said else None, self.state, before=self.row.number)

    async def _conclude(self) -> None:
        if self.state.pending:
            await self._commit(status="waiting")
        elif self._provider is None or not self._needs_telling():
            await self._commit(**self._told(self._plain_telling(), BUILT_IN))
        else:
            await self._commit(status="narrating", teller=self._provider.name, held=self._is_reviewed())
            await self._narrate(None)

    def _needs_telling(self) -> bool:
        """Dice thrown for their own sake are no part of the story, and nor is the GM's bookkeeping."""
        if not self.rulings:
            return any(said.typed or any(action.do == "look" for action in said.actions) for said in self.said)
        return not all(
            r.is_free_roll
            or r.subject in (*BOOKKEEPING, "declared")
            or (r.kind in ("gm", "harm", "growth", "gear") and not r.story)
            for r in self.rulings
        )

    def _is_reviewed(self) -> bool:
        return self.game.options.review and self.game.gm is not None

    async def _narrate(self, again_after: TurnRow | None, wish: str = "") -> None:
        provider, notes, reworded = self._provider, list[NoteRow](), again_after is not None
        if provider is None:
            await self._write(**self._told(self._plain_telling(), BUILT_IN))
            return
        try:
            # Where a person is the GM, it is for them to move the world.
            calls = 1 if again_after or self.game.gm else MAX_MODEL_CALLS - self._calls
            recalled = await self._recall.for_turn(self.game, self.moment, [said.line for said in self.said])
            earlier = again_after.narration if again_after else ""
            if again_after:
                recalled = await self._recall.before_retelling(self.row.table_id, self.row.number, recalled)
            cue = Cue(self.game.line(self.said), recalled, self.row.narration, wish, earlier)
            telling = self._told(await narrate(provider, self, cue, calls), provider.name)
            notes = await self._recall.rows(self.row.table_id, self._notes, NARRATOR, self.row.number)
        except ProviderError as error:
            kept = "The earlier telling is kept." if again_after else "The turn stands, told plainly."
            cause = "The model is resting" if isinstance(error, OverCap) else "The story could not be told"
            self.notices.append(f"{cause}: {error}. {kept}")
            plain = (again_after.narration, again_after.teller) if again_after else (self._plain_telling(), BUILT_IN)
            telling, reworded = self._told(*plain), False
        await self._write(None, notes, reworded, **telling)

    def _told(self, narration: str, teller: str) -> dict[str, Any]:
        held = bool(narration) and self._is_reviewed() and (teller != GM or self.row.held)
        status = "waiting" if held or self.state.pending else "done"
        return {"status": status, "narration": narration, "teller": teller, "held": held}

    def _plain_telling(self) -> str:
        look = any(action.do == "look" for said in self.said for action in said.actions)
        # A GM answers for themself what matched nothing.
        unmatched = [said for said in self.said if said.typed and not said.actions and self.game.gm is None]
        if self.game.options.no_story:
            return NO_RULE if unmatched or look else ""
        moment = self.game.moment(unmatched[0].hero, self.state, before=self.row.number) if unmatched else self.moment
        line, number = unmatched[0].line if unmatched else "", self.row.number + self.row.tellings
        return tell(
            moment, line, self.rulings, look=look or (self.row.number == 1 and not self.rulings), wording_no=number
        )

    async def _commit(self, **changes: Any) -> None:
        entry = None
        if self._uncommitted or self.state != self.game.stored_state:
            rulings = RULINGS.dump_json(tuple(self._uncommitted)).decode()
            entry = Entry(rulings, self.state.model_dump_json(), self.state.story.title)
        notes = self._chronicle() if entry else []
        self._uncommitted = []
        refused = COMMANDS.dump_json(tuple(self._refused)).decode() if self._refused else None
        await self._write(entry, notes, said=SAID.dump_json(tuple(self.said)).decode(), refused=refused, **changes)

    def _chronicle(self) -> list[NoteRow]:
        before, self._chronicled = self._chronicled, self.moment.situation
        fresh = self.rulings[len(self.rulings) - len(self._uncommitted) :]
        has_gm = any(seat.role == "gm" for seat in self.game.seats.values())
        notes = chronicle(before, self._chronicled, fresh, quoting=not has_gm)
        return [row_for(self.row.table_id, note, STORY, self.row.number) for note in notes]

    async def _write(
        self, entry: Entry | None = None, notes: Sequence[NoteRow] = (), reworded: bool = False, /, **changes: Any
    ) -> None:
        changes |= {"notice": " ".join(self.notices), "lease": fresh_lease()}
        write = self.logbook.store.turns.write
        self.row = await self.logbook.write(
            self.row.table_id, write, self.row, changes, entry, notes, reworded=reworded
        )
