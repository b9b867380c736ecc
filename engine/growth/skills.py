"""Ranks in skill trees: a new hero's, those bought in play, and those refunded when a tree changes grain."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from ..checks.roll import closed_to
from ..commands import Advance, Regrain, Respend
from ..referee import Referee
from ..rules.system import System
from ..rules.trees import Grain
from ..rulings import Refused, Told
from ..sheet.grains import check_grains, depth_of, in_play, refitted, with_ranks
from ..sheet.sheet import Sheet
from ..sheet.situation import Situation
from ..state import Raise
from ..words.formulas import label
from ..words.plain import listed
from . import gates, spirits
from .learning import growing


class Step(NamedTuple):
    now: int
    then: int
    cost: int
    spare: str | None = None  # the grain whose starting point pays for it, in place of Spirit


def grain_for(system: System, grains: Mapping[str, str], tree: str) -> Grain:
    assert system.trees is not None
    return system.trees.grains[depth_of(system, grains, tree)]


def starting_points(system: System) -> Counter[str]:
    """By grain. They can go to any tree that is played at it."""
    points = Counter[str]()
    for grain in (grain_for(system, {}, tree) for tree in system.forest.skills):
        points[grain.id] += grain.points
    return points


def check_rank(sheet: Sheet, grains: Mapping[str, str], skill: str, rank: int, most: int) -> None:
    system, tree = sheet.system, sheet.system.forest.root.get(skill)
    if tree is None:
        raise Refused("no_such_check", f"there is no skill called “{skill}”")
    check, grain = system.check[skill], grain_for(system, grains, tree).name.lower()
    if check not in (there := in_play(system, grains, tree)):
        those = listed([each.name for each in there], "or") if len(there) < 7 else f"its {grain} skills"
        raise Refused("wrong_grain", f"{system.check[tree].name} is played at {grain} grain, so ranks go to {those}")
    if closed := closed_to(sheet, check):
        raise Refused("gate", closed)
    if rank > most:
        raise Refused("at_most", f"{check.name} cannot be above rank {most}")


def step_for(situation: Situation, who: str, subject: str) -> Step:
    """The next advance of a stat or a skill, whether or not they can pay. A skill goes on from its default."""
    sheet, system = gates.bare(situation.sheet(who)), situation.system
    if sheet.is_fixed(subject):
        raise Refused("fixed", f"{label(sheet.world, subject)} is fixed, and never goes up")
    if subject in system.stat:
        rules, now, most = spirits.rules_for(system), sheet.base(subject), system.stat[subject].most
        if most is not None and now + rules.stat_step > most:
            raise Refused("at_most", f"{system.stat[subject].name} is already as high as a stat goes")
        return Step(now, now + rules.stat_step, sheet.whole(rules.stat_cost, {"amount": now}))
    if system.trees is None or subject not in system.forest.root:
        raise Refused("no_such_check", f"there is no stat or skill called “{subject}” to advance")
    now, grains = sheet.base(subject), situation.state.grains
    check_rank(sheet, grains, subject, now + 1, system.trees.most)
    own, grain = sheet.actor.stats.get(subject, 0), grain_for(system, grains, system.forest.root[subject]).id
    if now < system.trees.most_at_first and sheet.actor.spare.get(grain, 0) >= now + 1 - own:
        return Step(now, now + 1, now + 1 - own, grain)
    return Step(now, now + 1, sheet.whole(spirits.rules_for(system).skill_cost, {"amount": now}))


def advance(referee: Referee, command: Advance) -> None:
    """It can be done at any time, even in a fight."""
    who, subject = command.who, command.subject
    _refit(referee, who)
    if referee.sheet(who).is_gone:
        raise Refused("cannot_act", f"{referee.sheet(who).actor.name} is past that")
    step, name, actor = step_for(referee, who, subject), label(referee.world, subject), referee.state.actors[who]
    referee.open("growth", f"Advances {name}", who, subject=subject)
    if step.spare is None:
        spirits.check_can_pay(referee, who, step.cost, name)
        spirits.pay(referee, who, step.cost, command.spirit)
    else:
        referee.change_actor(who, spare={**actor.spare, step.spare: actor.spare[step.spare] - step.cost})
    raised = Raise(subject=subject, amount=step.then - step.now, source="Advances")
    with growing(referee, who):
        referee.change_actor(who, stats={**actor.stats, subject: step.then}, raises=(*actor.raises, raised))
        referee.note(Told(voice="note", text=f"{name}: {step.now} → {step.then}."))
    close_refund(referee, who, subject)


def regrain(referee: Referee, command: Regrain) -> None:
    system, old = referee.system, referee.state.grains
    check_grains(system, command.grains)
    changed = [tree for tree, grain in command.grains.items() if grain != grain_for(system, old, tree).id]
    if not changed:
        raise Refused("no_change", "that is how those skills are played already")
    if referee.state.conflicts:
        raise Refused("in_fight", "that must wait until the fight is over")
    referee.change(grains={**old, **{tree: command.grains[tree] for tree in changed}})
    referee.open("growth", "The table changes grain", None, subject="regrain")
    for tree in changed:
        name, grain = system.check[tree].name, grain_for(system, referee.state.grains, tree).name.lower()
        referee.note(Told(voice="note", text=f"{name} is now played at {grain} grain."))
    for who in referee.heroes():
        had = [tree for tree in changed if referee.sheet(who).ranks(tree)]
        _refit(referee, who)
        for tree in had:
            points = referee.state.actors[who].refunds.get(tree, 0)
            text = f"{referee.sheet(who).actor.name} is refunded {points} in {system.check[tree].name}"
            referee.note(Told(voice="note", text=f"{text}: {_ranks_text(referee.sheet(who), tree)}."))


def respend(referee: Referee, command: Respend) -> None:
    who, tree, system = command.who, command.tree, referee.system
    _refit(referee, who)
    sheet = gates.bare(referee.sheet(who))
    if system.trees is None or tree not in sheet.actor.refunds.keys() & system.forest.skills:
        raise Refused("no_refund", f"{sheet.actor.name} has no refund to spend in {label(sheet.world, tree)}")
    name, points, spent = system.check[tree].name, sheet.actor.refunds[tree], sum(command.ranks.values())
    for skill, rank in command.ranks.items():
        check_rank(sheet, referee.state.grains, skill, rank, system.trees.most)
        if system.forest.root[skill] != tree:
            raise Refused(
                "wrong_tree", f"this refund can go only to {name}, and {system.check[skill].name} is not in it"
            )
    if spent > points:
        raise Refused("cannot_pay", f"those ranks take {spent} points, and the refund is {points}")
    actor = with_ranks(system, referee.state.actors[who], tree, command.ranks)
    referee.change_actor(who, stats=actor.stats, raises=actor.raises)
    referee.open("growth", f"Spends a refund in {name}", who, subject="respend")
    referee.note(Told(voice="note", text=f"{name}: {_ranks_text(referee.sheet(who), tree)}."))


def close_refund(referee: Referee, who: str, skill: str) -> None:
    """Once a tree is rolled or advanced in its new shape, that shape stands, and what was not spent is lost."""
    refunds, tree = referee.state.actors[who].refunds, referee.system.forest.root.get(skill)
    if tree in refunds:
        referee.change_actor(who, refunds={name: points for name, points in refunds.items() if name != tree})


def _refit(referee: Referee, who: str) -> None:
    actor = refitted(referee.system, referee.state, referee.sheet(who).actor)
    referee.change(actors={**referee.state.actors, who: actor})


def _ranks_text(sheet: Sheet, tree: str) -> str:
    return (
        ", ".join(f"{sheet.system.check[skill].name} {rank}" for skill, rank in sheet.ranks(tree).items()) or "no ranks"
    )
