"""Fills in the prompt templates."""

from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined

from ..providers import Message
from ..providers.interface import tokens_in
from .moment import Exchange, Moment


@cache
def _templates() -> Environment:
    loader = FunctionLoader(lambda name: files("rulebard.prompts").joinpath(name).read_text(encoding="utf-8"))
    return Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def render(role: str, block: str, **values: Any) -> str:
    """One block of a role's template. The values are only ever printed, and never read as a template."""
    return _filled(role, block, values) if values else _fixed(role, block)


@cache
def _fixed(role: str, block: str) -> str:
    return _filled(role, block, {})


def _filled(role: str, block: str, values: dict[str, Any]) -> str:
    template = _templates().get_template(f"{role}.jinja")
    return "".join(template.blocks[block](template.new_context(values))).strip()


def clipped(text: str, tokens: int, *, from_end: bool = False) -> str:
    """As much of its start, or of its end, as takes that many tokens at most."""
    size = len(text)
    while size > 0 and (cost := tokens_in(text)) > tokens:
        size = min(size * max(tokens, 0) // cost, size - 1)
        text = "" if size <= 0 else f"…{text[-size:]}" if from_end else f"{text[:size]}…"
    return text


def recent(moment: Moment, characters: int) -> list[Exchange]:
    """As many of the latest turns as fit, oldest first. The very latest is cut rather than left out."""
    kept: list[Exchange] = []
    for exchange in reversed(moment.before):
        size = len(exchange.line) + len(exchange.narration)
        if size > characters:
            return kept or [Exchange(exchange.line[:300], exchange.narration[-characters:])]
        kept.insert(0, exchange)
        characters -= size
    return kept


def conversation(role: str, between: list[Message], **values: Any) -> list[Message]:
    """What stays the same from turn to turn comes first, so that a provider's cache can hold it."""
    return [
        Message("system", render(role, "system", **values)),
        *between,
        Message("user", render(role, "turn", **values)),
    ]
