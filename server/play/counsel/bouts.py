"""A whole fight, played through declarations as the server plays it, with code speaking for the heroes."""

from collections.abc import Iterator

from ....engine import Declaration, Deed, Dice, Ruled, Ruling, State, World, declare, play_on
from ....engine.commands import Answer, Command, EndTurn, Proceed
from ....engine.sheet.situation import Situation
from ....engine.state import Fight, Question
from ...actions import commands_for
from ...views.options import foes_of, usual_attack

MAX_STEPS = 600  # a fight by consequences has no rounds to run out of


class Bout:
    """Where there are turns, heroes are played as creatures are. Elsewhere each in turn makes their best roll."""

    def __init__(self, world: World, state: State, dice: Dice) -> None:
        self.world, self.state, self.dice = world, state, dice
        self.rulings: list[Ruling] = []
        self.rounds = self.steps = 0

    @property
    def situation(self) -> Situation:
        return Situation(self.world, self.state)

    def keep(self, result: Ruled) -> None:
        self.state = result.state
        self.rulings += result.rulings

    def play(self, *declarations: Declaration) -> None:
        self.keep(play_on(self.world, declare(self.state, declarations), self.dice))
        while self.state.pending:
            asked = self.state.pending[0]
            self.keep(play_on(self.world, self.state, self.dice, Answer(who=asked.who, option=self.answer(asked))))

    def answer(self, asked: Question) -> str:
        return "yes" if "yes" in asked.options else asked.default

    def fight(self) -> str | None:
        """To the end, which it returns; None if it is still going when `goes_on` says to stop."""
        self.play()
        while self.state.conflicts and self.goes_on():
            fight = self.state.conflicts[0]
            self.rounds, self.steps = max(self.rounds, fight.round), self.steps + 1
            self.step(fight)
        ends = (each.subject for each in reversed(self.rulings) if each.subject in ("won", "lost", "escaped"))
        return None if self.state.conflicts else next(ends, None)

    def goes_on(self) -> bool:
        return self.steps < MAX_STEPS

    def step(self, fight: Fight) -> None:
        """Until the turn has passed, or where there are no turns, one hero's move."""
        situation = self.situation
        heroes = [who for who in situation.fighters(fight) if self.state.actors[who].is_hero]
        able = [who for who in heroes if not situation.sheet(who).is_down] or heroes
        who = fight.acting or able[self.steps % len(able)]
        for command in (*self.ideas(who), EndTurn(who=who)):
            self.play(declared(who, command))
            if not fight.acting or [(now.acting, now.round) for now in self.state.conflicts] != [(who, fight.round)]:
                return

    def ideas(self, who: str) -> Iterator[Command]:
        situation = self.situation
        if situation.system.fights.rhythm == "initiative":
            yield Proceed(actor=who)
        elif attack := usual_attack(situation, who, next(iter(foes_of(situation, who)), None)):
            yield from (command for _, command in commands_for([attack[0]], who))


def declared(who: str, command: Command, *, whole_turn: bool = False) -> Declaration:
    return Declaration(who=who, deeds=(Deed(command=command, title=command.do),), whole_turn=whole_turn)
