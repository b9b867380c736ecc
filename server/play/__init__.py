"""The use cases of play. The web pages, the API and the terminal are three doors to these."""

from .errors import PlayError

__all__ = ["PlayError"]
