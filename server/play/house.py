"""Everything that one running Rulebard holds, put together."""

import asyncio
import secrets
from functools import cached_property

from ..library import Shelf
from ..settings import Settings
from ..store import Store
from ..storyteller.builtin.encoder import Encoder
from .crew import Crew
from .ledger import Ledger
from .storytellers import Storytellers
from .tables import Tables
from .turns import Turns
from .worlds import WorldView, view_worlds


class House:
    def __init__(self, settings: Settings, encoder: Encoder | None = None) -> None:
        self.settings = settings
        self.store = Store(settings.database())
        self.shelf = Shelf(settings.worlds_folder)
        self.encoder = encoder or Encoder()
        self.storytellers = Storytellers(settings, self.store, self.encoder)
        ledger = Ledger(self.store)
        self._crew = Crew(ledger, self.storytellers)
        self.tables = Tables(ledger, self.shelf, self.storytellers, self._crew)
        self.turns = Turns(ledger, self.storytellers, self._crew)

    @cached_property
    def host_token(self) -> str:
        """The same from one start to the next, so that a bookmarked host link keeps working."""
        given = self.settings.host_token
        return given.get_secret_value() if given else self.store.keep_setting("host_token", secrets.token_urlsafe(24))

    async def worlds(self) -> list[WorldView]:
        return await asyncio.to_thread(view_worlds, self.shelf)

    async def stop_play(self) -> None:
        """Ends the streams. A turn that is still being told is ended in plain words."""
        await self._crew.close()
        self.tables.end_streams()

    async def close(self) -> None:
        await self.stop_play()
        await self.storytellers.close()
        self.store.close()
