"""`rulebard serve --local`: getting a model going, and saying how that is coming along."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import contextmanager
from importlib.util import find_spec

from rich.progress import track

from ..providers import Connection
from ..providers.interface import DEFAULT_MAX_TOKENS
from ..providers.local import DEFAULT_CONTEXT, LocalError
from ..settings import Settings
from .output import fail, say


@contextmanager
def local_model(source: str, settings: Settings) -> Generator[Connection]:
    if not (find_spec("xllamacpp") and find_spec("gguf")):
        fail('--local needs the `local` extra. In Rulebard\'s folder, install it with: pip install ".[local]"')
    from ..providers.local.fetch import fetch
    from ..providers.local.runner import running

    try:
        model = fetch(source, settings.models_folder, say, _progress)
        say(f"Loading {model.name}.")
        with running(
            model,
            settings.home.expanduser() / "llama.log",
            context=settings.context or DEFAULT_CONTEXT,
            max_tokens=settings.max_tokens or DEFAULT_MAX_TOKENS,
            threads=settings.local_threads,
        ) as connection:
            yield connection
    except LocalError as error:
        fail(str(error))


def _progress(tensors: Sequence[str]) -> Iterable[str]:
    return track(tensors, "Converting it for llama.cpp")
