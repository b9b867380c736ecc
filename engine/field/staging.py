"""Setting up a conflict that is paid for from a pool. Its first dice are rolled as the command ends."""

from collections.abc import Sequence

from ..checks.roll import difficulty
from ..contest import Contest
from ..effects import conditions
from ..referee import Referee
from ..rules.conflicts import OPPOSED, Arena, Pooling, Setup
from ..rules.system import System
from ..rulings import Refused
from ..sheet.situation import Situation
from ..state import Fight
from ..words.plain import listed, mid_sentence


def pooling(system: System) -> Pooling:
    if system.fights.rhythm != "pool" or system.fights.pool is None:
        raise Refused("no_conflicts", "this world has no conflicts of that kind")
    return system.fights.pool


def arena_for(rules: Pooling, setup: Setup) -> Arena:
    fitting = [each for each in rules.arenas if each.hosts(setup.form)]
    found = next((each for each in fitting if setup.arena in (None, each.id)), None)
    if found is None:
        known = listed([each.id for each in fitting], "or") or "none"
        raise Refused("no_such_arena", f"{rules.name_of(setup.form)} cannot be about “{setup.arena}”: pick {known}")
    return found


def contest_for(situation: Situation, setup: Setup, rivals: Sequence[str], name: str, written: str | None) -> Contest:
    system, rules = situation.system, pooling(situation.system)
    for skill in setup.skills:
        if skill not in system.check:
            raise Refused("no_such_check", f"there is no check called “{skill}”")
    return Contest(
        form=setup.form,
        arena=arena_for(rules, setup).id,
        name=name,
        scene=situation.state.story.scene,
        written=written,
        rivals=tuple(rivals),
        difficulty=rules.against or difficulty(system, setup.difficulty),
        goal=setup.goal or 1,
        rolls=setup.rolls or (rules.intervals if setup.form == "solo" else 1),
        skills=setup.skills,
    )


def stage_written(referee: Referee, who: str, conflict: str) -> None:
    """One of the scene's own."""
    written = next((each for each in (referee.scene.conflicts if referee.scene else ()) if each.id == conflict), None)
    if written is None:
        raise Refused("no_such_conflict", f"this scene has no conflict “{conflict}”")
    if any(fight.contest and fight.contest.written == conflict for fight in referee.state.conflicts):
        raise Refused("in_fight", f"{written.name} is already under way")
    stage(referee, who, written, name=written.name, written=written.id)


def stage(
    referee: Referee, who: str, setup: Setup, party: Sequence[str] = (), name: str = "", written: str | None = None
) -> None:
    """A duel or a solo goal is for `who` alone, and the others for all who are free. One that they are in changes."""
    old, actors = referee.fight_of(who), referee.state.actors
    was = old.contest if old else None
    staying = referee.fighters(old) if old else []
    free = [each for each in referee.present() if each in staying or referee.fight_of(each) is None]
    free = [each for each in free if not referee.sheet(each).is_down and not actors[each].typical]
    for each in (who, *party, *setup.foes):
        if each not in free:
            other = referee.sheet(each).actor
            why = "in another conflict" if referee.fight_of(each) else "not here, or not able"
            raise Refused("not_here", f"{other.name} is {why}")
    theirs = referee.enemies(who) if old else [each for each in free if actors[each].side == "foe"]
    foes = list(dict.fromkeys(setup.foes or (theirs if setup.form in OPPOSED else ()))) * (setup.form != "event")
    if not party and old and setup.form != "solo":
        party = [each for each in staying if each not in theirs]
    elif not party and setup.form in ("event", "turns"):
        party = [each for each in free if actors[each].side == "party"]
    party = [each for each in dict.fromkeys((who, *party)) if each not in foes]
    if who in foes or (setup.form in OPPOSED and not foes):
        raise Refused("too_few", "there is nobody here to oppose")
    contest = contest_for(referee, setup, foes, name or (was.name if was else ""), written or (was and was.written))
    arena = pooling(referee.system).arena[contest.arena]
    for foe in map(referee.sheet, foes):
        if not foe.holds(arena.needs):
            raise Refused("wrong_arena", f"{arena.name.lower()} is no way to deal with {mid_sentence(foe.actor.name)}")
    if old is not None:
        _leave_behind(referee, old, sloughs=was is None or was.arena != contest.arena)
    # Whoever was put out of the old one stays out.
    fallen = [each for each in (old.order if old else ()) if each not in staying]
    rivals = (*contest.rivals, *(each for each in fallen if was and each in was.rivals))
    contest = contest.but(rivals=rivals, shifted=was is not None and was.shifted)
    fight = Fight(order=(*party, *foes, *fallen), rhythm="pool", contest=contest)
    referee.change(conflicts=(*referee.state.conflicts, fight))
    referee.change_story(defeat=None)


def _leave_behind(referee: Referee, fight: Fight, *, sloughs: bool) -> None:
    referee.change(conflicts=tuple(other for other in referee.state.conflicts if other.order != fight.order))
    referee.open("upkeep", "The conflict changes", None)
    for who in fight.order if sloughs else ():
        conditions.end(referee, who, lambda held: "fight_end" in held.until)
