"""The page on which an encounter is put together and appraised, at a table and in the Studio."""

import asyncio
from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Request, Response
from pydantic import ValidationError

from ..access import TheHouse, TheSeat, require_host
from ..play import PlayError
from ..play.encounters import EncounterView, Lineup, view_encounter
from ..play.orders import StartEncounter
from .render import STATUS, page, see
from .studio.worlds import frame

router = APIRouter()

_CREATURE, _PARTY = "creature.", ("budget", "items", "size")
_MAX_REQUEST_ID = 40


@router.api_route("/tables/{table}/encounter", methods=["GET", "POST"])
async def at_a_table(request: Request, house: TheHouse, seat: TheSeat) -> Response:
    fields, error = await _fields(request), None
    lineup = _lineup(fields)
    if fields.get("do") == "heroes":
        lineup = lineup.but(party=None)
    view = await house.heroes.encounter(seat, lineup)
    if fields.get("do") == "start":
        order, request_id = StartEncounter(creatures=lineup.creatures), fields.get("request_id", "")
        try:
            once = request_id[:_MAX_REQUEST_ID] if request_id.isalnum() else None
            await house.turns.outcome(seat, await house.gm.order(seat, order, once), wait=True)
            return see(f"/tables/{seat.table_id}")
        except PlayError as fault:
            error = fault
    status = STATUS[error.kind] if error else 200
    return page(request, "encounter.html", status, table_id=seat.table_id, view=view, query=_query(view), error=error)


@router.api_route("/studio/worlds/{world}/encounter", methods=["GET", "POST"], dependencies=[Depends(require_host)])
async def in_the_studio(request: Request, house: TheHouse, world: str) -> Response:
    around = await asyncio.to_thread(frame, house, world, "encounter")
    view = await asyncio.to_thread(view_encounter, await house.tables.world(world), _lineup(await _fields(request)))
    return page(request, "studio/encounter.html", view=view, query=_query(view), **around)


async def _fields(request: Request) -> dict[str, str]:
    """A link can fill the form in, but presses no button."""
    if request.method == "GET":
        return {name: value.strip() for name, value in request.query_params.items() if name != "do"}
    return {name: str(value).strip() for name, value in (await request.form()).items()}


def _query(view: EncounterView) -> str:
    creatures = {_CREATURE + each.creature: each.quantity for each in view.entries}
    return urlencode(creatures | view.party.model_dump(exclude_none=True))


def _lineup(fields: dict[str, str]) -> Lineup:
    """A box that is left empty is unknown."""
    creatures = {key.removeprefix(_CREATURE): n for key, n in fields.items() if key.startswith(_CREATURE) and n}
    party: Any = {key: fields.get(key) or None for key in _PARTY} if fields else None
    try:
        return Lineup.model_validate({"creatures": creatures, "party": party})
    except ValidationError as error:
        fault = error.errors()[0]
        raise PlayError("invalid", "bad_request", f"{str(fault['loc'][-1]).capitalize()}: {fault['msg']}.") from None
