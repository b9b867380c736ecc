"""A model on this machine: fetched, converted if need be, and run on llama.cpp. It needs the `local` extra."""

# Small enough for a laptop's CPU, Apache-licensed, trained to call tools, and it spends no time thinking aloud.
DEFAULT_MODEL = "unsloth/Qwen3-4B-Instruct-2507-GGUF:Q4_K_M"
DEFAULT_CONTEXT = 8192


class LocalError(Exception):
    """The message is a sentence or two for the host: the cause, and what to try."""
