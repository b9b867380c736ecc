"""The routes for making an ability of one's own. Those that change anything answer with the turn that did."""

from fastapi import APIRouter
from pydantic import BaseModel

from ...engine.growth.proposing import Proposal
from ..access import TheHouse, TheSeat
from ..actions import Word
from ..parameters import RequestId
from ..play.inventing import Accepting, Verdict, Wishing
from ..play.proposing import ProposalView, Proposing
from ..views.invention import DraftView, InventionsView
from .table import Outcome

router = APIRouter(prefix="/tables/{table}")


class Acceptance(Accepting):
    request_id: RequestId | None = None


class Decision(Verdict):
    request_id: RequestId | None = None


class Submission(BaseModel, extra="forbid"):
    proposal: Proposal
    request_id: RequestId | None = None


class Sharing(BaseModel, extra="forbid"):
    shared: bool
    request_id: RequestId | None = None


@router.get("/invent")
async def get_draft(house: TheHouse, seat: TheSeat, who: Word | None = None) -> DraftView:
    """What the caller's hero could invent, and any draft that waits for them. The GM says `who`."""
    return await house.inventing.kept(seat, who)


@router.post("/invent")
async def draft_an_ability(house: TheHouse, seat: TheSeat, wishing: Wishing, who: Word | None = None) -> DraftView:
    """Has a draft written or changed, and appraises it. Nothing is stored or spent."""
    return await house.inventing.draft(seat, wishing, who)


@router.delete("/invent")
async def drop_draft(house: TheHouse, seat: TheSeat, who: Word | None = None) -> Outcome:
    return await house.turns.outcome(seat, await house.inventing.drop(seat, None, who), wait=True)


@router.post("/propose")
async def draft_a_primitive(
    house: TheHouse, seat: TheSeat, proposing: Proposing, who: Word | None = None
) -> ProposalView:
    """Checks a new primitive, sets its price beside its family's, and lists what one can name. Nothing is stored."""
    return await house.inventing.proposal(seat, proposing, who)


@router.post("/proposals")
async def propose_a_primitive(house: TheHouse, seat: TheSeat, sent: Submission, who: Word | None = None) -> Outcome:
    """It waits for the host, in place of any draft that the hero had."""
    made = await house.inventing.propose(seat, sent.proposal, sent.request_id, who)
    return await house.turns.outcome(seat, made, wait=True)


@router.post("/inventions")
async def accept_draft(house: TheHouse, seat: TheSeat, accepting: Acceptance, who: Word | None = None) -> Outcome:
    """The draft is appraised again. The hero then learns it, unless it must wait for the host."""
    made = await house.inventing.accept(seat, accepting, accepting.request_id, who)
    return await house.turns.outcome(seat, made, wait=True)


@router.get("/inventions")
async def list_inventions(house: TheHouse, seat: TheSeat) -> InventionsView:
    """For the host and the GM: the drafts that wait for their word, and all that has been invented here."""
    return await house.inventing.listed(seat)


@router.patch("/inventions/{ability}")
async def share_invention(house: TheHouse, seat: TheSeat, ability: Word, sharing: Sharing) -> Outcome:
    made = await house.inventing.share(seat, ability, sharing.shared, sharing.request_id)
    return await house.turns.outcome(seat, made, wait=True)


@router.post("/drafts/{hero}")
async def decide_on_draft(house: TheHouse, seat: TheSeat, hero: Word, decision: Decision) -> Outcome:
    """For the host or the GM: allows or declines a draft that waits for them."""
    made = await house.inventing.decide(seat, hero, decision, decision.request_id)
    return await house.turns.outcome(seat, made, wait=True)
