"""What someone can declare at this point of a conflict, and with how many dice."""

from contextlib import suppress

from ..abilities.stakes import with_terms
from ..checks.roll import Cast, Trial, closed_to
from ..commands import Act
from ..contest import Play
from ..referee import check_able
from ..rules.conflicts import Manoeuvre, Stance
from ..rulings import Refused
from ..words.formulas import written
from ..words.plain import listed
from .conflict import Seen

_WRONG_STANCE = {
    "proactive": "is proactive, and this is the moment to answer an attack",
    "reactive": "is reactive, and there is no attack for it to answer",
    "neutral": "has no place at this point",
}


def holds_on(conflict: Seen, who: str) -> list[str]:
    """Those against whom they have the momentum."""
    standing = conflict.standing()
    return [other for holder, other in conflict.now.momentum if holder == who and other in standing]


def pressed_by(conflict: Seen, who: str) -> list[str]:
    """Those against whom they are the defender."""
    held, standing = conflict.now.momentum, conflict.standing()
    return [holder for holder, other in held if other == who and (who, holder) not in held and holder in standing]


def marks(conflict: Seen, who: str, stance: Stance) -> list[str] | None:
    """The foes at whom such an action can be aimed now. None if it cannot be taken at all."""
    now, enemies = conflict.now, conflict.at.enemies(who)
    own = [play for play in now.plays if play.who == who]
    attackers = list(dict.fromkeys(play.who for play in conflict.attacks() if play.target == who))
    if now.form == "event" or now.step == "drop":
        return None
    if now.form == "solo":
        return None if stance == "reactive" else enemies
    if now.form == "turns":
        return None if stance == ("proactive" if attackers else "reactive") else attackers or enemies
    if stance == "neutral":
        return enemies
    if now.step == "attack":
        return holds_on(conflict, who) if stance == "proactive" else None
    if now.step != "answer":
        return None
    # Against any one opponent, a late attack takes the place of a defence.
    other = conflict.declared("reactive" if stance == "proactive" else "proactive")
    settled = {play.target for play in own if play in other}
    found = [foe for foe in pressed_by(conflict, who) if foe not in settled]
    return [foe for foe in found if stance == "proactive" or foe in attackers] or None


def targets_of(conflict: Seen, who: str, action: Manoeuvre) -> list[str]:
    """The likeliest first. Raises `Refused` if this is not its moment."""
    at, foes = conflict.at, marks(conflict, who, action.stance)
    if conflict.now.form not in action.forms:
        raise Refused("not_now", f"{action.name} has no place in this kind of conflict")
    if foes is None:
        raise Refused("wrong_stance", f"{action.name} {_WRONG_STANCE[action.stance]}")
    if action.stance == "reactive":
        return foes
    if action.target == "self":
        return [who]
    others = [other for fight in at.state.conflicts if action.far and who not in fight.order for other in fight.order]
    side = at.state.actors[who].side == "party"
    afar = [each for each in others if at.sheet(each).is_standing]
    if action.target == "foe":
        return [*foes, *(each for each in afar if (at.state.actors[each].side == "party") != side)]
    friends = [each for each in conflict.team(rivals=conflict.is_rival(who)) if each != who]
    return [*friends, *(each for each in afar if (at.state.actors[each].side == "party") == side)]


def target_number(conflict: Seen, play: Play) -> int | None:
    now, action, spot = conflict.now, conflict.action_of(play), conflict.arena.spot.get(play.spot or "")
    goal = now.goals.get(play.who)
    harder = (action.harder if action else 0) + (spot.harder if spot else 0)
    if action is None and goal is not None and play.check in goal.doubled:
        harder += conflict.rules.doubling
    harder += conflict.rules.wear * now.worn.get(as_bought(conflict, play.who, play.check), 0)
    return None if now.difficulty is None else max(now.difficulty + harder, 1)


def as_bought(conflict: Seen, who: str, check: str) -> str:
    """The skill whose rank serves: one at another grain of their tree is only another name for that."""
    forest = conflict.at.system.forest
    if check not in forest.root:
        return check
    ranks = conflict.at.sheet(who).ranks(forest.root[check])
    grain, below = max(map(forest.depth, ranks), default=0), (each for each in ranks if check in forest.above[each])
    coarser = (each for each in (check, *forest.above[check]) if forest.depth(each) <= grain)
    return max(below, key=ranks.__getitem__, default=next(coarser))


def names_of(conflict: Seen, play: Play) -> dict[str, int]:
    """What a modifier can read of it, as `@using.WORD`."""
    action, words = conflict.action_of(play), [conflict.now.form]
    words += (action.id, action.stance, *action.tools) if action else ()
    if play.target in conflict.at.enemies(play.who) and play.target not in conflict.now.acted:
        words.append("initiative")
    return {f"using.{word}": 1 for word in words}


def trial_of(conflict: Seen, play: Play) -> Trial:
    conflict.at.leanings[play.who] = dict(play.traits)  # it may be rolled in a later command than said them
    target = None if play.target == play.who else play.target
    trial = Trial(
        play.who, conflict.at.system.check[play.check], play.stat, target_number(conflict, play),
        play.action or play.check, target, given=names_of(conflict, play), by_hand=play.by_hand, dice=play.dice,
    )  # fmt: skip
    return with_terms(conflict.at, trial, play.terms) if play.terms else trial


def rank_of(conflict: Seen, play: Play) -> int:
    """How many points it can take. With no rank but a bonus die, it still takes one."""
    cast = Cast(conflict.at, trial_of(conflict, play.but(dice=None)))
    has_dice = cast.method.method == "count" and cast.hand.dice and not closed_to(cast.sheet, cast.trial.check)
    return max(cast.odds.bonus, 1) if has_dice else 0


def promise(conflict: Seen, play: Play) -> float:
    """The successes that it brings on average."""
    hand = Cast(conflict.at, trial_of(conflict, play)).hand
    return hand.dice * max(hand.sides - hand.against + 1, 0) / max(hand.sides, 1)


def check_ready(conflict: Seen, who: str) -> None:
    sheet = conflict.at.sheet(who)
    check_able(sheet)
    if conflict.is_stunned(who):
        raise Refused("stunned", f"{sheet.actor.name} is stunned until the pool refreshes")
    if conflict.now.form != "event" and conflict.free(who) < 1:
        raise Refused(
            "cannot_pay", f"{sheet.actor.name} has no {conflict.at.system.track[conflict.rules.track].name} left"
        )


def drawn_up(conflict: Seen, command: Act) -> Play:
    """Raises `Refused` with the first reason why it cannot be declared. Unsaid, the dice are as many as can be."""
    who, system = command.who, conflict.at.system
    check_ready(conflict, who)
    play = Play(who=who, check=command.check or "", by_hand=command.by_hand, terms=command.terms, cleave=command.cleave)
    if command.action is not None:
        play = _aimed(conflict, command, play)
    elif play.check not in system.check:
        raise Refused("no_such_check", f"there is no check called “{play.check}”")
    check = system.check[play.check]
    if conflict.now.form == "solo" and play.action is None and check.id in conflict.now.locked.get(who, ()):
        raise Refused("tool_lock", f"{check.name} has had its roll in this interval")
    if command.stat is not None and command.stat not in (check.stats or system.stat):
        either = listed([system.stat[name].name for name in check.stats or system.stat], "or")
        raise Refused("wrong_stat", f"{check.name} is rolled with {either}")
    play = play.but(stat=command.stat, traits=command.traits, step=conflict.now.step)
    rank = rank_of(conflict, play)
    if rank < 1:
        raise Refused(
            "no_rank", closed_to(conflict.at.sheet(who), check) or f"{conflict.name(who)} has no dice in {check.name}"
        )
    if conflict.now.form == "event":
        return play
    free = conflict.free(who)
    dice = min(rank, free) if command.dice is None else command.dice
    if dice < 1:
        raise Refused("too_few_dice", "an action takes at least one die")
    if dice > rank:
        raise Refused("over_rank", f"{check.name} is at rank {rank}, so it takes no more dice than that")
    if dice > free:
        raise Refused(
            "cannot_pay", f"not enough {system.track[conflict.rules.track].name} ({dice} needed, {free} left)"
        )
    return play.but(dice=dice)


def _aimed(conflict: Seen, command: Act, play: Play) -> Play:
    who, arena, now = command.who, conflict.arena, conflict.now
    action = arena.action.get(command.action or "")
    if action is None:
        raise Refused("no_such_action", f"“{command.action}” is not something to do in {arena.name.lower()}")
    targets = targets_of(conflict, who, action)
    if not conflict.at.sheet(who).holds(action.needs):
        assert action.needs is not None
        raise Refused("needs_unmet", f"{action.name} needs: {written(conflict.at.world, action.needs)}")
    held = (tool for each in now.plays if each.who == who and (a := conflict.action_of(each)) for tool in a.tools)
    locked = {*now.locked.get(who, ()), *held} if now.form != "solo" else set[str]()
    for tool in (each for each in conflict.rules.tools if each.id in action.tools and each.id in locked):
        raise Refused("tool_lock", f"their {tool.name.lower()} is already taken up this round")
    target = who if action.target == "self" and action.stance != "reactive" else command.target
    if not targets or target not in (None, *targets):
        named = f"{conflict.name(target)} now" if target else "anyone here"
        raise Refused("wrong_target", f"{action.name} cannot be aimed at {named}")
    spots = [each.id for each in arena.spots if now.form == "duel" and action.harms]
    if command.spot is not None and command.spot not in spots:
        known = f"pick {listed(spots, 'or')}" if spots else "only a duel's attacks are"
        raise Refused("no_such_spot", f"{action.name} cannot be aimed at “{command.spot}”: {known}")
    late = now.step == "answer" and action.stance == "proactive"
    spot = command.spot or next(iter(spots), None)
    return play.but(action=action.id, check=action.check, target=target or targets[0], spot=spot, late=late)


def open_plays(conflict: Seen, who: str, *stances: Stance) -> list[Play]:
    """Each action that they could take now, at its likeliest target and with all the dice that it can have."""
    found: list[Play] = []
    for action in (each for each in conflict.arena.actions if not stances or each.stance in stances):
        with suppress(Refused):
            found.append(drawn_up(conflict, Act(who=who, action=action.id)))
    return found
