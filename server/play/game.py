"""A stored game, read back into the engine's terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pydantic import ValidationError

from ...engine import Ruling, SecretDice, State, World
from ...engine.field.party import Member, with_party
from ...engine.field.travel import Traveller, arrived
from ...engine.sheet.situation import Situation
from ..store import SeatRow, Snapshot, StoreError, TableRow, TurnRow
from ..store.rows import HOST_SEAT
from ..storyteller.moment import Exchange, Moment
from ..views import RulingView, view_ruling
from .errors import not_yours
from .records import RULINGS, SAID, Choices, Options, Said, UndoPolicy


def choices_of(seat: SeatRow) -> Choices:
    return Choices.model_validate_json(seat.choices)


def is_host(seat: SeatRow) -> bool:
    return seat.number == HOST_SEAT


def is_in_charge(seat: SeatRow) -> bool:
    return is_host(seat) or seat.role == "gm"


def need_host(seat: SeatRow, to: str) -> None:
    if not is_host(seat):
        raise not_yours(f"Only the host can {to}.")


def said_in(turn: TurnRow) -> tuple[Said, ...]:
    return SAID.validate_json(turn.said)


def ready_of(game: "Game", seat: SeatRow) -> str | None:
    """The ready hero whom a seat began with. The state has their id as it is in the version now played."""
    actor = game.stored_state.actors.get(seat.hero or "") or game.stored_state.benched.get(seat.hero or "")
    return actor.ready if actor else seat.ready if seat.hero else None


@dataclass(frozen=True)
class Game:
    catalog: World  # as the table pinned it
    snapshot: Snapshot

    @cached_property
    def world(self) -> World:
        """With the table's inventions, and those that a seat's hero brings who is not yet in the state."""
        state = self.stored_state
        for seat in self.seats.values():
            if seat.made and seat.hero and seat.hero not in (*state.actors, *state.benched, *state.heirs):
                state = arrived(state, Traveller.model_validate_json(seat.made), seat.hero)
        return self.catalog.with_inventions(state.inventions)

    @property
    def table(self) -> TableRow:
        return self.snapshot.table

    @property
    def turns(self) -> Sequence[TurnRow]:
        return self.snapshot.turns

    @property
    def dice(self) -> SecretDice:
        return SecretDice(bytes.fromhex(self.table.dice_secret))

    @cached_property
    def options(self) -> Options:
        return Options.model_validate_json(self.table.options)

    @cached_property
    def seats(self) -> dict[int, SeatRow]:
        return {seat.number: seat for seat in self.snapshot.seats if not seat.left}

    @cached_property
    def gm(self) -> SeatRow | None:
        """The one in the GM's seat, unless they are away."""
        return next((s for s in self.seats.values() if s.role == "gm" and not choices_of(s).away), None)

    @cached_property
    def stored_state(self) -> State:
        try:
            return State.model_validate_json(self.snapshot.state)
        except ValidationError:
            raise StoreError(f"the game {self.table.id} is damaged: its state cannot be read") from None

    @cached_property
    def state(self) -> State:
        return self.seated(self.stored_state)

    @cached_property
    def situation(self) -> Situation:
        return Situation(self.world, self.state)

    def seated(self, state: State) -> State:
        """With the heroes and habits of whoever sits here now. So taking a seat is no turn, and undo leaves it."""
        playing = [seat for seat in self.seats.values() if seat.role == "player" and seat.hero]
        # A made hero is read from their seat only until they are in the state.
        members = [
            Member(
                s.hero or "",
                s.ready,
                s.hero_name,
                Traveller.model_validate_json(s.made) if s.made and s.hero not in state.actors else None,
            )
            for s in playing
        ]
        state = with_party(self.catalog, state, members)
        if state.by_milestones != self.options.milestones:
            state = state.but(by_milestones=self.options.milestones)
        for seat in playing:
            hero, habits = state.actors[self.hero_of(seat, state) or ""], choices_of(seat).habits
            if hero.habits != habits:
                state = state.but(actors={**state.actors, hero.id: hero.but(habits=habits)})
        return state

    def hero_of(self, seat: SeatRow, state: State | None = None) -> str | None:
        return (state or self.state).heirs.get(seat.hero, seat.hero) if seat.role == "player" and seat.hero else None

    @cached_property
    def players(self) -> dict[str, SeatRow]:
        """By the hero whom each plays."""
        return {hero: seat for seat in self.seats.values() if (hero := self.hero_of(seat))}

    @cached_property
    def heroes(self) -> list[str]:
        """The dead and the unplayed too."""
        return [who for who, actor in self.state.actors.items() if actor.is_hero]

    @cached_property
    def is_group(self) -> bool:
        return len(self.heroes) > 1 or not self.players or any(seat.role == "gm" for seat in self.seats.values())

    @property
    def undo_policy(self) -> UndoPolicy:
        return self.options.undo or ("host" if self.is_group else "free")

    def may_direct(self, seat: SeatRow) -> bool:
        """Whether they can have the story reworded, or carried on."""
        return is_in_charge(seat) or (seat.role == "player" and not self.is_group)

    def is_absent(self, who: str) -> bool:
        """Whether nobody is there to speak for them."""
        seat = self.players.get(who)
        return seat is None or (self.is_group and choices_of(seat).away)

    def shown(
        self, rulings: Sequence[Ruling], seat: SeatRow | None = None, state: State | None = None
    ) -> list[RulingView]:
        """As a seat sees them; with none, as the players do."""
        state = state or self.state
        party = {who for who, actor in state.actors.items() if actor.side == "party"}
        party |= {*state.benched, *(each.hero for each in self.snapshot.seats if each.hero)}
        return [view_ruling(ruling, None if seat and seat.role == "gm" else party) for ruling in rulings]

    def rulings(self, turn: TurnRow, seat: SeatRow | None = None) -> list[RulingView]:
        entries = self.snapshot.rulings.get(turn.number, ())
        return self.shown([ruling for entry in entries for ruling in RULINGS.validate_json(entry)], seat)

    def line(self, said: Sequence[Said]) -> str:
        """What was said in a turn, as a storyteller hears it."""
        if not self.is_group:
            return " ".join(each.line for each in said)
        return "\n".join(f"{each.name}: «{each.line}»" for each in said if each.line)

    def exchange(self, turn: TurnRow) -> Exchange:
        return Exchange(self.line(said_in(turn)), turn.narration, turn.number)

    def moment(self, who: str | None = None, state: State | None = None, *, before: int | None = None) -> Moment:
        """For a storyteller, who is reminded of the turns `before` a turn's number."""
        situation = self.situation if state is None or state is self.state else Situation(self.world, state)
        actors = situation.state.actors
        hero = who if who and who in actors else next(name for name, actor in actors.items() if actor.is_hero)
        told = (turn for turn in self.turns if turn.narration and (before is None or turn.number < before))
        exchanges = [self.exchange(turn) for turn in told]
        players = {hero: seat.name for hero, seat in self.players.items()} if self.is_group else {}
        return Moment(situation, hero, self.table.premise, exchanges, self.is_group, players, self.options.style)
