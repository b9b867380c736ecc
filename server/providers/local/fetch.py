"""From what the host named to a GGUF file on this machine."""

import hashlib
import re
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import httpx2
import huggingface_hub
from huggingface_hub.errors import HfHubHTTPError

from . import LocalError
from .convert import Track, check, convert

_HUB_NAME = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?::(.+))?")
_SHARD = re.compile(r"-\d{5}-of-\d{5}(?=\.gguf$)")
_FAVOURITES = ("Q4_K_M", "Q4_0", "Q4_K_S", "Q5_K_M", "Q8_0")
_SMALL_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja")
_OTHERWISE = "Check the name and the connection, or name a GGUF file: rulebard serve --local FILE.gguf"

_hub: Any = huggingface_hub


class LocalModel(NamedTuple):
    name: str
    file: Path


def fetch(source: str, folder: Path, say: Callable[[str], None], track: Track) -> LocalModel:
    """`source` is a GGUF file, a folder of safetensors, or OWNER/NAME[:PART OF A FILE'S NAME] on Hugging Face.

    What was fetched once is used again with no network. Conversions are kept in `folder`.
    """
    path, named = Path(source).expanduser(), _HUB_NAME.fullmatch(source)
    try:
        if path.is_file():
            return _gguf(path)
        if path.is_dir():
            state = sorted((each.name, each.stat().st_mtime_ns) for each in path.iterdir())
            name = path.resolve().name
            target = folder / f"{name}-{hashlib.sha256(repr(state).encode()).hexdigest()[:8]}.gguf"
            if not target.is_file():
                convert(path, name, target, track)
            return LocalModel(name, target)
        if named is None or named[1].casefold().endswith(".gguf"):
            raise LocalError(f"“{source}” is not a file, a folder or a Hugging Face name such as OWNER/MODEL.")
        return _from_hub(named[1], named[2], folder, say, track)
    except OSError as error:
        raise LocalError(f"“{source}” cannot be used: {error.strerror or error}.") from None


def pick(repository: str, names: Sequence[str], wanted: str | None) -> list[str]:
    """One GGUF file of a repository's, or all the shards of one."""
    models = {_SHARD.sub("", name) for name in names if name.endswith(".gguf") and "mmproj" not in name}
    for part in (wanted,) if wanted else (*_FAVOURITES, *([""] if len(models) == 1 else [])):
        if matches := sorted(name for name in models if part.casefold() in name.casefold()):
            best = min(matches, key=len)
            return sorted(name for name in names if _SHARD.sub("", name) == best)
    if not models:
        raise LocalError(f"{repository} has no GGUF files, so leave out “:{wanted}”.")
    choices = ", ".join(sorted(models)[:30])
    raise LocalError(f"Name one of the files of {repository}, as {repository}:PART-OF-ITS-NAME. It has {choices}.")


def _gguf(file: Path) -> LocalModel:
    with file.open("rb") as opened:
        if opened.read(4) != b"GGUF":
            raise LocalError(f"{file} is not a GGUF file. For safetensors, name the folder that they are in.")
    return LocalModel(_SHARD.sub("", file.name).removesuffix(".gguf"), file)


def _from_hub(
    repository: str, wanted: str | None, folder: Path, say: Callable[[str], None], track: Track
) -> LocalModel:
    stem = re.sub(r"[^\w.-]", "--", f"{repository}:{wanted}" if wanted else repository)
    name, converted, pointer = repository.partition("/")[2], folder / f"{stem}.gguf", folder / f"{stem}.path"
    if converted.is_file():
        return LocalModel(name, converted)
    if pointer.is_file() and (downloaded := Path(pointer.read_text(encoding="utf-8"))).is_file():
        return _gguf(downloaded)

    def download(files: Sequence[str]) -> list[Path]:
        with _explained(repository):
            return [Path(_hub.hf_hub_download(repository, file)) for file in files]

    say(f"Fetching {repository} from Hugging Face. This is done once.")
    with _explained(repository):
        names: list[str] = _hub.list_repo_files(repository)
    weights = [each for each in names if re.fullmatch(r"model[^/]*\.safetensors", each)]
    if wanted or any(each.endswith(".gguf") for each in names):
        first, *_ = download(pick(repository, names, wanted))
        folder.mkdir(parents=True, exist_ok=True)
        pointer.write_text(str(first.absolute()), encoding="utf-8")
        return _gguf(first)
    if not weights or "config.json" not in names:
        raise LocalError(f"{repository} has neither GGUF files nor safetensors with a config.json.")
    snapshot = download([each for each in _SMALL_FILES if each in names])[0].parent
    check(snapshot, repository)
    download(weights)
    convert(snapshot, repository, converted, track)
    return LocalModel(name, converted)


@contextmanager
def _explained(repository: str) -> Generator[None]:
    try:
        yield
    except HfHubHTTPError as error:
        status = error.response.status_code
        hidden = "it does not exist, or needs a login (HF_TOKEN), or a proxy bars it"
        cause = f"{hidden if status in (401, 403, 404) else 'Hugging Face failed'} (HTTP {status})"
        raise LocalError(f"{repository} could not be fetched: {cause}. {_OTHERWISE}") from None
    except httpx2.HTTPError as error:
        cause = f"Hugging Face cannot be reached ({error or type(error).__name__})"
        raise LocalError(f"{repository} could not be fetched: {cause}. {_OTHERWISE}") from None
    except (OSError, ValueError, RuntimeError) as error:  # a full disk, a bad name, or the hub's own downloader
        cause = str(error).partition("\n")[0].rstrip(".")
        raise LocalError(f"{repository} could not be fetched: {cause}. {_OTHERWISE}") from None
