"""The action pool: paying from it, refreshing it, and what it means to have none."""

from ..effects import conditions, tracks
from ..effects.clock import expire, pass_time, refill_uses
from ..referee import Event
from ..state import Affliction
from .conflict import Live


def pay(conflict: Live, who: str, points: int) -> None:
    tracks.move(conflict.at, who, conflict.rules.track, "-", points)
    if points and conflict.pool(who) == 0:
        conflict.change(spent_out=(*conflict.now.spent_out, who))


def fill(conflict: Live, who: str) -> None:
    """Without a word: the panel shows it, and a chip for each would bury the story."""
    referee = conflict.at
    conditions.end(referee, who, lambda held: held.condition == conflict.rules.stunned)
    referee.change_actor(who, tracks={**referee.state.actors[who].tracks, conflict.rules.track: conflict.most(who)})


def refresh(conflict: Live, title: str) -> None:
    """A new exchange or interval, which is also what a turn means to conditions and uses."""
    referee = conflict.at
    referee.open("fight", title, None, subject="refresh")
    referee.fresh.clear()
    if conflict.fight is referee.state.conflicts[0]:  # those that run side by side share the time
        pass_time(referee, referee.system.clock.round_seconds)
    expire(referee)
    for who in conflict.standing():
        conditions.happen(referee, Event("turn_end", who))
        refill_uses(referee, who, {"turn"})
        fill(conflict, who)
        conditions.happen(referee, Event("turn_start", who))
    conflict.change(spent_out=(), locked={}, acted=())


def review(conflict: Live) -> None:
    """With no pool to refresh they are out. With one that something else has emptied, they are stunned."""
    referee, stunned = conflict.at, conflict.rules.stunned
    for who in conflict.standing() if conflict.now.form != "event" else ():
        if conflict.most(who) == 0:
            referee.open("fight", f"{referee.sheet(who).actor.name} is out", None, subject="ineffective")
            put_out(conflict, who)
        elif conflict.pool(who) > 0 and who in conflict.now.spent_out:
            conflict.change(spent_out=tuple(each for each in conflict.now.spent_out if each != who))
        elif stunned and conflict.pool(who) == 0 and who not in conflict.now.spent_out:
            conflict.change(spent_out=(*conflict.now.spent_out, who))
            referee.open("upkeep", "An empty pool", who)
            held = Affliction(condition=stunned, cause="An empty pool", until=("fight_end",))
            conditions.give(referee, who, held, None)


def put_out(conflict: Live, who: str) -> None:
    conflict.at.change_actor(who, out="yielded")
    conflict.change(beaten=(*conflict.now.beaten, who))
    conflict.say(f"{conflict.name(who)} is {conflict.arena.beaten}.")
