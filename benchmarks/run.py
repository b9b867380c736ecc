"""Times loading a world, a roll, an ability, a whole turn and a party round, for docs/benchmarks.md."""

import asyncio
import json
import platform
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import AsyncGenerator, Callable, Generator
from contextlib import asynccontextmanager, contextmanager
from itertools import count
from pathlib import Path

import httpx2
import uvicorn
from fastapi import FastAPI, Request, Response

from rulebard.engine import Ruled, SecretDice, State, World, build_actor, commands, rule
from rulebard.engine.formula import Formula
from rulebard.engine.rules.cast import Character
from rulebard.server.app import create_app
from rulebard.server.house import House
from rulebard.server.library import Shelf
from rulebard.server.settings import Settings

DICE = SecretDice(b"benchmark")
TURNS, WARM_UP = 200, 10
PARTY, ROUNDS, JUDGE_SECONDS = 5, 20, 0.3
# It is never the same twice, so that the judge has nothing cached.
LINE = "I cast Fire Bolt at post {}"
LOAD = """
import sys, time
from rulebard.server.library import Shelf
from rulebard.server.settings import Settings
shelf, start = Shelf(Settings().worlds_folder), time.perf_counter()
getattr(shelf, sys.argv[1])(sys.argv[2])
print(time.perf_counter() - start)
"""


def median_seconds(work: Callable[[], object], repeats: int, batches: int = 21) -> float:
    def batch() -> float:
        start = time.perf_counter()
        for _ in range(repeats):
            work()
        return (time.perf_counter() - start) / repeats

    return statistics.median(batch() for _ in range(batches))


def a_load(world: str, how: str) -> float:
    """Each time in a new process, so that no formula is already parsed."""
    runs = (subprocess.check_output([sys.executable, "-c", LOAD, how, world]) for _ in range(7))
    return statistics.median(map(float, runs))


def a_roll(text: str) -> float:
    rolls = count()
    return median_seconds(lambda: Formula.of(text).roll(lambda _: 0, DICE.at("hero", "free", next(rolls))), 2000)


def an_ability(world: World, ability: str, foes: int) -> float:
    wizard = Character.model_validate({"class": "wizard", "level": 5, "knows": [ability]})
    ogres = [f"ogre_{number}" for number in range(foes)]
    actors = {name: build_actor(world, name, name, "foe", Character(creature="ogre")) for name in ogres}
    state = State(actors={**actors, "hero": build_actor(world, "hero", "Hero", "party", wizard)})
    command = commands.Use(who="hero", ability=ability, targets=tuple(ogres))
    assert isinstance(rule(world, state, command, DICE), Ruled)
    return median_seconds(lambda: rule(world, state, command, DICE), 100)


@contextmanager
def mock_model(judge_seconds: float = 0) -> Generator[tuple[str, list[float]]]:
    """A Chat Completions endpoint on loopback, and the times at which it is asked to narrate."""
    app, tellings = FastAPI(), list[float]()

    @app.post("/v1/chat/completions")
    async def complete(request: Request) -> Response:
        if (await request.json()).get("stream"):
            tellings.append(time.perf_counter())
            chunk = {"delta": {"content": f"Spark number {len(tellings)} flies."}, "finish_reason": "stop"}
            return Response(f"data: {json.dumps({'choices': [chunk]})}\n\n", media_type="text/event-stream")
        await asyncio.sleep(judge_seconds)
        call = {"function": {"name": "read_action", "arguments": '{"action": "fire_bolt"}'}}
        reply = {"choices": [{"message": {"tool_calls": [call]}, "finish_reason": "tool_calls"}]}
        return Response(json.dumps(reply), media_type="application/json")

    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    try:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/v1", tellings
    finally:
        server.should_exit = True
        thread.join()


@asynccontextmanager
async def a_table(model_url: str | None) -> AsyncGenerator[tuple[httpx2.AsyncClient, str]]:
    """The host's client and a new game's path, with SQLite on disk."""
    with tempfile.TemporaryDirectory() as home:
        model = {"model": "mock" if model_url else None, "openai_base_url": model_url, "openai_api_key": None}
        house = House(Settings(home=Path(home), database_url=None, **model))
        transport, headers = httpx2.ASGITransport(create_app(house)), {"Authorization": f"Bearer {house.host_token}"}
        async with httpx2.AsyncClient(transport=transport, base_url="http://bench/api", headers=headers) as api:
            await api.patch("/storyteller/limits", json={"seat_tokens": 0, "table_tokens": 0})  # no caps
            table = (await api.post("/tables", json={"world": "classic-d20", "hero": "wizard"})).json()["id"]
            yield api, f"/tables/{table}"
        await house.close()


async def a_turn(model_url: str | None) -> float:
    """From the request to the finished turn."""
    times: list[float] = []
    async with a_table(model_url) as (api, table):
        for number in range(WARM_UP + TURNS):
            line = LINE.format(number)
            start = time.perf_counter()
            turn = (await api.post(f"{table}/turns", json={"text": line})).json()
            times.append(time.perf_counter() - start)
            assert (turn["rulings"][0]["title"], turn["notice"]) == ("Fire Bolt", ""), turn
    return statistics.median(times[WARM_UP:])


async def a_round(model_url: str, tellings: list[float]) -> tuple[float, float]:
    """From the party's simultaneous lines until the narration call starts, and such calls in a round."""
    times: list[float] = []
    async with a_table(model_url) as (api, table):
        invite = (await api.post(f"{table}/invites")).json()["token"]
        seats = [{"Authorization": api.headers["Authorization"]}]
        for number in range(1, PARTY):
            seated = await api.post(f"/invites/{invite}", json={"name": f"Player {number}", "hero": "wizard"})
            seats.append({"Authorization": f"Bearer {seated.json()['token']}"})
        await api.patch(table, json={"rounds": True})
        for number in range(WARM_UP + ROUNDS):
            lines = [{"text": LINE.format(number * PARTY + place)} for place in range(PARTY)]
            told, start = len(tellings), time.perf_counter()
            await asyncio.gather(
                *(api.post(f"{table}/turns", json=line, headers=seat) for line, seat in zip(lines, seats, strict=True))
            )
            times.append(tellings[told] - start)
            (turn,) = (await api.get(f"{table}/turns?limit=1")).json()["turns"]
            assert ([ruling["title"] for ruling in turn["rulings"]], turn["notice"]) == (["Fire Bolt"] * PARTY, ""), (
                turn
            )
    return statistics.median(times[WARM_UP:]), len(tellings) / len(times)


def main() -> None:
    world = Shelf(Settings().worlds_folder).world("classic-d20")
    with mock_model() as (url, _):
        rows = {
            "Load `classic-d20` from its files": a_load("classic-d20", "world"),
            "The same with the audit that `rulebard check` and a world of your own get": a_load("classic-d20", "find"),
            "Roll `1d20+5`": a_roll("1d20+5"),
            "Roll `8d6`": a_roll("8d6"),
            "Fire Bolt on one foe, in the engine": an_ability(world, "fire_bolt", 1),
            "Fireball on six foes, in the engine": an_ability(world, "fireball", 6),
            "A whole turn, built-in storyteller": asyncio.run(a_turn(None)),
            "A whole turn, with a model that answers at once": asyncio.run(a_turn(url)),
        }
    with mock_model(JUDGE_SECONDS) as (url, tellings):
        seconds, calls = asyncio.run(a_round(url, tellings))
    rows[f"A party round of {PARTY} until its narration starts, with a {JUDGE_SECONDS * 1e3:.0f} ms judge"] = seconds
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}\n")
    print("| Measure | Median |\n|---|---|")
    for name, seconds in rows.items():
        print(f"| {name} | {f'{seconds * 1e6:.1f} µs' if seconds < 1e-4 else f'{seconds * 1e3:.2f} ms'} |")
    print(f"| Narration calls in that round (mean) | {calls:g} |")


if __name__ == "__main__":
    main()
