"""What a storyteller is given to work from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ...engine.sheet.sheet import Sheet
from ...engine.sheet.situation import Situation
from ..views import SceneView, view_scene


@dataclass(frozen=True)
class Exchange:
    line: str
    narration: str


@dataclass(frozen=True)
class Moment:
    situation: Situation
    hero: str
    premise: str = ""
    before: Sequence[Exchange] = ()  # the latest turns, oldest first

    @property
    def sheet(self) -> Sheet:
        return self.situation.sheet(self.hero)

    @cached_property
    def scene(self) -> SceneView:
        return view_scene(self.situation, self.hero, "storyteller")

    @property
    def is_free(self) -> bool:
        """Whether the story has no written scenes ahead of it."""
        return self.situation.adventure is None or self.situation.state.story.ended
