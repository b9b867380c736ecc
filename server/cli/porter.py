"""`rulebard export` and `rulebard import`."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from ..library import FileProblems
from ..library.files import YAML_SUFFIXES, read_bytes
from .output import fail, open_house, say

if TYPE_CHECKING:
    from ..house import House
    from ..studio.exchange.formats import Download, Imported

_T = TypeVar("_T")


def export(
    source: Annotated[str, typer.Argument(help="A world's id, or a game's: the end of its address.")],
    file: Annotated[Path, typer.Argument(help="For a world, .json or .yaml. For a game, .zip, or .md for its story.")],
    hero: Annotated[str | None, typer.Option(help="The id of a hero of that game, to export in its place.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it is there.")] = False,
) -> None:
    """Write a world, a game, a hero or a story to a file."""
    suffix = file.suffix.lower()
    if suffix not in ((".json",) if hero else (".json", ".zip", ".md", *YAML_SUFFIXES)):
        fail(f"{file}: name it .json or .yaml for a world, .zip for a game, .md for a story, or .json for a hero.")

    async def make(house: "House") -> "Download":
        if not hero and suffix not in (".zip", ".md"):
            return house.exchange.world(source, "json" if suffix == ".json" else "yaml")
        seat, exchange = await house.seats.host(source), house.exchange
        return await (
            exchange.hero(seat, hero) if hero else exchange.game(seat) if suffix == ".zip" else exchange.story(seat)
        )

    content = _in_house(make).content
    try:
        with file.open("wb" if force else "xb") as written:
            written.write(content)
    except OSError as error:
        fail(f"{file}: {error.strerror}{'. Add --force to replace it.' * isinstance(error, FileExistsError)}")
    say(f"Wrote {file}.", "green")


def import_file(
    file: Annotated[Path, typer.Argument(help="A world, a game, a hero, a character card or a lorebook.")],
    into: Annotated[
        str | None, typer.Option(help="The Studio's world that a card, lorebook or hero goes into.")
    ] = None,
    meet: Annotated[str, typer.Option(help="Where a card's person is: ADVENTURE/SCENE, or anywhere.")] = "",
    unfinished: Annotated[bool, typer.Option("--unfinished", help="Take a world in even with problems.")] = False,
) -> None:
    """Bring a file into the Studio, or among the games."""
    from ..play import PlayError
    from ..studio.exchange.exchange import Adding, Importing
    from ..studio.exchange.uploads import MAX_UPLOAD_BYTES

    async def take(house: "House") -> "Imported":
        content = read_bytes(file, MAX_UPLOAD_BYTES)
        if into is not None:
            return house.exchange.add_to(into, content, Adding.model_construct(name=file.name, meet=meet))
        try:
            return await house.exchange.take_in(content, Importing(name=file.name, unfinished=unfinished))
        except PlayError as error:
            if error.code in ("needs_world", "needs_place"):
                fail("Say which of the Studio's worlds this goes into, with --into.")
            fail(f"{error}{chr(10) + 'To mend it in the Studio, add --unfinished.' if error.code == 'unsound' else ''}")

    done = _in_house(take)
    where = f"version {done.saved.version} of the world {done.saved.id}" if done.saved else f"the game {done.table}"
    say(f"Imported {done.name}, as {where}.", "green")
    for line in (*done.notes, *(f"Left out: {each}" for each in done.left_out)):
        say(line)


def _in_house(work: Callable[["House"], Awaitable[_T]]) -> _T:
    from ..play import PlayError
    from ..store import StoreError

    async def run(house: "House") -> _T:
        try:
            return await work(house)
        finally:
            await house.close()

    try:
        return asyncio.run(run(open_house()))
    except (FileProblems, PlayError, StoreError) as error:
        fail(str(error))
