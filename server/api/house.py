"""The routes that are the host's alone: worlds, the list of games, the storyteller, and the server's address."""

from fastapi import APIRouter, Depends

from ..access import TheHouse, require_host
from ..parameters import Number, TableId
from ..play.connections import ModelForm, RoleForm
from ..play.inspector import CallSummary, CallView, DayUse
from ..play.metering import Limits
from ..play.storytellers import Role, SideRole, StorytellerView
from ..play.tables import NewGame
from ..play.views import TableSummary, TableView
from ..play.worlds import WorldView
from ..storyteller.probe import Probe
from .bodies import PublicAddress
from .table import Wait

router = APIRouter(dependencies=[Depends(require_host)])


@router.get("/worlds")
async def list_worlds(house: TheHouse) -> list[WorldView]:
    return await house.worlds()


@router.get("/tables")
async def list_tables(house: TheHouse) -> list[TableSummary]:
    return await house.tables.summaries()


@router.post("/tables", status_code=201)
async def create_table(house: TheHouse, new: NewGame, wait: Wait = True) -> TableView:
    seat = await house.tables.create(new)
    await house.turns.view(seat, 1, wait=wait)
    return await house.tables.view(seat)


@router.get("/address")
async def get_address(house: TheHouse) -> PublicAddress:
    return PublicAddress(address=await house.address.public())


@router.put("/address")
async def set_address(house: TheHouse, body: PublicAddress) -> PublicAddress:
    """Invite links start with it. With none, they use the address at which the host reached the server."""
    await house.address.set_public(body.address or "")
    return await get_address(house)


@router.get("/storyteller")
async def get_storyteller(house: TheHouse) -> StorytellerView:
    return await house.storytellers.view()


@router.put("/storyteller")
async def connect_model(house: TheHouse, form: ModelForm) -> StorytellerView:
    """Sets the narrator's model, which also plays each role that has no other."""
    await house.storytellers.connect(form)
    return await house.storytellers.view()


@router.delete("/storyteller")
async def disconnect_model(house: TheHouse) -> StorytellerView:
    await house.storytellers.connect(None)
    return await house.storytellers.view()


@router.post("/storyteller/test")
async def test_model(house: TheHouse, form: ModelForm | None = None, role: Role = "narrator") -> list[Probe]:
    """Tries a connection without saving it; with no body, the one in use."""
    return await house.storytellers.test(form, role)


@router.put("/storyteller/roles/{role}")
async def cast_role(house: TheHouse, role: SideRole, form: RoleForm) -> StorytellerView:
    await house.storytellers.cast(role, form)
    return await house.storytellers.view()


@router.delete("/storyteller/roles/{role}")
async def reset_role(house: TheHouse, role: SideRole) -> StorytellerView:
    await house.storytellers.cast(role, None)
    return await house.storytellers.view()


@router.get("/storyteller/usage")
async def get_usage(house: TheHouse) -> DayUse:
    """Today's tokens by table and seat, and the limits."""
    return await house.inspector.today()


@router.patch("/storyteller/limits")
async def set_limits(house: TheHouse, limits: Limits) -> Limits:
    await house.storytellers.set_limits(limits)
    return await house.storytellers.limits()


@router.get("/storyteller/calls")
async def list_calls(house: TheHouse, table: TableId = None, before: Number | None = None) -> list[CallSummary]:
    """Fifty at most, newest first. `before` is a call's id."""
    return await house.inspector.calls(table, before)


@router.get("/storyteller/calls/{number}")
async def get_call(house: TheHouse, number: Number) -> CallView:
    return await house.inspector.call(number)
