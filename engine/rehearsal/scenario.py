"""The scenario format."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from .. import commands
from ..commands import Blow, Command
from ..rules.ability import Ability
from ..rules.base import Count, Definition, Duration, Score
from ..rules.cast import Character
from ..rules.conflicts import Setup, Successes
from ..rules.effects import Effects

Value = bool | int | float | str | None
Face = Annotated[int, Field(ge=1)]

_VERBS = (
    "use",
    "check",
    "harm",
    "rest",
    "wait",
    "fight",
    "end_turn",
    "flee",
    "begin",
    "choose",
    "undo",
    "learn",
    "improve",
    "advance",
    "invoke",
    "regrain",
    "respend",
    "level_up",
    "equip",
    "unequip",
    "trade",
    "gift",
    "effects",
    "work",
    "mirror",
    "allow",
    "let_go",
    "move",
    "round",
    "conflict",
    "act",
    "drop",
    "goal",
    "join",
    "surrender",
    "create",
)
_NO_ACTOR = ("harm", "fight", "undo", "round")


class Making(Definition):
    """A new hero, held to the limits of creation."""

    people: str | None = None
    hero_class: str | None = Field(default=None, alias="class")
    stats: Mapping[str, Score] = {}
    ranks: Mapping[str, Count] = {}
    picks: tuple[str, ...] = ()
    spirits: Mapping[str, Count] = {}


class Step(Definition):
    who: str = ""
    use: str | None = None
    check: str | None = None
    harm: tuple[Blow, ...] | None = None
    rest: str | None = None
    wait: Duration | None = None
    fight: tuple[str, ...] | None = None
    end_turn: bool = Field(default=False, alias="end_turn")
    begin: str | None = None
    choose: str | None = None
    flee: bool = False
    learn: str | None = None
    source: Literal["pick", "teacher", "story", "gm"] = Field(default="pick", alias="from")
    improve: str | None = None
    pool: str | None = None
    advance: str | None = None
    invoke: str | None = None
    spirit: str | None = None  # the one that pays first
    regrain: Mapping[str, str] | None = None
    respend: str | None = None  # a tree, whose refund goes to `ranks`
    ranks: Mapping[str, Count] = {}
    traits: Mapping[str, Annotated[str, Field(pattern="^(helps|hinders|neither)$")]] = {}
    level_up: bool | str = Field(default=False, alias="level_up")  # or the class to take it in
    equip: str | None = None
    unequip: str | None = None
    trade: Mapping[str, int] | None = None  # above 0 buys, and below 0 sells
    gift: Literal["item", "money", "experience", "milestone"] | None = None
    word: str = ""
    effects: Effects | None = None  # the GM lands them on `who`
    work: Mapping[str, str] | None = None  # a free-form working, by its words
    words: Mapping[str, str] = {}  # what a `use` changes of a named one
    mirror: str | None = None
    allow: Mapping[str, str] | None = None  # words, by an exception
    scope: commands.Scope = "once"
    let_go: str | None = Field(default=None, alias="let_go")
    move: str | None = None
    round: tuple["Step", ...] | None = None  # declared together, and played as a party's round is
    conflict: Setup | None = None  # `who` starts it, or turns theirs into it
    beside: tuple[str, ...] = ()  # who starts it with them
    by_gm: bool = Field(default=False, alias="by_gm")
    act: str | None = None  # one of a conflict's actions
    spend: int | None = None  # dice, on that or on a check
    at: str | None = None
    more: bool = False
    cleave: bool = True
    drop: Literal["attack", "defend"] | None = None
    goal: Successes | None = None
    skills: tuple[str, ...] = ()
    doubled: tuple[str, ...] = ()
    join: str | None = None
    surrender: bool = False
    create: Making | None = None  # who takes the place of `who`
    react: bool = False  # take each reaction that is offered in this step
    answers: tuple[str, ...] = ()  # in order, each for the first question that offers it
    terms: Mapping[str, str] = {}
    undo: bool = False
    targets: tuple[str, ...] = ()
    rivals: tuple[str, ...] = ()
    scale: str | None = None
    slot: int | None = None
    rank: Count | None = None
    locks: tuple[str, ...] = ()
    boost: bool = True
    augments: commands.Augments = Field(default={})
    doublings: commands.Doublings = 0
    stat: str | None = None
    against: int | str | None = None
    aim: str = ""
    risk: str | None = None
    advantage: Count = 0
    disadvantage: Count = 0
    dice: Mapping[Annotated[str, Field(pattern=r"^d[0-9]{1,5}$")], Face | tuple[Face, ...]] = {}
    expect: Mapping[str, Value] = {}

    @model_validator(mode="after")
    def _one_thing(self) -> Self:
        verbs = [verb for verb in _VERBS if getattr(self, verb) not in (None, False)]
        if len(verbs) > 1:
            raise ValueError(f"a step does one thing, not {' and '.join(verbs)}")
        if verbs and verbs[0] not in _NO_ACTOR and not self.who:
            raise ValueError(f"a {verbs[0]} step needs `who`")
        return self

    def command(self) -> Command | None:
        command = self._command()
        return command.but(traits=self.traits) if isinstance(command, commands.Rolled) else command

    def _command(self) -> Command | None:
        who, up, down = self.who, self.advantage, self.disadvantage
        if (command := self._in_a_conflict()) is not None:
            return command
        if self.use is not None or self.work is not None:
            return commands.Use(
                who=who, ability=self.use, targets=self.targets, slot=self.slot, scale=self.scale,
                advantage=up, disadvantage=down, terms=self.terms, words=self.work or self.words, rank=self.rank,
                locks=self.locks, boost=self.boost, augments=self.augments, doublings=self.doublings,
            )  # fmt: skip
        if self.check is not None:
            return commands.Attempt(
                who=who, check=self.check, stat=self.stat, against=self.against, aim=self.aim, risk=self.risk,
                advantage=up, disadvantage=down, terms=self.terms, target=next(iter(self.targets), None),
                augments=self.augments, doublings=self.doublings, rivals=self.rivals,
            )  # fmt: skip
        if self.harm is not None:
            return commands.Harm(targets=self.targets, blows=self.harm)
        if self.rest is not None:
            return commands.TakeRest(who=who, rest=self.rest)
        if self.wait is not None:
            return commands.Wait(who=who, duration=self.wait)
        if self.fight is not None:
            return commands.StartFight(order=self.fight)
        if self.allow is not None:
            return commands.GiveLeave(who=who, words=self.allow, scope=self.scope)
        if self.let_go is not None:
            return commands.LetGo(who=who, name=self.let_go)
        if self.move is not None:
            return commands.Move(who=who, zone=self.move)
        if self.flee:
            return commands.Flee(who=who)
        if self.begin is not None:
            return commands.Begin(who=who, adventure=self.begin)
        if self.choose is not None:
            return commands.Choose(who=who, option=self.choose, augments=self.augments, doublings=self.doublings)
        return commands.EndTurn(who=who) if self.end_turn else self._growth()

    def _in_a_conflict(self) -> Command | None:
        who, target = self.who, next(iter(self.targets), None)
        if self.conflict is not None:
            return commands.Contend(who=who, setup=self.conflict, party=self.beside, waived=self.by_gm)
        if self.act is not None or (self.check is not None and self.spend is not None):
            return commands.Act(
                who=who, action=self.act, check=self.check, stat=self.stat, dice=self.spend, target=target,
                spot=self.at, more=self.more, cleave=self.cleave, terms=self.terms,
            )  # fmt: skip
        if self.drop is not None:
            return commands.Drop(who=who, attack=self.drop == "attack", against=target)
        if self.goal is not None:
            return commands.SetGoal(who=who, successes=self.goal, skills=self.skills, doubled=self.doubled)
        if self.join is not None:
            return commands.Cross(who=who, to=self.join)
        return commands.Surrender(who=who) if self.surrender else None

    def _growth(self) -> Command | None:
        who = self.who
        if self.learn is not None:
            return commands.Learn(
                who=who, ability=self.learn, source=self.source, pool=self.pool, spirit=self.spirit, locks=self.locks
            )
        if self.mirror is not None:
            return commands.Learn(who=who, ability=self.mirror, mirrored=True)
        if self.improve is not None:
            return commands.Improve(who=who, pool=self.pool or "", subject=self.improve)
        if self.advance is not None:
            return commands.Advance(who=who, subject=self.advance, spirit=self.spirit)
        if self.invoke is not None:
            return commands.Invoke(who=who, spirit=self.invoke)
        if self.regrain is not None:
            return commands.Regrain(who=who, grains=self.regrain)
        if self.respend is not None:
            return commands.Respend(who=who, tree=self.respend, ranks=self.ranks)
        if self.level_up:
            return commands.LevelUp(who=who, hero_class=None if self.level_up is True else self.level_up)
        if gear := self.equip or self.unequip:
            return commands.Equip(who=who, gear=gear, on=self.equip is not None)
        if self.trade is not None:
            buys, sells = ({gear: sign * n for gear, n in self.trade.items() if sign * n > 0} for sign in (1, -1))
            return commands.Trade(who=who, buys=buys, sells=sells)
        if self.gift is not None:
            return commands.Gift(who=who, what=self.gift, word=self.word)
        return None if self.effects is None else commands.Decree(on=who, effects=self.effects)


class Scenario(Definition):
    name: str
    world: str
    abilities: tuple[Ability, ...] = ()
    cast: Mapping[Annotated[str, Field(pattern=r"^[^.\s]+$")], Character] = {}
    steps: tuple[Step, ...]
