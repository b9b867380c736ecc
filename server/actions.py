"""What a player can do. Unlike the engine's commands, these name no actor and set no difficulty number."""

from collections.abc import Mapping, Sequence
from operator import not_
from typing import Annotated, Literal

from pydantic import Field

from ..engine import commands
from ..engine.record import Record
from ..engine.rules.base import ID_PATTERN, Count, Duration, Title
from ..engine.rules.conflicts import Setup, Successes
from ..engine.rulings import Refusal

MAX_ASPECTS, MAX_AUGMENTS, MAX_INTENT = 16, 12, 300
Word = Annotated[str, Field(max_length=120)]
Terms = Annotated[Mapping[Word, Word], Field(max_length=8, description="For a judge or the GM to set.")]
Locks = Annotated[tuple[Word, ...], Field(max_length=100)]
Words = Annotated[Mapping[Word, Word], Field(max_length=MAX_ASPECTS, description="The id of a word, by its aspect's.")]
Traits = Annotated[
    Mapping[Word, commands.Leaning], Field(max_length=40, description="How each bears on it, if not as usual.")
]
Grains = Annotated[Mapping[Word, Word], Field(max_length=100, description="The id of a grain, by a skill tree's.")]
Paying = Annotated[Word | None, Field(description="The Spirit that pays first; else the fullest.", exclude_if=not_)]


class Shaped(Record):
    """What any action with a roll can be declared with, where the world allows it."""

    doublings: commands.Doublings = Field(default=0, exclude_if=not_, description="How often its time is doubled.")
    augments: commands.Augments = Field(default={}, exclude_if=not_, description="The intensity of each, by its id.")


class UseAction(Shaped):
    """An ability, a weapon or an item, by id. With no id, a working of these `words`, or a power that the hero lacks.

    With both, the `words` stretch a named working. The terms of either are put to the player, unless it is `agreed`.
    """

    do: Literal["use"] = "use"
    ability: Word | None
    targets: Annotated[tuple[Word, ...], Field(max_length=100)] = ()
    slot: Annotated[int, Field(ge=1, le=20)] | None = None
    scale: Word | None = None
    terms: Terms = Field(default={})
    words: Words = Field(default={}, exclude_if=not_)
    rank: Annotated[int, Field(ge=0, le=1000)] | None = Field(
        default=None, exclude_if=lambda rank: rank is None, description="If less than the hero's own."
    )
    locks: Locks = Field(default=(), exclude_if=not_, description="Those that it keeps at a lower rank.")
    boost: bool = Field(default=True, exclude_if=bool, description="False leaves its boost out.")
    intent: Annotated[str, Field(max_length=MAX_INTENT)] = Field(default="", exclude_if=not_)
    traits: Traits = Field(default={}, exclude_if=not_)
    agreed: bool = Field(default=False, exclude_if=not_)


class KeepAction(Record):
    """Names a working and puts it on the sheet: with no `words`, the hero's last one."""

    do: Literal["keep"] = "keep"
    name: Annotated[str, Field(min_length=1, max_length=40)]
    description: Annotated[str, Field(max_length=MAX_INTENT)] = ""
    words: Words = Field(default={})


class LetGoAction(Record):
    do: Literal["let_go"] = "let_go"
    name: Annotated[str, Field(max_length=130)]


class CheckAction(Shaped):
    do: Literal["check"] = "check"
    check: Word
    stat: Word | None = None
    difficulty: Word | None = None
    risk: Annotated[Word | None, Field(description="For a judge or the GM to set.")] = None
    terms: Terms = Field(default={})
    target: Word | None = None
    rivals: Annotated[tuple[Word, ...], Field(max_length=20)] = Field(default=(), exclude_if=not_)
    aim: Annotated[str, Field(max_length=200)] = ""
    traits: Traits = Field(default={}, exclude_if=not_)


class ChooseAction(Shaped):
    do: Literal["choose"] = "choose"
    option: Word
    traits: Traits = Field(default={}, exclude_if=not_)


Shapeable = UseAction | CheckAction | ChooseAction


class RestAction(Record):
    do: Literal["rest"] = "rest"
    rest: Word


class WaitAction(Record):
    do: Literal["wait"] = "wait"
    duration: Duration | None = None


class RollAction(Record):
    do: Literal["roll"] = "roll"
    text: Annotated[str, Field(max_length=2000)]


class MoveAction(Record):
    do: Literal["move"] = "move"
    zone: Word


class FightAction(Record):
    do: Literal["end_turn", "flee", "surrender"]


class ActAction(Record):
    """In a pool's conflict: dice for one of its actions or a bare check. With neither, the rest of a solo interval."""

    do: Literal["act"] = "act"
    action: Word | None = None
    check: Word | None = None
    stat: Word | None = None
    dice: Annotated[int | None, Field(ge=0, le=1000, description="As many as can be, if left out.")] = None
    target: Word | None = None
    spot: Word | None = None
    more: Annotated[bool, Field(description="In a duel: there is more to declare in this step.")] = False
    cleave: bool = True
    terms: Terms = Field(default={})
    traits: Traits = Field(default={}, exclude_if=not_)


class DropAction(Record):
    """A duel's secret choice, against one opponent or each that is left."""

    do: Literal["drop"] = "drop"
    attack: bool
    against: Word | None = None


Skills = Annotated[tuple[Word, ...], Field(max_length=60)]


class GoalAction(Record):
    do: Literal["goal"] = "goal"
    successes: Successes
    skills: Skills = ()
    doubled: Annotated[Skills, Field(description="Target skills that count as two, and are harder.")] = ()


class ContendAction(Record):
    """Starts a pool's conflict, or turns the hero's into another. Each other hero in it is asked."""

    do: Literal["contend"] = "contend"
    form: Literal["turns", "duel", "solo"]
    arena: Annotated[str, Field(pattern=ID_PATTERN, max_length=64)] | None = None
    foes: Annotated[tuple[Word, ...], Field(max_length=20)] = ()


class CrossAction(Record):
    """Joins the conflict that a friend is in."""

    do: Literal["cross"] = "cross"
    to: Word


ConflictAction = ActAction | DropAction | GoalAction | ContendAction | CrossAction
_CONFLICT_COMMANDS = {"act": commands.Act, "drop": commands.Drop, "goal": commands.SetGoal, "cross": commands.Cross}


class GoOnAction(Record):
    """A way on after a defeat. One that brings in a new hero names a ready one."""

    do: Literal["go_on"] = "go_on"
    way: Word
    hero: Word | None = None


class LearnAction(Record):
    """Spends a pick, or buys it from the ledger."""

    do: Literal["learn"] = "learn"
    ability: Word
    pool: Word | None = None
    spirit: Paying = None
    mirrored: Annotated[bool, Field(description="Take its reverse, as a drawback.")] = False
    locks: Locks = Field(
        default=(), exclude_if=not_, description="Any that it calls for and that is left out is asked."
    )


class ImproveAction(Record):
    do: Literal["improve"] = "improve"
    pool: Word
    subject: Word


class AdvanceAction(Record):
    """Spends Spirit on a stat or a skill."""

    do: Literal["advance"] = "advance"
    subject: Word
    spirit: Paying = None


class InvokeAction(Record):
    """Adds a Spirit's points for the rest of a conflict, or else to the next check."""

    do: Literal["invoke"] = "invoke"
    spirit: Word


class SpiritsAction(Record):
    do: Literal["spirits"] = "spirits"
    words: Annotated[Mapping[Word, Title], Field(max_length=9)]


class RegrainAction(Record):
    """For the host or the GM."""

    do: Literal["regrain"] = "regrain"
    grains: Grains


class RespendAction(Record):
    """Spends a tree's refund on these ranks, in place of all that the hero has in it."""

    do: Literal["respend"] = "respend"
    tree: Word
    ranks: Annotated[Mapping[Word, Count], Field(max_length=400)]


class LevelUpAction(Record):
    do: Literal["level_up"] = "level_up"
    hero_class: Word | None = None


class EquipAction(Record):
    do: Literal["equip"] = "equip"
    gear: Word
    on: bool = True


class TradeAction(Record):
    do: Literal["trade"] = "trade"
    buys: commands.Basket = Field(default={})
    sells: commands.Basket = Field(default={})


class HandAction(Record):
    """Gives things or money to another hero, or with no `to`, leaves them behind."""

    do: Literal["hand"] = "hand"
    to: Word | None = None
    gear: commands.Basket = Field(default={})
    money: Annotated[int, Field(ge=0, le=1_000_000_000, description="In the smallest coin.")] = 0


TreeAction = AdvanceAction | InvokeAction | SpiritsAction | RegrainAction | RespendAction
SheetAction = TreeAction | LearnAction | ImproveAction | LevelUpAction | EquipAction | TradeAction | HandAction
_SHEET_COMMANDS = {
    "learn": commands.Learn,
    "improve": commands.Improve,
    "advance": commands.Advance,
    "invoke": commands.Invoke,
    "spirits": commands.WriteSpirits,
    "regrain": commands.Regrain,
    "respend": commands.Respend,
    "level_up": commands.LevelUp,
    "equip": commands.Equip,
    "trade": commands.Trade,
    "hand": commands.Hand,
}


class StoryAction(Record):
    """Needs no rules: `look` has the scene described again, and `talk` is only told."""

    do: Literal["look", "talk"]


Action = Annotated[
    UseAction
    | CheckAction
    | ChooseAction
    | RestAction
    | WaitAction
    | RollAction
    | MoveAction
    | FightAction
    | ConflictAction
    | GoOnAction
    | KeepAction
    | LetGoAction
    | SheetAction
    | StoryAction,
    Field(discriminator="do"),
]


class Choice(Record):
    label: str
    actions: tuple[Action, ...]
    key: str = ""  # what answers with it, if not its place
    hint: str = ""


class Spoken(Record):
    """One of a working's words."""

    aspect: str
    aspect_name: str
    word: str
    name: str
    is_usual: bool  # it goes without saying
    needs: str | None = None  # the name of the access that the hero lacks
    buy: str | None = None  # the id of what would give it
    price: str | None = None


class Offer(Record):
    """The terms of a working, before anything is paid."""

    action: UseAction
    title: str
    words: tuple[Spoken, ...]
    targets: tuple[str, ...]  # their names
    roll: str
    chance: float | None  # None where it would give a foe's numbers away
    success: str
    failure: str
    cost: str
    leaves: str  # what they would have left
    upkeep: str | None
    consequences: str
    phase: str | None
    refusal: Refusal | None
    exception: str | None  # the world's name for one, if one would let it be done
    plea: str | None = None  # the reason given, while the host is being asked for that


class Asking(Record):
    """What the player is asked when their line could mean several things."""

    prompt: str
    likely: tuple[Choice, ...]
    others: tuple[Choice, ...] = ()
    offer: Offer | None = None
    is_only_whom: bool = False  # the deed is read, and each answer is a target for it

    def among(self, before: Sequence[Action], after: Sequence[Action] = ()) -> "Asking":
        """Each answer keeps the rest of the line."""

        def whole(choices: Sequence[Choice]) -> tuple[Choice, ...]:
            return tuple(choice.but(actions=(*before, *choice.actions, *after)) for choice in choices)

        return self.but(likely=whole(self.likely), others=whole(self.others))


class Read(Record):
    """What a line was taken to mean: actions, or a question back, or neither if it is only story."""

    actions: tuple[Action, ...] = ()
    asking: Asking | None = None
    notice: str = ""

    @property
    def deeds(self) -> tuple[Action, ...]:
        """Its actions, even if whom they are aimed at is still to be asked."""
        return self.asking.likely[0].actions if self.asking and self.asking.is_only_whom else self.actions


def commands_for(actions: Sequence[Action], who: str) -> list[tuple[Action, commands.Command]]:
    """Each action that the rules have a say in, with its command."""
    made = [(action, command) for action in actions if (command := _command_for(action, who)) is not None]
    # In a fight by consequences a roll follows an ability, unless the line has gone on to name one.
    return [
        (action, command.but(alone=True) if command.do == "use" and place < len(made) else command)
        for place, (action, command) in enumerate(made, 1)
    ]


def use_command(action: UseAction, who: str) -> commands.Use:
    return commands.Use(who=who, **{key: value for key, value in action if key not in ("intent", "agreed")})


def _command_for(action: Action, who: str) -> commands.Command | None:
    match action:
        case UseAction():
            return use_command(action, who)
        case KeepAction():
            return commands.KeepWorking(who=who, name=action.name, description=action.description, words=action.words)
        case LetGoAction():
            return commands.LetGo(who=who, name=action.name)
        case CheckAction():
            return commands.Attempt(
                who=who, check=action.check, stat=action.stat, against=action.difficulty, risk=action.risk,
                aim=action.aim, terms=action.terms, target=action.target, traits=action.traits,
                doublings=action.doublings, augments=action.augments, rivals=action.rivals,
            )  # fmt: skip
        case ChooseAction():
            return commands.Choose(
                who=who, option=action.option, traits=action.traits, doublings=action.doublings,
                augments=action.augments,
            )  # fmt: skip
        case RestAction():
            return commands.TakeRest(who=who, rest=action.rest)
        case WaitAction():
            return commands.Wait(who=who, duration=action.duration)
        case RollAction():
            return commands.FreeRoll(who=who, text=action.text)
        case MoveAction():
            return commands.Move(who=who, zone=action.zone)
        case FightAction():
            return {"end_turn": commands.EndTurn, "flee": commands.Flee, "surrender": commands.Surrender}[action.do](
                who=who
            )
        case ContendAction():
            return commands.Contend(who=who, setup=Setup(form=action.form, arena=action.arena, foes=action.foes))
        case ActAction() | DropAction() | GoalAction() | CrossAction():
            return _CONFLICT_COMMANDS[action.do](who=who, **dict(action))
        case GoOnAction():
            return commands.GoOn(who=who, way=action.way, hero=action.hero)
        case StoryAction():
            return None
        case _:
            return _SHEET_COMMANDS[action.do](who=who, **dict(action))
