"""Running a GGUF file on llama.cpp, in a process of its own, so that a model that crashes takes no game with it."""

import json
import secrets
import subprocess
import sys
from collections.abc import Generator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2

from ..interface import MIN_CONTEXT, Connection
from . import LocalError
from .fetch import LocalModel


@contextmanager
def running(
    model: LocalModel, log: Path, *, context: int, max_tokens: int, threads: int | None
) -> Generator[Connection]:
    """llama.cpp answers any web page that asks, so it is given a key that only this process knows."""
    key = secrets.token_urlsafe(24)
    orders = {"file": str(model.file), "context": context, "key": key, "threads": threads}
    log.parent.mkdir(parents=True, exist_ok=True)
    command = [sys.executable, "-P", "-m", f"{__package__}.llama"]
    with (
        log.open("wb") as errors,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, bufsize=0) as process,
    ):
        assert process.stdin is not None and process.stdout is not None
        try:
            with suppress(BrokenPipeError):  # its log then says why
                process.stdin.write(f"{json.dumps(orders)}\n".encode())
            address = next((line.decode().strip() for line in process.stdout if line.startswith(b"http://")), None)
            if address is None:
                raise LocalError(f"llama.cpp could not run {model.file}: {_cause(log, process.wait())}. See {log}.")
            context = _context(address, key)
            if context < MIN_CONTEXT:
                raise LocalError(f"{model.name} has a context of {context:,} tokens, and play needs {MIN_CONTEXT:,}.")
            yield Connection(
                model=model.name,
                base_url=f"{address}/v1",
                api_key=key,
                max_tokens=max_tokens,
                context=context,
                preset="llama.cpp",
            )
        finally:
            process.kill()


def _context(address: str, key: str) -> int:
    """It is less than was asked for, if the model was trained on less."""
    try:
        answer = httpx2.get(f"{address}/props", headers={"Authorization": f"Bearer {key}"}, trust_env=False, timeout=60)
        return answer.raise_for_status().json()["default_generation_settings"]["n_ctx"]
    except httpx2.HTTPError as error:
        raise LocalError(f"llama.cpp started, but does not answer: {error}.") from None


def _cause(log: Path, code: int) -> str:
    lines = log.read_text(encoding="utf-8", errors="replace").strip().splitlines()
    last = lines[-1] if lines else f"it stopped with code {code}, as it does when memory runs out"
    found = (line.partition("error loading model: ")[2] for line in lines)
    return next(filter(None, found), last).rstrip(".")[:300]
