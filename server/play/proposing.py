"""Checking a proposed primitive. Nothing here stores anything."""

from pydantic import BaseModel, Field

from ...engine.appraisal import check_draft
from ...engine.appraisal.prices import priced, usual_price
from ...engine.commands import Invent
from ...engine.growth.inventing import check_name, check_open
from ...engine.growth.keeping import LEDGER
from ...engine.growth.ledger import OVER_BUDGET
from ...engine.growth.proposing import MAX_RULE, Palette, Proposal, as_written, palette_of
from ...engine.record import Record
from ...engine.rules.ability import Ability
from ...engine.rulings import Refused
from ...engine.sentences import traits_sentence
from ...engine.words.plain import sentence
from ..views.invention import DraftNote, view_notes
from ..views.ledger import LedgerView, view_ledger
from .errors import PlayError, tidy, tidy_name
from .game import Game
from .rounds import refusal_of

NO_LEDGER = "Nothing is bought with points in this world."
_FOR_THE_HOST = (OVER_BUDGET, "over_ceiling")  # they can lower the price


class Proposing(BaseModel, extra="forbid"):
    proposal: Proposal | None = Field(default=None, description="If left out, the one that the table holds.")
    by_model: bool = Field(default=False, description="The inventor fills in the rest from its name and rule.")


class ProposalView(Record):
    hero: str
    hero_name: str
    ledger: LedgerView
    palette: Palette
    proposal: Proposal
    price: int | None = None
    sentence: str = Field(default="", description="What code would enforce of it.")
    verdict: str = Field(default="", description="Its price beside its family's.")
    warning: str = Field(default="", description="If it is more than the hero has left.")
    problems: tuple[str, ...] = ()
    notice: str = ""
    kept: DraftNote | None = None


def proposed(game: Game, hero: str, proposal: Proposal) -> tuple[Ability, str]:
    """With a warning if they cannot pay for it. Raises `PlayError` for anything else that is wrong with it."""
    if game.world.system.growth.ledger is None:
        raise PlayError("conflict", "no_ledger", NO_LEDGER)
    world, name = game.world, tidy_name(proposal.name, "name")
    words = {key: " ".join(tidy(getattr(proposal, key), key, MAX_RULE).split()) for key in ("rule", "family")}
    proposal = proposal.but(name=name, **words)
    if not proposal.rule:
        raise PlayError("invalid", "empty", "Say what its rule is.")
    try:
        check_open(world)
        check_name(world, name)
        price = usual_price(world, proposal.family) if proposal.price is None else proposal.price
        ability = check_draft(world, as_written(world, proposal, price))
    except Refused as refused:
        raise PlayError("invalid", refused.refusal.code, sentence(str(refused))) from None
    if not isinstance(ability, Ability):
        raise PlayError("invalid", "unsound", sentence(ability[0].partition(": ")[2] or ability[0]))
    # At no price first, as a refusal for its price would hide any other.
    for tried in (ability.model_copy(update={"price": 0}), ability):
        refusal = refusal_of(world, game.state, Invent(who=hero, ability=tried, pool=LEDGER))
        if refusal and refusal.code in _FOR_THE_HOST:
            return ability, sentence(refusal.sentence)
        if refusal:
            raise PlayError("invalid", refusal.code, sentence(refusal.sentence))
    return ability, ""


def view_proposal(game: Game, hero: str, proposal: Proposal) -> ProposalView:
    sheet = game.situation.sheet(hero)
    ledger = view_ledger(sheet)
    if ledger is None:
        raise PlayError("conflict", "no_ledger", NO_LEDGER)
    view = ProposalView(
        hero=hero,
        hero_name=sheet.actor.name,
        ledger=ledger,
        palette=palette_of(game.world),
        proposal=proposal,
        kept=next((note for note in view_notes(game.situation) if note.hero == hero), None),
    )
    if not (proposal.name and proposal.rule):  # it is still being written
        return view
    try:
        ability, warning = proposed(game, hero, proposal)
    except PlayError as error:
        return view.but(problems=(str(error),))
    said, verdict = traits_sentence(game.world, ability), priced(game.world, ability).verdict
    return view.but(price=ability.price, sentence=said, verdict=verdict, warning=warning)
