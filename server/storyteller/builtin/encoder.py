"""Sentence embeddings from all-MiniLM-L6-v2, quantized (23 MB), on the CPU."""

import logging
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

MODEL = "Xenova/all-MiniLM-L6-v2"
WIDTH = 384
Vector = NDArray[np.float32]
Run = Callable[[Sequence[int], Sequence[int]], Vector]  # a vector for each token, from the tokens and their marks

log = logging.getLogger(__name__)


def dots(rows: Vector, vector: Vector) -> Vector:
    """Not `@`: the threads that it starts on a large matrix cost more than they save on a busy machine."""
    return np.einsum("ij,j->i", rows, vector)


class Encoder:
    """Loads on first use. If the model cannot be had, every similarity is 0 and `trouble` says why."""

    def __init__(self) -> None:
        self.trouble = ""
        self._embed: Callable[[str], Vector] | None = None
        self._each_word: Callable[[tuple[str, ...]], Vector] | None = None
        self._lock = threading.Lock()

    def load(self) -> Callable[[str], Vector] | None:
        with self._lock:
            if self._embed is None and not self.trouble:
                try:
                    self._embed, self._each_word = _load()
                except Exception as error:  # the hub, the disk and the runtime each raise their own kinds
                    self.trouble = f"its model, {MODEL}, could not be loaded ({type(error).__name__})"
                    log.warning("The built-in judge matches names only: %s: %s", self.trouble, error)
            return self._embed

    def embed(self, text: str) -> Vector:
        embed = self.load()
        return embed(text) if embed else np.zeros(WIDTH, np.float32)

    def each_word(self, said: tuple[str, ...]) -> Vector:
        """A vector for each word, as it stands among the others."""
        self.load()
        return self._each_word(said) if self._each_word else np.zeros((len(said), WIDTH), np.float32)

    def similarities(self, text: str, others: Sequence[str]) -> list[float]:
        embed = self.load()
        if embed is None or not others:
            return [0.0] * len(others)
        vector = embed(text)
        return [float(vector @ embed(other)) for other in others]


def downloaded(model: str, file: str) -> str | None:
    import huggingface_hub

    hub: Any = huggingface_hub
    cached = hub.try_to_load_from_cache(model, file)
    return cached if isinstance(cached, str) else None


def fetch(model: str, file: str, **options: Any) -> str:
    import huggingface_hub

    hub: Any = huggingface_hub
    return downloaded(model, file) or hub.hf_hub_download(model, file, **options)


def graph_file() -> str:
    return fetch(MODEL, "onnx/model_quantized.onnx")


def load_tokenizer(model: str = MODEL) -> Callable[[str], list[int]]:
    """It gives a text's tokens between the two that open and close it."""
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(fetch(model, "tokenizer.json")).compile()
    return lambda text: tokenizer.encode(text, padding=None).ids


def open_session(graph: str | bytes) -> Any:
    # This takes a while to import, and a game with a model may never need it.
    import onnxruntime  # pyright: ignore[reportMissingTypeStubs]

    runtime: Any = onnxruntime
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    return runtime.InferenceSession(graph, options)


def load_session(graph: str | bytes) -> Run:
    session = open_session(graph)

    # One text at a time: quantization is scaled per batch, so a batch would let texts shift each other.
    def run(tokens: Sequence[int], marks: Sequence[int]) -> Vector:
        ids, types = np.array([tokens], np.int64), np.array([marks], np.int64)
        return session.run(None, {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": types})[0][0]

    return run


def _load() -> tuple[Callable[[str], Vector], Callable[[tuple[str, ...]], Vector]]:
    run, tokenize = load_session(graph_file()), load_tokenizer()

    @lru_cache(maxsize=8192)
    def embed(text: str) -> Vector:
        tokens = tokenize(text)
        mean: Vector = run(tokens, [0] * len(tokens)).mean(axis=0)
        return mean / np.float32(np.linalg.norm(mean))

    @lru_cache(maxsize=256)
    def each_word(said: tuple[str, ...]) -> Vector:
        opening, closing = tokenize("")
        pieces = [tokenize(word)[1:-1][:4] or [closing] for word in said]
        tokens = [opening, *(piece for each in pieces for piece in each), closing]
        starts = np.cumsum([0, *map(len, pieces[:-1])])
        sums: Vector = np.add.reduceat(run(tokens, [0] * len(tokens))[1:-1], starts)
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)

    return embed, each_word
