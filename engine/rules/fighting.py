"""How a system's fights run, and the ground that they are fought on."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ..formula import Formula
from .base import ONE, Count, Definition, Id, Named, Prose, Title
from .conflicts import Pooling
from .effects import Effects


class Zone(Named):
    near: Mapping[Id, Annotated[int, Field(ge=1, le=1_000_000)]] = {}  # the distance to each neighbour


class Ground(Definition):
    """Named zones. Those in one zone are within arm's reach of each other."""

    zones: Annotated[tuple[Zone, ...], Field(min_length=1, max_length=12)]
    party: Id
    foes: Id

    def name(self, zone: str) -> str:
        return next(each.name for each in self.zones if each.id == zone)

    def distances(self, start: str) -> dict[str, int]:
        """By the shortest way to every zone that can be reached."""
        ways = [(zone.id, other, far) for zone in self.zones for other, far in zone.near.items()]
        ways += [(other, zone, far) for zone, other, far in ways]
        found = {start: 0}
        for _ in self.zones:
            for here, there, far in ways:
                if here in found and found[here] + far < found.get(there, found[here] + far + 1):
                    found[there] = found[here] + far
        return found

    @model_validator(mode="after")
    def _joined_up(self) -> Self:
        ids = [zone.id for zone in self.zones]
        for name in (self.party, self.foes, *(other for zone in self.zones for other in zone.near)):
            if name not in ids:
                raise ValueError(f"there is no zone “{name}”")
        if len(self.distances(self.party)) < len(ids):
            raise ValueError("every zone needs an id of its own, and a way to the others")
        return self


class Peril(Named):
    """A word for how hard a fight is. Each hero adds their `budget` of foes' worth."""

    budget: Formula


class Backup(Definition):
    """Creatures who join a scene's hostile people, as many as keep the fight within `peril` for the party."""

    creature: Id
    name: Title | None = None
    peril: Id
    text: Prose = ""  # told if any come


class Nerve(Definition):
    """A foe tests its nerve once, on the first turn that `needs` holds. Failing, it flees or gives up."""

    needs: Formula
    check: Id
    against: Formula
    yields: Formula | None = None


class Escape(Definition):
    checks: Annotated[tuple[Id, ...], Field(min_length=1)]  # their best of these
    against: Formula | None = None


class Way(Definition):
    """How the story goes on after a defeat."""

    id: Id
    label: Title
    needs: Formula | None = None
    text: Prose = ""
    effects: Effects = ()
    new_hero: bool = False


class Phase(Named):
    up_to: Count | None = None  # the greatest complexity that it takes. The last takes all the rest


Rhythm = Literal["initiative", "consequences", "phases", "pool"]


class Fighting(Definition):
    rhythm: Rhythm = "initiative"
    rolls: tuple[Id, ...] = ()  # by consequences: the checks to fight with, of which the first is the usual one
    also: tuple[Id, ...] = ()  # further checks that are offered in a fight, and start none
    risk: Id | None = None  # what any of them risks, against a creature that names none
    initiative: Formula | None = None  # without it, a fight starts only in an order that is given
    phases: tuple[Phase, ...] = ()  # by phases: everyone declares, and then acts in the first that takes their deed
    gathering: Title = "Planning"  # the start of such a round
    complexity: Count = 0  # of a deed that states none
    clash: Formula | None = None  # rolled by two of one phase who aim at each other; the higher goes first
    pool: Pooling | None = None
    ground: Ground | None = None
    speed: Id | None = None
    close: Count = 5  # a range up to this is melee
    unit: Title = "ft"
    parting_blow: Formula | None = None  # who draws one by walking away from a foe
    dying: Id | None = None  # a fight is not lost while a hero has this condition
    nerve: Nerve | None = None
    escape: Escape | None = None
    worth: Id | None = None
    crowd: Formula = ONE  # multiplies the worth of @count foes against @heroes
    perils: tuple[Peril, ...] = ()
    award: Effects = ()
    ways: tuple[Way, ...] = ()

    @property
    def can_start(self) -> bool:
        return self.rhythm != "initiative" or self.initiative is not None

    def phase_of(self, complexity: int | None) -> Phase:
        number = self.complexity if complexity is None else complexity
        return next((each for each in self.phases if each.up_to is not None and number <= each.up_to), self.phases[-1])
