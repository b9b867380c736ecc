"""What a player can be asked, as the doors show it."""

from collections.abc import Mapping
from typing import Literal

from ...engine.record import Record
from ..actions import Asking, Choice
from ..store import SeatRow
from ..views import RulingView
from .errors import PlayError
from .game import Game


class QuestionView(Record):
    kind: Literal["throw", "reaction", "choice", "meaning"]
    who: str  # the name of the hero who is asked
    prompt: str
    options: Mapping[str, str]  # labels, by what to answer; empty for anyone who is not asked
    others: Mapping[str, str] = {}  # less likely ones
    dice: tuple[int, ...] = ()  # at a table with real dice: the sides of each one to throw
    so_far: tuple[RulingView, ...] = ()  # what led up to it


def may_answer(game: Game, seat: SeatRow) -> bool:
    return bool(game.state.pending) and (seat.role == "gm" or game.hero_of(seat) == game.state.pending[0].who)


def view_pending(game: Game, seat: SeatRow) -> QuestionView | None:
    question, mine = next(iter(game.state.pending), None), may_answer(game, seat)
    return question and QuestionView(
        kind=question.kind,
        who=game.state.actors[question.who].name,
        prompt=question.prompt,
        options=dict(question.options) if mine else {},
        dice=question.dice if mine and game.options.real_dice else (),
        so_far=tuple(game.shown(question.so_far, seat)),
    )


def view_asking(asking: Asking, who: str) -> QuestionView:
    labels = [(str(place), choice.label) for place, choice in enumerate((*asking.likely, *asking.others), 1)]
    likely = len(asking.likely)
    return QuestionView(
        kind="meaning", who=who, prompt=asking.prompt, options=dict(labels[:likely]), others=dict(labels[likely:])
    )


def choice_from(asking: Asking, option: str | None) -> Choice:
    """With no `option`, the first."""
    choices = {str(place): choice for place, choice in enumerate((*asking.likely, *asking.others), 1)}
    if (option or "1") not in choices:
        raise no_such_answer(option or "", asking.prompt)
    return choices[option or "1"]


def no_such_answer(option: str, prompt: str) -> PlayError:
    return PlayError("invalid", "no_such_answer", f"“{option}” is not one of the answers to “{prompt}”")
