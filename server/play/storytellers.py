"""Which storyteller plays: the host's model, or the built-in one."""

import asyncio
import time
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import BaseModel, Field, HttpUrl, ValidationError

from ..providers import Connection, Provider
from ..providers.interface import DEFAULT_MAX_TOKENS, OPENAI_URL
from ..settings import Settings
from ..store import Store
from ..storyteller.builtin.encoder import Encoder
from ..storyteller.builtin.judge import BuiltInJudge
from ..storyteller.probe import Probe, probe
from .errors import PlayError

BUILT_IN, GM = "built-in", "the GM"  # tellers that are no model
_KEY = "connection"


Role = Literal["judge", "narrator", "scribe"]  # the scribe summarises, off a turn's path


@dataclass(frozen=True)
class Charge:
    """For whom a model is called. The calls of one turn share one, and so one deadline."""

    table_id: str | None = None
    seat: int | None = None
    turn: int | None = None
    began: float = field(default_factory=time.monotonic)


class ModelForm(BaseModel, extra="forbid"):
    model: Annotated[str, Field(max_length=200)]
    base_url: Annotated[str, Field(max_length=500)] = ""
    api_key: Annotated[str, Field(max_length=1000, description="Left empty, the key for this address is kept.")] = ""
    max_tokens: Annotated[int, Field(ge=16, le=100_000)] = DEFAULT_MAX_TOKENS


class StorytellerView(BaseModel):
    source: Literal["built-in", "page", "environment"]
    model: str | None = None
    base_url: str | None = None
    has_key: bool = False
    max_tokens: int = DEFAULT_MAX_TOKENS


class Storytellers:
    def __init__(self, settings: Settings, store: Store, encoder: Encoder) -> None:
        self.built_in = BuiltInJudge(encoder)
        self._settings = settings
        self._store = store
        self._providers: dict[Connection, Provider] = {}
        self._opening = asyncio.Lock()
        key = settings.openai_api_key.get_secret_value() if settings.openai_api_key else ""
        self._environment = Connection(
            model=settings.model or "",
            base_url=(settings.openai_base_url or OPENAI_URL).rstrip("/"),
            api_key=key.strip(),
            max_tokens=settings.max_tokens,
        )
        if settings.model:
            self._checked(self._environment)

    async def connection(self) -> Connection | None:
        if self._environment.model:
            return self._environment
        saved = await asyncio.to_thread(self._store.setting, _KEY)
        return Connection.model_validate_json(saved) if saved else None

    async def provider(self, role: Role, charge: Charge) -> Provider | None:
        """None while the built-in storyteller plays."""
        connection = await self.connection()
        async with self._opening:  # or each line of a first round would open a client of its own
            if connection is not None and connection not in self._providers:
                self._providers[connection] = await asyncio.to_thread(self._open, connection)
        return self._providers[connection] if connection else None

    async def view(self) -> StorytellerView:
        connection = await self.connection()
        if connection is None:
            return StorytellerView(source="built-in")
        return StorytellerView(
            source="environment" if connection is self._environment else "page",
            model=connection.model,
            base_url=connection.base_url,
            has_key=bool(self._with_key(connection).api_key),
            max_tokens=connection.max_tokens,
        )

    async def connect(self, form: ModelForm | None) -> None:
        """With no form, goes back to the built-in storyteller."""
        if self._environment.model:
            message = "The model is set by RULEBARD_MODEL. Unset that and restart to choose one here."
            raise PlayError("conflict", "set_by_environment", message)
        saved = (await self._from_form(form)).model_dump_json() if form else None
        await asyncio.to_thread(self._store.put_setting, _KEY, saved)

    async def test(self, form: ModelForm | None) -> list[Probe]:
        """Tries a connection without saving it; with no form, the one in use."""
        connection = await self._from_form(form) if form else await self.connection()
        if connection is None:
            raise PlayError("conflict", "no_model", "No model is connected, so there is nothing to test.")
        async with aclosing(await asyncio.to_thread(self._open, connection)) as provider:
            return await probe(provider)

    async def close(self) -> None:
        for provider in self._providers.values():
            await provider.aclose()

    def _open(self, connection: Connection) -> Provider:
        # The client takes most of a second to import, which a game with no model is spared.
        from ..providers.chat import ChatCompletions

        return ChatCompletions(self._with_key(connection), self._settings.model_timeout)

    def _with_key(self, connection: Connection) -> Connection:
        """A key only ever goes to the address that it was given for."""
        if connection.api_key or connection.base_url != self._environment.base_url:
            return connection
        return connection.model_copy(update={"api_key": self._environment.api_key})

    async def _from_form(self, form: ModelForm) -> Connection:
        address = form.base_url.strip().rstrip("/").removesuffix("/chat/completions") or OPENAI_URL
        current = await self.connection()
        key = form.api_key.strip() or (current.api_key if current and current.base_url == address else "")
        return self._checked(
            Connection(model=form.model.strip(), base_url=address, api_key=key, max_tokens=form.max_tokens)
        )

    @staticmethod
    def _checked(connection: Connection) -> Connection:
        if not connection.model:
            raise PlayError("invalid", "no_model", "Give the model's name, as its provider spells it.")
        try:
            HttpUrl(connection.base_url)
            valid = connection.base_url.startswith(("http://", "https://")) and connection.base_url.isprintable()
        except ValidationError:
            valid = False
        if not valid:
            message = f"“{connection.base_url}” is not a model's address: one looks like http://localhost:11434/v1."
            raise PlayError("invalid", "bad_address", message)
        if not (connection.api_key.isascii() and connection.api_key.isprintable()):
            raise PlayError("invalid", "bad_key", "The API key has a character in it that no key has. Copy it again.")
        return connection
