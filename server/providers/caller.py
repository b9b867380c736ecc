"""The `Provider` that play is given: the one place that tries a request again, and keeps the deadline."""

import asyncio
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass
from typing import Protocol

from .chat import ChatCompletions
from .dialect import Dialect
from .faults import Fault, OutOfTime
from .interface import Connection, ProviderError, Reply, Request
from .lessons import Lessons, adapted, remedy
from .presets import Quirk, wire_of
from .responses import Responses

MAX_WAIT_SECONDS = 20  # past this, a turn by the built-in storyteller is better than a wait
MAX_REMEDIES = 3


@dataclass(frozen=True)
class Outcome:
    reply: Reply  # as much as came
    error: str = ""
    warning: str = ""
    stopped: bool = False  # by the caller, before its end


class Meter(Protocol):
    async def begin(self, request: Request) -> Callable[[Outcome], Awaitable[None]]:
        """Comes before every request, and gives what to call after it. It refuses one with a `ProviderError`."""
        ...


class Sender(Protocol):
    @property
    def connection(self) -> Connection: ...

    def send(self, dialect: Dialect) -> AsyncGenerator[str]: ...


class Caller:
    def __init__(self, sender: Sender, lessons: Lessons, meter: Meter, seconds: float, began: float | None) -> None:
        """Every call must end within `seconds` of `began`; with no `began`, of its own start."""
        self.name = sender.connection.model
        self._sender, self._lessons, self._meter = sender, lessons, meter
        self._seconds, self._began = seconds, began

    @property
    def room(self) -> int:
        return self._lessons.room

    async def complete(self, request: Request) -> Reply:
        *_, reply = [piece async for piece in self._ask(request, stream=False)]
        assert isinstance(reply, Reply)
        return reply

    def stream(self, request: Request) -> AsyncGenerator[str | Reply]:
        return self._ask(request, stream=True)

    async def aclose(self) -> None:
        """The connection is shared with other turns, and closed by whoever opened it."""

    async def _ask(self, request: Request, *, stream: bool) -> AsyncGenerator[str | Reply]:
        connection, lessons = self._sender.connection, self._lessons
        deadline = (time.monotonic() if self._began is None else self._began) + self._seconds
        remedies: list[Quirk] = []
        may_retry, is_in_doubt = True, False
        while True:
            quirks = lessons.quirks.union(remedies)
            kind = Responses if wire_of(connection) == "responses" else ChatCompletions
            dialect = kind(connection, adapted(request, quirks), quirks, stream=stream)
            try:
                async with aclosing(self._once(dialect, deadline)) as pieces:
                    async for piece in pieces:
                        yield piece
                break
            except Fault as fault:
                lessons.shrink(fault.context or 0)
                if dialect.text:  # it may have been shown
                    raise
                wait = fault.retry_in
                if may_retry and wait is not None and wait <= min(MAX_WAIT_SECONDS, deadline - time.monotonic()):
                    may_retry = False
                    await asyncio.sleep(wait)
                    continue
                if fault.objection is None or len(remedies) == MAX_REMEDIES:
                    raise
                if (quirk := remedy(fault.objection, dialect.request, dialect.body(), quirks)) is None:
                    raise
                remedies.append(quirk)
                is_in_doubt |= fault.may_pass
        lessons.worked_without(request, remedies, is_in_doubt=is_in_doubt)
        yield dialect.reply

    async def _once(self, dialect: Dialect, deadline: float) -> AsyncGenerator[str]:
        late = OutOfTime(f"{self.name} did not finish within the {self._seconds:g} seconds that a turn may take")
        if time.monotonic() >= deadline:
            raise late
        end = await self._meter.begin(dialect.request)
        error, warning, stopped = "", "", True
        try:
            async with aclosing(self._sender.send(dialect)) as pieces:
                while True:
                    try:
                        async with asyncio.timeout(deadline - time.monotonic()):
                            piece = await anext(pieces, None)
                    except TimeoutError:
                        raise late from None
                    if piece is None:
                        break
                    yield piece
            warning, stopped = self._lessons.study(dialect.request, dialect.reply), False
        except ProviderError as failure:
            error, stopped = str(failure), False
            raise
        finally:
            await asyncio.shield(end(Outcome(dialect.reply, error, warning, stopped)))
