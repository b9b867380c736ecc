"""The use cases. The web pages, the API and the terminal are three doors to these."""

from .errors import PlayError
from .house import House

__all__ = ["House", "PlayError"]
