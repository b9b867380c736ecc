"""Having the scribe write up the latest turns. Nobody waits for it, and if it fails it is tried again later."""

import asyncio
import logging
from contextlib import suppress

from ..providers import ProviderError
from ..store import Stale, StoreError
from ..store.memory import SCRIBE
from ..storyteller.calls import BadCall
from ..storyteller.memory.scribe import summarise
from .errors import PlayError
from .logbook import Logbook
from .recall import Recall
from .storytellers import Charge, Storytellers

log = logging.getLogger(__name__)

WORTH_A_SUMMARY = 3000  # characters of story
MAX_TURNS = 40


async def write_up(logbook: Logbook, storytellers: Storytellers, recall: Recall, table_id: str, through: int) -> None:
    store = logbook.store
    with suppress(Stale, StoreError, PlayError):  # a turn was undone meanwhile, or the game deleted
        if (provider := await storytellers.provider("scribe", Charge(table_id))) is None:
            return
        old = await asyncio.to_thread(store.notes.latest, table_id, ["summary"], 1, secrets=True)
        after, so_far = (old[0].turn, old[0].text) if old else (0, "")
        game = await logbook.read(store.reads.snapshot, table_id, last=MAX_TURNS, after=after, before=through + 1)
        rows = [turn for turn in game.turns if turn.narration and turn.status == "done" and not turn.held]
        if sum(len(turn.narration) for turn in rows) < WORTH_A_SUMMARY:
            return
        known = await recall.bearing_on(table_id, " ".join(turn.narration for turn in rows))
        try:
            minutes = await summarise(provider, game.world.system, so_far, [game.exchange(row) for row in rows], known)
        except (ProviderError, BadCall) as error:
            log.warning("The story so far could not be summarised: %s", error)
            return
        covered = rows[: minutes.turns]
        notes = await recall.rows(table_id, minutes.notes, SCRIBE, covered[-1].number)
        await logbook.write(table_id, store.notes.add, table_id, notes, covered)
