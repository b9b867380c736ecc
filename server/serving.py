"""Running the web application."""

import socket

import uvicorn

from .app import create_app
from .house import House


class HouseServer(uvicorn.Server):
    def __init__(self, house: House) -> None:
        # There is no access log, because the host link has the token in it.
        config = uvicorn.Config(create_app(house), log_level="warning", access_log=False, timeout_graceful_shutdown=3)
        super().__init__(config)
        self._house = house

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self._house.stop_play()  # or open streams would hold the server up
        await super().shutdown(sockets)
