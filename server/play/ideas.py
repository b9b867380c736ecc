"""What a hero works out in a scene becomes a draft, which waits for their player."""

import asyncio

from ...engine import Refusal
from ...engine.commands import KeepDraft
from ...engine.growth.inventing import check_name, check_open
from ...engine.rules.invention import Draft
from ...engine.rulings import Refused
from ...engine.sheet.situation import Situation
from ..providers import Provider
from ..storyteller.builtin.encoder import Encoder
from ..storyteller.inventor import Idea, suited
from .workbench import Workbench, openings_for


async def drafted(
    situation: Situation, idea: Idea, provider: Provider | None, encoder: Encoder
) -> tuple[KeepDraft | Refusal, str]:
    """With a notice for the table, if the model failed."""
    try:
        check_open(situation.world)
        check_name(situation.world, idea.name)
    except Refused as refused:
        return refused.refusal, ""
    if (kept := situation.state.drafts.get(idea.who)) is not None:
        return Refusal(code="draft_waits", sentence=f"the draft of {kept.ability.name} is still waiting"), ""
    openings = await asyncio.to_thread(openings_for, situation, idea.who)
    if not openings:
        return Refusal(code="not_on_list", sentence=f"{idea.name} is not among what their picks can take"), ""
    opening = await asyncio.to_thread(suited, encoder, openings, idea)
    weighing = await Workbench(situation, idea, opening, encoder).write(provider)
    # One that starts from another ability is only a start, which its player is to change.
    if weighing.ability is None or (weighing.by_model and weighing.problems):
        causes = " ".join(weighing.problems[:2]).removesuffix(".")
        return Refusal(code="not_invented", sentence=f"no draft of it holds. {causes}"), ""
    draft = Draft(ability=weighing.ability, pool=opening.pool.key, wish=idea.wish, in_scene=True)
    return KeepDraft(who=idea.who, draft=draft), weighing.notice if provider else ""
