"""Team turns: each side acts in any order, and whoever is attacked can answer once."""

from ..checks.roll import Trial, roll
from ..contest import Play
from ..rules.base import PASSED
from ..words.plain import listed
from . import blows, pool
from .conflict import Live, Seen
from .plays import open_plays


def begin(conflict: Live) -> None:
    """Those who pass have a turn before the other side's first."""
    party = conflict.team(rivals=False)
    slow = tuple(who for who in party if not _is_quick(conflict, who))
    quick = [conflict.name(who) for who in party if who not in slow]
    conflict.say(f"First to act: {listed(quick)}." if quick else "The other side acts first.")
    conflict.change(step="party", done=slow)


def _is_quick(conflict: Live, who: str) -> bool:
    sheet, first = conflict.at.sheet(who), conflict.rules.first
    if not conflict.arena.initiative or (first is not None and sheet.holds(first)):
        return True
    check = conflict.at.system.check[max(conflict.arena.initiative, key=sheet.read)]
    return roll(conflict.at, Trial(who, check, None, conflict.now.difficulty, "initiative")).outcome in PASSED


def awaited(conflict: Seen) -> list[str]:
    now = conflict.now
    if now.plays:
        target = now.plays[0].target or ""
        can_answer = len(now.plays) == 1 and conflict.attacks() and open_plays(conflict, target)
        return [target] if can_answer and target not in now.done else []
    return [who for who in conflict.team(rivals=now.step == "foes") if who not in now.done and conflict.is_able(who)]


def declare(conflict: Live, play: Play) -> None:
    conflict.change(plays=(*conflict.now.plays, play))


def go_on(conflict: Live) -> None:
    now = conflict.now
    if now.plays:
        # Letting one attack through is not letting the next.
        conflict.change(done=tuple(who for who in now.done if conflict.is_rival(who) == (now.step == "foes")))
        blows.resolve(conflict)
    elif now.step == "party":
        conflict.change(step="foes", done=())
    else:
        conflict.next_round()
        conflict.change(step="party", done=())
        pool.refresh(conflict, f"Exchange {conflict.fight.round}")
