"""Bringing a running game up to the newest version of its world, once the host has seen what that does."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Annotated, Any, Literal

from pydantic import Field

from ...engine import Refusal, Ruling, State
from ...engine.carry_over import Carried, Consequence, carry_over
from ...engine.field.party import Member, with_party
from ...engine.field.travel import Traveller
from ...engine.record import Record
from ...engine.rulings import Told
from ...engine.words.plain import listed, sentence
from ..library import FileProblems, Shelf
from ..play import PlayError
from ..play.conductor import Conductor, new_turn
from ..play.errors import moved_on, no_such_table
from ..play.game import Game, choices_of, need_host
from ..play.logbook import Logbook, written_out
from ..play.records import RULINGS, Said
from ..play.talk import scoped
from ..play.turns import Made, Turns, busy
from ..play.views import TableSummary, summarise
from ..store import Busy, Entry, Pin, SeatRow, Stale
from .archive import Archive
from .changes import Change, changes_between
from .editions import Edition
from .inventions import kept_from
from .pins import Pins
from .uses import respelled

LOGGED_NOTES, TRIES = 60, 3
Mark = Annotated[str, Field(pattern=r"^\d{1,9}-[0-9a-f]{16}$")]


class GameVersion(TableSummary):
    source: str = Field(description="Its world's id; empty if that has been deleted from the Studio.")
    version: int = Field(description="The one that it plays; 0 for a world that is in files.")
    newer: bool = Field(description="Whether there is another that it could adopt.")


class Offer(Record):
    game: GameVersion
    version: int = Field(default=0, description="The one on offer; 0 for a world that is in files.")
    changes: tuple[Change, ...] = ()
    consequences: tuple[Consequence, ...] = Field(default=(), description="What it does to this game.")
    status: Literal["ready", "current", "refused"]
    cause: str = Field(default="", description="Why it is refused for now.")
    mark: Mark | None = Field(default=None, description="Send it back to adopt just what is shown here.")


@dataclass(frozen=True)
class _Release:
    edition: Edition
    version: int
    digest: str
    text: str

    def mark(self, game: Game) -> str:
        """It holds only between these two versions."""
        return f"{self.version}-{blake2b((game.table.catalog + self.digest).encode(), digest_size=8).hexdigest()}"


class Adopting:
    def __init__(
        self, logbook: Logbook, shelf: Shelf, archive: Archive, pins: Pins, conductor: Conductor, turns: Turns
    ) -> None:
        self._logbook, self._shelf, self._archive, self._pins = logbook, shelf, archive, pins
        self._conductor, self._turns = conductor, turns

    def games(self, world: str | None = None, ids: Sequence[str] | None = None) -> list[GameVersion]:
        """Blocks. The latest played first."""
        found = [(table, seats) for table, seats in self._logbook.store.tables(ids) if world in (None, table.world)]
        behind = self._pins.behind([table for table, _ in found])
        return [
            GameVersion(
                **dict(summarise(table, seats)),
                source=table.world,
                version=table.world_version,
                newer=table.id in behind,
            )
            for table, seats in found
        ]

    def game(self, table: str) -> GameVersion:
        """Blocks."""
        for found in self.games(ids=[table]):
            return found
        raise no_such_table()

    async def offer(self, seat: SeatRow) -> Offer:
        need_host(seat, "adopt a version of the world")
        return await asyncio.to_thread(self._offer, await self._turns.current(seat))

    async def adopt(self, seat: SeatRow, mark: str, request_id: str | None = None) -> Made:
        """The version that was shown, though a later one has been saved since. It is a turn, which undo takes back."""
        need_host(seat, "adopt a version of the world")
        request_id = request_id and scoped(seat, request_id)
        for _ in range(TRIES):
            if (done := await self._turns.already_made(seat, request_id)) is not None:
                return done
            game = await self._turns.current(seat)
            try:
                number = await self._logbook.write(seat.table_id, self._adopt, game, seat, mark, request_id)
            except (Stale, Busy):
                continue
            await self._conductor.advance(seat.table_id)
            return number
        raise moved_on()

    def _offer(self, game: Game) -> Offer:
        offer = Offer(game=self.game(game.table.id), status="refused")
        try:
            release = self._release(game, self._shelf.version(game.table.world))
            pinned, _ = self._pins.beside(game.table, release.edition)
            changes = tuple(each for each in changes_between(pinned, release.edition) if each.path[0] != "scenarios")
            offer = offer.but(version=release.version, changes=changes)
            if not (changes or offer.game.newer):
                return offer.but(status="current")
            offer = offer.but(consequences=self._carry(game, release).consequences)
            _check_at_rest(game)
        except PlayError as error:
            return offer.but(cause=str(error))
        return offer.but(status="ready", mark=release.mark(game))

    def _adopt(self, game: Game, seat: SeatRow, mark: str, request_id: str | None) -> int:
        release = self._release(game, int(mark.partition("-")[0]))
        if release.mark(game) != mark:
            message = "The world, or this game's version of it, has changed since you read this, so nothing was done."
            raise PlayError("conflict", "changed_meanwhile", message)
        _check_at_rest(game)
        carried, name = self._carry(game, release), release.edition.world.name
        which = f"version {release.version}" if release.version else "the new version"
        said = Said(seat=seat.number, hero=None, name=seat.name, line=f"Adopt {which} of {name}")
        turn = new_turn(seat.table_id, [said], request_id).sqlmodel_update({"status": "done"})
        ruling = Ruling(kind="gm", title=f"Now playing {which} of {name}", subject="adoption", steps=_notes(carried))
        entry = Entry(RULINGS.dump_json((ruling,)).decode(), carried.state.model_dump_json(), carried.state.story.title)
        pin = Pin(world_version=release.version, world_name=name, choices=_choices(game, carried))
        self._logbook.store.keep_catalog(release.digest, release.text)
        self._logbook.store.turns.adopt(turn, game.table.revision, entry, release.digest, pin)
        return turn.number

    def _release(self, game: Game, version: int) -> _Release:
        source = game.table.world
        if source not in self._shelf.names():
            message = f"{game.table.world_name} is no longer among your worlds. This game goes on with its own copy."
            raise PlayError("conflict", "no_such_world", message)
        try:
            edition = self._archive.edition(self._archive.head(source), version) if version else None
            edition = edition or Edition.of(self._shelf.world(source))
        except FileProblems as error:
            raise PlayError("conflict", "bad_world", f"The world has problems to mend first. {error}") from None
        if version and edition.problems:
            raise PlayError("conflict", "bad_world", f"Version {version} has problems, and cannot be played.")
        return _Release(edition, version, *written_out(edition.world))

    def _carry(self, game: Game, release: _Release) -> Carried:
        pinned, renames = self._pins.beside(game.table, release.edition)
        kept = {("abilities", own): now for own, now in kept_from(game.table.id, release.edition).items()}
        invented = {each.ability.id for each in game.state.inventions}
        kept = {path: now for path, now in kept.items() if path[1] in invented}
        state = _with_every_hero(game).but(pending=(), declared=())  # so that it can be shown while those wait
        carried = carry_over(
            game.catalog, release.edition.world, state, {**renames, **kept}, lambda own: respelled(own, pinned, renames)
        )
        if isinstance(carried, Refusal):
            raise PlayError("conflict", carried.code, sentence(carried.sentence))
        return carried


def _check_at_rest(game: Game) -> None:
    """What is half done was worked out under the old rules."""
    last = game.turns[-1]
    if last.asking:
        raise PlayError("conflict", "waiting", "A question is waiting: answer it, or undo.")
    if last.status != "done" or game.state.pending:
        raise busy(game)
    declared = [
        Said.model_validate_json(row.said).name for row in game.snapshot.declarations if row.status != "refused"
    ]
    if declared or game.state.declared:
        whose = f"What {listed(declared)} declared" if declared else "The round"
        raise PlayError("conflict", "waiting", f"{whose} has yet to be played. Finish the round first.")


def _with_every_hero(game: Game) -> State:
    """A seat's hero is made from the world as they come in, which is too late for one who is only watching now."""
    state = game.state
    absent = [
        Member(seat.hero, seat.ready, seat.hero_name, Traveller.model_validate_json(seat.made) if seat.made else None)
        for seat in game.seats.values()
        if seat.hero and seat.hero not in {*state.actors, *state.benched, *state.heirs}
    ]
    apart = with_party(game.catalog, State(clock=state.clock, inventions=state.inventions), absent)
    return state.but(benched={**state.benched, **apart.actors}, inventions=apart.inventions)


def _choices(game: Game, carried: Carried) -> dict[int, dict[str, Any]]:
    """Standing orders and habits name abilities."""
    changed: dict[int, dict[str, Any]] = {}
    heroes = {**game.state.actors, **game.state.benched}
    for seat in game.seats.values():
        if hero := heroes.get(game.state.heirs.get(seat.hero or "", seat.hero or "")):
            own, follow = choices_of(seat), carried.ids.usable
            orders = own.orders if own.orders in (None, "attack", "hold") else follow(hero, own.orders)
            habits = {now: habit for name, habit in own.habits.items() if (now := follow(hero, name))}
            changes = {
                key: value for key, value in (("orders", orders), ("habits", habits)) if value != getattr(own, key)
            }
            changed |= {seat.number: changes} if changes else {}
    return changed


def _notes(carried: Carried) -> tuple[Told, ...]:
    texts = [each.text for each in carried.consequences if not each.secret] or ["No hero's sheet changes."]
    texts[LOGGED_NOTES:] = [f"And {len(texts) - LOGGED_NOTES} more."] if len(texts) > LOGGED_NOTES else []
    return tuple(Told(voice="note", text=text) for text in texts)
