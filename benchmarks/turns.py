"""Whole turns, from the API's request to the finished turn, with SQLite on disk."""

import asyncio
import sqlite3
import statistics
import tempfile
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, closing
from itertools import count, pairwise, takewhile
from pathlib import Path
from typing import Any

import httpx2
import openai
from fastapi import FastAPI
from measuring import LINE, Row, mock_model, spelt

from rulebard.server.app import create_app
from rulebard.server.house import House
from rulebard.server.settings import Settings

TURNS, WARM_UP = 100, 10
PARTY, ROUNDS, JUDGE_SECONDS = 5, 20, 0.3
YOUNG, OLD, SAMPLES = 100, 10_000, 60
_posts = count()


@asynccontextmanager
async def a_table(model_url: str | None) -> AsyncGenerator[tuple[httpx2.AsyncClient, str]]:
    """The host's client and a new game's path, with SQLite on disk."""
    with tempfile.TemporaryDirectory() as home:
        model = {"model": "mock" if model_url else None, "openai_base_url": model_url, "openai_api_key": None}
        house = House(Settings(home=Path(home), database_url=None, requests_per_minute=0, **model))
        transport, headers = httpx2.ASGITransport(create_app(house)), {"Authorization": f"Bearer {house.host_token}"}
        async with httpx2.AsyncClient(transport=transport, base_url="http://bench/api", headers=headers) as api:
            await api.patch("/storyteller/limits", json={"seat_tokens": 0, "table_tokens": 0})  # no caps
            table = (await api.post("/tables", json={"world": "classic-d20", "hero": "wizard"})).json()["id"]
            yield api, f"/tables/{table}"
        await house.close()


async def play(api: httpx2.AsyncClient, table: str) -> None:
    turn = (await api.post(f"{table}/turns", json={"text": LINE.format(next(_posts))})).json()
    assert (turn["rulings"][0]["title"], turn["notice"]) == ("Fire Bolt", ""), turn


async def by_turns(times: int, *works: Callable[[], Awaitable[object]]) -> list[float]:
    """The median of each. They take turns, so that whatever else the machine is doing falls on all alike."""
    taken: list[list[float]] = [[] for _ in works]
    for _ in range(WARM_UP + times):
        for work, seconds in zip(works, taken, strict=True):
            start = time.perf_counter()
            await work()
            seconds.append(time.perf_counter() - start)
    return [statistics.median(seconds[WARM_UP:]) for seconds in taken]


@asynccontextmanager
async def a_bare_route(model_url: str, judging: Any, telling: Any) -> AsyncGenerator[Callable[[], Awaitable[object]]]:
    """It sends the same two prompts through the same client library, and commits the answer."""
    app, model = FastAPI(), openai.AsyncOpenAI(base_url=model_url, api_key="none")
    with tempfile.TemporaryDirectory() as home, closing(sqlite3.connect(Path(home) / "bare")) as database:
        database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE turns (line, story)")

        @app.post("/turns")
        async def turn(body: dict[str, str]) -> str:
            await model.chat.completions.create(model="mock", **judging)
            pieces = await model.chat.completions.create(model="mock", stream=True, **telling)
            story = "".join([piece.choices[0].delta.content async for piece in pieces])
            with database:
                database.execute("INSERT INTO turns VALUES (?, ?)", (body["text"], story))
            return story

        async with model, httpx2.AsyncClient(transport=httpx2.ASGITransport(app), base_url="http://bench") as api:
            yield lambda: api.post("/turns", json={"text": LINE})


async def prompts(api: httpx2.AsyncClient, role: str) -> list[dict[str, Any]]:
    """The latest that the inspector has, oldest first."""
    numbers = [call["id"] for call in (await api.get("/storyteller/calls")).json() if call["role"] == role]
    calls = [(await api.get(f"/storyteller/calls/{number}")).json() for number in reversed(numbers)]
    return [
        {"tools": [{"type": "function", "function": tool} for tool in call["tools"]], "messages": call["messages"]}
        for call in calls
    ]


def share_unchanged(earlier: str, later: str) -> float:
    return sum(takewhile(bool, map(str.__eq__, earlier, later))) / len(later)


async def single_turns(url: str) -> list[Row]:
    async with a_table(None) as built_in, a_table(url) as (api, table):
        (plain,) = await by_turns(TURNS, lambda: play(*built_in))
        await by_turns(25, lambda: play(api, table))
        judging, telling = await prompts(api, "judge"), await prompts(api, "narrator")
        async with a_bare_route(url, judging[-1], telling[-1]) as bare:
            own, least = await by_turns(TURNS, lambda: play(api, table), bare)
    judge, narrator = (
        statistics.mean(share_unchanged(*pair) for pair in pairwise(map(str, each))) for each in (judging, telling)
    )
    return [
        Row("A whole turn, built-in storyteller", spelt(plain)),
        Row("A whole turn with an instant model", f"{spelt(own)}, {own / least:.1f} times a bare route", "2.5 times"),
        Row("A prompt's start that is as it was a turn before", f"narrator {narrator:.0%}, judge {judge:.0%}", "70%"),
    ]


async def a_round(url: str) -> Row:
    """From the party's simultaneous lines until the narration call starts."""
    starts: list[float] = []
    async with a_table(url) as (api, table), httpx2.AsyncClient() as model:
        invite = (await api.post(f"{table}/invites")).json()["token"]
        seats = [{"Authorization": api.headers["Authorization"]}]
        for number in range(1, PARTY):
            seated = await api.post(f"/invites/{invite}", json={"name": f"Player {number}", "hero": "wizard"})
            seats.append({"Authorization": f"Bearer {seated.json()['token']}"})
        await api.patch(table, json={"rounds": True})
        for _ in range(WARM_UP + ROUNDS):
            starts.append(time.time())
            await asyncio.gather(
                *(api.post(f"{table}/turns", json={"text": LINE.format(next(_posts))}, headers=seat) for seat in seats)
            )
            (turn,) = (await api.get(f"{table}/turns?limit=1")).json()["turns"]
            assert ([ruling["title"] for ruling in turn["rulings"]], turn["notice"]) == (["Fire Bolt"] * PARTY, "")
        tellings = [at for at in (await model.get(f"{url}/tellings")).json() if at > starts[0]]
    waits = [told - start for start, told in zip(starts, tellings, strict=True)]  # so a round is told in one call
    measure = f"A round of {PARTY} until its narration starts, with a judge that takes {spelt(JUDGE_SECONDS)}"
    return Row(measure, spelt(statistics.median(waits[WARM_UP:])))


async def a_long_campaign(url: str) -> Row:
    """Two games in two databases. The old one is got there by buttons, with the built-in storyteller."""
    async with a_table(None) as young, a_table(None) as old:
        for (api, table), turns in ((young, YOUNG), (old, OLD)):
            for _ in range(turns):
                await api.post(f"{table}/turns", json={"action": {"do": "use", "ability": "fire_bolt"}})
            await api.put("/storyteller", json={"model": "mock", "base_url": url})

        def steps(api: httpx2.AsyncClient, table: str) -> Iterator[Callable[[], Awaitable[object]]]:
            async def checked(method: str, path: str) -> None:
                (await api.request(method, path)).raise_for_status()

            yield lambda: play(api, table)
            yield lambda: checked("POST", f"{table}/undo")
            yield lambda: checked("GET", f"http://bench{table}")

        seconds = await by_turns(SAMPLES, *steps(*young), *steps(*old))
    turn, undo, page = (late / early for early, late in zip(seconds[:3], seconds[3:], strict=True))
    return Row(
        f"Turn {OLD:,} against turn {YOUNG}", f"turn {turn:.2f}, undo {undo:.2f}, page {page:.2f} times", "1.2 times"
    )


def rows() -> Iterator[Row]:
    with mock_model() as url:
        yield from asyncio.run(single_turns(url))
    with mock_model(JUDGE_SECONDS) as url:
        yield asyncio.run(a_round(url))


def campaign_rows() -> Iterator[Row]:
    with mock_model() as url:
        yield asyncio.run(a_long_campaign(url))
