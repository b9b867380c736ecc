"""Checks on conflicts that are paid for from a pool."""

from ..checks.roll import roll_of
from ..rules.adventure import Scene
from ..rules.conflicts import Arena, Pooling
from .findings import Findings, Place
from .parts import check_effects

_ON_A_HIT = frozenset({"margin", "total", "target"})


def check_pool(found: Findings, place: Place) -> None:
    system, rules = found.world.system, found.world.system.fights.pool
    if rules is None:
        if system.fights.rhythm == "pool":
            found.add(place, "say which track is the pool, and what conflicts can be about")
        return
    found.one_of((*place, "track"), rules.track, system.track, "track")
    if rules.track in system.track and system.track[rules.track].max is None:
        found.add((*place, "track"), "a pool needs a maximum to refresh to")
    found.one_of((*place, "stunned"), rules.stunned, found.world.condition, "condition")
    found.one_of((*place, "soak"), rules.soak, system.number, "value")
    for key in ("minion", "first", "patience"):
        found.formula((*place, key), getattr(rules, key))
    for key in ("arenas", "tools", "sizes"):
        found.distinct((*place, key), getattr(rules, key))
    if not any(arena.hosts("turns") for arena in rules.arenas):
        found.add((*place, "arenas"), "a fight needs an arena with an action that harms in team turns")
    for index, arena in enumerate(rules.arenas):
        _check_arena(found, (*place, "arenas", index), rules, arena)


def _check_arena(found: Findings, place: Place, rules: Pooling, arena: Arena) -> None:
    found.formula((*place, "needs"), arena.needs)
    check_effects(found, (*place, "harm"), arena.harm, _ON_A_HIT)
    for key in ("skills", "initiative"):
        for check in getattr(arena, key):
            _check_counted(found, (*place, key), check)
    found.distinct((*place, "spots"), arena.spots)
    for index, spot in enumerate(arena.spots):
        check_effects(found, (*place, "spots", index, "effects"), spot.effects, _ON_A_HIT)
    found.distinct((*place, "actions"), arena.actions)
    for index, action in enumerate(arena.actions):
        at = (*place, "actions", index)
        _check_counted(found, (*at, "check"), action.check)
        found.all_of((*at, "tools"), action.tools, [tool.id for tool in rules.tools], "tool")
        found.formula((*at, "needs"), action.needs)
        check_effects(found, (*at, "onHit"), action.on_hit, _ON_A_HIT)
        if action.harms and (action.stance, action.target) != ("proactive", "foe"):
            found.add((*at, "harms"), "only a proactive action at a foe can harm")
        if action.steals and action.stance != "reactive":
            found.add((*at, "steals"), "only a reactive action can steal the momentum")
        if action.quickens and action.stance != "neutral":
            found.add((*at, "quickens"), "only a neutral action can quicken an attack")


def _check_counted(found: Findings, place: Place, check: str) -> None:
    system = found.world.system
    found.one_of(place, check, system.check, "check")
    known = system.check.get(check)
    if known and (known.roll is None or known.roll in system.roll) and roll_of(system, known).method != "count":
        found.add(place, f"{known.name} does not count successes, so a pool's dice cannot be spent on it")


def check_scene_conflicts(found: Findings, place: Place, scene: Scene) -> None:
    system, rules = found.world.system, found.world.system.fights.pool
    found.distinct(place, scene.conflicts)
    for index, conflict in enumerate(scene.conflicts):
        at = (*place, index)
        if rules is None or system.fights.rhythm != "pool":
            found.add(at, "this system's fights do not run on a pool")
            continue
        hosts = [arena.id for arena in rules.arenas if arena.hosts(conflict.form)]
        found.one_of((*at, "arena"), conflict.arena, hosts, "arena for such a conflict called")
        if not hosts:
            found.add((*at, "form"), "no arena can host such a conflict")
        found.all_of((*at, "foes"), conflict.foes, scene.people, "person in this scene called")
        found.one_of((*at, "difficulty"), conflict.difficulty, system.difficulty, "difficulty")
        for check in conflict.skills:
            _check_counted(found, (*at, "skills"), check)
        for key, result in (("won", conflict.won), ("lost", conflict.lost)):
            check_effects(found, (*at, key, "effects"), result.effects if result else (), {"total"})
