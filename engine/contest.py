"""The state of a conflict that is paid for from an action pool."""

from collections.abc import Mapping
from typing import Literal

from .commands import Leaning
from .record import Record
from .rules.conflicts import Form

Step = Literal["opening", "rolls", "party", "foes", "drop", "attack", "answer", "attack_more", "answer_more"]


class Play(Record):
    """An action or a bare check that is declared. Its dice are set aside, and paid for as they are rolled."""

    who: str
    action: str | None = None
    check: str
    stat: str | None = None
    dice: int | None = None  # their whole rank, where no pool pays
    target: str | None = None
    spot: str | None = None
    late: bool = False
    step: Step = "opening"  # in which it was declared
    cleave: bool = True
    by_hand: bool = False
    terms: Mapping[str, str] = {}
    traits: Mapping[str, Leaning] = {}


class Seal(Record):
    """A Drop that nobody else may see until all are down."""

    who: str
    against: str
    attack: bool


class Goal(Record):
    successes: int
    earned: Mapping[str, int]  # by target skill
    doubled: tuple[str, ...] = ()
    intervals: int

    @property
    def total(self) -> int:
        return sum(self.earned.values())

    @property
    def quality(self) -> int:
        """Nothing unless it is met with every skill. Half of any excess is lost."""
        is_met = self.total >= self.successes and all(self.earned.values())
        return self.total - (self.total - self.successes) // 2 if is_met else 0


class Contest(Record):
    """Its fight's `round` counts attempts, exchanges or intervals."""

    form: Form = "turns"
    arena: str
    name: str = ""
    scene: str | None = None  # it ends if the story moves on from there
    written: str | None = None  # the id of that scene's conflict whose stakes it carries
    rivals: tuple[str, ...] = ()  # the other team
    difficulty: int | None = None
    goal: int = 1
    rolls: int = 1
    skills: tuple[str, ...] = ()
    shifted: bool = False  # the players have had their one change of its kind

    step: Step = "opening"
    waiting: tuple[str, ...] = ()  # whose move it is
    done: tuple[str, ...] = ()  # who has had their say in this step
    plays: tuple[Play, ...] = ()
    locked: Mapping[str, tuple[str, ...]] = {}  # tools, and the skills that a solo interval has had
    acted: tuple[str, ...] = ()  # in this exchange
    spent_out: tuple[str, ...] = ()  # whose empty pool is no news: one that they spent themself does not stun
    beaten: tuple[str, ...] = ()  # who was put out, as opposed to giving up

    progress: int = 0
    worn: Mapping[str, int] = {}  # how many earlier attempts used each skill
    beat: int = 1
    momentum: tuple[tuple[str, str], ...] = ()  # who holds it, and against whom
    pressing: tuple[str, ...] = ()  # who has used an ability in place of this beat's attack
    sealed: tuple[Seal, ...] = ()
    goals: Mapping[str, Goal] = {}
