"""A table of several seats, through the API."""

import asyncio
import json
import queue
import threading
from contextlib import contextmanager

from sqlalchemy import update
from sqlmodel import SQLModel

from rulebard.engine import State, build_actor, commands, rule
from rulebard.engine.rehearsal.run import LoadedDice
from rulebard.engine.rules.cast import Character
from rulebard.server.store import EntryRow, TableRow
from support import TOKEN, classic

PATIENCE_SECONDS = 30  # only ever spent by a test that is failing
OGRE_HP = 4321


def eventually(found):
    """What `found` gives, once that is anything."""
    for _ in range(PATIENCE_SECONDS * 50):
        if result := found():
            return result
        threading.Event().wait(0.02)
    raise AssertionError("it never happened")


def titles(turn):
    return [ruling["title"] for ruling in turn["rulings"]]


def steps(turn, kind):
    return [step for ruling in turn["rulings"] for step in ruling["steps"] if step["step"] == kind]


def refusals(turn):
    return [ruling["refusal"]["code"] for ruling in turn["rulings"] if ruling["refusal"]]


class Seat:
    """One person, with their own token. Each request checks its status, unless `expect` is None."""

    def __init__(self, party, number, token):
        self.party, self.number, self.token = party, number, token

    def request(self, method, path, **more):
        url = path if path.startswith("/") else f"/api/tables/{self.party.id}/{path}".rstrip("/")
        headers = {"Authorization": f"Bearer {self.token}", **more.pop("headers", {})}
        return self.party.client.request(method, url, headers=headers, follow_redirects=False, **more)

    def send(self, method, path, expect, **more):
        response = self.request(method, path, **more)
        assert expect in (None, response.status_code), response.text
        return response.json() if response.content else None

    def get(self, path="", expect=200):
        return self.send("GET", path, expect)

    def post(self, path, expect=200, **body):
        return self.send("POST", path, expect, json=body)

    def patch(self, path, expect=200, **body):
        return self.send("PATCH", path, expect, json=body)

    def delete(self, path, expect=204):
        return self.send("DELETE", path, expect)

    def say(self, text, expect=200, **more):
        return self.post("turns", expect, text=text, **more)

    def declare(self, text, **more):
        return self.say(text, 202, **more)

    def order(self, do, expect=200, **fields):
        return self.post("orders", expect, order={"do": do, **fields})

    def choose(self, expect=200, **choices):
        return self.patch(f"seats/{self.number}", expect, **choices)

    def track(self, name):
        return next(track["value"] for track in self.get()["sheet"]["tracks"] if track["id"] == name)

    def last_turn(self):
        return self.get("turns?limit=1")["turns"][-1]

    def heard(self, *kinds):
        return [message["text"] for message in self.get("turns")["messages"] if message["kind"] in kinds]

    def awaited(self):
        return self.get()["round"]["names"]

    @contextmanager
    def listening(self, path=None, last_event_id=None):
        """Gives a function for the stream's next event, which is None at its end.

        The test client reads a response to its end before it returns, so this calls the application itself.
        """
        client, events, gone = self.party.client, queue.Queue(), asyncio.Event()
        headers = {"authorization": f"Bearer {self.token}", "host": "testserver"}
        headers |= {} if last_event_id is None else {"last-event-id": str(last_event_id)}
        scope = {
            "type": "http",
            "method": "GET",
            "path": path or f"/api/tables/{self.party.id}/events",
            "query_string": b"",
            "headers": [(name.encode(), value.encode()) for name, value in headers.items()],
        }

        async def receive():
            await gone.wait()
            return {"type": "http.disconnect"}

        async def send(message):
            assert message.get("status", 200) == 200
            fields = dict(line.split(": ", 1) for line in message.get("body", b"").decode().split("\n") if line)
            if "data" in fields:
                events.put({"id": int(fields["id"]), **json.loads(fields["data"])})

        running = client.portal.start_task_soon(client.app, scope, receive, send)
        running.add_done_callback(lambda _: events.put(None))
        try:
            yield lambda: events.get(timeout=PATIENCE_SECONDS)
        finally:
            client.portal.call(gone.set)
            running.result(PATIENCE_SECONDS)


class Party:
    """The host plays the world's first hero, unless they are the GM."""

    def __init__(self, client, world="classic-d20", **new):
        response = client.post("/api/tables", json={"world": world, **new})
        assert response.status_code == 201, response.text
        self.client, self.id, self.host = client, response.json()["id"], Seat(self, 1, TOKEN)
        self._invites = {}

    @property
    def store(self):
        return self.client.app.state.house.store

    def invite(self, role="player"):
        if role not in self._invites:
            self._invites[role] = self.host.post("invites", 201, role=role)["token"]
        return f"/api/invites/{self._invites[role]}"

    def join(self, name, role="player", **joining):
        seated = Seat(self, 0, "nobody").post(self.invite(role), 201, name=name, **joining)
        return Seat(self, seated["seat"], seated["token"])

    def snapshot(self):
        return self.store.reads.snapshot(self.id, last=1)

    def state(self):
        return State.model_validate_json(self.snapshot().state)

    def rows(self):
        """All that is stored, of every table, but for who is looking on."""
        with self.store.engine.connect() as connection:
            return {
                name: [
                    {key: value for key, value in row.items() if key not in ("here_until", "read_to")}
                    for row in connection.execute(table.select()).mappings()
                ]
                for name, table in SQLModel.metadata.tables.items()
                if name != "catalogs"
            }

    def set_row(self, **values):
        with self.store.engine.begin() as connection:
            connection.execute(update(TableRow).where(TableRow.id == self.id).values(values))

    def settle(self):
        """Waits until the server has no turn, line or webhook of this table in hand."""
        crew = self.client.app.state.house.conductor.crew
        eventually(lambda: not self.client.portal.call(crew.is_at_work, self.id))

    def run_out_the_timer(self):
        assert self.snapshot().table.deadline is not None
        self.set_row(deadline=1)

    def fight(self, *order, hp=OGRE_HP, **wounds):
        """Starts one in this order, on open ground. A name that starts with “ogre” is one, with `hp` hit points."""
        self.host.post("turns", action={"do": "look"}, who=order[0] if self.host.get()["desk"] else None)
        state, ogre = self.state(), Character.model_validate({"creature": "ogre", "max": {"hp": hp}})
        actors = dict(state.actors)
        for who in order:
            if who.startswith("ogre"):
                actors[who] = build_actor(classic(), who, who.title(), "foe", ogre).but(passing=True)
        for who, left in wounds.items():
            actors[who] = actors[who].but(tracks={**actors[who].tracks, "hp": left})
        state = rule(classic(), state.but(actors=actors), commands.StartFight(order=order), LoadedDice({})).state
        current = EntryRow.table_id == self.id, EntryRow.revision == self.snapshot().table.head
        with self.store.engine.begin() as connection:
            connection.execute(update(EntryRow).where(*current).values(state=state.model_dump_json()))
        self.client.portal.call(self.client.app.state.house.conductor.advance, self.id)

    def hp(self, who):
        return self.state().actors[who].tracks["hp"]
