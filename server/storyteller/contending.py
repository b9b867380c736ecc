"""Reading a line in a pool's conflict: its dice, target and spot, and the Drop, which no judge may see."""

import re
from collections.abc import Iterable, Iterator

from ...engine.conflicts import solo
from ...engine.conflicts.conflict import conflict_of
from ...engine.words.plain import slug
from ..actions import ActAction, DropAction, FightAction, GoalAction, Read
from ..views.conflicts import ConflictView, MoveView
from .aiming import people_named, words
from .moment import Moment

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_DICE = re.compile(rf"\b(\d{{1,3}}|{'|'.join(_NUMBERS)}|a single) ?(?:dice|die|points?|ap|d\d*)\b|\bwith (\d{{1,3}})$")
_ATTACKS = re.compile(r"\b(?:attack\w*|red|strike|charge|press|lunge|rush|swing|stab|hit|offen[cs]\w+|go for|argue)\b")
_DEFENDS = re.compile(r"\b(?:defen\w+|white|wait|guard|hold|parry|block|dodge|hang back|circle|brace|listen)\b")
_DOUBTS = re.compile(r"\b(?:not|dont|wont|never|no|if|unless)\b")
_YIELDS = re.compile(r"(?:i )?(?:yield|surrender|give up|concede)")
_PASSES = re.compile(r"(?:i |ill )?(?:wait|pass|take it|do nothing|end (?:my |the )?turn)")
_GOAL = re.compile(r"(?:^|\b(?:for|of|is) )([1-9][0-9]?)$|\b([1-9][0-9]?) success")
_VAGUE = frozenset(
    {"get", "make", "take", "turn", "try", "keep", "run", "pay", "start", "draw", "back", "hold", "pick"}
)
_OPENING = r"(?:i |ill |i will |i try to |i use )?"


def own_conflict(moment: Moment) -> ConflictView | None:
    fight = moment.situation.fight_of(moment.hero)
    return moment.scene.conflicts[0] if fight and fight.contest else None


def read_drop(moment: Moment, line: str) -> Read | None:
    """None unless it plainly says one or the other, or gives up."""
    said, view = " ".join(words(line)), own_conflict(moment)
    if _YIELDS.fullmatch(said):
        return Read(actions=(FightAction(do="surrender"),))
    attacks, defends = bool(_ATTACKS.search(said)), bool(_DEFENDS.search(said))
    if attacks == defends or _DOUBTS.search(said):
        return None
    named = [who for who in people_named(moment, line).sure if view and who in view.opponents]
    return Read(actions=(DropAction(attack=attacks, against=named[0] if len(named) == 1 else None),))


def dice_named(line: str) -> int | None:
    if (count := _DICE.search(" ".join(words(line)))) is None:
        return None
    word = count[1] or count[2]
    return int(word) if word.isdecimal() else _NUMBERS.index(word) + 1 if word in _NUMBERS else 1


def filled_in(moment: Moment, move: MoveView, line: str) -> ActAction:
    """With what the line says of it. The numbers are read by code, and the rules refuse too many dice."""
    said, view, action = words(line), own_conflict(moment), move.action.but(dice=None)
    if move.action.dice:
        action = action.but(dice=dice_named(line))
    named = people_named(moment, line)
    target = next((who for who in (*named.sure, *named.either) if who in move.targets), action.target)
    spots = view.spots if view and action.spot else dict[str, str]()
    names = {spot: {spot, *words(re.sub(r"\W*\d+$", "", name))[-1:]} for spot, name in spots.items()}
    spot = next(
        (spot for spot in spots if any(word.removesuffix("s") in names[spot] or word in names[spot] for word in said)),
        action.spot,
    )
    return action.but(target=target, spot=spot)


def moves_meant(moment: Moment, line: str) -> Iterator[tuple[str, MoveView, tuple[str, ...], ActAction]]:
    """Each that is open to them: its key, its phrasings, and the action that this line would make of it."""
    view, system = own_conflict(moment), moment.situation.system
    arena = system.fights.pool.arena[view.arena] if view and system.fights.pool else None
    for move in view.moves if view and arena else ():
        assert arena is not None
        if move.action.action:
            found = arena.action[move.action.action]
            when = (*found.when, found.description or found.name)
        else:
            when = (system.check[move.action.check or ""].when or move.name,)
        yield f"act_{slug(move.action.action or move.action.check or '')}", move, when, filled_in(moment, move, line)


def read_move(moment: Moment, line: str) -> Read | None:
    """A line that opens with an action's name needs no judge: “I parry with 3 dice”. The rules refuse a closed one."""
    conflict, said = conflict_of(moment.situation, moment.hero), " ".join(words(line))
    if conflict is None or line.rstrip().endswith("?"):
        return None
    if _PASSES.fullmatch(said):
        return Read(actions=(FightAction(do="end_turn"),))
    if conflict.now.form == "solo" and moment.hero not in conflict.now.goals and (count := _GOAL.search(said)):
        successes = int(count[1] or count[2])
        # Where they have too few skills for it, the rules say how many it takes.
        goal = solo.likely_goal(conflict, moment.hero, successes=successes) or solo.likely_goal(conflict, moment.hero)
        return goal and Read(actions=(GoalAction(successes=successes, skills=goal.skills, doubled=goal.doubled),))
    named = {each.name: ActAction(action=each.id) for each in conflict.arena.actions if conflict.now.form in each.forms}
    named |= {move.name.removesuffix(" late"): action for _, move, _, action in moves_meant(moment, line)}
    meant = (action for name, action in named.items() if re.match(rf"{_OPENING}{' '.join(words(name))}\b", said))
    return next((Read(actions=(action,)) for action in meant), None)


def read_by_verb(moment: Moment, line: str) -> Read | None:
    """For the built-in judge: a line that opens with the verb of just one open action's phrasings."""
    return _by_verb(line, ((when, action) for _, _, when, action in moves_meant(moment, line)))


def read_closed_move(moment: Moment, line: str) -> Read | None:
    """The same among all of the arena's actions, so that the rules can say why one is closed."""
    conflict = conflict_of(moment.situation, moment.hero)
    actions = (each for each in conflict.arena.actions if conflict.now.form in each.forms) if conflict else ()
    return _by_verb(line, ((each.when, ActAction(action=each.id)) for each in actions))


def _by_verb(line: str, phrased: Iterable[tuple[tuple[str, ...], ActAction]]) -> Read | None:
    said = words(line)
    if len(said) < 2 or said[0] != "i" or said[1] in _VAGUE or line.rstrip().endswith("?"):
        return None
    meant = [action for when, action in phrased if any(words(each)[:2] == said[:2] for each in when)]
    return Read(actions=(meant[0],)) if len(meant) == 1 else None
