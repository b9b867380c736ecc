"""What a model is asked, and what it answers."""

import json
import math
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from pydantic import BaseModel

OPENAI_URL = "https://api.openai.com/v1"
DEFAULT_MAX_TOKENS = 1024
DEFAULT_CONTEXT = 16_384
MIN_CONTEXT = 4096
MIN_ROOM = 2048

Wire = Literal["chat", "responses"]


class Connection(BaseModel, frozen=True):
    model: str
    base_url: str = OPENAI_URL
    api_key: str = ""
    max_tokens: int = DEFAULT_MAX_TOKENS
    context: int = DEFAULT_CONTEXT  # prompt and reply together
    preset: str = ""  # with none, the address decides
    wire: Wire | None = None  # with none, the preset decides


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True)
class Request:
    messages: Sequence[Message]
    tools: Sequence[Tool] = ()
    # "call" asks for a call of the one tool. "json" asks for its arguments as the reply, where tools fail.
    answer: Literal["prose", "call", "json"] = "prose"

    @property
    def tokens(self) -> int:
        """An estimate, which errs on the high side."""
        tools = (f"{tool.name} {tool.description} {json.dumps(tool.parameters)}" for tool in self.tools)
        return sum(tokens_in(text) + 5 for text in (*(message.content for message in self.messages), *tools))


def tokens_in(text: str) -> int:
    """No one tokenizer serves every model. Bytes make this hold for scripts that take more tokens than English."""
    return math.ceil(len(text.encode(errors="replace")) / 3.3)


@dataclass(frozen=True)
class Call:
    name: str
    arguments: str  # JSON, if the model has behaved


@dataclass(frozen=True)
class Usage:
    """Tokens, as the endpoint counted them."""

    prompt: int
    reply: int  # thinking included
    cached: int = 0  # of the prompt's


@dataclass(frozen=True)
class Reply:
    text: str
    calls: Sequence[Call]
    cut_at: int | None = None  # the token limit, if the reply ran into it
    usage: Usage | None = None
    thinking: str = ""  # for the inspector alone: it can give away a story's secrets


class ProviderError(Exception):
    """The message names the cause, for the host to read. `down` is false if another request might work."""

    def __init__(self, message: str, *, down: bool = True) -> None:
        super().__init__(message)
        self.down = down


class Provider(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def room(self) -> int:
        """How many tokens a prompt may take, its tools included."""
        ...

    async def complete(self, request: Request) -> Reply: ...

    def stream(self, request: Request) -> AsyncGenerator[str | Reply]:
        """Pieces of text as they come, and then the whole reply."""
        ...

    async def aclose(self) -> None: ...
