import sqlite3
import threading
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import SQLModel

from rulebard.server.store import Entry, Stale, Store, StoreError
from support import MODEL_URL, Game, story


def sql(home, statement):
    with closing(sqlite3.connect(home / "rulebard.sqlite3")) as database, database:
        return database.execute(statement).fetchall()


def test_the_migrations_build_exactly_the_tables(tmp_path):
    with closing(Store(f"sqlite:///{tmp_path}/db")) as store, store.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []


def test_a_game_and_its_waiting_throw_survive_a_restart(serve):
    with serve() as client:
        game = Game(client, by_hand=True)
        game.say("/use magic missile")
        game.say("/check stealth")
        before = game.view()
    with serve() as game.client:
        assert game.view() == before
        assert game.post("answer")["rulings"][0]["title"] == "Stealth"


def test_a_turn_cut_off_by_a_stop_is_told_plainly_and_paid_once(serve, endpoint):
    with serve() as client:
        client.put("/api/storyteller", json={"model": "m", "base_url": MODEL_URL})
        game = Game(client)
        endpoint.will(story("The darts", threading.Event()))
        game.say("/use magic missile", wait=False)
        game.until(lambda turn: turn["narration"])
    with serve() as game.client:
        turn = game.view()["turns"][-1]
        assert (turn["status"], game.track("slot_1")) == ("done", 3)
        assert "force damage" in turn["narration"] and "The server stopped" in turn["notice"]


@pytest.mark.parametrize(("status", "notice"), [("narrating", "told plainly"), ("judging", "send it again")])
def test_a_turn_whose_process_died_is_ended_once_its_lease_runs_out(game, home, status, notice):
    game.say("I order a pizza")
    sql(home, f"UPDATE turns SET status = '{status}', narration = '', lease = 9e12 WHERE number = 2")
    assert game.view()["busy"], "another process may still be working on it"
    sql(home, "UPDATE turns SET lease = 0")
    turn = game.view()["turns"][-1]
    assert (turn["status"], turn["line"]) == ("done", "I order a pizza")
    assert notice in turn["notice"]


def test_a_late_write_for_an_undone_turn_is_dropped(game, client):
    store = client.app.state.house.store
    game.say("/use magic missile")
    (turn,) = store.reads.snapshot(game.id, last=1).turns
    game.post("undo")
    before = store.reads.snapshot(game.id, last=5)
    with pytest.raises(Stale):
        store.turns.write(turn, {"narration": "late"}, Entry("[]", "{}", ""))
    assert store.reads.snapshot(game.id, last=5) == before


def test_deleting_a_game_leaves_nothing_of_it(game, client, home):
    game.say("/use light")
    client.delete(game.url)
    assert sql(home, "SELECT (SELECT count(*) FROM turns) + (SELECT count(*) FROM entries)") == [(0,)]


def test_a_file_that_is_no_database_is_left_byte_for_byte(tmp_path):
    file = tmp_path / "db"
    file.write_bytes(b"my campaign notes\n" * 500)
    with pytest.raises(StoreError, match="file is not a database"):
        Store(f"sqlite:///{file}")
    assert file.read_bytes() == b"my campaign notes\n" * 500


def test_a_database_from_a_newer_version_is_refused(serve, home):
    with serve():
        sql(home, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StoreError, match="newer Rulebard"):
        serve()
    assert sql(home, "SELECT version_num FROM alembic_version") == [("9999",)]


def test_the_host_token_is_made_once_and_kept_private(serve, home, monkeypatch):
    monkeypatch.delenv("RULEBARD_HOST_TOKEN")
    with serve() as first, serve() as second:
        assert first.app.state.house.host_token == second.app.state.house.host_token
        assert len(first.app.state.house.host_token) >= 32
    assert (home / "rulebard.sqlite3").stat().st_mode & 0o077 == 0
