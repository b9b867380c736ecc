"""The built-in judge's second model, and play while it is missing."""

import os
import threading

import numpy as np
import pytest

from rulebard.server.storyteller.builtin import listener as module
from rulebard.server.storyteller.builtin.learned import learned
from rulebard.server.storyteller.builtin.listener import Listener, listener_with, published
from rulebard.server.storyteller.builtin.listener_graph import load_graph
from rulebard.server.storyteller.builtin.mentions import Mention
from rulebard.server.storyteller.builtin.sense import Senses
from rulebard.server.storyteller.builtin.tuned import MOST_TOKENS, Tuning, line_passage

USED, RECALLED = (
    Mention("Web", "I cast ", "Web", " on the orcs."),
    Mention("Web", "Yesterday I cast ", "Web", " on the orcs."),
)


@pytest.fixture
def listener(encoder):
    return listener_with(learned().listening).load()


def test_untuned_the_graph_does_what_the_model_was_published_for(listener):
    """With its own head it tells what follows from a sentence, which needs the order of the words."""
    weights = published()
    run = load_graph(weights, Tuning({name: 0 * each for name, each in learned().listening.weights.items()}))

    def through(name, vector):
        return weights._open.get_tensor(f"{name}.weight") @ vector + weights._open.get_tensor(f"{name}.bias")

    def follows(premise, claim):
        tokens = listener.tokenize(premise) + listener.tokenize(claim)[1:]
        pooled = through("pooler.dense", run(tokens, [0] * len(tokens))[0])
        return through("classifier", pooled / (1 + np.exp(-1.702 * pooled))).argmax() == 1

    assert follows("The dog is asleep and the cat is running.", "The cat is running.")
    assert not follows("The cat is asleep and the dog is running.", "The cat is running.")


def test_it_tells_a_use_from_a_memory_by_itself(listener):
    assert listener.hear("", USED).use > 0 > listener.hear("", RECALLED).use


@pytest.mark.parametrize("noise", ["word " * 500, "?!" * 500, "🎲" * 500, "呪" * 500, ""])
def test_any_line_fits(listener, noise):
    for mention in (None, Mention("Web", noise, "Web", noise), Mention("Web", noise, f"Web{noise}", noise)):
        assert len(line_passage(listener.tokenize, noise, mention).tokens) <= MOST_TOKENS
        assert np.isfinite(listener.hear(noise, mention).use)


def test_lines_are_read_during_its_download_and_with_it_afterwards(encoder, monkeypatch):
    fetch, arrived = module.fetch, threading.Event()
    monkeypatch.setattr(module, "downloaded", lambda *_: None)
    monkeypatch.setattr(module, "fetch", lambda *file, **_: arrived.wait(60) and fetch(*file))
    senses = Senses(encoder, learned())
    senses.listener = Listener(learned().listening)
    alone = senses.hear("", USED).use
    assert senses.listener.is_downloading and alone > 0.9 and senses.hear("", RECALLED).use < 0.2
    arrived.set()
    assert senses.listener.wait() and senses.hear("", USED).use != alone


@pytest.mark.parametrize("fault", ["no network", "a broken file"])
def test_without_it_lines_are_still_read_and_the_log_says_why(encoder, monkeypatch, tmp_path, caplog, fault):
    def fetch(*_, **__):
        if fault == "no network":
            raise OSError(fault)
        (tmp_path / "model").write_bytes(b"cut short")
        return str(tmp_path / "model")

    monkeypatch.setattr(module, "downloaded", lambda *_: None)
    monkeypatch.setattr(module, "fetch", fetch)
    senses = Senses(encoder, learned())
    senses.listener = Listener(learned().listening)
    assert senses.listener.wait() is None and f"{module.MODEL}, could not be loaded" in caplog.text
    assert senses.hear("", USED).use > 0.9 > 0.2 > senses.hear("", RECALLED).use


def test_a_download_that_was_cut_short_is_cleared_away(monkeypatch, tmp_path):
    (tmp_path / "blobs").mkdir()
    for name in ("old.incomplete", "growing.incomplete", "whole"):
        (tmp_path / "blobs" / name).touch()
    for name in ("old.incomplete", "whole"):
        os.utime(tmp_path / "blobs" / name, (0, 0))
    monkeypatch.setattr(module, "downloaded", lambda *_: None)
    monkeypatch.setattr(module, "fetch", lambda _, file, **__: str(tmp_path / "snapshots" / "main" / file))
    Listener(learned().listening).wait()
    assert {each.name for each in (tmp_path / "blobs").iterdir()} == {"growing.incomplete", "whole"}
