"""A deeper model than the encoder, DeBERTa-v3-xsmall, which follows tense, mood and who does what to whom."""

import logging
import threading
import time
from functools import lru_cache
from pathlib import Path
from typing import Any

from .encoder import downloaded, fetch, load_tokenizer
from .listener_graph import Published, load_graph
from .tuned import Tuned, Tuning

MODEL = "cross-encoder/nli-deberta-v3-xsmall"
TOKENIZER, WEIGHTS = "tokenizer.json", "model.safetensors"
MEGABYTES = 292
ABANDONED = 600  # seconds since a download last grew

log = logging.getLogger(__name__)


def published() -> Published:
    return Published(fetch(MODEL, WEIGHTS))


def _sweep(folder: Path) -> None:
    """The hub neither resumes nor removes a download that the end of a process cut short."""
    for part in folder.glob("blobs/*.incomplete"):
        if time.time() - part.stat().st_mtime > ABANDONED:
            part.unlink(missing_ok=True)


class Listener:
    """Nobody waits for its download: the encoder reads alone until then, and for good if `trouble` says why."""

    def __init__(self, tuning: Tuning) -> None:
        self.trouble, self._tuning, self._lock = "", tuning, threading.Lock()
        self._tuned: Tuned | None = None
        self._download = threading.Thread(target=self._fetch, daemon=True)
        if not all(downloaded(MODEL, file) for file in (TOKENIZER, WEIGHTS)):
            log.warning("The built-in judge is downloading %s (%d MB), to read better.", MODEL, MEGABYTES)
            self._download.start()

    @property
    def is_downloading(self) -> bool:
        return self._download.is_alive()

    def wait(self) -> Tuned | None:
        if self.is_downloading:
            self._download.join()
        return self.load()

    def load(self) -> Tuned | None:
        with self._lock:
            if self._tuned is None and not (self.is_downloading or self.trouble):
                try:
                    self._tuned = Tuned(self._tuning, load_tokenizer(MODEL), load_graph(published(), self._tuning))
                except Exception as error:  # the disk, the file and the runtime each raise their own kinds
                    self._give_up(error)
            return self._tuned

    def _fetch(self) -> None:
        from huggingface_hub.utils.tqdm import tqdm

        bar: Any = tqdm

        class Hidden(bar):  # or it would be drawn over a game in the terminal
            def __init__(self, *given: Any, **named: Any) -> None:
                bar.__init__(self, *given, **named | {"disable": True})

        try:
            _sweep(Path(fetch(MODEL, TOKENIZER, tqdm_class=Hidden)).parents[2])
            fetch(MODEL, WEIGHTS, tqdm_class=Hidden)
        except Exception as error:
            self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        self.trouble = f"its second model, {MODEL}, could not be loaded ({type(error).__name__})"
        log.warning("The built-in judge misreads a little more than usual: %s: %s", self.trouble, error)


@lru_cache(maxsize=1)
def listener_with(tuning: Tuning) -> Listener:
    """One for the process, as it is large."""
    return Listener(tuning)
