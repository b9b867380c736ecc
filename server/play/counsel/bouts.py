"""A whole fight, played through declarations as the server plays it, with code speaking for the heroes."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from ....engine import Declaration, Deed, Dice, Ruled, Ruling, State, World, declare, play_on
from ....engine.abilities.access import Grant, grants
from ....engine.commands import Answer, Command, EndTurn, Proceed, Use
from ....engine.field.ground import distance
from ....engine.formula import FormulaError
from ....engine.odds import UseOdds, use_odds
from ....engine.rulings import Refused
from ....engine.sheet.situation import Situation
from ....engine.state import Fight, Question
from ...actions import commands_for
from ...views.options import foes_of, usual_attack
from ...views.sheet import why_not
from ..rounds import refusal_of, turned_to

MAX_STEPS = 600  # a fight by consequences has no rounds to run out of
BADLY_HURT, THRIFT = 0.3, 0.6  # a share of health, and how much a blow counts for if it costs something

Weighed = dict[tuple[str, str, str | None], UseOdds | None]
"""By user, ability and kind of target. Bouts of one fight share it."""


class Bout:
    """With turns, a hero heals the badly hurt and takes their best blow. With none, each makes their best roll."""

    def __init__(self, world: World, state: State, dice: Dice, weighed: Weighed | None = None) -> None:
        self.world, self.state, self.dice = world, state, dice
        self._weighed: Weighed = {} if weighed is None else weighed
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
        if fight.contest is not None:
            who = fight.contest.waiting[0]
            powers = (*self._healing(situation, who), *self._blows(situation, who))
            usable = (each for each in powers if not refusal_of(self.world, self.state, each))
            self.play(declared(who, next(usable, Proceed(actor=who))))
            return
        if fight.gathering and able:
            self.play(*(declared(who, self._choice(who), whole_turn=True) for who in able))
            return
        who = fight.acting or able[self.steps % len(able)]
        for command in (*self.ideas(who), EndTurn(who=who)):
            self.play(declared(who, command))
            if not fight.acting or [(now.acting, now.round) for now in self.state.conflicts] != [(who, fight.round)]:
                return

    def _choice(self, who: str) -> Command:
        """By phases all declare at once, so each takes the first idea that the rules would let them."""
        state = turned_to(self.state, who)
        return next((each for each in self.ideas(who) if not refusal_of(self.world, state, each)), EndTurn(who=who))

    def ideas(self, who: str) -> Iterator[Command]:
        situation = self.situation
        if situation.system.fights.rhythm != "consequences":
            yield from self._healing(situation, who)
            yield from self._blows(situation, who)
            yield Proceed(actor=who)  # with nothing in reach, as a creature would
        elif attack := usual_attack(situation, who, next(iter(foes_of(situation, who)), None)):
            yield from (command for _, command in commands_for([attack[0]], who))

    def _healing(self, situation: Situation, who: str) -> Iterator[Command]:
        weakest = min(situation.heroes(), key=lambda hero: _health(situation, hero)[1], default=who)
        for name, grant, odds in self._usable(
            situation, who, weakest, ("ally", "self") if _health(situation, weakest)[1] <= BADLY_HURT else ()
        ):
            if odds.healing and (grant.ability.aim == "ally" or weakest == who):
                yield Use(who=who, ability=name, targets=(weakest,))
                if _health(self.situation, weakest)[1] > BADLY_HURT:
                    return

    def _blows(self, situation: Situation, who: str) -> Iterator[Command]:
        """At the weakest of the nearest foes, the one that promises most first."""
        foes = sorted(situation.enemies(who), key=lambda foe: (distance(situation, who, foe), _health(situation, foe)))
        beside, blows = [foe for foe in foes if not distance(situation, foes[0], foe)], list[tuple[float, Use]]()
        for name, grant, odds in self._usable(situation, who, foes[0], ("one", "area")) if foes else ():
            ability = grant.ability
            targets = beside[: odds.reach if ability.aim == "area" else 1]
            promise = min(odds.damage.mean, _health(situation, foes[0])[0]) * len(targets) if odds.damage else 0
            promise *= THRIFT if ability.cost or ability.uses or grant.is_paid_by_gear else 1
            blows += [(promise, Use(who=who, ability=name, targets=tuple(targets)))] * bool(promise)
        return (blow for _, blow in sorted(blows, key=lambda pair: -pair[0]))

    def _usable(
        self, situation: Situation, who: str, target: str, aims: Collection[str]
    ) -> Iterator[tuple[str, Grant, UseOdds]]:
        sheet = situation.sheet(who)
        for name, grant in grants(sheet).items() if aims else ():
            ability, key = grant.ability, (who, name, situation.state.actors[target].creature)
            if ability.aim not in aims or ability.time or ability.trigger or why_not(sheet, grant):
                continue
            if key not in self._weighed:
                self._weighed[key] = None
                with suppress(Refused, FormulaError):
                    self._weighed[key] = use_odds(
                        situation, Use(who=who, ability=name, targets=(target,) * (ability.aim != "self"))
                    )
            if (odds := self._weighed[key]) is not None:
                yield name, grant, odds


def _health(situation: Situation, who: str) -> tuple[int, float]:
    """What is left, and that as a share."""
    sheet, rules = situation.sheet(who), situation.system.health
    left, most = (sheet.actor.tracks.get(rules.track, 0), sheet.maximum(rules.track)) if rules else (1, None)
    return left, left / most if most else 1


def declared(who: str, command: Command, *, whole_turn: bool = False) -> Declaration:
    return Declaration(who=who, deeds=(Deed(command=command, title=command.do),), whole_turn=whole_turn)
