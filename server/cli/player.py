"""`rulebard play`."""

import asyncio
import sys
from typing import Annotated

import typer

from ..library import FileProblems
from .output import fail, open_house, say


def play(
    world: Annotated[str, typer.Argument(help="A world's id, or the path of its folder or file.")],
    hero: Annotated[str | None, typer.Option(help="A ready hero's id; the first if left out.")] = None,
    adventure: Annotated[str | None, typer.Option(help="An adventure's id; the first if left out.")] = None,
    premise: Annotated[str, typer.Option(help="Start from a premise instead. This needs a model.")] = "",
    no_story: Annotated[bool, typer.Option("--no-story", help="Only the sheet, rulings and rolls.")] = False,
    by_hand: Annotated[bool, typer.Option("--by-hand", help="Throw your own checks and attacks.")] = False,
    grain: Annotated[list[str] | None, typer.Option(help="How finely a skill tree is played: combat=nano.")] = None,
) -> None:
    """Play a new game in the terminal. Each line of input is one turn."""
    from pydantic import ValidationError

    from ..play import PlayError
    from ..play.tables import NewGame
    from ..store import StoreError
    from .terminal import Terminal

    house = open_house()
    # The loop runs only during a turn, so that Ctrl+C and the end of input work as they do in any program.
    with asyncio.Runner() as runner:
        try:
            found = house.shelf.find(world)
            new = NewGame(
                world=found.id,
                hero=hero,
                adventure=adventure,
                premise=premise,
                no_story=no_story,
                by_hand=by_hand,
                grains={each.partition("=")[0]: each.partition("=")[2] for each in grain or ()},
            )
            terminal = runner.run(Terminal.begin(house, new, found))
            while (line := _read_line()) is not None and line.strip().lower() != "/quit":
                runner.run(terminal.take(line))
        except (FileProblems, PlayError, StoreError, ValidationError) as error:
            fail(str(error))
        except KeyboardInterrupt:
            say()
        finally:
            runner.run(house.close())
    say("The game is saved. `rulebard serve` carries it on in the browser.", "dim")


def _read_line() -> str | None:
    if sys.stdin.isatty():
        say("> ", "bold", end="")
    line = sys.stdin.buffer.readline().decode("utf-8-sig", errors="replace")
    if line.strip() and not sys.stdin.isatty():
        say(f"> {line.strip()[:200]}", "bold")
    return line or None
