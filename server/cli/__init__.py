"""The `rulebard` command."""

import typer

from .builder import check, rehearse

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
app.command()(check)
app.command()(rehearse)


def main() -> None:
    app()
