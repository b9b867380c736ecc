"""A rule system: its sheet, its rolls, its clock, and what it calls things."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from ..formula import Formula
from .ability import Ability, Size
from .base import ONE, ZERO, Count, Definition, Duration, Id, Named, Prose, Score, Title, by_id, seconds
from .checking import Check, Checking, Difficulty, Method, Risk, Term
from .effects import Effects, Mod, ProgressClock
from .fighting import Fighting
from .growth import Goods, Growth
from .spirits import Spirits
from .telling import Telling
from .trees import Forest, Trees
from .weaving import Weaving


class Stat(Named):
    """A number on the sheet. `value` is what it is for someone who does not set it."""

    value: Formula = ZERO
    least: Score | None = None
    most: Score | None = None
    fixed: bool = False  # it never goes up in play
    short: str = ""
    shown: bool = True


class Track(Named):
    max: Formula | None = None
    starts: Literal["full", "empty"] = "full"
    slot: Annotated[int, Field(ge=1, le=20)] | None = None
    stacks: bool = True  # when false, a gain replaces what is there if it is larger
    overfills: bool = True  # when false, a mark that would take it past its maximum cannot be paid
    grows: bool = True  # what a lasting change adds to its maximum, it adds to the track
    most_bonus: Count | None = None  # what modifiers can add to its maximum, in all
    follows: bool = False  # what a condition adds to its maximum or takes off, it does to the track at once
    quiet: bool = False  # left off the sheet while it is empty
    mods: tuple[Mod, ...] = ()  # in force while it is above 0
    when_full: Effects = ()
    when_empty: Effects = ()


class Pickable(Named):
    description: Prose = ""


class Choosing(Named):
    """Something that everyone is one of, such as a size. Formulas read it as `@choice.ID.OPTION`."""

    description: Prose = ""
    options: Annotated[tuple[Pickable, ...], Field(min_length=2)]
    usual: Id


class Health(Definition):
    track: Id
    buffer: Id | None = None
    armour: Id | None = None  # a number that comes off all damage which does not pierce
    as_clock: bool = False  # a foe's is open to all, as a clock that fills
    types: tuple[Id, ...] = ()
    sources: tuple[Id, ...] = ()
    resists_and_fears: Literal["both", "cancel"] = "both"


class Loose(Definition):
    """How a power that is not theirs is paid for. A system without this is strict."""

    name: Title = "Working"
    description: Prose = ""
    track: Id
    op: Literal["-", "+"] = "-"
    cost: Formula = Formula.of("@scale")
    sizes: Annotated[tuple[Size, ...], Field(min_length=1)]
    check: Id | None = None
    on_target: Effects = ()  # what one that is aimed at a foe does to them
    on_ally: Effects = ()


class Concentration(Definition):
    check: Id
    against: Formula


class Augmenting(Definition):
    """How abilities are added to other actions. The last two formulas read the `@intensity` of each."""

    name: Title = "Augment"
    word: Title = "Intensity"
    most: Formula = ONE  # the highest intensity
    check: Id  # rolled for an action that has no difficulty
    against: Formula
    raises: Formula = ZERO  # the difficulty of one that has


class Powers(Definition):
    called: Title = "abilities"
    rank_word: Title = "Rank"
    lower_ranks: bool = False  # an ability can be used at less than its rank
    boost_word: Title = "Boost"
    affinities: tuple[Named, ...] = ()
    augmenting: Augmenting | None = None
    lists: tuple[Id, ...] = ()
    common: tuple[Id, ...] = ()  # abilities that every character has
    attack: Id | None = None
    defence: Id | None = None
    opposed: Id | None = None  # the check that a target rolls against an attack, in place of a `defence`
    save_dc: Id | None = None
    save_stat: Id | None = None
    save_word: Title = "Saving throw"
    area_reach: Annotated[int, Field(ge=1, le=100)] = 6
    sources: Mapping[str, Id] = {}  # the source of damage, by the ability's kind
    loose: Loose | None = None
    weaving: Weaving | None = None
    concentration: Concentration | None = None

    @cached_property
    def affinity(self) -> Mapping[str, Named]:
        return by_id(self.affinities)


class Weapons(Definition):
    attack: Id
    damage_bonus: Formula | None = None
    unarmed: Id | None = None
    strikes: Formula | None = None  # how many attacks one action makes


class Action(Named):
    off_turn: bool = False


class Repeat(Definition):
    needs: Formula
    effects: Effects


class Rest(Named):
    when: Prose = ""
    time: Duration
    once_every: Duration | None = None
    barred_by: tuple[Id, ...] = ()  # conditions: while any of the party has one, nobody can take it
    counts_as: tuple[Id, ...] = ()
    refills: tuple[Id, ...] = ()
    recovery: bool = False  # prior successes are counted from it
    effects: Effects = ()
    repeat: Repeat | None = None  # runs again and again while its `needs` holds
    text: Prose = ""


class Exertion(Definition):
    """Rolls for hard or long work. `against` reads `@prior`: how many have been made in this bout of it."""

    name: Title = "Exertion"
    check: Id
    against: Formula
    condition: Id  # that a failure gives
    lasts: Annotated[int, Field(ge=1, le=100)] = 1  # times as long as the bout has been
    day: Duration | None = None  # past so much of any activity in a day, all of it is hard work
    every: Duration = "1 hour"  # and calls for a roll this often


class Tier(Definition):
    """The typical foe of heroes from `level` up."""

    name: Title
    level: Annotated[int, Field(ge=1)] = 1
    stats: Mapping[Id, Score] = {}
    max: Mapping[Id, Score] = {}


class Clock(Definition):
    round_seconds: Annotated[int, Field(ge=1, le=3600)] = 6
    dawn_hour: Annotated[int, Field(ge=0, le=23)] = 6


class System(Definition):
    rounding: Literal["down", "up"] = "down"
    stats: tuple[Stat, ...] = ()
    modifier: Formula = Formula.of("@stat")
    values: tuple[Stat, ...] = ()
    choices: tuple[Choosing, ...] = ()
    tracks: tuple[Track, ...] = ()
    health: Health | None = None
    rolls: Annotated[tuple[Method, ...], Field(min_length=1)]
    checks: tuple[Check, ...] = ()
    checking: Checking = Checking()
    trees: Trees | None = None
    powers: Powers = Powers()
    weapons: Weapons | None = None
    actions: tuple[Action, ...] = ()
    fights: Fighting = Fighting()
    growth: Growth = Growth()
    spirits: Spirits | None = None
    goods: Goods = Goods()
    telling: Telling = Telling()
    rests: tuple[Rest, ...] = ()
    exertion: Exertion | None = None
    tiers: tuple[Tier, ...] = ()
    clock: Clock = Clock()
    clocks: tuple[ProgressClock, ...] = ()

    @cached_property
    def stat(self) -> Mapping[str, Stat]:
        return by_id(self.stats)

    @cached_property
    def number(self) -> Mapping[str, Stat]:
        """Stats and derived values together."""
        return by_id((*self.stats, *self.values))

    @cached_property
    def track(self) -> Mapping[str, Track]:
        return by_id(self.tracks)

    @cached_property
    def choice(self) -> Mapping[str, Choosing]:
        return by_id(self.choices)

    @cached_property
    def slots(self) -> Mapping[int, Track]:
        levels = {track.slot: track for track in self.tracks if track.slot is not None}
        return dict(sorted(levels.items()))

    @cached_property
    def roll(self) -> Mapping[str, Method]:
        return by_id(self.rolls)

    @cached_property
    def check(self) -> Mapping[str, Check]:
        return by_id(self.checks)

    @cached_property
    def forest(self) -> Forest:
        return Forest(self.checks)

    @cached_property
    def save_for(self) -> Mapping[str | None, Check]:
        return {check.stat: check for check in self.checks if check.kind == "save"}

    @cached_property
    def difficulty(self) -> Mapping[str, Difficulty]:
        return by_id(self.checking.difficulties)

    @cached_property
    def term(self) -> Mapping[str, Term]:
        return by_id(self.checking.terms)

    @cached_property
    def risk(self) -> Mapping[str, Risk]:
        return by_id(self.checking.risks)

    @cached_property
    def action(self) -> Mapping[str, Action]:
        return by_id(self.actions)

    @cached_property
    def rest(self) -> Mapping[str, Rest]:
        return by_id(self.rests)

    def is_melee(self, ability: Ability) -> bool:
        return ability.melee or (ability.range is not None and ability.range <= self.fights.close)

    def seconds(self, duration: str) -> int:
        return seconds(duration, self.clock.round_seconds)
