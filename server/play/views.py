"""A table and its turns, as the doors show them."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Literal

from ...engine.record import Record
from ...engine.rulings import Arrived
from ..actions import Asking
from ..store import TableRow, TurnRow, TurnStatus
from ..storyteller.builtin.narrator import has_wordings
from ..views import RulingView, SceneView, SheetView, view_scene, view_sheet
from .game import Game


class QuestionView(Record):
    kind: Literal["throw", "meaning"]
    prompt: str
    options: Mapping[str, str]  # labels, by what to answer
    others: Mapping[str, str] = {}  # less likely ones


class TurnView(Record):
    number: int
    status: TurnStatus
    undone: bool
    line: str
    typed: bool
    rulings: tuple[RulingView, ...]
    arrived: Arrived | None
    narration: str
    teller: str
    notice: str
    question: QuestionView | None


class TableSummary(Record):
    id: str
    title: str
    world: str
    hero: str
    played_at: datetime


class Standing(Record):
    """How things stand at a table, apart from its log."""

    revision: int
    by_hand: bool
    model: str | None  # None while the built-in storyteller plays
    last_turn: int
    busy: bool  # a turn is under way, or dice wait to be thrown
    can_undo: bool
    can_rethink: bool
    can_retell: bool
    sheet: SheetView
    scene: SceneView


class TableView(TableSummary, Standing):
    turns: tuple[TurnView, ...]


class Update(Record):
    revision: int
    turns: tuple[TurnView, ...]
    standing: Standing | None  # left out while only narration grows


def summarise(table: TableRow) -> TableSummary:
    played_at = datetime.fromtimestamp(table.played_at, UTC)
    return TableSummary(
        id=table.id, title=table.title, world=table.world_name, hero=table.hero_name, played_at=played_at
    )


def view_turn(game: Game, turn: TurnRow) -> TurnView:
    rulings = game.rulings(turn)
    arrivals = [step for ruling in rulings for step in ruling.steps if isinstance(step, Arrived)]
    return TurnView(
        number=turn.number,
        status=turn.status,
        undone=turn.undone,
        line=turn.line,
        typed=turn.typed,
        rulings=tuple(rulings),
        arrived=arrivals[-1] if arrivals else None,
        narration=turn.narration,
        teller=turn.teller,
        notice=turn.notice,
        question=_question(game, turn) if turn.status == "waiting" else None,
    )


def view_standing(game: Game, model: str | None) -> Standing:
    """`game` must end with the table's last turn."""
    last, moment = game.turns[-1], game.moment()
    rulings = game.rulings(last)
    told = last.status == "done" and bool(last.narration)
    return Standing(
        revision=game.table.revision,
        by_hand=game.table.by_hand,
        model=model,
        last_turn=last.number,
        busy=last.status != "done" and not last.asking,
        can_undo=last.number > 1,
        can_rethink=last.typed and not last.asking and not last.line.startswith("/"),
        can_retell=told and (model is not None or has_wordings(rulings)),
        sheet=view_sheet(moment.situation, moment.hero),
        scene=view_scene(moment.situation, moment.hero),
    )


def _question(game: Game, turn: TurnRow) -> QuestionView | None:
    if turn.asking is None:
        question = next(iter(game.state.pending), None)
        return question and QuestionView(kind=question.kind, prompt=question.prompt, options=dict(question.options))
    asking = Asking.model_validate_json(turn.asking)
    labels = [(str(place), choice.label) for place, choice in enumerate((*asking.likely, *asking.others), 1)]
    likely = len(asking.likely)
    return QuestionView(
        kind="meaning", prompt=asking.prompt, options=dict(labels[:likely]), others=dict(labels[likely:])
    )
