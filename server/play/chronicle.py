"""What a turn's rulings add to the journal. It needs no model."""

from collections.abc import Iterator, Sequence

from ...engine.rulings import Arrived, ItemMoved
from ...engine.sheet.situation import Situation
from ...engine.words.plain import listed, mid_sentence, sentence
from ..storyteller.memory.notes import FIRST_SIGHT, Note, tidied
from ..views import RulingView
from ..views.people import view_person

MAX_ENTRY = 700


def chronicle(
    before: Situation | None, after: Situation, rulings: Sequence[RulingView], *, quoting: bool
) -> list[Note]:
    """Without `quoting` it leaves out the adventure's own words, which a GM may choose not to show."""
    notes: list[Note] = []
    place = before.state.story.title if before else ""
    for ruling in rulings:
        notes += (Note("event", place, tidied(text, MAX_ENTRY)) for text in _news(ruling, quoting))
        for step in ruling.steps:
            if isinstance(step, Arrived):
                place = step.title
                notes.append(
                    Note("event", place, sentence(f"{'The story ended:' if step.ending else 'Arrived:'} {place}"))
                )
    if (scene := after.scene) and scene.id not in (before.state.story.visited if before else ()):
        notes.append(Note("place", scene.title, tidied(scene.text, 200), topic=FIRST_SIGHT["place"]))
    met, written = set(before.present() if before else ()), after.adventure.person if after.adventure else ()
    for who in after.present():
        # Nameless foes and summoned beasts would crowd out the people.
        if who not in met and (who in written or after.state.actors[who].side == "neutral"):
            person = view_person(after, who)
            text = person.description or sentence(f"Met at {place or 'the start'}")
            notes.append(Note("person", person.name, tidied(text, MAX_ENTRY), topic=FIRST_SIGHT["person"]))
    return notes


def _news(ruling: RulingView, quoting: bool) -> Iterator[str]:
    name = ruling.who.name if ruling.who else "The party"
    gained = [step.name for step in ruling.steps if isinstance(step, ItemMoved) and step.change > 0]
    if ruling.refusal is not None:
        return
    if (ruling.kind, ruling.subject) == ("fight", "start"):
        yield f"A fight began with {listed([mid_sentence(foe.name) for foe in ruling.targets]) or 'them'}."
    elif ruling.kind == "fight" and ruling.subject in ("won", "escaped", "lost"):
        yield sentence(ruling.title)
    elif ruling.kind == "growth" and ruling.subject != "award":
        yield sentence(f"{name}: {ruling.title}")
    elif ruling.story and not any(isinstance(step, Arrived) for step in ruling.steps):
        result = f" ({ruling.word.lower()})" if ruling.word else ""
        yield " ".join((sentence(f"{ruling.title}{result}"), *(ruling.story if quoting else ())))
    if gained and ruling.subject not in ("trade", "hand"):
        yield f"{name} gained {listed(gained)}."
