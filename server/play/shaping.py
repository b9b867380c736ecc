"""Trying out the shapes of an action before it is declared. Nothing is stored or spent."""

import asyncio

from ...engine.sheet.situation import Situation
from ..actions import Shapeable, commands_for
from ..store import SeatRow
from ..views.options import foes_of
from ..views.shaping import ShapeView, action_of, key_of, shapes_of, subjects_of, view_shape
from ..views.terms import ability_of
from .errors import PlayError
from .game import Game
from .rounds import refusal_of, turned_to
from .turns import Turns, actor_for


class Shaping:
    def __init__(self, turns: Turns) -> None:
        self._turns = turns

    async def preview(self, seat: SeatRow, action: Shapeable, who: str | None = None) -> ShapeView:
        """Of the action exactly as it is given."""
        game = await self._turns.current(seat)
        return await asyncio.to_thread(_viewed, game, actor_for(game, seat, who), action)

    async def form(self, seat: SeatRow, action: Shapeable | None, who: str | None = None) -> ShapeView:
        """For a form that is being filled in, whose earlier choices may no longer apply."""
        game = await self._turns.current(seat)
        return await asyncio.to_thread(_filled_in, game, actor_for(game, seat, who), action)


def _viewed(game: Game, who: str, action: Shapeable) -> ShapeView:
    ((_, command),) = commands_for([action], who)
    return view_shape(game.situation, who, action, refusal_of(game.world, turned_to(game.state, who), command))


def _usual(situation: Situation, who: str, keys: list[str]) -> Shapeable:
    """With a foe about, what has most to shape. Otherwise the first, which is what the scene asks for."""

    def scope(action: Shapeable) -> int:
        shapes = shapes_of(situation, who, action)
        return shapes.ranks + len(shapes.augments)

    return max(map(action_of, keys), key=scope) if foes_of(situation, who) else action_of(keys[0])


def _filled_in(game: Game, who: str, action: Shapeable | None) -> ShapeView:
    situation = game.situation
    keys = [key for group in subjects_of(situation, who).values() for key in group]
    if not keys:
        raise PlayError("conflict", "nothing_to_shape", "There is nothing here to take longer over, or to add to.")
    action = action if action and key_of(action) in keys else _usual(situation, who, keys)
    fitting = {each.id for each in shapes_of(situation, who, action).augments}
    action = action.but(augments={name: times for name, times in action.augments.items() if name in fitting})
    shapes = shapes_of(situation, who, action)
    action = action.but(doublings=action.doublings if action.doublings < len(shapes.times) else 0)
    if action.do != "use":
        return _viewed(game, who, action)
    action = action.but(
        rank=action.rank if action.rank and action.rank < shapes.ranks else None,
        locks=tuple(name for name in action.locks if name in shapes.locks)[: shapes.keeps],
        boost=action.boost or shapes.boost is None,
    )
    view, ability = view_shape(situation, who, action, None), ability_of(situation.sheet(who), action)
    usual = [who] if ability and ability.aim == "ally" else foes_of(situation, who)
    chosen = [each for each in action.targets if each in view.people] or [each for each in usual if each in view.people]
    return _viewed(game, who, action.but(targets=tuple(chosen[: view.reach])))
