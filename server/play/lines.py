"""Sorts a typed line: most are a hero's turn, and some slash commands are for the table itself."""

from ...engine.words.plain import listed
from ..actions import Action
from ..store import SeatRow
from .counsel.conversation import Conversation, ExchangeView
from .counsel.deciding import Deciding
from .directing import Directing
from .errors import tidy
from .inventing import Inventing
from .journal import Memory
from .slash import HELP
from .talk import Talk
from .turns import Made, Turns
from .undoing import Undoing
from .workings import Workings


class Lines:
    def __init__(
        self,
        turns: Turns,
        undoing: Undoing,
        talk: Talk,
        directing: Directing,
        memory: Memory,
        conversation: Conversation,
        deciding: Deciding,
        inventing: Inventing,
        workings: Workings,
    ) -> None:
        self._workings = workings
        self._turns, self._undoing, self._talk = turns, undoing, talk
        self._directing, self._memory = directing, memory
        self._conversation, self._deciding, self._inventing = conversation, deciding, inventing

    async def act(self, seat: SeatRow, action: Action, request_id: str | None, who: str | None, waived: bool) -> Made:
        if action.do == "roll" and await self._rolls_aside(seat):
            return await self._talk.roll(seat, action.text, secret=False, request_id=request_id)
        return await self._turns.take(seat, action, request_id, who, waived)

    async def send(
        self,
        seat: SeatRow,
        text: str,
        request_id: str | None = None,
        who: str | None = None,
        waived: bool = False,
        *,
        wait: bool = True,
    ) -> Made | ExchangeView:
        """`wait` is for the answer to an `/ask`."""
        command, rest, *_ = (*tidy(text, "message").split(maxsplit=1), "", "")
        match command.lower():
            case "/undo" | "/wrong" if not rest:
                return await self._undoing.undo(seat, rethink=command.lower() == "/wrong", request_id=request_id)
            case "/invent":
                return await self._inventing.command(seat, rest, request_id, who)
            case "/allow":
                return await self._workings.command(seat, rest, request_id)
            case "/again":
                return await self._directing.retell(seat, wish=rest)
            case "/edit":
                return await self._directing.reword(seat, rest)
            case "/continue" if not rest:
                return await self._directing.carry_on(seat, request_id)
            case "/recap" if not rest:
                return await self._talk.note(seat, "\n".join((await self._memory.recap(seat)).lines), request_id)
            case "/ask":
                return await self._conversation.ask(seat, rest, None, request_id, wait=wait)
            case "/agree" | "/decline" if not rest:
                return await self._decide(seat, agrees=command.lower() == "/agree", request_id=request_id)
            case "/help":
                lines = (f"{usage}: {meaning}" for usage, meaning in HELP.items())
                return await self._talk.note(seat, "\n".join(lines), request_id)
            case "/ooc" | "/say":
                return await self._talk.say(seat, rest, None, request_id)
            case "/w" | "/whisper":
                return await self._talk.whisper(seat, rest, request_id)
            case "/secret":
                return await self._talk.roll(seat, rest, secret=True, request_id=request_id)
            case "/roll" | "/r" if await self._rolls_aside(seat):
                return await self._talk.roll(seat, rest, secret=False, request_id=request_id)
            case _:
                return await self._turns.take(seat, text, request_id, who, waived)

    async def _decide(self, seat: SeatRow, *, agrees: bool, request_id: str | None) -> Made:
        decide = self._deciding.agree if agrees else self._deciding.decline
        card = await decide(seat, await self._deciding.latest(seat))
        result = f"Waiting for {listed(card.waits_for)}." if card.waits_for else card.note or "Done."
        return card.turn or await self._talk.note(seat, f"{card.title}. {result}", request_id)

    async def _rolls_aside(self, seat: SeatRow) -> bool:
        """In a group a free roll must not take the place of what the hero has declared."""
        return seat.role != "player" or (await self._turns.current(seat)).is_group
