"""Servers as they are really run: several at once, stopped, and killed."""

import json
from contextlib import contextmanager

from processes import FIRE_BOLT, Process, narrator, play_through_kills, time_passes


@contextmanager
def following(api, table):
    """Gives a function that reads on until a turn is as it is wanted."""
    with api.stream("GET", f"{table}/events") as stream:
        events = (json.loads(line[5:]) for line in stream.iter_lines() if line.startswith("data:"))
        yield lambda wanted: next(turn for event in events for turn in event["turns"] if wanted(turn))


def test_two_processes_serve_one_table_and_one_is_killed(on_postgres, home):
    with narrator() as model:
        starting = [Process(home, on_postgres, model) for _ in range(2)]  # both find the database empty
        with starting[0] as first, starting[1] as second:
            table = first.begin()
            invite = second.api.post(f"{table}/invites").json()["token"]
            ann = second.as_seat(
                first.api.post(f"/invites/{invite}", json={"name": "Ann", "hero": "cleric"}).json()["token"]
            )
            with following(ann, table) as until:
                model.go_on.clear()
                line = {"action": FIRE_BOLT, "request_id": "once"}
                assert first.api.post(f"{table}/turns?wait=false", json=line).is_success
                heard = until(lambda turn: turn["number"] == 2 and turn["narration"])
                assert (heard["status"], heard["rulings"][0]["title"]) == ("narrating", "Fire Bolt")

                first.kill()
                time_passes(on_postgres)
                ended = until(lambda turn: turn["number"] == 2 and turn["status"] == "done")
                assert "told plainly" in ended["notice"] and ended["rulings"] == heard["rulings"]
            model.go_on.set()
            assert second.api.post(f"{table}/turns", json=line).json()["number"] == 2
            turn = ann.post(f"{table}/turns", json={"action": {"do": "use", "ability": "sacred_flame"}}).json()
            assert (turn["number"], turn["status"], turn["notice"]) == (3, "done", "")


def test_a_server_that_is_asked_to_stop_ends_its_streams_and_finishes_its_turn(home):
    url = f"sqlite:///{home.parent}/db"
    with narrator() as model:
        with Process(home, url, model, grace_seconds=60) as server:
            table = server.begin()
            model.go_on.clear()
            model.begun.clear()
            with server.api.stream("GET", f"{table}/events") as stream:
                server.api.post(f"{table}/turns?wait=false", json={"action": FIRE_BOLT})
                assert model.begun.wait(60)
                server.process.terminate()
                stream.read()
            assert server.process.is_alive()
            model.go_on.set()
            server.process.join(60)
            assert not server.process.is_alive()
        with Process(home, url, model) as server:
            turn = server.api.get(f"{table}/turns/2").json()
    assert (turn["status"], turn["notice"]) == ("done", "") and "so ends" in turn["narration"]


def test_every_acknowledged_turn_outlives_a_kill(home):
    assert play_through_kills(home, f"sqlite:///{home.parent}/db", kills=3).total() > 3
