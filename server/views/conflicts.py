"""Conflicts that are paid for from a pool: how each stands, and what someone can do in theirs.

Nothing here says what a sealed Drop is, not even to its owner: a GM and a prompt are shown a hero's view too.
"""

from collections.abc import Iterator, Mapping
from typing import Literal

from ...engine.checks.roll import Cast
from ...engine.conflicts import duel, plays, solo, tactics
from ...engine.conflicts.blows import title_of
from ...engine.conflicts.conflict import Conflict, Seen
from ...engine.conflicts.moves import may_revise
from ...engine.contest import Play
from ...engine.record import Record
from ...engine.rules.conflicts import Form, Stance
from ...engine.sheet.situation import Situation
from ...engine.words.plain import capital, listed, signed
from ..actions import ActAction
from .people import view_person

_ROUNDS: dict[Form, str] = {"event": "Attempt", "turns": "Exchange", "duel": "Exchange", "solo": "Interval"}


class GoalView(Record):
    successes: int
    total: int
    earned: dict[str, int]  # by the name of each target skill


class ContenderView(Record):
    id: str
    name: str
    is_rival: bool
    pool: int | None  # a skill event takes none
    most: int
    health: str  # where the system has any
    conditions: tuple[str, ...]  # each with its strength
    out: str | None
    is_minion: bool
    is_up: bool
    has_dropped: bool
    momentum: tuple[str, ...]  # the names of those against whom they hold it
    declared: tuple[str, ...]
    goal: GoalView | None


class MoveView(Record):
    """One thing to spend dice on. Its `action` has as many as it can, and any number from 1 will do."""

    name: str
    description: str
    stance: Stance | None  # a bare check has none
    is_main: bool  # it harms, or answers a blow
    dice: int
    bonus: int  # dice that come on top, and cost nothing
    sides: int
    against: int
    targets: dict[str, str]
    action: ActAction


class GoalForm(Record):
    least: int
    likely: int
    per_skill: int
    doubling: int
    intervals: int
    skills: dict[str, str]  # those that they have dice in, the best first
    picked: tuple[str, ...]


class ConflictView(Record):
    form: Form
    arena: str
    title: str
    kind: str  # “Duel · Combat”
    when: str  # “Exchange 2, beat 1 of 2”
    against: int | None
    progress: tuple[int, int] | None  # of a skill event
    people: tuple[ContenderView, ...]
    waiting: tuple[str, ...]  # ids
    prompt: str  # what the viewer is to do, or whom it waits for
    asks: Literal["drop", "goal", "move"] | None  # of the viewer
    opponents: Mapping[str, str] = {}  # whom their Drop is against
    moves: tuple[MoveView, ...] = ()
    spots: Mapping[str, str] = {}
    can_cleave: bool = False
    goal_form: GoalForm | None = None


def view_conflicts(situation: Situation, who: str | None) -> tuple[ConflictView, ...]:
    """Their own comes first."""
    fights = sorted(
        (each for each in situation.state.conflicts if each.contest), key=lambda each: who not in each.order
    )
    return tuple(_view(Conflict(situation, each.order[0]), who if who in each.order else None) for each in fights)


def _view(conflict: Seen, who: str | None) -> ConflictView:
    now, rules, number = conflict.now, conflict.rules, conflict.fight.round
    when = f"{_ROUNDS[now.form]} {number}"
    if now.form == "duel":
        when += f", beat {now.beat} of {rules.beats}"
    elif now.form != "turns":
        when += f" of {solo.intervals_of(conflict, who) if who and now.form == 'solo' else now.rolls}"
    asks, names = _asks(conflict, who), conflict.at.state.actors
    view = ConflictView(
        form=now.form,
        arena=now.arena,
        title=now.name or rules.name_of(now.form),
        kind=" · ".join((*[rules.name_of(now.form)] * bool(now.name), *[conflict.arena.name] * (now.form != "event"))),
        when=when,
        against=now.difficulty,
        progress=(now.progress, now.goal) if now.form == "event" else None,
        people=tuple(_contender(conflict, each) for each in conflict.fight.order),
        waiting=now.waiting,
        prompt=_prompt(conflict, who),
        asks=asks,
    )
    if who is None or asks is None:
        return view
    if asks == "drop":
        return view.but(opponents={each: names[each].name for each in duel.undecided(conflict, who)})
    if asks == "goal":
        return view.but(goal_form=_goal_form(conflict, who))
    moves = tuple(_moves(conflict, who))
    spots = conflict.arena.spots if any(move.action.spot for move in moves) else ()
    is_spent = now.form == "turns" and not now.plays and who in now.acted and not any(each.is_main for each in moves)
    return view.but(
        prompt="You have no attack left in this exchange. End the turn." if is_spent else view.prompt,
        moves=moves,
        spots={spot.id: spot.name + f" {signed(spot.harder)}" * bool(spot.harder) for spot in spots},
        can_cleave=now.form == "turns" and not now.plays and sum(map(conflict.is_minion, conflict.at.enemies(who))) > 1,
    )


def _asks(conflict: Seen, who: str | None) -> Literal["drop", "goal", "move"] | None:
    now = conflict.now
    if who is not None and duel.undecided(conflict, who):
        return "drop"
    if who is None or not (who in now.waiting or may_revise(conflict, who)):
        return None
    return "goal" if now.form == "solo" and who not in now.goals else "move"


def _prompt(conflict: Seen, who: str | None) -> str:
    now = conflict.now
    if who is None or who not in now.waiting:
        again = " Until then you can change your mind." if _asks(conflict, who) else ""
        return f"Waiting for {listed([conflict.name(each) for each in now.waiting])}.{again}"
    threats = listed([conflict.name(play.who) for play in conflict.attacks() if play.target == who])
    if now.form == "event":
        return "Pick a skill. Each is harder for every earlier attempt that used it."
    if now.form == "solo":
        return "Roll each of your skills once, while your pool lasts." if who in now.goals else "Set your goal."
    if now.form == "turns":
        return f"Answer {threats}, or take it." if now.plays else "Your turn. Keep some dice to defend with."
    return {
        "drop": "The Drop: choose in secret.",
        "attack": "You have the momentum. Attack, or lose it.",
        "answer": f"Defend against {threats}, or attack late." if threats else "No attack comes. You can attack late.",
    }.get(now.step, "The attacks cross. Try to land first?")


def _contender(conflict: Seen, who: str) -> ContenderView:
    sheet, now, checks = conflict.at.sheet(who), conflict.now, conflict.at.system.check
    goal, out = now.goals.get(who), {"yielded": "gave up"}.get(sheet.actor.out or "", sheet.actor.out)
    person = view_person(conflict.at, who)
    held = ((sheet.world.condition[each.condition], each.amount) for each in sheet.actor.conditions)
    return ContenderView(
        id=who,
        name=sheet.actor.name,
        is_rival=conflict.is_rival(who),
        pool=None if now.form == "event" else max(conflict.free(who), 0),
        most=conflict.most(who),
        health="/".join(map(str, person.points or ())) or person.health * (person.health != "unhurt"),
        conditions=tuple(dict.fromkeys(f"{each.name} {amount or ''}".strip() for each, amount in held)),
        out=conflict.arena.beaten if who in now.beaten or not (out or sheet.is_standing) else out,
        is_minion=now.form == "turns" and conflict.is_minion(who),
        is_up=who in now.waiting,
        has_dropped=any(seal.who == who for seal in now.sealed) and who not in now.waiting,
        momentum=tuple(conflict.name(each) for each in plays.holds_on(conflict, who)),
        declared=tuple(_declared(conflict, play) for play in now.plays if play.who == who),
        goal=goal
        and GoalView(
            successes=goal.successes,
            total=goal.total,
            earned={checks[skill].name: earned for skill, earned in goal.earned.items()},
        ),
    )


def _declared(conflict: Seen, play: Play) -> str:
    dice = f", {play.dice} {'die' if play.dice == 1 else 'dice'}" if play.dice else ""
    aimed = play.target not in (None, play.who) and len(conflict.standing()) > 2
    return f"{title_of(conflict, play)}{dice}" + (f", at {conflict.name(play.target or '')}" if aimed else "")


def _moves(conflict: Seen, who: str) -> Iterator[MoveView]:
    now = conflict.now
    if may_revise(conflict, who):  # as things stood before they spoke
        kept = now.but(plays=tuple(play for play in now.plays if play.who != who or play.step != now.step))
        fights = (each.but(contest=kept) if who in each.order else each for each in conflict.at.state.conflicts)
        conflict = Conflict(Situation(conflict.at.world, conflict.at.state.but(conflicts=tuple(fights))), who)
    found = tactics.best_skills(conflict, who) if now.form == "event" else plays.open_plays(conflict, who)
    if now.form == "solo":
        found = [*tactics.works(conflict, who), *found]
    for play in found:
        action, hand = conflict.action_of(play), Cast(conflict.at, plays.trial_of(conflict, play)).hand
        targets = plays.targets_of(conflict, who, action) if action else []
        is_late = play.late and bool(conflict.attacks())
        yield MoveView(
            name=(action or conflict.at.system.check[play.check]).name + " late" * play.late,
            description=action.description if action else "",
            stance=action and action.stance,
            is_main=action is None
            or action.stance == "reactive"
            or (action.harms and not is_late)
            or (action.quickens and now.step.endswith("more")),
            dice=play.dice or hand.dice,
            bonus=hand.dice - (play.dice or hand.dice),
            sides=hand.sides,
            against=hand.against,
            targets={each: capital(conflict.name(each)) for each in targets if each != who},
            action=ActAction(
                action=play.action, check=None if action else play.check, dice=play.dice, spot=play.spot,
                target=play.target if len(targets) == 1 else None,
            ),
        )  # fmt: skip


def _goal_form(conflict: Seen, who: str) -> GoalForm:
    likely, checks = solo.likely_goal(conflict, who, tactics.DARING), conflict.at.system.check
    return GoalForm(
        least=conflict.now.goal,
        likely=likely.successes if likely else conflict.now.goal,
        per_skill=conflict.rules.per_skill,
        doubling=conflict.rules.doubling,
        intervals=solo.intervals_of(conflict, who),
        skills={
            skill: f"{checks[skill].name} {conflict.at.sheet(who).read(skill)}"
            for skill in solo.best_skills(conflict, who)
        },
        picked=likely.skills if likely else (),
    )
