"""Having one line judged, by the model or by the built-in judge."""

import asyncio
from typing import NamedTuple

from ..actions import Read
from ..providers import ProviderError
from ..providers.faults import OutOfTime
from ..storyteller.calls import BadCall
from ..storyteller.contending import read_move
from ..storyteller.errands import read_errand
from ..storyteller.invoking import invocation
from ..storyteller.judge import ModelJudge
from ..storyteller.moment import Moment
from .metering import OverCap
from .storytellers import Charge, Storytellers

UNCLEAR = "What do you mean to do?"


class Reading(NamedTuple):
    read: Read
    calls: int = 0
    model_is_down: bool = False


async def read_line(storytellers: Storytellers, charge: Charge, moment: Moment, line: str) -> Reading:
    if (invoked := invocation(moment, line)) is None:
        return await _judged(storytellers, charge, moment, line)
    first, rest = invoked
    reading = await _judged(storytellers, charge, moment, rest) if rest else Reading(Read())
    read = reading.read
    whole = read.but(asking=read.asking.among([first])) if read.asking else read.but(actions=(first, *read.actions))
    return reading._replace(read=whole)


async def _judged(storytellers: Storytellers, charge: Charge, moment: Moment, line: str) -> Reading:
    built_in, provider, notice = storytellers.built_in, await storytellers.provider("judge", charge), ""
    if (errand := read_move(moment, line) or read_errand(moment, line)) is not None:
        return Reading(errand)
    if provider is None:
        return Reading(await asyncio.to_thread(built_in.read, moment, line))
    judge = ModelJudge(provider, moment, line)
    try:
        read = await judge.read()
    except BadCall as bad:
        read, notice = None, f"{provider.name} could not read this line: {bad}. Nothing has been paid."
    except ProviderError as error:
        read = await asyncio.to_thread(built_in.read, moment, line)
        is_down = isinstance(error, OverCap | OutOfTime) or await storytellers.share_an_endpoint()
        cause = "The model is resting" if isinstance(error, OverCap) else "The model is not answering"
        did = "took this turn" if is_down else "read this line"
        notice = f"{cause}: {error}. The built-in storyteller {did}. {read.notice}"
        return Reading(read.but(notice=notice.strip()), judge.calls, model_is_down=is_down)
    read = read and await asyncio.to_thread(built_in.second_opinion, moment, line, read)
    read = read or Read(asking=await asyncio.to_thread(built_in.offer, moment, line, UNCLEAR), notice=notice)
    return Reading(read, judge.calls)
