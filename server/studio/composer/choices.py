"""What the composer asks. Everything has a default."""

from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, Field, model_validator

from ....engine.record import Record
from ...play.errors import MAX_NAME, tidy

MAX_STATS, MAX_TRACKS, MAX_SIZE, LEAST_HEALTH = 8, 6, 100, 4
MAX_TITLE, MAX_PREMISE, MAX_WHEN = 120, 2000, 300

Roll = Literal["d20", "2d6", "pool", "d12", "successes", "3d6", "under", "percentile"]
Refill = Literal["fight", "rest", "sleep", "never"]
REFILLS: tuple[Refill, ...] = get_args(Refill)  # each also comes with those after it, but the last


def _prose(text: str) -> str:
    return tidy(text, "text", len(text))


def _line(text: str) -> str:
    return " ".join(_prose(text).split())


def _name(text: str) -> str:
    if not _line(text):
        raise ValueError("give it a name")
    return _line(text)


Name = Annotated[str, Field(max_length=MAX_NAME), AfterValidator(_name)]
NameOrNone = Annotated[str, Field(max_length=MAX_NAME), AfterValidator(_line)]


class StatChoice(Record):
    name: Name
    when: Annotated[str, Field(max_length=MAX_WHEN), AfterValidator(_line)] = Field(
        default="", description="What it is rolled for. If empty, it is written from the name."
    )


class HealthChoice(Record):
    name: Name = "Health"
    size: Annotated[int, Field(ge=LEAST_HEALTH, le=MAX_SIZE)] = 12


class TrackChoice(Record):
    name: Name
    size: Annotated[int, Field(ge=1, le=MAX_SIZE)] = 6
    kind: Literal["spent", "marked"] = Field(default="spent", description="It starts full, or it starts empty.")
    refill: Refill = Field(default="sleep", description="The least that refills a spent one, or clears a marked one.")


class Choices(Record):
    name: Annotated[str, Field(max_length=MAX_TITLE), AfterValidator(_name)] = "My world"
    premise: Annotated[str, Field(max_length=MAX_PREMISE), AfterValidator(_prose)] = ""
    roll: Roll = "d20"
    stats: Annotated[tuple[StatChoice, ...], Field(min_length=1, max_length=MAX_STATS)] = tuple(
        StatChoice(name=name) for name in ("Might", "Agility", "Wits", "Heart")
    )
    health: HealthChoice = HealthChoice()
    tracks: Annotated[tuple[TrackChoice, ...], Field(max_length=MAX_TRACKS)] = ()
    powers: Name = Field(default="Powers", description="What they are called.")
    power: NameOrNone = Field(default="", description="What one is called. If empty, `powers` without its plural.")
    pays: NameOrNone = Field(default="", description="The name of a track, or of health. If empty, powers have uses.")
    loose: bool = Field(default=False, description="Whether a hero can improvise a power that is not theirs.")
    fights: Literal["initiative", "consequences", "pool"] = "initiative"

    @property
    def paying(self) -> TrackChoice | HealthChoice | None:
        return next(
            (each for each in (*self.tracks, self.health) if each.name.casefold() == self.pays.casefold()), None
        )

    @model_validator(mode="after")
    def _pays_from_a_track(self) -> Self:
        if self.pays and self.paying is None:
            raise ValueError(f"powers are paid from “{self.pays}”, which is not one of the tracks")
        return self
