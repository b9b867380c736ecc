"""The built-in judge: names first, then likeness of meaning. When in doubt it asks."""

from collections.abc import Collection
from dataclasses import dataclass

from ...actions import Asking, CheckAction, Choice, Read, StoryAction, UseAction
from ..aiming import aim, words
from ..menu import Entry, label_of, menu
from ..moment import Moment
from . import wording
from .encoder import Encoder

# Cosine similarities.
CLEAR = 0.55
CLEAR_IF_COSTLY = 0.62
LEAD = 0.06  # over the runner-up
WORTH_ASKING = 0.38
SAME_AIM = 0.6
SCENE_BONUS = 0.06  # what the scene offers is likelier than anything else that the hero could do
LIKELY = 3

_LOOK = Entry(
    "look",
    "look",
    "Look around",
    ("I look around", "Where am I?", "What do I see here?"),
    StoryAction(do="look"),
)
_TALK = Choice(label="None of these: just say it", actions=(StoryAction(do="talk"),))


@dataclass(frozen=True)
class _Mention:
    entry: Entry
    before: list[str]
    after: list[str]


class BuiltInJudge:
    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder

    def read(self, moment: Moment, line: str) -> Read:
        halves = wording.parts(line)
        if len(halves) == 2 and not wording.holds_back(wording.deeds(halves[0])):
            first, second = (self._read_one(moment, half) for half in halves)
            if first.actions and second.actions and first.actions != second.actions:
                return Read(actions=(*first.actions, *second.actions))
        read = self._read_one(moment, line)
        if self.encoder.trouble and not read.actions:
            return read.but(
                notice=f"The built-in judge knows only exact names for now: {self.encoder.trouble}."
            )
        return read

    def offer(self, moment: Moment, line: str, prompt: str, ruled_out: Collection[str | None] = ()) -> Asking:
        """Every reading of a line, the likeliest first. Those with an id in `ruled_out` come last."""
        entries = [entry for _, entry in self._ranked(line, [*menu(moment, line), _LOOK])]
        named = _mention(wording.deeds(line), entries)
        wrong = {
            f"{prefix}{subject}" for subject in ruled_out for prefix in ("", "scene_", "check_", "rest_")
        }
        entries.sort(key=lambda entry: (entry.key in wrong, named is None or entry is not named.entry))
        return _asking(moment, line, prompt, entries[:LIKELY], entries[LIKELY:])

    def _read_one(self, moment: Moment, line: str) -> Read:
        own, said = [*menu(moment, line), _LOOK], wording.deeds(line)
        exact = next((entry for entry in own if words(entry.name) == words(line)), None)
        if exact is not None and not line.rstrip().endswith("?"):
            return self._take(moment, exact, line)
        everything, only_talk = [*own, *_unowned(moment, own)], wording.is_question(line)
        mention = _mention(said, everything)
        if mention is not None:
            only_talk = only_talk or wording.holds_back(mention.before)
            if not only_talk and _is_plainly_used(mention):
                return self._take(moment, mention.entry, line)
        # A question or a plan can still take up a topic, but never uses or rolls anything.
        if only_talk or not said or wording.holds_back(said[:3]):
            everything = [entry for entry in own if entry.kind in ("scene", "look") and not entry.costly]
        return self._by_meaning(
            moment, line, everything, own, casting=wording.is_casting(said) and not only_talk
        )

    def _by_meaning(
        self, moment: Moment, line: str, entries: list[Entry], own: list[Entry], *, casting: bool
    ) -> Read:
        ranked = self._ranked(line, entries)
        (best, entry), second = ranked[0], ranked[1][0] if len(ranked) > 1 else 0
        if best >= (CLEAR_IF_COSTLY if entry.costly else CLEAR) and best - second >= LEAD:
            return self._take(moment, entry, line)
        likely = [
            entry for score, entry in ranked if score >= max(WORTH_ASKING, best - 0.15) and entry in own
        ]
        if casting and not any(entry.ability for entry in likely):
            return Read(actions=(UseAction(ability=None),))
        if not likely:
            return Read()
        others = [entry for entry in own if entry not in likely[:LIKELY]]
        return Read(asking=_asking(moment, line, "What do you mean to do?", likely[:LIKELY], others))

    def _ranked(self, line: str, entries: list[Entry]) -> list[tuple[float, Entry]]:
        phrases = [(entry, text) for entry in entries for text in _phrases(entry)]
        scores = self.encoder.similarities(line, [text for _, text in phrases]) or [0.0] * len(phrases)
        best: dict[str, tuple[float, Entry]] = {}
        for (entry, _), score in zip(phrases, scores, strict=True):
            score += SCENE_BONUS if entry.kind == "scene" else 0
            if entry.key not in best or score > best[entry.key][0]:
                best[entry.key] = score, entry
        return sorted(best.values(), key=lambda scored: -scored[0])

    def _take(self, moment: Moment, entry: Entry, line: str) -> Read:
        action = entry.action
        if isinstance(action, UseAction) and entry.ability is not None:
            return aim(moment, action, entry.ability, line)
        if isinstance(action, CheckAction):
            # Saying it in other words is still the same attempt.
            failed = [
                failure.aim
                for failure in moment.situation.state.story.failures
                if failure.check == action.check
            ]
            scores = self.encoder.similarities(line, failed) or [0.0] * len(failed)
            same = next(
                (was for was, score in zip(failed, scores, strict=True) if score >= SAME_AIM), action.aim
            )
            action = action.but(aim=same)
        return Read(actions=(action,))


def _phrases(entry: Entry) -> tuple[str, ...]:
    if entry.kind == "check":
        return (*entry.when, f"I make a {entry.name} check")
    return (*entry.when, entry.name if entry.kind in ("scene", "look", "rest") else f"I use {entry.name}")


def _unowned(moment: Moment, own: list[Entry]) -> list[Entry]:
    """The rest of the catalog. Finding the line there is what tells that the hero lacks the power."""
    world, theirs = moment.situation.world, {entry.ability.id for entry in own if entry.ability}
    return [
        Entry(f"lacks_{a.id}", "ability", a.name, (a.when or a.name,), UseAction(ability=a.id), costly=True)
        for a in world.abilities
        if a.id not in theirs and a.use.mode != "passive"
    ]


def _mention(said: list[str], entries: list[Entry]) -> _Mention | None:
    """The name in the line that is likeliest to be meant: one that is declared, else the longest."""
    spans = (
        (entry, wording.find_name(said, entry.name))
        for entry in entries
        if entry.kind not in ("scene", "look")
    )
    found = [_Mention(entry, said[: span[0]], said[span[1] :]) for entry, span in spans if span is not None]
    return max(found, key=lambda m: (wording.declares(m.before), len(m.entry.name)), default=None)


def _is_plainly_used(mention: _Mention) -> bool:
    """A one-word name may be an everyday word (“I light a torch”), so that takes more than being there."""
    entry, following = mention.entry, mention.after[:1]
    if wording.declares(mention.before):
        return True
    if entry.kind == "check":
        return following in (["check"], ["roll"]) or mention.before[-1:] in (["roll"], ["rolling"])
    if entry.kind == "weapon":
        return "with" in mention.before[-3:] or not mention.before
    if len(words(entry.name)) > 1:
        return following not in (["is"], ["was"], ["would"], ["does"], ["has"], ["costs"])
    return len(entry.name) >= 8 and mention.before in ([], ["i"])


def _asking(moment: Moment, line: str, prompt: str, likely: list[Entry], others: list[Entry]) -> Asking:
    def choices(entry: Entry) -> list[Choice]:
        actions = [(entry.action,)]
        if isinstance(entry.action, UseAction) and entry.ability is not None:
            read = aim(moment, entry.action, entry.ability, line)
            actions = [choice.actions for choice in read.asking.likely] if read.asking else [read.actions]
        return [Choice(label=label_of(moment, each[0]), actions=each) for each in actions]

    return Asking(
        prompt=prompt,
        likely=(*(choice for entry in likely for choice in choices(entry)), _TALK),
        others=tuple(
            sorted((choice for entry in others for choice in choices(entry)), key=lambda c: c.label)
        ),
    )
