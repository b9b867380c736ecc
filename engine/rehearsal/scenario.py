"""The scenario format."""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import Field, model_validator

from .. import commands
from ..commands import Blow, Command
from ..rules.ability import Ability
from ..rules.base import Count, Definition, Duration
from ..rules.cast import Character

Value = bool | int | float | str | None
Face = Annotated[int, Field(ge=1)]

_VERBS = ("use", "check", "harm", "rest", "wait", "fight", "end_turn", "flee", "begin", "choose", "undo")
_NO_ACTOR = ("harm", "fight", "undo")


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
    react: bool = False  # take each reaction that is offered in this step
    answers: tuple[str, ...] = ()  # in order, each for the first question that offers it
    terms: Mapping[str, str] = {}
    undo: bool = False
    targets: tuple[str, ...] = ()
    scale: str | None = None
    slot: int | None = None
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
        who, up, down = self.who, self.advantage, self.disadvantage
        if self.use is not None:
            return commands.Use(
                who=who, ability=self.use, targets=self.targets, slot=self.slot, scale=self.scale,
                advantage=up, disadvantage=down, terms=self.terms,
            )  # fmt: skip
        if self.check is not None:
            return commands.Attempt(
                who=who, check=self.check, stat=self.stat, against=self.against, aim=self.aim, risk=self.risk,
                advantage=up, disadvantage=down, terms=self.terms, target=next(iter(self.targets), None),
            )  # fmt: skip
        if self.harm is not None:
            return commands.Harm(targets=self.targets, blows=self.harm)
        if self.rest is not None:
            return commands.TakeRest(who=who, rest=self.rest)
        if self.wait is not None:
            return commands.Wait(who=who, duration=self.wait)
        if self.fight is not None:
            return commands.StartFight(order=self.fight)
        if self.flee:
            return commands.Flee(who=who)
        if self.begin is not None:
            return commands.Begin(who=who, adventure=self.begin)
        if self.choose is not None:
            return commands.Choose(who=who, option=self.choose)
        return commands.EndTurn(who=who) if self.end_turn else None


class Scenario(Definition):
    name: str
    world: str
    abilities: tuple[Ability, ...] = ()
    cast: Mapping[Annotated[str, Field(pattern=r"^[^.\s]+$")], Character] = {}
    steps: tuple[Step, ...]
