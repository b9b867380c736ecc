"""A duel: a secret Drop says who has the momentum in each pair, and each beat is declared in steps."""

from ..commands import Drop
from ..contest import Play, Seal, Step
from ..rulings import Refused
from . import blows, pool
from .conflict import Live, Seen
from .plays import holds_on, open_plays, pressed_by

_NEXT: dict[Step, Step] = {"attack": "answer", "answer": "attack_more", "attack_more": "answer_more"}


def begin(conflict: Live) -> None:
    conflict.change(step="drop")


def _pairs(conflict: Seen) -> list[tuple[str, str]]:
    return [(one, other) for one in conflict.team(rivals=False) for other in conflict.team(rivals=True)]


def undecided(conflict: Seen, who: str) -> list[str]:
    """Their opponents with whom neither has the momentum, and both could take it."""
    held, able = conflict.now.momentum, conflict.is_able
    others = (other for other in conflict.at.enemies(who) if (who, other) not in held and (other, who) not in held)
    return [other for other in others if able(other)] if conflict.now.step == "drop" and able(who) else []


def unsealed(conflict: Seen, who: str) -> list[str]:
    down = {seal.against for seal in conflict.now.sealed if seal.who == who}
    return [other for other in undecided(conflict, who) if other not in down]


def _crosses(conflict: Seen, who: str) -> bool:
    aims = {(play.who, play.target) for play in conflict.attacks()}
    return any(attacker == who and (target, who) in aims for attacker, target in aims)


def has_a_part(conflict: Seen, who: str) -> bool:
    """In the step under way. The last two are only stopped for where attacks cross, and so speed matters."""
    step = conflict.now.step
    if step == "drop":
        return bool(undecided(conflict, who))
    if step in ("attack", "answer"):
        return conflict.is_able(who) and bool((holds_on if step == "attack" else pressed_by)(conflict, who))
    return bool(holds_on(conflict, who)) == (step == "attack_more") and _crosses(conflict, who)


def awaited(conflict: Seen) -> list[str]:
    now, standing = conflict.now, conflict.standing()
    if now.step == "drop":
        return [who for who in standing if unsealed(conflict, who)]
    found = [who for who in standing if who not in now.done and has_a_part(conflict, who) and conflict.free(who) > 0]
    return [who for who in found if now.step in ("attack", "answer") or _can_quicken(conflict, who)]


def _can_quicken(conflict: Seen, who: str) -> bool:
    def quickens(play: Play) -> bool:
        return (action := conflict.action_of(play)) is not None and action.quickens

    has = any(quickens(play) for play in conflict.now.plays if play.who == who)
    return not has and any(map(quickens, open_plays(conflict, who, "neutral")))


def drop(conflict: Live, command: Drop) -> None:
    """They can change it until the last die is down. No ruling says which it is."""
    who, referee = command.who, conflict.at
    open_to_them = undecided(conflict, who)
    if not open_to_them or command.against not in (None, *open_to_them):
        raise Refused("no_drop", "there is no such Drop to make now")
    against = [command.against] if command.against else unsealed(conflict, who) or open_to_them
    kept = (seal for seal in conflict.now.sealed if seal.who != who or seal.against not in against)
    conflict.change(sealed=(*kept, *(Seal(who=who, against=other, attack=command.attack) for other in against)))
    if not referee.state.actors[who].is_run_by_code and any(
        not referee.state.actors[each].is_run_by_code for each in awaited(conflict)
    ):
        referee.open("fight", "A die is down, and hidden", who, subject="declared")


def declare(conflict: Live, play: Play, *, more: bool) -> None:
    """One action is all that they declare, unless they say that there is `more`, or others face them too."""
    conflict.change(plays=(*conflict.now.plays, play))
    who, action = play.who, conflict.action_of(play)
    faced = (holds_on if conflict.now.step == "attack" else pressed_by)(conflict, who)
    seen_to = {each.target for each in conflict.now.plays if each.who == who}
    is_main = conflict.now.step in ("attack", "answer")
    is_aside, is_all = action is not None and action.stance == "neutral", len(faced) < 2 or seen_to.issuperset(faced)
    if not more and (not is_main or (is_all and not is_aside)):
        conflict.mark_done(who)


def go_on(conflict: Live) -> None:
    step = conflict.now.step
    if step == "drop":
        _reveal(conflict)
    elif step in _NEXT:
        conflict.change(step=_NEXT[step], done=())
    else:
        _end_beat(conflict)


def _reveal(conflict: Live) -> None:
    """Someone who can do nothing leaves the momentum to their opponent."""
    now, able = conflict.now, conflict.is_able
    chosen = {(seal.who, seal.against): seal.attack for seal in now.sealed}
    held, again, news = list(now.momentum), False, list[str]()
    for one, other in (pair for pair in _pairs(conflict) if pair not in held and pair[::-1] not in held):
        dropped = able(one) and able(other)
        takers = [pair for pair in ((one, other), (other, one)) if (chosen[pair] if dropped else able(pair[0]))]
        held += takers
        again = again or (dropped and not takers)
        if len(takers) == 1:
            news.append(f"{conflict.name(takers[0][0])} attacks, and {conflict.name(takers[0][1])} defends.")
        elif dropped:
            both = "attack at once" if takers else "hold back, and drop again"
            news.append(f"{conflict.name(one)} and {conflict.name(other)} both {both}.")
    if news:
        conflict.at.open("fight", "The Drop" if chosen else "Momentum", None, subject="drop")
    for text in news:
        conflict.say(text)
    conflict.change(momentum=tuple(held), sealed=(), step="drop" if again else "attack", done=())


def _end_beat(conflict: Live) -> None:
    referee, before = conflict.at, conflict.now.momentum
    proactive = [*conflict.declared("proactive"), *(play for play in conflict.now.plays if play.action is None)]
    aims = {(play.who, play.target) for play in conflict.attacks()}
    # A proactive action that is aimed at no opponent still keeps up the pressure on all of them.
    busy = {play.who for play in proactive if (play.who, play.target) not in aims} | {*conflict.now.pressing}
    after = blows.resolve(conflict)
    pool.review(conflict)
    held: list[tuple[str, str]] = []
    for who, other in (each for pair in _pairs(conflict) for each in (pair, pair[::-1])):
        pressing = (who, other) in aims or (who in busy and (who, other) in before)
        crossed = (other, who) in aims and (who, other) in after.hurt
        if (who, other) in after.stolen or (pressing and not crossed and (other, who) not in after.stolen):
            held.append((who, other))
    news = [
        f"{conflict.name(who)} {'steals' if (who, other) in after.stolen else 'takes'} the momentum."
        for who, other in held
        if (who, other) not in before
    ]
    news += (
        f"{conflict.name(who)} loses the momentum."
        for who, other in before
        if (who, other) not in held and (other, who) not in after.stolen and {who, other} <= {*conflict.standing()}
    )
    if news:
        referee.open("fight", "Momentum", None, subject="drop")
    for text in dict.fromkeys(news):
        conflict.say(text)
    beat = conflict.now.beat % conflict.rules.beats + 1
    conflict.change(momentum=tuple(held), step="drop", done=(), locked={}, pressing=(), beat=beat)
    if beat == 1 and _pairs(conflict):
        conflict.next_round()
        pool.refresh(conflict, f"Exchange {conflict.fight.round}")
