"""Reading a line as a free-form working, from the meanings and the sayings that the world gives its words."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from ....engine.rules.weaving import Aspect, Weaving, Word
from ....engine.sheet.access import lacks
from ...actions import Asking, Choice, ChooseAction, Read, UseAction
from ..aiming import words
from ..menu import label_of
from ..moment import Moment
from ..weaving import stretched, which_word, worked
from . import wording
from .blows import Blows
from .reading import CLEAR_IF_COSTLY, ENOUGH, ITS_OWN_WORDS, Reading
from .sense import KINDS, Senses
from .targets import take_aim

UNCANNY = 0.5  # the chance that a line is some power, at which naming its stuff makes it a working
PLAINLY = 0.85
PERHAPS = 0.2  # at which a verb and its stuff are worth asking about
SAID = 0.12  # what each word of a saying adds to a likeness
AKIN = 0.55  # how like a word's sayings another word must be, to mean it

_WHAT = "What do you mean to do?"
_TOOLS = frozenset({"with", "using", "through"})
_MEANS = _TOOLS | {"of", "in"}
_PARTICLES = frozenset({"up", "down", "back", "over", "out", "away", "aside", "fast", "still", "into"})
_ARTICLES = frozenset({"a", "an", "the", "my", "some", "his", "her", "their", "its"})
_CAN_I = re.compile(r"(?:can i|could i|am i able to|what would it cost to|what if i) ([^?]+)", re.IGNORECASE)
_BY_WILL = re.compile(
    r"\b(?:with (?:a (?:word|thought|gesture|wave of|flick of|snap of)|my (?:gift|powers?|will|mind))"
    r"|(?:out of|from) (?:nothing|thin air)|i (?:will|command|bid|coax|call on|call upon) the|magic\w*|spell|working)\b"
)


class Hit(NamedTuple):
    word: Word
    at: int
    size: int


@lru_cache(maxsize=4096)
def _roots(text: str) -> tuple[str, ...]:
    """Every word, cut down so that “drowning” meets “drown”, and “her wounds” meets “the wound”."""
    return tuple("the" if word in _ARTICLES else min(wording.stems(word), default=word) for word in words(text))


def _hits(said: tuple[str, ...], aspect: Aspect) -> Iterator[Hit]:
    for word in aspect.words:
        for saying in dict.fromkeys(map(_roots, word.says or (word.name,))):
            spots = (at for at in range(len(said)) if saying and said[at : at + len(saying)] == saying)
            yield from (Hit(word, at, len(saying)) for at in spots)
            if len(saying) == 2 and saying[1] in _PARTICLES:  # “knock them down”
                starts = (at for at, first in enumerate(said) if first == saying[0])
                yield from (Hit(word, at, 2) for at in starts if saying[1] in said[at + 2 : at + 5])


class Hearing:
    def __init__(self, reading: Reading, weaving: Weaving) -> None:
        self.reading, self.weaving, self.moment = reading, weaving, reading.moment
        self.text = " ".join(wording.deeds(reading.line))
        nameless = " ".join(wording.deeds(reading.nameless))
        self.plain, self.said = words(nameless), _roots(nameless)
        self.hits = {aspect.id: list(_hits(self.said, aspect)) for aspect in weaving.aspects}
        self.is_at_a_foe = not {*reading.named.sure, *reading.named.either}.isdisjoint(self.moment.foes)

    def _before(self, at: int) -> list[str]:
        return [word for word in self.plain[:at] if word not in _ARTICLES]

    def _is_means(self, hit: Hit) -> bool:
        return bool(_MEANS & {*self._before(hit.at)[-2:]})

    def best_hit(self, aspect: Aspect) -> Hit | None:
        """What it is done with comes before what it is done to, and a noun before a verb that hints at one."""
        verbs = {hit.at for hit in self.hits[self.weaving.form]}
        others = [hit for key, hits in self.hits.items() if key != aspect.id for hit in hits if hit.size > 2]
        # “With my mind” is how it is driven, and “a wave of my hand” is no water.
        text = " ".join(self.plain)
        idioms = [len(words(text[: found.start()])) for found in _BY_WILL.finditer(text) if found[0][:4] == "with"]

        def rank(hit: Hit) -> tuple[int, ...]:
            is_theirs = not lacks(self.moment.sheet, {aspect.id: hit.word.id})
            is_means = self._is_means(hit) and (self.form.id in self._aimed or self._before(hit.at)[-1] in _TOOLS)
            return hit.size, hit.at not in verbs, is_means, -hit.at, is_theirs

        hits = [
            hit
            for hit in self.hits[aspect.id]
            if not any(other.at <= hit.at < other.at + other.size for other in others)
            if not any(0 < hit.at - at <= 2 for at in idioms)
        ]
        return max(hits, key=rank, default=None)

    @cached_property
    def stuff_named(self) -> Hit | None:
        return self.best_hit(self.weaving.aspect[self.weaving.element]) if self.weaving.element else None

    def stuff(self, aspect: Aspect) -> Word | None:
        return hit.word if (hit := self.best_hit(aspect)) else self._akin(aspect)

    def _akin(self, aspect: Aspect) -> Word | None:
        telling = [word for word in self.plain if wording.stems(word)][:24]
        likeness = partial(self.reading.encoder.similarities, others=telling)
        scores = [(max(likeness(word.name.lower()), default=0), word) for word in aspect.words]
        score, word = max(scores, key=lambda pair: pair[0])
        return word if score >= AKIN else None

    @cached_property
    def _aimed(self) -> set[str]:
        return {form.id for form in self.weaving.forms if form.aim != "self"}

    @cached_property
    def form(self) -> Word:
        """The likest in meaning, of those that suit whom the line is aimed at."""
        aspect, aims = self.weaving.aspect[self.weaving.form], {form.id: form.aim for form in self.weaving.forms}
        encoder, line, moment = self.reading.encoder, " ".join(self.plain), self.moment
        at_foes = self.is_at_a_foe or (bool(moment.foes) and bool({"them", "it", "him", "her"} & {*self.plain}))
        # Whoever is meant may not be here: “at the crab”, “lash the crab”.
        aims_said = {aims.get(hit.word.id) for hit in self.hits[aspect.id]}
        at_foes = at_foes or ("at", "the") in pairwise(self.said) or aims_said == {"one"}
        for_friends = bool({*self.reading.named.sure} & {*moment.friends} or {"myself", "me", "us"} & {*self.plain})

        def score(word: Word) -> float:
            aim, hits = aims.get(word.id), [hit for hit in self.hits[aspect.id] if hit.word is word]
            likeness = sorted(encoder.similarities(line, [word.when or word.name, *(f"I {s} it" for s in word.says)]))
            suits = {"ally": for_friends, "self": not (at_foes or moment.scene.fight)}.get(
                aim or "", at_foes and (self.is_at_a_foe or not for_friends)
            )
            is_plainest = word.id == next((form for form in aims if aims[form] == aim), None) and aim != "self"
            said = min(sum(hit.size for hit in hits), 2)
            return sum(likeness[-2:]) / 4 + SAID * (said + 2 * suits + is_plainest / 2) - word.tier / 100

        return max(aspect.words, key=score)

    @cached_property
    def lesser(self) -> dict[str, str]:
        """The words that have a usual one, where the line says another."""
        found: dict[str, str] = {}
        for aspect in (each for each in self.weaving.aspects if each.usual is not None):
            longer = [hit for key, hits in self.hits.items() if key != aspect.id for hit in hits]
            hits = [
                hit
                for hit in self.hits[aspect.id]
                if not any(other.at <= hit.at < other.at + other.size for other in longer if other.size > hit.size)
            ]
            best = max(hits, key=lambda hit: (hit.size, hit.word.value), default=None)
            if best is not None and best.word.id != aspect.usual:
                found[aspect.id] = best.word.id
        return found

    @cached_property
    def needed(self) -> dict[str, Word | None]:
        required = (each for each in self.weaving.aspects if each.usual is None)
        return {each.id: self.form if each.id == self.weaving.form else self.stuff(each) for each in required}

    @cached_property
    def chance(self) -> float:
        """That the line is the use of some power."""
        reading, line = self.reading, self.reading.line
        only_talk = wording.is_question(line) or wording.supposes(line) or wording.addresses_someone(line)
        clauses = wording.clauses(line)
        if only_talk or not clauses or wording.holds_back(clauses[0][:3]):
            return 0
        if wording.is_casting(line) or _BY_WILL.search(self.text):
            return 1
        if reading.senses.tuned is None or (reading.plain_name and reading.plain_name.kind == "weapon"):
            return 0
        kind = dict(zip(KINDS, map(float, reading.found.kinds), strict=True))
        uncanny, stuff = kind["power"] + kind["wild"], self.stuff_named
        if stuff is None:
            return uncanny if uncanny >= (UNCANNY if None not in self.needed.values() else PLAINLY) else 0
        # “I part the stream” is everyday work to the encoder, but not from someone who has the gift for it.
        is_theirs = not lacks(self.moment.sheet, {self.weaving.element or "": stuff.word.id})
        verbs = self.hits[self.weaving.form]
        is_worked_on = any(0 < len(self._before(stuff.at)) - len(self._before(hit.at)) <= hit.size + 1 for hit in verbs)
        is_means = self._is_means(stuff) and self._before(stuff.at)[-2:] != ["out", "of"]
        is_wielded = self.form.id in self._aimed and (
            (is_means and (is_theirs or bool(reading.named.sure))) or (self.is_at_a_foe and (is_theirs or bool(verbs)))
        )
        is_everyday = kind["deed"] + kind["talk"] >= PLAINLY
        if is_everyday or not (is_worked_on or is_wielded):
            return max(uncanny * (1.5 if verbs else 1), PERHAPS * (is_worked_on and is_theirs))
        if is_theirs or (is_wielded and self._before(stuff.at)[-1:] == ["of"]):  # “a ball of fire”
            return max(uncanny, UNCANNY)
        return max(2 * uncanny, PERHAPS * (is_wielded or stuff.word.tier > 1))

    def read(self) -> Read:
        named = {key: word.id for key, word in self.needed.items() if word}
        action, reading = UseAction(ability=None, words=self.lesser | named), self.reading
        for aspect in (self.weaving.aspect[key] for key, word in self.needed.items() if word is None):
            owned = [word for word in aspect.word if not lacks(self.moment.sheet, {aspect.id: word})]
            if len(owned) != 1:
                return which_word(self.moment, action, aspect, reading.line)
            action = action.but(words={**action.words, aspect.id: owned[0]})
        return worked(self.moment, action, reading.line, partial(take_aim, reading.senses))

    def choice(self) -> Choice:
        read = self.read()
        first = read.asking.likely[0].actions if read.asking else read.actions
        is_whole = read.asking is None
        actions = first if is_whole else tuple(a.but(targets=()) for a in first if isinstance(a, UseAction))
        return Choice(label=label_of(self.moment, actions[0]), actions=actions)


class _ByHand(Reading):
    """As if nothing were made of words."""

    def __init__(self, senses: Senses, moment: Moment, line: str) -> None:
        super().__init__(senses, moment, line)
        self.own = [entry for entry in self.own if not (entry.ability and entry.ability.words)]
        self.blows = Blows(moment, self.own, self.named, self.nameless)
        self.lacking = {text: ability for text, ability in self.lacking.items() if not ability.words}


def read_with_workings(reading: Reading, read: Read) -> Read:
    """`read` is what the line would be in a world without them."""
    weaving = reading.moment.situation.system.powers.weaving
    if weaving is None:
        return read
    hearing, (named, use) = Hearing(reading, weaving), reading.naming
    first = next(iter(read.actions), None)
    is_its_name = any(words(entry.name) == words(reading.line) for entry in reading.own)
    if is_its_name or (named is not None and use >= ENOUGH and reading.names_plainly):
        return stretched(reading.moment, read, hearing.lesser)
    if isinstance(first, ChooseAction) and reading.ranked(reading.own)[0][0] >= ITS_OWN_WORDS and hearing.chance < 1:
        return read
    if PERHAPS <= hearing.chance < PLAINLY and not hearing.is_at_a_foe:
        likeness, likest = reading.ranked(reading.own)[0]
        if likest.kind == "rest" and likeness >= CLEAR_IF_COSTLY:  # “I make camp and sleep” conjures no sleep
            return reading.take(likest)
    ability = reading.moment.situation.world.ability.get(first.ability or "") if isinstance(first, UseAction) else None
    is_unnamed = isinstance(first, UseAction) and first.ability is None
    if hearing.chance >= UNCANNY or (is_unnamed and hearing.chance >= PERHAPS):
        return hearing.read()
    if is_unnamed:
        return Read(asking=with_a_working(reading, reading.asking(_WHAT, [])))
    if ability is not None and ability.words and not wording.only_attacks(reading.nameless):
        if hearing.chance >= PERHAPS:
            return hearing.read()
        # “I swim the canal” is like any working of water, so it is read again without them.
        by_hand = _ByHand(reading.senses, reading.moment, reading.line).read()
        return by_hand.but(asking=with_a_working(reading, by_hand.asking)) if by_hand.asking else by_hand
    if read.asking is not None and read.asking.prompt == _WHAT:
        return read.but(asking=with_a_working(reading, read.asking))
    if hearing.chance < PERHAPS:
        return stretched(reading.moment, read, hearing.lesser)
    rivals = [Choice(label=label_of(reading.moment, first), actions=read.actions)] if first else []
    asking = reading.asking(_WHAT, [])
    return Read(asking=asking.but(likely=(hearing.choice(), *rivals, *asking.likely)))


def wondered_about(reading: Reading) -> UseAction | None:
    """The working in “Can I throw fire?”, if the question names its stuff and a way to work it."""
    weaving, asked = reading.moment.situation.system.powers.weaving, _CAN_I.match(reading.line)
    if weaving is None or asked is None or (reading.found.mention and reading.names_plainly):
        return None
    hearing = Hearing(Reading(reading.senses, reading.moment, f"I {asked[1]}"), weaving)
    if hearing.stuff_named is None or not (hearing.hits[weaving.form] or hearing.chance >= PERHAPS):
        return None
    return next((each for each in hearing.choice().actions if isinstance(each, UseAction)), None)


def with_a_working(reading: Reading, asking: Asking) -> Asking:
    weaving = reading.moment.situation.system.powers.weaving
    if weaving is None:
        return asking
    hearing = Hearing(reading, weaving)
    if hearing.chance >= PERHAPS or hearing.stuff_named:
        return asking.but(likely=(hearing.choice(), *asking.likely))
    return asking.but(others=(hearing.choice(), *asking.others))
