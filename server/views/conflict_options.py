"""A pool's conflicts as buttons and labels."""

from collections.abc import Iterator

from ...engine.abilities.invoking import why_no_spirit
from ...engine.conflicts import solo
from ...engine.conflicts.conflict import Seen, conflict_of
from ...engine.growth import spirits
from ...engine.rules.conflicts import OPPOSED, Form
from ...engine.sheet.situation import Situation
from ...engine.words.plain import listed, mid_sentence
from ..actions import (
    ActAction,
    ConflictAction,
    ContendAction,
    CrossAction,
    DropAction,
    FightAction,
    GoalAction,
    InvokeAction,
)
from .conflicts import ConflictView
from .option import OptionView

DROP = "Make the Drop, in secret"
_DARING = {"A safe goal": 0.6, "A fair goal": 0.85, "A bold goal": 1.05}
_PASSES = {"attack": "Let the momentum go", "answer": "Do nothing", "rolls": "Sit this attempt out"}


def in_a_conflict(situation: Situation, who: str, view: ConflictView) -> Iterator[OptionView]:
    conflict = conflict_of(situation, who)
    assert conflict is not None
    if view.asks == "drop":
        yield OptionView(kind="play", label="Attack", hint="in secret", action=DropAction(attack=True))
        yield OptionView(kind="play", label="Defend", hint="in secret", action=DropAction(attack=False))
    if view.asks == "goal":
        goals = {
            goal.successes: (label, goal)
            for label, n in _DARING.items()
            if (goal := solo.likely_goal(conflict, who, n))
        }
        for label, goal in goals.values():
            action = GoalAction(successes=goal.successes, skills=goal.skills, doubled=goal.doubled)
            hint = f"{goal.successes} successes, with {len(goal.skills)} skill{'s' * (len(goal.skills) > 1)}"
            yield OptionView(kind="check", label=label, hint=hint, action=action)
    for move in view.moves:
        hint = f"{move.dice + move.bonus}d{move.sides}, each {move.against} or more"
        yield OptionView(kind="play", label=move.name, hint=hint, description=move.description, action=move.action)
    if view.asks == "move":
        if view.form == "solo":
            yield OptionView(
                kind="check", label="Work out the interval", hint="with the whole pool", action=ActAction()
            )
        yield OptionView(kind="pass", label=pass_label(conflict, who), action=FightAction(do="end_turn"))
        yield from crossings(situation, who)
    if not situation.sheet(who).is_down:
        yield OptionView(kind="retreat", label="Concede", action=FightAction(do="surrender"))


def pass_label(conflict: Seen, who: str) -> str:
    now = conflict.now
    if now.form == "solo":
        return "End the interval"
    if now.form == "turns":
        return "Take it" if now.plays else "End the turn"
    has_spoken = who not in now.done and any(play.who == who and play.step == now.step for play in now.plays)
    return "That is all" if has_spoken else _PASSES.get(now.step, "Let it fall as it will")


def crossings(situation: Situation, who: str) -> Iterator[OptionView]:
    actors, own = situation.state.actors, conflict_of(situation, who)
    if own and (own.now.plays or own.team(rivals=own.is_rival(who)) == [who]):
        return
    for fight in (each for each in situation.state.conflicts if each.contest and who not in each.order):
        friends = [each for each in situation.fighters(fight) if actors[each].side == actors[who].side]
        if fight.contest and fight.contest.form in ("event", "turns") and friends:
            label = f"Join {mid_sentence(actors[friends[0]].name)}"
            yield OptionView(kind="move", label=label, hint=fight.contest.name, action=CrossAction(to=friends[0]))


def invocations(situation: Situation, who: str) -> Iterator[OptionView]:
    """In a conflict no roll stops to offer them."""
    sheet, rules = situation.sheet(who), situation.system.spirits
    if rules and conflict_of(situation, who) and not sheet.is_down and why_no_spirit(sheet) is None:
        for track in rules.tracks:
            label, hint = spirits.called(situation, who, track), f"+{sheet.read(track)} to every rank, and to the pool"
            yield OptionView(kind="ability", label=label, hint=hint, action=InvokeAction(spirit=track))


def openings(situation: Situation, who: str, foes: list[str]) -> Iterator[OptionView]:
    """The conflicts that they could start, or turn theirs into. Those with a foe are of the kind `attack`."""
    rules, sheet, own = situation.system.fights.pool, situation.sheet(who), conflict_of(situation, who)
    if rules is None or situation.system.fights.rhythm != "pool" or sheet.is_down or situation.state.story.defeat:
        return
    if own and (own.now.shifted or own.now.form not in OPPOSED or own.now.plays or who not in own.now.waiting):
        return
    free = [each for each in situation.heroes() if each != who and situation.fight_of(each) is None]
    foes = [each for each in foes if own or situation.fight_of(each) is None]
    is_written = situation.scene is not None and bool(situation.scene.conflicts)
    for arena in rules.arenas:
        against = bool(foes) and all(situation.sheet(foe).holds(arena.needs) for foe in foes)
        for form in ("turns", "duel") if against else ():
            if arena.hosts(form) and not (own and (form, arena.id) == (own.now.form, own.now.arena)):
                action = ContendAction(form=form, arena=arena.id)
                kind = "attack" if form == "turns" and not (own or is_written) else "contend"
                yield OptionView(kind=kind, label=conflict_label(situation, who, action), action=action)
        actions = [ContendAction(form="duel", arena=arena.id, foes=(each,)) for each in free if arena.hosts("duel")]
        for action in () if own else (*actions, *[ContendAction(form="solo", arena=arena.id)] * arena.hosts("solo")):
            yield OptionView(kind="contend", label=conflict_label(situation, who, action), action=action)


def conflict_label(situation: Situation, who: str, action: ConflictAction) -> str:
    """A Drop's never says which it is: the whole table reads it."""
    rules, own = situation.system.fights.pool, conflict_of(situation, who)

    def name(actor: str) -> str:
        return mid_sentence(situation.state.actors[actor].name) if actor in situation.state.actors else actor

    def kind(form: Form, arena: str | None) -> str:
        about = rules.arena.get(arena or "") if rules else None
        return (rules.name_of(form) if rules else "A conflict") + (f": {about.name.lower()}" if about else "")

    match action:
        case DropAction():
            return DROP
        case GoalAction():
            return f"Aim for {action.successes} successes"
        case CrossAction():
            return f"Join {name(action.to)}"
        case ContendAction():
            return kind(action.form, action.arena) + f", with {listed(list(map(name, action.foes)))}" * bool(
                action.foes
            )
        case ActAction():
            found = own.arena.action.get(action.action or "") if own else None
            found = found or situation.system.check.get(action.check or "")
            spot = own.arena.spot.get(action.spot or "") if own else None
            label = found.name if found else action.action or action.check or "Work out the interval"
            label += f" ({spot.name.lower()})" if spot else ""
            label += f" on {name(action.target)}" if action.target and action.target != who else ""
            return label + (f", {action.dice} {'die' if action.dice == 1 else 'dice'}" if action.dice else "")
