"""A check with stakes: failing costs something, and cannot simply be tried again."""

from collections.abc import Sequence
from dataclasses import replace

from ..abilities import augments
from ..abilities.augments import Added
from ..abilities.stakes import Stakes, faced, follow_through, roll_at_stake
from ..abilities.use import use
from ..checks.rivalry import vie
from ..checks.roll import Trial, difficulty, odds, roll, roll_of
from ..commands import Attempt, Rolled
from ..field.actions import spend_main_action, take_longer
from ..field.muster import provoke
from ..referee import Referee
from ..rules.base import PASSED
from ..rules.system import System
from ..rulings import Refused, Roll
from ..sheet.make_up import Given
from ..sheet.situation import Situation
from ..state import Failure
from ..words.plain import listed, span

MAX_FAILURES = 20


def trial_for(system: System, command: Attempt) -> Trial:
    check, stat = system.check.get(command.check), command.stat
    # A stat alone asks for the system's plain check with it.
    if check is None and command.check in system.stat:
        check, stat = next((c for c in system.checks if c.kind == "check"), None), command.check
    if check is None:
        raise Refused("no_such_check", f"there is no check called “{command.check}”")
    if stat is not None and stat not in system.stat:
        raise Refused("no_such_stat", f"there is no stat called “{stat}”")
    counts = roll_of(system, check).method == "count"
    if counts and stat is not None and check.stats and stat not in check.stats and not command.waived:
        either = listed([system.stat[name].name for name in check.stats], "or")
        raise Refused("wrong_stat", f"{check.name} is rolled with {either}")
    return Trial(
        who=command.who,
        check=check,
        stat=stat or check.stat or (None if counts else next(iter(check.stats), None)),
        against=difficulty(system, command.against, check),
        purpose=check.id,
        advantage=command.advantage,
        disadvantage=command.disadvantage,
        by_hand=command.by_hand,
        doublings=command.doublings,
    )


def declared(referee: Referee, trial: Trial, command: Rolled, time: str | None) -> tuple[Trial, list[Added]]:
    """With its augments, and the time that it takes."""
    sheet = referee.sheet(command.who)
    if (time := time or trial.check.time) and referee.fight_of(command.who) is None:
        referee.taking = referee.system.seconds(time)
    elif command.doublings:
        referee.taking = referee.system.clock.round_seconds
    take_longer(referee, command.who, command.doublings)
    added = augments.added_to(sheet, trial.check, command.augments)
    return augments.augmented_trial(sheet, trial, added), added


def attempt(referee: Referee, command: Attempt) -> None:
    system, who = referee.system, command.who
    trial = trial_for(system, command)
    if command.risk is not None and command.risk not in system.risk:
        raise Refused("no_such_risk", f"there is no risk called “{command.risk}”")
    if command.rivals:
        if command.augments or command.doublings or command.against is not None:
            raise Refused("no_contest", "a contest takes no difficulty, no augments and no more time")
        vie(referee, trial, command.rivals)
        return
    if command.target is not None:
        if command.target not in referee.present():
            raise Refused("not_here", f"{referee.sheet(command.target).actor.name} is not here")
        provoke(referee, who, [command.target] if trial.check.id in system.fights.rolls else [])
    trial, added = declared(referee, trial, command, None)
    foe = None if trial.check.kind == "save" else faced(referee, who)
    friend = _friend(referee, command) if trial.check.target == "ally" else None
    if friend or foe:
        trial = replace(trial, target=friend or (command.target if command.target in referee.enemies(who) else foe))
    if not (friend or foe or command.aim or command.risk):
        try_once(referee, trial, "", None, added)
        return
    stakes = Stakes(command.terms, hasty=command.hasty)
    made, given = try_once(referee, trial, "" if foe or command.waived else command.aim, stakes, added)
    follow_through(referee, trial, made, given, command.risk, risky=True)


def _friend(situation: Situation, command: Attempt) -> str:
    """The ally who is named, or the only one there is."""
    others = (situation.sheet(who) for who in situation.present() if who != command.who)
    friends = {
        sheet.actor.id: sheet.actor.name for sheet in others if sheet.actor.side == "party" and not sheet.is_down
    }
    if command.target is not None and command.target in friends:
        return command.target
    if len(friends) == 1 and command.target is None:
        return next(iter(friends))
    if not friends:
        raise Refused("no_ally", "that takes an ally, and none is here and standing")
    raise Refused("which_ally", f"say which ally: {listed(list(friends.values()), 'or')}")


def try_once(
    referee: Referee, trial: Trial, aim: str, stakes: Stakes | None, added: Sequence[Added] = ()
) -> tuple[Roll, Given]:
    """Rolls the check as a ruling of its own. With an `aim` it takes their action, and a failure stands."""
    if trial.check.kind != "save":
        referee.able(trial.who)
    if aim and trial.check.kind != "save":
        spend_main_action(referee, trial.who)
    standing = standing_failure(referee, trial, aim)
    if standing is not None:
        raise Refused("failure_stands", failure_stands(referee, standing))
    edge, targets = _edge(referee, trial), (referee.sheet(trial.target).who,) if trial.target else ()
    referee.open("check", trial.check.name, trial.who, subject=trial.check.id, targets=targets)
    augments.pay_for(referee, trial.who, added)
    shape = [*(each.name for each in added), *[f"time ×{2**trial.doublings}"] * bool(trial.doublings)]
    referee.amend(size=" · ".join(shape) or None)
    made, given = roll_at_stake(use, referee, trial, stakes) if stakes else (roll(referee, trial), trial.given)
    referee.amend(title=made.label, outcome=made.outcome, word=made.word, total=made.total)
    story = referee.state.story
    failures = [failure for failure in story.failures if not _is_same(referee, failure, trial, aim)]
    if aim and made.outcome not in PASSED:
        ends_at = referee.state.clock + referee.system.seconds(referee.system.checking.retry_after)
        failures.append(
            Failure(who=trial.who, check=trial.check.id, aim=aim, place=story.title, edge=edge, ends_at=ends_at)
        )
    referee.change_story(failures=tuple(failures[-MAX_FAILURES:]))
    return made, given


def standing_failure(situation: Situation, trial: Trial, aim: str) -> Failure | None:
    same = (failure for failure in situation.state.story.failures if _is_same(situation, failure, trial, aim))
    return next((failure for failure in same if _edge(situation, trial) <= failure.edge), None)


def failure_stands(situation: Situation, failure: Failure) -> str:
    wait = span(failure.ends_at - situation.state.clock)
    return f"that has been tried and failed: it takes another approach, better odds, or {wait} more"


def _is_same(situation: Situation, failure: Failure, trial: Trial, aim: str) -> bool:
    here = situation.state.story.title
    return (failure.who, failure.check, failure.aim, failure.place) == (trial.who, trial.check.id, aim, here)


def _edge(situation: Situation, trial: Trial) -> int:
    """Grows with anything that helps, so that a second try can be told from the same try again."""
    found = odds(situation, trial)
    dice = sum(mod.add.terms[0][0] for mod, _, _ in found.dice_bonuses if mod.add)
    # A trait was as true of them on the first try, whatever was said of it then.
    dice -= sum(each.value for each in found.traits)
    return found.bonus + dice + len(found.advantage) - len(found.disadvantage)
