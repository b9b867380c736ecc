"""One interface to language models."""

from .interface import Call, Connection, Message, Provider, ProviderError, Reply, Request, Tool

__all__ = ["Call", "Connection", "Message", "Provider", "ProviderError", "Reply", "Request", "Tool"]
