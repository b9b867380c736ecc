"""A ruling as a player may see it: without the story's flags, or the numbers on a stranger's sheet."""

from collections.abc import Collection, Iterator, Sequence

from ...engine.rulings import Arrived, FlagSet, Ruling, Step, TimePassed, Told, TrackMoved
from ...engine.words.rulings import cost_text, health_word, result_text, step_text

_CHIP_ONLY_WITH_RULES = ("story", "card")


class RulingView(Ruling):
    """The ruling's data, and the same in words."""

    chip: bool  # false for one that only moves the story on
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


def view_ruling(ruling: Ruling, party: Collection[str]) -> RulingView:
    seen = ruling.but(steps=tuple(_visible(ruling.steps, party)))
    rules = [step for step in seen.steps if _is_rules(step)]
    eventful = any(not isinstance(step, TimePassed) for step in rules)
    return RulingView(
        **dict(seen),
        chip=eventful or ruling.kind not in _CHIP_ONLY_WITH_RULES,
        summary=result_text(seen),
        cost=cost_text(seen),
        lines=tuple(step_text(step) for step in (*seen.paid, *rules)),
    )


def _is_rules(step: Step) -> bool:
    return not isinstance(step, Arrived) and not (isinstance(step, Told) and step.voice == "story")


def _visible(steps: Sequence[Step], party: Collection[str]) -> Iterator[Step]:
    last_wound = {step.who.id: step for step in steps if isinstance(step, TrackMoved) and step.role == "health"}
    for step in steps:
        if isinstance(step, TrackMoved) and step.who.id not in party:
            if step is last_wound.get(step.who.id) and step.after > 0:
                yield Told(voice="note", text=f"{step.who.name} looks {health_word(step.after, step.max)}.")
        elif not isinstance(step, FlagSet):
            yield step
