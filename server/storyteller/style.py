"""How the host wants the story told."""

from typing import Literal

from ...engine.record import Record

Length = Literal["short", "usual", "long"]
LIMITS = {"tone": 200, "language": 40, "avoid": 400}


class Style(Record):
    tone: str = ""
    length: Length = "usual"
    language: str = ""
    avoid: str = ""

    @property
    def scale(self) -> float:
        return {"short": 0.5, "usual": 1, "long": 2}[self.length]
