"""Workings: their words, their terms, and exceptions. One is made, kept or let go as any action is."""

from fastapi import APIRouter
from pydantic import Field

from ..access import TheHouse, TheSeat
from ..actions import UseAction, Word
from ..play.questions import QuestionView
from ..play.views import TurnView
from ..play.workings import Granting
from ..views.workings import AspectView
from .bodies import Body, Once

router = APIRouter(prefix="/tables/{table}")


class ForWhom(Body):
    who: Word | None = Field(default=None, description="The hero, if that is not plain.")


class Proposed(ForWhom):
    action: UseAction


class NewException(Once, Granting):
    pass


@router.get("/words")
async def list_words(house: TheHouse, seat: TheSeat, who: Word | None = None) -> tuple[AspectView, ...]:
    """Every word that a working can have, with what the hero lacks for each."""
    return await house.workings.words(seat, who)


@router.post("/terms")
async def get_terms(house: TheHouse, seat: TheSeat, body: Proposed) -> QuestionView:
    """What would be put to the player. Nothing is stored: to accept, send the action as `agreed`."""
    return await house.workings.terms(seat, body.action, body.who)


@router.post("/exceptions")
async def grant_exception(house: TheHouse, seat: TheSeat, body: NewException) -> TurnView:
    """For the host or the GM. It gives its own turn, or the one that puts the caller's terms to them again."""
    return await house.turns.view(seat, await house.workings.grant(seat, body, body.request_id), wait=True)


@router.post("/exceptions/decline", status_code=204)
async def decline_exception(house: TheHouse, seat: TheSeat, body: ForWhom | None = None) -> None:
    await house.workings.decline(seat, body and body.who)
