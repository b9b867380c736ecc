"""A pool's conflict under another version of its world."""

from collections.abc import Callable

from ..contest import Contest, Play
from ..rulings import Refused
from .ids import Ids, rekeyed

_POOL = ("system", "fights", "pool")


def carry_contest(ids: Ids, now: Contest, cast: Callable[[str], str | None], adventure: str | None) -> Contest:
    """It follows renames. What is gone from under it makes the new version wait."""
    rules = ids.new.system.fights.pool

    def kept(found: str | None, what: str) -> str:
        if found is None:
            raise Refused("in_fight", f"the conflict under way needs {what}, so this must wait until it is over")
        return found

    def people(those: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(filter(None, map(cast, those)))

    def person(who: str) -> str:
        return kept(cast(who), "someone who would leave")

    def check(name: str) -> str:
        return kept(ids.check(name), f"the skill “{name}”")

    arena = kept(ids.among(rules.arena if rules else (), *_POOL, "arenas", now.arena), f"the arena “{now.arena}”")
    assert rules is not None
    actions, spots, at = rules.arena[arena].action, rules.arena[arena].spot, (*_POOL, "arenas", now.arena)

    def play(old: Play) -> Play:
        action = old.action and kept(ids.among(actions, *at, "actions", old.action), f"the action “{old.action}”")
        return old.but(
            who=person(old.who),
            target=old.target and person(old.target),
            action=action,
            check=actions[action].check if action else check(old.check),
            spot=old.spot and ids.among(spots, *at, "spots", old.spot),
            stat=old.stat and ids.number(old.stat),
            terms={},
            traits=rekeyed(old.traits, ids.ability),
        )

    scene = ("adventures", adventure or "", "scenes", now.scene or "")
    goals = {
        who: goal.but(earned=rekeyed(goal.earned, check), doubled=tuple(map(check, goal.doubled)))
        for who, goal in now.goals.items()
    }
    kind = ("system", "checks") if now.form == "solo" else (*_POOL, "tools")
    locked = {who: tuple(ids.spelled(*kind, each) for each in used) for who, used in now.locked.items()}
    return now.but(
        arena=arena,
        scene=now.scene and ids.spelled(*scene),
        written=now.written and ids.spelled(*scene, "conflicts", now.written),
        skills=tuple(map(check, now.skills)),
        worn=rekeyed(now.worn, ids.check),
        plays=tuple(map(play, now.plays)),
        goals=rekeyed(goals, cast),
        locked=rekeyed(locked, cast),
        waiting=tuple(map(person, now.waiting)),
        momentum=tuple((person(holder), person(other)) for holder, other in now.momentum),
        sealed=tuple(seal.but(who=person(seal.who), against=person(seal.against)) for seal in now.sealed),
        **{key: people(getattr(now, key)) for key in ("rivals", "done", "acted", "spent_out", "beaten", "pressing")},
    )
