"""The built-in judge, which needs no key. When in doubt it asks."""

import threading
from collections.abc import Collection
from functools import lru_cache

from ....engine.rules.adventure import Topic
from ...actions import ActAction, Asking, CheckAction, ChooseAction, Read, UseAction
from ..aiming import one_after_another
from ..contending import own_conflict, read_by_verb, read_closed_move
from ..moment import Moment
from ..shaping import shaped, split
from . import wording
from .encoder import Encoder
from .leanings import with_leanings
from .learned import learned
from .nudge import is_about_the_game
from .reading import ENOUGH, LIKELY, Reading
from .sense import Senses
from .workings import read_with_workings, with_a_working

PLAINLY = 0.9  # how sure it must be of a name's use, or that it is none, to question a model
_loading = threading.Lock()


@lru_cache(maxsize=2)
def _senses(encoder: Encoder) -> Senses:
    senses = Senses(encoder, learned())
    if senses.listener:
        senses.listener.load()
    return senses


class BuiltInJudge:
    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder

    def load(self) -> Senses:
        """It takes a second or two, so a server does it as it starts."""
        with _loading:
            return _senses(self.encoder)

    def wait(self) -> None:
        """Until it has all that it will get. Play does not wait for the listener's download, but a score must."""
        if listener := self.load().listener:
            listener.wait()

    def reading(self, moment: Moment, line: str) -> Reading:
        return Reading(self.load(), moment, line)

    def read(self, moment: Moment, line: str) -> Read:
        plain, wishes = split(moment, line)
        read = self._read(moment, plain)
        if plain != line and not (read.actions or read.asking):
            return self._read(moment, line)
        return shaped(moment, read, wishes)

    def _read(self, moment: Moment, line: str) -> Read:
        whole = self.reading(moment, line)
        read = read_with_workings(whole, self._as_a_move(whole) or self._in_two(whole) or whole.read())
        read = with_leanings(self.encoder, moment, line, read if read.actions else self._unplaced(whole, read))
        if self.encoder.trouble and not read.actions:
            return read.but(notice=f"The built-in judge knows only exact names for now: {self.encoder.trouble}.")
        return read

    def _as_a_move(self, whole: Reading) -> Read | None:
        """In a pool's conflict, unless the line names a power."""
        read = read_by_verb(whole.moment, whole.line)
        return read if read and whole.naming[1] < ENOUGH else None

    def _unplaced(self, whole: Reading, read: Read) -> Read:
        """On their move in a conflict, a deed that fits nothing open is refused with its cause, or asked about."""
        view, line = own_conflict(whole.moment), whole.line
        if view is None or view.asks != "move" or whole.naming[1] >= ENOUGH:
            return read
        if closed := read_closed_move(whole.moment, line):
            return closed
        if read.asking or wording.is_question(line) or is_about_the_game(line):
            return read
        main = {move.action.action or move.action.check for move in view.moves if move.is_main}
        moves = [e for e in whole.own if isinstance(e.action, ActAction) and {e.action.action, e.action.check} & main]
        return whole.ask(moves[:LIKELY]) if moves else read

    def _in_two(self, whole: Reading) -> Read | None:
        """One deed is often told in two steps, so each half must say outright what it spends."""
        halves = wording.parts(whole.line)
        by_and = len(halves) == 1
        halves = wording.joined(whole.line) if by_and else halves
        if len(halves) != 2 or wording.supposes(whole.line) or (by_and and not whole.says_outright):
            return None
        readings = [self.reading(whole.moment, half) for half in halves]
        if by_and and not all(reading.says_outright for reading in readings):
            return None
        # A half of a plan or of a memory sounds like a deed.
        used = (each.found.mention.name for each in readings if each.found.mention and each.found.use >= ENOUGH)
        if any(whole.found.uses.get(name, 0) < ENOUGH for name in used):
            return None
        reads = [reading.read() for reading in readings]
        if any(_uses_something(read) != reading.says_outright for read, reading in zip(reads, readings, strict=True)):
            return None
        return one_after_another(*reads)

    def second_opinion(self, moment: Moment, line: str, read: Read) -> Read | None:
        """A model's read, unless the line's own wording is against it. None means that the player is asked."""
        reading, first = self.reading(moment, split(moment, line)[0]), next(iter(read.actions), None)
        used = [action.ability for action in read.deeds if isinstance(action, UseAction)]
        if isinstance(first, UseAction) and first.words:  # its terms are put to the player anyway
            return read
        named, use = reading.naming
        if named is not None and isinstance(named.action, UseAction) and (read.deeds or not read.asking):
            if use <= 1 - PLAINLY and named.action.ability in used:
                return None
            if use >= PLAINLY and named.action.ability not in used:
                # A power that they lack is refused whichever judge reads it, so there is nothing to ask.
                return None if named in reading.own else Read(actions=(named.action,))
        # Small models also take a plain check, or a free attack, for what the scene itself offers.
        free = {e.action.ability for e in reading.own if isinstance(e.action, UseAction) and not e.costly}
        nothing = first is None or (isinstance(first, UseAction) and first.ability is None)
        vague = isinstance(first, CheckAction) or (len(used) == 1 and used[0] in free)
        if read.asking is not None or not (nothing or (vague and not reading.says_outright)):
            return read
        # The model found nothing on the sheet or in the scene. A narrator left with the line would make it up.
        own, scene = next(iter(reading.read().actions), None), moment.situation.scene
        if nothing and isinstance(own, ChooseAction) and scene and isinstance(scene.option[own.option], Topic):
            return Read(actions=(own,))
        missed = isinstance(own, ChooseAction) or (isinstance(own, UseAction) and first is None)
        return None if missed else read

    def offer(self, moment: Moment, line: str, prompt: str, ruled_out: Collection[str | None] = ()) -> Asking:
        """Every reading of a line, the likeliest first. Those with an id in `ruled_out` come last."""
        plain, wishes = split(moment, line)
        reading = self.reading(moment, plain)
        wrong = {f"{prefix}{subject}" for subject in ruled_out for prefix in ("", "scene_", "check_", "rest_")}
        likely = sorted(reading.likeliest(), key=lambda entry: entry.key in wrong)[:LIKELY]
        asking = with_a_working(reading, reading.asking(prompt, likely))
        return shaped(moment, Read(asking=asking), wishes).asking or asking


def _uses_something(read: Read) -> bool:
    return any(isinstance(action, UseAction) for action in read.deeds)
