"""What the benchmarks share: a clock, and a model on loopback."""

import asyncio
import json
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Generator
from contextlib import contextmanager
from typing import NamedTuple

import uvicorn
from fastapi import FastAPI, Request, Response

# It is never the same twice, so that the judge has nothing cached.
LINE = "I cast Fire Bolt at post {}"
SPENDING_LINE = "I cast Magic Missile at post {}"


class Row(NamedTuple):
    measure: str
    reached: str
    target: str = ""


def spelt(seconds: float) -> str:
    if seconds < 1e-4:
        return f"{seconds * 1e6:.1f} µs"
    return f"{seconds * 1e3:.{2 if seconds < 0.01 else 0}f} ms" if seconds < 1 else f"{seconds:.1f} s"


def median_seconds(work: Callable[[], object], repeats: int, batches: int = 21) -> float:
    def batch() -> float:
        start = time.perf_counter()
        for _ in range(repeats):
            work()
        return (time.perf_counter() - start) / repeats

    return statistics.median(batch() for _ in range(batches))


@contextmanager
def mock_model(judging: float = 0, telling: float = 0) -> Generator[str]:
    """The address of a Chat Completions endpoint that takes so many seconds, in a process of its own."""
    with subprocess.Popen([sys.executable, __file__, str(judging), str(telling)], stdout=subprocess.PIPE) as model:
        assert model.stdout
        try:
            yield f"http://127.0.0.1:{int(model.stdout.readline())}/v1"
        finally:
            model.kill()


def _serve(judging: float, telling: float) -> None:
    app, tellings = FastAPI(), list[float]()

    @app.get("/v1/tellings")
    async def told() -> list[float]:
        return tellings

    @app.post("/v1/chat/completions")
    async def complete(request: Request) -> Response:
        asked = await request.json()
        if asked.get("stream"):
            tellings.append(time.time())
            chunk = {"delta": {"content": f"Spark number {len(tellings)} flies."}, "finish_reason": "stop"}
            await asyncio.sleep(telling)
            return Response(f"data: {json.dumps({'choices': [chunk]})}\n\n", media_type="text/event-stream")
        await asyncio.sleep(judging)
        tool = asked["tools"][0]["function"]["name"]
        spell = "magic_missile" if SPENDING_LINE.format("") in asked["messages"][-1]["content"] else "fire_bolt"
        arguments = {"summary": "Sparks have flown."} if tool == "write_up" else {"action": spell}
        call = {"function": {"name": tool, "arguments": json.dumps(arguments)}}
        reply = {"choices": [{"message": {"tool_calls": [call]}, "finish_reason": "tool_calls"}]}
        return Response(json.dumps(reply), media_type="application/json")

    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_keep_alive=600)).run([listener])


if __name__ == "__main__":
    _serve(*map(float, sys.argv[1:]))
