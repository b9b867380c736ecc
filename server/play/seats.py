"""Who sits at a table: invites, joining, and each seat's own choices."""

import asyncio
import secrets
from collections.abc import Callable, Mapping
from itertools import count
from typing import Annotated

from pydantic import BaseModel, Field

from ...engine import Plan
from ...engine.abilities.access import grants
from ...engine.commands import Habit
from ...engine.field.party import new_hero_id
from ...engine.field.travel import Traveller
from ...engine.record import Record
from ...engine.state import Actor
from ...engine.words.plain import listed
from ..actions import Word
from ..store import Busy, InviteRow, MessageRow, SeatRow, Stale
from ..store.rows import HOST_SEAT, Role
from .conductor import Conductor
from .errors import PlayError, moved_on, no_such_table, not_yours, tidy_name
from .game import Game, choices_of, is_in_charge, need_host, ready_of
from .heroes import make_newcomer
from .logbook import Logbook
from .talk import event

MAX_PLAYERS, MAX_SEATS = 8, 40
_AS = {"player": "as a player", "spectator": "to watch", "gm": "as the GM"}


class Joining(BaseModel, extra="forbid"):
    name: str = Field(description="What the table calls this person.")
    hero: Word | None = Field(default=None, description="A ready hero's id; the first that nobody plays if left out.")
    hero_name: str = Field(default="", description="Another name for that hero.")
    plan: Plan | None = Field(default=None, description="A hero of their own making, in place of a ready one.")


class SeatChange(BaseModel, extra="forbid"):
    """Only what is given changes."""

    name: str | None = None
    by_hand: bool | None = Field(default=None, description="Whether the hero's checks and attacks wait to be thrown.")
    away: bool | None = Field(
        default=None, description="The table does not wait for one who is away. The host can set it too."
    )
    orders: Word | None = Field(
        default=None, description="In a fight, with no word from the player: attack, hold, or an ability's id."
    )
    habits: Annotated[Mapping[Word, Habit], Field(max_length=100)] | None = Field(
        default=None, description="By reaction."
    )
    role: Role | None = Field(default=None, description="For the host alone to set.")
    hero: Word | None = Field(default=None, description="The ready hero of one who becomes a player and has none.")


class Seated(Record):
    table: str
    seat: int
    token: str


class Seats:
    def __init__(self, logbook: Logbook, conductor: Conductor) -> None:
        self._logbook, self._conductor, self._store = logbook, conductor, logbook.store.company

    async def host(self, table_id: str) -> SeatRow:
        seat = await asyncio.to_thread(self._store.seat, table_id, HOST_SEAT)
        if seat is None:
            raise no_such_table()
        return seat

    async def holder(self, token: str) -> SeatRow | None:
        return await asyncio.to_thread(self._store.holder, token) if token and token.isascii() else None

    async def check_name(self, invite: InviteRow, name: str) -> None:
        seats = list((await self._logbook.latest(invite.table_id)).seats.values())
        _check_name(seats, SeatRow(table_id=invite.table_id, number=0, name=tidy_name(name, "name"), role=invite.role))

    async def join(self, invite: InviteRow, joining: Joining) -> Seated:
        game, name = await self._logbook.latest(invite.table_id), tidy_name(joining.name, "name")
        news = event(invite.table_id, f"{name} joins {_AS[invite.role]}.")

        plan = joining.plan if invite.role == "player" else None
        made = plan and await asyncio.to_thread(make_newcomer, game, plan, may_write=False)

        def add(seats: list[SeatRow]) -> SeatRow:
            if sum(not seat.left for seat in seats) >= MAX_SEATS:
                raise PlayError("conflict", "table_full", f"This table is full: it has {MAX_SEATS} seats.")
            seat = SeatRow(
                table_id=invite.table_id, number=len(seats) + 1, name=name, role="spectator", token=new_token()
            )
            seat.read_to = game.table.turns
            _check_name(seats, seat)
            if made is not None:
                _seat_hero(game, seats, seat, made)
            _give_role(game, seats, seat, invite.role, joining.hero, joining.hero_name)
            news.text = f"{name} joins, playing {seat.hero_name}." if seat.role == "player" else news.text
            return seat

        seat = await self._rearrange(invite.table_id, add, news, game.table.catalog)
        return Seated(table=seat.table_id, seat=seat.number, token=seat.token or "")

    async def change(self, caller: SeatRow, number: int, change: SeatChange) -> None:
        given, game = change.model_dump(exclude_none=True), await self._logbook.latest(caller.table_id)
        if number != caller.number or "role" in given:
            need_host(caller, "change another's seat, or anyone's role")
        if number != caller.number and given.keys() - {"away", "role", "hero"}:
            raise not_yours("A seat's name, dice, orders and habits are its own to choose.")
        old = _seat(list(game.seats.values()), number)
        _check_orders(game, old, change)
        if change.hero not in (None, old.ready) and (old.hero is not None or change.role != "player"):
            message = "A hero is picked on first becoming a player. To play another, leave and join again."
            raise PlayError("conflict", "hero_is_set", message)
        news = None
        if change.role not in (None, old.role):
            news = event(old.table_id, f"{old.name} now sits in {_AS[change.role]}.")
        elif change.away not in (None, choices_of(old).away) and len(game.seats) > 1:
            news = event(
                old.table_id,
                f"{old.name} is {'away, and the table will not wait for them' if change.away else 'back'}.",
            )

        def apply(seats: list[SeatRow]) -> SeatRow:
            seat = _seat(seats, number)
            seat.name = seat.name if change.name is None else tidy_name(change.name, "name")
            _check_name(seats, seat)
            choices = choices_of(seat)
            own = {key: given[key] for key in ("by_hand", "away", "orders") if key in given}
            seat.choices = choices.but(**own, habits={**choices.habits, **(change.habits or {})}).model_dump_json()
            if change.role not in (None, seat.role):
                _give_role(game, seats, seat, change.role, change.hero, "")
            return seat

        await self._rearrange(caller.table_id, apply, news, game.table.catalog)

    async def enter_hero(self, caller: SeatRow, number: int, plan: Plan | Traveller) -> None:
        """The seat's present hero, if it has one, leaves the story."""
        if not is_in_charge(caller):
            raise not_yours("Only the host or the GM can give a seat another hero.")
        game, news = await self._logbook.latest(caller.table_id), event(caller.table_id, "")
        if game.state.conflicts or game.state.pending:
            raise PlayError("conflict", "in_fight", "A new hero must wait until no fight or question is under way.")
        if isinstance(plan, Traveller):
            made: Actor = plan
        else:
            made = await asyncio.to_thread(make_newcomer, game, plan, may_write=True)

        def replace(seats: list[SeatRow]) -> SeatRow:
            seat = _seat(seats, number)
            if seat.role != "player":
                raise PlayError("conflict", "not_a_player", f"{seat.name} must be a player to have a hero.")
            _seat_hero(game, seats, seat, made)
            seat.choices = choices_of(seat).but(orders=None, habits={}).model_dump_json()
            news.text = f"{seat.name} now plays {seat.hero_name}."
            return seat

        await self._rearrange(caller.table_id, replace, news, game.table.catalog)

    async def remove(self, caller: SeatRow, number: int) -> None:
        """Their hero waits, as they are, for whoever next picks that ready hero."""
        if number != caller.number:
            need_host(caller, "take away someone's seat")
        if number == HOST_SEAT:
            raise PlayError("conflict", "is_host", "The host's seat stays for as long as the game does.")
        news = event(caller.table_id, "")

        def empty(seats: list[SeatRow]) -> SeatRow:
            seat = _seat(seats, number)
            news.text = f"{seat.name} has left the table."
            return seat.sqlmodel_update({"left": True, "token": None, "here_until": 0})

        await self._rearrange(caller.table_id, empty, news)

    async def renew(self, caller: SeatRow, number: int) -> Seated:
        """A new token for a seat, in place of one that was lost or has got out."""
        if number != caller.number:
            need_host(caller, "make a new link for someone else")
        if number == HOST_SEAT:
            raise PlayError("conflict", "is_host", "The host comes in by the host link, which the server prints.")
        news = event(caller.table_id, "")

        def rekey(seats: list[SeatRow]) -> SeatRow:
            seat = _seat(seats, number)
            news.text = f"{caller.name} made a new link for the seat of {seat.name}."
            return seat.sqlmodel_update({"token": new_token()})

        seat = await self._rearrange(caller.table_id, rekey, news)
        return Seated(table=seat.table_id, seat=seat.number, token=seat.token or "")

    async def _rearrange(
        self,
        table_id: str,
        change: Callable[[list[SeatRow]], SeatRow],
        news: MessageRow | None,
        catalog: str | None = None,
    ) -> SeatRow:
        try:
            seat = await self._logbook.write(table_id, self._store.rearrange, table_id, change, news, catalog)
        except Stale:
            raise no_such_table() from None
        except Busy:
            raise moved_on() from None
        await self._conductor.advance(table_id)
        return seat


def new_token() -> str:
    return secrets.token_urlsafe(18)


def _seat(seats: list[SeatRow], number: int) -> SeatRow:
    seat = next((seat for seat in seats if seat.number == number and not seat.left), None)
    if seat is None:
        raise PlayError("missing", "no_such_seat", "Nobody sits in that seat.")
    return seat


def _check_name(seats: list[SeatRow], seat: SeatRow) -> None:
    if any(other is not seat and not other.left and other.name.casefold() == seat.name.casefold() for other in seats):
        message = f"Someone here is already called {seat.name}. If that is you, ask the host for a new link."
        raise PlayError("conflict", "name_taken", message)


def _check_orders(game: Game, seat: SeatRow, change: SeatChange) -> None:
    hero = game.hero_of(seat)
    usable = grants(game.situation.sheet(hero)) if hero else {}
    if change.orders not in (None, "", "attack", "hold", *usable):
        raise PlayError(
            "invalid", "no_such_ability", f"“{change.orders}” is not attack, hold, or one of this hero's abilities."
        )
    for name in change.habits or ():
        if name not in usable or usable[name].ability.trigger is None:
            raise PlayError("invalid", "no_such_ability", f"“{name}” is not one of this hero's reactions.")


def _give_role(game: Game, seats: list[SeatRow], seat: SeatRow, role: Role, ready: str | None, called: str) -> None:
    others = [other for other in seats if other is not seat and not other.left]
    if role == "gm" and (gm := next((other for other in others if other.role == "gm"), None)):
        raise PlayError("conflict", "has_gm", f"{gm.name} is already the GM here.")
    playing = [other for other in others if other.role == "player"]
    if role == "player" and len(playing) >= MAX_PLAYERS:
        raise PlayError("conflict", "table_full", f"This table is full: it takes {MAX_PLAYERS} players.")
    seat.role = role
    if role != "player" or seat.hero is not None:
        return
    heroes = game.world.hero
    ready = ready or min(heroes, key=lambda hero: sum(ready_of(game, other) == hero for other in playing), default="")
    if ready not in heroes:
        message = f"There is no ready hero “{ready}”: pick {listed(list(heroes), 'or')}."
        raise PlayError(
            "invalid", "no_such_hero", message if heroes else "This world has no ready hero: make your own."
        )
    idle = (other for other in seats if ready_of(game, other) == ready and (other.left or other.role != "player"))
    if not called.strip() and (former := next(idle, None)) is not None:
        seat.sqlmodel_update({"hero": former.hero, "ready": former.ready, "hero_name": former.hero_name})
        former.hero = None
        return
    _name_hero(game, seats, seat, ready, tidy_name(called, "hero's name") if called.strip() else heroes[ready].name)
    seat.ready = ready


def _seat_hero(game: Game, seats: list[SeatRow], seat: SeatRow, made: Actor) -> None:
    _name_hero(game, seats, seat, next(iter(made.classes), "hero"), made.name)
    seat.sqlmodel_update({"ready": "", "made": made.model_dump_json()})


def _name_hero(game: Game, seats: list[SeatRow], seat: SeatRow, stem: str, wanted: str) -> None:
    """With an id and a name that nobody else has."""
    staying = (actor for who, actor in game.state.actors.items() if who != game.hero_of(seat))
    used = {other.hero_name for other in seats if other.hero and other is not seat} | {actor.name for actor in staying}
    name = next(name for n in count(1) if (name := wanted if n == 1 else f"{wanted} {n}") not in used)
    taken = [other.hero for other in seats if other.hero] + [p.id for a in game.world.adventures for p in a.people]
    seat.sqlmodel_update({"hero": new_hero_id(game.state, stem, taken), "hero_name": name})
