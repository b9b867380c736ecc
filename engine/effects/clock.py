"""The game clock, and the uses that come back with it."""

from collections.abc import Collection

from ..referee import Event, Referee
from ..rules.base import DAY, HOUR
from ..rulings import TimePassed
from . import conditions


def pass_time(referee: Referee, seconds: int) -> None:
    # A few seconds pass with every action, and are not worth a mention.
    if seconds >= 60:
        referee.note(TimePassed(seconds=seconds))
    before = referee.state.clock
    now = before + seconds
    referee.change(clock=now)
    for who in referee.state.actors:
        _expire(referee, who, now)
    failures = referee.state.story.failures
    if failures:
        referee.change_story(failures=tuple(failure for failure in failures if failure.ends_at > now))
    dawn = referee.system.clock.dawn_hour * HOUR
    if (now - dawn) // DAY > (before - dawn) // DAY:
        for who in referee.state.actors:
            refill_uses(referee, who, {"day"})
            conditions.happen(referee, Event("dawn", who))


def _expire(referee: Referee, who: str, now: int) -> None:
    if referee.state.actors[who].conditions:
        conditions.end(referee, who, lambda held: held.ends_at is not None and held.ends_at <= now)
    focus = referee.state.actors[who].focus
    if focus is not None and focus.ends_at is not None and focus.ends_at <= now:
        conditions.lose_focus(referee, who)


def refill_uses(referee: Referee, who: str, periods: Collection[str]) -> list[str]:
    """Gives back the uses that are counted per any of `periods`, and returns those abilities' names."""
    sheet = referee.sheet(who)
    if not sheet.actor.spent:
        return []
    own = {action.id: action for action in sheet.creature.actions} if sheet.creature else {}
    spent = (own.get(name) or referee.world.ability[name] for name in sheet.actor.spent)
    back = {ability.id: ability.name for ability in spent if ability.uses and ability.uses.per in periods}
    referee.change_actor(who, spent={name: n for name, n in sheet.actor.spent.items() if name not in back})
    return list(back.values())
