import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from evening import Evening
from postgres import sql
from sqlmodel import SQLModel

from rulebard.server.store import Entry, Stale, Store, StoreError
from rulebard.server.store.calls import CallRow
from support import MODEL_URL, Game, story


def test_the_migrations_build_exactly_the_tables(database, tmp_path):
    with closing(Store(database, tmp_path)) as store, store.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []


def test_a_game_and_its_waiting_throw_survive_a_restart(database, serve):
    with serve() as client:
        game = Game(client, by_hand=True)
        game.say("/use magic missile")
        game.say("/check stealth")
        before = game.view()
    with serve() as game.client:
        assert game.view() == before
        assert game.post("answer")["rulings"][0]["title"] == "Stealth"


def test_a_turn_cut_off_by_a_stop_is_told_plainly_and_paid_once(database, serve, endpoint):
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
def test_a_turn_whose_process_died_is_ended_once_its_lease_runs_out(database, game, status, notice):
    game.say("I order a pizza")
    sql(database, f"UPDATE turns SET status = '{status}', narration = '', lease = 9e12 WHERE number = 2")
    assert game.view()["busy"], "another process may still be working on it"
    sql(database, "UPDATE turns SET lease = 0")
    turn = game.view()["turns"][-1]
    assert (turn["status"], turn["line"]) == ("done", "I order a pizza")
    assert notice in turn["notice"]


def test_a_late_write_for_an_undone_turn_is_dropped(database, game, client):
    store = client.app.state.house.store
    game.say("/use magic missile")
    (turn,) = store.reads.snapshot(game.id, last=1).turns
    game.post("undo")
    before = store.reads.snapshot(game.id, last=5)
    with pytest.raises(Stale):
        store.turns.write(turn, {"narration": "late"}, Entry("[]", "{}", ""))
    assert store.reads.snapshot(game.id, last=5) == before


def test_deleting_a_game_leaves_nothing_of_it(database, game, client):
    game.say("/use light")
    client.delete(game.url)
    assert sql(database, "SELECT (SELECT count(*) FROM turns) + (SELECT count(*) FROM entries)") == [(0,)]


def test_a_file_that_is_no_database_is_left_byte_for_byte(tmp_path):
    file = tmp_path / "db"
    file.write_bytes(b"my campaign notes\n" * 500)
    with pytest.raises(StoreError, match="file is not a database"):
        Store(f"sqlite:///{file}", tmp_path)
    assert file.read_bytes() == b"my campaign notes\n" * 500


def test_a_database_from_a_newer_version_is_refused(database, serve):
    with serve():
        sql(database, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StoreError, match="newer Rulebard"):
        serve()
    assert sql(database, "SELECT version_num FROM alembic_version") == [("9999",)]


def test_the_host_token_is_made_once_and_kept_private(serve, home, monkeypatch):
    monkeypatch.delenv("RULEBARD_HOST_TOKEN")
    with serve() as first, serve() as second:
        assert first.app.state.house.host_token == second.app.state.house.host_token
        assert len(first.app.state.house.host_token) >= 32
    assert (home / "rulebard.sqlite3").stat().st_mode & 0o077 == 0


def test_writers_that_arrive_together_each_count_once(database, tmp_path):
    def write(number):
        store.put_setting("shared", str(number))
        store.keep_catalog("digest", "{}")
        call = CallRow(at=0, role="judge", model="m", place="", prompt_tokens=10, request="{}")
        store.calls.begin(call, lambda _: None)
        return store.keep_setting("first", str(number))

    with closing(Store(database, tmp_path)) as store, ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(write, range(16)))) == 1
        assert [(row.tokens, row.calls) for row in store.calls.use(0)] == [(160, 16)]


def test_a_nul_in_a_text_or_an_id_is_no_fault(database, game, client):
    store = client.app.state.house.store
    (turn,) = store.reads.snapshot(game.id, last=1).turns
    store.turns.write(turn, {"narration": "Fog\0 rolls in."})
    assert "rolls in" in game.view()["turns"][0]["narration"]
    assert client.get("/api/tables/%00").json()["code"] == "no_such_table"


def test_word_of_a_write_reaches_another_process_and_not_its_own(on_postgres, tmp_path):
    heard, echoes, arrived = [], [], threading.Event()
    with closing(Store(on_postgres, tmp_path)) as one, closing(Store(on_postgres, tmp_path)) as other:
        one.news.listen(echoes.append)
        other.news.listen(lambda table: (heard.append(table), arrived.set()))
        for _ in range(300):  # until both are listening
            one.news.send("a-table")
            if arrived.wait(0.1) and len(heard) > 2:
                break
    assert (set(heard), echoes) == ({"a-table"}, [])


def test_an_evening_of_random_play_on_postgres(on_postgres, client, caplog):
    evening = Evening(client, "moves", 1)
    for _ in range(25):
        evening.step()
    assert [record.getMessage() for record in caplog.records if record.name.startswith("rulebard")] == []


@pytest.mark.parametrize("url", ["mysql://db/games", "a file of mine", "postgresql://db:port/games"])
def test_a_url_that_cannot_be_used_is_named(url, tmp_path):
    with pytest.raises(StoreError, match="RULEBARD_DATABASE_URL cannot be used"):
        Store(url, tmp_path)


def test_listeners_are_marked_present_all_at_once(database, client):
    store, games = client.app.state.house.store, [Game(client).id for _ in range(3)]
    store.company.see(store.company.seat(games[0], 1), 7)
    store.company.stay({(games[0], 1): 3, (games[1], 1): 3}, 99)
    seats = [store.company.seat(game, 1) for game in games]
    assert [(seat.read_to, seat.here_until) for seat in seats] == [(7, 99), (3, 99), (1, 0)]


def test_a_listener_hears_of_a_write_that_rang_no_bell(serve, monkeypatch):
    monkeypatch.setattr("rulebard.server.play.following.POLL_SECONDS", 0.05)
    monkeypatch.setattr("rulebard.server.play.following.IDLE_SECONDS", 3600)
    with serve() as one, serve() as other:
        game, house = Game(other), one.app.state.house
        updates = house.following.follow(one.portal.call(house.seats.host, game.id), 0)
        one.portal.call(updates.asend, None)
        for text in ("Hello?", "Anyone?"):
            game.post("messages", expect=201, text=text)
            assert one.portal.start_task_soon(updates.asend, None).result(60).messages[0].text == text
        one.portal.call(updates.aclose)
