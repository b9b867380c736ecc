"""One request to an endpoint, over HTTP, with each way of failing put into words. Nothing is tried twice here."""

import asyncio
import json
from collections.abc import AsyncGenerator, Generator
from contextlib import contextmanager
from typing import Any, cast

import httpx2
import openai
from pydantic import ValidationError

from .dialect import Dialect, Reported
from .faults import Fault
from .interface import Connection
from .presets import is_on_this_machine, place_of

MAX_REPLY_CHARACTERS = 20_000
PAUSE_SECONDS = 0.5

_TOO_LONG = ("exceed_context_size", "context_length_exceeded", "context length", "context size", "prompt is too long")
_REFUSALS = {
    401: "did not accept the API key",
    402: "says that there is no credit left",
    403: "does not allow this key to use the model",
    429: "says that a rate limit or quota is used up",
}


class Endpoint:
    def __init__(self, connection: Connection, timeout: float) -> None:
        self.connection = connection
        self._timeout = timeout
        self._place = place_of(connection)
        self._client = openai.AsyncOpenAI(
            base_url=connection.base_url,
            # The client insists on a key, and would take one from the environment. Local servers ignore it.
            api_key=connection.api_key or "none",
            max_retries=0,  # its own retries would go uncounted
            timeout=httpx2.Timeout(timeout, connect=5),
            # A proxy that the environment names cannot reach this machine's own ports.
            http_client=openai.DefaultAsyncHttpxClient(trust_env=not is_on_this_machine(connection)),
        )

    async def send(self, dialect: Dialect) -> AsyncGenerator[str]:
        """Reads the reply into `dialect`, giving a stream's text as it comes. Raises `Fault`."""
        with self._explained(dialect):
            if not dialect.streams:
                async with asyncio.timeout(self._timeout):
                    dialect.read(await self._client.post(dialect.path, body=dialect.body(), cast_to=object))
            else:
                async with asyncio.timeout(self._timeout):
                    pieces = await self._client.post(
                        dialect.path,
                        body=dialect.body(),
                        cast_to=object,
                        stream=True,
                        stream_cls=openai.AsyncStream[object],
                    )
                async with pieces:
                    while (piece := await self._next(pieces)) is not None:
                        given = len(dialect.text)
                        dialect.read(piece)
                        self._check_size(dialect)
                        if text := dialect.text[given:]:
                            yield text
        self._check_size(dialect)
        self._check_end(dialect)

    async def aclose(self) -> None:
        await self._client.close()

    async def _next(self, pieces: openai.AsyncStream[object]) -> object:
        # Keep-alive comments hold the socket open, so the wait is timed here and not there.
        async with asyncio.timeout(self._timeout):
            return await anext(pieces, None)

    def _check_size(self, dialect: Dialect) -> None:
        if len(dialect.text) + sum(len(call.arguments) + 20 for call in dialect.calls) > MAX_REPLY_CHARACTERS:
            raise Fault(f"{self.connection.model} went on past {MAX_REPLY_CHARACTERS:,} characters")

    def _check_end(self, dialect: Dialect) -> None:
        if dialect.finish == "content_filter":
            raise Fault(f"{self._place} declined to answer, by its rules on content")
        if dialect.finish is None and not (dialect.streams or dialect.text or dialect.calls):
            raise Fault(f"{self._place} sent a reply with no message in it")
        if dialect.finish in (None, "error"):
            raise Fault(f"the reply from {self._place} broke off before its end")

    @contextmanager
    def _explained(self, dialect: Dialect) -> Generator[None]:
        place = self._place
        try:
            yield
        except (TimeoutError, openai.APITimeoutError, httpx2.TimeoutException):
            raise Fault(f"{place} did not answer within {self._timeout:g} seconds", retry_in=0) from None
        except openai.APIStatusError as error:
            raise self._refusal(error) from None
        except (openai.APIConnectionError, httpx2.RequestError):
            raise Fault(f"could not reach {place}, or lost the connection to it", retry_in=PAUSE_SECONDS) from None
        except (openai.APIError, Reported) as error:
            said = error.error if isinstance(error, Reported) else error.body or error.message
            raise Fault(f"{place} reported an error: {self._detail(said)}") from None
        except (ValidationError, json.JSONDecodeError, UnicodeError, RecursionError):
            raise Fault(f"{place} did not answer as a {dialect.title} endpoint does") from None

    def _refusal(self, error: openai.APIStatusError) -> Fault:
        status, headers, words = error.status_code, error.response.headers, str(error.body).casefold()
        detail = self._detail(error.body)
        said = f"(HTTP {status}{f': {detail}' if detail else ''})"
        if status == 413 or (status in (400, 422, 500) and any(sign in words for sign in _TOO_LONG)):
            size = _fields(error.body).get("n_ctx")
            message = f"the prompt is too long for {self.connection.model} {said}; set its real context size"
            return Fault(message, context=size if isinstance(size, int) else None)
        if "insufficient_quota" in words:  # it comes as a 429, but no wait ends it
            return Fault(f"{self._place} {_REFUSALS[402]} {said}")
        causes = {**_REFUSALS, 404: f"has no model “{self.connection.model}” at that address"}
        passing = (status in (408, 409, 429) or status >= 500) and headers.get("x-should-retry") != "false"
        # OpenRouter answers 404 when none of a model's hosts can do tools.
        objects = status in (400, 422, 500, 501) or (status == 404 and "tool" in words)
        return Fault(
            f"{self._place} {causes.get(status, 'refused the request' if status < 500 else 'failed')} {said}",
            retry_in=_seconds(headers.get("retry-after", "")) if passing else None,
            objection=words if objects else None,
            may_pass=passing and "tool" not in words,
        )

    def _detail(self, error: object) -> str:
        fields = _fields(error)
        said = (fields.get("message") or fields.get("detail")) if fields else error
        text, key = " ".join(str(said or "").split()), self.connection.api_key
        return (text.replace(key, "…") if key else text)[:240].encode(errors="replace").decode()


def _fields(error: object) -> dict[str, Any]:
    """Gemini wraps its error in a list, and then in an object."""
    if isinstance(error, list):
        return _fields(next(iter(cast("list[object]", error)), None))
    fields = cast("dict[str, Any]", error) if isinstance(error, dict) else {}
    return _fields(fields.get("error")) or fields if fields else {}


def _seconds(retry_after: str) -> float:
    try:
        return max(PAUSE_SECONDS, float(retry_after))
    except ValueError:
        return PAUSE_SECONDS
