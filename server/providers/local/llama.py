"""The process that runs llama.cpp's server. It reads its orders as a line of JSON, and answers with its address."""

import json
import os
import signal
import sys
from typing import Any

import xllamacpp  # pyright: ignore[reportMissingTypeStubs]


def main() -> None:
    # Ctrl+C reaches this process too, and the game's server needs it until its turns are closed.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    orders, llama = json.loads(sys.stdin.readline()), _untyped(xllamacpp)
    params = llama.CommonParams()
    params.model.path = orders["file"]
    params.n_ctx = orders["context"]
    params.hostnames, params.port = ["127.0.0.1"], 0
    params.api_keys = [orders["key"]]
    params.ui = params.endpoint_slots = False
    params.cache_ram_mib = 1024  # of earlier prompts; its own default is eight times that
    params.verbosity = 1  # errors
    if orders["threads"]:
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = orders["threads"]
    server = llama.Server(params)
    print(f"\n{server.listening_address}", flush=True)
    sys.stdin.read()  # it ends when the game's server does, however that comes about
    os._exit(0)  # without waiting for a reply that is still being written


def _untyped(module: object) -> Any:
    return module


if __name__ == "__main__":
    main()
