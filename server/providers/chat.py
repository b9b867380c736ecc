"""Any endpoint that speaks OpenAI's Chat Completions."""

import asyncio
import json
from collections.abc import AsyncGenerator, Generator
from contextlib import contextmanager
from typing import Any, cast
from urllib.parse import urlsplit

import httpx2
import openai
from pydantic import BaseModel, ValidationError

from .interface import OPENAI_URL, Call, Connection, ProviderError, Reply, Request

MAX_REPLY_CHARACTERS = 20_000


class _Function(BaseModel):
    name: str | None = None
    arguments: str | dict[str, Any] | None = None


class _ToolCall(BaseModel):
    index: int | None = None
    id: str | None = None
    function: _Function = _Function()


class _Message(BaseModel):
    content: str | None = None
    tool_calls: list[_ToolCall] | None = None


class _Choice(BaseModel):
    message: _Message | None = None
    delta: _Message | None = None
    finish_reason: str | None = None


class _Body(BaseModel):
    """A whole reply, or one chunk of a stream."""

    choices: list[_Choice] | None = None
    error: Any = None


class _Gathering:
    """Puts a reply together. Endpoints differ in how they say which call a piece belongs to."""

    def __init__(self) -> None:
        self.text = ""
        self.finish: str | None = None
        self.size = 0
        self._calls: dict[int | str, Call] = {}

    def add(self, choice: _Choice, *, whole: bool) -> str:
        part = choice.message or choice.delta or _Message()
        self.finish = choice.finish_reason or self.finish
        self.text += part.content or ""
        self.size += len(part.content or "")
        for position, piece in enumerate(part.tool_calls or ()):
            key = piece.index if piece.index is not None else piece.id or next(reversed(self._calls), 0)
            key = position if whole else key
            arguments = piece.function.arguments or ""
            arguments = arguments if isinstance(arguments, str) else json.dumps(arguments)
            before = self._calls.get(key, Call("", ""))
            self._calls[key] = Call(piece.function.name or before.name, before.arguments + arguments)
            self.size += len(arguments)
        return part.content or ""

    def reply(self, max_tokens: int) -> Reply:
        return Reply(self.text, list(self._calls.values()), max_tokens if self.finish == "length" else None)


class ChatCompletions:
    def __init__(self, connection: Connection, timeout: float) -> None:
        self.name = connection.model
        self.room = connection.context - connection.max_tokens
        self._connection = connection
        self._timeout = timeout
        self._place = urlsplit(connection.base_url).netloc.rpartition("@")[2] or connection.base_url
        # The client insists on a key, and would take one from the environment. Local servers ignore it.
        key = connection.api_key or "none"
        self._client = openai.AsyncOpenAI(
            base_url=connection.base_url, api_key=key, max_retries=1, timeout=httpx2.Timeout(timeout, connect=5)
        )

    async def complete(self, request: Request) -> Reply:
        gathering = _Gathering()
        with self._explained():
            async with asyncio.timeout(self._timeout):
                body = await self._client.post("/chat/completions", body=self._body(request), cast_to=object)
            choice = self._first_choice(body)
        if choice is None:
            raise ProviderError(f"{self._place} sent a reply with no message in it")
        gathering.add(choice, whole=True)
        return gathering.reply(self._connection.max_tokens)

    async def stream(self, request: Request) -> AsyncGenerator[str | Reply]:
        gathering, body = _Gathering(), {**self._body(request), "stream": True}
        with self._explained():
            async with asyncio.timeout(self._timeout):
                chunks = await self._client.post(
                    "/chat/completions", body=body, cast_to=object, stream=True, stream_cls=openai.AsyncStream[object]
                )
            async with chunks:
                while gathering.size <= MAX_REPLY_CHARACTERS:
                    # Keep-alive comments hold the socket open, so the wait is timed here and not there.
                    async with asyncio.timeout(self._timeout):
                        chunk = await anext(chunks, None)
                    if chunk is None:
                        break
                    choice = self._first_choice(chunk)
                    if choice is not None and (text := gathering.add(choice, whole=False)):
                        yield text
        if gathering.size > MAX_REPLY_CHARACTERS:
            raise ProviderError(f"{self.name} went on past {MAX_REPLY_CHARACTERS:,} characters")
        if gathering.finish is None:
            raise ProviderError(f"the reply from {self._place} broke off before its end")
        yield gathering.reply(self._connection.max_tokens)

    async def aclose(self) -> None:
        await self._client.close()

    def _body(self, request: Request) -> dict[str, Any]:
        is_openai = self._connection.base_url.rstrip("/") == OPENAI_URL
        body: dict[str, Any] = {
            "model": self._connection.model,
            "messages": [{"role": message.role, "content": message.content} for message in request.messages],
            "max_completion_tokens" if is_openai else "max_tokens": self._connection.max_tokens,
        }
        if request.answer == "json":
            tool = request.tools[0]
            schema = {"name": tool.name, "schema": tool.parameters}
            return {**body, "response_format": {"type": "json_schema", "json_schema": schema}}
        if request.tools:
            body["tools"] = [{"type": "function", "function": vars(tool)} for tool in request.tools]
        if request.answer == "call":
            # Some servers ignore a choice by name. OpenAI's reasoning models refuse a temperature.
            body |= {"tool_choice": "required"} if is_openai else {"tool_choice": "required", "temperature": 0}
        return body

    def _first_choice(self, body: object) -> _Choice | None:
        parsed = _Body.model_validate(body)
        if parsed.error:
            raise ProviderError(f"{self._place} reported an error: {self._detail(parsed.error)}")
        return parsed.choices[0] if parsed.choices else None

    @contextmanager
    def _explained(self) -> Generator[None]:
        try:
            yield
        except (TimeoutError, openai.APITimeoutError, httpx2.TimeoutException):
            raise ProviderError(f"{self._place} did not answer within {self._timeout:g} seconds") from None
        except openai.APIStatusError as error:
            raise self._refusal(error) from None
        except (openai.APIConnectionError, httpx2.TransportError):
            raise ProviderError(f"could not reach {self._place}, or lost the connection to it") from None
        except openai.APIError as error:
            raise ProviderError(f"{self._place} reported an error: {self._detail(error.message)}") from None
        except (ValidationError, json.JSONDecodeError, UnicodeError):
            raise ProviderError(f"{self._place} did not answer as a Chat Completions endpoint does") from None

    def _refusal(self, error: openai.APIStatusError) -> ProviderError:
        status = error.status_code
        cause = {
            401: "did not accept the API key",
            402: "says that there is no credit left",
            403: "does not allow this key to use the model",
            404: f"has no model “{self.name}” at that address",
            429: "says that a rate limit or quota is used up",
        }.get(status, "refused the request" if status < 500 else "failed")
        detail = self._detail(error.body)
        message = f"{self._place} {cause} (HTTP {status}{f': {detail}' if detail else ''})"
        # A server that cannot do tools says so with one of these.
        return ProviderError(message, down=status not in (400, 422, 500))

    def _detail(self, error: object) -> str:
        said = cast("dict[str, object]", error).get("message", "") if isinstance(error, dict) else error
        text = " ".join(str(said or "").split())
        key = self._connection.api_key
        return (text.replace(key, "…") if key else text)[:240]
