"""The routes that are the host's alone: worlds, the list of games, the storyteller, and the server's address."""

from fastapi import APIRouter, Depends

from ..access import TheHouse, require_host
from ..play.storytellers import ModelForm, StorytellerView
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
