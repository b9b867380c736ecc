"""Every call is counted against the day's caps, and the host can inspect it."""

import json
import threading
import time

import httpx
import pytest
from party import Party, eventually

from rulebard.server.store import calls as stored
from support import MODEL_KEY, Game, answer, call, connect_model, story, verdict

TELLER = "/api/storyteller"


@pytest.fixture(autouse=True)
def caps_as_shipped(home, monkeypatch):
    monkeypatch.delenv("RULEBARD_SEAT_TOKENS")
    monkeypatch.delenv("RULEBARD_TABLE_TOKENS")


def counted(text, prompt=3000, reply=20, **delta):
    """A story whose tokens the endpoint reports."""
    chunks = [
        {"choices": [{"delta": {"content": text, **delta}, "finish_reason": "stop"}]},
        {"choices": [], "usage": {"prompt_tokens": prompt, "completion_tokens": reply}},
    ]
    return httpx.Response(200, text="".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks))


def calls(client, **query):
    return client.get(f"{TELLER}/calls", params=query).json()


def today(client):
    return client.get(f"{TELLER}/usage").json()


def cap(client, **limits):
    assert client.patch(f"{TELLER}/limits", json=limits).status_code == 200


def test_caps_are_on_by_default_and_a_seat_sees_its_use(client, game, endpoint):
    assert game.view()["tokens"] is None
    connect_model(client)
    endpoint.will(counted("It glows."))
    game.say("/use light")
    caps = {"seat_cap": 1_000_000, "table_cap": 3_000_000}
    assert game.view()["tokens"] == {"seat_used": 3020, "table_used": 3020, **caps, "used_up": False, "warnings": []}
    assert "3,020 of 1,000,000" in client.get(f"/tables/{game.id}").text
    assert "3,020 of 3,000,000" in client.get("/storyteller").text


def test_at_the_cap_the_built_in_storyteller_plays_on_until_the_next_day(client, game, model, monkeypatch):
    cap(client, seat_tokens=3000)
    model.will(counted("It glows."))
    game.say("/use light")
    game.post("undo")
    for line in ("I cast magic missile", "/use magic missile"):
        turn = game.say(line)
        assert (turn["teller"], turn["notice"].count("this seat has used its 3,000 tokens for today")) == (
            "built-in",
            1,
        )
    assert (game.track("slot_1"), game.view()["tokens"]["used_up"], today(client)["calls"]) == (2, True, 1)
    refused = client.post(f"{game.url}/continue")
    assert (refused.status_code, game.view()["can_continue"]) == (409, False) and "used up" in refused.text
    tomorrow = time.time() + 86_400
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    model.will(counted("It glows again."))
    assert (game.say("/use light")["teller"], today(client)["tokens"]) == ("bard-1", 3020)


def test_one_seats_cap_leaves_the_others_and_the_tables_stops_all_of_its_own(client, model, dice):
    party = Party(client)
    ann = party.join("Ann", hero="cleric")
    cap(client, seat_tokens=3000, table_tokens=6000)
    model.will(counted("Hers glows."), counted("His glows."), counted("It glows."))
    assert [seat.say("/use light")["teller"] for seat in (ann, ann, party.host)] == ["bard-1", "built-in", "bard-1"]
    cap(client, seat_tokens=0)
    assert "this table has used its 6,000 tokens" in ann.say("/use light")["notice"]
    assert [ann.get()["tokens"][name] for name in ("seat_used", "table_used")] == [3020, 6040]
    assert Game(client).say("/use light")["teller"] == "bard-1"
    assert [(seat["seat"], seat["tokens"]) for seat in today(client)["tables"][0]["seats"]] == [(1, 3020), (2, 3020)]


def test_use_and_caps_survive_a_restart(serve, endpoint):
    with serve() as client:
        game = Game(client)
        connect_model(client)
        cap(client, table_tokens=100)
        endpoint.will(counted("It glows."))
        game.say("/use light")
    with serve() as game.client:
        assert game.say("/use light")["teller"] == "built-in"


def test_failed_cut_and_undone_calls_are_counted_by_estimate(client, game, model):
    model.will(httpx.Response(503), story("It gl", finish=None), story("It glows. It", finish="length"))
    game.say("/use light")
    game.say("/use light")
    model.will(story("Darts fly. ", threading.Event()))
    game.say("/use magic missile", wait=False)
    game.until(lambda turn: turn["narration"])
    assert calls(client)[0]["status"] == "running"
    game.post("undo")
    eventually(lambda: calls(client)[0]["status"] != "running")
    made = calls(client)
    assert [(each["status"], each["estimated"], each["reply_tokens"]) for each in made] == [
        ("stopped", True, 4),
        ("cut", True, 1024),
        ("failed", True, 2),
        ("failed", True, 0),
    ]
    assert min(each["prompt_tokens"] for each in made) > 200
    assert today(client)["tokens"] == sum(each["prompt_tokens"] + each["reply_tokens"] for each in made)


def test_tests_and_described_heroes_are_counted_and_an_invite_is_capped(client, model):
    party, wish = Party(client), {"describe": "A sly halfling thief"}
    cap(client, seat_tokens=100)
    model.will(story("A door."), verdict("light_torch"), *(answer(call("fill_form", **{"class": "rogue"})),) * 3)
    client.post(f"{TELLER}/test")
    client.post("/api/worlds/classic-d20/draft", json=wish)
    party.host.post("draft", **wish)
    notices = [client.post(f"{party.invite()}/draft", json=wish).json()["notice"] for _ in range(2)]
    assert (notices[0], "has used its 100 tokens" in notices[1]) == ("", True)
    use = {
        table["table_id"]: [(seat["seat"], seat["calls"]) for seat in table["seats"]]
        for table in today(client)["tables"]
    }
    assert use == {None: [(None, 3)], party.id: [(None, 1), (1, 1)]}


@pytest.mark.parametrize("limits", [{"seat_tokens": -1}, {"table_tokens": "lots"}, {"turn_deadline": 0}, {"cap": 5}])
def test_a_limit_that_makes_no_sense_is_named(client, limits):
    response = client.patch(f"{TELLER}/limits", json=limits)
    assert (response.status_code, next(iter(limits)) in response.json()["message"]) == (422, True)


def test_the_inspector_has_each_prompt_reply_call_count_and_time(client, game, model):
    model.will(verdict("light"), counted("It <i>glows</i>.", reasoning="Keep the bell a secret."))
    number = game.say(f"I cast light <script>{MODEL_KEY}</script>")["number"]
    told, read = (client.get(f"{TELLER}/calls/{each['id']}").json() for each in calls(client, table=game.id))
    assert (read["role"], read["turn"], read["seat"], read["answer"]) == ("judge", number, 1, "call")
    assert (read["calls"][0]["arguments"], read["tools"][0]["name"]) == ('{"action": "light"}', "read_action")
    sent = json.loads(json.dumps(model.requests[1]["messages"]).replace(MODEL_KEY, "…"))
    assert (told["messages"], told["text"], told["thinking"]) == (sent, "It <i>glows</i>.", "Keep the bell a secret.")
    assert (told["prompt_tokens"], told["reply_tokens"], told["estimated"], told["seconds"] >= 0) == (
        3000,
        20,
        False,
        True,
    )
    page = client.get(f"/storyteller/calls/{told['id']}").text
    assert "It &lt;i&gt;glows" in page and "<script>" not in page and MODEL_KEY not in page
    assert "3,000 in, 20 out" in client.get("/storyteller/calls").text
    assert "bell a secret" not in json.dumps(game.view())
    assert calls(client, table="another") == calls(client, before=read["id"]) == []


def test_the_inspector_is_bounded_and_forgets_a_deleted_game_but_the_count_stands(client, game, model, monkeypatch):
    monkeypatch.setattr(stored, "KEPT_CALLS", 2)
    monkeypatch.setattr("rulebard.server.play.metering.KEPT_CHARACTERS", 400)
    for word in ("glows", "shines", "gleams"):
        model.will(counted(f"It {word}."))
        game.say("/use light")
    assert [each["id"] for each in calls(client)] == [3, 2]
    assert client.get(f"{TELLER}/calls/1").json()["code"] == "no_such_call"
    assert "characters are not kept" in client.get(f"{TELLER}/calls/3").json()["messages"][0]["content"]
    client.delete(game.url)
    assert (calls(client), today(client)["tokens"]) == ([], 3 * 3020)


def test_the_host_alone_is_warned_of_silent_truncation(client, model, dice):
    party = Party(client)
    ann = party.join("Ann", hero="cleric")
    model.will(counted("It glows.", prompt=100))
    assert ann.say("/use light")["narration"] == "It glows."
    (warning,) = client.get(TELLER).json()["warnings"]
    assert warning.startswith("bard-1 read 100 tokens of a prompt of about") and calls(client)[0]["warning"] == warning
    assert (party.host.get()["tokens"]["warnings"], ann.get()["tokens"]["warnings"]) == ([warning], [])
    assert warning in client.get(f"/tables/{party.id}").text and warning in client.get("/storyteller").text


def test_a_reply_with_broken_text_is_kept_and_shown(client, game, model):
    model.will(counted("It \ud83d glows.", reasoning="\udc00"))
    turn = game.say("/use light")
    assert (turn["status"], "fault" in turn["notice"]) == ("done", False)
    assert client.get("/storyteller/calls/1").status_code == 200
