"""The routes for playing at one table."""

from collections.abc import AsyncIterable
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent

from ..access import Listener, TheHouse, TheSeat
from ..house import House
from ..parameters import MAX_NUMBER, Number, ResumeAfter
from ..play.counsel.conversation import ExchangeView
from ..play.digest import Digest
from ..play.party_views import DeclarationView, MessageView
from ..play.tables import PAGE_TURNS, OptionsChange
from ..play.turns import Made
from ..play.views import Log, TableView, TurnView
from ..store import SeatRow
from .bodies import GoOn, LastTurn, Narration, NewAnswer, NewOrder, NewTurn, Retelling

router = APIRouter(prefix="/tables/{table}")

Wait = Annotated[bool, Query(description="If false, answer at once, with the turn still under way.")]
Outcome = TurnView | DeclarationView | MessageView | ExchangeView
_OUTCOMES: dict[int | str, dict[str, Any]] = {
    200: {"model": TurnView, "description": "The turn."},
    201: {"model": MessageView | ExchangeView, "description": "It was table talk or an `/ask`, and took no turn."},
    202: {"model": DeclarationView, "description": "In a group: declared, and not yet played."},
}


async def _outcome(house: House, seat: SeatRow, made: Made | ExchangeView, wait: bool, response: Response) -> Outcome:
    outcome = made if isinstance(made, ExchangeView) else await house.turns.outcome(seat, made, wait=wait)
    response.status_code = {TurnView: 200, MessageView: 201, ExchangeView: 201, DeclarationView: 202}[type(outcome)]
    return outcome


@router.get("")
async def get_table(house: TheHouse, seat: TheSeat) -> TableView:
    """As the caller's seat sees it: the sheet, the scene with its options, the party, and the latest turns."""
    return await house.tables.view(seat)


@router.patch("")
async def change_table(house: TheHouse, seat: TheSeat, change: OptionsChange) -> TableView:
    await house.tables.change(seat, change)
    return await house.tables.view(seat)


@router.delete("", status_code=204)
async def delete_table(house: TheHouse, seat: TheSeat) -> None:
    await house.tables.delete(seat)


@router.get("/turns")
async def list_turns(
    house: TheHouse,
    seat: TheSeat,
    before: Annotated[int | None, Query(ge=1, le=MAX_NUMBER)] = None,
    limit: Annotated[int, Query(ge=1, le=200)] = PAGE_TURNS,
) -> Log:
    """The latest turns that stand, or the latest before a turn, oldest first, and the table talk among them."""
    return await house.tables.history(seat, before, limit)


@router.post("/turns", response_model=None, responses=_OUTCOMES)
async def take_turn(house: TheHouse, seat: TheSeat, new: NewTurn, response: Response, wait: Wait = True) -> Outcome:
    """What the rules refuse is still a turn, with a ruling of the kind `refusal`. In a round, sending again revises."""
    if new.action is None:
        made = await house.lines.send(seat, new.text or "", new.request_id, new.who, new.waived, wait=wait)
    else:
        made = await house.lines.act(seat, new.action, new.request_id, new.who, new.waived)
    return await _outcome(house, seat, made, wait, response)


@router.get("/turns/{number}")
async def get_turn(house: TheHouse, seat: TheSeat, number: Number) -> TurnView:
    return await house.turns.view(seat, number)


@router.get("/declarations/{number}")
async def get_declaration(house: TheHouse, seat: TheSeat, number: Number) -> DeclarationView:
    return await house.declaring.view(seat, number, wait=False)


@router.post("/withdraw", status_code=204)
async def withdraw(house: TheHouse, seat: TheSeat) -> None:
    """Takes back what the caller's hero has declared."""
    await house.declaring.withdraw(seat)


@router.post("/resolve")
async def resolve_round(house: TheHouse, seat: TheSeat, wait: Wait = True) -> TurnView:
    """For the host or the GM: goes on without those who have not declared or answered."""
    return await house.turns.view(seat, await house.conductor.hurry(seat), wait=wait)


@router.post("/answer", response_model=None, responses=_OUTCOMES)
async def answer(
    house: TheHouse, seat: TheSeat, response: Response, body: NewAnswer | None = None, wait: Wait = True
) -> Outcome:
    """Answers a question: which action was meant, a throw of the dice, a reaction, or a choice."""
    body = body or NewAnswer()
    made = await house.turns.answer(seat, body.option, body.turn, body.declaration, body.faces, body)
    return await _outcome(house, seat, made, wait, response)


@router.post("/undo", response_model=None, responses={200: {"model": TurnView}})
async def undo(house: TheHouse, seat: TheSeat, response: Response, body: LastTurn | None = None) -> Outcome:
    """Takes back the last turn, and returns it. Where that needs the host's approval, it is not `undone` yet."""
    return await _outcome(house, seat, await house.undoing.undo(seat, body and body.turn), False, response)


@router.post("/undo/decline")
async def decline_undo(house: TheHouse, seat: TheSeat, body: LastTurn | None = None) -> TurnView:
    """For the host or the GM. To grant the request, undo."""
    return await house.turns.view(seat, await house.undoing.decline(seat, body and body.turn))


@router.post("/rethink", response_model=None, responses=_OUTCOMES)
async def rethink(house: TheHouse, seat: TheSeat, response: Response, body: LastTurn | None = None) -> Outcome:
    """“That's not what I meant”: undoes the last turn, and asks what its line meant."""
    made = await house.undoing.undo(seat, body and body.turn, rethink=True)
    return await _outcome(house, seat, made, False, response)


@router.post("/retell")
async def retell(house: TheHouse, seat: TheSeat, body: Retelling | None = None, wait: Wait = True) -> TurnView:
    """Narrates the last turn again, with no new roll."""
    body = body or Retelling()
    return await house.turns.view(seat, await house.directing.retell(seat, body.turn, body.note), wait=wait)


@router.post("/continue", response_model=None, responses={200: _OUTCOMES[200]})
async def carry_on(
    house: TheHouse, seat: TheSeat, response: Response, body: GoOn | None = None, wait: Wait = True
) -> Outcome:
    """Has the model go on with the story, as a turn in which no hero acts."""
    body = body or GoOn()
    return await _outcome(house, seat, await house.directing.carry_on(seat, body.request_id, body.turn), wait, response)


@router.post("/orders", response_model=None, responses={code: _OUTCOMES[code] for code in (200, 202)})
async def give_order(house: TheHouse, seat: TheSeat, new: NewOrder, response: Response, wait: Wait = True) -> Outcome:
    """For the GM. Each order is a turn, which undo takes back. What is allowed in a round is played with it."""
    return await _outcome(house, seat, await house.gm.order(seat, new.order, new.request_id, new.turn), wait, response)


@router.post("/narration")
async def show_narration(house: TheHouse, seat: TheSeat, body: Narration | None = None) -> TurnView:
    """Rewrites the last turn's story. For the GM it also shows one that was held for them."""
    body = body or Narration()
    return await house.turns.view(seat, await house.directing.reword(seat, body.text, body.turn))


@router.get("/digest")
async def get_digest(
    house: TheHouse, seat: TheSeat, after: Annotated[int | None, Query(ge=0, le=MAX_NUMBER)] = None
) -> Digest:
    """What has happened since a turn, or else since this seat last followed the table's events."""
    return await house.tables.missed(seat, after)


@router.get("/events", response_class=EventSourceResponse)
async def follow_table(house: TheHouse, seat: Listener, after: ResumeAfter) -> AsyncIterable[ServerSentEvent]:
    """Each event has the turns that changed, whole, and any new messages. Its id is the table's revision."""
    async for update in house.following.follow(seat, after):
        yield ServerSentEvent(data=update, id=str(update.revision))
