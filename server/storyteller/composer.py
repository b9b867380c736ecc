"""From a description of a game to the composer's choices. A model only fills in the form; code builds the rules."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..providers import Provider, Tool
from .calls import choice, fill_in, parameters
from .prompts import render


async def ask_model(
    provider: Provider, text: str, rolls: Mapping[str, Any], fights: Mapping[str, Any], refills: Sequence[str]
) -> dict[str, Any]:
    """The choices that fit the form. Raises `BadCall` or `ProviderError` after a second try."""

    def about(key: str, schema: dict[str, Any]) -> dict[str, Any]:
        return {key: {**schema, "description": render("composer", key)}}

    def one_of(key: str, words: Sequence[str]) -> dict[str, Any]:
        return {key: choice(words, render("composer", key))}

    word = {"type": "string"}
    sized = {"name": word, "size": {"type": "integer"}}
    stat = parameters({"name": word, **about("when", word)}, "name", "when")
    track = parameters({**sized, **one_of("kind", ("spent", "marked")), **one_of("refill", refills)}, "name")
    properties = {
        **about("name", word),
        **about("premise", word),
        **one_of("roll", list(rolls)),
        **about("stats", {"type": "array", "items": stat}),
        **about("health", parameters(sized, "name")),
        **about("tracks", {"type": "array", "items": track}),
        **about("powers", word),
        **about("power", word),
        **about("pays", word),
        **about("loose", {"type": "boolean"}),
        **one_of("fights", list(fights)),
    }
    tool = Tool("fill_choices", render("composer", "tool"), parameters(properties, "name", "roll", "stats", "powers"))

    return await fill_in(provider, tool, "composer", dict, text=text, rolls=rolls, fights=fights)
