"""What an endpoint has shown that it cannot do, so that each turn need not find it out again."""

import json
import time
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Template

from .interface import MIN_ROOM, Connection, Reply, Request
from .presets import Quirk, preset_of

KEPT_SECONDS = 3600  # so that a passing fault, or a server since mended, does not cost its tools for good

_MISSES_ALLOWED = 1
# Far more than any tokenizer packs into a token, so that a whole prompt is never taken for a cut one.
_MOST_CHARACTERS_A_TOKEN = 6
# A parameter that was sent, a word in the objection to it, and what to do about it.
_REMEDIES: tuple[tuple[str, str, Quirk], ...] = (
    ("stream_options", "stream_options", "no_stream_options"),
    ("temperature", "temperature", "no_temperature"),
    ("max_tokens", "max_completion_tokens", "other_limit_name"),
    ("max_completion_tokens", "max_completion_tokens", "other_limit_name"),
    ("tools", "reasoning_effort", "no_reasoning"),
    ("tool_choice", "tool_choice", "no_tool_choice"),
    ("tool_choice", "tool choice", "no_tool_choice"),
)
_LAST_RESORT: dict[str, Quirk] = {"call": "no_call", "json": "no_response_format", "prose": "no_tools"}


class Lessons:
    """Of one connection, for as long as the server runs."""

    def __init__(self, connection: Connection) -> None:
        self.warning = ""  # for the host
        self._connection = connection
        self._context = connection.context
        self._learned: dict[Quirk, float] = {}
        self._misses, self._doubts = Counter[str](), Counter[str]()

    @property
    def quirks(self) -> set[Quirk]:
        known = preset_of(self._connection.preset, self._connection.base_url).quirks
        return {*known, *(quirk for quirk, until in self._learned.items() if until > time.monotonic())}

    @property
    def room(self) -> int:
        return max(self._context - self._connection.max_tokens, MIN_ROOM)

    def learn(self, *quirks: Quirk) -> None:
        self._learned |= dict.fromkeys(quirks, time.monotonic() + KEPT_SECONDS)

    def worked_without(self, request: Request, quirks: Collection[Quirk], *, is_in_doubt: bool) -> None:
        """Only now is it known that they were the trouble. An outage that ended just then looks the same, once."""
        if request.tools:
            self._doubts[request.answer] = self._doubts[request.answer] + 1 if is_in_doubt else 0
        if not is_in_doubt or self._doubts[request.answer] > _MISSES_ALLOWED or not request.tools:
            self.learn(*quirks)

    def shrink(self, context: int) -> None:
        if 0 < context < self._context:
            self._context = context
            self.warning = (
                f"{self._connection.model} has a context of {context:,} tokens, not the {self._connection.context:,}"
                " that is set. Prompts are now made to fit it; set the size to keep them so."
            )

    def study(self, request: Request, reply: Reply) -> str:
        """Learns from a whole reply, and gives any warning that it calls for."""
        is_prose = bool(reply.text) and not (reply.calls or "{" in reply.text)
        was_thinking = reply.cut_at and "<think>" in reply.text
        if request.answer != "prose" and not was_thinking:
            # Some servers drop the tools or the schema without a word.
            self._misses[request.answer] = self._misses[request.answer] + 1 if is_prose else 0
            if self._misses[request.answer] > _MISSES_ALLOWED:
                self.learn(_LAST_RESORT[request.answer])
        sent = sum(len(message.content) for message in request.messages)
        if reply.usage is None or max(reply.usage.prompt, reply.usage.cached) >= sent // _MOST_CHARACTERS_A_TOKEN:
            return ""
        self.warning = (
            f"{self._connection.model} read {reply.usage.prompt:,} tokens of a prompt of about {request.tokens:,},"
            " so its server seems to be cutting prompts short without saying so. Raise the context size on that"
            " server, or lower it here to match."
        )
        return self.warning


def remedy(objection: str, request: Request, body: Collection[str], tried: Collection[Quirk]) -> Quirk | None:
    """What to do without next: the parameter that the endpoint names, or else the tools."""
    remedies: list[Quirk] = [quirk for sent, word, quirk in _REMEDIES if sent in body and word in objection]
    if request.tools:
        remedies.append(_LAST_RESORT[request.answer])
    return next((quirk for quirk in remedies if quirk not in tried), None)


def adapted(request: Request, quirks: Collection[Quirk]) -> Request:
    """The nearest request that an endpoint with these quirks can take."""
    if request.answer == "prose" or not request.tools:
        return replace(request, tools=()) if "no_tools" in quirks else request
    if ("no_call" if request.answer == "call" else "no_response_format") not in quirks:
        return request
    tool, (first, *rest) = request.tools[0], request.messages
    how = _as_json().render(name=tool.name, description=tool.description, schema=json.dumps(tool.parameters))
    messages = [replace(first, content=f"{first.content}\n\n{how.strip()}"), *rest]
    return Request(messages, () if "no_response_format" in quirks else [tool], "json")


@cache
def _as_json() -> Any:
    return Template(files("rulebard.prompts").joinpath("as_json.jinja").read_text(encoding="utf-8"))
