"""An adventure: scenes that guide a model, and that can be played without one."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated

from pydantic import Field

from ..formula import Formula
from .base import Definition, Duration, Id, Named, Prose, Title, by_id
from .cast import Character
from .conflicts import Setup
from .effects import Card, Effects, ProgressClock
from .fighting import Backup, Ground, Way


class Passage(Definition):
    text: Prose
    needs: Formula | None = None


class Result(Definition):
    text: Prose = ""
    effects: Effects = ()


class BaseOption(Definition):
    id: Id
    label: Title
    when: tuple[Prose, ...] = ()  # other ways in which a player might say it
    needs: Formula | None = None


class Exit(BaseOption, Result):
    to: Id
    time: Duration | None = None
    strain: Duration | None = None  # it is hard going, and calls for each hero's roll of exertion this often


class Topic(BaseOption, Result):
    """Something to ask, look at or do, with no roll."""

    who: Id | None = None
    once: bool = True


class Fit(Definition):
    """Any working that has, for each of these aspects, one of the words listed."""

    words: Annotated[Mapping[Id, Annotated[tuple[Id, ...], Field(min_length=1)]], Field(min_length=1)]
    text: Prose = ""  # how that looks

    def misses(self, words: Mapping[str, str]) -> list[str]:
        return [aspect for aspect, fitting in self.words.items() if words.get(aspect) not in fitting]


class Challenge(BaseOption):
    check: Id
    stat: Id | None = None
    difficulty: Id | None = None
    terms: Mapping[Id, Id] = {}
    time: Duration | None = None  # that one try takes outside a fight, if not the check's own
    strain: Duration | None = None
    risk: Id | None = None
    clock: Id | None = None  # it succeeds only once passed checks have filled this
    who: Id | None = None
    success: Result
    partial: Result | None = None  # in place of `success`
    failure: Result
    abilities: Mapping[Id, Prose] = {}  # those that pass it with no roll, each with how that looks
    workings: tuple[Fit, ...] = ()  # and the same for workings, named or free-form

    @property
    def results(self) -> tuple[Result, ...]:
        return self.success, self.failure, *filter(None, [self.partial])


Option = Exit | Topic | Challenge


class SceneConflict(Named, Setup):
    """Its results read `@total`: a skill event's successes, or the quality of a solo goal."""

    won: Result | None = None
    lost: Result | None = None  # in place of a defeat

    @property
    def results(self) -> tuple[Result, ...]:
        return tuple(filter(None, (self.won, self.lost)))


class Person(Character, Named):
    description: Prose = ""
    notes: Prose = ""
    aliases: tuple[Title, ...] = ()
    hostile: bool = False
    needs: Formula | None = None  # they are in their scenes only while this holds


class Scene(Definition):
    id: Id
    title: Title
    text: Prose
    again: Prose = ""
    more: tuple[Passage, ...] = ()
    notes: Prose = ""
    safe: bool = False
    ending: bool = False
    people: tuple[Id, ...] = ()
    sells: tuple[Id, ...] = ()  # gear or tags; with any, things can be bought and sold here
    topics: tuple[Topic, ...] = ()
    checks: tuple[Challenge, ...] = ()
    exits: tuple[Exit, ...] = ()
    conflicts: tuple[SceneConflict, ...] = ()
    ground: Ground | None = None
    backup: Backup | None = None
    ways: tuple[Way, ...] = ()
    clocks: tuple[ProgressClock, ...] = ()
    cards: tuple[Card, ...] = ()

    @cached_property
    def option(self) -> Mapping[str, Option]:
        return by_id((*self.topics, *self.checks, *self.exits))


class Adventure(Named):
    """It starts in its first scene."""

    description: Prose = ""
    notes: Prose = ""
    level: Annotated[int, Field(ge=1, le=100)] = 1  # a new hero has earned this much before it begins
    start_hour: Annotated[int, Field(ge=0, le=23)] = 9
    people: tuple[Person, ...] = ()
    scenes: Annotated[tuple[Scene, ...], Field(min_length=1)]
    clocks: tuple[ProgressClock, ...] = ()
    cards: tuple[Card, ...] = ()

    @cached_property
    def scene(self) -> Mapping[str, Scene]:
        return by_id(self.scenes)

    @cached_property
    def person(self) -> Mapping[str, Person]:
        return by_id(self.people)

    @cached_property
    def clock(self) -> Mapping[str, ProgressClock]:
        return by_id((*self.clocks, *(clock for scene in self.scenes for clock in scene.clocks)))
