"""A stored game, read back into the engine's terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pydantic import TypeAdapter

from ...engine import Ruling, State, World
from ...engine.sheet.situation import Situation
from ..store import Snapshot, TableRow, TurnRow
from ..storyteller.moment import Exchange, Moment
from ..views import RulingView, view_ruling

RULINGS = TypeAdapter(tuple[Ruling, ...])


@dataclass(frozen=True)
class Game:
    world: World
    snapshot: Snapshot

    @property
    def table(self) -> TableRow:
        return self.snapshot.table

    @property
    def turns(self) -> Sequence[TurnRow]:
        return self.snapshot.turns

    @cached_property
    def state(self) -> State:
        return State.model_validate_json(self.snapshot.state)

    def rulings(self, turn: TurnRow) -> list[RulingView]:
        entries = self.snapshot.rulings.get(turn.number, ())
        return [view_ruling(ruling, (self.table.hero,)) for entry in entries for ruling in RULINGS.validate_json(entry)]

    def moment(self, state: State | None = None, *, before: int | None = None) -> Moment:
        """For a storyteller, who is reminded of the turns `before` a turn's number."""
        told = (turn for turn in self.turns if turn.narration and (before is None or turn.number < before))
        exchanges = [Exchange(turn.line, turn.narration) for turn in told]
        return Moment(Situation(self.world, state or self.state), self.table.hero, self.table.premise, exchanges)
