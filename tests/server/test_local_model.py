"""`rulebard serve --local`. Two tests run a real model: SmolLM2-135M, which is downloaded once."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from itertools import repeat
from pathlib import Path

import httpx
import httpx2
import pytest
import respx
from party import eventually
from typer.testing import CliRunner

from rulebard.server.cli import app
from rulebard.server.providers.local import DEFAULT_MODEL, LocalError
from rulebard.server.providers.local.fetch import fetch, pick
from rulebard.server.providers.local.runner import running
from support import TOKEN, Game

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
real = pytest.mark.skipif("CI" not in os.environ, reason="it downloads 270 MB: set CI=1 to run it")


def refused(*arguments):
    result = CliRunner().invoke(app, ["serve", "--port", "0", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 1
    return result.output


@pytest.fixture
def hub():
    """Hugging Face's list of a repository's files, mocked. Any other request fails the test."""
    with respx.mock(using="httpcore2") as router:
        yield router.get(path__regex=r"/api/models/.*/tree/")


@pytest.fixture(scope="module")
def real_home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@contextmanager
def serving(home, **settings):
    command = [Path(sys.executable).with_name("rulebard"), "serve", "--port", "0", "--local", SMALL]
    environment = {**os.environ, "RULEBARD_HOME": str(home), **settings}
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", env=environment) as server:
        try:
            origin = next(line.strip().partition("/host")[0] for line in server.stdout if "/host?token=" in line)
            with httpx2.Client(base_url=origin, headers={"Authorization": f"Bearer {TOKEN}"}, timeout=300) as client:
                yield client
        finally:
            server.kill()


def is_gone(address):
    try:
        httpx2.get(address)
    except httpx2.TransportError:
        return True
    return False


@real
def test_turns_are_played_on_a_real_model_with_no_key(real_home):
    with serving(real_home, RULEBARD_MAX_TOKENS="40", RULEBARD_CONTEXT="4096", RULEBARD_LOCAL_THREADS="1") as client:
        teller, game = client.get("/api/storyteller").json(), Game(client)
        assert (teller["source"], teller["model"], teller["judge"]["use"]) == ("local", SMALL[14:], "built-in")
        assert httpx2.post(f"{teller['base_url']}/chat/completions", json={}).status_code == 401
        assert client.delete("/api/storyteller").status_code == 409
        turns = [game.say(line) for line in ("I cast Magic Missile at the fog", "I cast Mage Armor")]
        assert [turn["rulings"][0]["title"] for turn in turns] == ["Magic Missile", "Mage Armor"]
        assert game.track("slot_1") == 2 and all(turn["narration"] for turn in turns)
        # So small a model may write nothing fit to show, but it must have read each prompt and written words.
        calls = [
            client.get(f"/api/storyteller/calls/{each['id']}").json()
            for each in client.get("/api/storyteller/calls").json()
        ]
        told = [each for each in calls if each["role"] == "narrator"]
        assert {each["turn"] for each in told} == {turn["number"] for turn in turns}
        assert not [each for each in calls if each["error"] or each["warning"] or each["role"] == "judge"]
        assert any(re.search(r"\w+ \w+ \w+", each["text"]) for each in told)
    assert eventually(lambda: is_gone(teller["base_url"])), "llama.cpp ends with the server, even one that is killed"


@real
def test_a_converted_model_knows_what_the_original_does_and_needs_no_network_again(real_home):
    fetch(SMALL, real_home / "models", print, iter)
    with respx.mock(using="httpcore2"):
        model = fetch(SMALL, real_home / "models", print, iter)
    with running(model, real_home / "log", context=16_384, max_tokens=16, threads=1) as connection:
        question = [{"role": "user", "content": "What is the capital of France?"}]
        reply = httpx2.post(
            f"{connection.base_url}/chat/completions",
            json={"messages": question, "temperature": 0, "max_tokens": 16},
            headers={"Authorization": f"Bearer {connection.api_key}"},
            timeout=120,
        )
    assert "Paris" in reply.json()["choices"][0]["message"]["content"]
    assert connection.context == 8192, "it was trained on no more"


@pytest.mark.parametrize(
    ("wanted", "picked"),
    [
        (None, ["m-Q4_K_M.gguf"]),
        ("q8_0", ["big/m-Q8_0-00001-of-00002.gguf", "big/m-Q8_0-00002-of-00002.gguf"]),
        ("m-F16.gguf", ["m-F16.gguf"]),
    ],
)
def test_one_file_of_a_repository_is_picked(wanted, picked):
    shards = [f"big/m-Q8_0-0000{number}-of-00002.gguf" for number in (2, 1)]
    assert pick("a/b", ["README.md", "mmproj-Q4_K_M.gguf", "m-F16.gguf", "m-Q4_K_M.gguf", *shards], wanted) == picked


def test_the_default_is_a_gguf_that_is_downloaded_once(hub, tmp_path, monkeypatch):
    def download(repository, name):
        asked.append((repository, name))
        (tmp_path / name).write_bytes(b"GGUF")
        return str(tmp_path / name)

    asked, files = [], ("m-Q2_K.gguf", "m-Q4_K_M.gguf")
    hub.respond(json=[{"type": "file", "path": name, "size": 4, "oid": "0"} for name in files])
    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    assert {fetch(DEFAULT_MODEL, tmp_path / "models", print, iter).name for _ in range(2)} == {"m-Q4_K_M"}
    assert (asked, hub.call_count) == ([(DEFAULT_MODEL.partition(":")[0], "m-Q4_K_M.gguf")], 1)
    with pytest.raises(LocalError, match=r"It has m-Q2_K\.gguf, m-Q4_K_M\.gguf"):
        fetch("a/b:Q9", tmp_path / "models", print, iter)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(httpx.Response(404), "it does not exist"), (httpx2.ConnectError("no route"), "cannot be reached")],
)
def test_a_model_that_cannot_be_fetched_is_named_with_what_to_do(hub, reply, cause, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)  # between the hub's own retries
    hub.mock(side_effect=repeat(reply))
    said = refused("--local")
    assert DEFAULT_MODEL.partition(":")[0] in said and cause in said and "--local FILE.gguf" in said


def test_what_is_not_a_model_is_named(tmp_path):
    (tmp_path / "notes.txt").write_text("Buy milk")
    (tmp_path / "torn.gguf").write_bytes(b"GGUF\x03\0\0\0")
    assert "is not a GGUF file" in refused("--local", tmp_path / "notes.txt")
    assert "llama.cpp could not run" in refused("--local", tmp_path / "torn.gguf")
    assert "is not a file, a folder or a Hugging Face name" in refused("--local", "models/gone.gguf")
    assert "needs a readable config.json" in refused("--local", tmp_path)
    assert "add --local" in refused("a/b")


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"model_type": "qwen3"}, "is a “qwen3” model"),
        ({"model_type": "llama", "rope_scaling": {"factor": 8}}, "scales its positions"),
        ({"model_type": "llama"}, "has no usable hidden_size"),
    ],
)
def test_safetensors_that_cannot_be_converted_are_named(tmp_path, config, cause):
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "tokenizer.json").write_text(json.dumps({"pre_tokenizer": {"type": "ByteLevel"}}))
    assert cause in refused("--local", tmp_path)


def test_without_the_extra_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr("rulebard.server.cli.local.find_spec", lambda _: None)
    assert 'pip install ".[local]"' in refused("--local")
