"""A skill event: so many successes in so many attempts, to each of which anyone can add a roll."""

from ..contest import Play
from ..rulings import ClockMoved, Refused
from ..words.plain import listed
from .blows import throw
from .conflict import Live, Seen
from .plays import as_bought


def begin(conflict: Live) -> None:
    now = conflict.now
    conflict.say(f"It takes {now.goal} success{'es' * (now.goal > 1)} in {now.rolls} attempt{'s' * (now.rolls > 1)}.")
    conflict.change(step="rolls")


def awaited(conflict: Seen) -> list[str]:
    return [who for who in conflict.standing() if who not in conflict.now.done and conflict.is_able(who)]


def counts(conflict: Seen, check: str) -> bool:
    """Naming a skill lets in those below it."""
    skills = conflict.now.skills
    return not skills or not set(skills).isdisjoint(conflict.at.system.forest.line(check))


def declare(conflict: Live, play: Play) -> None:
    """Nobody rolls until all have said whether they join in."""
    if not counts(conflict, play.check):
        names = listed([conflict.at.system.check[each].name for each in conflict.now.skills], "or")
        raise Refused("wrong_skill", f"this takes {names}")
    conflict.change(plays=(*conflict.now.plays, play))
    conflict.mark_done(play.who)


def go_on(conflict: Live) -> None:
    """The best roll counts, less one for each that has no success."""
    referee, now = conflict.at, conflict.now
    plays = [play for play in now.plays if conflict.is_able(play.who)]
    totals = [throw(conflict, play).total for play in plays]
    failed = totals.count(0) if any(totals) else 0
    gained = max(max(totals, default=0) - failed, 0)
    if len(plays) != 1:
        referee.open("fight", "Teamwork" if plays else "Nobody tries", None, subject="teamwork")
    if failed:
        conflict.say(f"The best roll has {max(totals)}, less {failed} for those who failed.")
    if gained:
        after = min(now.progress + gained, now.goal)
        referee.note(ClockMoved(name="Successes", before=now.progress, after=after, size=now.goal))
    used = {as_bought(conflict, play.who, play.check) for play in plays}
    worn = {**now.worn, **{skill: now.worn.get(skill, 0) + 1 for skill in sorted(used)}}
    conflict.change(progress=now.progress + gained, worn=worn, plays=(), done=())
    conflict.next_round()


def is_won(conflict: Seen) -> bool | None:
    now = conflict.now
    return True if now.progress >= now.goal else False if conflict.fight.round > now.rolls else None
