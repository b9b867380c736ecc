"""Real server processes, and a model for them on loopback. Run it to kill a server 200 times in the middle of play."""

import json
import multiprocessing
import os
import random
import socket
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

import httpx2
from postgres import sql

from rulebard.server.collector import collect_seldom
from rulebard.server.house import House
from rulebard.server.serving import HouseServer
from rulebard.server.settings import Settings
from rulebard.server.storyteller.builtin.encoder import Encoder

TOKEN = "the-hosts-token"
FIRE_BOLT = {"do": "use", "ability": "fire_bolt"}
FORKS = multiprocessing.get_context("forkserver")  # so that each start is not spent on imports
FORKS.set_forkserver_preload(["rulebard.server.serving", "rulebard.server.providers.endpoint"])


def _serve(settings, ready):
    collect_seldom()
    encoder, listener = Encoder(), socket.create_server(("127.0.0.1", 0))
    encoder.trouble = "it is not wanted here"
    server = HouseServer(House(settings, encoder))
    ready.send(listener.getsockname()[1])
    server.run([listener])


class Process:
    def __init__(self, home, url, model, **more):
        own = {"model": "m", "openai_base_url": model.url, "openai_api_key": None, "seat_tokens": 0, "table_tokens": 0}
        settings = Settings(home=home, database_url=url, host_token=TOKEN, **own, **more)
        self._ready, theirs = FORKS.Pipe()
        self.process = FORKS.Process(target=_serve, args=(settings, theirs), daemon=True)
        self.process.start()
        theirs.close()

    def __enter__(self):
        self.url = f"http://127.0.0.1:{self._ready.recv()}/api"
        self.api = self.as_seat(TOKEN)
        return self

    def __exit__(self, *_):
        self.kill()

    def as_seat(self, token):
        return httpx2.Client(base_url=self.url, headers={"Authorization": f"Bearer {token}"}, timeout=60, verify=False)

    def kill(self):
        self.process.kill()
        self.process.join()

    def begin(self):
        return "/tables/" + self.api.post("/tables", json={"world": "classic-d20", "hero": "wizard"}).json()["id"]


@contextmanager
def narrator(pause=0.0):
    """Each telling stops after its first sentences, for `pause` and then until `go_on` is set."""
    tellings = count(1)

    class Telling(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            number = next(tellings)
            with suppress(OSError):  # whoever asked may have been killed
                self.send_response(200)
                self.send_header("Content-Type", "text/event-stream")
                self.end_headers()
                self.say(f"Spark number {number} flies. Shadow number {number} leaps. And ", None)
                model.begun.set()
                time.sleep(pause)
                model.go_on.wait()
                self.say(f"so ends spark {number}.", "stop")

        def say(self, text, finish):
            chunk = {"choices": [{"index": 0, "delta": {"content": text}, "finish_reason": finish}]}
            self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Telling) as model:
        model.url = f"http://127.0.0.1:{model.server_port}/v1"
        model.begun, model.go_on = threading.Event(), threading.Event()
        model.go_on.set()
        threading.Thread(target=model.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield model
        finally:
            model.go_on.set()
            model.shutdown()


def time_passes(url):
    """As it is ten seconds after a process has died."""
    sql(url, "UPDATE turns SET lease = 0")


def play_through_kills(home, url, kills):
    """A client that sends its last line again after each kill, as a browser does. Gives how the turns ended."""
    chance, sent, acknowledged = random.Random(0), count(1), {}
    with narrator(pause=0.1) as model:
        with Process(home, url, model) as server:
            table, request = server.begin(), next(sent)

        def play(api):
            body = {"action": FIRE_BOLT, "request_id": f"r{request}"}
            for wait in (chance.random() < 0.5, True):
                reply = api.post(f"{table}/turns", json=body, params={"wait": wait})
                assert reply.is_success, reply.text
                turn = reply.json()
                earlier = acknowledged.setdefault(request, turn)
                assert turn["number"] == earlier["number"] and earlier["rulings"] in ([], turn["rulings"])
                acknowledged[request] = turn
            return next(sent)

        for _ in range(kills):
            time_passes(url)
            with Process(home, url, model) as server, suppress(httpx2.TransportError):
                request = play(server.api)
                threading.Timer(chance.uniform(0, 0.5), server.process.kill).start()
                while True:
                    request = play(server.api)
        time_passes(url)
        with Process(home, url, model) as server:
            play(server.api)
            stored = {
                each: server.api.get(f"{table}/turns/{turn['number']}").json() for each, turn in acknowledged.items()
            }
    assert stored == acknowledged, "a turn has changed since it was acknowledged"
    assert [turn["number"] for turn in stored.values()] == list(range(2, request + 2)), "one is missing, or doubled"
    assert sql(url, "SELECT count(*) FROM turns") == [(request + 1,)]
    endings = Counter(_ending(turn) for turn in stored.values())
    ((state,),) = sql(url, "SELECT state FROM entries ORDER BY revision DESC LIMIT 1")
    attacks = sum(times for purpose, times in json.loads(state)["rolls"].items() if " attack " in purpose)
    assert attacks == request - endings["not read, and nothing paid"], "the state and the turns disagree"
    return endings


def _ending(turn):
    titles = [ruling["title"] for ruling in turn["rulings"]]
    assert turn["status"] == "done"
    if "Nothing was paid" in turn["notice"]:
        assert not titles
        return "not read, and nothing paid"
    assert titles == ["Fire Bolt"] and turn["narration"], turn
    assert ("told plainly" in turn["notice"]) != ("so ends" in turn["narration"]), turn
    return "told plainly" if turn["notice"] else "finished"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        database = os.environ.get("RULEBARD_DATABASE_URL") or f"sqlite:///{folder}/db"
        print(dict(play_through_kills(folder, database, int(sys.argv[1]) if sys.argv[1:] else 200)))
