"""What an appraisal says."""

from typing import Literal

from ..odds import Spread
from ..record import Record


class Weighed(Record):
    """One ability, at the level and slot where the draft comes out strongest."""

    id: str
    name: str
    level: int
    worth: float  # of one use, in typical foes: 1 is as good as taking all of one's health
    measure: Literal["damage", "healing"] | None = None  # what `spread` counts
    spread: Spread | None = None  # on one typical target, with misses counted


class Appraisal(Record):
    id: str
    accepted: bool  # it has no problems, and nothing unweighed
    problems: tuple[str, ...] = ()  # why it is refused
    unweighed: tuple[str, ...] = ()  # what code cannot weigh; with no problems, it waits for the host
    verdict: str
    fixes: tuple[str, ...] = ()  # changes that were each appraised, and have no problems: “3d6”, “level 3”
    setting: str = ""  # where the figures hold: “at level 1, with a 1st-level slot”
    draft: Weighed | None = None
    peers: tuple[Weighed, ...] = ()

    @property
    def waits(self) -> bool:
        """Whether it is the host's to allow."""
        return bool(self.unweighed) and not self.problems
