"""A real server: how soon it starts, and how it bears a crowd."""

import asyncio
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2
from measuring import SPENDING_LINE, Row, mock_model, spelt

TOKEN = "the-hosts-token"
HOST = {"Authorization": f"Bearer {TOKEN}"}
LISTENERS, EVERY_SECONDS, TURNS_EACH, MODEL_SECONDS = 4, 30, 2, 2
PATIENCE_SECONDS = 120


@contextmanager
def a_server(home: str, **settings: str) -> Generator[tuple[str, int]]:
    """Its address and its process id."""
    own = {name: value for name, value in os.environ.items() if not name.startswith(("RULEBARD_", "OPENAI_"))}
    own |= {
        f"RULEBARD_{name.upper()}": value for name, value in {"home": home, "host_token": TOKEN, **settings}.items()
    }
    command = [Path(sys.executable).with_name("rulebard"), "serve", "--port", "0"]
    with subprocess.Popen(command, env=own, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield next(found[0] for line in server.stdout if (found := re.search(r"http://[^/]+", line))), server.pid
        finally:
            server.kill()


def a_start() -> float:
    with tempfile.TemporaryDirectory() as home, httpx2.Client(headers=HOST, timeout=60) as browser:
        start = time.perf_counter()
        with a_server(home) as (address, _):
            assert "Classic d20" in browser.get(address).text
            return time.perf_counter() - start


async def listen(address: str, table: str, token: str, opened: asyncio.Event) -> None:
    """As a browser's page does. It reads bare bytes, to leave the machine to the server."""
    url = httpx2.URL(address)
    reader, writer = await asyncio.open_connection(url.host, url.port)
    try:
        writer.write(
            f"GET /tables/{table}/stream HTTP/1.1\r\nHost: {url.host}\r\nAuthorization: Bearer {token}\r\n\r\n".encode()
        )
        assert b" 200 " in await reader.readline()
        await reader.readuntil(b"data:")
        opened.set()
        while (piece := await reader.read(2**16)) and not piece.endswith(b"\r\n0\r\n\r\n"):
            pass
    finally:
        writer.close()


async def a_crowd(address: str, model_url: str, tables: int) -> tuple[list[float], int, int]:
    """What the server added to each turn, how many it refused, and other errors. Each listener plays a wizard.

    A guest takes the turns. Each spends a slot, and no two guests' heroes are alike, so each turn draws a new sheet.
    """
    listeners, added, ids = list[asyncio.Task[None]](), list[float](), list[str]()
    refused: list[int] = []
    players: dict[str, dict[str, str]] = {}
    options = {"headers": HOST, "timeout": PATIENCE_SECONDS, "limits": httpx2.Limits(max_keepalive_connections=0)}
    async with httpx2.AsyncClient(base_url=f"{address}/api", **options) as api:
        for place in range(tables):
            ids.append((await api.post("/tables", json={"world": "classic-d20", "hero": "wizard"})).json()["id"])
            invite, tokens = (await api.post(f"/tables/{ids[-1]}/invites")).json()["token"], [TOKEN]
            for number in range(1, LISTENERS):
                joining = {"name": f"Player {number}", "hero": "wizard", "hero_name": f"Wizard {place}-{number}"}
                tokens.append((await api.post(f"/invites/{invite}", json=joining)).json()["token"])
            players[ids[-1]] = {"Authorization": f"Bearer {tokens[-1]}"}
            opened = {token: asyncio.Event() for token in tokens}
            listeners += (asyncio.create_task(listen(address, ids[-1], *each)) for each in opened.items())
            for each in opened.values():
                await asyncio.wait_for(each.wait(), PATIENCE_SECONDS)
        await api.put("/storyteller", json={"model": "mock", "base_url": model_url})

        async def play(table: str, number: int) -> None:
            start, line = time.perf_counter(), {"text": SPENDING_LINE.format(number)}
            turn = (await api.post(f"/tables/{table}/turns", json=line, headers=players[table])).json()
            if turn.get("code") == "too_many_turns":
                refused.append(number)
                return
            assert (turn["rulings"][0]["title"], turn["notice"], turn["teller"]) == ("Magic Missile", "", "mock"), turn
            added.append(time.perf_counter() - start - 2 * MODEL_SECONDS)

        async def play_at(place: int, table: str) -> None:
            began = time.monotonic() + EVERY_SECONDS * place / tables
            for number in range(TURNS_EACH):
                await asyncio.sleep(began + number * EVERY_SECONDS - time.monotonic())
                await play(table, place * TURNS_EACH + number)

        await play(ids[-1], 10**6)
        added.clear()
        await asyncio.gather(*(play_at(*each) for each in enumerate(ids)), return_exceptions=True)
    return added, len(refused), tables * TURNS_EACH - len(added) - len(refused) + sum(e.done() for e in listeners)


def start_rows() -> Iterator[Row]:
    yield Row("Start to first page", spelt(statistics.median(a_start() for _ in range(5))), "3 s")


def crowd_row(tables: int) -> Row:
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with (
        tempfile.TemporaryDirectory() as home,
        mock_model(MODEL_SECONDS, MODEL_SECONDS) as model,
        a_server(home, requests_per_minute="0") as (address, pid),
    ):
        added, refused, errors = asyncio.run(a_crowd(address, model, tables))
        peak = int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) // 1024
    measure = f"{tables} tables of {LISTENERS} listeners, a turn every {EVERY_SECONDS} s, a {MODEL_SECONDS} s model"
    reached = f"{refused} of {tables * TURNS_EACH} turns refused, {errors} other errors; "
    reached += f"adds {spelt(statistics.quantiles(added, n=20)[-1])} at p95; {peak} MB"
    return Row(measure, reached, "none; 250 ms; 700 MB" if tables == 500 else "")
