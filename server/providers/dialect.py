"""What Chat Completions and Responses each supply: how a request is written, and how a reply is read."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Any, ClassVar

from .interface import Call, Connection, Reply, Request, Usage
from .presets import Quirk


class Reported(Exception):
    """An error that came in a reply's body, under HTTP 200."""

    def __init__(self, error: object) -> None:
        super().__init__(error)
        self.error = error


class Dialect(ABC):
    """One request, and as much of its reply as has come. Reading raises `Reported` or `ValidationError`."""

    title: ClassVar[str]
    path: ClassVar[str]

    def __init__(self, connection: Connection, request: Request, quirks: Collection[Quirk], *, stream: bool) -> None:
        self.connection, self.request, self.quirks, self.streams = connection, request, quirks, stream
        self.text = self.thinking = ""
        self.calls: list[Call] = []
        self.usage: Usage | None = None
        self.finish: str | None = None  # in Chat Completions' words

    @abstractmethod
    def body(self) -> dict[str, Any]: ...

    @abstractmethod
    def _read_whole(self, body: object) -> None: ...

    @abstractmethod
    def _read_piece(self, piece: object) -> None: ...

    def read(self, received: object) -> None:
        (self._read_piece if self.streams else self._read_whole)(received)
        self.text = self.text.encode(errors="replace").decode()  # half of an emoji cannot be stored

    @property
    def reply(self) -> Reply:
        cut_at = self.connection.max_tokens if self.finish == "length" else None
        return Reply(self.text, [call for call in self.calls if call.name], cut_at, self.usage, self.thinking)

    def _steering(self) -> dict[str, Any]:
        """Both wires spell these alike. A choice is never by name, as some servers take that for no choice."""
        steering: dict[str, Any] = {"stream": True} if self.streams else {}
        if self.request.answer == "call" and "no_tool_choice" not in self.quirks:
            steering["tool_choice"] = "required"
        if self.request.answer != "prose" and "no_temperature" not in self.quirks:
            steering["temperature"] = 0
        return steering
