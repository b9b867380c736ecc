"""Everything that one running Rulebard holds, put together."""

import asyncio
import secrets
from functools import cached_property

from ..library import Shelf
from ..settings import Settings
from ..store import Store
from ..storyteller.builtin.encoder import Encoder
from .address import Address
from .conductor import Conductor
from .counsel.conversation import Conversation
from .counsel.deciding import Deciding
from .declaring import Declaring
from .directing import Directing
from .following import Following
from .gm import Gm
from .heroes import Heroes
from .inspector import Inspector
from .inventing import Inventing
from .invites import Invites
from .journal import Memory
from .ledger import Ledger
from .lines import Lines
from .recall import Recall
from .seats import Seats
from .storytellers import Storytellers
from .tables import Tables
from .talk import Talk
from .turn import Backstage
from .turns import Turns
from .undoing import Undoing
from .webhook import Webhook
from .worlds import WorldView, view_worlds


class House:
    def __init__(self, settings: Settings, encoder: Encoder | None = None) -> None:
        self.settings = settings
        self.store = Store(settings.database())
        self.shelf = Shelf(settings.worlds_folder)
        self.encoder = encoder or Encoder()
        self.storytellers = Storytellers(settings, self.store, self.encoder)
        self.inspector = Inspector(self.store, self.storytellers)
        self.address = Address(self.store)
        ledger, tellers = Ledger(self.store), self.storytellers
        backstage = Backstage(ledger, tellers, Recall(self.store, self.encoder))
        self.conductor = conductor = Conductor(backstage, Webhook(ledger, self.address))
        self.following = Following(ledger, tellers, conductor.crew)
        self.tables = Tables(ledger, self.shelf, tellers, conductor, self.following)
        self.seats = Seats(ledger, conductor)
        self.invites = Invites(ledger, self.address)
        self.heroes = Heroes(ledger, tellers)
        self.talk = Talk(ledger)
        self.declaring = Declaring(ledger, tellers, conductor)
        self.turns = Turns(ledger, conductor, self.declaring)
        self.undoing = Undoing(ledger, tellers, conductor, self.turns)
        self.memory = Memory(ledger)
        self.directing = Directing(ledger, tellers, conductor, self.turns)
        self.conversation = Conversation(ledger, tellers, conductor.crew, self.encoder)
        self.deciding = Deciding(ledger, conductor, self.turns, self.undoing)
        self.inventing = Inventing(ledger, tellers, conductor, self.turns)
        self.lines = Lines(
            self.turns,
            self.undoing,
            self.talk,
            self.directing,
            self.memory,
            self.conversation,
            self.deciding,
            self.inventing,
        )
        self.gm = Gm(ledger, conductor, self.turns, self.declaring)

    @cached_property
    def host_token(self) -> str:
        """The same from one start to the next, so that a bookmarked host link keeps working."""
        given = self.settings.host_token
        return given.get_secret_value() if given else self.store.keep_setting("host_token", secrets.token_urlsafe(24))

    async def worlds(self) -> list[WorldView]:
        return await asyncio.to_thread(view_worlds, self.shelf)

    def keep_time(self) -> None:
        """From now on, rounds whose time is up are played."""
        self.conductor.crew.spawn("", "timekeeper", self.conductor.keep_time())

    async def stop_play(self) -> None:
        """Ends the streams. A turn that is still being told is ended in plain words."""
        await self.conductor.crew.close()
        self.following.end()

    async def close(self) -> None:
        await self.stop_play()
        await self.storytellers.close()
        self.store.close()
