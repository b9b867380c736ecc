"""The `rulebard` command."""

import io
import sys

import typer

from .appraiser import appraise, odds
from .builder import check, rehearse
from .host import link, serve
from .judge import judge
from .keeper import backup, restore
from .player import play
from .porter import export, import_file

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
for command in (serve, link, play, check, rehearse, judge, appraise, odds, backup, restore, export):
    app.command()(command)
app.command("import")(import_file)


@app.callback(invoke_without_command=True)
def rulebard(context: typer.Context) -> None:
    """A play server for tabletop role-playing games. With no command, it serves."""
    if context.invoked_subcommand is None:
        serve()


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # For a terminal that lacks a story's dashes and quotes.
        sys.stdout.reconfigure(errors="replace")  # pyright: ignore[reportUnknownMemberType]
    app()
