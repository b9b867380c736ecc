"""What a hero learns, invents and improves."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field

from ..record import Record
from ..rules.ability import Ability
from ..rules.base import Count, Title
from ..rules.invention import Draft


class Learn(Record):
    """Learn an ability, or raise its rank. A `story` teacher is the storyteller's, and is held to its limits."""

    do: Literal["learn"] = "learn"
    who: str
    ability: str
    source: Literal["pick", "teacher", "story", "gm"] = "pick"
    pool: str | None = None  # of a pick; the narrowest that takes it, if left out
    teacher: Annotated[str, Field(max_length=120)] = ""
    spirit: str | None = None  # the one that pays first, where they do
    mirrored: bool = False  # take its reverse, as a drawback
    locks: tuple[str, ...] = ()  # any that it calls for and that is left out is asked for
    waived: bool = False  # the host lifts the storyteller's limits or allows an overflow, and no gate


class Invent(Record):
    """Add an ability to the table's world as this hero's own, and learn it. It must have been appraised."""

    do: Literal["invent"] = "invent"
    who: str
    ability: Ability
    pool: str
    waived: bool = False  # the host lets them keep the pick


class KeepDraft(Record):
    """Keep an invention until someone says yes to it. It takes the place of any other that the hero has waiting."""

    do: Literal["keep_draft"] = "keep_draft"
    who: str
    draft: Draft
    notes: tuple[str, ...] = ()  # what its chip says of it


class DropDraft(Record):
    do: Literal["drop_draft"] = "drop_draft"
    who: str
    declined: bool = False  # by the host


class Share(Record):
    """The world's builder opens an invention to every hero, or closes it to those who have yet to learn it."""

    do: Literal["share"] = "share"
    ability: str
    shared: bool = True


class Improve(Record):
    do: Literal["improve"] = "improve"
    who: str
    pool: str
    subject: str


class Advance(Record):
    """Spend Spirit on a stat or a skill."""

    do: Literal["advance"] = "advance"
    who: str
    subject: str
    spirit: str | None = None  # the one that pays first


class Invoke(Record):
    do: Literal["invoke"] = "invoke"
    who: str
    spirit: str


class WriteSpirits(Record):
    do: Literal["spirits"] = "spirits"
    who: str
    words: Mapping[str, Title]  # by track


class Regrain(Record):
    """The table plays these skill trees at other grains."""

    do: Literal["regrain"] = "regrain"
    who: str
    grains: Mapping[str, str]


class Respend(Record):
    """Spend a tree's refund on these ranks, in place of all that they have in it."""

    do: Literal["respend"] = "respend"
    who: str
    tree: str
    ranks: Mapping[str, Count]


class LevelUp(Record):
    do: Literal["level_up"] = "level_up"
    who: str
    hero_class: str | None = None  # their first, if left out
