"""The routes for making a hero, and for what one can take or trade next. Taking it is an action, sent as a turn."""

from fastapi import APIRouter, Depends

from ...engine import Plan
from ..access import TheHouse, TheSeat, require_host
from ..actions import Word
from ..parameters import Number
from ..play.encounters import EncounterView, Lineup
from ..play.game import is_in_charge
from ..play.heroes import Drafted, Drafting, DraftingAnew, world_at
from ..play.metering import JOINING, Charge
from ..play.party_views import SeatView
from ..views.desk import CatalogView
from ..views.growth import GrowthView
from ..views.pack import PackView

router = APIRouter()


@router.post("/worlds/{world}/draft", dependencies=[Depends(require_host)])
async def draft_for_a_new_game(house: TheHouse, world: Word, drafting: DraftingAnew) -> Drafted:
    """The creator's form for a plan: each option, why any is closed, and the sheet so far. Nothing is stored."""
    found = world_at(await house.tables.world(world), drafting.grains)
    return await house.heroes.draft(found, drafting, may_write=True)


@router.post("/invites/{token}/draft")
async def draft_for_an_invite(house: TheHouse, token: str, drafting: Drafting) -> Drafted:
    table_id = (await house.invites.find(token)).table_id
    world = await house.heroes.world_of(table_id)
    return await house.heroes.draft(world, drafting, may_write=False, charge=Charge(table_id, JOINING))


@router.post("/tables/{table}/draft")
async def draft_at_a_table(house: TheHouse, seat: TheSeat, drafting: Drafting) -> Drafted:
    world, charge = await house.heroes.world_of(seat.table_id), Charge(seat.table_id, seat.number)
    return await house.heroes.draft(world, drafting, may_write=is_in_charge(seat), charge=charge)


@router.put("/tables/{table}/seats/{number}/hero")
async def enter_hero(house: TheHouse, seat: TheSeat, number: Number, plan: Plan) -> tuple[SeatView, ...]:
    """For the host or the GM: gives a seat another hero, who can be written at any level."""
    await house.seats.enter_hero(seat, number, plan)
    return (await house.tables.view(seat)).seats


@router.get("/tables/{table}/growth")
async def get_growth(house: TheHouse, seat: TheSeat, who: Word | None = None) -> GrowthView:
    """The caller's next level, improvements and picks. The GM says `who`."""
    return await house.heroes.growth(seat, who)


@router.get("/tables/{table}/pack")
async def get_pack(house: TheHouse, seat: TheSeat, who: Word | None = None) -> PackView:
    """What the caller's hero carries, and what is on sale. The GM says `who`."""
    return await house.heroes.pack(seat, who)


@router.get("/tables/{table}/catalog")
async def get_catalog(house: TheHouse, seat: TheSeat) -> CatalogView:
    """For the host and the GM: the ids that an order can name."""
    return await house.heroes.catalog(seat)


@router.post("/tables/{table}/encounter")
async def appraise_for_the_table(house: TheHouse, seat: TheSeat, lineup: Lineup) -> EncounterView:
    """For the host and the GM: these creatures' budgets beside the heroes'. The order `encounter` starts it."""
    return await house.heroes.encounter(seat, lineup)
