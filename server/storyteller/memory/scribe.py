"""A model as scribe: it folds the latest turns into the story so far, and notes what they established."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ....engine.rules.system import System
from ...providers import Provider, ProviderError, Request, Tool
from ...providers.interface import tokens_in
from ..calls import BadCall, only_call, parameters
from ..claims import Claims
from ..moment import Exchange
from ..prompts import clipped, conversation, render
from ..prose import without
from .notes import Note, tidied
from .noting import notes_in, notes_schema

MAX_SUMMARY = 1400
_KNOWN = 12


class Minutes(NamedTuple):
    turns: int  # how many of those given it covers, from the first
    notes: list[Note]  # the summary comes first


async def summarise(
    provider: Provider, system: System, so_far: str, turns: Sequence[Exchange], known: Sequence[Note]
) -> Minutes:
    """Of as many turns as fit. Raises `ProviderError` or `BadCall`."""
    summary = {"type": "string", "description": render("scribe", "summary")}
    tool = Tool(
        "write_up", render("scribe", "tool"), parameters({"summary": summary, "notes": notes_schema(6)}, "summary")
    )
    # The scribe is shown nothing that the players may not know, so its summary is fit for them to read.
    known = [note for note in known if not note.secret][:_KNOWN]
    known = known if sum(tokens_in(note.text) for note in known) < provider.room // 6 else known[:3]
    so_far, most = clipped(so_far, provider.room // 5), provider.room // 8
    turns = [
        replace(each, line=clipped(each.line, most // 2), narration=clipped(each.narration, most)) for each in turns
    ]

    def request(count: int, tools: Sequence[Tool]) -> Request:
        messages = conversation("scribe", [], so_far=so_far, turns=turns[:count], known=known, with_tool=bool(tools))
        return Request(messages, tools, "call" if tools else "prose")

    count = next((n for n in range(len(turns), 1, -1) if request(n, [tool]).tokens <= provider.room), 1)
    found: dict[str, Any]
    try:
        found = only_call(await provider.complete(request(count, [tool])), tool)[0]
    except (BadCall, ProviderError) as error:
        if isinstance(error, ProviderError) and error.down:
            raise
        reply = await provider.complete(request(count, []))
        found = {"summary": reply.text.rpartition(".")[0] + "." if reply.cut_at else reply.text}
    text = tidied(without(found["summary"], Claims(system, (), prices=False)), MAX_SUMMARY)
    if not any(letter.isalpha() for letter in text):
        raise BadCall("it wrote no summary that could be used")
    return Minutes(count, [Note("summary", "", text), *notes_in(found.get("notes", ()), system)])
