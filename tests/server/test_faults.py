"""A database, a model or a listener that fails: the outcome is clear, nothing is lost, and other tables play on."""

import asyncio
import threading
from contextlib import closing

import pytest
from postgres import sql
from sqlalchemy import event

from rulebard.server.store.database import connect
from support import Game, connect_model, story

MISSILE = "/use magic missile"


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("rulebard.server.store.database.WAIT_SECONDS", 0.3)


def test_a_full_disk(client, game):
    engine = client.app.state.house.store.engine

    def fill(connection, _):
        connection.execute("PRAGMA max_page_count = 1")  # which is taken as the size that it has

    game.say(MISSILE)
    engine.dispose()
    event.listen(engine, "connect", fill)
    while (reply := client.post(f"{game.url}/turns", json={"text": "/use fire bolt"})).is_success:
        last = reply.json()
        assert last["number"] < 30
        if last["notice"]:
            assert "The database failed" in last["notice"] and "Nothing was paid" in last["notice"]
            break
    else:
        assert (reply.status_code, reply.json()["code"]) == (503, "store_unavailable")
        assert "disk is full" in reply.json()["message"]
    assert game.track("slot_1") == 3, "what is there can still be read"
    event.remove(engine, "connect", fill)
    engine.dispose()
    assert game.say(MISSILE)["status"] == "done" and game.track("slot_1") == 2


def test_a_locked_database(impatient, database, client, game, party_guest):
    other = Game(client)
    with closing(connect(database).connect()) as locker:
        locker.exec_driver_sql(f"UPDATE tables SET title = title WHERE id = '{game.id}'")
        refused = game.say(MISSILE, request_id="once", expect=503)
        assert "lock" in refused["message"] and "What was saved stands" in refused["message"]
        hidden = client.post(f"{game.url}/messages", json={"text": "Hello?"}, headers=party_guest).json()
        assert hidden["code"] == "store_unavailable" and "lock" not in hidden["message"]
        assert game.track("slot_1") == 4
        if database.startswith("postgres"):  # SQLite has one lock for all
            assert other.say(MISSILE)["status"] == "done"
    assert game.say(MISSILE, request_id="once")["number"] == 2 and game.track("slot_1") == 3


@pytest.fixture
def party_guest(client, game):
    invite = game.post("invites", expect=201, role="spectator")["token"]
    return {"Authorization": f"Bearer {client.post(f'/api/invites/{invite}', json={'name': 'Ann'}).json()['token']}"}


def test_the_database_restarts_in_the_middle_of_a_telling(on_postgres, postgres, client, model):
    game, gate = Game(client), threading.Event()
    model.will(story("The darts fly. They ", gate, "strike home."), story("More darts fly."))
    game.say(MISSILE, wait=False)
    game.until(lambda turn: turn["narration"])
    crew = client.app.state.house.conductor.crew
    postgres.stop()
    try:
        assert (client.get("/healthz").status_code, client.get("/readyz").status_code) == (200, 503)
        assert game.say(MISSILE, expect=503)["code"] == "store_unavailable"
        gate.set()
        client.portal.call(crew.finished, game.id, 2)
    finally:
        postgres.start()
    sql(on_postgres, "UPDATE turns SET lease = 0")
    assert "told plainly" in game.view()["turns"][-1]["notice"] and game.track("slot_1") == 3
    assert game.say(MISSILE)["narration"] == "More darts fly."


def test_a_damaged_game_is_named_and_the_others_play_on(database, client, game):
    other = Game(client)
    sql(database, f"UPDATE entries SET state = '{{\"actors\": [' WHERE table_id = '{game.id}'")
    for reply in (client.get(game.url), client.post(f"{game.url}/turns", json={"text": MISSILE})):
        assert reply.status_code == 503 and "is damaged" in reply.json()["message"]
    assert len(client.get("/api/tables").json()) == 2 and other.say(MISSILE)["status"] == "done"


def test_a_file_that_goes_bad_under_a_running_server(client, game, home):
    client.app.state.house.store.engine.dispose()
    file = home / "rulebard.sqlite3"
    whole = file.read_bytes()
    file.write_bytes(spoilt := whole[:4096] + bytes(len(whole) - 4096))
    assert "malformed" in game.say(MISSILE, expect=503)["message"]
    assert file.read_bytes() == spoilt


def test_a_model_that_hangs_stalls_only_its_own_turn(client, model):
    stuck, other, never = Game(client), Game(client), threading.Event()
    model.will(story("The darts fly. They ", never), story("Fire leaps."))
    stuck.say(MISSILE, wait=False)
    stuck.until(lambda turn: turn["narration"])
    assert other.say("/use fire bolt")["narration"] == "Fire leaps."
    assert stuck.view()["busy"]
    stuck.post("undo")
    assert stuck.track("slot_1") == 4


def test_past_its_limit_a_process_refuses_a_turn_at_once_and_takes_it_later(monkeypatch, serve, endpoint):
    monkeypatch.setenv("RULEBARD_TURNS_AT_ONCE", "1")
    with serve() as client:
        slow, other, go_on = Game(client), Game(client), threading.Event()
        connect_model(client)
        endpoint.will(story("The darts fly. They ", go_on, "land."), story("More darts."))
        slow.say(MISSILE, wait=False)
        slow.until(lambda turn: turn["narration"])
        assert other.say(MISSILE, expect=503, request_id="once")["code"] == "too_many_turns"
        assert other.track("slot_1") == 4
        go_on.set()
        client.portal.call(client.app.state.house.conductor.crew.finished, slow.id, 2)
        assert other.say(MISSILE, request_id="once")["narration"] == "More darts."


def test_a_listener_that_stops_reading_holds_nothing_up_and_misses_nothing(client, game):
    house = client.app.state.house
    updates = house.following.follow(client.portal.call(house.seats.host, game.id), 0)

    async def read():
        return await asyncio.wait_for(anext(updates), 60)

    client.portal.call(read)
    assert [game.say("/use fire bolt")["status"] for _ in range(5)] == ["done"] * 5
    assert house.store.engine.pool.checkedout() <= 1, "only the timekeeper may be at the database"
    assert [turn.number for turn in client.portal.call(read).turns] == [2, 3, 4, 5, 6]
    client.portal.call(updates.aclose)
