"""Everything that one running Rulebard holds, put together."""

import asyncio
import secrets
from functools import cached_property

from .library import Shelf
from .play.address import Address
from .play.conductor import Conductor
from .play.counsel.conversation import Conversation
from .play.counsel.deciding import Deciding
from .play.declaring import Declaring
from .play.directing import Directing
from .play.following import Following
from .play.gm import Gm
from .play.heroes import Heroes
from .play.inspector import Inspector
from .play.inventing import Inventing
from .play.invites import Invites
from .play.journal import Memory
from .play.lines import Lines
from .play.logbook import Logbook
from .play.recall import Recall
from .play.seats import Seats
from .play.shaping import Shaping
from .play.storytellers import Storytellers
from .play.tables import Tables
from .play.talk import Talk
from .play.turn import Backstage
from .play.turns import Turns
from .play.undoing import Undoing
from .play.webhook import Webhook
from .play.workings import Workings
from .play.worlds import WorldView, view_worlds
from .settings import Settings
from .store import Store
from .storyteller.builtin.encoder import Encoder
from .studio.adopting import Adopting
from .studio.archive import Archive
from .studio.exchange.exchange import Exchange
from .studio.hob.hob import Hob
from .studio.inventions import Inventions
from .studio.library.library import Library
from .studio.pins import Pins
from .studio.studio import Studio


class House:
    def __init__(self, settings: Settings, encoder: Encoder | None = None) -> None:
        self.settings = settings
        self.store = Store(settings.database(), settings.backups_folder)
        archive = Archive(self.store)
        self.shelf = Shelf(settings.worlds_folder, archive)
        self.studio = Studio(archive, self.shelf)
        self.library = Library(self.studio, self.shelf)
        self.encoder = encoder or Encoder()
        self.storytellers = Storytellers(settings, self.store, self.encoder)
        self.hob = Hob(self.studio, self.library, self.storytellers)
        self.inspector = Inspector(self.store, self.storytellers)
        self.address = Address(self.store, settings.address)
        self.logbook = logbook = Logbook(self.store)
        tellers = self.storytellers
        backstage = Backstage(logbook, tellers, Recall(self.store, self.encoder), settings.turns_at_once)
        self.conductor = conductor = Conductor(backstage, Webhook(logbook, self.address))
        self.following = Following(logbook, tellers, conductor.crew)
        self.tables = Tables(logbook, self.shelf, tellers, conductor, self.following)
        self.seats = Seats(logbook, conductor)
        self.exchange = Exchange(logbook, self.studio, self.tables, self.seats)
        self.invites = Invites(logbook, self.address)
        self.heroes = Heroes(logbook, tellers)
        self.talk = Talk(logbook)
        self.declaring = Declaring(logbook, tellers, conductor)
        self.turns = Turns(logbook, conductor, self.declaring)
        self.undoing = Undoing(logbook, tellers, conductor, self.turns)
        self.memory = Memory(logbook)
        self.directing = Directing(logbook, tellers, conductor, self.turns)
        self.conversation = Conversation(logbook, tellers, conductor.crew, self.encoder)
        self.deciding = Deciding(logbook, conductor, self.turns, self.undoing)
        self.inventing = Inventing(logbook, tellers, conductor, self.turns)
        pins = Pins(logbook, self.shelf, archive)
        self.adopting = Adopting(logbook, self.shelf, archive, pins, conductor, self.turns)
        self.inventions = Inventions(logbook, self.studio, pins, self.seats, self.inventing, self.turns)
        self.workings = Workings(logbook, conductor, self.turns, self.declaring)
        self.shaping = Shaping(self.turns)
        self.lines = Lines(
            self.turns,
            self.undoing,
            self.talk,
            self.directing,
            self.memory,
            self.conversation,
            self.deciding,
            self.inventing,
            self.workings,
        )
        self.gm = Gm(logbook, conductor, self.turns, self.declaring)

    @cached_property
    def host_token(self) -> str:
        """The same from one start to the next, so that a bookmarked host link keeps working."""
        given = self.settings.host_token
        return given.get_secret_value() if given else self.store.keep_setting("host_token", secrets.token_urlsafe(24))

    async def worlds(self) -> list[WorldView]:
        return await asyncio.to_thread(view_worlds, self.shelf)

    def keep_time(self) -> None:
        """From now on, rounds whose time is up are played, and other processes are heard."""
        self.logbook.hear_others()
        self.conductor.crew.spawn("", "timekeeper", self.conductor.keep_time())

    async def wind_down(self) -> None:
        """Ends the streams, so that listeners go to another process, and waits for the work in hand."""
        self.conductor.crew.stop("", "timekeeper")
        self.following.end()
        await self.conductor.crew.idle()

    async def stop_play(self) -> None:
        """Ends the streams. A turn that is still being told is ended in plain words."""
        await self.conductor.crew.close()
        self.following.end()

    async def close(self) -> None:
        await self.stop_play()
        await self.storytellers.close()
        self.store.close()
