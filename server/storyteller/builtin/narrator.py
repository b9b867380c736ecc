"""Plain narration, from the rulings and the adventure's own text."""

from collections.abc import Iterator, Sequence

from ....engine.abilities.access import grants
from ....engine.rules.base import PASSED
from ....engine.rulings import ConditionMoved, Hurt, ItemMoved, Roll, TimePassed, Told, TrackMoved, Who
from ....engine.sentences import own_sentence
from ....engine.words.plain import listed, mid_sentence, sentence, span
from ...views import RulingView
from ..aiming import people_named
from ..moment import Moment
from . import wording

# Each has three wordings, so that neither the next blow nor a retelling reads the same.
_SAYINGS = {
    "critical": ("It could not have landed better.", "The blow is perfect.", "It finds exactly the right spot."),
    "hit": ("It lands.", "It strikes home.", "Your aim is good."),
    "miss": ("It goes wide.", "It fails to find its mark.", "It misses by a hand's breadth."),
    "passed": ("You pull it off.", "It goes as you hoped.", "You manage it."),
    "partial": ("You manage it, at a price.", "It works, after a fashion.", "You get there, though not cleanly."),
    "failed": ("It does not go your way.", "It is beyond you, this time.", "You cannot quite manage it."),
    "refused": ("Nothing comes of it", "You think better of it", "The moment passes"),
    "saved": ("{} avoids the worst of it.", "{} holds out against it.", "{} is ready for it."),
}


def tell(moment: Moment, line: str, rulings: Sequence[RulingView], *, look: bool = False, wording_no: int = 0) -> str:
    paragraphs = [text for ruling in rulings for text in _Teller(moment, ruling, wording_no).paragraphs() if text]
    if look:
        paragraphs += moment.scene.text or [_no_model(moment)]
    if not rulings and not look:
        paragraphs.append(_nudge(moment, line))
    return "\n\n".join(paragraphs)


def has_wordings(rulings: Sequence[RulingView]) -> bool:
    """Whether telling these again would read any differently."""
    return any(
        ruling.refusal or (ruling.outcome and not (ruling.kind == "check" and ruling.story)) for ruling in rulings
    )


class _Teller:
    def __init__(self, moment: Moment, ruling: RulingView, wording_no: int) -> None:
        self.moment, self.ruling, self.wording_no = moment, ruling, wording_no

    def paragraphs(self) -> list[str]:
        ruling = self.ruling
        if ruling.is_free_roll:
            return []
        if ruling.refusal is not None:
            return [sentence(f"{self.saying('refused')}: {ruling.refusal.sentence}")]
        if ruling.kind in ("ability", "weapon"):
            return [" ".join((self.opening(), *self.rolled(), *self.effects())), *ruling.story]
        if ruling.story:
            return [*ruling.story, " ".join(self.effects())]
        passed = (sentence(f"you let {span(s.seconds)} go by") for s in ruling.steps if isinstance(s, TimePassed))
        opening = [ruling.description] if ruling.description else self.rolled() if ruling.outcome else passed
        return [" ".join((*opening, *self.effects()))]

    def saying(self, key: str) -> str:
        return _SAYINGS[key][self.wording_no % len(_SAYINGS[key])]

    def opening(self) -> str:
        ruling = self.ruling
        others = listed([target.name for target in ruling.targets if not self.is_hero(target)])
        if ruling.kind == "weapon":
            return f"You go for {mid_sentence(others) or 'it'} with your {ruling.title.lower()}."
        return ruling.description or f"You use {ruling.title}."

    def rolled(self) -> Iterator[str]:
        rolls = [step for step in self.ruling.steps if isinstance(step, Roll) and step.outcome]
        attacks = [roll for roll in rolls if roll.kind == "attack"]
        outcome = self.ruling.outcome
        if len(attacks) > 1:
            yield sentence(f"{sum(roll.outcome in PASSED for roll in attacks) or 'none'} of the {len(attacks)} land")
        elif attacks:
            yield self.saying("critical" if outcome == "critical" else "hit" if outcome in PASSED else "miss")
        elif outcome is not None:
            yield self.saying("partial" if outcome == "partial" else "passed" if outcome in PASSED else "failed")
        for roll in rolls:
            if roll.kind == "save" and roll.outcome in PASSED and not self.is_hero(roll.who):
                yield self.saying("saved").format(roll.who.name)

    def effects(self) -> Iterator[str]:
        steps, told = self.ruling.steps, set[str]()
        for step in steps:
            match step:
                case Hurt() if step.who.id not in told:
                    told.add(step.who.id)
                    yield self.wounds([hurt for hurt in steps if isinstance(hurt, Hurt) and hurt.who == step.who])
                case TrackMoved(role="health") if step.after > step.before and step.track not in told:
                    told.add(step.track)
                    moves = [move for move in steps if isinstance(move, TrackMoved) and move.track == step.track]
                    gain = sum(move.after - move.before for move in moves if move.who == step.who)
                    yield f"{self.does(step.who, 'recover', 'recovers')} {gain} {step.name.lower()}."
                case ConditionMoved():
                    yield self.condition(step)
                case ItemMoved() if step.change > 0 and not self.ruling.story:
                    yield f"{self.does(step.who, 'gain', 'gains')} {step.name}."
                case Told(voice="show" | "note"):
                    yield step.text
                case _:
                    pass

    def wounds(self, hurts: list[Hurt]) -> str:
        who, taken = hurts[0].who, sum(hurt.taken for hurt in hurts)
        kinds = listed(list(dict.fromkeys(hurt.type for hurt in hurts if hurt.type)))
        if taken == 0:
            return f"{self.does(who, 'take', 'takes')} no harm from it."
        why = {word for hurt in hurts for word in hurt.why}
        note = ", and feels it badly" if "fears" in why else ", less than you hoped" if "resists" in why else ""
        damage = f"{taken} {kinds} damage".replace("  ", " ")
        return f"{self.does(who, 'take', 'takes')} {damage}{'' if self.is_hero(who) else note}."

    def condition(self, step: ConditionMoved) -> str:
        if step.change == "lost":
            return f"{step.name} ends{'' if self.is_hero(step.who) else f' for {step.who.name}'}."
        if step.change == "immune":
            return f"{self.does(step.who, 'are', 'is')} untouched by it."
        lasting = f" for {step.duration}" if step.duration else ""
        # "Poisoned" describes someone; "Mage Armor" is something on them.
        if step.name.split()[0].endswith(("ed", "ous", "ead", "one", "ible", "den", "ing")):
            return f"{self.does(step.who, 'are', 'is')} {step.name.lower()}{lasting}."
        return f"{self.does(step.who, 'have', 'has')} {step.name}{lasting}."

    def does(self, who: Who, you: str, they: str) -> str:
        return f"You {you}" if self.is_hero(who) else f"{who.name} {they}"

    def is_hero(self, who: Who) -> bool:
        return who.id == self.moment.hero


def _nudge(moment: Moment, line: str) -> str:
    """For a line that matched nothing: what it seems to be about, and what can be done here."""
    for grant in grants(moment.sheet).values() if wording.is_question(line) else ():
        if wording.find_name(wording.deeds(line), grant.ability.name):
            return f"{grant.ability.name}: {own_sentence(moment.sheet, grant)}"
    options = [option for option in moment.scene.options if option.blocked is None]
    if not options:
        return _no_model(moment)
    people = [person for person in moment.scene.people if person.id in people_named(moment, line).sure]
    about = f"{people[0].name}: {people[0].description}\n\n" if people and people[0].description else ""
    exits = [option for option in options if option.kind == "exit"][:1]
    picks = [*[option for option in options if option.kind != "exit"][: 3 - len(exits)], *exits]
    ideas = listed([option.label[:1].lower() + option.label[1:] for option in picks], "or")
    return f"{about}The story has nothing written for that. Here you could {ideas}."


def _no_model(moment: Moment) -> str:
    where = "The adventure has reached its end." if moment.scene.ended else "Nothing is written for this place."
    return (
        f"{where} With a model as storyteller the story can go on from here; your abilities and dice work either way."
    )
