"""What the table-talk GM can look up or propose. A query holds ids and words, and never a number."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from ....engine.record import Record
from ...actions import Word

MAX_QUESTION = 500

Look = Literal[
    "options", "sheet", "why", "number", "odds", "rule", "history",
    "learn", "mend", "give", "raise", "undo",
    "encounter", "people", "complications", "ruling",
]  # fmt: skip
IDEAS: tuple[Look, ...] = ("people", "complications", "ruling")
FOR_THE_GM: tuple[Look, ...] = ("encounter", *IDEAS)
MENDINGS = {"little": 0.25, "half": 0.5, "all": 1.0}  # of a track's maximum


class Query(Record):
    look: Look
    about: Annotated[str, Field(max_length=MAX_QUESTION, description="Names, a rule's key, or a chip's id.")] = ""
    word: Annotated[Word, Field(description="A difficulty; how hard a fight is; or little, half or all.")] = ""
    who: Annotated[Word, Field(description="For the GM: the hero whom it is about.")] = ""


def looks_of(*, gm: bool) -> list[Look]:
    return [look for look in get_args(Look) if gm or look not in FOR_THE_GM]
