"""How code plays someone in a conflict: one move at a time, through the commands that a player has."""

from collections.abc import Sequence
from contextlib import suppress

from ..commands import Act, Drop, EndTurn, SetGoal, Surrender
from ..contest import Play
from ..rulings import Refused
from . import duel, event, solo
from .conflict import Live, Seen
from .plays import as_bought, drawn_up, open_plays, promise, targets_of

Move = Act | Drop | SetGoal | EndTurn | Surrender
DARING = 0.85  # the share of its average that a creature sets as its goal


def next_move(conflict: Live, who: str) -> Move:
    now = conflict.now
    if now.form == "event":
        best = best_skills(conflict, who)[:1]
        is_needed = best and (promise(conflict, best[0]) >= 1 or not now.plays)
        return _act(best[0]) if is_needed else EndTurn(who=who)
    if now.form == "solo":
        return _in_solo(conflict, who)
    if now.step == "drop":
        against = duel.unsealed(conflict, who)[0]
        eager = 2 if conflict.pool(who) >= conflict.pool(against) else 1
        return Drop(who=who, against=against, attack=conflict.at.draw(who, "drop")(3) <= eager)
    if now.step in ("attack_more", "answer_more"):
        quick = [play for play in open_plays(conflict, who, "neutral") if _is(conflict, play, "quickens")]
        return _act(quick[0].but(dice=min(quick[0].dice or 1, 2))) if quick else EndTurn(who=who)
    play = _answer(conflict, who) if now.step == "answer" or (now.form == "turns" and now.plays) else None
    if play is None and not any(each.target == who for each in conflict.attacks() if now.step != "attack"):
        play = _attack(conflict, who)
    return _act(play) if play else EndTurn(who=who)


def _act(play: Play) -> Act:
    check = None if play.action else play.check
    return Act(who=play.who, action=play.action, check=check, dice=play.dice, target=play.target, spot=play.spot)


def _is(conflict: Seen, play: Play, trait: str) -> bool:
    return bool(getattr(conflict.action_of(play), trait, False))


def best_skills(conflict: Seen, who: str) -> list[Play]:
    """For a skill event: those that they have dice in, the most promising first."""
    found: list[Play] = []
    offered = {*conflict.now.skills, *(skill for arena in conflict.rules.arenas for skill in arena.skills)}
    checks = (each.id for each in conflict.at.system.checks if each.shown or each.id in offered)
    counting = [check for check in checks if event.counts(conflict, check)]
    # One skill goes by many names in its tree: its own if that counts, and else the broadest that does.
    named = {as_bought(conflict, who, check): check for check in reversed(counting)}
    for bought, check in reversed(named.items()):
        with suppress(Refused):
            found.append(drawn_up(conflict, Act(who=who, check=bought if bought in counting else check)))
    return sorted(found, key=lambda play: -promise(conflict, play))


def _answer(conflict: Live, who: str) -> Play | None:
    """Die for die, with no more than half of what is left, so that something remains to strike back with."""
    answered = {play.target for play in conflict.now.plays if play.who == who}
    threats = [play for play in conflict.attacks() if play.target == who and play.who not in answered]
    plays = open_plays(conflict, who, "reactive")
    if not threats or not plays or conflict.is_minion(who):
        return None
    in_duel, attacker = conflict.now.form == "duel", threats[0].who
    best = max(plays, key=lambda play: promise(conflict, play) + in_duel * _is(conflict, play, "steals"))
    wanted = sum(play.dice or 0 for play in threats if play.who == attacker) + in_duel
    is_last_beat = in_duel and conflict.now.beat == conflict.rules.beats
    spare = conflict.free(who) if is_last_beat else (conflict.free(who) + 1) // 2
    return best.but(dice=min(best.dice or 1, wanted, spare), target=attacker)


def _attack(conflict: Live, who: str) -> Play | None:
    """One blow at each opponent in a duel. In team turns, as many as its tools allow, and one for a minion."""
    now = conflict.now
    plays = [play for play in open_plays(conflict, who, "proactive") if _is(conflict, play, "harms")]
    plays = [play for play in plays if promise(conflict, play) > 0]
    if not plays or (now.form == "turns" and conflict.is_minion(who) and who in now.acted):
        return None

    def worth(play: Play) -> float:
        return promise(conflict, play) * (1 + getattr(conflict.action_of(play), "heavier", 0) / 2)

    play = max(plays, key=worth)
    action, struck = conflict.arena.action[play.action or ""], {each.target for each in now.plays if each.who == who}
    targets = [each for each in targets_of(conflict, who, action) if each in conflict.standing() and each not in struck]
    if not targets:
        return None
    play = play.but(target=_one_of(conflict, who, targets))
    within_reach = [spot for spot in conflict.arena.spot if play.spot and promise(conflict, play.but(spot=spot)) >= 1]
    return play.but(spot=_one_of(conflict, who, within_reach)) if within_reach else play


def _one_of(conflict: Live, who: str, options: Sequence[str]) -> str:
    return options[0] if len(options) == 1 else options[conflict.at.draw(who, "target")(len(options)) - 1]


def _in_solo(conflict: Live, who: str) -> Move:
    goal = conflict.now.goals.get(who)
    if goal is None:
        return solo.likely_goal(conflict, who, DARING) or Surrender(who=who)
    behind = any(conflict.now.goals.get(foe, goal).total > goal.total for foe in conflict.at.enemies(who))
    if behind and who not in conflict.now.acted and conflict.at.state.actors[who].is_run_by_code:
        for play in open_plays(conflict, who, "proactive"):
            if play.target in conflict.at.enemies(who):
                return _act(play.but(dice=min(play.dice or 1, 2)))
    return _act(work) if (work := next_work(conflict, who)) else EndTurn(who=who)


def works(conflict: Seen, who: str) -> list[Play]:
    """Each of their goal's skills that they can roll now."""
    plays: list[Play] = []
    for skill in conflict.now.goals[who].earned:
        with suppress(Refused):
            plays.append(drawn_up(conflict, Act(who=who, check=skill)))
    return plays


def next_work(conflict: Seen, who: str) -> Play | None:
    """A skill that has no success yet, or else the one whose dice do best."""
    goal, plays = conflict.now.goals[who], works(conflict, who)
    rates = {play.check: promise(conflict, play) / (play.dice or 1) for play in plays}
    hopeful = (play for play in plays if rates[play.check] > 0)
    return max(hopeful, key=lambda play: (not goal.earned[play.check], rates[play.check], play.dice), default=None)
