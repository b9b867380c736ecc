"""Everything that changes in play. Immutable, and it survives a trip through JSON."""

from collections.abc import Mapping
from typing import Literal

from .commands import Command, Habit, Scope
from .contest import Contest
from .record import Record
from .rules.ability import Cost
from .rules.base import Happening
from .rules.fighting import Ground, Rhythm
from .rules.invention import Draft, Invention
from .rulings import Ruling

Side = Literal["party", "foe", "neutral"]
QuestionKind = Literal["throw", "reaction", "choice"]


class Item(Record):
    count: int = 1
    equipped: bool = False
    spare: int = 0  # of those equipped, how many are only carried
    drained: int = 0  # the charges that are spent


class Raise(Record):
    """A lasting change to a number or to training, kept so that the sheet can say where it came from."""

    subject: str
    amount: int
    source: str
    pool: str = ""


class Affliction(Record):
    """A condition on someone, good or bad."""

    condition: str
    cause: str
    amount: int = 0
    ends_at: int | None = None
    until: tuple[Happening, ...] = ()
    held_by: str | None = None  # whose concentration keeps it up
    by: str | None = None  # in a fight, its time runs out as their turn starts
    save: tuple[str, int] | None = None  # the check that shakes it off, and what that must meet
    grip: bool = False  # it ends when whoever gave it is down or gone
    since: int = 0
    slot: int | None = None  # the level of the power behind it, if one was
    source: str | None = None  # of any damage that it deals
    upheld: str | None = None  # the name under which its giver keeps it up


class Upheld(Record):
    """Something that lasts while its maker keeps it up."""

    name: str
    due: tuple[Cost, ...] = ()  # each round
    is_owed: bool = False  # by phases: it has fallen due, and is paid unless it is let go before the round is lined up


class Leave(Record):
    """The table has agreed that someone may use words which they have no access to."""

    words: Mapping[str, str]
    scope: Scope
    why: str = ""


class Focus(Record):
    """What someone concentrates on."""

    name: str
    ends_at: int | None = None


class Toil(Record):
    """The bout of hard work that someone is in, and their day so far. Times are in seconds."""

    spent: int = 0
    rolls: int = 0
    owed: int = 0  # towards the next roll
    last: int = 0  # when it last went on
    today: int = 0  # at any activity
    day_ends: int = 0


class Actor(Record):
    id: str
    name: str
    side: Side
    creature: str | None = None
    ready: str | None = None  # the ready hero whom they were made from
    made: bool = False  # a hero whom a player made
    description: str = ""
    typical: bool = False  # a stand-in that lasts for one command
    level: int = 1
    classes: Mapping[str, int] = {}  # the one that they began in comes first
    people: str | None = None
    earned: int = 0  # levels that milestones have given, and that they have yet to take
    picked: Mapping[str, int] = {}  # how many of each pool of picks or improvements are taken
    raises: tuple[Raise, ...] = ()
    gifted: Mapping[str, int] = {}  # what the storyteller has given them at this level
    keepsakes: tuple[str, ...] = ()  # things that the story gave, which have no rules
    stats: Mapping[str, int] = {}
    choices: Mapping[str, str] = {}
    trained: Mapping[str, int] = {}
    knows: Mapping[str, int] = {}
    locks: Mapping[str, tuple[str, ...]] = {}  # by ability, and kept if that is lost
    priors: Mapping[str, int] = {}  # each ability's successes since their last recovery
    toil: Toil | None = None
    mirrored: Mapping[str, int] = {}
    gear: Mapping[str, Item] = {}
    max: Mapping[str, int] = {}
    tracks: Mapping[str, int] = {}
    resists: tuple[str, ...] = ()
    fears: tuple[str, ...] = ()
    immune: tuple[str, ...] = ()
    conditions: tuple[Affliction, ...] = ()
    focus: Focus | None = None
    upholds: tuple[Upheld, ...] = ()
    leaves: tuple[Leave, ...] = ()
    spent: Mapping[str, int] = {}
    rested: Mapping[str, int] = {}  # when each kind of rest last began
    habits: Mapping[str, Habit] = {}  # whether to use each reaction unasked
    out: Literal["fled", "yielded", "gone"] | None = None  # one who is gone is dropped when the command ends
    passing: bool = False  # brought in by play, and not one of an adventure's people
    follows: str | None = None
    leaves_at: int | None = None
    held_by: str | None = None  # whose concentration keeps a summons here
    spirits: Mapping[str, str] = {}  # the words of each of their own, by its track
    risked: int = 0  # the Spirit points that they have earned since they rested
    spare: Mapping[str, int] = {}  # starting skill points that they have yet to spend, by grain
    refunds: Mapping[str, int] = {}  # by skill tree: the points that they can still spend another way
    in_the_making: bool = False
    hand_run: bool = False  # a creature whose turns code does not play

    def sum_of(self, condition: str) -> int:
        """The strength of a condition whose instances add up."""
        return sum(max(each.amount, 1) for each in self.conditions if each.condition == condition)

    @property
    def is_hero(self) -> bool:
        return self.side == "party" and self.follows is None

    @property
    def is_run_by_code(self) -> bool:
        return not (self.is_hero or self.hand_run)


class Failure(Record):
    """A failed check, which stands until time passes or the odds improve."""

    who: str
    check: str
    aim: str
    place: str
    edge: int
    ends_at: int


class Story(Record):
    adventure: str | None = None
    scene: str | None = None  # None in a place that the storyteller made up
    title: str = ""
    safe: bool = True
    ended: bool = False
    flags: Mapping[str, int] = {}
    clocks: Mapping[str, int] = {}
    visited: tuple[str, ...] = ()
    done: tuple[str, ...] = ()
    failures: tuple[Failure, ...] = ()
    gifted: Mapping[str, Mapping[str, int]] = {}  # what the storyteller has given each hero in this scene
    feat: bool = False  # something has been achieved since experience was last given
    defeat: Literal["fallen", "yielded"] | None = None  # until a way on is taken


class Fight(Record):
    order: tuple[str, ...]
    rhythm: Rhythm = "initiative"
    turn: int = 0
    round: int = 1
    taken: Mapping[str, tuple[str, ...]] = {}  # the actions that each has used since their turn began
    ground: Ground | None = None
    places: Mapping[str, str] = {}
    moved: Mapping[str, int] = {}
    shaken: tuple[str, ...] = ()  # whose nerve has been tested
    gathering: bool = False  # by phases: nobody has acted yet, and `turn` is only who is asked first
    phases: Mapping[str, str] = {}  # and after that, the phase in which each acts
    contest: Contest | None = None  # by a pool

    @property
    def acting(self) -> str | None:
        """Whose turn it is, in a fight that has turns."""
        return None if self.rhythm in ("consequences", "pool") else self.order[self.turn]


class Question(Record):
    """Something that the engine waits for. Answering runs `command` again, with all answers so far."""

    who: str
    kind: QuestionKind
    prompt: str
    options: Mapping[str, str]
    default: str
    command: Command
    answers: tuple[str, ...] = ()
    dice: tuple[int, ...] = ()  # of a throw: the sides of each die, whose faces can be given as the answer
    so_far: tuple[Ruling, ...] = ()  # what led up to it, which is not yet in the state


class Deed(Record):
    command: Command
    title: str  # for its refusal


class Declaration(Record):
    """What someone means to do when their moment comes. Nothing is paid before then."""

    who: str
    deeds: tuple[Deed, ...] = ()
    whole_turn: bool = False  # their turn ends with it, whatever is left of it
    is_early: bool = False  # by phases: made while a round was under way, so it may be for the next


class State(Record):
    actors: Mapping[str, Actor] = {}
    clock: int = 0  # seconds since the midnight before the first day
    story: Story = Story()
    conflicts: tuple[Fight, ...] = ()
    pending: tuple[Question, ...] = ()
    declared: tuple[Declaration, ...] = ()
    benched: Mapping[str, Actor] = {}  # heroes whom nobody plays for now
    heirs: Mapping[str, str] = {}  # who is played now, by the hero that a player began with
    grains: Mapping[str, str] = {}  # by skill tree, where the table has chosen one
    motto: str = ""  # the words of the party's Spirit
    by_milestones: bool = False  # experience buys no level
    inventions: tuple[Invention, ...] = ()  # the table's overlay on its world
    drafts: Mapping[str, Draft] = {}  # by hero
    rolls: Mapping[str, int] = {}  # how often each has rolled for each purpose
