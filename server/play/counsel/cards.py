"""A card as one seat sees it, and whose word it still needs."""

from collections.abc import Collection, Iterable
from typing import Literal

from pydantic import TypeAdapter

from ....engine.record import Record
from ...store import CardRow, SeatRow
from ...store.rows import HOST_SEAT
from ..game import Game, is_in_charge
from .findings import Proposal

AGREED = TypeAdapter(list[int])


class CardView(Record):
    number: int
    title: str
    lines: tuple[str, ...]
    status: Literal["open", "waiting", "applied", "declined", "undone", "lapsed"]
    asked_by: str
    is_a_fight: bool
    waits_for: tuple[str, ...]  # the others whose word it needs
    can_agree: bool
    can_decline: bool
    note: str
    turn: int | None  # that applied it


def awaited(game: Game, proposal: Proposal, agreed: Collection[int]) -> list[SeatRow]:
    """The hero's player, and where the table wants it, the GM or else the host."""
    player = game.players.get(proposal.hero or "")
    seats = [player] if player and player.number not in agreed else []
    benefits = proposal.hero is not None and game.is_group and game.options.host_agrees
    in_charge = [seat for seat in game.seats.values() if is_in_charge(seat)]
    if (benefits or (proposal.undoes and game.undo_policy == "host")) and not any(
        seat.number in agreed or seat in seats for seat in in_charge
    ):
        seats.append(game.gm or game.seats[HOST_SEAT])
    return seats


def has_a_say(game: Game, seat: SeatRow, row: CardRow) -> bool:
    """Until the one who asked has agreed, a card is part of their private conversation."""
    hero = Proposal.model_validate_json(row.proposal).hero
    is_theirs = hero is not None and hero == game.hero_of(seat)
    is_public = row.status != "open" and AGREED.validate_json(row.agreed) != []
    return seat.number == row.seat or (is_public and (is_in_charge(seat) or is_theirs))


def view_card(game: Game, seat: SeatRow, row: CardRow, undone: Collection[int] = ()) -> CardView:
    """`game` must end with the table's last turn."""
    proposal, agreed, status = Proposal.model_validate_json(row.proposal), AGREED.validate_json(row.agreed), row.status
    if status in ("open", "waiting") and has_lapsed(game, proposal):
        status = "lapsed"
    is_live = status in ("open", "waiting")
    others = awaited(game, proposal, [*agreed, *([seat.number] * (status == "open"))]) if is_live else []
    return CardView(
        number=row.number,
        title=proposal.title,
        lines=proposal.lines,
        status="undone" if row.turn in undone else status,
        asked_by=game.snapshot.seats[row.seat - 1].name,
        is_a_fight=proposal.command is not None and proposal.command.do == "ambush",
        waits_for=tuple(each.name for each in others if each.number != seat.number),
        can_agree=is_live
        and (not others or awaited(game, proposal, [*agreed, seat.number]) != others or status == "open"),
        can_decline=is_live,
        note=row.note,
        turn=row.turn,
    )


def has_lapsed(game: Game, proposal: Proposal) -> bool:
    """What it was about has gone."""
    return proposal.undoes not in (None, game.turns[-1].number) or proposal.hero not in (None, *game.heroes)


def cards_for(game: Game, seat: SeatRow, waiting: Iterable[CardRow]) -> tuple[CardView, ...]:
    """Those that others have asked for, and that need this seat's word."""
    views = (view_card(game, seat, row) for row in waiting if row.seat != seat.number and has_a_say(game, seat, row))
    return tuple(view for view in views if view.can_agree)
