"""The pages around the table: the list of games, and a new game."""

import asyncio
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Request, Response
from pydantic import BaseModel

from ...engine import Plan
from ..access import IsHost, TheHouse, TheSeat, guest_seats, not_host, require_host
from ..house import House
from ..play import PlayError
from ..play.heroes import world_at
from ..play.tables import Name, NewGame
from ..play.worlds import view_world
from .creator import OWN_HERO, ask_for_plan
from .render import STATUS, fields_under, page, see

router = APIRouter()
_HOST = [Depends(require_host)]

OWN_STORY, NO_STORY = "-", "--"  # no adventure has these ids


class GameForm(BaseModel):
    world: Name
    hero: Name = ""
    story: Name = ""
    premise: str = ""
    by_hand: bool = False
    company: Literal["alone", "friends", "gm"] = "alone"


@router.get("/")
async def lobby(request: Request, house: TheHouse, is_host: IsHost, world: Name = "") -> Response:
    if is_host:
        return await _lobby(request, house, GameForm(world=world))
    seats = await guest_seats(request, house)
    if not seats:
        raise not_host()
    return page(request, "guest.html", games=await house.tables.summaries([seat.table_id for seat in seats]))


@router.post("/tables", dependencies=_HOST)
async def start_game(request: Request, house: TheHouse, form: Annotated[GameForm, Form()]) -> Response:
    own, plan, grains = form.story == OWN_STORY, None, await fields_under(request, "grain")

    async def ask(error: PlayError | None = None) -> Plan | Response:
        world = world_at(await house.tables.world(form.world), grains)
        return await ask_for_plan(request, house, world, may_write=True, error=error)

    try:
        if own and not form.premise.strip():
            raise PlayError("invalid", "empty", "Write a line or two of premise, or pick a written adventure.")
        if form.hero == OWN_HERO:
            plan = await ask()
            if not isinstance(plan, Plan):
                return plan
        new = NewGame(
            world=form.world,
            plan=plan,
            hero=None if plan else form.hero or None,
            adventure=None if form.story in (OWN_STORY, NO_STORY) else form.story or None,
            no_story=form.story == NO_STORY,
            premise=form.premise if own else "",
            by_hand=form.by_hand,
            grains=grains,
            role="gm" if form.company == "gm" else "player",
        )
        seat = await house.tables.create(new)
        if form.company == "alone":
            return see(f"/tables/{seat.table_id}")
        await house.invites.make(seat, "player", "")
        return see(f"/tables/{seat.table_id}/party")
    except PlayError as error:
        if isinstance(plan, Plan):
            plan = await ask(error)
        return plan if isinstance(plan, Response) else await _lobby(request, house, form, error)


@router.post("/tables/{table}/delete")
async def delete_game(house: TheHouse, seat: TheSeat) -> Response:
    await house.tables.delete(seat)
    return see("/")


async def _lobby(request: Request, house: House, form: GameForm, error: PlayError | None = None) -> Response:
    worlds = await asyncio.to_thread(house.shelf.labels)
    chosen = min(worlds, key=lambda world: (world.id != form.world, not world.playable))
    return page(
        request,
        "lobby.html",
        STATUS[error.kind] if error else 200,
        is_host=True,
        games=await asyncio.to_thread(house.adopting.games),
        worlds=worlds,
        world=await asyncio.to_thread(view_world, house.shelf, chosen),
        in_studio=chosen.in_studio,
        teller=await house.storytellers.view(),
        form=form,
        error=error,
        own_story=OWN_STORY,
        no_story=NO_STORY,
    )
