"""Conflicts that are paid for from an action pool: what they are about, and what can be done in them."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from ..formula import Formula
from .base import Count, Definition, Id, Named, Prose, Score, Title, by_id
from .effects import Effects

Form = Literal["event", "turns", "duel", "solo"]
Stance = Literal["proactive", "reactive", "neutral"]
Successes = Annotated[int, Field(ge=1, le=200)]
Tries = Annotated[int, Field(ge=1, le=20)]

OPPOSED: tuple[Form, ...] = ("turns", "duel")
_FORM_NAMES: Mapping[Form, str] = {"event": "Skill event", "turns": "Team turns", "duel": "Duel", "solo": "Solo goal"}


class Tool(Named):
    """Something that serves one action in a round."""


class Spot(Named):
    """Where a blow is aimed, in a duel."""

    harder: Score = 0
    effects: Effects = ()  # in place of the arena's harm


class Manoeuvre(Named):
    """One thing to spend dice on."""

    description: Prose = ""
    when: tuple[Prose, ...] = ()
    stance: Stance = "proactive"
    check: Id
    harder: Score = 0
    target: Literal["foe", "ally", "self"] = "foe"
    tools: tuple[Id, ...] = ()
    needs: Formula | None = None
    forms: tuple[Form, ...] = OPPOSED
    harms: bool = False  # it lands the arena's harm
    heavier: Count = 0  # added to the margin of one that lands
    steals: bool = False  # a reaction that beats the attack takes the momentum
    quickens: bool = False  # of attacks that cross, its user's lands first
    far: bool = False  # it reaches into another conflict
    on_hit: Effects = ()


class Arena(Named):
    """What a conflict is about, such as blades or words."""

    when: Prose = ""
    needs: Formula | None = None  # who can be opposed in it
    skills: tuple[Id, ...] = ()  # that a solo goal can be met with
    initiative: tuple[Id, ...] = ()  # their best of these; with none, the party goes first
    deadly: bool = False  # losing is a defeat, and whoever is beaten stays down
    beaten: Title = "beaten"
    harm: Effects = ()
    spots: tuple[Spot, ...] = ()
    actions: tuple[Manoeuvre, ...] = ()

    @cached_property
    def action(self) -> Mapping[str, Manoeuvre]:
        return by_id(self.actions)

    @cached_property
    def spot(self) -> Mapping[str, Spot]:
        return by_id(self.spots)

    def hosts(self, form: Form) -> bool:
        if form in OPPOSED:
            return any(each.harms and form in each.forms for each in self.actions)
        return form == "event" or bool(self.skills)


class Undertaking(Named):
    """A word for how big a task is."""

    when: Prose = ""
    goal: Successes  # of a skill event
    rolls: Tries = 1
    quality: Successes = 1  # the least that a solo goal can be


class Pooling(Definition):
    track: Id
    arenas: Annotated[tuple[Arena, ...], Field(min_length=1)]
    tools: tuple[Tool, ...] = ()
    against: Tries | None = None  # the target number, where the difficulties are for other dice
    stunned: Id | None = None
    minion: Formula | None = None
    soak: Id | None = None  # a number that comes off the margin of what harms them
    first: Formula | None = None  # who needs no roll for initiative
    sizes: tuple[Undertaking, ...] = ()
    wear: Count = 1  # what a skill event adds to a skill's target number for each earlier use
    beats: Tries = 2
    intervals: Tries = 4
    patience: Formula | None = None  # the most intervals that someone can keep at a solo goal
    per_skill: Successes = 4  # a solo goal takes one skill for each so many successes
    doubling: Count = 2  # how much harder a skill is that counts as two

    @cached_property
    def arena(self) -> Mapping[str, Arena]:
        return by_id(self.arenas)

    @staticmethod
    def name_of(form: Form) -> str:
        return _FORM_NAMES[form]


class Setup(Definition):
    """How a conflict starts."""

    form: Form = "turns"
    arena: Id | None = None  # the first that can host it
    foes: Annotated[tuple[str, ...], Field(max_length=20)] = ()  # in turns or a duel, the hostile people if left out
    difficulty: Id | None = None
    goal: Successes | None = None
    rolls: Tries | None = None  # a skill event's attempts, or a solo goal's intervals
    skills: Annotated[tuple[Id, ...], Field(max_length=40)] = ()  # the only ones that count
