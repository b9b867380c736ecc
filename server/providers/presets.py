"""The endpoints that are known by name, and how each departs from the plainest request."""

from dataclasses import dataclass, replace
from typing import Literal
from urllib.parse import urlsplit

from .interface import DEFAULT_CONTEXT, DEFAULT_MAX_TOKENS, OPENAI_URL, Connection, Wire

PresetId = Literal["openai", "openrouter", "ollama", "llama.cpp", "lmstudio", "vllm", "gemini", "anthropic"]
Quirk = Literal[
    "no_temperature",
    "no_tool_choice",
    "no_stream_options",
    "no_response_format",
    "no_reasoning",  # it takes tools only with reasoning turned off
    "other_limit_name",
    "no_call",  # it cannot be made to call a tool, so it is asked for JSON
    "no_tools",  # it cannot be offered tools beside prose
]

# Hosted models take far more, but every token of a prompt is paid for.
_HOSTED_CONTEXT = 32_768
# Thinking counts against a reply's limit.
_THINKING_TOKENS = 4096


@dataclass(frozen=True)
class Preset:
    name: str
    base_url: str
    context: int = DEFAULT_CONTEXT
    max_tokens: int = DEFAULT_MAX_TOKENS
    wire: Wire = "chat"
    limit_name: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"  # in Chat Completions
    quirks: tuple[Quirk, ...] = ()
    hosted: bool = False
    note: str = ""


def _hosted(name: str, base_url: str, note: str = "") -> Preset:
    return Preset(name, base_url, _HOSTED_CONTEXT, _THINKING_TOKENS, quirks=("no_temperature",), hosted=True, note=note)


CUSTOM = Preset("Another endpoint", "", note="Any endpoint that speaks OpenAI's Chat Completions or Responses.")
PRESETS: dict[PresetId, Preset] = {
    "openai": replace(_hosted("OpenAI", OPENAI_URL), wire="responses", limit_name="max_completion_tokens"),
    "openrouter": _hosted("OpenRouter", "https://openrouter.ai/api/v1", "A model's name starts with its maker's."),
    "ollama": Preset(
        "Ollama",
        "http://localhost:11434/v1",
        4096,
        quirks=("no_tool_choice",),
        note="For a longer context, raise OLLAMA_CONTEXT_LENGTH where Ollama runs, and then the size here.",
    ),
    "llama.cpp": Preset(
        "llama.cpp", "http://localhost:9931/v1", 8192, note="Older builds listen on port 8080, and need --jinja."
    ),
    "lmstudio": Preset(
        "LM Studio", "http://localhost:1234/v1", 4096, note="Give the context size that the model was loaded with."
    ),
    "vllm": Preset(
        "vLLM",
        "http://localhost:8000/v1",
        note="The narrator's tools need --enable-auto-tool-choice and --tool-call-parser.",
    ),
    "gemini": _hosted("Gemini", "https://generativelanguage.googleapis.com/v1beta/openai"),
    "anthropic": replace(
        _hosted("Anthropic", "https://api.anthropic.com/v1", "Anthropic offers this interface for trying models out."),
        quirks=("no_temperature", "no_response_format"),
    ),
}


def preset_of(name: str, base_url: str) -> Preset:
    """The one named, or else the one at that address."""
    address = base_url.replace("//127.0.0.1:", "//localhost:")
    found = (each for key, each in PRESETS.items() if (key == name if name else each.base_url == address))
    return next(found, CUSTOM)


def wire_of(connection: Connection) -> Wire:
    return connection.wire or preset_of(connection.preset, connection.base_url).wire


def is_on_this_machine(connection: Connection) -> bool:
    return urlsplit(connection.base_url).hostname in ("localhost", "127.0.0.1", "::1")


def place_of(connection: Connection) -> str:
    """Its host and port, without any password in the address."""
    return urlsplit(connection.base_url).netloc.rpartition("@")[2] or connection.base_url
