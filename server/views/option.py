"""One thing that a hero can do, as a button."""

from typing import Literal

from ...engine.record import Record
from ..actions import Action


class OptionView(Record):
    kind: Literal[
        "topic", "check", "ability", "attack", "exit", "rest", "way", "move", "pass", "retreat", "play", "contend"
    ]
    label: str
    hint: str = ""
    description: str = ""  # of the roll that it makes
    blocked: str | None = None
    action: Action
