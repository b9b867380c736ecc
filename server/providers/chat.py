"""OpenAI's Chat Completions, as the many servers that copy it speak it."""

import json
from functools import cached_property
from typing import Any

from pydantic import BaseModel

from .dialect import Dialect, Reported
from .interface import Call, Usage
from .presets import preset_of


class _Function(BaseModel):
    name: str | None = None
    arguments: str | dict[str, Any] | None = None


class _ToolCall(BaseModel):
    index: int | None = None
    id: str | None = None
    function: _Function | None = None


class _Part(BaseModel):
    type: str = "text"
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning: Any = None
    reasoning_content: Any = None
    tool_calls: list[_ToolCall] | None = None


class _Choice(BaseModel):
    message: _Message | None = None
    delta: _Message | None = None
    finish_reason: str | None = None
    error: Any = None


class _Cached(BaseModel):
    cached_tokens: int | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None
    prompt_tokens_details: _Cached | None = None


class _Body(BaseModel):
    """A whole reply, or one chunk of a stream."""

    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: Any = None


class ChatCompletions(Dialect):
    title, path = "Chat Completions", "/chat/completions"

    def body(self) -> dict[str, Any]:
        connection, request = self.connection, self.request
        limit = preset_of(connection.preset, connection.base_url).limit_name
        if "other_limit_name" in self.quirks:
            limit = "max_completion_tokens" if limit == "max_tokens" else "max_tokens"
        body: dict[str, Any] = {
            "model": connection.model,
            "messages": [{"role": message.role, "content": message.content} for message in request.messages],
            limit: connection.max_tokens,
        }
        if request.tools and request.answer == "json":
            schema = {"name": request.tools[0].name, "schema": request.tools[0].parameters}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        elif request.tools:
            body["tools"] = [{"type": "function", "function": vars(tool)} for tool in request.tools]
            body |= {"reasoning_effort": "none"} if "no_reasoning" in self.quirks else {}
        if self.streams and "no_stream_options" not in self.quirks:
            body["stream_options"] = {"include_usage": True}
        return body | self._steering()

    def _read_whole(self, body: object) -> None:
        self._read(body, whole=True)

    def _read_piece(self, piece: object) -> None:
        self._read(piece, whole=False)

    def _read(self, body: object, *, whole: bool) -> None:
        parsed = _Body.model_validate(body)
        if (usage := parsed.usage) and (prompt := usage.prompt_tokens or 0) > 0:
            # Some count thinking in the total alone.
            reply = max(usage.completion_tokens or 0, (usage.total_tokens or 0) - prompt, 0)
            self.usage = Usage(prompt, reply, (usage.prompt_tokens_details or _Cached()).cached_tokens or 0)
        choice = parsed.choices[0] if parsed.choices else _Choice()
        part = choice.message or choice.delta or _Message()
        if error := parsed.error or choice.error:
            raise Reported(error)
        self.finish = "content_filter" if part.refusal else self.finish or choice.finish_reason or None
        content = [_Part(text=part.content)] if isinstance(part.content, str) else part.content or []
        self.text += "".join(each.text for each in content if each.type == "text")
        thought = part.reasoning_content or part.reasoning
        self.thinking += thought if isinstance(thought, str) else ""
        for piece in part.tool_calls or ():
            function = piece.function or _Function()
            place = len(self.calls) if whole else self._place_of(piece, function)
            if place == len(self.calls):
                self.calls.append(Call("", ""))
            arguments = json.dumps(function.arguments) if isinstance(function.arguments, dict) else function.arguments
            before = self.calls[place]
            self.calls[place] = Call(function.name or before.name, before.arguments + (arguments or ""))

    @cached_property
    def _places(self) -> dict[int | str, int]:
        return {}

    def _place_of(self, piece: _ToolCall, function: _Function) -> int:
        """Which call a piece belongs to: by its index, else its id, else the latest."""
        keys = [key for key in (piece.index, piece.id or None) if key is not None]
        # Some servers give every call the index 0, and some give none an index or an id.
        begins = function.name and (piece.id not in self._places if piece.id else not keys)
        if begins or not self.calls:
            place = len(self.calls)
        else:
            place = self._places.get(keys[0], len(self.calls)) if keys else len(self.calls) - 1
        self._places.update(dict.fromkeys(keys, place))
        return place
