"""What a player can be asked, as the doors show it."""

from collections.abc import Mapping
from typing import Literal

from ...engine.record import Record
from ..actions import Asking, Choice, Offer
from ..store import SeatRow
from ..views import RulingView
from ..views.workings import AspectView, view_aspects
from .errors import PlayError
from .game import Game, is_in_charge
from .records import Said


class QuestionView(Record):
    kind: Literal["throw", "reaction", "choice", "meaning", "terms"]
    who: str  # the name of the hero who is asked
    prompt: str
    options: Mapping[str, str]  # labels, by what to answer; empty for anyone who is not asked
    others: Mapping[str, str] = {}  # less likely ones
    dice: tuple[int, ...] = ()  # at a table with real dice: the sides of each one to throw
    so_far: tuple[RulingView, ...] = ()  # what led up to it
    hints: Mapping[str, str] = {}  # what each of the options would come to
    terms: Offer | None = None
    aspects: tuple[AspectView, ...] = ()  # with `terms`: the words that an answer can change
    hero: str | None = None  # whose they are
    may_grant: bool = False  # whoever is asked can grant the exception that they need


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


def view_asking(game: Game, seat: SeatRow, asking: Asking, said: Said) -> QuestionView:
    choices, likely, offer = _keyed(asking), len(asking.likely), asking.offer
    labels = [(key, choice.label) for key, choice in choices.items()]
    sheet = game.situation.sheet(said.hero) if offer and said.hero and said.hero in game.state.actors else None
    return QuestionView(
        kind="terms" if offer else "meaning",
        who=said.name,
        prompt=asking.prompt,
        options=dict(labels[:likely]),
        others=dict(labels[likely:]),
        hints={key: choice.hint for key, choice in choices.items() if choice.hint},
        terms=offer,
        aspects=view_aspects(sheet, offer.action) if sheet and offer else (),
        hero=said.hero if offer else None,
        may_grant=bool(offer and offer.exception) and is_in_charge(seat),
    )


def _keyed(asking: Asking) -> dict[str, Choice]:
    return {choice.key or str(place): choice for place, choice in enumerate((*asking.likely, *asking.others), 1)}


def choice_from(asking: Asking, option: str | None) -> Choice:
    """With no `option`, the first."""
    choices = _keyed(asking)
    if option and option not in choices:
        raise no_such_answer(option, asking.prompt)
    return choices[option] if option else next(iter(choices.values()))


def no_such_answer(option: str, prompt: str) -> PlayError:
    return PlayError("invalid", "no_such_answer", f"“{option}” is not one of the answers to “{prompt}”")
