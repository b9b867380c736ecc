"""The host's pages about models: who plays each role, the day's tokens, and the inspector."""

from collections.abc import Awaitable
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Request, Response

from ..access import TheHouse, require_host
from ..house import House
from ..parameters import Number, TableId
from ..play import PlayError
from ..play.connections import ModelForm, RoleForm, form_for
from ..play.inspector import PAGE
from ..play.metering import Limits
from ..play.storytellers import SIDE_ROLES, Role, SideRole
from ..providers.presets import CUSTOM, PRESETS
from ..store.calls import KEPT_CALLS
from ..storyteller.probe import Probe
from .render import STATUS, page, see

router = APIRouter(prefix="/storyteller", dependencies=[Depends(require_host)])


class NarratorPost(ModelForm):
    do: Literal["test", "save"] = "save"


class RolePost(RoleForm):
    do: Literal["test", "save"] = "save"


@router.get("")
async def storyteller(request: Request, house: TheHouse) -> Response:
    return await _storyteller(request, house)


@router.post("")
async def connect(request: Request, house: TheHouse, form: Annotated[NarratorPost, Form()]) -> Response:
    tellers = house.storytellers
    doing = tellers.test(form) if form.do == "test" else tellers.connect(form)
    return await _attempt(request, house, doing, "narrator", form)


@router.post("/roles/{role}")
async def cast(request: Request, house: TheHouse, role: SideRole, form: Annotated[RolePost, Form()]) -> Response:
    tellers, own = house.storytellers, RoleForm.model_validate(form.model_dump(exclude={"do"}))
    doing = tellers.test(own, role) if form.do == "test" else tellers.cast(role, own)
    return await _attempt(request, house, doing, role, own)


@router.post("/limits")
async def set_limits(request: Request, house: TheHouse, form: Annotated[Limits, Form()]) -> Response:
    return await _attempt(request, house, house.storytellers.set_limits(form), "limits")


@router.post("/test")
async def test_connected(request: Request, house: TheHouse) -> Response:
    return await _attempt(request, house, house.storytellers.test(None), "current")


@router.post("/disconnect")
async def disconnect(house: TheHouse) -> Response:
    await house.storytellers.connect(None)
    return see("/storyteller")


@router.get("/calls")
async def calls(request: Request, house: TheHouse, table: TableId = None, before: Number | None = None) -> Response:
    found, titles = await house.inspector.calls(table, before), await house.inspector.titles()
    more = len(found) == PAGE
    return page(
        request, "calls.html", is_host=True, calls=found, titles=titles, table=table, more=more, kept=KEPT_CALLS
    )


@router.get("/calls/{number}")
async def call(request: Request, house: TheHouse, number: Number) -> Response:
    found = await house.inspector.call(number)
    return page(request, "call.html", is_host=True, call=found, titles=await house.inspector.titles())


async def _attempt(
    request: Request, house: House, doing: Awaitable[list[Probe] | None], at: str, typed: ModelForm | None = None
) -> Response:
    """`at` is the part of the page that asked, where the answer is shown."""
    try:
        probes = await doing
    except PlayError as error:
        return await _storyteller(request, house, at, typed, error=error)
    if probes is None:
        return see("/storyteller#limits" if at == "limits" else "/storyteller")
    return await _storyteller(request, house, at, typed, probes=probes)


async def _storyteller(
    request: Request,
    house: House,
    at: str = "",
    typed: ModelForm | None = None,
    error: PlayError | None = None,
    probes: list[Probe] | None = None,
) -> Response:
    forms = {role: await _form(house, role) for role in ("narrator", *SIDE_ROLES)}
    return page(
        request,
        "storyteller.html",
        STATUS[error.kind] if error else 200,
        is_host=True,
        teller=await house.storytellers.view(),
        today=await house.inspector.today(),
        fixed=house.storytellers.fixed_limits,
        presets=PRESETS,
        custom=CUSTOM,
        forms={**forms, at: typed} if typed else forms,
        at=at,
        error=error,
        probes=probes,
    )


async def _form(house: House, role: Role) -> ModelForm:
    if role == "narrator":
        connection = await house.storytellers.connection()
        return form_for(connection) if connection else ModelForm(model="")
    casting = await house.storytellers.casting(role)
    own = dict(form_for(casting.connection)) if casting.connection else casting.changes
    return RoleForm(use=casting.use).model_copy(update=own)
