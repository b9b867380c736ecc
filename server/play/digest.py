"""What someone missed, in a few lines made from the rulings."""

from collections.abc import Iterator, Sequence

from ...engine.record import Record
from ...engine.rulings import Arrived, ItemMoved, TrackMoved
from ...engine.words.plain import listed
from ..store import MessageRow, SeatRow
from ..views import RulingView
from .game import Game, said_in

MAX_TURNS, MAX_LINES = 200, 12
_IN_PASSING = ("refresh", "drop", "teamwork")  # of a pool's conflict


class Digest(Record):
    after: int  # the last turn that they had seen
    turns: int
    messages: int
    lines: tuple[str, ...]  # what happened, oldest first
    changes: tuple[str, ...]  # to their own hero


def digest(game: Game, seat: SeatRow, after: int, messages: Sequence[MessageRow]) -> Digest:
    """`game` holds the turns that were missed."""
    hero, rulings = game.hero_of(seat), {turn.number: game.rulings(turn, seat) for turn in game.turns}
    lines = [line for turn in game.turns for ruling in rulings[turn.number] for line in _news(ruling)]
    ordered = sum(said.hero == hero and said.by == "orders" for turn in game.turns for said in said_in(turn))
    own = list(_changes(hero, [ruling for each in rulings.values() for ruling in each]))
    theirs = [row for row in messages if row.kind in ("chat", "whisper") and row.seat != seat.number]
    whisperers = {game.snapshot.seats[row.seat - 1].name for row in theirs if row.seat and row.to == seat.number}
    return Digest(
        after=after,
        turns=len(game.turns),
        messages=len(theirs),
        lines=tuple(lines[-MAX_LINES:]),
        changes=(
            *([f"Standing orders played {ordered} round{'s' * (ordered > 1)} for you."] if ordered else []),
            *own,
            *([f"{listed(sorted(whisperers))} whispered to you."] if whisperers else []),
        ),
    )


def _news(ruling: RulingView) -> Iterator[str]:
    arrivals = [step for step in ruling.steps if isinstance(step, Arrived)]
    if ruling.subject == "start" and ruling.kind == "fight":
        yield f"A fight began with {listed([foe.name for foe in ruling.targets])}."
    elif ruling.kind == "rest" or (ruling.kind == "fight" and not (ruling.who or ruling.subject in _IN_PASSING)):
        yield f"{ruling.title}."
    elif ruling.story and ruling.who and not arrivals:
        yield f"{ruling.who.name}: {ruling.title}{f' ({ruling.word.lower()})' if ruling.word else ''}."
    yield from (f"The party came to {step.title}." for step in arrivals)


def _changes(hero: str | None, rulings: Sequence[RulingView]) -> Iterator[str]:
    steps = [step for ruling in rulings for step in (*ruling.paid, *ruling.steps)]
    moves = [step for step in steps if isinstance(step, TrackMoved) and step.who.id == hero]
    for track in dict.fromkeys(move.track for move in moves):
        own = [move for move in moves if move.track == track]
        if own[0].before != own[-1].after:
            yield f"{own[0].name}: {own[0].before} → {own[-1].after}."
    for step in steps:
        if isinstance(step, ItemMoved) and step.who.id == hero:
            yield f"{'Gained' if step.change > 0 else 'Gave up'}: {step.name}."
