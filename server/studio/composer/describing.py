"""Filling in the composer's choices from a description."""

import asyncio
from typing import Any

from pydantic import Field, ValidationError

from ....engine.record import Record
from ....engine.words.plain import capital, listed
from ...play.errors import PlayError, tidy
from ...play.storytellers import Charge, Storytellers
from ...providers import ProviderError
from ...storyteller.calls import BadCall
from ...storyteller.composer import ask_model
from ..documents import Json
from .blocks import block
from .choices import MAX_PREMISE, MAX_TRACKS, REFILLS, Choices
from .reading import read_description

_WORDS = {"roll": "the roll", "power": "the word for a power", "powers": "the word for powers", "pays": "what pays"}


class Described(Record):
    choices: Choices
    guessed: tuple[str, ...] = Field(description="What the description left open, and what was put there.")
    notices: tuple[str, ...] = Field(description="What could not be done as it was asked.")
    by_model: bool


async def describe(storytellers: Storytellers, description: str) -> Described:
    """Nothing is stored. The built-in reading fills in whatever a model does not."""
    if not (text := tidy(description, "description", MAX_PREMISE)):
        raise PlayError("invalid", "empty", "Write a line or two about the game first.")
    reading, answer, notices = await asyncio.to_thread(read_description, text), Json(), list[str]()
    if provider := await storytellers.provider("hob", Charge()):
        try:
            answer = await ask_model(provider, text, block("rolls"), block("fights"), REFILLS)
        except (BadCall, ProviderError) as error:
            notices.append(
                f"The model could not fill in the choices: {str(error).rstrip('.')}. They were read without it."
            )
    said = _usable(reading.said, notices) | _usable(answer, notices)
    choices = _completed(said, notices)
    guessed = tuple(guess for key, guess in _guesses(choices).items() if key not in said)
    return Described(choices=choices, guessed=guessed, notices=(*reading.notes, *notices), by_model=bool(answer))


def _usable(said: Json, notices: list[str]) -> Json:
    """Each choice stands or falls alone. What pays is checked later, against the tracks."""
    kept: Json = {}
    for key, value in said.items():
        try:
            Choices.model_validate({"tracks": [{"name": value}]} if key == "pays" else {key: value})
            kept[key] = value
        except ValidationError as error:
            cause = error.errors()[0]["msg"].removeprefix("Value error, ")
            notices.append(f"{capital(_WORDS.get(key, key))} could not be used: {cause[:1].lower()}{cause[1:]}.")
    return kept


def _completed(said: Json, notices: list[str]) -> Choices:
    subject = said.get("premise", "").partition(".")[0].strip()
    usual: dict[str, Any] = {
        "name": subject if 0 < len(subject) <= 32 else Choices().name,
        "fights": "consequences" if block("rolls")[said.get("roll", "d20")]["clean"] else "initiative",
    }
    choices = Choices.model_validate({**usual, **said, "pays": ""})
    if not (pays := said.get("pays")):
        return choices
    tracks = [track.model_dump() for track in choices.tracks]
    if choices.but(pays=" ".join(pays.split())).paying is None:
        notices += [f"{track['name']} was left out, to make room for {pays}." for track in tracks[MAX_TRACKS - 1 :]]
        tracks = [{"name": pays}, *tracks[: MAX_TRACKS - 1]]
    return Choices.model_validate({**choices.model_dump(), "tracks": tracks, "pays": pays})


def _guesses(choices: Choices) -> dict[str, str]:
    return {
        "name": f"It is called {choices.name}.",
        "roll": f"It rolls {block('rolls')[choices.roll]['label']}.",
        "stats": f"The stats are {listed([stat.name for stat in choices.stats])}.",
        "health": f"{choices.health.name} starts at {choices.health.size}.",
        "powers": f"Powers are just called {choices.powers}.",
        "pays": "No track pays for them, so each has two uses between rests.",
        "loose": "Heroes have only the powers that they have learned.",
        "fights": f"Fights run {block('fights')[choices.fights]['label'].lower()}.",
    }
