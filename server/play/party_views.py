"""The people at a table, what they have declared and what they say, as one seat sees them."""

import time
from datetime import UTC, datetime
from typing import Literal

from ...engine import Ruling
from ...engine.record import Record
from ..actions import Asking
from ..store import DeclarationRow, MessageRow, SeatRow
from ..store.rows import DeclarationStatus, MessageKind, Role
from ..storyteller.menu import label_of
from ..views import PersonView, RulingView
from ..views.people import phase_of, view_person
from .game import Game, choices_of, is_host
from .questions import QuestionView, view_asking
from .records import Said
from .rounds import round_of


class DeclarationView(Record):
    number: int
    hero: str
    status: DeclarationStatus
    line: str
    meaning: str  # what the line was taken for
    notice: str  # for whoever sent it, and the GM
    question: QuestionView | None  # for whoever sent it
    turn: int | None  # in which it was played
    phase: str | None = None  # the id of the one in which it will be, in a fight by phases


class SeatView(Record):
    number: int
    name: str
    role: Role
    is_host: bool
    present: bool
    away: bool
    hero: PersonView | None
    awaited: bool  # the round waits for them
    declaration: DeclarationView | None
    is_set: bool = False  # what they declared is in a round that has stopped part-way, and can no longer change


class RoundView(Record):
    waits_for: Literal["declarations", "answer", "review"]
    names: tuple[str, ...]
    deadline: datetime | None


class MessageView(Record):
    id: int
    after_turn: int
    kind: MessageKind
    name: str
    to: str | None
    private: bool
    text: str
    ruling: RulingView | None
    at: datetime


def view_declaration(game: Game, seat: SeatRow, row: DeclarationRow) -> DeclarationView:
    said, moment = Said.model_validate_json(row.said), game.moment(row.hero)
    mine = seat.number == said.seat or game.hero_of(seat) == row.hero
    is_open = mine or seat.role == "gm" or row.status in ("ready", "played")
    return DeclarationView(
        number=row.number,
        hero=row.hero,
        status=row.status,
        line=said.line if is_open else "",
        meaning=", then ".join(label_of(moment, action) for action in said.actions) if is_open else "",
        notice=row.notice if mine or seat.role == "gm" else "",
        question=view_asking(game, seat, Asking.model_validate_json(row.asking), said)
        if mine and row.status == "asking" and row.asking
        else None,
        turn=row.turn,
        phase=phase_of(game.situation, row.hero, said.actions) if row.status == "ready" else None,
    )


def view_seats(game: Game, viewer: SeatRow) -> tuple[SeatView, ...]:
    party, now = round_of(game), time.time()
    declared = {
        row.hero: view_declaration(game, viewer, row)
        for row in game.snapshot.declarations
        if game.is_group or row.status != "refused"
    }
    heroes = {seat.number: hero for hero, seat in game.players.items()}
    asked = [question.who for question in game.state.pending[:1]]
    return tuple(
        SeatView(
            number=seat.number,
            name=seat.name,
            role=seat.role,
            is_host=is_host(seat),
            present=seat.here_until > now or seat.number == viewer.number,
            away=choices_of(seat).away,
            hero=view_person(game.situation, hero) if hero else None,
            awaited=hero in (asked or party.waiting or party.up) or (seat.role == "gm" and party.gm_is_up),
            declaration=declared.get(hero or ""),
            is_set=any(each.who == hero and each.deeds for each in game.state.declared),
        )
        for seat in game.seats.values()
        for hero in [heroes.get(seat.number)]
    )


def view_round(game: Game) -> RoundView | None:
    """What a group is waiting for. `game` must end with the table's last turn."""
    party, last, table = round_of(game), game.turns[-1], game.table
    deadline = datetime.fromtimestamp(table.deadline, UTC) if table.deadline else None
    if last.status == "waiting" and game.is_group and game.state.pending:
        asked = game.players.get(game.state.pending[0].who)
        return RoundView(waits_for="answer", names=(asked.name,) if asked else (), deadline=deadline)
    if last.status == "waiting" and last.held:
        return RoundView(waits_for="review", names=(game.gm.name,) if game.gm else (), deadline=None)
    if party.up and game.is_group:
        names = (seat.name for who in party.up if (seat := game.players.get(who) or game.gm))
        return RoundView(waits_for="declarations", names=tuple(dict.fromkeys(names)), deadline=deadline)
    if not party.is_on:
        return None
    awaited = [*([game.gm] if game.gm and party.gm_is_up else []), *(game.players[hero] for hero in party.waiting)]
    return RoundView(waits_for="declarations", names=tuple(seat.name for seat in awaited), deadline=deadline)


def view_message(game: Game, viewer: SeatRow, row: MessageRow) -> MessageView:
    names = {seat.number: seat.name for seat in game.snapshot.seats}
    return MessageView(
        id=row.revision,
        after_turn=row.after_turn,
        kind=row.kind,
        name=names.get(row.seat or 0, ""),
        to=names.get(row.to or 0),
        private=bool(row.audience),
        text=row.text,
        ruling=game.shown([Ruling.model_validate_json(row.ruling)], viewer)[0] if row.ruling else None,
        at=datetime.fromtimestamp(row.at, UTC),
    )
