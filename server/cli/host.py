"""`rulebard serve` and `rulebard link`."""

import asyncio
import logging
import socket
import threading
from contextlib import ExitStack, closing
from typing import Annotated

import typer

from ..collector import collect_seldom
from ..providers.local import DEFAULT_MODEL
from .output import fail, open_house, say

DEFAULT_PORT = 8020
FIRST_PAGE_SECONDS = 2  # loading the judge any sooner would hold that page up


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on; 0.0.0.0 lets other devices in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = DEFAULT_PORT,
    local: Annotated[bool, typer.Option("--local", help="Download an open model, and run it on this machine.")] = False,
    model: Annotated[
        str | None, typer.Argument(help="With --local: a GGUF file, or a Hugging Face name as OWNER/MODEL[:QUANT].")
    ] = None,
) -> None:
    """Serve the table in the browser, and the JSON API."""
    collect_seldom()
    # Imported here, so that the other commands start at once.
    from ..logs import keep_log
    from ..play import PlayError
    from ..serving import HouseServer
    from .local import local_model

    if model is not None and not local:
        fail(f"To run {model} on this machine, add --local. A model elsewhere is set on the Storyteller page.")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        fail(f"Cannot listen on {host}, port {port}: {cause}. Try another --port or --host.")
    house = open_house()
    keep_log(house.settings.log)
    house.address.listening_on = host
    name = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    with ExitStack() as stack:
        if local:
            connection = stack.enter_context(local_model(model or DEFAULT_MODEL, house.settings))
            try:
                house.storytellers.use_local(connection)
            except PlayError as error:
                fail(f"Rulebard cannot start: {error}")
        origin = house.address.fixed or f"http://{name}:{listener.getsockname()[1]}"
        if house.settings.log == "json":  # all that it prints is then kept, so the token is left out
            logging.getLogger(__name__).info("Rulebard is ready at %s. `rulebard link` gives the host link.", origin)
        else:
            say("Rulebard is ready. This link makes whoever opens it the host:")
            say(f"\n  {origin}/host?token={house.host_token}\n", "bold")
            say("Ctrl+C stops the server. Every turn is saved as it is played.", "dim")
        warming = threading.Timer(FIRST_PAGE_SECONDS, house.storytellers.built_in.load)
        warming.daemon = True
        warming.start()
        collect_seldom()
        HouseServer(house).run([listener])


def link() -> None:
    """Print the link that makes whoever opens it the host."""
    house = open_house()
    with closing(house.store):
        origin = asyncio.run(house.address.public()) or f"http://127.0.0.1:{DEFAULT_PORT}"
        say(f"{origin}/host?token={house.host_token}")
