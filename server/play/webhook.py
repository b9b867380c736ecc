"""Sends word to the host's chat service that a table is waiting."""

import html
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

import httpx2

from ...engine.words.plain import listed
from ..store import MessageRow, SeatRow, Stale
from ..store.rows import HOST_SEAT
from .address import Address
from .game import Game
from .logbook import Logbook

TIMEOUT_SECONDS = 10


class Webhook:
    def __init__(self, logbook: Logbook, address: Address) -> None:
        self._logbook, self._address = logbook, address

    async def send(self, game: Game, awaited: Sequence[SeatRow], deadline: float | None) -> None:
        table, names, public = game.table, [seat.name for seat in awaited], await self._address.public()
        text = f"{table.title} is waiting for {listed(names)}." + (f" {public}/tables/{table.id}" if public else "")
        body: dict[str, object] = {
            "content": text,  # Discord's field, with every mention in it switched off
            "allowed_mentions": {"parse": []},
            "text": html.escape(text, quote=False),  # Slack's, in which a mention needs an angle bracket
            "table": table.id,
            "waiting_for": names,
            "deadline": deadline and datetime.fromtimestamp(deadline, UTC).isoformat(),
        }
        try:
            async with (
                httpx2.AsyncClient(timeout=TIMEOUT_SECONDS) as client,
                client.stream("POST", game.options.webhook, json=body) as response,
            ):
                fault = None if response.is_success else f"it answered HTTP {response.status_code}"
        except (httpx2.HTTPError, httpx2.InvalidURL):
            fault = "it could not be reached"  # the error would quote the address, which is a secret
        if fault is not None:
            note = MessageRow(
                table_id=table.id, kind="note", audience=f" {HOST_SEAT} ", text=f"The webhook failed: {fault}."
            )
            with suppress(Stale):
                await self._logbook.write(table.id, self._logbook.store.company.post, note)
