"""Whether a working that a question describes could be made, and on what terms."""

from ....engine.words.plain import sentence
from ...actions import UseAction
from ...storyteller.builtin.judge import BuiltInJudge
from ...storyteller.builtin.workings import wondered_about
from ...views.terms import ability_of, stakes
from ..terms import terms_of
from .asker import Asker
from .findings import Finding


def working_in(asker: Asker, question: str) -> UseAction | None:
    if asker.hero is None or asker.game.world.system.powers.weaving is None:
        return None
    action = wondered_about(BuiltInJudge(asker.encoder).reading(asker.game.moment(asker.hero), question))
    return action if action and ability_of(asker.sheet, action) else None


def weigh_working(asker: Asker, action: UseAction) -> Finding:
    offer = terms_of(asker.game, asker.sheet.actor.id, action).offer
    assert offer is not None
    verdict = sentence(f"no: {offer.refusal.sentence}") if offer.refusal else "Yes. Describe it, and accept its terms."
    prices = (f"{word.needs} costs {word.price}." for word in offer.words if word.price)
    exception = [f"Or ask the host for the {offer.exception}."] * bool(offer.exception)
    terms = () if offer.refusal else (f"{name}: {text}" for name, text in stakes(offer).items())
    return Finding(title=offer.title, lines=(verdict, *prices, *exception, *terms), cites=asker.cite("topic:workings"))
