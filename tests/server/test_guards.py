"""What stands between the network and the routes, and what is written down of each request."""

import json
import logging

import pytest

from rulebard.server.logs import JsonLines
from support import TOKEN, Game

NOBODY = {"Authorization": ""}


def asks_for(client, host):
    return client.get("/api/tables", headers={"Host": host}).status_code


def test_a_name_that_it_does_not_go_by_is_refused(server):
    for host in ("localhost:8020", "127.0.0.1", "[::1]:8020", "192.168.1.20:8020", "203.0.113.9", "den", "Den.local"):
        assert asks_for(server, host) == 200, host
    for host in ("game.example.org", "localhost.example.org", "127.0.0.1.example.org", "", "a b", "den@example.org"):
        assert asks_for(server, host) == 421, host
    assert server.get("/healthz", headers={"Host": "game.example.org"}).status_code == 200
    server.put("/api/address", json={"address": "Game.Example.org"})
    assert [asks_for(server, host) for host in ("game.example.org", "GAME.example.org.:443", "example.org")] == [
        200,
        200,
        421,
    ]
    server.put("/api/address", json={"address": None})
    assert asks_for(server, "game.example.org") == 421


def test_the_environment_can_give_the_address(serve, monkeypatch):
    monkeypatch.setenv("RULEBARD_ADDRESS", "https://game.example.org/")
    with serve() as client:
        assert asks_for(client, "game.example.org") == 200
        assert Game(client).post("invites", expect=201)["url"].startswith("https://game.example.org/")
        assert client.put("/api/address", json={"address": "other.example.org"}).json()["code"] == "set_by_environment"


def test_too_many_requests_are_refused_but_never_the_hosts(serve, monkeypatch):
    monkeypatch.setenv("RULEBARD_REQUESTS_PER_MINUTE", "3")
    with serve() as client:
        replies = [client.get("/api/tables/a", headers={"Authorization": f"Bearer guess-{n}"}) for n in range(4)]
        assert [reply.status_code for reply in replies] == [401, 401, 401, 429]
        assert 1 <= int(replies[-1].headers["Retry-After"]) <= 60 and "3 requests in a minute" in replies[-1].text
        assert client.get("/api/tables").is_success and client.get("/healthz", headers=NOBODY).is_success


def test_metrics_count_turns_and_requests(server):
    def turns():
        lines = server.get("/metrics").text.splitlines()
        assert not any(game.id in line for line in lines)
        return [float(line.split()[1]) for line in lines if line.startswith("rulebard_turn_seconds_count")]

    game = Game(server)
    (before,) = turns()
    game.say("/use fire bolt")
    assert turns() == [before + 1]
    assert 'rulebard_request_seconds_count{route="api.table.take_turn",status="200"}' in server.get("/metrics").text


@pytest.fixture
def log(caplog):
    caplog.set_level(logging.INFO, "rulebard")
    return lambda: [json.loads(JsonLines().format(record)) for record in caplog.records]


def test_the_json_log_has_each_request_and_fault_and_no_secret_or_story(server, log, monkeypatch):
    def fail(*_, **__):
        raise ValueError("I whisper the password")

    game = Game(server)
    invite = game.post("invites", expect=201)["token"]
    server.get(f"/api/invites/{invite}")
    server.get(f"/host?token={TOKEN}", follow_redirects=False)
    server.get(f"/api/tables/{invite}")
    monkeypatch.setattr("rulebard.server.play.turn.tell", fail)
    server.post(f"{game.url}/turns?wait=false", json={"text": "/roll 1d6 for the password"})
    server.portal.call(lambda: server.app.state.house.conductor.crew.finished(game.id, 2))
    logging.getLogger("rulebard.server").warning("It failed: %s", ValueError("the password"))
    logging.getLogger("library").warning("Sent %s", "the password")
    assert not any(secret in json.dumps(log()) for secret in (invite, TOKEN, "password"))
    fault = next(line for line in log() if line["level"] == "error")
    assert (fault["table"], fault["turn"], fault["error"]) == (game.id, 2, "ValueError")
    assert fault["trace"][-1].endswith(" fail")
    assert {"route": "api.table.take_turn", "table": game.id}.items() <= next(
        e for e in log() if "turn" in e.get("route", "")
    ).items()


def test_a_seat_has_only_so_many_streams(party, monkeypatch):
    monkeypatch.setattr("rulebard.server.play.following.MAX_STREAMS", 1)
    house, run = party.client.app.state.house, party.client.portal.call
    updates = house.following.follow(run(house.seats.holder, party.ann.token), 0)
    run(updates.asend, None)
    assert party.ann.get("events", 409)["code"] == "too_many_streams"
    run(updates.aclose)
