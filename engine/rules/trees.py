"""Skills that grow in trees, which a table plays at a coarser or a finer grain."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from pydantic import Field

from ..formula import Formula
from .base import Count, Definition, Named, Prose, by_id
from .checking import Check


class Grain(Named):
    """One level of every tree. The first is that of the roots."""

    description: Prose = ""
    points: Count = 1  # a new hero's, for each tree that is played at this grain
    worth: Annotated[int, Field(ge=1, le=1000)] = 1  # of one of its ranks, when a tree changes grain


class Trees(Definition):
    grains: Annotated[tuple[Grain, ...], Field(min_length=2, max_length=5)]
    defaulting: Formula = Formula.of("@amount / 2")  # from the highest sibling's rank
    most: Annotated[int, Field(ge=1, le=100)] = 10
    most_at_first: Annotated[int, Field(ge=1, le=100)] = 4
    breadth: Count | None = None  # how many skills a tree can have at the finest grain, variants apart

    def depth(self, grain: str | None) -> int:
        return next((depth for depth, each in enumerate(self.grains) if each.id == grain), 0)


class Forest:
    """Which skills hang from which. A variant stands beside its skill, and a tree goes by the id of its root."""

    def __init__(self, checks: Sequence[Check]) -> None:
        self._checks: Mapping[str, Check] = by_id(checks)
        linked = {name for each in checks if (up := each.parent or each.variant_of) for name in (each.id, up)}
        self.above = {each.id: self._above(each) for each in checks if each.id in linked}  # the nearest first
        self.root = {name: (self.plain(name), *above)[-1] for name, above in self.above.items()}
        self.skills: dict[str, list[Check]] = {}  # by tree
        for name, root in self.root.items():
            self.skills.setdefault(root, []).append(self._checks[name])

    def plain(self, skill: str) -> str:
        """The skill that it is a variant of, or else itself."""
        other = self._checks[skill].variant_of
        return other if other is not None and other in self._checks else skill

    def depth(self, skill: str) -> int:
        return len(self.above[skill])

    def at(self, tree: str, depth: int) -> list[Check]:
        return [each for each in self.skills[tree] if self.depth(each.id) == depth]

    def deepest(self, tree: str) -> int:
        return max(self.depth(each.id) for each in self.skills[tree])

    def line(self, check: str) -> tuple[str, ...]:
        """All whose modifiers and cards bear on a check: itself, what it is a variant of, and those above it."""
        return tuple(dict.fromkeys((check, self.plain(check), *self.above[check]))) if check in self.above else (check,)

    def _above(self, check: Check) -> tuple[str, ...]:
        found: list[str] = []
        parent = self._checks[self.plain(check.id)].parent
        while parent is not None and parent in self._checks and parent not in found:  # a loop is the audit's to name
            found.append(parent)
            parent = self._checks[parent].parent
        return tuple(found)
