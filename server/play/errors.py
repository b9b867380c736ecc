"""What can go wrong with a request."""

import re
from collections.abc import Generator
from contextlib import contextmanager
from typing import Literal

from ..store import Busy, Stale

MAX_TEXT, MAX_NAME = 2000, 40
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\u200b\ufeff]")


Kind = Literal["invalid", "forbidden", "missing", "conflict", "overloaded"]


class PlayError(Exception):
    """A request that changed nothing. `code` is stable, and the message is a sentence for the player."""

    def __init__(self, kind: Kind, code: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind
        self.code = code


def no_such_table() -> PlayError:
    return PlayError("missing", "no_such_table", "There is no such game. It may have been deleted.")


def moved_on() -> PlayError:
    return PlayError("conflict", "moved_on", "The game has moved on since then, so nothing was changed.")


def still_running() -> PlayError:
    return PlayError("conflict", "busy", "The last turn is not finished yet. Wait for it, or undo it.")


def not_yours(message: str) -> PlayError:
    return PlayError("forbidden", "not_yours", message)


@contextmanager
def dropping_late_writes() -> Generator[None]:
    try:
        yield
    except (Stale, Busy):
        raise moved_on() from None


def tidy(text: str, what: str, limit: int = MAX_TEXT) -> str:
    """Text that a person typed, without what cannot be shown or stored."""
    text = _UNPRINTABLE.sub("", text).strip()
    if len(text) > limit:
        raise PlayError(
            "invalid", "too_long", f"That {what} is {len(text):,} characters long, and the limit is {limit:,}."
        )
    return text


def tidy_name(text: str, what: str) -> str:
    name = " ".join(tidy(text, what, MAX_NAME).split())
    if not any(letter.isalnum() for letter in name):
        raise PlayError("invalid", "no_name", f"Give a {what} with a letter or a digit in it.")
    return name
