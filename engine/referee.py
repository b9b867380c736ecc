"""The working copy of a state while one command is ruled on."""

from collections import deque
from collections.abc import Callable, Generator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from .dice import Dice
from .formula import Draw, Formula
from .rules.base import Happening, Outcome
from .rules.effects import Card, ProgressClock
from .rules.world import World
from .rulings import Refused, Ruling, RulingKind, Step
from .sheet.make_up import Bearer, Given
from .sheet.sheet import Sheet
from .sheet.situation import Situation
from .state import Fight, QuestionKind, State


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened to `who`, which rule cards and conditions may answer."""

    happening: Happening
    who: str
    subjects: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    outcome: Outcome | None = None
    amount: int = 0
    before: int = 0  # of damage: the health that it found
    given: Given = field(default_factory=dict[str, int])  # the names of the roll or the ability behind it
    cards: tuple[tuple[Card, Bearer], ...] = ()  # their own, as they were when it happened


@dataclass(frozen=True, slots=True)
class Threat:
    """A risk that is about to come down on `who`."""

    who: str
    risk: str | None
    foe: str | None
    given: Given
    severity: Formula | None = None


class Waiting(Exception):
    """Unwinds a command that needs an answer. It never leaves the engine."""

    def __init__(self, **question: Any) -> None:
        super().__init__(question["prompt"])
        self.question = question


THROW = "throw"


class Referee(Situation):
    """A refusal or a question throws the whole referee away, so no rule needs an inverse."""

    def __init__(self, world: World, state: State, dice: Dice, answers: tuple[str, ...] = ()) -> None:
        super().__init__(world, state)
        self.events: deque[Event] = deque()
        self.threats: deque[Threat] = deque()
        self.filled: deque[tuple[str, ProgressClock]] = deque()  # each with who filled it
        self.real_dice: set[str] = set()  # who has typed in real dice during this command
        self.taking = 0  # how long the action under way lasts; what it starts counts from its end
        self.blows: dict[tuple[int, str], tuple[int, int]] = {}  # by ruling and who: health before, and damage in all
        self.fresh: set[tuple[str, str]] = set()  # conditions that this command gave, by who and id
        self._dice = dice
        self._rolls = dict(state.rolls)
        self._answers = deque(answers)
        self._rulings: list[dict[str, Any]] = []

    def change(self, **changes: Any) -> None:
        self.state = self.state.but(**changes)
        if "inventions" in changes:
            self.world = self.world.with_inventions(self.state.inventions)
        actors, stale = self.state.actors, self._read_beyond
        self._sheets = {
            who: sheet
            for who, sheet in self._sheets.items()
            if sheet.actor is actors.get(who) and sheet.world is self.world and who not in stale
        }
        stale.clear()

    def change_story(self, **changes: Any) -> None:
        self.change(story=self.state.story.but(**changes))

    def change_actor(self, who: str, **changes: Any) -> None:
        sheet, is_stale = self.sheet(who).but(**changes), who in self._read_beyond
        self.change(actors={**self.state.actors, who: sheet.actor})
        if not is_stale:
            self._sheets[who] = sheet

    def change_fight(self, fight: Fight, **changes: Any) -> None:
        fights = (each.but(**changes) if each.order == fight.order else each for each in self.state.conflicts)
        self.change(conflicts=tuple(fights))

    def fork(self) -> "Referee":
        """A referee for finding out what something would do."""
        return Referee(self.world, self.state, self._dice)

    @contextmanager
    def aside(self) -> Generator[None]:
        """Rulings made within come before the one under way, which then goes on."""
        interrupted = self._rulings.pop()
        yield
        self._rulings.append(interrupted)

    def able(self, who: str) -> Sheet:
        """The sheet of someone who is about to act."""
        sheet = self.sheet(who)
        check_able(sheet)
        return sheet

    def draw(self, who: str, purpose: str) -> Draw:
        draw = self.peek(who, purpose)
        self.count_roll(who, purpose)
        return draw

    def peek(self, who: str, purpose: str) -> Draw:
        """The dice of their next roll for this purpose, which stay the same until it is counted."""
        return self._dice.at(who, purpose, self._rolls.get(f"{who} {purpose}", 0))

    def count_roll(self, who: str, purpose: str) -> None:
        key = f"{who} {purpose}"
        self._rolls[key] = self._rolls.get(key, 0) + 1

    def ask(
        self, who: str, kind: QuestionKind, prompt: str, options: Mapping[str, str], dice: tuple[int, ...] = ()
    ) -> str:
        """The answer, once given. Dice are addressed, so running the command again gets this far unchanged."""
        if self.state.actors[who].is_run_by_code:
            return next(iter(options))
        answer = self._answers.popleft() if self._answers else None
        # Someone may have joined or left since it was asked, and then it is asked afresh.
        if answer is None or not (answer in options or (dice and len(answer.split()) == len(dice))):
            made = tuple(Ruling(**fields) for fields in self._rulings if fields["steps"] or fields.get("paid"))
            raise Waiting(who=who, kind=kind, prompt=prompt, options=options, dice=dice, so_far=made)
        return answer

    def by_hand(
        self, who: str, prompt: str, draw: Draw, throw: Callable[[Draw], object], more: Mapping[str, str] | None = None
    ) -> tuple[str, Draw]:
        """Waits for a throw, or for one of `more`. With faces typed in, gives dice that show those."""
        needed: list[int] = []
        throw(lambda sides: needed.append(sides) or 1)
        options = {THROW: "Throw the dice" if needed else "Go on, with no dice", **(more or {})}
        answer = self.ask(who, "throw", prompt, options, tuple(needed))
        if not answer[:1].isdecimal():
            self.real_dice.discard(who)
            return answer, draw
        self.real_dice.add(who)
        faces = iter(answer.split())
        return THROW, lambda sides: min(int(next(faces, 0)), sides) or draw(sides)

    def open(self, kind: RulingKind, title: str, who: str | None, **fields: Any) -> None:
        """Starts a ruling; the steps that follow belong to it."""
        actor = self.sheet(who).who if who else None
        self._rulings.append({"kind": kind, "title": title, "who": actor, "steps": [], **fields})

    def add_to_blow(self, who: str, health: int, taken: int) -> tuple[int, int]:
        """The health that the ruling under way found them with, and all the damage that it has done them."""
        before, so_far = self.blows.get(key := (id(self._rulings[-1]), who), (health, 0))
        self.blows[key] = before, so_far + taken
        return self.blows[key]

    def amend(self, **fields: Any) -> None:
        self._rulings[-1].update(fields)

    def note(self, step: Step) -> None:
        self._rulings[-1]["steps"].append(step)

    def close_bill(self) -> None:
        """Files the steps so far as what was paid."""
        self.amend(paid=self._rulings[-1]["steps"], steps=[])

    def finish(self) -> tuple[State, tuple[Ruling, ...]]:
        # A fight's order keeps its places, so one who is gone stays in the state until it is over.
        actors = {
            who: actor
            for who, actor in self.state.actors.items()
            if not actor.typical and (actor.out != "gone" or self.fight_of(who) is not None)
        }
        made = (fields for fields in self._rulings if fields["steps"] or fields["kind"] != "upkeep")
        return self.state.but(actors=actors, rolls=self._rolls), tuple(Ruling(**fields) for fields in made)


def check_able(sheet: Sheet) -> None:
    if sheet.stopped_by is not None:
        raise Refused("cannot_act", f"{sheet.actor.name} is {sheet.stopped_by.name.lower()} and cannot act")
    if sheet.actor.is_hero and sheet.actor.out in ("fled", "yielded"):
        raise Refused("out_of_fight", f"{sheet.actor.name} has {sheet.actor.out}, and must wait for the fight to end")
