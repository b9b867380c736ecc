"""`rulebard serve`."""

import socket
import threading
from typing import Annotated

import typer

from .output import fail, open_house, say

DEFAULT_PORT = 8020


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on; 0.0.0.0 lets other devices in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = DEFAULT_PORT,
) -> None:
    """Serve the table in the browser, and the JSON API."""
    # Imported here, so that the other commands start at once.
    from ..serving import HouseServer

    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        fail(f"Cannot listen on {host}, port {port}: {cause}. Try another --port or --host.")
    house = open_house()
    house.address.listening_on = host
    name = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    say("Rulebard is ready. This link makes whoever opens it the host:")
    say(f"\n  http://{name}:{listener.getsockname()[1]}/host?token={house.host_token}\n", "bold")
    say("Ctrl+C stops the server. Every turn is saved as it is played.", "dim")
    threading.Thread(target=house.encoder.load, daemon=True).start()
    HouseServer(house).run([listener])
