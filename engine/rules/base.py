"""What all definitions share."""

import re
from collections.abc import Iterable
from typing import Annotated, Literal, Protocol, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints
from pydantic.alias_generators import to_camel

from ..formula import Formula


class Definition(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True
    )


ID_PATTERN = r"^[a-z][a-z0-9_]*$"
Id = Annotated[str, StringConstraints(pattern=ID_PATTERN, max_length=64)]
Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=120)]
Prose = Annotated[str, StringConstraints(strip_whitespace=True, max_length=4000)]
Count = Annotated[int, Field(ge=0, le=1_000_000)]
Score = Annotated[int, Field(ge=-1_000_000, le=1_000_000)]

Outcome = Literal["fumble", "failure", "partial", "success", "critical"]
PASSED: frozenset[Outcome] = frozenset({"partial", "success", "critical"})

Happening = Literal[
    "use", "check", "save", "attack", "attacked", "damaged", "healed",
    "filled", "emptied", "gained", "lost", "rest", "enter", "dawn", "turn_start", "turn_end", "fight_end",
    "hit", "struck", "shrugged", "level",
]  # fmt: skip

ZERO = Formula.of("0")
ONE = Formula.of("1")

HOUR = 3600
DAY = 24 * HOUR
_SECONDS = {"second": 1, "minute": 60, "hour": HOUR, "day": DAY}
_DURATION = re.compile(r"([0-9]{1,4}) ?(round|second|minute|hour|day)s?")


def _tidy_duration(text: str) -> str:
    match = _DURATION.fullmatch(text.strip().lower())
    if match is None:
        raise ValueError("a duration is a number of rounds, seconds, minutes, hours or days, as in “8 hours”")
    count = int(match[1])
    return f"{count} {match[2]}{'' if count == 1 else 's'}"


Duration = Annotated[str, AfterValidator(_tidy_duration)]


def seconds(duration: str, round_seconds: int) -> int:
    count, unit = duration.split()
    return int(count) * _SECONDS.get(unit.removesuffix("s"), round_seconds)


class Named(Definition):
    id: Id
    name: Title


class Nature(Definition):
    """How damage meets someone. An entry is a type, a source, or both: “nonmagical slashing”."""

    resists: tuple[str, ...] = ()
    fears: tuple[str, ...] = ()
    immune: tuple[str, ...] = ()


class _HasId(Protocol):
    @property
    def id(self) -> str: ...


_T = TypeVar("_T", bound=_HasId)


def by_id(definitions: Iterable[_T]) -> dict[str, _T]:
    return {definition.id: definition for definition in definitions}
