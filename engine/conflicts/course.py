"""The course of a conflict: it opens, moves on by itself until it is someone's move, and closes."""

from ..apply import Cause, land
from ..fights import ending
from ..referee import Referee
from ..rules.adventure import SceneConflict
from ..rules.conflicts import OPPOSED
from ..rulings import Told
from ..story.cards import settle
from . import duel, event, pool, solo, turns
from .conflict import Live, Seen

FORMS = {"event": event, "turns": turns, "duel": duel, "solo": solo}
_RESULTS = {"won": "won", "lost": "lost", "escaped": "broken off"}


def advance(referee: Referee) -> None:
    while any(fight.contest and _step(Live(referee, fight.order[0])) for fight in referee.state.conflicts):
        settle(referee)
    settle(referee)


def _step(conflict: Live) -> bool:
    """Says whether anything happened."""
    form = FORMS[conflict.now.form]
    if conflict.now.step == "opening":
        _open(conflict)
        return True
    pool.review(conflict)
    if (result := _result(conflict)) is not None:
        close(conflict, result)
        return True
    waiting = tuple(form.awaited(conflict))
    if waiting != conflict.now.waiting:
        conflict.change(waiting=waiting)
    if not waiting:
        form.go_on(conflict)
    return not waiting


def _open(conflict: Live) -> None:
    referee, now = conflict.at, conflict.now
    if now.written is None and now.form in OPPOSED:  # however it began, what the scene stakes on these foes holds
        staked = (each for each in _scenes_own(conflict) if each.form in OPPOSED and _is_about(conflict, each))
        found = min(staked, key=lambda each: (each.arena or conflict.rules.arenas[0].id) != now.arena, default=None)
        conflict.change(written=found and found.id, name=now.name or (found.name if found else ""))
    rivals = tuple(referee.sheet(who).who for who in conflict.team(rivals=True))
    about = conflict.rules.name_of(now.form) + f": {conflict.arena.name.lower()}" * (now.form != "event")
    referee.open("fight", conflict.now.name or about, None, subject="conflict", targets=rivals)
    referee.amend(size=about if conflict.now.name else None)
    for who in conflict.standing():
        pool.fill(conflict, who)
    FORMS[now.form].begin(conflict)


def _scenes_own(conflict: Seen) -> tuple[SceneConflict, ...]:
    scene = conflict.at.scene
    return scene.conflicts if scene and scene.id == conflict.now.scene else ()


def _is_about(conflict: Seen, written: SceneConflict) -> bool:
    actors, scene = conflict.at.state.actors, conflict.at.scene
    hostile = (who for who in (scene.people if scene else ()) if who in actors and actors[who].side == "foe")
    return not set(written.foes or hostile).isdisjoint(conflict.now.rivals)


def _result(conflict: Seen) -> ending.Ending | None:
    now, state = conflict.now, conflict.at.state
    if now.scene != state.story.scene or conflict.fight.round > ending.MAX_ROUNDS:
        return "escaped"
    ours, theirs = conflict.team(rivals=False), conflict.team(rivals=True)
    if not ours:
        fled = any(state.actors[who].out == "fled" for who in conflict.fight.order if not conflict.is_rival(who))
        return "escaped" if fled or (now.form in OPPOSED and not theirs) else "lost"
    won = (not theirs or None) if now.form in OPPOSED else (event if now.form == "event" else solo).is_won(conflict)
    return None if won is None else "won" if won else "lost"


def close(conflict: Live, result: ending.Ending) -> None:
    referee, fight, now, arena = conflict.at, conflict.fight, conflict.now, conflict.arena
    written = next((each for each in _scenes_own(conflict) if each.id == now.written), None)
    stakes = written and {"won": written.won, "lost": written.lost, "escaped": None}[result]
    ours, actors = [who for who in fight.order if not conflict.is_rival(who)], referee.state.actors
    among_friends = any(actors[who].side == "party" for who in now.rivals)
    total = solo.quality_of(conflict, ours) if now.form == "solo" else now.progress
    title, news = f"{conflict.title}: {_RESULTS[result]}", solo.verdicts(conflict)
    if now.form == "event":
        news = [f"The count is {now.progress}, for a goal of {now.goal}."]
    elif among_friends and result != "escaped":
        winner = conflict.team(rivals=result == "lost")[:1]
        title = f"{conflict.title}: won by {conflict.name(winner[0])}" if winner else title
    is_a_fight = now.form in OPPOSED and arena.deadly and not among_friends
    is_everyone = set(referee.heroes()) <= set(ours)
    for who in (each for each in now.rivals if actors[each].side != "party" and not is_a_fight):
        if actors[who].out == "yielded":  # they have given way, and are none the worse
            referee.change_actor(who, out=None, side="neutral" if result == "won" else actors[who].side)
    told = [Told(voice="note", text=text[:1].upper() + text[1:]) for text in news]
    ending.end(referee, fight, result, title, told, is_defeat=is_a_fight and is_everyone and not stakes)
    for who in (each for each in fight.order if referee.fight_of(each) is None):
        track, sheet = conflict.rules.track, referee.sheet(who)
        referee.change_actor(who, tracks={**sheet.actor.tracks, track: sheet.maximum(track) or 0})
    if stakes is not None and written is not None:
        referee.open("story" if stakes.text else "upkeep", written.name, ours[0], subject="stakes")
        if stakes.text:
            referee.note(Told(voice="story", text=stakes.text))
        own = [effect for effect in stakes.effects if effect.kind in ("track", "condition", "cure")]
        for who, effects in (*((each, own) for each in ours[1:] if actors[each].is_hero), (ours[0], stakes.effects)):
            land(referee, effects, Cause(who, written.name, f"conflict {written.id}", {"total": total}))
