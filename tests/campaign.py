"""A long game, played through the use cases with a model that is a function. HTTP would take most of the time."""

import json
from contextlib import asynccontextmanager
from itertools import takewhile
from unittest.mock import patch

from sqlalchemy import event

from rulebard.engine import State
from rulebard.server.house import House
from rulebard.server.play.tables import NewGame
from rulebard.server.providers import Call, Reply
from rulebard.server.settings import Settings
from support import MODEL_URL


def calling(name, /, **arguments):
    return Call(name, json.dumps(arguments))


def as_sent(request):
    """In the order in which a provider's cache reads it. The tools come first, which is the harder case."""
    tools = (json.dumps(vars(tool), ensure_ascii=False) for tool in request.tools)
    return "\n".join((*tools, *(message.content for message in request.messages)))


def share_unchanged(earlier, later):
    old, new = as_sent(earlier), as_sent(later)
    return sum(1 for _ in takewhile(bool, map(str.__eq__, old, new))) / len(new)


class Part:
    """A model in one role. `answer` takes a request, and gives text, a `Reply` or an error to raise."""

    name = "scripted"

    def __init__(self, answer, room):
        self.answer, self.room, self.requests = answer, room, []

    async def complete(self, request):
        self.requests.append(request)
        reply = self.answer(request)
        if isinstance(reply, Exception):
            raise reply
        return Reply(reply, []) if isinstance(reply, str) else reply

    async def stream(self, request):
        reply = await self.complete(request)
        third = len(reply.text) // 3 + 1
        for start in range(0, len(reply.text), third):
            yield reply.text[start : start + third]
        yield reply

    @property
    def prompt(self):
        return "\n".join(message.content for message in self.requests[-1].messages)


class Campaign:
    def __init__(self, house, room):
        self.house, self.seat = house, None
        self.judge = Part(lambda _: Reply("", [calling("read_action", action="none")]), room)
        self.narrator = Part(lambda _: "The story goes on.", room)
        self.scribe = Part(lambda _: Reply("", [calling("write_up", summary="Much has happened.")]), room)
        self.inventor = Part(lambda _: "It cannot be done.", room)

    async def provider(self, role, charge):
        return getattr(self, role)

    async def begin(self, **new):
        self.seat = await self.house.tables.create(NewGame(**{"world": "classic-d20", **new}))
        await self.settle(1)

    async def play(self, move):
        """A line or an action. The scribe is waited for too, as a player's pause would give it time."""
        return await self.settle(await self.house.turns.take(self.seat, move))

    async def settle(self, number):
        for job in (number, "scribe"):
            await self.house.conductor.crew.finished(self.seat.table_id, job)
        return number

    def snapshot(self):
        return self.house.store.reads.snapshot(self.seat.table_id, last=1)

    def state(self):
        return State.model_validate_json(self.snapshot().state)


async def _at_once(work, /, *args, **kwargs):
    """With one player and no listener, a thread only adds its own cost."""
    return work(*args, **kwargs)


@asynccontextmanager
async def campaign(encoder, context=16_384):
    house = House(Settings(model="scripted", openai_base_url=MODEL_URL), encoder)
    # Waiting for the disk would be most of a test of thousands of turns.
    house.store.engine.dispose()
    event.listen(house.store.engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous = OFF"))
    played = Campaign(house, context - 1024)
    house.storytellers.provider = played.provider
    try:
        with patch("asyncio.to_thread", _at_once):
            yield played
    finally:
        await house.close()
