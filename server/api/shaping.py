"""Trying out the shapes of an action. It is declared as any action is."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from ..access import TheHouse, TheSeat
from ..actions import Shapeable, Word
from ..views.shaping import ShapeView
from .bodies import Body

router = APIRouter(prefix="/tables/{table}")


class Trying(Body):
    action: Annotated[Shapeable, Field(discriminator="do")]
    who: Word | None = Field(default=None, description="The hero, if that is not plain.")


@router.post("/shape")
async def preview_shape(house: TheHouse, seat: TheSeat, body: Trying) -> ShapeView:
    """What can be changed about an action, and what it would cost and roll as it is given. Nothing is stored."""
    return await house.shaping.preview(seat, body.action, body.who)
