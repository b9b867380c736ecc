"""From a wish to the terms of a new primitive. Code checks them, and the host has the last word."""

from typing import Any, get_args

from pydantic import ValidationError

from ...engine import World
from ...engine.growth.proposing import MAX_RULE, Change, Proposal, palette_of
from ..providers import Provider, Tool
from .calls import BadCall, choice, fill_in, parameters
from .prompts import render


async def ask_model(provider: Provider, world: World, proposal: Proposal) -> Proposal:
    """A price or a family that the player has set stands. Raises `BadCall` or `ProviderError` after a second try."""
    palette = palette_of(world)
    lists = {"family": palette.families, "number": palette.numbers, "change": get_args(Change)}
    lists |= {"access": palette.words, "resists": palette.natures}
    properties: dict[str, Any] = {
        "rule": {"type": "string", "maxLength": MAX_RULE, "description": render("proposer", "rule")},
        **{key: choice(words, render("proposer", key)) for key, words in lists.items() if words},
        **{key: {"type": "integer", "description": render("proposer", key)} for key in ("amount", "price")},
    }
    tool = Tool("fill_form", render("proposer", "tool"), parameters(properties, "rule"))
    examples = {each.group: each for each in world.abilities if each.group and each.price}

    def read(found: dict[str, Any]) -> Proposal:
        own = proposal.model_dump(include={"name", "family", "price", "purchases"}, exclude_defaults=True)
        try:
            return Proposal.model_validate(found | own)
        except ValidationError as error:
            raise BadCall(f"its {error.errors()[0]['loc'][0]} was out of bounds") from None

    return await fill_in(provider, tool, "proposer", read, world=world, examples=examples, proposal=proposal)
