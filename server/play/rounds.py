"""Party rounds: who has yet to declare, and what the engine is handed once they all have."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...engine import Declaration, Deed, Refusal, SecretDice, State, World, rule
from ...engine.abilities.access import grants
from ...engine.commands import Command, Proceed, Rolled
from ...engine.growth.allowance import NEEDS_HOST
from ...engine.growth.ledger import OVER_BUDGET
from ...engine.rules.adventure import Exit
from ..actions import Action, ChooseAction, FightAction, UseAction, commands_for
from ..store import DeclarationRow
from ..storyteller.menu import label_of, subject_of
from ..views.options import foes_of, usual_attack
from ..views.sheet import why_not
from ..views.terms import ability_of
from .game import Game, choices_of
from .records import Said

FORESIGHT = SecretDice(b"foresee")  # not the table's dice, so nothing can be learned of the real roll
WAIVABLE = ("use", "check", "rest")


@dataclass(frozen=True)
class Round:
    is_on: bool  # otherwise each line is played as soon as the table is free
    ready: Sequence[DeclarationRow]
    waiting: Sequence[str]  # heroes
    gm_is_up: bool  # for a creature that they run
    has_begun: bool
    up: Sequence[str] = ()  # heroes and creatures run by hand, whom a pool's conflict waits for

    @property
    def is_due(self) -> bool:
        return self.has_begun and not self.waiting and not self.gm_is_up


def round_of(game: Game) -> Round:
    state = game.state
    ready = [row for row in game.snapshot.declarations if row.status == "ready" and row.hero in game.heroes]
    if game.situation.is_contested:  # the engine keeps the order, and each line is played as it comes
        return Round(False, ready, [], False, bool(ready), up_in_a_conflict(state))
    is_on = game.is_group and bool(state.conflicts or (game.options.rounds and not state.story.defeat))
    declared = {row.hero for row in ready} | {each.who for each in state.declared}
    waiting = [
        hero for hero in game.players if can_act(game, hero) and not game.is_absent(hero) and hero not in declared
    ]
    gm_is_up = game.gm is not None and hand_run_turn(state) is not None
    return Round(is_on, ready, waiting if is_on else [], gm_is_up, bool(declared))


def overrulable(game: Game) -> list[DeclarationRow]:
    """The round's declarations that the rules have refused, and that a GM could let stand."""
    return [
        row
        for row in game.snapshot.declarations
        if row.status == "refused" and round_of(game).is_on
        for said in [Said.model_validate_json(row.said)]
        if said.in_fight == bool(game.state.conflicts) and any(action.do in WAIVABLE for action in said.actions[:1])
    ]


def is_at_ease(game: Game) -> bool:
    """Whether the story can go on with no hero doing anything."""
    return not (game.state.conflicts or game.state.pending or game.state.story.defeat)


def is_a_gift(command: Command) -> bool:
    return command.do in ("gift", "befall") or (command.do == "learn" and command.source == "story")


def awaits_the_host(game: Game) -> bool:
    """Whether in the last turn the storyteller gave more, or a hero bought more, than may be without their word."""
    last = game.turns[-1]
    refusals = (ruling.refusal for ruling in game.rulings(last)) if last.refused and last.status == "done" else ()
    return any(refusal and refusal.code in (NEEDS_HOST, OVER_BUDGET) for refusal in refusals)


def up_in_a_conflict(state: State) -> list[str]:
    waiting = (who for fight in state.conflicts if fight.contest for who in fight.contest.waiting)
    return [who for who in waiting if not state.actors[who].is_run_by_code]


def is_left_to_code(game: Game, who: str) -> bool:
    """In a pool's conflict, code plays for whoever is away, so long as anyone is there to see it."""
    if who not in game.heroes:
        return game.gm is None
    return game.is_absent(who) and not all(map(game.is_absent, game.heroes))


def in_their_place(game: Game, who: str) -> Declaration:
    """One move in a pool's conflict, by their standing orders."""
    seat = game.players.get(who)
    move = Proceed(actor=who, idle=seat is not None and choices_of(seat).orders == "hold")
    return Declaration(who=who, deeds=(Deed(command=move, title="A move in the conflict"),))


def hand_run_turn(state: State) -> str | None:
    acting = (*(fight.acting for fight in state.conflicts), *up_in_a_conflict(state))
    return next((who for who in acting if who and state.actors[who].hand_run), None)


def by_the_rules(who: str) -> Declaration:
    """Has code play one turn of a creature that is run by hand."""
    return Declaration(who=who, deeds=(Deed(command=Proceed(actor=who), title="A turn in the fight"),))


def can_act(game: Game, hero: str) -> bool:
    sheet = game.situation.sheet(hero)
    return sheet.stopped_by is None and not sheet.actor.out and not sheet.is_gone


def line_up(game: Game, declared: Sequence[Said]) -> list[Said]:
    """With standing orders for those in a fight who said nothing. Help comes first; leaving comes last, and once."""
    situation, scene = game.situation, game.situation.scene
    spoken = {said.hero for said in declared} | {each.who for each in game.state.declared}
    silent = [
        who
        for fight in game.state.conflicts
        for who in situation.fighters(fight)
        if who in game.heroes and who not in spoken and fight.contest is None
    ]
    # One who is helpless gets no orders, so that if a friend revives them the round stops for their own word.
    all_helpless = not any(can_act(game, hero) for hero in game.heroes)
    ordered = [_by_orders(game, who) for who in silent if can_act(game, who) or all_helpless or game.is_absent(who)]

    def is_for_all(action: Action) -> bool:
        leaves = isinstance(action, ChooseAction) and scene and isinstance(scene.option.get(action.option), Exit)
        return bool(leaves) or action.do in ("rest", "wait")

    def is_help(action: Action) -> bool:
        check = situation.system.check.get(action.check or "") if action.do == "check" else None
        return check is not None and check.target == "ally"

    lined_up: list[Said] = []
    for said in sorted(declared, key=lambda s: (any(map(is_for_all, s.actions)), not any(map(is_help, s.actions)))):
        done = [action for earlier in lined_up for action in earlier.actions if is_for_all(action)]
        lined_up.append(said.but(actions=tuple(action for action in said.actions if action not in done)))
    return [*lined_up, *ordered]


def declaration(game: Game, said: Said, *, whole_turn: bool) -> Declaration:
    who = said.hero
    assert who is not None
    moment, seat = game.moment(who), game.players.get(who)
    by_hand = said.by == "player" and seat is not None and choices_of(seat).by_hand
    deeds: list[Deed] = []
    for action, command in commands_for(said.actions, who):
        if isinstance(command, Rolled):
            command = command.but(by_hand=by_hand, hasty=said.by == "orders")
        if said.waived and command.do in WAIVABLE:
            command = command.but(waived=True)
        if not (whole_turn and command.do == "end_turn"):
            deeds.append(
                Deed(command=_aimed(game, command) if whole_turn else command, title=subject_of(moment, action))
            )
    return Declaration(who=who, deeds=tuple(deeds), whole_turn=whole_turn)


def foresee(game: Game, said: Said) -> Refusal | None:
    """The refusal that a declaration would meet if its turn came now, so that the round is not lost on it."""
    first, who = next(iter(declaration(game, said, whole_turn=True).deeds), None), said.hero or ""
    return first and refusal_of(game.world, turned_to(game.state, who), first.command)


def turned_to(state: State, who: str) -> State:
    """As if their turn had come."""
    fights = tuple(
        fight.but(turn=fight.order.index(who), **({} if fight.gathering else {"taken": {}, "moved": {}}))
        if who in fight.order and fight.acting != who
        else fight
        for fight in state.conflicts
    )
    return state.but(conflicts=fights)


def refusal_of(world: World, state: State, command: Command) -> Refusal | None:
    result = rule(world, state.but(pending=()), command, FORESIGHT)
    return result if isinstance(result, Refusal) else None


def _aimed(game: Game, command: Command) -> Command:
    """Names the foe now, so that a blow is not spent on thin air if the fight is over when its turn comes."""
    if command.do != "use" or command.targets:
        return command
    sheet, foes = game.situation.sheet(command.who), foes_of(game.situation, command.who)
    grant = grants(sheet).get(command.ability or "")
    woven = ability_of(sheet, UseAction(ability=command.ability, words=command.words)) if command.words else None
    aim = woven.aim if woven else grant.ability.aim if grant else "self"
    return command.but(targets=tuple(foes if aim == "area" else foes[:1])) if aim in ("one", "area") else command


def _by_orders(game: Game, who: str) -> Said:
    situation, seat, fight = game.situation, game.players.get(who), game.situation.fight_of(who)
    sheet, foes = situation.sheet(who), foes_of(situation, who)
    # Where a hero's own roll brings the harm, one who is away holds back unless they have said otherwise.
    orders = (choices_of(seat).orders if seat else None) or ("attack" if fight and fight.acting else "hold")
    grant, attack = grants(sheet).get(orders), usual_attack(situation, who, foes[0]) if foes else None
    action: Action = FightAction(do="end_turn")
    if can_act(game, who) and orders != "hold":
        action = (
            UseAction(ability=orders) if grant and why_not(sheet, grant) is None else attack[0] if attack else action
        )
    line = "Hold back" if action.do == "end_turn" else label_of(game.moment(who), action)
    return Said(seat=None, hero=who, name=sheet.actor.name, line=line, by="orders", actions=(action,))
