"""The commands of those who are in a conflict, and those that start, change or join one."""

from .. import commands
from ..abilities.access import grant_of
from ..abilities.resolve import check_of
from ..commands import Act, Attempt, Command, Contend, Cross, Proceed, Use
from ..contest import Play
from ..field import muster
from ..field.staging import arena_for, pooling, stage
from ..referee import Referee
from ..rules.conflicts import OPPOSED
from ..rulings import Refused, Told
from ..sheet.situation import Situation
from ..words.plain import listed, mid_sentence
from . import duel, event, pool, solo, tactics, turns
from .blows import title_of
from .conflict import Live, Seen
from .course import close
from .plays import check_ready, drawn_up, marks, open_plays, rank_of

_AN_ABILITY = "an ability"  # kept among the locked tools; no id has a space
_OWN = (commands.Act, commands.Drop, commands.SetGoal)


def due(situation: Situation) -> Proceed | None:
    """The next move that is code's."""
    waiting = (who for fight in situation.state.conflicts if fight.contest for who in fight.contest.waiting)
    who = next((who for who in waiting if situation.state.actors[who].is_run_by_code), None)
    return Proceed(actor=who) if who and not situation.state.pending else None


def takes(situation: Situation, command: Command) -> bool:
    """Whether it is for `run`, and not for the usual rules."""
    if isinstance(command, (*_OWN, Contend, Cross)):
        return True
    fight = situation.fight_of(command.actor if isinstance(command, Proceed) else getattr(command, "who", ""))
    if fight is None or fight.contest is None:
        return False
    if isinstance(command, Attempt):
        return not command.waived
    return command.do in ("proceed", "end_turn", "flee", "surrender", "call_off")


def run(referee: Referee, command: Command) -> None:
    if isinstance(command, Contend):
        _contend(referee, command)
        return
    if isinstance(command, Cross):
        _cross(referee, command)
        return
    conflict = Live(referee, command.actor if isinstance(command, Proceed) else getattr(command, "who", ""))
    match command:
        case Act():
            _act(conflict, command)
        case Attempt():
            check = Act(who=command.who, check=command.check, stat=command.stat, terms=command.terms)
            _act(conflict, check.but(by_hand=command.by_hand, traits=command.traits))
        case commands.Drop():
            duel.drop(conflict, command)
        case commands.SetGoal():
            solo.set_goal(conflict, command)
        case Proceed():
            _check_move(conflict, command.actor)
            run(referee, _idle(conflict, command.actor) if command.idle else tactics.next_move(conflict, command.actor))
        case commands.EndTurn():
            _pass(conflict, command.who)
        case commands.Flee():
            _flee(conflict, command)
        case commands.Surrender():
            referee.able(command.who)
            referee.open("fight", "Giving up", command.who, subject="surrender")
            referee.change_actor(command.who, out="yielded")
        case _:
            close(conflict, "escaped")


def _idle(conflict: Seen, who: str) -> Command:
    return commands.Drop(who=who, attack=False) if conflict.now.step == "drop" else commands.EndTurn(who=who)


def _check_move(conflict: Seen, who: str) -> None:
    if who not in conflict.now.waiting:
        check_ready(conflict, who)
        names = listed([conflict.name(each) for each in conflict.now.waiting])
        raise Refused("not_their_turn", f"the next move is for {names}")


def may_revise(conflict: Seen, who: str) -> bool:
    """Until all have spoken in a step, anyone can take back what they declared in it."""
    now = conflict.now
    return (
        who in now.done
        and who not in now.pressing
        and (now.form == "event" or (now.form == "duel" and duel.has_a_part(conflict, who)))
    )


def _reopen(conflict: Live, who: str) -> None:
    now = conflict.now
    if may_revise(conflict, who):
        kept = tuple(play for play in now.plays if play.who != who or play.step != now.step)
        conflict.change(plays=kept, done=tuple(each for each in now.done if each != who), waiting=(*now.waiting, who))
    _check_move(conflict, who)


def _pass(conflict: Live, who: str) -> None:
    _reopen(conflict, who)
    if conflict.now.step == "drop":
        raise Refused("drop_first", "the Drop comes first: attack or defend")
    conflict.mark_done(who)


def _act(conflict: Live, command: Act) -> None:
    who, form = command.who, conflict.now.form
    _reopen(conflict, who)
    if conflict.now.step == "drop":
        raise Refused("drop_first", "the Drop comes first: attack or defend")
    if command.action is None and command.check is None:
        _work_on(conflict, command)
        return
    if command.action is None and form in OPPOSED:
        _check_proactive(conflict, who, "a check")
    play = drawn_up(conflict, command)
    if form == "duel":
        duel.declare(conflict, play, more=command.more)
    else:
        {"event": event.declare, "turns": turns.declare, "solo": solo.declare}[form](conflict, play)
    _announce(conflict, play)


def _announce(conflict: Live, play: Play) -> None:
    """Only what a person has yet to answer. The rest is rolled at once, and speaks for itself."""
    referee, now = conflict.at, conflict.now
    if now.form == "solo" or (now.form == "turns" and play not in conflict.attacks()):
        return
    action = conflict.action_of(play)
    asked = event.awaited(conflict) if now.form == "event" else [play.target] if play.target != play.who else []
    is_heard = any(who and not referee.state.actors[who].is_run_by_code and conflict.is_able(who) for who in asked)
    if is_heard and (action is None or play in conflict.attacks()):
        targets = (referee.sheet(play.target).who,) if play.target else ()
        size = f"{play.dice} {'die' if play.dice == 1 else 'dice'}" if play.dice else None
        referee.open("action", title_of(conflict, play), play.who, subject="declared", targets=targets, size=size)


def _work_on(conflict: Live, command: Act) -> None:
    """The rest of an interval's pool, spent as code would."""
    if command.who not in conflict.now.goals:
        raise Refused("no_goal", "set a goal first" if conflict.now.form == "solo" else "name an action or a check")
    while work := tactics.next_work(conflict, command.who):
        solo.declare(conflict, work.but(by_hand=command.by_hand))
    conflict.mark_done(command.who)


def _check_proactive(conflict: Seen, who: str, what: str) -> None:
    if marks(conflict, who, "proactive") is None or conflict.now.step == "answer":
        raise Refused("wrong_stance", f"{what} has to wait until they are the one to act")


def _flee(conflict: Live, command: commands.Flee) -> None:
    """By an action that escapes, where there is one. Anyone can walk away from a task."""
    who, ways = command.who, [a.id for a in conflict.arena.actions if any(e.kind == "escape" for e in a.on_hit)]
    if ways and conflict.now.form in OPPOSED:
        usable = (play.action for play in open_plays(conflict, who) if play.action in ways)
        _act(conflict, Act(who=who, action=next(usable, ways[0]), by_hand=command.by_hand))
        return
    conflict.at.able(who)
    conflict.at.open("fight", "Walking away", who, subject="surrender")
    conflict.at.change_actor(who, out="fled")


def paid_for(referee: Referee, command: Use) -> Use:
    """An ability is a proactive action: a point for each die that it rolls, and at least one. A free one is not."""
    fight = referee.fight_of(command.who)
    ability = grant_of(referee.sheet(command.who), command).ability if fight and fight.contest else None
    if ability is None or ability.free or ability.trigger or command.waived:
        return command
    conflict, who = Live(referee, command.who), command.who
    if conflict.now.form == "event":
        return command
    _check_move(conflict, who)
    _check_proactive(conflict, who, ability.name)
    check_ready(conflict, who)
    locked = conflict.now.locked
    if _AN_ABILITY in locked.get(who, ()):
        raise Refused("action_taken", f"{conflict.name(who)} has already used an ability this round")
    conflict.change(locked={**locked, who: (*locked.get(who, ()), _AN_ABILITY)})
    check = check_of(referee.system, ability) if ability.use.mode in ("check", "attack") else None
    rank = (
        rank_of(conflict, Play(who=who, check=check.id, stat=ability.use.stat, traits=command.traits)) if check else 1
    )
    points = max(min(rank, conflict.free(who)), 1)
    referee.open("upkeep", ability.name, who)
    pool.pay(conflict, who, points)
    if conflict.now.form == "duel" and conflict.now.step == "attack":  # it is this beat's, and keeps the momentum
        conflict.change(pressing=(*conflict.now.pressing, who))
        conflict.mark_done(who)
    return command.but(disadvantage=command.disadvantage + max(rank - points, 0))


def _contend(referee: Referee, command: Contend) -> None:
    who, setup, rules = command.who, command.setup, pooling(referee.system)
    referee.able(who)
    if command.creatures:
        foes = muster.call_up(referee, command.creatures, command.peril)
        setup = setup.model_copy(update={"foes": (*setup.foes, *foes)})
    fight, about = referee.fight_of(who), f"{rules.name_of(setup.form).lower()}: {arena_for(rules, setup).name.lower()}"
    name, asked = referee.sheet(who).actor.name, list[str]()
    if fight is not None and not command.waived:
        conflict = Live(referee, who)
        _check_move(conflict, who)
        if conflict.now.shifted or conflict.now.form not in OPPOSED or setup.form not in OPPOSED or setup.foes:
            raise Refused("no_shift", "the players can turn a conflict with someone into another, once")
        if (setup.form, arena_for(rules, setup).id) == (conflict.now.form, conflict.now.arena):
            raise Refused("no_shift", "it is that already")
        if conflict.now.plays:
            raise Refused("no_shift", "what has been declared must be settled first")
        conflict.change(shifted=True)
        asked = conflict.standing()
    elif not command.waived:
        actors = referee.state.actors
        for foe in (each for each in setup.foes if referee.sheet(each).actor.side == "neutral"):
            raise Refused("unwilling", f"{actors[foe].name} has no quarrel with anyone, so there is no conflict")
        asked = [*setup.foes, *command.party]
    for other in (each for each in asked if each != who and referee.sheet(each).actor.is_hero):
        wish = f"{name} wants to make this {about}." if fight else f"{name} calls you out. {about.capitalize()}."
        answers = {"yes": "Agree", "no": "Carry on as it is"} if fight else {"no": "Decline", "yes": "Accept"}
        if referee.ask(other, "choice", wish, answers) == "no":
            referee.open("fight", "Declined", other, subject="declined")
            referee.note(Told(voice="note", text=f"{referee.sheet(other).actor.name} will not have it."))
            if fight is not None:
                Live(referee, who).change(shifted=False)
            return
    stage(referee, who, setup, command.party, command.name.strip())


def _cross(referee: Referee, command: Cross) -> None:
    """They come with the pool that they have, and take the side of whomever they join."""
    who, old, new = command.who, referee.fight_of(command.who), Live(referee, command.to)
    sheet, friend = referee.able(who), referee.sheet(command.to).actor
    if who in new.fight.order or new.now.form == "solo" or friend.side != sheet.actor.side:
        raise Refused("cannot_join", f"there is no joining {mid_sentence(friend.name)} in that")
    if old is not None:
        leaving = Live(referee, who)
        _check_move(leaving, who)
        if leaving.now.plays or leaving.team(rivals=leaving.is_rival(who)) == [who]:
            raise Refused("cannot_leave", f"{sheet.actor.name} cannot be spared from this one now")
        now = leaving.now
        held, sealed = (pair for pair in now.momentum if who not in pair), (s for s in now.sealed if s.who != who)
        rivals = tuple(each for each in now.rivals if each != who)
        leaving.change(momentum=tuple(held), sealed=tuple(sealed), rivals=rivals)
        referee.change_fight(leaving.fight, order=tuple(each for each in old.order if each != who))
    rivals = (*new.now.rivals, *[who] * new.is_rival(command.to))
    referee.change_fight(new.fight, order=(*new.fight.order, who), contest=new.now.but(rivals=rivals))
    referee.open("fight", f"Joining {mid_sentence(friend.name)}", who, subject="cross")
    referee.note(Told(voice="note", text=f"{sheet.actor.name} joins in."))
