"""Beliefs that a player writes, whose points are added to rolls that risk them, and are spent to grow."""

from typing import Annotated

from pydantic import Field

from ..formula import Formula
from .base import Count, Definition, Id, Title


class Spirits(Definition):
    """Each is a track. Every hero has their own points in the shared one, and the party has its words."""

    name: Title = "Spirit"
    own: Annotated[tuple[Id, ...], Field(min_length=1, max_length=8)]
    shared: Id | None = None
    motto: Title | None = None  # the shared one's words, until the party writes others
    points: Count = 0  # a new hero's, to share among their own
    condition: Id  # invoking one gives it, with its points as the amount
    earns: Count = 0  # so many invocations earn a point each, between two rests
    per: Id | None = None  # that rest, if not any
    skill_cost: Formula = Formula.of("max(@amount, 1)")  # `@amount` is what it is now
    stat_cost: Formula = Formula.of("@amount")
    stat_step: Annotated[int, Field(ge=1, le=100)] = 1
    most_cost: Count | None = None  # of one advance

    @property
    def tracks(self) -> tuple[str, ...]:
        return (*self.own, *filter(None, [self.shared]))
