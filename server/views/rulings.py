"""A ruling as a player may see it: without the story's flags, or the numbers on a stranger's sheet."""

from collections.abc import Collection, Iterator, Sequence

from ...engine.commands import TYPICAL
from ...engine.rulings import (
    Arrived,
    ConditionMoved,
    FlagSet,
    Roll,
    Ruling,
    Step,
    TimePassed,
    Told,
    TrackMoved,
    UseSpent,
    Who,
)
from ...engine.words.rulings import cost_text, health_word, result_text, step_text

_CHIP_ONLY_WITH_RULES = ("story", "card", "upkeep")


class RulingView(Ruling):
    """The ruling's data, and the same in words."""

    chip: bool  # false for one that only moves the story on
    by_foe: bool = False  # so that its success is bad news
    summary: str
    cost: str
    lines: tuple[str, ...]

    @property
    def story(self) -> list[str]:
        """The adventure's own words in it."""
        return [step.text for step in self.steps if isinstance(step, Told) and step.voice == "story"]

    @property
    def is_free_roll(self) -> bool:
        return self.kind == "roll" or (self.kind, self.subject) == ("refusal", "roll")

    @property
    def workings(self) -> list[Step]:
        return [step for step in self.steps if _is_rules(step)]


def view_ruling(ruling: Ruling, party: Collection[str] | None) -> RulingView:
    """With no `party` it is the GM's view, which keeps everyone's numbers."""
    seen = ruling.but(steps=tuple(step for step in ruling.steps if not isinstance(step, FlagSet)))
    if party is not None:
        by_stranger = _is_stranger(ruling.who, party)
        paid, steps = (tuple(_visible(each, party, by_stranger)) for each in (seen.paid, seen.steps))
        seen = seen.but(paid=paid, steps=steps)
    rules = [step for step in seen.steps if _is_rules(step)]
    eventful = any(
        not (isinstance(step, TimePassed) or (isinstance(step, ConditionMoved) and step.lapsed)) for step in rules
    )
    return RulingView(
        **dict(seen),
        chip=eventful or ruling.kind not in _CHIP_ONLY_WITH_RULES,
        by_foe=party is not None and _is_stranger(ruling.who, party),
        summary=" ".join(map(step_text, _phases(seen))) or result_text(seen),
        cost=cost_text(seen),
        lines=tuple(step_text(step) for step in (*seen.paid, *rules)),
    )


def _phases(ruling: Ruling) -> list[Told]:
    """Who acts in which, for the ruling that lines a round up; or who has the momentum."""
    is_a_round = ruling.kind == "fight" and ruling.subject in ("round", "drop")
    return [step for step in ruling.steps if is_a_round and isinstance(step, Told)]


def _is_rules(step: Step) -> bool:
    return not isinstance(step, Arrived) and not (isinstance(step, Told) and step.voice == "story")


def _is_stranger(who: Who | None, party: Collection[str]) -> bool:
    """A typical foe's numbers are the world's, and no secret."""
    return who is not None and who.id not in party and not who.id.startswith(f"{TYPICAL}-")


def _visible(steps: Sequence[Step], party: Collection[str], by_stranger: bool) -> Iterator[Step]:
    last_wound = {step.who.id: step for step in steps if isinstance(step, TrackMoved) and step.role == "health"}
    for step in steps:
        match step:
            case TrackMoved() if step.who.id not in party and step.role != "clock":
                if step is last_wound.get(step.who.id):
                    looks = f"looks {health_word(step.after, step.max)}" if step.after > 0 else "is down"
                    if step.after > 0 or _is_stranger(step.who, party):
                        yield Told(voice="note", text=f"{step.who.name} {looks}.")
            case Roll() if _is_stranger(step.who, party):
                own_number = step.kind != "attack" and by_stranger
                step = step.but(formula="", dice=(), modifiers=(), added=(), counts={}, rerolled=(), spare=())
                yield step.but(against=None if own_number else step.against)
            case Roll() if by_stranger or (step.kind == "attack" and _is_stranger(step.target, party)):
                yield step.but(against=None)
            case UseSpent() if by_stranger:
                pass
            case _:
                yield step
