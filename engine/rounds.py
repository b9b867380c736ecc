"""Playing declarations out, with the creatures' turns between them. A hero alone is a party of one."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from .abilities.access import Grant, grant_of
from .abilities.targets import side_aimed_at
from .commands import TYPICAL, Answer, Attempt, Command, Convene, EndTurn, Engage, Intent, Rolled, Use
from .conflicts import moves
from .dice import Dice, SecretDice
from .field import actions, ground, muster
from .fights import initiative
from .rule import Ruled, rule
from .rules.world import World
from .rulings import Refusal, Refused, Ruling
from .sheet.situation import Situation
from .state import Declaration, Deed, Fight, State

_BAD_ANSWERS = ("nothing_asked", "no_such_answer", "wrong_dice")
_FORESIGHT = SecretDice(b"foresight")


def declare(state: State, declarations: Sequence[Declaration]) -> State:
    """Each takes the place of any that its hero still has waiting."""
    again = {declaration.who for declaration in declarations if declaration.whole_turn}
    under_way = {who for fight in state.conflicts if not fight.gathering for who in fight.order}
    by_phases = {who for fight in state.conflicts if fight.rhythm == "phases" for who in fight.order}
    declarations = [each.but(is_early=each.whole_turn and each.who in under_way & by_phases) for each in declarations]
    return state.but(declared=(*declarations, *(old for old in state.declared if old.who not in again)))


def play_on(world: World, state: State, dice: Dice, answer: Answer | None = None) -> Ruled:
    """Plays what is declared and every turn that is code's, until a player is up or is asked something."""
    play = _Play(world, state, dice)
    refusal = play.run(Deed(command=answer, title="Answer"), answer.who) if answer else None
    if refusal is not None and refusal.code not in _BAD_ANSWERS:
        play.state = play.state.but(pending=())  # what waited can no longer be done, whatever the answer
    while not play.state.pending and play.step():
        pass
    return Ruled(play.state, tuple(play.rulings), tuple(play.refused))


class _Play:
    def __init__(self, world: World, state: State, dice: Dice) -> None:
        self.world, self.state, self.dice = world, state, dice
        self.rulings: list[Ruling] = []
        self.refused: list[Command] = []

    def step(self) -> bool:
        situation = Situation(self.world, self.state)
        if self.convene(situation):
            return True
        # In a pool's conflict, a creature answers one deed before the next is tried.
        move = moves.due(situation)
        declaration = next((each for each in self.state.declared if not move and _is_due(situation, each)), None)
        if declaration is not None:
            if not self.engage(situation, declaration):
                self.carry_out(situation, declaration)
            return True
        turn = move or initiative.due(situation) or _helpless(situation)
        if turn is None:
            return False
        # A fault in one creature's rules costs it the turn, and does not stall the fight.
        deed = Deed(command=turn, title="A turn in the fight")
        return self.run(deed) is None or (turn.do == "proceed" and not self.run(deed.but(command=turn.but(idle=True))))

    def convene(self, situation: Situation) -> bool:
        """By phases, a round begins once someone has a deed for it. Each such declaration then waits for its turn."""
        for fight in (fight for fight in self.state.conflicts if fight.gathering):
            ready = [
                each
                for each in self.state.declared
                if each.who in fight.order and self.takes_the_round(situation, each)
            ]
            if ready and not _awaits_a_hero(situation, fight, ready):
                intents = {each.who: _intent(situation, each) for each in ready}
                declared = (each.but(whole_turn=True) if each in ready else each for each in self.state.declared)
                self.state = self.state.but(declared=tuple(declared))
                return (
                    self.run(Deed(command=Convene(fighter=fight.order[0], intents=intents), title="The round")) is None
                )
        return False

    def engage(self, situation: Situation, declaration: Declaration) -> bool:
        """By phases, a blow that starts a fight is an intent for its first round, for which the rest declare too."""
        who, command = declaration.who, declaration.deeds[0].command if declaration.deeds else None
        if situation.system.fights.rhythm != "phases" or not isinstance(command, Use):
            return False
        if not muster.provokes(situation, who, command.targets):
            return False
        if isinstance(rule(self.world, self.state, command, _FORESIGHT), Refusal):
            return False
        if grant_of(situation.sheet(who), command, side_aimed_at(situation, command)).ability.aim not in (
            "one",
            "area",
        ):
            return False
        self.run(Deed(command=Engage(), title="A fight"))
        fight = Situation(self.world, self.state).fight_of(who)
        if fight is not None:
            waiting = (
                e.but(whole_turn=True, is_early=True) if e.who in fight.order else e for e in self.state.declared
            )
            self.state = self.state.but(declared=tuple(waiting))
        return fight is not None

    def takes_the_round(self, situation: Situation, declaration: Declaration) -> bool:
        """A move does not, and nor does what would be refused, so that a player alone can try something else."""
        if declaration.whole_turn or not declaration.deeds:
            return declaration.whole_turn
        command = declaration.deeds[0].command
        if command.do in ("end_turn", "flee", "surrender"):
            return True
        ruled = rule(self.world, self.state, command, _FORESIGHT) if isinstance(command, Rolled) else None
        if not isinstance(ruled, Ruled):
            return False
        after = Situation(self.world, ruled.state)
        return (
            bool(ruled.state.pending)
            or after.fight_of(declaration.who) is None
            or actions.has_acted(after, declaration.who)
        )

    def carry_out(self, situation: Situation, declaration: Declaration) -> None:
        """Its next deed, or with none left, the end of the turn."""
        who, rest = declaration.who, declaration.but(deeds=declaration.deeds[1:])
        declared = (rest if each is declaration else each for each in self.state.declared)
        self.state = self.state.but(declared=tuple(e for e in declared if e is not rest or declaration.deeds))
        if who not in self.state.actors:
            return
        if not declaration.deeds:
            fight = situation.fight_of(who)
            if fight and fight.acting == who and (declaration.whole_turn or actions.has_acted(situation, who)):
                self.run(Deed(command=EndTurn(who=who), title="End of turn"), who)
            return
        deed = declaration.deeds[0]
        if deed.command.do == "end_turn":
            self.state = self.state.but(declared=tuple(each for each in self.state.declared if each is not rest))
        try:
            deed = deed.but(command=at_those_left(situation, deed.command))
            deed = deed.but(command=_within_reach(situation, deed.command)) if declaration.whole_turn else deed
        except Refused as refused:
            self.note_refusal(deed, who, refused.refusal)
            return
        if self.run(deed, who) is not None:
            self.refused.append(deed.command)

    def run(self, deed: Deed, who: str | None = None) -> Refusal | None:
        result = rule(self.world, self.state, deed.command, self.dice)
        if isinstance(result, Refusal):
            self.note_refusal(deed, who, result)
            return result
        fighting = {each for fight in self.state.conflicts for each in fight.order}
        self.state = result.state
        self.rulings += result.rulings
        self.stand_down(fighting.difference(*(fight.order for fight in self.state.conflicts)))
        return None

    def stand_down(self, released: Collection[str]) -> None:
        """What was meant for a fight goes unpaid once it is over. A heal or a boon still happens."""
        if not released:
            return
        situation, declared = Situation(self.world, self.state), list[Declaration]()
        for each in self.state.declared:
            moot = [deed for deed in each.deeds if each.who in released and _needs_a_fight(situation, deed.command)]
            for deed in moot:
                if isinstance(deed.command, Use | Attempt):
                    self.note_refusal(deed, each.who, Refusal(code="target_gone", sentence="the fight is already over"))
            declared.append(each.but(deeds=tuple(deed for deed in each.deeds if deed not in moot)))
        self.state = self.state.but(declared=tuple(declared))

    def note_refusal(self, deed: Deed, who: str | None, refusal: Refusal) -> None:
        actor = Situation(self.world, self.state).sheet(who).who if who in self.state.actors and who else None
        self.rulings.append(
            Ruling(kind="refusal", title=deed.title, who=actor, subject=deed.command.do, refusal=refusal)
        )


def _awaits_a_hero(situation: Situation, fight: Fight, ready: Sequence[Declaration]) -> bool:
    """What one of a party declared during the round before must not begin this one without the others."""
    sheets = (situation.sheet(who) for who in situation.fighters(fight))
    able = {sheet.actor.id for sheet in sheets if sheet.actor.is_hero and sheet.stopped_by is None}
    return all(each.is_early for each in ready) and not able <= {each.who for each in ready}


def _intent(situation: Situation, declaration: Declaration) -> Intent:
    """As involved as the most involved of its deeds."""
    stated, targets = list[int](), list[str]()
    for command in (deed.command for deed in declaration.deeds if isinstance(deed.command, Use)):
        assert isinstance(command, Use)
        with suppress(Refused):
            ability = grant_of(situation.sheet(command.who), command).ability
            stated.append(situation.system.fights.complexity if ability.complexity is None else ability.complexity)
            targets += command.targets or situation.enemies(command.who)[: ability.aim in ("one", "area")]
    return Intent(complexity=max(stated, default=None), targets=tuple(targets))


def _is_due(situation: Situation, declaration: Declaration) -> bool:
    """One for a whole turn waits for that turn. Any other is tried at once, and refused if it is out of turn."""
    fight = situation.fight_of(declaration.who)
    if not declaration.whole_turn or fight is None or (fight.acting in (None, declaration.who) and not fight.gathering):
        return True
    return declaration.who not in situation.fighters(fight)


def _helpless(situation: Situation) -> EndTurn | None:
    """A turn passes by itself for someone who can do nothing with it, so long as another player has one coming."""
    for fight in situation.state.conflicts:
        played = [who for who in situation.fighters(fight) if not situation.state.actors[who].is_run_by_code]
        able = [who for who in played if situation.sheet(who).stopped_by is None]
        if fight.acting is not None and fight.acting in played and able and fight.acting not in able:
            return EndTurn(who=fight.acting)
    return None


def _needs_a_fight(situation: Situation, command: Command) -> bool:
    if isinstance(command, Attempt):
        return _is_at_the_fallen(situation, command)
    if not isinstance(command, Use):
        return command.do in ("move", "flee", "surrender", "end_turn", "act", "drop", "goal")
    try:
        grant = grant_of(situation.sheet(command.who), command, side_aimed_at(situation, command))
    except Refused:
        return False  # it is refused in its own words when its moment comes
    return grant.ability.aim in ("one", "area") and not command.waived


def _is_at_the_fallen(situation: Situation, command: Attempt) -> bool:
    if command.target is None or command.waived or command.check not in situation.system.fights.rolls:
        return False
    foe = situation.state.actors.get(command.target)
    return foe is None or (foe.side == "foe" and not situation.sheet(foe.id).is_standing)


def _within_reach(situation: Situation, command: Command) -> Command:
    """A free blow that was declared at a distance goes to a foe who has since closed in, and bars the way."""
    if not isinstance(command, Use) or len(command.targets) != 1 or command.waived:
        return command
    near, (target,) = ground.engaged_with(situation, command.who), command.targets
    if not near or target not in situation.enemies(command.who):
        return command
    grant = grant_of(situation.sheet(command.who), command)
    is_too_far = (
        grant.ability.range is not None and ground.distance(situation, command.who, target) > grant.ability.range
    )
    return command.but(targets=(near[0],)) if is_too_far and _is_free(grant) else command


def _is_free(grant: Grant) -> bool:
    return not (grant.ability.cost or grant.ability.uses or grant.consumes)


def at_those_left(situation: Situation, command: Command) -> Command:
    """A blow at a foe who has since fallen finds another if it is free, and is otherwise never paid for."""
    if isinstance(command, Attempt) and _is_at_the_fallen(situation, command) and situation.enemies(command.who):
        return command.but(target=None)
    if not isinstance(command, Use) or not command.targets or command.waived:
        return command
    actors = situation.state.actors
    up = tuple(
        who
        for who in command.targets
        if who == TYPICAL or (who in actors and (actors[who].side != "foe" or situation.sheet(who).is_standing))
    )
    if up:
        return command.but(targets=up)
    grant = grant_of(situation.sheet(command.who), command)
    if _is_free(grant) and situation.enemies(command.who):
        return command.but(targets=())
    first = actors.get(command.targets[0])
    raise Refused("target_gone", f"{first.name} is already out of the fight" if first else "its target is not here")
