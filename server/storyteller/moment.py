"""What a storyteller is given to work from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ...engine.sheet.sheet import Sheet
from ...engine.sheet.situation import Situation
from ..views import SceneView, view_scene
from ..views.options import foes_of
from ..views.sheet import friends_of
from .style import Style

HISTORY_STEP = 5  # turns leave a narrator's prompt this many at a time, and are summarised at the same beat


@dataclass(frozen=True)
class Exchange:
    line: str
    narration: str
    number: int = 0  # its turn's


@dataclass(frozen=True)
class Moment:
    situation: Situation
    hero: str
    premise: str = ""
    before: Sequence[Exchange] = ()  # the latest turns, oldest first
    for_party: bool = False  # it is told to several people, so that nobody is “you”
    players: Mapping[str, str] = field(default_factory=dict[str, str])  # their names, by hero
    style: Style = field(default_factory=Style)

    @property
    def sheet(self) -> Sheet:
        return self.situation.sheet(self.hero)

    @cached_property
    def scene(self) -> SceneView:
        return view_scene(self.situation, self.hero, secrets=True)

    @cached_property
    def foes(self) -> list[str]:
        return foes_of(self.situation, self.hero)

    @cached_property
    def friends(self) -> list[str]:
        return friends_of(self.situation, self.hero)

    @property
    def is_free(self) -> bool:
        """Whether the story has no written scenes ahead of it."""
        return self.situation.adventure is None or self.situation.state.story.ended
