"""What a player can do. Unlike the engine's commands, these name no actor and set no difficulty number."""

from typing import Annotated, Literal

from pydantic import Field

from ..engine import commands
from ..engine.record import Record
from ..engine.rules.base import Duration

Word = Annotated[str, Field(max_length=120)]


class UseAction(Record):
    """An ability, a weapon or an item, by id. With no id, a power that the hero does not have."""

    do: Literal["use"] = "use"
    ability: Word | None
    targets: Annotated[tuple[Word, ...], Field(max_length=100)] = ()
    slot: Annotated[int, Field(ge=1, le=20)] | None = None
    scale: Word | None = None


class CheckAction(Record):
    do: Literal["check"] = "check"
    check: Word
    stat: Word | None = None
    difficulty: Word | None = None
    risk: Word | None = None
    aim: Annotated[str, Field(max_length=200)] = ""


class ChooseAction(Record):
    do: Literal["choose"] = "choose"
    option: Word


class RestAction(Record):
    do: Literal["rest"] = "rest"
    rest: Word


class WaitAction(Record):
    do: Literal["wait"] = "wait"
    duration: Duration | None = None


class RollAction(Record):
    do: Literal["roll"] = "roll"
    text: Annotated[str, Field(max_length=2000)]


class StoryAction(Record):
    """Needs no rules: `look` has the scene described again, and `talk` is only told."""

    do: Literal["look", "talk"]


Action = Annotated[
    UseAction | CheckAction | ChooseAction | RestAction | WaitAction | RollAction | StoryAction,
    Field(discriminator="do"),
]


class Choice(Record):
    label: str
    actions: tuple[Action, ...]


class Asking(Record):
    """What the player is asked when their line could mean several things."""

    prompt: str
    likely: tuple[Choice, ...]
    others: tuple[Choice, ...] = ()


class Read(Record):
    """What a line was taken to mean: actions, or a question back, or neither if it is only story."""

    actions: tuple[Action, ...] = ()
    asking: Asking | None = None
    notice: str = ""


def command_for(action: Action, who: str, *, by_hand: bool) -> commands.Command | None:
    match action:
        case UseAction():
            return commands.Use(
                who=who, ability=action.ability, targets=action.targets, slot=action.slot, scale=action.scale,
                by_hand=by_hand,
            )  # fmt: skip
        case CheckAction():
            return commands.Attempt(
                who=who, check=action.check, stat=action.stat, against=action.difficulty, risk=action.risk,
                aim=action.aim, by_hand=by_hand,
            )  # fmt: skip
        case ChooseAction():
            return commands.Choose(who=who, option=action.option, by_hand=by_hand)
        case RestAction():
            return commands.TakeRest(who=who, rest=action.rest)
        case WaitAction():
            return commands.Wait(who=who, duration=action.duration)
        case RollAction():
            return commands.FreeRoll(who=who, text=action.text)
        case StoryAction():
            return None
