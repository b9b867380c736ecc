"""What the built-in storyteller says to a line that matched nothing."""

import re

from ....engine.abilities.access import grants
from ....engine.sentences import own_sentence
from ....engine.words.plain import listed
from ...views.sheet import view_tracks
from ..aiming import people_named, words
from ..moment import Moment
from . import wording

_HELP = re.compile(r"^(?:help|help me|commands|how do i play|what can i do(?: here| now)?|what now|hint)$")
_BELONGINGS = re.compile(
    r"^(?:i|inv)$|\binventory\b|\bam i carrying\b|\bdo i (?:have|carry)$|\bin my (?:pack|bag|pockets?)\b"
)
_POWERS = re.compile(r"^(?:what|which|list|show|my)\b.*\b(?:spells|abilities|powers|moves)\b")
_HOW_MANY = re.compile(r"\bhow (?:many|much|hurt|am i)\b|^(?:hp|health|status|stats|sheet)$")


def nudge(moment: Moment, line: str) -> str:
    """What the line seems to ask about, or else what can be done here."""
    said, sheet = " ".join(words(line)), moment.sheet
    if rule := rule_asked_about(moment, line):
        return rule
    if _HOW_MANY.search(said):
        return " ".join(f"{t.name}: {t.value}{f' of {t.max}' if t.max else ''}." for t in view_tracks(sheet))
    if _POWERS.search(said):
        return f"You know {listed([sheet.world.ability[name].name for name in sheet.actor.knows]) or 'none'}."
    if _BELONGINGS.search(said):
        return f"You carry {listed([sheet.world.item[name].name for name in sheet.actor.gear]) or 'nothing'}."
    options = [option for option in moment.scene.options if option.blocked is None]
    if not options:
        return unwritten(moment)
    first_blow = next((option for option in options if option.kind == "attack"), None)
    options = [option for option in options if option.kind != "attack" or option is first_blow]
    exits = [option for option in options if option.kind == "exit"][:1]
    picks = [*[option for option in options if option.kind != "exit"][: 3 - len(exits)], *exits]
    # A check's name keeps its capitals: “Hack and Slash”.
    labels = [each.label if each.action.do == "check" else each.label[:1].lower() + each.label[1:] for each in picks]
    ideas = f"Here you could {listed(labels, 'or')}."
    if _HELP.match(said):
        return f"Say what your hero does, in your own words, or pick an option. /help lists the commands. {ideas}"
    people = [person for person in moment.scene.people if person.id in people_named(moment, line).sure]
    about = f"{people[0].name}: {people[0].description}\n\n" if people and people[0].description else ""
    return f"{about}The story has nothing written for that. {ideas}"


def rule_asked_about(moment: Moment, line: str) -> str:
    """What one of the hero's abilities does, if the line is a question that names it."""
    for grant in grants(moment.sheet).values() if wording.is_question(line) else ():
        if wording.find_name(wording.deeds(line), grant.ability.name):
            return f"{grant.ability.name}: {own_sentence(moment.sheet, grant)}"
    return ""


def is_about_the_game(line: str) -> bool:
    """Whether the line asks for help, or about the hero's own sheet."""
    said = " ".join(words(line))
    asks = wording.is_question(line) or len(said.split()) <= 3
    return bool(_HELP.match(said) or (asks and any(each.search(said) for each in (_BELONGINGS, _POWERS, _HOW_MANY))))


def unwritten(moment: Moment) -> str:
    if moment.premise and not moment.before:
        return f"{moment.premise}\n\nNothing more is written, so the story waits for a model to answer."
    where = "The adventure has reached its end." if moment.scene.ended else "Nothing is written for this place."
    return f"{where} It takes a model to carry the story on; your abilities and dice work either way."
