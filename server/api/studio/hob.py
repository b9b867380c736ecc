"""Hob, the building assistant."""

from fastapi import APIRouter

from ...access import TheHouse
from ...studio.hob.hob import Message, Proposal

router = APIRouter(prefix="/worlds/{world}/hob")


@router.post("")
async def ask_hob(house: TheHouse, world: str, message: Message) -> Proposal:
    """Nothing is saved. The reply's `base` and `edits` go to `edits` to accept them, or back here to refine them."""
    return await house.hob.ask(world, message)
