"""What a world hands its storyteller: lore to tell from, and the words by which the story may touch a hero."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from .base import Count, Definition, Duration, Id, Named, Prose, Title
from .effects import Effects


class Lore(Named):
    """It reaches the narrator when a line names it or one of its `keys`, or comes near it in meaning."""

    text: Annotated[Prose, Field(min_length=1)]
    keys: tuple[Title, ...] = ()
    always: bool = False  # it is in every prompt
    secret: bool = False  # the heroes have yet to find it out
    adventure: Id | None = None  # it holds in that one alone


class Severity(Named):
    when: Prose = ""
    effects: Annotated[Effects, Field(min_length=1)]


class Telling(Definition):
    harms: tuple[Severity, ...] = ()
    conditions: Mapping[Id, Duration] = Field(default={})  # those that the story may give, and how long each lasts
    per_scene: Count = 2  # harms and conditions on one hero, before the host's word is needed
    spans: Mapping[Id, Duration] = Field(
        default={"minutes": "10 minutes", "an_hour": "1 hour", "hours": "4 hours", "a_day": "1 day"}
    )
    folk: Id | None = None  # the creature whose numbers someone has who is brought in
