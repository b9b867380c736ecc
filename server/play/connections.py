"""Turning what the host typed, or the environment holds, into a connection that can work."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field, HttpUrl, ValidationError

from ..providers import Connection
from ..providers.interface import MIN_CONTEXT, MIN_ROOM, OPENAI_URL, Wire
from ..providers.presets import PRESETS, PresetId, preset_of
from ..settings import MAX_CONTEXT, MAX_REPLY, Settings
from .errors import PlayError

BLANK_IS_NONE = BeforeValidator(lambda value: None if value == "" else value)
Use = Literal["narrator", "built-in", "own"]


class ModelForm(BaseModel, extra="forbid"):
    """What is left out is the preset's. With no preset the address picks one, and with neither it is OpenAI."""

    model: Annotated[str, Field(max_length=200)]
    preset: Annotated[PresetId | None, BLANK_IS_NONE] = None
    base_url: Annotated[str, Field(max_length=500)] = ""
    api_key: Annotated[str, Field(max_length=1000, description="Left empty, the key for this address is kept.")] = ""
    wire: Annotated[Wire | None, BLANK_IS_NONE] = None
    max_tokens: Annotated[Annotated[int, Field(ge=16, le=MAX_REPLY)] | None, BLANK_IS_NONE] = None
    context: Annotated[Annotated[int, Field(ge=MIN_CONTEXT, le=MAX_CONTEXT)] | None, BLANK_IS_NONE] = None


class RoleForm(ModelForm):
    """A model of its own with no preset and no address is at the narrator's endpoint."""

    use: Use = "own"
    model: Annotated[str, Field(max_length=200)] = ""


class Casting(BaseModel):
    """Who plays a role other than the narrator."""

    use: Use
    changes: dict[str, str | int] = {}  # to the narrator's connection, where it has none of its own
    connection: Connection | None = None

    def resolved(self, narrator: Connection | None) -> Connection | None:
        if self.use == "built-in":
            return None
        return self.connection or (narrator and narrator.model_copy(update=self.changes))


def connection_from(form: ModelForm, saved: Iterable[Connection] = ()) -> Connection:
    """A key is taken over only from a saved connection with the same address."""
    address = form.base_url.strip().rstrip("/")
    wire = form.wire or ("responses" if address.endswith("/responses") else None)
    address = address.removesuffix("/chat/completions").removesuffix("/responses")
    address = address or (PRESETS[form.preset].base_url if form.preset else OPENAI_URL)
    preset = preset_of(form.preset or "", address)
    max_tokens = form.max_tokens or min(preset.max_tokens, (form.context or preset.context) // 4)
    return Connection(
        model=form.model.strip(),
        base_url=address,
        api_key=form.api_key.strip() or next((each.api_key for each in saved if each.base_url == address), ""),
        max_tokens=max_tokens,
        context=form.context or max(preset.context, max_tokens + MIN_ROOM),
        preset=form.preset or "",
        wire=wire,
    )


def form_for(connection: Connection) -> ModelForm:
    """Without its key, and with only what differs from the preset, so that picking another takes that one's."""
    preset = preset_of(connection.preset, connection.base_url)
    return ModelForm.model_construct(
        model=connection.model,
        preset=next((key for key, each in PRESETS.items() if each is preset), None),
        base_url="" if connection.base_url == preset.base_url else connection.base_url,
        wire=connection.wire,
        max_tokens=None if connection.max_tokens == preset.max_tokens else connection.max_tokens,
        context=None if connection.context == preset.context else connection.context,
    )


def from_environment(settings: Settings) -> Connection:
    """Its model is empty unless the environment names one."""
    return connection_from(
        ModelForm.model_construct(
            model=settings.model or "",
            preset=settings.preset,
            base_url=settings.openai_base_url or "",
            api_key=settings.openai_api_key.get_secret_value() if settings.openai_api_key else "",
            wire=settings.wire,
            max_tokens=settings.max_tokens,
            context=settings.context,
        )
    )


def casting_from(form: RoleForm, narrator: Connection | None, saved: Iterable[Connection]) -> Casting:
    if form.use != "own":
        return Casting(use=form.use)
    if form.preset or form.base_url.strip():
        return Casting(use="own", connection=checked(connection_from(form, saved)))
    if narrator is None or form.api_key.strip():
        message = "Pick this model's provider or give its address, as it cannot use the narrator's."
        raise PlayError("invalid", "bad_address", message)
    changes = form.model_dump(include={"wire", "max_tokens", "context"}, exclude_none=True)
    changes["model"] = form.model.strip()
    checked(narrator.model_copy(update=changes))
    return Casting(use="own", changes=changes)


def checked(connection: Connection) -> Connection:
    if not (connection.model and connection.model.isprintable()):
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
    if connection.context - connection.max_tokens < MIN_ROOM:
        message = (
            f"A reply of {connection.max_tokens:,} tokens leaves too little of a context of {connection.context:,}:"
            f" a prompt needs {MIN_ROOM:,}. Shorten the reply, or raise the context size."
        )
        raise PlayError("invalid", "no_room", message)
    return connection
