"""A working's terms in the terminal."""

from ...engine.words.plain import listed, sentence
from ..actions import Offer
from ..play.questions import QuestionView
from ..play.terms import PLEAD
from ..play.working_views import WorkingsView
from ..views.terms import stakes
from .output import say


def show_terms(question: QuestionView, terms: Offer) -> None:
    say(terms.title + (f" on {listed(terms.targets)}" if terms.targets else ""), "bold")
    say("  " + " · ".join(f"{word.aspect_name}: {word.name}" for word in terms.words), "dim", wrap=True)
    for name, text in stakes(terms).items():
        say(f"  {name:9}{text}")
    if terms.refusal:
        say(sentence(terms.refusal.sentence), "red")
    for number, (key, label) in enumerate({**question.options, **question.others}.items(), 1):
        if key == PLEAD:  # whoever is at the terminal is the host
            say(f"  /allow REASON grants the {terms.exception} once, and /allow scene REASON for the scene.", "cyan")
        else:
            say(f"  {number}. {label}{f' ({question.hints[key]})' if key in question.hints else ''}", "cyan")
    for word in (word for word in terms.words if word.buy):
        say(f"  /learn {word.needs} buys it{f' for {word.price}' if word.price else ''}.", "cyan")


def show_held(workings: WorkingsView | None) -> None:
    if workings is None:
        return
    for each in workings.upheld:
        say(f"Keeping up {each.name}{f', for {each.upkeep} a round' if each.upkeep else ''}. /letgo ends it.", "yellow")
    for leave in workings.leaves:
        say(f"{workings.exception}: {leave.words}, {'once' if leave.scope == 'once' else 'for the scene'}.", "yellow")
    if workings.keepable:
        say("/keep NAME puts that on your sheet.", "dim")
