"""By initiative, a declaration is the hero's whole turn. So one that leaves their action unused is not yet done."""

from collections.abc import Sequence

from ...engine import Refusal, rule
from ...engine.field.actions import has_acted
from ...engine.sheet.situation import Situation
from ..actions import Action, Asking, Choice, FightAction, Read, commands_for
from ..storyteller.menu import label_of
from .game import Game
from .records import Said
from .rounds import FORESIGHT, turned_to

Actions = tuple[Action, ...]


def with_what_stands(game: Game, said: Said, read: Read) -> tuple[Said, Read]:
    """A button adds to what is declared, if the turn has room for both."""
    rows = (row for row in game.snapshot.declarations if row.hero == said.hero and row.status in ("ready", "asking"))
    earlier = next((Said.model_validate_json(row.said).actions for row in rows), ())
    who, new = said.hero, read.actions
    if said.typed or who is None or not earlier:
        return said, read
    if not (_is_unfinished(game, who, earlier) or _is_unfinished(game, who, new)):
        return said, read
    both = _in_best_order(game, who, tuple(each for each in earlier if each.do != "end_turn"), new)
    if _leaves_action(game, who, both) is None:
        return said, read
    line = " + ".join(label_of(game.moment(who), each) for each in both)
    return said.but(line=line), read.but(actions=both)


def ask_for_the_rest(game: Game, said: Said) -> Asking | None:
    """A typed line could have said more, and is taken at its word."""
    who, actions = said.hero, said.actions
    if said.typed or who is None or not _is_unfinished(game, who, actions):
        return None
    moment = game.moment(who)
    blows = [option for option in moment.scene.options if option.kind == "attack" and not option.blocked]
    return Asking(
        prompt=f"That leaves {moment.sheet.actor.name}'s action. What else, here or from the sheet?",
        likely=(
            *(Choice(label=each.label, actions=_in_best_order(game, who, actions, (each.action,))) for each in blows),
            Choice(label="Nothing more", actions=(*actions, FightAction(do="end_turn"))),
        ),
    )


def _is_unfinished(game: Game, who: str, actions: Sequence[Action]) -> bool:
    fight = game.situation.fight_of(who)
    if not (fight and fight.rhythm == "initiative" and actions and all(each.do == "use" for each in actions)):
        return False
    return bool(_leaves_action(game, who, actions))


def _in_best_order(game: Game, who: str, earlier: Actions, new: Actions) -> Actions:
    """What gives an action back must come after it."""
    swapped = (*new, *earlier)
    is_better = _leaves_action(game, who, swapped) and not _leaves_action(game, who, (*earlier, *new))
    return swapped if is_better else (*earlier, *new)


def _leaves_action(game: Game, who: str, actions: Sequence[Action]) -> bool | None:
    """None if one turn cannot hold them all."""
    state = turned_to(game.state, who).but(pending=())
    for _, command in commands_for(actions, who):
        ruled = rule(game.world, state, command, FORESIGHT)
        if isinstance(ruled, Refusal):
            return None
        state = ruled.state
        if state.pending or not any(fight.acting == who for fight in state.conflicts):
            return False
    return not has_acted(Situation(game.world, state), who)
