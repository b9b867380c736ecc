"""A working that is being put together word by word, with its terms as they stand."""

from ...engine.record import Record
from ...engine.sheet.access import lacks
from ..actions import Offer, UseAction
from ..storyteller.moment import Moment
from ..storyteller.weaving import fitted
from ..views import PersonView
from ..views.people import view_person
from ..views.terms import ability_of
from ..views.workings import AspectView, view_aspects
from .game import Game
from .terms import terms_of, weaving_of


class LoomView(Record):
    who: str
    name: str  # what the world calls a working
    description: str
    aspects: tuple[AspectView, ...]
    people: tuple[PersonView, ...]  # whom it could be aimed at
    action: UseAction
    terms: Offer


def view_loom(game: Game, who: str, action: UseAction) -> LoomView:
    """A named working lends its words. Those that are missing start as the hero's own, so there are always terms."""
    weaving, moment = weaving_of(game), game.moment(who)
    like = ability_of(moment.sheet, action) if action.ability else None
    words = dict(like.words if like else action.words)
    for aspect in (each for each in weaving.aspects if each.usual is None and each.id not in words):
        words[aspect.id] = min(aspect.word, key=lambda word: bool(lacks(moment.sheet, {aspect.id: word})))
    action = action.but(ability=None, words=words)
    ability = ability_of(moment.sheet, action)
    people = _people(moment, ability.aim if ability else "self")
    usual = [who] if ability and ability.aim == "ally" else moment.foes[:1]
    ids = [person.id for person in people]
    targets = [each for each in action.targets if each in ids] or [each for each in usual if each in ids]
    action = fitted(moment, action.but(targets=tuple(targets)))
    terms = terms_of(game, who, action).offer
    assert terms is not None
    return LoomView(
        who=who,
        name=weaving.name,
        description=weaving.description,
        aspects=view_aspects(moment.sheet, action),
        people=people,
        action=terms.action,
        terms=terms,
    )


def _people(moment: Moment, aim: str) -> tuple[PersonView, ...]:
    if aim == "self":
        return ()
    here = {person.id: person for person in moment.scene.people if not person.out}
    if aim == "ally":
        others = (each for each in here.values() if each.id not in (moment.hero, *moment.foes))
        return view_person(moment.situation, moment.hero), *others
    return tuple(each for each in here.values() if each.id not in (moment.hero, *moment.friends) and not each.is_down)
