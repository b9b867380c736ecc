"""Rolling what was declared, and landing it by its margin."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from ..abilities.stakes import Stakes, roll_at_stake
from ..abilities.use import use
from ..apply import Cause, Hit, land
from ..checks.roll import roll
from ..contest import Play
from ..effects.conditions import happen
from ..referee import Event
from ..rules.conflicts import Manoeuvre
from ..rulings import Roll
from ..words.plain import listed
from . import pool
from .conflict import Live, Seen
from .plays import names_of, rank_of, trial_of


class Aftermath(NamedTuple):
    hurt: set[tuple[str, str]]  # who took a condition, and from whom
    stolen: set[tuple[str, str]]  # who turned an attack into their own momentum, and whose


def title_of(conflict: Seen, play: Play) -> str:
    action, spot = conflict.action_of(play), conflict.arena.spot.get(play.spot or "")
    title = action.name if action else conflict.at.system.check[play.check].name
    return title + (f" ({spot.name.lower()})" if spot else "") + (", late" if play.late else "")


def _open(conflict: Live, play: Play, subject: str = "") -> None:
    referee, action = conflict.at, conflict.action_of(play)
    targets = (referee.sheet(play.target).who,) if play.target and play.target != play.who else ()
    is_attack = action is not None and (action.stance, action.target) == ("proactive", "foe")
    subject = subject or ("attack" if is_attack else action.stance if action else "work")
    referee.open("action", title_of(conflict, play), play.who, subject=subject, targets=targets)


def throw(conflict: Live, play: Play) -> Roll:
    """Opens its ruling, pays for its dice, takes up its tools and rolls."""
    referee, action, who = conflict.at, conflict.action_of(play), play.who
    _open(conflict, play)
    trial = trial_of(conflict, play)
    pool.pay(conflict, who, play.dice or 0)
    referee.close_bill()
    referee.fresh.clear()  # what an earlier action gave is for this very roll
    if conflict.now.form == "event":  # as for any plain check, a gift may give a failure a second chance
        made, _ = roll_at_stake(use, referee, trial, Stakes(play.terms, hasty=True))
    else:
        made = roll(referee, trial)
    referee.amend(outcome=made.outcome, word=made.word, total=made.total)
    now = conflict.now
    locked = {**now.locked, who: (*now.locked.get(who, ()), *(action.tools if action else (play.check,)))}
    acts = action is None or action.stance == "proactive"
    conflict.change(locked=locked, acted=(*now.acted, *[who] * (acts and who not in now.acted)))
    return made


def resolve(conflict: Live) -> Aftermath:
    """Everything but the attacks first. Of those the quickest land first, and a late one last."""
    plays, attacks = conflict.now.plays, conflict.attacks()
    conflict.change(plays=())
    guards, speed = Counter[tuple[str, str]](), Counter[str]()
    after, answers = Aftermath(set(), set()), list[tuple[Play, Manoeuvre]]()
    for play in (each for each in plays if each not in attacks and conflict.is_able(each.who)):
        action = conflict.action_of(play)
        total = throw(conflict, play.but(dice=min(play.dice or 0, conflict.pool(play.who)))).total
        if action is not None and action.stance == "reactive":
            guards[play.who, play.target or ""] += total
            answers += [(play, action)] * (total > 0)
        elif action is not None and total > 0:
            speed[play.who] += total * action.quickens
            _land(conflict, play, action, total, total)
    pools = {play.who: conflict.pool(play.who) for play in attacks}

    def timing(play: Play) -> tuple[int, bool]:
        return -speed[play.who], play.late

    for _, together in groupby(sorted(attacks, key=timing), key=timing):
        _strike(conflict, list(together), guards, pools, after)
    for play, action in answers:
        if (spare := guards[play.who, play.target or ""]) > 0 and conflict.at.sheet(play.who).is_standing:
            after.stolen.update([(play.who, play.target or "")] * action.steals)
            if action.on_hit:
                _open(conflict, play, "lands")
                _land(conflict, play, action, spare, spare)
    return after


def _strike(
    conflict: Live, plays: Sequence[Play], guards: Counter[tuple[str, str]], pools: dict[str, int], after: Aftermath
) -> None:
    """Where attacks cross, all are rolled before any lands. One person's own land one after another."""
    referee, waiting = conflict.at, list[tuple[Play, int, int]]()
    cross = len({play.who for play in plays}) > 1
    for declared in plays:
        play = _chambered(conflict, declared, pools)
        if play is None:
            continue
        total, key = throw(conflict, play).total, (play.target or "", play.who)
        pools[play.who] -= play.dice or 0
        stopped = min(guards[key], total)
        guards[key] -= stopped
        margin = total - stopped - _soaked(conflict, play, total - stopped)
        if margin <= 0:
            referee.amend(outcome="failure", word="Stopped" if total else "Misses")
        else:
            referee.amend(word=f"Lands by {margin}")
            waiting.append((play, margin, total))
        if waiting and not cross:
            _hit(conflict, *waiting.pop(), after)
    for play, margin, total in waiting:
        _open(conflict, play, "lands")
        _hit(conflict, play, margin, total, after)


def _chambered(conflict: Live, play: Play, pools: dict[str, int]) -> Play | None:
    """What their pool has lost since they declared it comes off its dice first."""
    who, declared = play.who, play.dice or 0
    lost = min(max(pools[who] - conflict.pool(who), 0), declared)
    pools[who] -= lost
    able = conflict.is_able(who) and conflict.most(who) > 0
    dice = min(declared - lost, conflict.pool(who), rank_of(conflict, play)) if able else 0
    if dice < 1:
        _open(conflict, play, "chambered")
        conflict.at.amend(outcome="failure", word="Chambered")
    elif play.target not in conflict.standing():
        return None
    return play.but(dice=dice) if dice > 0 else None


def _soaked(conflict: Live, play: Play, margin: int) -> int:
    action, soak = conflict.action_of(play), conflict.rules.soak
    if soak is None or action is None or not action.harms or play.target is None or margin < 1:
        return 0
    target = conflict.at.sheet(play.target)
    given = {name.replace("using", "facing", 1): 1 for name in names_of(conflict, play)}
    added = (target.whole(mod.add, names) for mod, _, names in target.in_force(soak, given=given) if mod.add)
    soaked = min(target.base(soak) + sum(added), margin)
    if soaked:
        conflict.say(f"{conflict.at.system.number[soak].name} {'takes off' if soaked > 0 else 'adds'} {abs(soaked)}.")
    return soaked


def _hit(conflict: Live, play: Play, margin: int, total: int, after: Aftermath) -> None:
    referee, action, target = conflict.at, conflict.action_of(play), play.target or ""
    assert action is not None
    before = referee.state.actors[target]
    if action.harms and conflict.now.form == "turns" and conflict.is_minion(target):
        _cleave(conflict, play, total)
        return
    _land(conflict, play, action, margin + action.heavier, total)
    now = referee.state.actors[target]
    if (now.conditions, now.tracks) != (before.conditions, before.tracks):
        after.hurt.add((target, play.who))
    if action.harms:
        happen(referee, Event("hit", play.who, (action.id,), (target,), "success", margin))
        happen(referee, Event("struck", target, (action.id,), (play.who,), "success", margin))


def _cleave(conflict: Live, play: Play, successes: int) -> None:
    target = play.target or ""
    others = [each for each in conflict.at.enemies(play.who) if each != target and conflict.is_minion(each)]
    felled = [target, *others[: (successes - 1) * play.cleave]]
    for each in felled:
        conflict.at.change_actor(each, out="yielded")
    conflict.change(beaten=(*conflict.now.beaten, *felled))
    conflict.at.amend(word="Fells one" if len(felled) == 1 else f"Cleaves through {len(felled)}")
    names = listed([conflict.name(each) for each in felled])
    conflict.say(f"{names} {'is' if len(felled) == 1 else 'are'} {conflict.arena.beaten}.")


def _land(conflict: Live, play: Play, action: Manoeuvre, margin: int, total: int) -> None:
    spot = conflict.arena.spot.get(play.spot or "")
    harm = (spot.effects if spot else conflict.arena.harm) if action.harms else ()
    # One name for all of an arena's actions, so that a condition deepens and is not given twice over.
    cause = Cause(play.who, conflict.arena.name, action.id, {"margin": margin, "total": total})
    land(conflict.at, (*harm, *action.on_hit), cause, Hit(play.target or play.who))
