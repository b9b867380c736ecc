"""Plain narration, from the rulings and the adventure's own text."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from ....engine.rules.base import PASSED, Outcome
from ....engine.rules.weaving import WORKING
from ....engine.rulings import ClockMoved, Hurt, Roll, TimePassed, Told, Who
from ....engine.words.plain import listed, mid_sentence, sentence, span
from ....engine.words.rulings import is_defended
from ...views import RulingView
from ..moment import Moment
from .aftermath import Aftermath
from .nudge import nudge, unwritten

# Each has three wordings, so that neither the next blow nor a retelling reads the same.
_SAYINGS = {
    "critical": ("It could not have landed better.", "The blow is perfect.", "It finds exactly the right spot."),
    "hit": ("It lands.", "It strikes home.", "The aim is good."),
    "miss": ("It goes wide.", "It fails to find its mark.", "It misses by a hand's breadth."),
    "passed": ("{who} pull(s) it off.", "{who} make(s) it work.", "{who} manage(s) it."),
    "partial": (
        "{who} manage(s) it, only just.",
        "{who} make(s) it work, after a fashion.",
        "{who} get(s) there, not cleanly.",
    ),
    "failed": ("{who} fall(s) short.", "{who} cannot make it work.", "{who} cannot quite manage it."),
    "headway": ("{who} make(s) headway.", "{who} get(s) part of the way.", "{who} gain(s) some ground."),
    "away": ("{who} get(s) away.", "{who} break(s) free of the fight.", "{who} find(s) a way out."),
    "blow_passed": (
        "{who} get(s) the better of {other}.",
        "{who} catch(es) {other} squarely.",
        "{who} find(s) an opening.",
    ),
    "blow_partial": (
        "{who} press(es) {other} hard.",
        "{who} catch(es) {other}, but not cleanly.",
        "{who} force(s) an opening.",
    ),
    "blow_failed": ("{other} is ready for {who}.", "{who} misjudge(s) {other}.", "{who} cannot get at {other}."),
    "blow_stopped": ("{who} get(s) nothing past {other}.", "{who} find(s) no way through.", "{who} is|are held off."),
    "blow_missed": ("{who} miss(es) the mark.", "{who} misjudge(s) {other}.", "{who} cannot get at {other}."),
    "answers": ("{other} strikes at {who}.", "{other} comes at {who}.", "{other} turns on {who}."),
    "refused": ("Nothing comes of it", "It is not to be", "The moment passes"),
    "unmoved": ("{who} do(es) not give way.", "{who} stand(s) firm.", "{who} hold(s) out against it."),
    "saved": ("{who} avoid(s) the worst of it.", "{who} weather(s) it.", "{who} see(s) it coming."),
}
_FIGHT = {"won": "The fight is won.", "escaped": "The fight is broken off.", "lost": "The fight is lost."}


def tell(moment: Moment, line: str, rulings: Sequence[RulingView], *, look: bool = False, wording_no: int = 0) -> str:
    """A `line` is one that matched nothing, and is answered with a nudge."""
    paragraphs: list[str] = []
    for place, ruling in enumerate(rulings):
        first, *rest = _Teller(moment, rulings, place, wording_no).paragraphs()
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


def _roll_call(names: Sequence[str]) -> str:
    """With a numbered crowd as one item: “Goblin 1 to 5”."""
    items: list[str] = []
    for _, alike in groupby(names, key=lambda name: re.sub(r" \d+$", "", name)):
        crowd = list(alike)
        items += [f"{crowd[0]} to {crowd[-1].split()[-1]}"] if len(set(crowd)) > 2 else crowd
    return listed(items)


class _Teller(Aftermath):
    def __init__(self, moment: Moment, turn: Sequence[RulingView], place: int, wording_no: int) -> None:
        super().__init__(moment, turn, place)
        self.wording_no = wording_no + place

    def paragraphs(self) -> list[str]:
        ruling = self.ruling
        if ruling.is_free_roll or (ruling.kind in ("gm", "harm") and not ruling.story):
            return [""]
        if ruling.refusal is not None:
            return [sentence(f"{self.saying('refused')}: {self.refusal(ruling.refusal.sentence)}")]
        if ruling.subject == "let_go":
            return [" ".join(self.sentences())]
        if ruling.kind in ("ability", "weapon"):
            return [" ".join((self.after_moving(self.opening()), *self.rolled(), *self.sentences())), *ruling.story]
        if ruling.kind == "action":
            return [" ".join(self.action())]
        if ruling.kind == "fight":
            return [*ruling.story, " ".join(filter(None, (self.turn_of_the_fight(), *self.sentences())))]
        if ruling.story:
            return [*ruling.story, " ".join(self.sentences())]
        if ruling.kind == "risk":
            return [" ".join((*self.attacker(), *self.sentences()))]
        waits = (step for step in ruling.steps if isinstance(step, TimePassed) and ruling.kind == "story")
        passed = (self.does(ruling.who, "{who} let(s) {time} go by.", time=span(step.seconds)) for step in waits)
        opening = [ruling.description] if ruling.description else self.rolled() if ruling.outcome else passed
        return [" ".join((*opening, *self.sentences()))]

    def saying(self, key: str, who: Who | None = None) -> str:
        other = self.name(self.ruling.targets[0]) if self.ruling.targets else ""
        return self.does(who or self.ruling.who, _SAYINGS[key][self.wording_no % len(_SAYINGS[key])], other=other)

    def attacker(self) -> Iterator[str]:
        """A risk's target is whom it comes from. They are named where the words could be about someone else."""
        crowded = self.moment.for_party or sum(person.side == "foe" for person in self.moment.scene.people) > 1
        lands = any(isinstance(step, Told) and step.voice == "show" for step in self.ruling.steps)
        if self.ruling.targets and crowded and lands:
            yield self.saying("answers")

    def action(self) -> Iterator[str]:
        """In a pool's conflict. A run of rolls at one task is told by its last."""
        ruling, passed = self.ruling, self.ruling.outcome in PASSED
        what, other = ruling.title.lower(), self.name(ruling.targets[0]) if ruling.targets else ""
        if ruling.subject == "work" and any((each.subject, each.who) == ("work", ruling.who) for each in self.later):
            return
        if ruling.subject == "work" and any(each.subject == ("lost" if passed else "won") for each in self.later):
            return  # the last roll says nothing of how the whole task came out
        match ruling.subject:
            case "declared" if other:
                yield self.does(ruling.who, "{who} come(s) at {other}.", other=other)
            case "chambered":
                yield self.does(ruling.who, "{who} is|are hit first, and the attack comes to nothing.")
            case "attack":
                yield self.saying("blow_passed" if passed else "blow_stopped" if ruling.total else "blow_missed")
            case "reactive":
                yield self.does(ruling.who, "{who} tries|try to {what}.", what=what)
            case "work" | "neutral" | "proactive":
                yield self.saying("passed" if passed else "failed")
            case _:
                pass
        yield from self.sentences()

    def refusal(self, text: str) -> str:
        """The rules speak of a hero, and the story speaks to them."""
        return mid_sentence(re.sub(r"\btheir\b", "your", text) if self.is_you(self.ruling.who) else text)

    def turn_of_the_fight(self) -> str:
        ruling = self.ruling
        if ruling.subject == "start":
            return f"It comes to a fight with {_roll_call([self.name(foe) for foe in ruling.targets]) or 'them'}."
        if ruling.subject == "surrender":
            return self.does(
                ruling.who, "{who} give(s) up the fight." if ruling.title == "Surrender" else "{who} give(s) up."
            )
        if ruling.subject in _FIGHT and self.moment.situation.system.fights.rhythm == "pool":
            return {"won": "It is won.", "lost": "It is lost."}.get(ruling.subject, "") * (
                ": won by" not in ruling.title
            )
        return _FIGHT.get(ruling.subject or "", "")

    def after_moving(self, deed: str) -> str:
        moves, subject = [self.move(step) for step in self.approach()[-1:]], self.does(self.ruling.who, "{who} ")
        if moves and deed.startswith(subject):
            return f"{moves[0].removesuffix('.')} and {deed.removeprefix(subject)}"
        return " ".join((*moves, deed))

    def opening(self) -> str:
        ruling = self.ruling
        others = listed([self.name(target) for target in ruling.targets if target != ruling.who])
        if ruling.kind == "weapon":
            own = "your" if self.is_you(ruling.who) else "their" if self.is_hero(ruling.who) else ""
            means = f" with {own} {ruling.title.lower()}" if own else ""
            return self.does(ruling.who, "{who} go(es) for {whom}{means}.", whom=others or "it", means=means)
        if (working := self.working(others)) is not None:
            return working
        # An invention's description is its player's claim, and not what happened.
        if (
            self.is_you(ruling.who)
            and ruling.description
            and ruling.subject not in self.moment.situation.world.invention
        ):
            return ruling.description
        what = ruling.title.removeprefix("Use ") + (f" on {others}" if others else "")
        return self.does(ruling.who, "{who} use(s) {what}.", what=what)

    def working(self, others: str) -> str | None:
        """“You call on water, to strike the eel.”"""
        ruling, weaving = self.ruling, self.moment.situation.system.powers.weaving
        if weaving is None or weaving.element is None or ruling.subject != WORKING:
            return None
        named = ruling.title.removeprefix(f"{weaving.name}: ")
        for form in weaving.forms:
            word = weaving.aspect[weaving.form].word.get(form.id)
            if word and named.startswith(f"{word.name} "):
                themself = "yourself" if self.is_you(ruling.who) else "themself"
                what, whom = named.removeprefix(f"{word.name} "), others or ("it" if form.aim == "self" else themself)
                phrase = "{who} call(s) on {what}, to {verb} {whom}."
                return self.does(ruling.who, phrase, what=what.lower(), verb=word.name.lower(), whom=whom)
        return None

    def rolled(self) -> Iterator[str]:
        rolls = [step for step in self.ruling.steps if isinstance(step, Roll) and step.outcome]
        attacks = [roll for roll in rolls if roll.kind == "attack"]
        outcome = self.ruling.outcome
        if len(attacks) > 1:
            yield sentence(f"{sum(roll.outcome in PASSED for roll in attacks) or 'none'} of the {len(attacks)} land")
        elif attacks:
            yield self.saying("critical" if outcome == "critical" else "hit" if outcome in PASSED else "miss")
        elif outcome is not None and not self.is_a_reaction() and not is_defended(self.ruling):
            yield self.saying(self.verdict(outcome))
        for roll in rolls:
            if roll.kind == "save" and roll.outcome in PASSED and roll.who != self.ruling.who:
                hurt = any(isinstance(step, Hurt) and step.who == roll.who for step in self.ruling.steps)
                yield self.saying("unmoved" if attacks or not hurt else "saved", roll.who)

    def is_a_reaction(self) -> bool:
        """Its roll only sets its price: what it does is told with the risk that it meets."""
        ability = self.moment.situation.world.ability.get(self.ruling.subject or "")
        return self.ruling.kind == "ability" and ability is not None and ability.trigger == "risk"

    def verdict(self, outcome: Outcome) -> str:
        ruling, key = self.ruling, "partial" if outcome == "partial" else "passed" if outcome in PASSED else "failed"
        if ruling.kind != "check":
            return key
        if ruling.subject == "flee" and outcome in PASSED:
            return "away"
        if any(isinstance(step, ClockMoved) and not step.danger for step in ruling.steps):
            return "headway"
        foe, rolls = next(iter(ruling.targets), None), self.moment.situation.system.fights.rolls
        if foe is not None and not self.is_hero(foe) and (ruling.subject in rolls or self.clock_of(ruling, foe)):
            return f"blow_{key}"
        return key
