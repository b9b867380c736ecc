"""The forms of a conflict's panel, each turned into an action."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel, Field, Json

from ..access import TheHouse, TheSeat
from ..actions import ActAction, GoalAction, Skills, Word
from ..parameters import RequestId
from .table import act

router = APIRouter(prefix="/tables/{table}")


class Acting(BaseModel):
    who: Word | None = None
    request_id: RequestId | None = None


class MoveForm(Acting):
    """The button has the action and its dice. The rest is what was picked beside it."""

    action: Json[ActAction]
    target: Word | None = None
    spot: Word | None = None
    more: bool = False
    spare: bool = False


class GoalForm(Acting):
    successes: Annotated[int, Field(ge=1, le=200)]
    skills: Skills = ()
    doubled: Skills = ()


@router.post("/move")
async def make_move(request: Request, house: TheHouse, seat: TheSeat, form: Annotated[MoveForm, Form()]) -> Response:
    action = form.action
    target = action.target or (form.target if action.action else None)
    action = action.but(target=target, spot=action.spot and (form.spot or action.spot))
    taking = house.turns.take(seat, action.but(more=form.more, cleave=not form.spare), form.request_id, form.who)
    return await act(request, house, seat, taking)


@router.post("/goal")
async def set_goal(request: Request, house: TheHouse, seat: TheSeat, form: Annotated[GoalForm, Form()]) -> Response:
    action = GoalAction(successes=form.successes, skills=form.skills, doubled=form.doubled)
    return await act(request, house, seat, house.turns.take(seat, action, form.request_id, form.who))
