"""A table and its turns, as one seat sees them."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Literal

from ...engine.record import Record
from ...engine.rules.world import World
from ...engine.rulings import Arrived, Told
from ...engine.sheet.situation import Situation
from ..actions import Asking
from ..store import SeatRow, TableRow, TurnRow
from ..store.rows import Role, TurnStatus
from ..storyteller.builtin.narrator import has_wordings
from ..storyteller.style import Style
from ..views import DeskView, RulingView, SceneView, SheetView, view_desk, view_scene, view_sheet
from ..views.invention import DraftNote, view_notes
from .counsel.cards import CardView
from .game import Game, choices_of, is_host, is_in_charge, said_in
from .party_views import MessageView, RoundView, SeatView, view_round, view_seats
from .questions import QuestionView, may_answer, view_asking, view_pending
from .records import Choices, Options, UndoAsked, UndoPolicy
from .rounds import awaits_the_host, hand_run_turn, is_at_ease, overrulable, round_of
from .storytellers import GM
from .working_views import WorkingsView, view_workings

_Sights = tuple[SheetView | None, SceneView, DeskView | None]


class SaidView(Record):
    hero: str | None
    name: str
    line: str
    typed: bool
    by: Literal["player", "gm", "orders"]
    mine: bool


class TurnView(Record):
    number: int
    status: TurnStatus
    undone: bool
    line: str  # the viewer's own part in it
    typed: bool
    said: tuple[SaidView, ...]  # everyone's
    rulings: tuple[RulingView, ...]
    arrived: Arrived | None
    narration: str
    held: bool  # the narration is with the GM, and shown to nobody else yet
    teller: str
    notice: str
    question: QuestionView | None


class TableSummary(Record):
    id: str
    title: str
    world: str
    place: str
    heroes: tuple[str, ...]
    played_at: datetime


class OwnSeat(Choices):
    number: int
    name: str
    role: Role
    is_host: bool
    hero: str | None  # whom the scene's options are for


class OptionsView(Record):
    undo: UndoPolicy
    timer: int | None
    rounds: bool
    real_dice: bool
    review: bool
    milestones: bool
    host_agrees: bool
    no_story: bool
    has_webhook: bool
    style: Style | None  # the host's alone: someone may have asked in private for a subject to be avoided


class Allowance(Record):
    """Tokens since midnight UTC. A cap of 0 is no cap."""

    seat_used: int
    seat_cap: int
    table_used: int
    table_cap: int
    used_up: bool
    warnings: tuple[str, ...]  # about the model, for the host alone


class Standing(Record):
    """How things stand at a table, apart from its log."""

    revision: int
    model: str | None  # None while the built-in storyteller plays
    tokens: Allowance | None = None  # None where no model plays
    options: OptionsView
    is_group: bool
    seat: OwnSeat
    seats: tuple[SeatView, ...]
    round: RoundView | None
    last_turn: int
    busy: bool  # this seat cannot act until a turn is told, or a question answered
    can_undo: bool
    can_rethink: bool
    can_retell: bool
    editable: str  # the last turn's story, if this seat can rewrite it
    can_continue: bool
    can_allow: bool  # the last turn or the round has a refusal that this seat can overrule
    undo_asked_by: str | None
    drafts: tuple[DraftNote, ...]  # of abilities: the seat's own hero's, and those that wait for its word
    sheet: SheetView | None
    scene: SceneView
    desk: DeskView | None
    counselled: int  # it rises when this seat's conversation with the table-talk GM changes
    dropped: Mapping[str, bool] = {}  # whether this seat's own sealed Drop attacks, by opponent
    cards: tuple[CardView, ...] = ()  # that someone else asked for, and that wait for this seat's word
    workings: WorkingsView | None = None  # in a world that has them, or where something is kept up


class Log(Record):
    turns: tuple[TurnView, ...]
    messages: tuple[MessageView, ...]


class TableView(TableSummary, Standing, Log):
    pass


class Update(Log):
    revision: int
    standing: Standing | None  # left out while only narration grows


def summarise(table: TableRow, seats: Sequence[SeatRow]) -> TableSummary:
    return TableSummary(
        id=table.id,
        title=table.title,
        world=table.world_name,
        place=table.place,
        heroes=tuple(seat.hero_name for seat in seats if seat.role == "player" and not seat.left),
        played_at=datetime.fromtimestamp(table.played_at, UTC),
    )


def view_turn(game: Game, seat: SeatRow, turn: TurnRow) -> TurnView:
    rulings, said = game.rulings(turn, seat), said_in(turn)
    hidden = turn.held and seat.role != "gm"
    if hidden or (turn.teller == GM and seat.role != "gm"):
        rulings = [
            ruling.but(steps=tuple(s for s in ruling.steps if not (isinstance(s, Told) and s.voice == "story")))
            for ruling in rulings
        ]
    arrivals = [step for ruling in rulings for step in ruling.steps if isinstance(step, Arrived)]
    own = next((each for each in said if each.seat == seat.number), None)
    question = None
    if turn.status == "waiting" and turn.asking is None:
        question = view_pending(game, seat)
    elif turn.status == "waiting" and turn.asking and own:
        question = view_asking(game, seat, Asking.model_validate_json(turn.asking), own)
    return TurnView(
        number=turn.number,
        status=turn.status,
        undone=turn.undone,
        line=own.line if own else "",
        typed=own.typed if own else False,
        said=tuple(
            SaidView(hero=each.hero, name=each.name, line=each.line, typed=each.typed, by=each.by, mine=each is own)
            for each in said
            if each.line
        ),
        rulings=tuple(rulings),
        arrived=arrivals[-1] if arrivals else None,
        narration="" if hidden else turn.narration,
        held=turn.held,
        teller=turn.teller,
        notice=turn.notice,
        question=question,
    )


class Outlook:
    """What one seat last saw of the state. A turn brings several standings, and changes the state once."""

    def __init__(self) -> None:
        self._last: tuple[World, object, _Sights] | None = None

    def on(self, situation: Situation, hero: str | None, acts_for: str | None, *, is_gm: bool) -> _Sights:
        key = situation.state, hero, acts_for, is_gm
        if self._last is None or self._last[0] is not situation.world or self._last[1] != key:
            sheet, desk = view_sheet(situation, hero) if hero else None, view_desk(situation) if is_gm else None
            self._last = situation.world, key, (sheet, view_scene(situation, acts_for, secrets=is_gm), desk)
        return self._last[2]


def view_standing(game: Game, seat: SeatRow, model: str | None, outlook: Outlook) -> Standing:
    """`game` must end with the table's last turn."""
    last, options, is_gm = game.turns[-1], game.options, seat.role == "gm"
    hero = game.hero_of(seat)
    is_busy = round_of(game).is_on or game.situation.is_contested
    acts_for = (hand_run_turn(game.state) or (None if is_busy else game.heroes[0])) if is_gm else hero
    seals = (seal for fight in game.state.conflicts if fight.contest for seal in fight.contest.sealed)
    own = next((said for said in said_in(last) if said.seat == seat.number), None)
    can_undo = last.number > 1 and game.undo_policy != "off" and (hero is not None or is_in_charge(seat))
    is_told = bool(last.narration) and (last.status == "done" or (last.held and last.status == "waiting"))
    may_retell = is_gm if last.held else game.may_direct(seat)
    unfinished = last.status != "done" and not last.asking
    asked = UndoAsked.model_validate_json(last.undo_asked) if last.undo_asked else None
    sheet, scene, desk = outlook.on(game.situation, hero, acts_for, is_gm=is_gm)
    return Standing(
        revision=game.table.revision,
        model=model,
        options=_view_options(options, game.undo_policy, is_host(seat)),
        is_group=game.is_group,
        seat=OwnSeat(
            number=seat.number,
            name=seat.name,
            role=seat.role,
            is_host=is_host(seat),
            hero=acts_for,
            **dict(choices_of(seat)),
        ),
        seats=view_seats(game, seat),
        round=view_round(game),
        last_turn=last.number,
        busy=unfinished and (is_gm or not game.is_group or may_answer(game, seat)),
        can_undo=can_undo,
        can_rethink=can_undo and own is not None and own.typed and not last.asking and not own.line.startswith("/"),
        can_retell=is_told
        and may_retell
        and last.teller != GM
        and (model is not None or has_wordings(game.rulings(last))),
        editable=last.narration if is_told and may_retell else "",
        can_continue=model is not None and game.may_direct(seat) and last.status == "done" and is_at_ease(game),
        can_allow=(is_gm and (bool(overrulable(game)) or (last.refused is not None and last.status == "done")))
        or (is_host(seat) and awaits_the_host(game)),
        undo_asked_by=game.seats[asked.seat].name if asked and asked.seat in game.seats else None,
        drafts=tuple(
            note for note in view_notes(game.situation) if note.hero == hero or (note.asks_host and is_in_charge(seat))
        ),
        sheet=sheet,
        scene=scene,
        desk=desk,
        counselled=seat.counselled,
        dropped={seal.against: seal.attack for seal in seals if seal.who == hero},
        workings=view_workings(game, seat, acts_for),
    )


def _view_options(options: Options, undo: UndoPolicy, to_host: bool) -> OptionsView:
    plain, style = options.model_dump(exclude={"undo", "webhook", "style"}), options.style if to_host else None
    return OptionsView(**plain, undo=undo, has_webhook=bool(options.webhook), style=style)
