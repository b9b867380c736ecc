"""Presets, context sizes, a model for each role, and a turn's deadline."""

import json
import threading

import httpx
import pytest

from rulebard.server.play.storytellers import Charge
from rulebard.server.providers import Message, Request
from support import MODEL_KEY, MODEL_URL, Model, answer, call, story, verdict

OTHER_URL = "http://other.test/v1"
TELLER = "/api/storyteller"


def provider(client, role, charge=None):
    return client.portal.call(client.app.state.house.storytellers.provider, role, charge or Charge())


def fields(view, *names):
    return tuple(view[name] for name in names)


@pytest.fixture
def other(endpoint):
    model = Model()
    endpoint.router.post(f"{OTHER_URL}/chat/completions").mock(side_effect=model)
    return model


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ({}, ("https://api.openai.com/v1", "responses", 32_768, 4096)),
        ({"wire": "chat"}, ("https://api.openai.com/v1", "chat", 32_768, 4096)),
        ({"preset": "ollama"}, ("http://localhost:11434/v1", "chat", 4096, 1024)),
        ({"base_url": "http://127.0.0.1:11434/v1/"}, ("http://127.0.0.1:11434/v1", "chat", 4096, 1024)),
        ({"preset": "ollama", "base_url": MODEL_URL, "context": 8192}, (MODEL_URL, "chat", 8192, 1024)),
        (
            {"preset": "gemini", "context": 4096},
            ("https://generativelanguage.googleapis.com/v1beta/openai", "chat", 4096, 1024),
        ),
        ({"base_url": MODEL_URL}, (MODEL_URL, "chat", 16_384, 1024)),
        ({"base_url": f"{MODEL_URL}/responses"}, (MODEL_URL, "responses", 16_384, 1024)),
        ({"base_url": MODEL_URL, "max_tokens": 50_000}, (MODEL_URL, "chat", 52_048, 50_000)),
    ],
)
def test_a_preset_or_an_address_fills_in_the_rest(server, form, expected):
    view = server.put(TELLER, json={"model": "m", **form}).json()
    assert fields(view, "base_url", "wire", "context", "max_tokens") == expected
    assert provider(server, "narrator").room == view["context"] - view["max_tokens"]


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("", {"model": "m", "preset": "olama"}, "'ollama'"),
        ("", {"model": "m", "context": 2048}, "4096"),
        ("", {"model": "m", "context": 4096, "max_tokens": 4000}, "leaves too little of a context of 4,096"),
        ("", {"model": "a\x00b"}, "Give the model's name"),
        ("/roles/judge", {"model": "m"}, "Pick this model's provider"),
        ("/roles/judge", {"preset": "ollama"}, "Give the model's name"),
        ("/roles/bard", {"use": "built-in"}, "'judge', 'scribe', 'inventor', 'counsel' or 'hob'"),
    ],
)
def test_a_setting_that_cannot_work_is_named(server, path, body, cause):
    response = server.put(TELLER + path, json=body)
    assert (response.status_code, cause in response.json()["message"]) == (422, True), response.text


def test_a_connection_saved_by_an_earlier_version_still_plays(client, game, endpoint):
    saved = {"model": "old", "base_url": MODEL_URL, "api_key": MODEL_KEY, "max_tokens": 50_000}
    client.app.state.house.store.put_setting("connection", json.dumps(saved))
    endpoint.will(story("It glows."))
    assert (game.say("/use light")["teller"], client.get("/storyteller").status_code) == ("old", 200)
    assert provider(client, "narrator").room > 0


def test_a_turn_is_played_through_responses(client, game, endpoint):
    endpoint.router.post(f"{MODEL_URL}/responses").mock(side_effect=endpoint)
    client.put(TELLER, json={"model": "m", "base_url": MODEL_URL, "wire": "responses"})
    read = {"type": "function_call", **call(action="magic_missile")["function"]}
    told = [
        {"type": "response.output_text.delta", "delta": "Darts fly."},
        {"type": "response.completed", "response": {"status": "completed"}},
    ]
    endpoint.will(
        httpx.Response(200, json={"status": "completed", "output": [read]}),
        httpx.Response(200, text="".join(f"data: {json.dumps(event)}\n\n" for event in told)),
    )
    assert (game.say("I cast magic missile")["narration"], game.track("slot_1")) == ("Darts fly.", 3)


def test_the_built_in_judge_with_a_model_narrator_is_one_call_a_turn(client, game, model):
    view = client.put(f"{TELLER}/roles/judge", json={"use": "built-in"}).json()
    assert (view["judge"]["model"], view["scribe"]["model"], provider(client, "judge")) == (None, "bard-1", None)
    model.will(story("Darts fly."))
    turn = game.say("I cast magic missile")
    assert (turn["narration"], turn["notice"], game.track("slot_1"), len(model.requests)) == ("Darts fly.", "", 3, 1)
    assert client.delete(f"{TELLER}/roles/judge").json()["judge"]["model"] == "bard-1"


def test_a_role_can_have_another_model_at_the_narrators_endpoint(client, game, model):
    client.put(f"{TELLER}/roles/judge", json={"model": "quick", "max_tokens": 64})
    client.put(f"{TELLER}/roles/scribe", json={"model": "cheap"})
    model.will(verdict("light"), story("It glows."))
    game.say("I cast light")
    assert [fields(sent, "model", "max_tokens") for sent in model.requests[:2]] == [("quick", 64), ("bard-1", 1024)]
    assert (model.headers[0]["authorization"], provider(client, "scribe").name) == (f"Bearer {MODEL_KEY}", "cheap")
    assert client.delete(TELLER).json()["scribe"]["model"] is None


def test_a_judge_elsewhere_gets_only_its_own_key_and_its_failure_spares_the_narrator(client, game, model, other):
    client.put(f"{TELLER}/roles/judge", json={"model": "quick", "base_url": OTHER_URL})
    other.will(httpx.Response(401))
    model.will(story("It glows."))
    turn = game.say("I cast light")
    assert (turn["narration"], "The built-in storyteller read this line" in turn["notice"]) == ("It glows.", True)
    assert MODEL_KEY not in other.headers[0]["authorization"]


def test_the_environment_sets_the_preset_the_roles_and_the_limits(serve, monkeypatch):
    names = {"MODEL": "big", "PRESET": "lmstudio", "CONTEXT": "6000", "JUDGE_MODEL": "built-in", "SCRIBE_MODEL": "wee"}
    for name, value in {**names, "TURN_DEADLINE": "45"}.items():
        monkeypatch.setenv(f"RULEBARD_{name}", value)
    with serve() as client:
        view = client.get(TELLER).json()
        assert fields(view, "base_url", "context") == fields(view["scribe"], "base_url", "context")
        assert fields(view, "base_url", "context") == ("http://localhost:1234/v1", 6000)
        assert (view["judge"]["model"], view["scribe"]["model"]) == (None, "wee")
        assert "RULEBARD_JUDGE_MODEL" in client.put(f"{TELLER}/roles/judge", json={"use": "narrator"}).text
        assert "RULEBARD_TURN_DEADLINE" in client.patch(f"{TELLER}/limits", json={"turn_deadline": 9}).text
        assert "RULEBARD_SCRIBE_MODEL" in client.get("/storyteller").text


def test_the_judge_and_the_narrator_share_one_deadline(client, game, model):
    model.will(verdict("light"), story("It glows."))
    game.say("I cast light")  # so that opening the connection and loading the judge are not on the clock
    client.patch(f"{TELLER}/limits", json={"turn_deadline": 2})
    model.will(verdict("magic_missile"), story("Darts", threading.Event()))
    turn = game.say("I cast magic missile")
    assert "within the 2 seconds that a turn may take" in turn["notice"]
    assert (turn["status"], turn["teller"], game.track("slot_1")) == ("done", "built-in", 3)


def test_a_turn_that_is_out_of_time_calls_nothing_but_its_scribe_still_can(client, model):
    long_ago, request = Charge(began=-1e9), Request([Message("user", "Sum up.")])
    with pytest.raises(Exception, match="seconds that a turn may take"):
        client.portal.call(provider(client, "narrator", long_ago).complete, request)
    model.will(answer(text="They rowed.", finish="stop"))
    assert client.portal.call(provider(client, "scribe", long_ago).complete, request).text == "They rowed."


def test_a_server_without_tools_costs_its_extra_calls_once(client, game, model):
    def turn():
        return answer(text='{"action": "light"}', finish="stop"), story("It glows.")

    (read, told), refused = turn(), httpx.Response(400, json={"error": {"message": "tools are not supported"}})
    model.will(refused, read, refused, told, *turn())
    assert [game.say("I cast light")["teller"] for _ in range(2)] == ["bard-1"] * 2
    assert "asked for JSON instead" in client.get("/storyteller").text


def test_no_call_is_ever_sent_back_so_none_needs_its_signature(game, model):
    model.will(verdict("none"), story(call("move_scene", exit="board")), story("The fog closes."))
    game.say("Right, let us be off")
    assert {tuple(message) for message in model.requests[-1]["messages"]} == {("role", "content")}


def test_every_schema_keeps_clear_of_the_keywords_that_ollama_drops_or_openai_refuses(game, model):
    model.will(verdict("none"), story("She waits."))
    game.say("Hello")
    schemas = json.dumps([model.tools(0), model.tools(1)])
    assert not [word for word in ("$ref", "oneOf", "allOf", "not", "if") if f'"{word}":' in schemas]


def test_the_pages_forms_take_blank_fields(client, model):
    blank = dict.fromkeys(("preset", "base_url", "api_key", "wire", "context", "max_tokens"), "")
    assert client.post("/storyteller/roles/judge", data={**blank, "use": "own", "model": "quick"}).status_code == 200
    assert client.post("/storyteller/limits", data={"turn_deadline": ""}).status_code == 200
    assert fields(client.get(TELLER).json()["judge"], "model", "base_url") == ("quick", MODEL_URL)
    refused = client.post("/storyteller/roles/judge", data={**blank, "model": "<b>", "base_url": "nowhere"})
    assert (refused.status_code, 'value="&lt;b&gt;"' in refused.text) == (422, True)
