"""A solo goal: so many successes with skills named beforehand, in so many intervals. Rivals have goals of their own."""

from collections.abc import Sequence

from ..commands import SetGoal
from ..contest import Goal, Play
from ..rulings import ClockMoved, Refused
from ..words.plain import listed
from . import blows, pool
from .conflict import Live, Seen
from .plays import promise, rank_of

MOST_SUGGESTED = 6  # skills: each must earn a success, so more is not safer


def begin(conflict: Live) -> None:
    conflict.change(step="rolls")


def skills_of(conflict: Seen) -> list[str]:
    """Those that a goal can name: any that is listed, or below one that is."""
    system, listed_ = conflict.at.system, {*(conflict.now.skills or conflict.arena.skills)}
    return [each.id for each in system.checks if not listed_.isdisjoint(system.forest.line(each.id))]


def intervals_of(conflict: Seen, who: str) -> int:
    patience, limit = conflict.rules.patience, conflict.now.rolls
    return limit if patience is None else max(min(conflict.at.sheet(who).whole(patience), limit), 1)


def awaited(conflict: Seen) -> list[str]:
    now, interval = conflict.now, conflict.fight.round
    at_work = [who for who in conflict.standing() if interval <= intervals_of(conflict, who)]
    return [who for who in at_work if who not in now.done and conflict.is_able(who) and not _is_through(conflict, who)]


def _is_through(conflict: Seen, who: str) -> bool:
    """They have rolled each of their skills, and have no rival to spend the rest on."""
    goal, used = conflict.now.goals.get(who), conflict.now.locked.get(who, ())
    return goal is not None and {*goal.earned} <= {*used} and not conflict.at.enemies(who)


def set_goal(conflict: Live, command: SetGoal) -> None:
    who, rules, checks = command.who, conflict.rules, conflict.at.system.check
    if conflict.now.form != "solo" or who in conflict.now.goals:
        raise Refused("not_now", "a goal is set only once, before the first interval")
    skills, known = list(dict.fromkeys((*command.skills, *command.doubled))), skills_of(conflict)
    for skill in (each for each in skills if each not in known):
        raise Refused("wrong_skill", f"{checks[skill].name if skill in checks else f'“{skill}”'} is no use for this")
    if command.successes < conflict.now.goal:
        raise Refused("goal_too_low", f"nothing under {conflict.now.goal} successes will do")
    needed, counted = max(command.successes // rules.per_skill, 1), len(skills) + len({*command.doubled})
    if counted < needed:
        raise Refused("too_few_skills", f"a goal of {command.successes} takes {needed} skills, and this has {counted}")
    goal = Goal(
        successes=command.successes,
        earned=dict.fromkeys(skills, 0),
        doubled=tuple(dict.fromkeys(command.doubled)),
        intervals=intervals_of(conflict, who),
    )
    conflict.change(goals={**conflict.now.goals, who: goal})
    conflict.at.open("fight", f"A goal of {goal.successes}", who, subject="goal")
    names = listed([checks[each].name + " (twice)" * (each in goal.doubled) for each in skills])
    conflict.say(f"The aim is {goal.successes} successes in {goal.intervals} intervals, with {names}.")


def declare(conflict: Live, play: Play) -> None:
    """It is rolled at once. A bare check is work on the goal, and an action is interference."""
    goal = conflict.now.goals.get(play.who)
    if goal is None:
        raise Refused("no_goal", "set a goal first")
    if play.action is not None:
        conflict.change(plays=(play,))
        blows.resolve(conflict)
        return
    if play.check not in goal.earned:
        names = listed([conflict.at.system.check[each].name for each in goal.earned], "or")
        raise Refused("wrong_skill", f"the goal is to be met with {names}")
    total = blows.throw(conflict, play).total
    earned = {**goal.earned, play.check: goal.earned[play.check] + total}
    conflict.change(goals={**conflict.now.goals, play.who: goal.but(earned=earned)})
    if total:
        conflict.at.note(ClockMoved(name="Goal", before=goal.total, after=goal.total + total, size=goal.successes))


def go_on(conflict: Live) -> None:
    conflict.next_round()
    conflict.change(done=())
    if is_won(conflict) is None:
        pool.refresh(conflict, f"Interval {conflict.fight.round}")


def quality_of(conflict: Seen, those: Sequence[str]) -> int:
    return max((goal.quality for who, goal in conflict.now.goals.items() if who in those), default=0)


def is_won(conflict: Seen) -> bool | None:
    """Once everyone's time is up: a goal that is met, and that no rival has bettered."""
    if any(conflict.fight.round <= intervals_of(conflict, who) for who in conflict.standing()):
        return None
    ours, theirs = (quality_of(conflict, conflict.team(rivals=rivals)) for rivals in (False, True))
    return ours > 0 and ours >= theirs


def verdicts(conflict: Seen) -> list[str]:
    found: list[str] = []
    for who, goal in conflict.now.goals.items():
        idle = [conflict.at.system.check[skill].name for skill, earned in goal.earned.items() if not earned]
        told = f"{conflict.name(who)} has {goal.total} of {goal.successes} successes"
        if goal.quality:
            found.append(f"{told}, for a quality of {goal.quality}.")
        else:
            found.append(f"{told}, and {f'none in {listed(idle)}' if idle else 'falls short'}.")
    return found


def best_skills(conflict: Seen, who: str) -> dict[str, tuple[int, float]]:
    """Those that they have dice in, each with its rank and its promise. The finest say most about the work."""
    plays = [Play(who=who, check=skill) for skill in skills_of(conflict)]
    broad = {above for play in plays for above in conflict.at.system.forest.above.get(play.check, ())}
    ranks = {play.check: rank_of(conflict, play) for play in plays if play.check not in broad}
    found = {play.check: (ranks[play.check], promise(conflict, play)) for play in plays if ranks.get(play.check)}
    return dict(sorted(found.items(), key=lambda each: -each[1][1]))


def likely_goal(conflict: Seen, who: str, daring: float = 1, *, successes: int | None = None) -> SetGoal | None:
    """So many, or that share of what their best skills bring on average, with enough of them to use up the pool."""
    best, left, picked, expected = best_skills(conflict, who), conflict.most(who), list[str](), 0.0
    for skill, (rank, brings) in list(best.items())[:MOST_SUGGESTED]:
        if left > 0:
            picked.append(skill)
            expected, left = expected + brings * min(left / rank, 1), left - rank
    per_skill = conflict.rules.per_skill
    wanted = min(int(expected * intervals_of(conflict, who) * daring), (len(best) + 1) * per_skill - 1, 200)
    successes = successes or max(wanted, conflict.now.goal)
    needed = max(successes // per_skill, 1)
    skills = list(best)[: max(needed, len(picked))]
    doubled = skills[: max(needed - len(skills), 0)]
    if needed > len(skills) + len(doubled):
        return None
    return SetGoal(who=who, successes=successes, skills=tuple(skills), doubled=tuple(doubled))
