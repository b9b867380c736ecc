"""What the models were asked and what it cost: each call for the host, and the day's use for everyone."""

import asyncio
import json
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from ..providers import Call, Message, Tool
from ..store import SeatRow, Store
from ..store.calls import KEPT_CALLS, NO_SEAT, NO_TABLE, CallRow, CallStatus, UseRow, day_of
from .errors import PlayError
from .game import is_host
from .metering import JOINING, Limits
from .storytellers import Storytellers, StorytellerView
from .views import Allowance

PAGE = 50


class CallSummary(BaseModel):
    id: int
    at: datetime
    table_id: str | None
    seat: int | None
    turn: int | None
    role: str
    model: str
    place: str
    status: CallStatus
    seconds: float
    prompt_tokens: int
    reply_tokens: int
    cached_tokens: int
    estimated: bool  # the endpoint gave no count
    error: str
    warning: str


class CallView(CallSummary):
    messages: list[Message]
    tools: list[Tool]
    answer: Literal["prose", "call", "json"]
    text: str = ""
    thinking: str = ""
    calls: list[Call] = []


class SeatUse(BaseModel):
    seat: int | None  # None for what no one seat asked for
    name: str
    tokens: int
    calls: int


class TableUse(BaseModel):
    table_id: str | None  # None for what was asked outside any game
    title: str
    tokens: int
    seats: list[SeatUse]


class DayUse(BaseModel):
    """Since midnight UTC."""

    tokens: int
    calls: int
    limits: Limits
    tables: list[TableUse]


class Inspector:
    def __init__(self, store: Store, storytellers: Storytellers) -> None:
        self._store, self._storytellers = store, storytellers

    async def calls(self, table_id: str | None, before: int | None) -> list[CallSummary]:
        rows = await asyncio.to_thread(self._store.calls.latest, table_id, before, PAGE)
        return [CallSummary.model_validate(_summary(row)) for row in rows]

    async def call(self, number: int) -> CallView:
        row = await asyncio.to_thread(self._store.calls.one, number)
        if row is None:
            raise PlayError("missing", "no_such_call", f"There is no such call. Only the latest {KEPT_CALLS} are kept.")
        return CallView.model_validate(_summary(row) | json.loads(row.request) | json.loads(row.reply))

    async def titles(self) -> dict[str, str]:
        return {table.id: table.title for table, _ in await asyncio.to_thread(self._store.tables)}

    async def today(self) -> DayUse:
        rows = await asyncio.to_thread(self._store.calls.use, day_of(time.time()))
        ids = list(dict.fromkeys(row.table_id for row in rows))
        games = {table.id: (table.title, seats) for table, seats in await asyncio.to_thread(self._store.tables, ids)}
        tables: list[TableUse] = []
        for table_id in ids:
            title, seats = games.get(table_id, ("Outside any game" if table_id == NO_TABLE else "A deleted game", []))
            names = {NO_SEAT: "No one seat", JOINING: "People joining"} | {seat.number: seat.name for seat in seats}
            use = [
                SeatUse(
                    seat=row.seat if row.seat > NO_SEAT else None,
                    name=names.get(row.seat, f"Seat {row.seat}"),
                    tokens=row.tokens,
                    calls=row.calls,
                )
                for row in rows
                if row.table_id == table_id
            ]
            tokens = sum(each.tokens for each in use)
            tables.append(TableUse(table_id=table_id or None, title=title, tokens=tokens, seats=use))
        return DayUse(
            tokens=sum(row.tokens for row in rows),
            calls=sum(row.calls for row in rows),
            limits=await self._storytellers.limits(),
            tables=sorted(tables, key=lambda table: -table.tokens),
        )


class Budget(NamedTuple):
    """Who plays at one table, and what they have used today."""

    tellers: StorytellerView
    limits: Limits
    use: Sequence[UseRow] | None  # None where no model plays

    def allowance(self, seat: SeatRow) -> Allowance | None:
        if self.use is None:
            return None
        own, table = sum(row.tokens for row in self.use if row.seat == seat.number), sum(row.tokens for row in self.use)
        return Allowance(
            seat_used=own,
            seat_cap=self.limits.seat_tokens,
            table_used=table,
            table_cap=self.limits.table_tokens,
            used_up=bool(self.limits.reached(own, table)),
            warnings=tuple(self.tellers.warnings) if is_host(seat) else (),
        )


async def budget_of(store: Store, storytellers: Storytellers, table_id: str) -> Budget:
    view, limits = await storytellers.in_brief()
    has_model = view.model or view.judge.model or view.scribe.model or view.inventor.model or view.counsel.model
    use = await asyncio.to_thread(store.calls.use, day_of(time.time()), table_id) if has_model else None
    return Budget(view, limits, use)


def _summary(row: CallRow) -> dict[str, Any]:
    return {name: getattr(row, name) for name in CallSummary.model_fields} | {"at": datetime.fromtimestamp(row.at, UTC)}
