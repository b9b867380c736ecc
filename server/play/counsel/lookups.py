"""Every look-up by its name, who may use it, and the questions that are offered as buttons."""

from collections.abc import Callable

from ....engine.formula import FormulaError
from ....engine.rulings import Refused
from ....engine.words.plain import sentence
from ...store import SeatRow
from ...storyteller.counsel.queries import Look, Query
from ..game import Game
from . import chances, encounters, history, ideas, proposals, refusals, sheets
from .asker import Asker
from .findings import Finding, NothingFound, Suggestion, suggest

_LOOKUPS: dict[Look, Callable[[Asker, Query], Finding]] = {
    "options": sheets.list_options,
    "sheet": sheets.read_sheet,
    "number": sheets.explain_number,
    "rule": sheets.read_rule,
    "why": refusals.explain_refusal,
    "odds": chances.work_out_odds,
    "history": history.recall,
    "learn": proposals.propose_ability,
    "mend": proposals.propose_mending,
    "give": proposals.propose_item,
    "raise": proposals.propose_stat,
    "undo": proposals.propose_undo,
    "encounter": encounters.build_encounter,
    "people": ideas.suggest_people,
    "complications": ideas.suggest_complications,
    "ruling": ideas.suggest_ruling,
}


def look_up(asker: Asker, query: Query) -> Finding:
    try:
        return _LOOKUPS[query.look](asker.about(query), query)
    except NothingFound as nothing:
        return nothing.finding
    except (Refused, FormulaError) as refused:
        return Finding(title="The rules cannot say", lines=(sentence(str(refused)),))


def openers(game: Game, seat: SeatRow) -> tuple[Suggestion, ...]:
    hero, last = game.hero_of(seat), game.rulings(game.turns[-1], seat)
    own = [ruling for ruling in last if ruling.who and (ruling.who.id == hero or seat.role == "gm")]
    offered = (
        (any(ruling.refusal for ruling in own), suggest("Why was that refused?", "why")),
        (any(step.step == "roll" for each in own for step in each.steps), suggest("Explain that roll", "number")),
        (seat.role == "gm" and not game.state.conflicts, suggest("Build an encounter", "encounter")),
        (seat.role == "gm", suggest("Suggest people", "people")),
        (seat.role == "gm", suggest("Suggest a complication", "complications")),
        (hero, suggest("What can I do?", "options")),
        (hero, suggest("What are my odds?", "odds")),
        (True, suggest("Look up a rule", "rule")),
        (not game.options.no_story, suggest("What has happened?", "history")),
    )
    return tuple(suggestion for applies, suggestion in offered if applies)
