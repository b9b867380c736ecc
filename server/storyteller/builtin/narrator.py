"""Plain narration, from the rulings and the adventure's own text."""

import re
from collections.abc import Iterator, Sequence

from ....engine.rules.base import PASSED
from ....engine.rulings import ConditionMoved, Hurt, ItemMoved, Moved, Roll, TimePassed, Told, TrackMoved, Who
from ....engine.words.plain import capital, listed, mid_sentence, sentence, span
from ...views import RulingView
from ..moment import Moment
from .nudge import nudge, unwritten

# Each has three wordings, so that neither the next blow nor a retelling reads the same.
_SAYINGS = {
    "critical": ("It could not have landed better.", "The blow is perfect.", "It finds exactly the right spot."),
    "hit": ("It lands.", "It strikes home.", "The aim is good."),
    "miss": ("It goes wide.", "It fails to find its mark.", "It misses by a hand's breadth."),
    "passed": ("{} pull(s) it off.", "{} make(s) it work.", "{} manage(s) it."),
    "partial": (
        "{} manage(s) it, at a price.",
        "{} make(s) it work, after a fashion.",
        "{} get(s) there, not cleanly.",
    ),
    "failed": ("{} fall(s) short.", "{} cannot make it work.", "{} cannot quite manage it."),
    "refused": ("Nothing comes of it", "It is not to be", "The moment passes"),
    "saved": ("{} avoid(s) the worst of it.", "{} hold(s) out against it.", "{} see(s) it coming."),
}
_FIGHT = {"won": "The fight is won.", "escaped": "The fight is broken off.", "lost": "The fight is lost."}


def tell(moment: Moment, line: str, rulings: Sequence[RulingView], *, look: bool = False, wording_no: int = 0) -> str:
    """A `line` is one that matched nothing, and is answered with a nudge."""
    paragraphs: list[str] = []
    for place, ruling in enumerate(rulings):
        first, *rest = _Teller(moment, ruling, wording_no + place).paragraphs()
        # What one person does, and what comes of it, runs on in one paragraph.
        if (
            place
            and paragraphs
            and not (ruling.story or rulings[place - 1].story)
            and ruling.who in (None, rulings[place - 1].who)
        ):
            first = f"{paragraphs.pop()} {first}".strip()
        paragraphs += filter(None, (first, *rest))
    if look:
        paragraphs += moment.scene.text or [unwritten(moment)]
    if line and not rulings and not look:
        paragraphs.append(nudge(moment, line))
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
        if ruling.is_free_roll or (ruling.kind in ("gm", "harm") and not ruling.story):
            return [""]
        if ruling.refusal is not None:
            return [sentence(f"{self.saying('refused')}: {self.refusal(ruling.refusal.sentence)}")]
        if ruling.kind in ("ability", "weapon"):
            return [" ".join((self.opening(), *self.rolled(), *self.effects())), *ruling.story]
        if ruling.story:
            return [*ruling.story, " ".join(self.effects())]
        if ruling.kind == "fight":
            return [" ".join(filter(None, (self.turn_of_the_fight(), *self.effects())))]
        waits = (step for step in ruling.steps if isinstance(step, TimePassed) and ruling.kind == "story")
        passed = (self.does(ruling.who, f"{{}} let(s) {span(step.seconds)} go by.") for step in waits)
        opening = [ruling.description] if ruling.description else self.rolled() if ruling.outcome else passed
        return [" ".join((*opening, *self.effects()))]

    def saying(self, key: str, who: Who | None = None) -> str:
        return self.does(who or self.ruling.who, _SAYINGS[key][self.wording_no % len(_SAYINGS[key])])

    def refusal(self, text: str) -> str:
        """The rules speak of a hero, and the story speaks to them."""
        return mid_sentence(re.sub(r"\btheir\b", "your", text) if self.is_you(self.ruling.who) else text)

    def turn_of_the_fight(self) -> str:
        ruling = self.ruling
        if ruling.subject == "start":
            return f"It comes to a fight with {listed([self.name(foe) for foe in ruling.targets]) or 'them'}."
        if ruling.subject == "surrender":
            return self.does(ruling.who, "{} give(s) up the fight.")
        return _FIGHT.get(ruling.subject or "", "")

    def opening(self) -> str:
        ruling = self.ruling
        others = listed([self.name(target) for target in ruling.targets if target != ruling.who])
        if ruling.kind == "weapon":
            own = "your" if self.is_you(ruling.who) else "their" if self.is_hero(ruling.who) else ""
            means = f" with {own} {ruling.title.lower()}" if own else ""
            return self.does(ruling.who, "{} go(es) for ") + f"{others or 'it'}{means}."
        if self.is_you(ruling.who) and ruling.description:
            return ruling.description
        return self.does(ruling.who, "{} use(s) ") + f"{ruling.title}{f' on {others}' if others else ''}."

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
            if roll.kind == "save" and roll.outcome in PASSED and roll.who != self.ruling.who:
                yield self.saying("saved", roll.who)

    def effects(self) -> Iterator[str]:
        steps, told = self.ruling.steps, set[tuple[str, str]]()
        for step in steps:
            match step:
                case Hurt() if ("hurt", step.who.id) not in told:
                    told.add(("hurt", step.who.id))
                    yield self.wounds([hurt for hurt in steps if isinstance(hurt, Hurt) and hurt.who == step.who])
                case TrackMoved(role="health") if step.after > step.before and ("healed", step.who.id) not in told:
                    told.add(("healed", step.who.id))
                    moves = [move for move in steps if isinstance(move, TrackMoved) and move.track == step.track]
                    gain = sum(move.after - move.before for move in moves if move.who == step.who)
                    yield self.does(step.who, "{} recover(s) ") + f"{gain} {step.name.lower()}."
                case TrackMoved(role="clock") if step.after == step.max:
                    yield self.does(step.who, "{} is|are beaten.")
                case ConditionMoved():
                    yield self.condition(step)
                case ItemMoved() if step.change > 0 and not self.ruling.story:
                    yield self.does(step.who, "{} gain(s) ") + f"{step.name}."
                case Moved():
                    yield self.does(step.who, "{} move(s) to ") + f"{mid_sentence(step.zone)}."
                case Told(voice="show" | "note") if self.ruling.subject != "start":
                    yield step.text
                case _:
                    pass

    def wounds(self, hurts: list[Hurt]) -> str:
        who, taken = hurts[0].who, sum(hurt.taken for hurt in hurts)
        kinds = listed(list(dict.fromkeys(hurt.type for hurt in hurts if hurt.type)))
        if taken == 0:
            return self.does(who, "{} take(s) no harm from it.")
        if any(isinstance(step, TrackMoved) and step.role == "clock" and step.who == who for step in self.ruling.steps):
            return self.does(who, "{} lose(s) ground.")
        why = {word for hurt in hurts for word in hurt.why}
        note = ", and feels it badly" if "fears" in why else ", less than hoped" if "resists" in why else ""
        damage = f"{taken} {kinds} damage".replace("  ", " ")
        return self.does(who, "{} take(s) ") + f"{damage}{'' if self.is_hero(who) else note}."

    def condition(self, step: ConditionMoved) -> str:
        if step.change == "immune":
            return self.does(step.who, "{} is|are untouched by it.")
        # "Poisoned" describes someone; "Mage Armor" is something on them.
        describes = step.name.split()[0].endswith(("ed", "ous", "ead", "one", "ible", "able", "den", "ing"))
        if step.change == "lost" and describes:
            return self.does(step.who, "{} is|are no longer ") + f"{step.name.lower()}."
        if step.change == "lost":
            return f"{step.name} ends{'' if self.is_you(step.who) else f' for {self.name(step.who)}'}."
        lasting = f" for {step.duration}" if step.duration else ""
        verb, name = ("is|are", step.name.lower()) if describes else ("has|have", step.name)
        return self.does(step.who, f"{{}} {verb} ") + f"{name}{lasting}."

    def does(self, who: Who | None, phrase: str) -> str:
        """A phrase of this file's own, with its verb made to agree: “take(s)”, “is|are”."""
        you = who is None or self.is_you(who)
        phrase = re.sub(r"(\w+)\|(\w+)", r"\2" if you else r"\1", re.sub(r"\((e?s)\)", "" if you else r"\1", phrase))
        return phrase.replace("{}", "You" if you or who is None else capital(who.name))

    def name(self, who: Who) -> str:
        return "you" if self.is_you(who) else mid_sentence(who.name)

    def is_you(self, who: Who | None) -> bool:
        return not self.moment.for_party and self.is_hero(who)

    def is_hero(self, who: Who | None) -> bool:
        actor = self.moment.situation.state.actors.get(who.id) if who else None
        return actor is not None and actor.is_hero
