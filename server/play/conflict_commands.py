"""The slash commands of a pool's conflicts, and keeping a Drop out of what the table reads."""

import re
from collections.abc import Callable

from ...engine.conflicts.conflict import conflict_of
from ...engine.conflicts.duel import undecided
from ..actions import ActAction, ConflictAction, ContendAction, CrossAction, GoalAction, Read
from ..storyteller.aiming import people_named, words
from ..storyteller.contending import filled_in, own_conflict, read_drop
from ..storyteller.moment import Moment
from .errors import PlayError

Pick = Callable[[str, dict[str, str], str], tuple[str, str]]
COMMANDS = ("/act", "/drop", "/goal", "/duel", "/conflict", "/join")


def sealed(moment: Moment, line: str) -> Read | None:
    """While their Drop is open, a typed line is that or nothing. It is never stored, shown, or sent to a model."""
    conflict = conflict_of(moment.situation, moment.hero)
    return _drop(moment, line) if conflict and undecided(conflict, moment.hero) else None


def _drop(moment: Moment, line: str) -> Read:
    if (read := read_drop(moment, line)) is None:
        raise _invalid("For the Drop, say “attack” or “defend”. Nobody else sees which.")
    return read


def read_conflict_command(moment: Moment, name: str, rest: str, pick: Pick) -> Read:
    if moment.situation.system.fights.rhythm != "pool":
        raise _invalid(f"This world has no conflicts that {name} is for.")
    return _drop(moment, rest) if name == "/drop" else Read(actions=(_action(moment, name, rest, pick),))


def _action(moment: Moment, name: str, rest: str, pick: Pick) -> ConflictAction:
    rules, named = moment.situation.system.fights.pool, people_named(moment, rest)
    assert rules is not None
    whom = (*named.sure, *named.either)
    if name == "/act":
        return _act(moment, rest, pick)
    if name == "/goal":
        count, _, skills = rest.partition(" ")
        if not re.fullmatch(r"[0-9]{1,3}", count) or not 1 <= int(count) <= 200:
            raise _invalid("Give the successes and then the skills, as in /goal 12 bake, season twice.")
        checks = {each.id: each.name for each in moment.situation.system.checks}
        picked = [pick(each, checks, "skill") for each in re.split(r",| and ", skills)[:60] if each.strip()]
        doubled = tuple(skill for skill, tail in picked if tail == "twice")
        return GoalAction(successes=int(count), skills=tuple(skill for skill, _ in picked), doubled=doubled)
    if name == "/join":
        if not whom:
            raise _invalid("Say whose conflict to join.")
        return CrossAction(to=whom[0])
    said = set(words(rest))
    arena = next((each.id for each in rules.arenas if said & {each.id, *words(each.name)}), None)
    form = "duel" if name == "/duel" or "duel" in said else "solo" if "solo" in said else "turns"
    own = own_conflict(moment)
    if rest and not (whom or arena or said & {"duel", "solo", "turns"}):
        raise _invalid(f"Nobody here is called “{rest[:60]}”, and a conflict cannot be about that.")
    return ContendAction(form=form, arena=arena or (own and own.arena), foes=() if own else whom[:20])


def _act(moment: Moment, text: str, pick: Pick) -> ActAction:
    view, system = own_conflict(moment), moment.situation.system
    if view is None or system.fights.pool is None:
        raise _invalid("There is no conflict to act in.")
    if not text and view.form == "solo":
        return ActAction()
    actions = {each.id: each.name for each in system.fights.pool.arena[view.arena].actions}
    checks = {each.id: each.name for each in system.checks} if view.form in ("event", "solo") else {}
    key, tail = pick(text, checks | actions, "action")
    count = re.match(r"[0-9]{1,3}\b(?! ?d)", tail)
    move = next((each for each in view.moves if key == (each.action.action or each.action.check)), None)
    bare = ActAction(action=key) if key in actions else ActAction(check=key)
    action = filled_in(moment, move, tail) if move else bare
    return action.but(dice=int(count[0]) if count else action.dice, more=tail.endswith("more"))


def _invalid(message: str) -> PlayError:
    return PlayError("invalid", "bad_command", message)
