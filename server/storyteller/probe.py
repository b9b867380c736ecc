"""Tries on a model the two things that play needs of it."""

import time
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from typing import Literal

from pydantic import BaseModel

from ...engine.words.plain import sentence
from ..providers import Message, Provider, ProviderError, Reply, Request, Tool
from .calls import BadCall, choice, only_call, parameters
from .prompts import render
from .prose import Prose


class Probe(BaseModel):
    name: str
    passed: bool
    detail: str
    seconds: float


async def probe(provider: Provider, *, only_narrates: bool) -> list[Probe]:
    """With no answer at all to the first, the second is not tried."""
    probes = [await _timed("Streamed narration", provider, _narrates)]
    if only_narrates or not probes[0].passed:
        return probes
    return [*probes, await _timed("Reading an action", provider, _judges)]


async def _timed(name: str, provider: Provider, trial: Callable[[Provider], Awaitable[str]]) -> Probe:
    start = time.monotonic()
    try:
        passed, detail = True, await trial(provider)
    except (ProviderError, BadCall) as error:
        passed, detail = False, f"Failed: {error}"
    return Probe(name=name, passed=passed, detail=sentence(detail), seconds=round(time.monotonic() - start, 1))


async def _narrates(provider: Provider) -> str:
    async with aclosing(provider.stream(Request([Message("user", render("probe", "narrate"))]))) as pieces:
        async for piece in pieces:
            if isinstance(piece, Reply) and (text := Prose([], []).read(piece.text, ended=True)):
                return f"It wrote: “{text[:160]}”"
    raise BadCall("it wrote nothing")


async def _judges(provider: Provider) -> str:
    action = choice(("none", "open_door", "light_torch"), render("judge", "action"))
    tool = Tool("read_action", render("judge", "tool"), parameters({"action": action}, "action"))

    async def ask(answer: Literal["call", "json"]) -> str:
        reply = await provider.complete(Request([Message("user", render("probe", "judge"))], [tool], answer))
        picked = only_call(reply, tool)[0]["action"]
        if picked != "light_torch":
            raise BadCall(f"it read a plain line wrongly, as {picked}")
        if reply.calls:
            return "It called the tool, and read the line right."
        return "It called no tool, but read the line right in JSON, so it can play."

    try:
        return await ask("call")
    except BadCall as first:
        try:
            return await ask("json")
        except BadCall as second:
            raise BadCall(f"{first}. Asked for JSON instead, {second}") from None
