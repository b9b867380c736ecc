"""The game clock, and the uses that come back with it."""

from collections.abc import Collection

from ..referee import Event, Referee
from ..rules.base import DAY, HOUR
from ..rulings import TimePassed, Told
from . import conditions


def pass_time(referee: Referee, seconds: int) -> None:
    # A few seconds pass with every action, and are not worth a mention.
    if seconds >= 60:
        referee.note(TimePassed(seconds=seconds))
    before = referee.state.clock
    now = before + seconds
    referee.change(clock=now)
    expire(referee)
    for who, actor in referee.state.actors.items():
        if actor.spent and not ((fight := referee.fight_of(who)) and (fight.acting or fight.contest)):
            refill_uses(referee, who, {"turn"})
    failures = referee.state.story.failures
    if failures:
        referee.change_story(failures=tuple(failure for failure in failures if failure.ends_at > now))
    dawn = referee.system.clock.dawn_hour * HOUR
    if dawns := (now - dawn) // DAY - (before - dawn) // DAY:
        for who in referee.state.actors:
            refill_uses(referee, who, {"day"})
            _recharge_gear(referee, who, dawns)
            conditions.happen(referee, Event("dawn", who))


def _recharge_gear(referee: Referee, who: str, dawns: int) -> None:
    sheet = referee.sheet(who)
    for name, item in sheet.actor.gear.items():
        gear = referee.world.item[name]
        if item.drained and gear.charges and gear.charges.back:
            roll = gear.charges.back.roll(sheet.read, referee.draw(who, f"charges {name}"))[0]
            back = max(min(sheet.rounded(roll) * dawns * item.count, item.drained), 0)
            carried = {**referee.state.actors[who].gear, name: item.but(drained=item.drained - back)}
            referee.change_actor(who, gear=carried)
            referee.note(Told(voice="note", text=f"{gear.name} regains {back} charge{'s' * (back != 1)}."))


def expire(referee: Referee, turn_of: str | None = None) -> None:
    """Ends what has run its time. What a fighter began runs out only as their own turn starts."""
    now = referee.state.clock
    waiting = {who for fight in referee.state.conflicts if fight.acting for who in referee.fighters(fight)} - {turn_of}

    def is_over(ends_at: int | None, by: str | None) -> bool:
        return ends_at is not None and ends_at <= now and by not in waiting

    for who, actor in referee.state.actors.items():
        if actor.conditions:
            conditions.end(referee, who, lambda held: is_over(held.ends_at, held.by))
        if actor.focus is not None and is_over(actor.focus.ends_at, who):
            conditions.lose_focus(referee, who)
        if referee.state.actors[who].out != "gone" and is_over(actor.leaves_at, actor.follows):
            referee.note(Told(voice="note", text=f"{actor.name} is gone."))
            conditions.dismiss(referee, who)


def refill_uses(referee: Referee, who: str, periods: Collection[str]) -> list[str]:
    """Gives back the uses that are counted per any of `periods`, and returns those abilities' names."""
    sheet = referee.sheet(who)
    if not sheet.actor.spent:
        return []
    spent = filter(None, map(sheet.ability, sheet.actor.spent))
    back = {ability.id: ability.name for ability in spent if ability.uses and ability.uses.per in periods}
    kept = {name: n for name, n in sheet.actor.spent.items() if name not in back and sheet.ability(name)}
    referee.change_actor(who, spent=kept)
    return list(back.values())
