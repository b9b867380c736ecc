"""Hard or long work, the rolls that it calls for, and what failing them brings."""

from collections.abc import Iterator

from ..checks.roll import Trial, roll
from ..effects import conditions
from ..referee import Referee
from ..rules.base import DAY, HOUR, PASSED
from ..rules.system import System
from ..state import Affliction, Toil
from ..words.plain import span

MAX_ROLLS, MAX_DAYS = 50, 3  # for one activity. Of a longer one, the last days count
_WHOLE = DAY  # a roll is owed in so many parts, so that work at different paces adds up


def exert(referee: Referee, who: str, seconds: int, strain: str | None) -> None:
    """For an activity that has just ended. With a `strain`, it calls for a roll that often."""
    system, rules = referee.system, referee.system.exertion
    if rules is None or seconds <= 0 or who not in referee.state.actors or referee.sheet(who).is_down:
        return
    check, now, before = system.check[rules.check], referee.state.clock, referee.state.actors[who].toil or Toil()
    every = max(system.seconds(strain), seconds // MAX_ROLLS) if strain else None
    *due, after = _stretches(system, before, now - seconds, now, every)
    referee.change_actor(who, toil=after)
    if due:
        referee.open("card", rules.name, who, subject="exertion")
    for toil in due[:MAX_ROLLS]:
        against = referee.sheet(who).whole(rules.against, {"prior": toil.rolls - 1})
        if roll(referee, Trial(who, check, check.stat, against, "exertion")).outcome not in PASSED:
            lasts = toil.spent * rules.lasts
            held = Affliction(condition=rules.condition, cause=rules.name, amount=1, ends_at=now + lasts)
            conditions.give(referee, who, held, span(lasts))


def _stretches(system: System, toil: Toil, at: int, end: int, strain: int | None) -> Iterator[Toil]:
    """How things stand at each roll, and at the end."""
    rules = system.exertion
    assert rules is not None
    dawn, limit = system.clock.dawn_hour * HOUR, system.seconds(rules.day) if rules.day else DAY
    at = max(at, end - MAX_DAYS * DAY)
    while at < end:
        if at >= toil.day_ends:
            toil = toil.but(today=0, day_ends=at + DAY - (at - dawn) % DAY)
        is_overtime = toil.today >= limit
        paces = [each for each in (strain, system.seconds(rules.every) * is_overtime) if each]
        step = min(end - at, toil.day_ends - at, DAY if is_overtime else limit - toil.today)
        if paces:
            if at - toil.last >= toil.spent:  # they have had as long again without it
                toil = toil.but(spent=0, rolls=0, owed=0)
            step = min(step, -((toil.owed - _WHOLE) * min(paces) // _WHOLE))
            toil = toil.but(spent=toil.spent + step, owed=toil.owed + step * _WHOLE // min(paces), last=at + step)
        at, toil = at + step, toil.but(today=toil.today + step)
        if toil.owed >= _WHOLE:
            toil = toil.but(owed=0, rolls=toil.rolls + 1)
            yield toil
    yield toil
