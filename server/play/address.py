"""Where other people reach this server."""

import asyncio
from ipaddress import ip_address
from urllib.parse import urlsplit

from pydantic import HttpUrl, ValidationError

from ..store import Store
from .errors import PlayError

_KEY = "public_address"


class Address:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.listening_on: str | None = None

    async def public(self) -> str | None:
        return await asyncio.to_thread(self._store.setting, _KEY)

    async def set_public(self, typed: str) -> None:
        """Takes an address however it was copied: with no scheme, or with a page's path. Left empty, it is unset."""
        typed, origin = typed.strip(), None
        if typed:
            host = typed.partition("/")[0].partition(":")[0]
            url = checked_url(
                typed if "://" in typed else f"{'http' if _is_local(host) or ':' in typed else 'https'}://{typed}",
                "https://game.example.org",
            )
            port = "" if url.port == {"http": 80, "https": 443}[url.scheme] else f":{url.port}"
            origin = f"{url.scheme}://{url.host}{port}"
        await asyncio.to_thread(self._store.put_setting, _KEY, origin)

    def warning(self, origin: str) -> str | None:
        """Why a link to this address would not reach a friend."""
        host = urlsplit(origin).hostname or ""
        if _is_this_machine(host):
            return "These links work only on this machine. Give the address at which your friends reach it."
        if _is_local(host) and self.listening_on and _is_this_machine(self.listening_on, or_any=False):
            return (
                "These links will not work yet: the server listens only to this machine. Start it with --host 0.0.0.0."
            )
        return None


def checked_url(text: str, example: str) -> HttpUrl:
    try:
        return HttpUrl(text)
    except ValidationError:
        raise PlayError("invalid", "bad_address", f"That is not a web address: one looks like {example}.") from None


def _is_this_machine(host: str, *, or_any: bool = True) -> bool:
    try:
        return ip_address(host).is_loopback or (or_any and ip_address(host).is_unspecified)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def _is_local(host: str) -> bool:
    try:
        return ip_address(host).is_private
    except ValueError:
        return "." not in host or host.endswith((".local", ".lan"))
