"""Table talk: chat, whispers, and dice thrown outside the story. None of it takes a turn."""

import asyncio
import secrets

from ...engine import Refusal, SecretDice, commands, rule
from ...engine.words.plain import listed, sentence
from ..store import MessageRow, SeatRow, Stale
from ..storyteller.aiming import words
from .errors import PlayError, no_such_table, tidy
from .game import Game
from .logbook import Logbook
from .party_views import MessageView, view_message


def event(table_id: str, text: str, request_id: str | None = None) -> MessageRow:
    """Something that everyone at the table should know has happened."""
    return MessageRow(table_id=table_id, kind="event", text=text, request_id=request_id)


class Talk:
    def __init__(self, logbook: Logbook) -> None:
        self._logbook = logbook

    async def say(self, seat: SeatRow, text: str, to: int | None = None, request_id: str | None = None) -> MessageView:
        game, text = await self._logbook.latest(seat.table_id), tidy(text, "message")
        if not text:
            raise PlayError("invalid", "empty", "Write something to say.")
        if to is not None and to not in game.seats:
            raise PlayError("invalid", "no_such_seat", "Nobody sits in that seat.")
        kind, audience = ("chat", "") if to is None else ("whisper", _audience(game, seat.number, to))
        return await self._post(
            game,
            seat,
            MessageRow(
                table_id=seat.table_id,
                kind=kind,
                seat=seat.number,
                to=to,
                audience=audience,
                text=text,
                request_id=request_id,
            ),
        )

    async def whisper(self, seat: SeatRow, text: str, request_id: str | None) -> MessageView:
        """`text` starts with whom it is for: a player, their hero, or the GM."""
        game, said = await self._logbook.latest(seat.table_id), text.split()
        called = {seat.number: [seat.name, *["gm"] * (seat.role == "gm")] for seat in game.seats.values()}
        for hero, player in game.players.items():
            called[player.number].append(game.state.actors[hero].name)
        for length in range(min(len(said), 6), 0, -1):
            start = words(" ".join(said[:length]))
            whole = [number for number, names in called.items() if any(words(name) == start for name in names)]
            found = whole or [n for n, names in called.items() if any(words(name)[:length] == start for name in names)]
            if len(found) == 1 and start and words(said[length - 1]):
                return await self.say(seat, "".join(text.split(maxsplit=length)[length:]), found[0], request_id)
        others = listed([other.name for other in game.seats.values() if other.number != seat.number], "or")
        raise PlayError(
            "invalid", "no_such_seat", f"Start a whisper with whom it is for: {others or 'nobody else is here'}."
        )

    async def roll(self, seat: SeatRow, dice: str, *, secret: bool, request_id: str | None = None) -> MessageView:
        """With dice of its own, so that it changes none of the game's."""
        game = await self._logbook.latest(seat.table_id)
        command = commands.FreeRoll(who=game.hero_of(seat) or game.heroes[0], text=tidy(dice, "roll"))
        if not command.text:
            raise PlayError("invalid", "bad_command", "Say what to roll, as in /roll 1d20+5.")
        result = rule(game.world, game.state, command, SecretDice(secrets.token_bytes(32)))
        if isinstance(result, Refusal):
            raise PlayError("invalid", result.code, sentence(result.sentence))
        message = MessageRow(table_id=seat.table_id, kind="roll", seat=seat.number, text="", request_id=request_id)
        message.ruling = result.rulings[0].but(who=None).model_dump_json()
        message.audience = _audience(game, seat.number) if secret else ""
        return await self._post(game, seat, message)

    async def note(self, seat: SeatRow, text: str, request_id: str | None) -> MessageView:
        """From the table to one seat."""
        message = MessageRow(
            table_id=seat.table_id,
            kind="note",
            seat=seat.number,
            audience=f" {seat.number} ",
            text=text,
            request_id=request_id,
        )
        return await self._post(await self._logbook.latest(seat.table_id), seat, message)

    async def _post(self, game: Game, seat: SeatRow, message: MessageRow) -> MessageView:
        store = self._logbook.store
        message.request_id = message.request_id and scoped(seat, message.request_id)
        try:
            await self._logbook.write(seat.table_id, store.company.post, message)
        except Stale:
            first = await asyncio.to_thread(store.reads.made_by, seat.table_id, message.request_id or "")
            if not isinstance(first, MessageRow):
                raise no_such_table() from None
            message = first
        return view_message(game, seat, message)


def scoped(seat: SeatRow, request_id: str) -> str:
    """So that one seat's request id never fetches what another sent."""
    return f"{seat.number} {request_id}"


def _audience(game: Game, *seats: int) -> str:
    """The GM sees everything, from when they take that seat."""
    everyone = {*seats, *(seat.number for seat in game.seats.values() if seat.role == "gm")}
    return f" {' '.join(map(str, sorted(everyone)))} "
