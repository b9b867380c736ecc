"""Writing to a terminal, and failing there in a sentence."""

import re
from typing import TYPE_CHECKING, NoReturn

import typer
from pydantic import ValidationError
from rich.console import Console

from ..settings import Settings

if TYPE_CHECKING:
    from ..house import House

# Text from players, worlds and models is never markup, and never an escape sequence.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str = "", style: str | None = None, *, end: str = "\n", error: bool = False, wrap: bool = False) -> None:
    """`wrap` breaks lines between words, on a terminal."""
    console = Console(stderr=error, markup=False, highlight=False, emoji=False)
    console.print(_CONTROL.sub("", text), style=style, end=end, soft_wrap=not (wrap and console.is_terminal))


def fail(message: str) -> NoReturn:
    say(message, "red", error=True)
    raise typer.Exit(1)


def read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        fail("\n".join(f"RULEBARD_{str(e['loc'][0]).upper()} cannot be used: {e['msg']}." for e in error.errors()))


def open_house() -> "House":
    from ..house import House
    from ..play import PlayError
    from ..store import StoreError

    try:
        return House(read_settings())
    except (StoreError, PlayError, OSError) as error:
        fail(f"Rulebard cannot start: {error}")
