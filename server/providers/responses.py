"""OpenAI's Responses, which its newer models need for tools."""

import json
from typing import Any

from pydantic import BaseModel

from .dialect import Dialect, Reported
from .interface import Call, Usage

_ENDS = ("response.completed", "response.incomplete", "response.failed")
_THOUGHTS = ("response.reasoning_text.delta", "response.reasoning_summary_text.delta")


class _Part(BaseModel):
    type: str = ""
    text: str = ""


class _Item(BaseModel):
    type: str = ""
    name: str = ""
    arguments: str | dict[str, Any] | None = None
    content: list[_Part] | None = None
    summary: list[_Part] | None = None

    @property
    def call(self) -> Call:
        return Call(self.name, json.dumps(self.arguments) if isinstance(self.arguments, dict) else self.arguments or "")


class _Cached(BaseModel):
    cached_tokens: int | None = None


class _Usage(BaseModel):
    input_tokens: int | None = None
    output_tokens: int | None = None
    input_tokens_details: _Cached | None = None


class _Incomplete(BaseModel):
    reason: str | None = None


class _Response(BaseModel):
    status: str | None = None
    output: list[_Item] | None = None
    incomplete_details: _Incomplete | None = None
    usage: _Usage | None = None
    error: Any = None


class _Event(BaseModel):
    type: str = ""
    delta: Any = None
    item: _Item | None = None
    response: _Response | None = None


class Responses(Dialect):
    title, path = "Responses", "/responses"

    def body(self) -> dict[str, Any]:
        request = self.request
        body: dict[str, Any] = {
            "model": self.connection.model,
            "input": [{"type": "message", "role": each.role, "content": each.content} for each in request.messages],
            "max_output_tokens": self.connection.max_tokens,
            "store": False,  # or the provider keeps the players' words
        }
        # A strict schema cannot have optional fields, and the answer is checked here in any case.
        if request.tools and request.answer == "json":
            tool = request.tools[0]
            shape = {"type": "json_schema", "name": tool.name, "schema": tool.parameters, "strict": False}
            body["text"] = {"format": shape}
        elif request.tools:
            body["tools"] = [{"type": "function", **vars(tool), "strict": False} for tool in request.tools]
        return body | self._steering()

    def _read_whole(self, body: object) -> None:
        self._end(_Response.model_validate(body))

    def _read_piece(self, piece: object) -> None:
        event = _Event.model_validate(piece)
        delta = event.delta if isinstance(event.delta, str) else ""
        if event.type == "error":
            raise Reported(piece)
        if event.type == "response.output_text.delta":
            self.text += delta
        elif event.type in _THOUGHTS:
            self.thinking += delta
        elif event.type == "response.output_item.done" and event.item and event.item.type == "function_call":
            self.calls.append(event.item.call)
        elif event.type in _ENDS and event.response:
            self._end(event.response)

    def _end(self, response: _Response) -> None:
        """A stream's last event repeats the whole reply, except on some servers."""
        if (usage := response.usage) and (prompt := usage.input_tokens or 0) > 0:
            cached = (usage.input_tokens_details or _Cached()).cached_tokens or 0
            self.usage = Usage(prompt, max(usage.output_tokens or 0, 0), cached)
        if response.error or response.status == "failed":
            raise Reported(response.error or "the response failed")
        items = response.output or []
        said = [part for item in items if item.type == "message" for part in item.content or ()]
        thought = (part for item in items if item.type == "reasoning" for part in item.content or item.summary or ())
        self.text = self.text or "".join(part.text for part in said if part.type == "output_text")
        self.thinking = self.thinking or "".join(part.text for part in thought)
        self.calls = [item.call for item in items if item.type == "function_call"] or self.calls
        reason = (response.incomplete_details or _Incomplete()).reason
        # llama.cpp calls a reply complete even when it ran into the limit.
        is_full = self.usage is not None and self.usage.reply >= self.connection.max_tokens
        if reason == "content_filter" or any(part.type == "refusal" for part in said):
            self.finish = "content_filter"
        elif reason == "max_output_tokens" or is_full:
            self.finish = "length"
        elif response.status == "completed":
            self.finish = "stop"
