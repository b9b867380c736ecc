"""Counting every call to a model against the day's caps, and keeping it for the inspector."""

import asyncio
import json
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Annotated, Any

from pydantic import BaseModel, Field

from .. import metrics
from ..providers import Connection, ProviderError, Request
from ..providers.caller import Outcome
from ..providers.interface import tokens_in
from ..providers.presets import place_of
from ..settings import MAX_CAP, MAX_DEADLINE
from ..store import Store, StoreError
from ..store.calls import CallRow, UseRow
from .connections import BLANK_IS_NONE

JOINING = -1  # the seat that all who hold an invite share, until they have one of their own
KEPT_CHARACTERS = 100_000  # of one prompt, or of one reply's thinking
_MOST_TOKENS = 2_000_000  # a count above this is an endpoint's mistake
_SHORTEST_KEY = 8  # a shorter one is a local server's stand-in, and may well be an ordinary word

log = logging.getLogger(__name__)
_Cap = Annotated[int, Field(ge=0, le=MAX_CAP, description="Tokens a day; 0 for no cap.")]
_Seconds = Annotated[float, Field(gt=0, le=MAX_DEADLINE)]


@dataclass(frozen=True)
class Charge:
    """For whom a model is called. The calls of one turn share one, and so one deadline."""

    table_id: str | None = None
    seat: int | None = None
    turn: int | None = None
    began: float = field(default_factory=time.monotonic)


class Limits(BaseModel, extra="forbid"):
    seat_tokens: _Cap = 1_000_000
    table_tokens: _Cap = 3_000_000
    turn_deadline: Annotated[_Seconds | None, BLANK_IS_NONE] = None  # with none, it depends on the endpoint

    def reached(self, seat_used: int, table_used: int) -> str:
        """Which cap is used up, in words."""
        for whose, used, cap in (("table", table_used, self.table_tokens), ("seat", seat_used, self.seat_tokens)):
            if 0 < cap <= used:
                return f"this {whose} has used its {cap:,} tokens for today, which ends at midnight UTC"
        return ""


class OverCap(ProviderError):
    """No request was sent."""


@dataclass(frozen=True)
class Metered:
    """The meter for one role in one turn."""

    store: Store
    limits: Limits
    connection: Connection
    role: str
    charge: Charge

    async def begin(self, request: Request) -> Callable[[Outcome], Awaitable[None]]:
        charge = self.charge
        share = KEPT_CHARACTERS if _size(request) <= KEPT_CHARACTERS else KEPT_CHARACTERS // len(request.messages)
        messages = [{"role": each.role, "content": _clipped(each.content, share)} for each in request.messages]
        call = CallRow(
            table_id=charge.table_id,
            seat=charge.seat,
            turn=charge.turn,
            at=time.time(),
            role=self.role,
            model=self.connection.model,
            place=place_of(self.connection),
            prompt_tokens=request.tokens,
            request=self._kept(messages=messages, tools=list(map(vars, request.tools)), answer=request.answer),
        )
        try:
            await asyncio.to_thread(self.store.calls.begin, call, partial(self._allow, call.prompt_tokens))
        except StoreError as error:
            log.warning("A call to a model could not be counted: %s", error)
            raise ProviderError("the call could not be counted, so it was not made") from None
        return partial(self._end, call, time.monotonic())

    def _allow(self, own: int, use: Sequence[UseRow]) -> None:
        """The call that crosses a cap is made. Outside a game only the host can call, and no cap holds."""
        seat_used = sum(row.tokens - own for row in use if row.seat == self.charge.seat)
        reached = self.limits.reached(seat_used, sum(row.tokens for row in use) - own)
        if reached and self.charge.table_id is not None:
            raise OverCap(reached)

    async def _end(self, call: CallRow, began: float, outcome: Outcome) -> None:
        reply, usage = outcome.reply, outcome.reply.usage
        written = tokens_in(reply.thinking + reply.text + "".join(each.name + each.arguments for each in reply.calls))
        ending = "stopped" if outcome.stopped else "cut" if reply.cut_at else "done"
        thinking = _clipped(reply.thinking, KEPT_CHARACTERS)
        changes = {
            "status": "failed" if outcome.error else ending,
            "seconds": round(time.monotonic() - began, 2),
            "prompt_tokens": min(usage.prompt, _MOST_TOKENS) if usage else call.prompt_tokens,
            # Thinking that is never sent still fills the limit.
            "reply_tokens": min(usage.reply, _MOST_TOKENS) if usage else reply.cut_at or written,
            "cached_tokens": min(max(usage.cached, 0), _MOST_TOKENS) if usage else 0,
            "estimated": usage is None,
            "error": outcome.error,
            "warning": outcome.warning,
            "reply": self._kept(
                text=_clipped(reply.text, KEPT_CHARACTERS), thinking=thinking, calls=list(map(asdict, reply.calls))
            ),
        }
        metrics.MODEL_SECONDS.labels(self.role, changes["status"]).observe(time.monotonic() - began)
        for kind in ("prompt", "reply"):
            metrics.MODEL_TOKENS.labels(self.role, kind).inc(max(int(changes[f"{kind}_tokens"]), 0))
        if outcome.warning:
            log.warning("%s", outcome.warning)
        try:
            await asyncio.to_thread(self.store.calls.end, call, changes)
        except StoreError as error:
            log.warning("A model's reply could not be counted: %s", error)

    def _kept(self, **fields: Any) -> str:
        text, key = json.dumps(fields, ensure_ascii=False).encode(errors="replace").decode(), self.connection.api_key
        return text.replace(json.dumps(key)[1:-1], "…") if len(key) >= _SHORTEST_KEY else text


def _size(request: Request) -> int:
    return sum(len(message.content) for message in request.messages)


def _clipped(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    return f"{text[: limit // 2]}\n[{len(text) - limit:,} characters are not kept]\n{text[-(limit // 2) :]}"
