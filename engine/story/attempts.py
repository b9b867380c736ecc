"""A check with stakes: failing costs something, and cannot simply be tried again."""

from ..apply import Cause, land
from ..checks.roll import Trial, difficulty, odds, roll
from ..commands import Attempt
from ..field.actions import spend_main_action
from ..referee import Referee
from ..rules.base import PASSED
from ..rules.system import System
from ..rulings import Refused, Told
from ..sheet.situation import Situation
from ..state import Failure
from ..words.plain import span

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
    return Trial(
        who=command.who,
        check=check,
        stat=stat or check.stat,
        against=difficulty(system, command.against),
        purpose=check.id,
        advantage=command.advantage,
        disadvantage=command.disadvantage,
        by_hand=command.by_hand,
    )


def attempt(referee: Referee, command: Attempt) -> None:
    system = referee.system
    trial = trial_for(system, command)
    risk_id = command.risk or trial.check.risk or next(iter(system.risk), None)
    if risk_id is not None and risk_id not in system.risk:
        raise Refused("no_such_risk", f"there is no risk called “{risk_id}”")
    if try_once(referee, trial, command.aim) or risk_id is None or not (command.aim or command.risk):
        return
    risk = system.risk[risk_id]
    referee.note(Told(voice="show", text=risk.text))
    land(referee, risk.effects, Cause(command.who, risk.name, f"risk {risk.id}"))


def try_once(referee: Referee, trial: Trial, aim: str) -> bool:
    """Rolls the check as a ruling of its own, and says whether it passed."""
    if trial.check.kind != "save":
        referee.able(trial.who)
    if aim and trial.check.kind != "save":
        spend_main_action(referee, trial.who)
    standing = standing_failure(referee, trial, aim)
    if standing is not None:
        raise Refused("failure_stands", failure_stands(referee, standing))
    edge = _edge(referee, trial)
    referee.open("check", trial.check.name, trial.who, subject=trial.check.id)
    made = roll(referee, trial)
    referee.amend(title=made.label, outcome=made.outcome, word=made.word, total=made.total)
    story = referee.state.story
    failures = [failure for failure in story.failures if not _is_same(referee, failure, trial, aim)]
    if aim and made.outcome not in PASSED:
        ends_at = referee.state.clock + referee.system.seconds(referee.system.checking.retry_after)
        failures.append(
            Failure(who=trial.who, check=trial.check.id, aim=aim, place=story.title, edge=edge, ends_at=ends_at)
        )
    referee.change_story(failures=tuple(failures[-MAX_FAILURES:]))
    return made.outcome in PASSED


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
    return found.bonus + dice + len(found.advantage) - len(found.disadvantage)
