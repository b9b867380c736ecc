"""Appraisals and odds in a world. They are the host's, and store nothing."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends

from ...engine.appraisal import Appraisal
from ..access import TheHouse, require_host
from ..play.appraising import OddsAnswer, OddsQuestion, appraise_all, odds_in, on_shelf
from ..play.encounters import EncounterView, Lineup, view_encounter

MAX_DRAFTS = 50

router = APIRouter(dependencies=[Depends(require_host)])


@router.post("/worlds/{world}/appraise")
async def appraise_drafts(
    house: TheHouse, world: str, drafts: Annotated[list[Any], Body(max_length=MAX_DRAFTS)]
) -> list[Appraisal]:
    """One appraisal for each draft, in order. One that is not a valid ability is refused with its problems."""
    return await asyncio.to_thread(lambda: list(appraise_all(on_shelf(house.shelf, world), drafts)))


@router.post("/worlds/{world}/odds")
async def count_odds(house: TheHouse, world: str, question: OddsQuestion) -> OddsAnswer:
    """The exact odds of a formula, or of a ready hero's check, ability or weapon."""
    return await asyncio.to_thread(lambda: odds_in(on_shelf(house.shelf, world), question))


@router.post("/worlds/{world}/encounter")
async def appraise_an_encounter(house: TheHouse, world: str, lineup: Lineup) -> EncounterView:
    """These creatures' budgets beside a party's. What is unknown is null, and never counted as zero."""
    return await asyncio.to_thread(view_encounter, await house.tables.world(world), lineup)
