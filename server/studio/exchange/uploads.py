"""Working out what a file is. It is all read in memory, so no name inside it is ever a path on disk."""

import zlib
from base64 import b64decode
from collections import Counter
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import PurePosixPath
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from ...library import FileProblem, FileProblems
from ...library.files import MAX_FILE_BYTES, Source, check_size, is_data_file, parse
from ...library.worlds import MARK, Parts, is_main, is_part
from ..documents import as_object
from .formats import Kind

MAX_UPLOAD_BYTES, MAX_GAME_BYTES, MAX_FOLDER_BYTES = 64 * 2**20, 256 * 2**20, 16 * 2**20
MAX_ZIP_FILES, MAX_PNG_CHUNKS = 2000, 100_000
GAME_FILE = "game.json"
_PNG = b"\x89PNG\r\n\x1a\n"
_PICTURES = (b"\xff\xd8\xff", b"RIFF", b"GIF8")


class Upload(NamedTuple):
    kind: Kind
    source: Source
    parts: Parts | None = None  # of a world's folder
    left_out: tuple[str, ...] = ()


def open_upload(name: str, content: bytes) -> Upload:
    """Raises `FileProblems`."""
    if content.startswith(_PNG):
        return _recognised(parse(name, _card_in(name, content)))._replace(left_out=("The picture.",))
    if content.startswith(_PICTURES):
        raise _fault(name, "a picture holds a character card only as the PNG that it was published as")
    if content.startswith(b"PK"):
        try:
            return _unzipped(name, ZipFile(BytesIO(content)))
        except (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
            raise _fault(name, f"this zip is damaged: {error}") from None
    return _from_text(name, content)


def _from_text(name: str, content: bytes) -> Upload:
    if b'"game"' not in content[:200]:  # only a game may be large, and its mark comes first
        check_size(name, len(content))
    upload = _recognised(parse(name, content))
    check_size(name, len(content), MAX_GAME_BYTES if upload.kind == "game" else MAX_FILE_BYTES)
    return upload


def _recognised(source: Source) -> Upload:
    data = as_object(source.data) or {}
    spec = str(data.get("spec"))
    if (kind := data.get(MARK)) is not None:
        if kind not in ("world", "game", "hero"):
            raise _fault(source.name, f"a file of the kind “{kind}” needs a newer Rulebard")
        return Upload(kind, source)
    if spec.startswith("chara_card") or data.keys() & {"first_mes", "personality", "mes_example"}:
        return Upload("card", source)
    if spec.startswith("lorebook") or "entries" in data:
        return Upload("lorebook", source)
    if data.keys() & {"system", "id"}:
        return Upload("world", source)
    kinds = "a world, a game, a hero, a character card or a lorebook"
    raise _fault(source.name, f"this is not {kinds}. For a world that is in several files, zip its folder")


def _unzipped(name: str, archive: ZipFile) -> Upload:
    if len(archive.infolist()) > MAX_ZIP_FILES:
        raise _fault(name, f"a zip can hold at most {MAX_ZIP_FILES:,} files")
    found = [(PurePosixPath(info.filename.replace("\\", "/")), info) for info in archive.infolist()]
    if strays := [path for path, _ in found if path.is_absolute() or ".." in path.parts]:
        raise _fault(name, f"“{strays[0]}” lies outside the zip's own folder")
    # Archivers on macOS add a shadow of each file.
    found = [
        (path, info)
        for path, info in found
        if path.name and not info.filename.endswith(("/", "\\"))
        if not any(part.startswith((".", "__MACOSX")) for part in path.parts)
    ]
    if twice := [path for path, count in Counter(path for path, _ in found).items() if count > 1]:
        raise _fault(name, f"it holds “{twice[0]}” twice")
    files = dict(found)
    if roots := sorted({path.parent for path in files if is_main(path.name)}, key=lambda root: len(root.parts)):
        if others := [root for root in roots if not root.is_relative_to(roots[0])]:
            raise _fault(name, f"it holds more than one world, “{roots[0]}” and “{others[0]}”: zip one at a time")
        return _folder(name, archive, files, roots[0])
    texts = [path for path in files if is_data_file(path.name)]
    path = PurePosixPath("card.json") if PurePosixPath("card.json") in texts else texts[0] if len(texts) == 1 else None
    if path is None:
        raise _fault(name, "there is no world.json or world.yaml in this zip")
    limit = MAX_GAME_BYTES if path.name == GAME_FILE else MAX_FILE_BYTES
    shown = name if path.name == "card.json" else str(path)
    return _from_text(shown, _extract(archive, files[path], limit))._replace(left_out=_others(files.keys() - {path}))


def _folder(name: str, archive: ZipFile, files: dict[PurePosixPath, ZipInfo], root: PurePosixPath) -> Upload:
    read = {path for path in files if path.is_relative_to(root) and is_part(path.relative_to(root))}
    if sum(files[path].file_size for path in read) > MAX_FOLDER_BYTES:
        raise _fault(name, f"a world's files can come to at most {MAX_FOLDER_BYTES // 2**20} MB, unzipped")

    def source(path: PurePosixPath) -> Source:
        return parse(str(path), _extract(archive, files[path], MAX_FILE_BYTES))

    parts = Parts.joined(name, {path.relative_to(root): partial(source, path) for path in read})
    return Upload("world", parts.main, parts, _others(files.keys() - read))


def _others(paths: set[PurePosixPath]) -> tuple[str, ...]:
    return tuple(f"The file {path}." for path in sorted(paths))


def _extract(archive: ZipFile, info: ZipInfo, limit: int) -> bytes:
    """No more than it says that it holds. Other methods than these two cannot be stopped part-way."""
    if info.flag_bits & 1:
        raise _fault(info.filename, "it is locked with a password: zip it without one")
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise _fault(info.filename, "it is packed in an unusual way: make an ordinary zip, with Deflate")
    check_size(info.filename, info.file_size, limit)
    with archive.open(info) as file:
        return file.read(info.file_size + 1)


def _card_in(name: str, png: bytes) -> bytes:
    """The picture itself is never decoded."""
    texts = {keyword.lower(): (kind, rest) for kind, keyword, rest in _text_chunks(name, png)}
    if (chunk := texts.get(b"ccv3") or texts.get(b"chara")) is None:
        raise _fault(name, "this picture has no character card in it. Some sites and editors strip it out")
    kind, text = chunk
    try:
        packed = kind == b"zTXt" or (kind == b"iTXt" and text[:1] == b"\1")
        text = text[2:].split(b"\0", 2)[-1] if kind == b"iTXt" else text[1:] if packed else text
        text = zlib.decompressobj().decompress(text, MAX_FILE_BYTES + 1) if packed else text
        if len(text) > MAX_FILE_BYTES:
            raise _fault(name, f"the card in a picture can be at most {MAX_FILE_BYTES // 2**20} MB")
        return b64decode(text + b"==")  # some writers leave the padding off
    except (zlib.error, ValueError):
        raise _fault(name, "the card in this picture is damaged") from None


def _text_chunks(name: str, png: bytes) -> Iterator[tuple[bytes, bytes, bytes]]:
    at = len(_PNG)
    for _ in range(MAX_PNG_CHUNKS):
        kind, end = png[at + 4 : at + 8], at + 8 + int.from_bytes(png[at : at + 4])
        if end > len(png):
            raise _fault(name, "this picture is cut short")
        if kind == b"IEND":
            return
        if kind in (b"tEXt", b"zTXt", b"iTXt"):
            keyword, _, rest = png[at + 8 : end].partition(b"\0")
            yield kind, keyword, rest
        at = end + 4
    raise _fault(name, f"a picture can have at most {MAX_PNG_CHUNKS:,} chunks")


def _fault(name: str, cause: str) -> FileProblems:
    return FileProblems(FileProblem(name, "", cause))
