"""What a ruling's steps did to people, tracks and clocks, in plain sentences."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ....engine.rulings import ClockMoved, ConditionMoved, Hurt, ItemMoved, Moved, Roll, Told, TrackMoved, Who
from ....engine.words.plain import listed, mid_sentence
from ...views import RulingView
from ..moment import Moment
from .speech import Speech

# “Poisoned” describes someone; “Mage Armor” is something on them.
_ADJECTIVES = ("ed", "ous", "ead", "one", "ible", "able", "den", "ing")
_KEEPING = re.compile(r"(.+?) (no longer )?keeps up (.+)\.")


class Aftermath(Speech):
    """Of one ruling among those of a `turn`."""

    def __init__(self, moment: Moment, turn: Sequence[RulingView], place: int) -> None:
        super().__init__(moment)
        self.ruling, self.earlier, self.later = turn[place], turn[:place], turn[place + 1 :]

    def sentences(self) -> Iterator[str]:
        ruling, told = self.ruling, set[tuple[str, str]]()
        for step in ruling.steps:
            match step:
                case Hurt() if ("hurt", step.who.id) not in told and not self.clock_of(ruling, step.who):
                    told.add(("hurt", step.who.id))
                    yield self.wounds(step.who)
                case TrackMoved(role="health") if step.after > step.before and ("healed", step.who.id) not in told:
                    told.add(("healed", step.who.id))
                    moves = [move for move in ruling.steps if isinstance(move, TrackMoved) and move.track == step.track]
                    gain = sum(move.after - move.before for move in moves if move.who == step.who)
                    yield self.does(step.who, "{who} recover(s) {gain} {what}.", gain=gain, what=step.name.lower())
                case TrackMoved(role="clock") if step is self.clock_of(ruling, step.who) and step.after < step.before:
                    if step.after == 0 and not self.strikes_back(step.who):
                        yield self.does(step.who, "{who} is|are beaten.")
                    elif step.after and ruling.kind != "check":
                        yield self.does(step.who, "{who} lose(s) ground.")
                case TrackMoved(role="health") if step.before == step.after == step.max and ruling.kind == "ability":
                    yield self.does(step.who, "{who} has|have no wound for it to mend.")
                case TrackMoved(role="other") if ruling.kind in ("check", "risk") or ruling.subject == "harm":
                    yield from self.track(step)
                case ClockMoved():
                    yield from self.clock(step)
                case ConditionMoved(change="lost") if step.who.id not in self.moment.situation.present():
                    pass
                case ConditionMoved() if not (self.is_fleeting(step) or self.is_gained_again(step)):
                    yield self.condition(step)
                case ItemMoved() if step.change > 0 and not ruling.story:
                    yield self.does(step.who, "{who} gain(s) {item}.", item=step.name)
                case Moved() if step not in self.approach():
                    yield self.move(step)
                case Told(voice="note") if ruling.who and (kept := _KEEPING.fullmatch(step.text)):
                    yield self.keeping(ruling.who, kept[1], kept[2], kept[3]) or step.text
                case Told(voice="show" | "note") if ruling.subject != "start" and not self.is_filler(step):
                    yield step.text
                case _:
                    pass
        # One whom the roll has beaten gets their last blow in first.
        for foe in ruling.targets if ruling.kind == "risk" else ():
            clocks = [clock for earlier in self.earlier if (clock := self.clock_of(earlier, foe))]
            if clocks and clocks[-1].after == 0 and not self.strikes_back(foe):
                yield self.does(foe, "But {who} has|have nothing left, and is|are beaten.")

    def approach(self) -> list[Moved]:
        """How they got within reach, which is told before the blow."""
        ruling, before = self.ruling, takewhile(lambda step: not isinstance(step, Roll | Hurt), self.ruling.steps)
        moves = [step for step in before if isinstance(step, Moved) and step.who == ruling.who]
        is_at_another = any(target != ruling.who for target in ruling.targets)
        return moves if ruling.kind in ("ability", "weapon") and is_at_another else []

    def keeping(self, who: Who, name: str, ends: str | None, what: str) -> str | None:
        weaving = self.moment.situation.system.powers.weaving
        what = f"the {weaving.name.lower()}" if weaving and what.startswith(f"{weaving.name}: ") else what
        phrase = "{who} let(s) go of {what}." if ends else "{who} keep(s) {what} going."
        return self.does(who, phrase, what=what) if name == who.name else None

    def move(self, step: Moved) -> str:
        return self.does(step.who, "{who} move(s) to {zone}.", zone=mid_sentence(step.zone))

    @staticmethod
    def clock_of(ruling: RulingView, who: Who) -> TrackMoved | None:
        """The last move of their clock, which counts down what is left of them."""
        moves = (step for step in reversed(ruling.steps) if isinstance(step, TrackMoved) and step.role == "clock")
        return next((step for step in moves if step.who == who), None)

    def strikes_back(self, foe: Who) -> bool:
        return any(later.kind == "risk" and foe in later.targets for later in self.later)

    def is_fleeting(self, step: ConditionMoved) -> bool:
        """Left to the chips: what comes with falling, and what only lasts for one roll and has been used."""
        if step.change != "gained":
            return step.lapsed
        if any(isinstance(each, Told) and each.text == f"{step.who.name} is down." for each in self.ruling.steps):
            return True
        after = (each for later in self.later for each in later.steps if isinstance(each, ConditionMoved))
        return any(each.lapsed and (each.who, each.condition) == (step.who, step.condition) for each in after)

    def is_gained_again(self, step: ConditionMoved) -> bool:
        """Of several helpings in one ruling, the last is told."""
        gains = (each for each in self.ruling.steps if isinstance(each, ConditionMoved) and each.change == "gained")
        alike = [each for each in gains if (each.who, each.condition) == (step.who, step.condition)]
        return step.change == "gained" and step is not alike[-1]

    def is_filler(self, step: Told) -> bool:
        """A risk's all-purpose words, where the adventure has just said what went wrong and the cost follows.

        A working's list of words, and a round's order, are also for the chip alone.
        """
        weaving = self.moment.situation.system.powers.weaving
        if self.ruling.subject == "round" or (weaving and step.text.startswith(f"{weaving.aspects[0].name}: ")):
            return True
        if weaving and self.ruling.story and step.voice == "show":  # the adventure tells what the working did
            return any(step.text == each.text for form in weaving.forms for each in form.on_hit if each.kind == "show")
        risk = self.moment.situation.system.risk.get(self.ruling.subject or "") if self.ruling.kind == "risk" else None
        roll = next((each for each in reversed(self.earlier) if each.kind == "check"), None)
        written = roll is not None and bool(roll.story) and roll.outcome not in ("partial", "success", "critical")
        return risk is not None and step.text == risk.text and written and len(self.ruling.workings) > 1

    def wounds(self, who: Who) -> str:
        hurts = [step for step in self.ruling.steps if isinstance(step, Hurt) and step.who == who]
        taken, kinds = sum(hurt.taken for hurt in hurts), listed(list(dict.fromkeys(h.type for h in hurts if h.type)))
        why = {word for hurt in hurts for word in hurt.why}
        if taken == 0:
            armoured = "Armour takes all of it." if "armour" in why and any(hurt.dealt for hurt in hurts) else ""
            return armoured or self.does(who, "{who} take(s) no harm from it.")
        note = ", and feels it badly" if "fears" in why else ", less than hoped" if "resists" in why else ""
        damage = f"{taken} {kinds} damage".replace("  ", " ") + ("" if self.is_hero(who) else note)
        return self.does(who, "{who} take(s) {damage}.", damage=damage)

    def track(self, step: TrackMoved) -> Iterator[str]:
        """What a roll costs or marks. A scene's own words already cover what it gives or takes."""
        change, name = step.after - step.before, step.name.lower()
        track = self.moment.situation.system.track.get(step.track)
        is_a_mark = track is not None and track.starts == "empty" and step.max is not None
        if change < 0 and not is_a_mark and not self.ruling.story:
            yield self.does(step.who, "It costs {who} {count} {name}.", count=-change, name=step.name)
        elif change > 0 and (self.ruling.kind == "risk" or self.ruling.subject == "harm"):
            yield self.does(step.who, "{who} take(s) {what}.", what=name if change == 1 else f"{change} {name}")
        elif change > 0 and is_a_mark and not self.ruling.story:
            yield self.does(step.who, "{who} has|have {count} {name}.", count=step.after, name=step.name)

    def clock(self, step: ClockMoved) -> Iterator[str]:
        """A full one has words of its own."""
        if step.after < step.size:
            news = "There is more to do" if not step.danger else "Trouble draws nearer"
            news = news if step.after > step.before else "The danger eases" if step.danger else "Some work is undone"
            yield f"{news} ({mid_sentence(step.name)}: {step.after} of {step.size})."

    def condition(self, step: ConditionMoved) -> str:
        if step.change == "immune":
            return self.does(step.who, "{who} is|are untouched by it.")
        known = self.moment.situation.world.condition.get(step.condition)
        being = known.being if known else None
        being = being or (step.name.lower() if step.name.split()[0].endswith(_ADJECTIVES) else None)
        if step.change == "lost" and being:
            return self.does(step.who, "{who} is|are no longer {being}.", being=being)
        if step.change == "lost":
            return f"{step.name} ends{'' if self.is_you(step.who) else f' for {self.name(step.who)}'}."
        what = (being or step.name) + (f" for {step.duration}" if step.duration else "")
        return self.does(step.who, "{who} is|are {what}." if being else "{who} has|have {what}.", what=what)
