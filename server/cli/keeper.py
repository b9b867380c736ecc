"""`rulebard backup` and `rulebard restore`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from .output import fail, read_settings, say


def backup(
    file: Annotated[Path, typer.Argument(help="Where to write it, such as backup.sqlite3.")],
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it is there.")] = False,
) -> None:
    """Copy every game, Studio world and setting to one file. The server can go on running."""
    from ..store import StoreError, backups

    settings = read_settings()
    if not settings.has_database:
        fail(f"There is nothing to back up: {settings.home} has no database.")
    if file.exists() and not force:
        fail(f"{file} is already there. Add --force to replace it.")
    try:
        counts = backups.back_up(settings.database(), file)
    except StoreError as error:
        fail(f"No backup was made: {error}.")
    say(f"Wrote {_held(counts)} to {file}. It holds tokens and keys, so keep it private.", "green")


def restore(
    file: Annotated[Path, typer.Argument(help="A backup, of this version or an earlier one.")],
    replace: Annotated[bool, typer.Option("--replace", help="Replace the games and worlds that are there.")] = False,
) -> None:
    """Fill the database from a backup. Stop the servers first."""
    from ..store import StoreError, backups

    settings = read_settings()
    try:
        counts, kept = backups.restore(settings.database(), file, settings.backups_folder, replace=replace)
    except backups.NotEmpty as error:
        fail(f"Nothing was restored: {error}. Add --replace, which backs them up first.")
    except StoreError as error:
        fail(f"Nothing was restored: {error}.")
    except OSError as error:
        fail(f"Nothing was restored: {error.filename}: {error.strerror}.")
    say(f"Restored {_held(counts)}." + f" What was there is in {kept}." * bool(kept), "green")


def _held(counts: Mapping[str, int]) -> str:
    games, worlds = counts["tables"], counts.get("worlds", 0)
    return f"{games:,} game{'s' * (games != 1)} and {worlds:,} Studio world{'s' * (worlds != 1)}"
