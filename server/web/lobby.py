"""The pages around the table: the way in, the list of games, a new game, and the storyteller."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Request, Response
from pydantic import BaseModel

from ..access import Denied, TheHouse, admit, is_host_token, require_host
from ..play import House, PlayError
from ..play.storytellers import ModelForm
from ..play.tables import Name, NewGame
from ..storyteller.probe import Probe
from .render import STATUS, page, see

entrance = APIRouter()
router = APIRouter(dependencies=[Depends(require_host)])

OWN_STORY = "-"  # no adventure has this id


class GameForm(BaseModel):
    world: Name
    hero: Name = ""
    story: Name = ""
    premise: str = ""
    by_hand: bool = False


class StorytellerForm(ModelForm):
    do: Literal["test", "save"] = "save"


@entrance.get("/host")
async def enter(request: Request, house: TheHouse, token: str = "") -> Response:
    """Trades the link's token for a cookie, and takes it out of the address bar."""
    if not is_host_token(house, token.strip()):
        raise Denied(401, "not_host", "That is not this server's host token. Open the link that the server prints.")
    response = see("/")
    admit(house, request, response)
    return response


@router.get("/")
async def lobby(request: Request, house: TheHouse, world: Name = "") -> Response:
    return await _lobby(request, house, GameForm(world=world))


@router.post("/tables")
async def start_game(request: Request, house: TheHouse, form: Annotated[GameForm, Form()]) -> Response:
    own = form.story == OWN_STORY
    try:
        if own and not form.premise.strip():
            raise PlayError("invalid", "empty", "Write a line or two of premise, or pick a written adventure.")
        new = NewGame(
            world=form.world,
            hero=form.hero or None,
            adventure=None if own else form.story or None,
            premise=form.premise if own else "",
            by_hand=form.by_hand,
        )
        return see(f"/tables/{await house.tables.create(new)}")
    except PlayError as error:
        return await _lobby(request, house, form, error)


@router.post("/tables/{table}/delete")
async def delete_game(house: TheHouse, table: str) -> Response:
    await house.tables.delete(table)
    return see("/")


@router.get("/storyteller")
async def storyteller(request: Request, house: TheHouse) -> Response:
    return await _storyteller(request, house)


@router.post("/storyteller")
async def connect(request: Request, house: TheHouse, form: Annotated[StorytellerForm, Form()]) -> Response:
    try:
        if form.do == "test":
            return await _storyteller(request, house, form, probes=await house.storytellers.test(form))
        await house.storytellers.connect(form)
    except PlayError as error:
        return await _storyteller(request, house, form, error)
    return see("/storyteller")


@router.post("/storyteller/test")
async def test_connected(request: Request, house: TheHouse) -> Response:
    return await _storyteller(request, house, probes=await house.storytellers.test(None))


@router.post("/storyteller/disconnect")
async def disconnect(house: TheHouse) -> Response:
    await house.storytellers.connect(None)
    return see("/storyteller")


async def _lobby(request: Request, house: House, form: GameForm, error: PlayError | None = None) -> Response:
    worlds = await house.worlds()
    playable = [world for world in worlds if not world.problems]
    return page(
        request,
        "lobby.html",
        STATUS[error.kind] if error else 200,
        games=await house.tables.summaries(),
        worlds=worlds,
        world=next((world for world in worlds if world.id == form.world), (playable or worlds)[0]),
        teller=await house.storytellers.view(),
        form=form,
        error=error,
        own_story=OWN_STORY,
    )


async def _storyteller(
    request: Request,
    house: House,
    form: ModelForm | None = None,
    error: PlayError | None = None,
    probes: list[Probe] | None = None,
) -> Response:
    teller = await house.storytellers.view()
    form = form or ModelForm(model=teller.model or "", base_url=teller.base_url or "", max_tokens=teller.max_tokens)
    status = STATUS[error.kind] if error else 200
    return page(request, "storyteller.html", status, teller=teller, form=form, error=error, probes=probes)
