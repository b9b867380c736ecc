"""Writing to a terminal."""

import re
from typing import NoReturn

import typer
from rich.console import Console

# Text from players, worlds and models is never markup, and never an escape sequence.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str = "", style: str | None = None, *, end: str = "\n", error: bool = False) -> None:
    console = Console(stderr=error, markup=False, highlight=False, emoji=False, soft_wrap=True)
    console.print(_CONTROL.sub("", text), style=style, end=end)


def fail(message: str) -> NoReturn:
    say(message, "red", error=True)
    raise typer.Exit(1)
