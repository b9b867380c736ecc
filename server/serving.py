"""Running the web application."""

import gc
import socket

import uvicorn

from .app import create_app
from .house import House


def collect_seldom() -> None:
    """Worlds are large and last, and by default the collector spends a tenth of the time walking them."""
    gc.freeze()
    gc.set_threshold(50_000, 10, 20)


class HouseServer(uvicorn.Server):
    def __init__(self, house: House) -> None:
        # There is no access log, because the host link has the token in it.
        config = uvicorn.Config(create_app(house), log_level="warning", access_log=False, timeout_graceful_shutdown=3)
        super().__init__(config)
        self._house = house

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self._house.stop_play()  # or open streams would hold the server up
        await super().shutdown(sockets)
