"""Running the web application."""

import asyncio
import socket
import time

import uvicorn

from .app import create_app
from .house import House


class HouseServer(uvicorn.Server):
    def __init__(self, house: House) -> None:
        # Uvicorn keeps no access log, because the host link has the token in it.
        config = uvicorn.Config(create_app(house), log_config=None, access_log=False, timeout_graceful_shutdown=3)
        super().__init__(config)
        self._house = house

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Takes nobody new, and gives the turns in hand time to finish. A second Ctrl+C does not wait."""
        for server in self.servers:
            server.close()
        winding = asyncio.create_task(self._house.wind_down())
        until = time.monotonic() + self._house.settings.grace_seconds
        while not (winding.done() or self.force_exit or time.monotonic() >= until):
            await asyncio.wait([winding], timeout=0.1)
        await self._house.stop_play()
        await winding
        await super().shutdown(sockets)
