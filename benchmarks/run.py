"""Times a roll, an ability and a whole turn, and prints the table in docs/benchmarks.md."""

import asyncio
import json
import platform
import socket
import statistics
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import httpx2
import uvicorn
from fastapi import FastAPI, Request, Response

from rulebard.engine import Ruled, SecretDice, State, World, build_actor, commands, rule
from rulebard.engine.formula import Formula
from rulebard.engine.rules.cast import Character
from rulebard.server.app import create_app
from rulebard.server.library import Shelf
from rulebard.server.play import House
from rulebard.server.settings import Settings

DICE = SecretDice(b"benchmark")
TURNS, WARM_UP = 200, 10


def median_seconds(work: Callable[[], object], repeats: int, batches: int = 21) -> float:
    def batch() -> float:
        start = time.perf_counter()
        for _ in range(repeats):
            work()
        return (time.perf_counter() - start) / repeats

    return statistics.median(batch() for _ in range(batches))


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
def instant_model() -> Iterator[str]:
    """A Chat Completions endpoint on loopback that answers at once."""
    app, tellings = FastAPI(), count()

    @app.post("/v1/chat/completions")
    async def complete(request: Request) -> Response:
        if (await request.json()).get("stream"):
            chunk = {"delta": {"content": f"Spark number {next(tellings)} flies."}, "finish_reason": "stop"}
            return Response(f"data: {json.dumps({'choices': [chunk]})}\n\n", media_type="text/event-stream")
        call = {"function": {"name": "read_action", "arguments": '{"action": "fire_bolt"}'}}
        reply = {"choices": [{"message": {"tool_calls": [call]}, "finish_reason": "tool_calls"}]}
        return Response(json.dumps(reply), media_type="application/json")

    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    yield f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
    server.should_exit = True
    thread.join()


async def a_turn(model_url: str | None) -> float:
    """From the request to the finished turn, with its commits to SQLite on disk."""
    with tempfile.TemporaryDirectory() as home:
        model = {"model": "instant" if model_url else None, "openai_base_url": model_url, "openai_api_key": None}
        house = House(Settings(home=Path(home), database_url=None, **model))
        transport, headers = httpx2.ASGITransport(create_app(house)), {"Authorization": f"Bearer {house.host_token}"}
        async with httpx2.AsyncClient(transport=transport, base_url="http://bench/api", headers=headers) as api:
            table = (await api.post("/tables", json={"world": "classic-d20", "hero": "wizard"})).json()["id"]
            times: list[float] = []
            for number in range(WARM_UP + TURNS):
                # A line that names no ability and has not been seen, so that the judge does all of its work.
                line = f"I hurl a mote of fire at post {number}"
                start = time.perf_counter()
                turn = (await api.post(f"/tables/{table}/turns", json={"text": line})).json()
                times.append(time.perf_counter() - start)
                assert (turn["rulings"][0]["title"], turn["notice"]) == ("Fire Bolt", ""), turn
        await house.close()
    return statistics.median(times[WARM_UP:])


def main() -> None:
    world = Shelf(Settings().worlds_folder).world("classic-d20")
    with instant_model() as url:
        rows = {
            "Roll `1d20+5`": a_roll("1d20+5"),
            "Roll `8d6`": a_roll("8d6"),
            "Fire Bolt on one foe, in the engine": an_ability(world, "fire_bolt", 1),
            "Fireball on six foes, in the engine": an_ability(world, "fireball", 6),
            "A whole turn, built-in storyteller": asyncio.run(a_turn(None)),
            "A whole turn, with a model that answers at once": asyncio.run(a_turn(url)),
        }
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}\n")
    print("| Measure | Median |\n|---|---|")
    for name, seconds in rows.items():
        print(f"| {name} | {f'{seconds * 1e6:.1f} µs' if seconds < 1e-4 else f'{seconds * 1e3:.2f} ms'} |")


if __name__ == "__main__":
    main()
