"""A table to try the engine on, and a model that says what a test tells it to."""

import asyncio
import json
import threading
from functools import cache
from pathlib import Path

import httpx

from rulebard.engine import Refusal, State, World, build_actor, commands, rule
from rulebard.engine.rehearsal.run import LoadedDice
from rulebard.engine.rules.cast import Character
from rulebard.engine.sheet.situation import Situation
from rulebard.server.library import load_world

ROOT = Path(__file__).parent.parent
OATH = ROOT / "tests/worlds/oath.json"
TOKEN = "host-token-for-tests"
MODEL_URL = "http://model.test/v1"
MODEL_KEY = "sk-secret-key"


@cache
def classic() -> World:
    return load_world(ROOT / "worlds/classic-d20")


def shipped(name: str) -> World:
    return classic() if name == "classic-d20" else _shipped(name)


@cache
def _shipped(name: str) -> World:
    return load_world(ROOT / "worlds" / name)


@cache
def oath() -> World:
    return load_world(OATH)


class Table:
    """Each cast member is a character as written, or a ready hero's id."""

    def __init__(self, world, **cast):
        self.world = world
        characters = {
            name: world.hero[who] if isinstance(who, str) else Character.model_validate(who)
            for name, who in cast.items()
        }
        self.state = State(
            actors={
                name: build_actor(world, name, name, "foe" if who.creature else "party", who)
                for name, who in characters.items()
            }
        )

    def attempt(self, command, **dice):
        result = rule(self.world, self.state, command, LoadedDice(dice))
        if not isinstance(result, Refusal):
            self.state = result.state
        return result

    def do(self, command, **dice):
        result = self.attempt(command, **dice)
        assert not isinstance(result, Refusal), result.sentence
        return result.rulings

    def use(self, who, ability, *targets, slot=None, scale=None, **dice):
        return self.do(commands.Use(who=who, ability=ability, targets=targets, slot=slot, scale=scale), **dice)

    def refusal(self, command, **dice):
        result = self.attempt(command, **dice)
        assert isinstance(result, Refusal)
        return result.sentence

    def read(self, key):
        who, _, name = key.partition(".")
        return self.situation.sheet(who).read(name)

    @property
    def situation(self):
        return Situation(self.world, self.state)


def adventure(hero, *path, world=None):
    """A ready hero, so far into the starter adventure with every check passed."""
    table = Table(world or classic(), **{hero: hero})
    table.do(commands.Begin(who=hero, adventure="the_drowned_bell"))
    for option in path:
        table.do(commands.Choose(who=hero, option=option), d20=20)
    return table


def changed(world, change):
    """A copy of a world, after `change` has edited its JSON in place."""
    data = world.model_dump(mode="json", exclude_unset=True)
    change(data)
    return World.model_validate(data)


def call(name="read_action", /, **arguments):
    return {"id": "c1", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}


def answer(*calls, text=None, finish="tool_calls"):
    message = {"role": "assistant", "content": text, "tool_calls": list(calls) or None}
    return httpx.Response(200, json={"choices": [{"index": 0, "message": message, "finish_reason": finish}]})


def verdict(action, **more):
    return answer(call(action=action, **more))


def story(*pieces, finish="stop"):
    """A streamed reply. A piece is text, a tool call, or a `threading.Event` at which to stop until it is set."""

    def chunk(delta, reason=None):
        return f"data: {json.dumps({'choices': [{'index': 0, 'delta': delta, 'finish_reason': reason}]})}\n\n".encode()

    async def chunks():
        for place, piece in enumerate(pieces):
            if isinstance(piece, threading.Event):
                while not piece.is_set():  # noqa: ASYNC110 (it is set from another thread)
                    await asyncio.sleep(0.01)
            elif isinstance(piece, str):
                yield chunk({"content": piece})
            else:
                function, half = piece["function"], len(piece["function"]["arguments"]) // 2
                for part in (
                    {**function, "arguments": function["arguments"][:half]},
                    {"arguments": function["arguments"][half:]},
                ):
                    yield chunk({"tool_calls": [{"index": place, "function": part}]})
        if finish:
            yield chunk({}, finish)
            yield b'data: {"choices": [], "usage": {}}\n\ndata: [DONE]\n\n'

    return httpx.Response(200, headers={"content-type": "text/event-stream"}, content=chunks())


def connect_model(client):
    form = {"model": "bard-1", "base_url": MODEL_URL, "api_key": MODEL_KEY}
    assert client.put("/api/storyteller", json=form).status_code == 200


class Model:
    """Gives its queued replies in order, and keeps the requests. A reply can be an async function of the request."""

    def __init__(self):
        self.replies = []
        self.requests = []
        self.headers = []

    def will(self, *replies):
        self.replies += replies

    def __call__(self, request):
        self.requests.append(json.loads(request.content))
        self.headers.append(request.headers)
        reply = self.replies.pop(0)
        if isinstance(reply, Exception):
            raise reply
        return reply(self.requests[-1]) if callable(reply) else reply

    def prompt(self, number=-1):
        return "\n".join(message["content"] for message in self.requests[number]["messages"])

    def tools(self, number=-1):
        return {
            tool["function"]["name"]: tool["function"]["parameters"] for tool in self.requests[number].get("tools", [])
        }


class Game:
    """One table, through the API."""

    def __init__(self, client, **new):
        response = client.post("/api/tables", json={"world": "classic-d20", "hero": "wizard", **new})
        assert response.status_code == 201, response.text
        self.client, self.id = client, response.json()["id"]
        self.url = f"/api/tables/{self.id}"

    def post(self, path, expect=200, wait=True, **body):
        response = self.client.post(f"{self.url}/{path}", json=body, params={"wait": wait})
        assert response.status_code == expect, response.text
        return response.json()

    def say(self, text, **more):
        return self.post("turns", text=text, **more)

    def act(self, **action):
        return self.post("turns", action=action)

    def view(self):
        return self.client.get(self.url).json()

    def track(self, name):
        return next(track["value"] for track in self.view()["sheet"]["tracks"] if track["id"] == name)

    def until(self, ready):
        """The last turn, once it is as a test needs it."""
        for _ in range(1000):
            turn = self.view()["turns"][-1]
            if ready(turn):
                return turn
            threading.Event().wait(0.01)
        raise AssertionError(f"the turn never got there: {turn}")


@cache
def elements() -> World:
    return load_world(ROOT / "tests/worlds/elements.json")
