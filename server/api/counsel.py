"""The routes for the table-talk GM."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from ..access import TheHouse, TheSeat
from ..parameters import MAX_NUMBER, Number
from ..play.counsel.cards import CardView
from ..play.counsel.conversation import ConversationView, ExchangeView
from ..storyteller.counsel import queries
from .bodies import Once

router = APIRouter(prefix="/tables/{table}")


class NewQuestion(Once):
    text: str = ""
    query: queries.Query | None = Field(default=None, description="A look-up outright, as a suggestion has it.")


@router.get("/questions")
async def get_conversation(
    house: TheHouse, seat: TheSeat, before: Annotated[int | None, Query(ge=1, le=MAX_NUMBER)] = None
) -> ConversationView:
    """The caller's own latest questions with their answers and cards, and some to ask next."""
    return await house.conversation.view(seat, before)


@router.post("/questions", status_code=201)
async def ask(house: TheHouse, seat: TheSeat, new: NewQuestion, wait: bool = True) -> ExchangeView:
    """Asks out of character. It takes no turn, changes no dice, and no other seat sees it."""
    return await house.conversation.ask(seat, new.text, new.query, new.request_id, wait=wait)


@router.post("/cards/{number}/agree")
async def agree_to_card(house: TheHouse, seat: TheSeat, number: Number) -> CardView:
    """With the last word that it needs, the card is applied as a turn, which undo takes back."""
    card = await house.deciding.agree(seat, number)
    if card.turn is not None:
        await house.turns.view(seat, card.turn, wait=True)
    return card


@router.post("/cards/{number}/decline")
async def decline_card(house: TheHouse, seat: TheSeat, number: Number) -> CardView:
    return await house.deciding.decline(seat, number)
