"""The routes under /api."""

from collections.abc import AsyncIterable
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query
from fastapi.sse import EventSourceResponse, ServerSentEvent

from ..access import TheHouse, require_host
from ..parameters import MAX_NUMBER, ResumeAfter
from ..play import House
from ..play.storytellers import ModelForm, StorytellerView
from ..play.tables import PAGE_TURNS, NewGame
from ..play.views import TableSummary, TableView, TurnView
from ..play.worlds import WorldView
from ..storyteller.probe import Probe
from .bodies import Fault, LastTurn, NewAnswer, NewTurn, TableOptions

router = APIRouter(
    prefix="/api",
    dependencies=[Depends(require_host)],
    responses={"4XX": {"model": Fault, "description": "Nothing was changed."}},
    generate_unique_id_function=lambda route: route.name,
)

Wait = Annotated[bool, Query(description="If false, answer at once, with the turn still under way.")]


async def _turn(house: House, table: str, number: int, wait: bool) -> TurnView:
    return await (house.turns.settled if wait else house.turns.view)(table, number)


@router.get("/worlds")
async def list_worlds(house: TheHouse) -> list[WorldView]:
    return await house.worlds()


@router.get("/tables")
async def list_tables(house: TheHouse) -> list[TableSummary]:
    return await house.tables.summaries()


@router.post("/tables", status_code=201)
async def create_table(house: TheHouse, new: NewGame, wait: Wait = True) -> TableView:
    table = await house.tables.create(new)
    await _turn(house, table, 1, wait)
    return await house.tables.view(table)


@router.get("/tables/{table}")
async def get_table(house: TheHouse, table: str) -> TableView:
    """The sheet, the scene with its options, and the latest turns."""
    return await house.tables.view(table)


@router.patch("/tables/{table}")
async def change_table(house: TheHouse, table: str, options: TableOptions) -> TableView:
    await house.tables.set_by_hand(table, options.by_hand)
    return await house.tables.view(table)


@router.delete("/tables/{table}", status_code=204)
async def delete_table(house: TheHouse, table: str) -> None:
    await house.tables.delete(table)


@router.get("/tables/{table}/turns")
async def list_turns(
    house: TheHouse,
    table: str,
    before: Annotated[int | None, Query(ge=1, le=MAX_NUMBER)] = None,
    limit: Annotated[int, Query(ge=1, le=200)] = PAGE_TURNS,
) -> tuple[TurnView, ...]:
    """The latest turns that stand, or the latest before a turn, oldest first."""
    return await house.tables.history(table, before, limit)


@router.post("/tables/{table}/turns")
async def take_turn(house: TheHouse, table: str, new: NewTurn, wait: Wait = True) -> TurnView:
    """What the rules refuse is still a turn, with a ruling of the kind `refusal`."""
    number = await house.turns.take(table, new.action or new.text or "", new.request_id)
    return await _turn(house, table, number, wait)


@router.get("/tables/{table}/turns/{number}")
async def get_turn(house: TheHouse, table: str, number: Annotated[int, Path(ge=1, le=MAX_NUMBER)]) -> TurnView:
    return await house.turns.view(table, number)


@router.post("/tables/{table}/answer")
async def answer(house: TheHouse, table: str, body: NewAnswer | None = None, wait: Wait = True) -> TurnView:
    """Answers the last turn's question: which action was meant, or the throw of the dice."""
    body = body or NewAnswer()
    return await _turn(house, table, await house.turns.answer(table, body.option, body.turn), wait)


@router.post("/tables/{table}/undo")
async def undo(house: TheHouse, table: str, body: LastTurn | None = None) -> TurnView:
    """Takes back the last turn, and returns it."""
    return await house.turns.view(table, await house.turns.undo(table, body.turn if body else None))


@router.post("/tables/{table}/rethink")
async def rethink(house: TheHouse, table: str, body: LastTurn | None = None) -> TurnView:
    """“That's not what I meant”: undoes the last turn, and returns a new one that asks what its line meant."""
    return await house.turns.view(table, await house.turns.rethink(table, body.turn if body else None))


@router.post("/tables/{table}/retell")
async def retell(house: TheHouse, table: str, body: LastTurn | None = None, wait: Wait = True) -> TurnView:
    """Narrates the last turn again, with no new roll."""
    return await _turn(house, table, await house.turns.retell(table, body.turn if body else None), wait)


@router.get("/tables/{table}/events", response_class=EventSourceResponse)
async def follow_table(house: TheHouse, table: str, after: ResumeAfter) -> AsyncIterable[ServerSentEvent]:
    """Each event has the turns that changed, whole, and its id is the table's revision."""
    async for update in house.tables.follow(table, after):
        yield ServerSentEvent(data=update, id=str(update.revision))


@router.get("/storyteller")
async def get_storyteller(house: TheHouse) -> StorytellerView:
    return await house.storytellers.view()


@router.put("/storyteller")
async def connect_model(house: TheHouse, form: ModelForm) -> StorytellerView:
    await house.storytellers.connect(form)
    return await house.storytellers.view()


@router.delete("/storyteller")
async def disconnect_model(house: TheHouse) -> StorytellerView:
    await house.storytellers.connect(None)
    return await house.storytellers.view()


@router.post("/storyteller/test")
async def test_model(house: TheHouse, form: ModelForm | None = None) -> list[Probe]:
    """Tries a connection without saving it; with no body, the one in use."""
    return await house.storytellers.test(form)
