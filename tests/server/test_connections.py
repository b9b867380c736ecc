"""Connecting a model, testing it, and where its key goes."""

import httpx
import pytest

from support import MODEL_URL, Game, answer, story, verdict


def test_the_key_is_never_shown_and_goes_only_to_its_own_address(client, model):
    assert "sk-secret" not in client.get("/api/storyteller").text + client.get("/storyteller").text
    assert client.put("/api/storyteller", json={"model": "other", "base_url": f"{MODEL_URL}/chat/completions"}).json()[
        "has_key"
    ]
    assert not client.put("/api/storyteller", json={"model": "other", "base_url": "http://elsewhere.test"}).json()[
        "has_key"
    ]
    assert client.delete("/api/storyteller").json()["source"] == "built-in"


def test_a_narrator_that_will_not_judge_is_not_tested_as_a_judge(client, endpoint):
    client.put("/api/storyteller/roles/judge", json={"use": "built-in"}).raise_for_status()
    endpoint.will(story("A door."))
    probes = client.post("/api/storyteller/test", json={"model": "bard-1", "base_url": MODEL_URL}).json()
    assert [(each["name"], each["passed"]) for each in probes] == [("Streamed narration", True)]


def test_testing_a_connection_saves_nothing(client, endpoint):
    form = {"model": "bard-1", "base_url": MODEL_URL}
    endpoint.will(story("A door."), verdict("light_torch"))
    assert [probe["passed"] for probe in client.post("/api/storyteller/test", json=form).json()] == [True, True]
    endpoint.will(httpx.Response(401))
    (probe,) = client.post("/api/storyteller/test", json=form).json()
    assert (probe["passed"], probe["detail"]) == (False, "Failed: model.test did not accept the API key (HTTP 401).")
    assert client.get("/api/storyteller").json()["source"] == "built-in"


@pytest.mark.parametrize(
    ("form", "code"),
    [
        ({"base_url": "localhost:11434"}, "bad_address"),
        ({"base_url": "file:///etc"}, "bad_address"),
        ({"api_key": "a\nb"}, "bad_key"),
        ({"model": " "}, "no_model"),
    ],
)
def test_a_connection_that_cannot_work_is_named(client, form, code):
    assert client.put("/api/storyteller", json={"model": "m", **form}).json()["code"] == code


def test_the_environment_sets_the_model(serve, endpoint, monkeypatch):
    for name, value in {"RULEBARD_MODEL": "env-1", "OPENAI_BASE_URL": MODEL_URL, "OPENAI_API_KEY": "sk-env"}.items():
        monkeypatch.setenv(name, value)
    with serve() as client:
        endpoint.will(story("It glows."))
        assert Game(client).say("/use light")["teller"] == "env-1"
        assert endpoint.headers[0]["authorization"] == "Bearer sk-env"
        assert client.delete("/api/storyteller").json()["code"] == "set_by_environment"


def test_the_environments_key_stays_with_the_environments_address(serve, endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-env")
    with serve() as client:
        client.put("/api/storyteller", json={"model": "m", "base_url": MODEL_URL})
        endpoint.will(story("It glows."))
        Game(client).say("/use light")
    assert "sk-env" not in endpoint.headers[0]["authorization"]


def test_a_failed_connection_test_names_its_first_cause(client, endpoint):
    endpoint.will(story("A door."), verdict("sing"), answer(text="La la.", finish="stop"))
    probes = client.post("/api/storyteller/test", json={"model": "bard-1", "base_url": MODEL_URL}).json()
    assert "“sing” is not one of the choices" in probes[1]["detail"]
