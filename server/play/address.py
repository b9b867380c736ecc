"""Where other people reach this server."""

import asyncio
import re
import time
from ipaddress import ip_address
from urllib.parse import urlsplit

from pydantic import HttpUrl, ValidationError

from ..store import Store
from .errors import PlayError

_KEY = "public_address"
_HOST = re.compile(r"([a-z0-9_.-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?")
_TRUST_SECONDS = 5


class Address:
    def __init__(self, store: Store, fixed: HttpUrl | None = None) -> None:
        self._store, self.fixed = store, _origin(fixed) if fixed else None
        self._last_seen = "", 0.0  # the saved address's host, and until when that is taken on trust
        self.listening_on: str | None = None

    async def public(self) -> str | None:
        return self.fixed or await self.saved()

    async def saved(self) -> str | None:
        return await asyncio.to_thread(self._store.setting, _KEY)

    async def goes_by(self, host_header: str) -> bool:
        """A number or a local name, which no stranger can point at this server, or else its public name."""
        found = _HOST.fullmatch(host_header.lower())
        if found is None:
            return False
        host = found[1].strip("[]").removesuffix(".")
        if _is_a_number(host) or _is_local(host) or _is_this_machine(host):
            return True
        if host != self._last_seen[0] or time.monotonic() > self._last_seen[1]:
            self._last_seen = urlsplit(await self.public() or "").hostname or "", time.monotonic() + _TRUST_SECONDS
        return host == self._last_seen[0]

    async def set_public(self, typed: str) -> None:
        """Takes an address however it was copied: with no scheme, or with a page's path. Left empty, it is unset."""
        if self.fixed:
            message = "That is set by RULEBARD_ADDRESS. Unset it and restart to choose here."
            raise PlayError("conflict", "set_by_environment", message)
        typed, origin = typed.strip(), None
        if typed:
            host = typed.partition("/")[0].partition(":")[0]
            url = checked_url(
                typed if "://" in typed else f"{'http' if _is_local(host) or ':' in typed else 'https'}://{typed}",
                "https://game.example.org",
            )
            origin = _origin(url)
        await asyncio.to_thread(self._store.put_setting, _KEY, origin)
        self._last_seen = "", 0.0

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


def _origin(url: HttpUrl) -> str:
    port = "" if url.port == {"http": 80, "https": 443}[url.scheme] else f":{url.port}"
    return f"{url.scheme}://{url.host}{port}"


def _is_a_number(host: str) -> bool:
    try:
        return bool(ip_address(host))
    except ValueError:
        return False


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
