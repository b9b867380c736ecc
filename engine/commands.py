"""What can be asked of the engine."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field

from .record import Record
from .rules.ability import Ability
from .rules.base import Count, Duration, Prose, Title
from .rules.conflicts import Setup, Successes
from .rules.effects import Effects
from .rules.invention import Draft

Habit = Literal["ask", "always", "never"]
Scope = Literal["once", "scene"]
Leaning = Literal["helps", "hinders", "neither"]

TYPICAL = "typical"
"""As a target: someone who has no sheet, for whom a typical foe of the actor's tier stands in."""


Doublings = Annotated[int, Field(ge=0, le=6)]
Augments = Annotated[Mapping[Annotated[str, Field(max_length=64)], Count], Field(max_length=12)]


class Rolled(Record):
    """A command that may have its actor roll."""

    who: str
    by_hand: bool = False  # wait for the player to throw the dice
    hasty: bool = False  # offer nothing before the roll
    traits: Mapping[str, Leaning] = {}  # how each bears on it, where that is not as usual
    doublings: Doublings = 0  # of the time that it takes
    augments: Augments = Field(default={})  # the intensity of each


class Use(Rolled):
    """Use an ability, a weapon or an item. With no `ability`, reach for a power that has no name."""

    do: Literal["use"] = "use"
    ability: str | None
    targets: tuple[str, ...] = ()
    slot: int | None = None
    scale: str | None = None
    advantage: Count = 0
    disadvantage: Count = 0
    terms: Mapping[str, str] = {}
    words: Mapping[str, str] = {}  # with no `ability`, a free-form working; with a named one, what is changed of it
    rank: Count | None = None  # if less than theirs
    locks: tuple[str, ...] = ()  # those that it keeps at that rank
    boost: bool = True
    alone: bool = False  # in a fight by consequences, the fight's roll does not follow it
    waived: bool = False  # the GM allows it: it need not be known, paid for, in range or in turn


class Attempt(Rolled):
    """Roll a check. With an `aim` it has stakes: failing has a consequence, and the failure stands."""

    do: Literal["check"] = "check"
    check: str
    stat: str | None = None
    against: int | str | None = None  # a number, or a difficulty's id
    aim: str = ""
    risk: str | None = None
    advantage: Count = 0
    disadvantage: Count = 0
    terms: Mapping[str, str] = {}
    target: str | None = None  # the foe whom it is against
    waived: bool = False  # the GM calls for it: it takes no turn, and no earlier failure bars it


class Choose(Rolled):
    """Take one of the scene's exits, topics or checks."""

    do: Literal["choose"] = "choose"
    option: str


class Begin(Record):
    """Enter the first scene of an adventure."""

    do: Literal["begin"] = "begin"
    who: str
    adventure: str


class Wander(Record):
    """Go to a place that is not written, in a story with no scenes or past its ending."""

    do: Literal["wander"] = "wander"
    who: str
    title: Annotated[str, Field(min_length=1, max_length=120)]
    safe: bool


class TakeRest(Record):
    do: Literal["rest"] = "rest"
    who: str
    rest: str
    waived: bool = False  # the GM allows it, however unsafe or soon


class Wait(Record):
    """Let time pass. With no duration, someone who cannot act waits until they can."""

    do: Literal["wait"] = "wait"
    who: str
    duration: Duration | None = None


class FreeRoll(Record):
    do: Literal["roll"] = "roll"
    who: str
    text: str


class Blow(Record):
    amount: Count
    type: str | None = None
    source: str | None = None


class Harm(Record):
    """The GM deals damage."""

    do: Literal["harm"] = "harm"
    targets: tuple[str, ...]
    blows: tuple[Blow, ...]


class Decree(Record):
    """The GM lands effects on someone."""

    do: Literal["decree"] = "decree"
    on: str
    effects: Effects


class HandRun(Record):
    """The GM takes a creature's turns over from code, or gives them back."""

    do: Literal["hand_run"] = "hand_run"
    actor: str
    by_hand: bool


class CallOff(Record):
    """The GM ends the fight that someone is in."""

    do: Literal["call_off"] = "call_off"
    who: str


class StartFight(Record):
    do: Literal["fight"] = "fight"
    order: tuple[str, ...]


class Engage(Record):
    """Start a fight with the hostile people who are here."""

    do: Literal["engage"] = "engage"


class EndTurn(Record):
    do: Literal["end_turn"] = "end_turn"
    who: str


class Intent(Record):
    complexity: int | None = None
    targets: tuple[str, ...] = ()


class Convene(Record):
    """In a fight by phases, put everyone in order for the round, by what they mean to do."""

    do: Literal["convene"] = "convene"
    fighter: str  # anyone in that fight
    intents: Mapping[str, Intent] = {}  # of those whom code does not run


class Foe(Record):
    creature: str
    name: Annotated[str, Field(max_length=60)] = ""  # what the story calls it, if not by its kind


class Ambush(Record):
    """Start a fight with creatures of these kinds, as many as make it this perilous for the party."""

    do: Literal["ambush"] = "ambush"
    who: str
    foes: Annotated[tuple[Foe, ...], Field(min_length=1, max_length=4)]
    peril: str


class Deploy(Record):
    """Start a fight with just so many of each creature, every one a copy of its own."""

    do: Literal["deploy"] = "deploy"
    who: str
    creatures: Mapping[str, Count]


class Contend(Record):
    """Start a conflict that is paid for from a pool, or turn the one that `who` is in into another."""

    do: Literal["contend"] = "contend"
    who: str
    setup: Setup
    party: Annotated[tuple[str, ...], Field(max_length=20)] = ()  # beside `who`, in place of the usual ones
    creatures: Annotated[tuple[Foe, ...], Field(max_length=4)] = ()  # new foes: one of each, or as many as the `peril`
    peril: str | None = None
    name: Annotated[str, Field(max_length=120)] = ""
    waived: bool = False  # the GM or the story says so, and nobody is asked


class Act(Rolled):
    """Spend dice on one of a conflict's actions, or on a bare check. With neither, on the rest of a solo interval."""

    do: Literal["act"] = "act"
    action: str | None = None
    check: str | None = None
    stat: str | None = None
    dice: int | None = None  # as many as can be, if left out
    target: str | None = None
    spot: str | None = None
    more: bool = False  # in a duel, they have more to declare in this step
    cleave: bool = True
    terms: Mapping[str, str] = {}


class Drop(Record):
    """Say in secret whether to attack or defend: against one opponent, or against each that is left."""

    do: Literal["drop"] = "drop"
    who: str
    attack: bool
    against: str | None = None


class SetGoal(Record):
    do: Literal["goal"] = "goal"
    who: str
    successes: Successes
    skills: Annotated[tuple[str, ...], Field(max_length=60)] = ()
    doubled: Annotated[tuple[str, ...], Field(max_length=60)] = ()  # each counts as two, and is harder


class Cross(Record):
    """Join the conflict that a friend is in, leaving any other."""

    do: Literal["cross"] = "cross"
    who: str
    to: str


class Proceed(Record):
    """Play the turn of someone whom code runs. `idle` lets it pass."""

    do: Literal["proceed"] = "proceed"
    actor: str
    idle: bool = False


class Move(Record):
    do: Literal["move"] = "move"
    who: str
    zone: str


class Flee(Rolled):
    do: Literal["flee"] = "flee"


class Surrender(Record):
    do: Literal["surrender"] = "surrender"
    who: str


class GoOn(Record):
    """Take a way on after a defeat. One that brings in a new hero names them."""

    do: Literal["go_on"] = "go_on"
    who: str
    way: str
    hero: str | None = None


class SetHabit(Record):
    """Say once and for all whether to use a reaction, so that a round need not stop to ask."""

    do: Literal["habit"] = "habit"
    who: str
    ability: str
    habit: Habit


class Learn(Record):
    """Learn an ability, or raise its rank. A `story` teacher is the storyteller's, and is held to its limits."""

    do: Literal["learn"] = "learn"
    who: str
    ability: str
    source: Literal["pick", "teacher", "story", "gm"] = "pick"
    pool: str | None = None  # of a pick; the narrowest that takes it, if left out
    teacher: Annotated[str, Field(max_length=120)] = ""
    spirit: str | None = None  # the one that pays first, where they do
    mirrored: bool = False  # take its reverse, as a drawback
    locks: tuple[str, ...] = ()  # any that it calls for and that is left out is asked for
    waived: bool = False  # the host lifts the storyteller's limits or allows an overflow, and no gate


class KeepWorking(Record):
    """Give a working a name, and a place on the sheet. It buys nothing."""

    do: Literal["keep_working"] = "keep_working"
    who: str
    name: Title
    description: Prose = ""
    words: Mapping[str, str]


class GiveLeave(Record):
    """The table lets someone use words that they lack, for one working or one scene."""

    do: Literal["give_leave"] = "give_leave"
    who: str
    words: Annotated[Mapping[str, str], Field(min_length=1)]
    scope: Scope = "once"
    why: Annotated[str, Field(max_length=300)] = ""


class LetGo(Record):
    """Stop keeping something up. It takes none of a turn."""

    do: Literal["let_go"] = "let_go"
    who: str
    name: str


class Invent(Record):
    """Add an ability to the table's world as this hero's own, and learn it. It must have been appraised."""

    do: Literal["invent"] = "invent"
    who: str
    ability: Ability
    pool: str
    waived: bool = False  # the host lets them keep the pick


class KeepDraft(Record):
    """Keep an invention until someone says yes to it. It takes the place of any other that the hero has waiting."""

    do: Literal["keep_draft"] = "keep_draft"
    who: str
    draft: Draft
    notes: tuple[str, ...] = ()  # what its chip says of it


class DropDraft(Record):
    do: Literal["drop_draft"] = "drop_draft"
    who: str
    declined: bool = False  # by the host


class Share(Record):
    """The world's builder opens an invention to every hero, or closes it to those who have yet to learn it."""

    do: Literal["share"] = "share"
    ability: str
    shared: bool = True


class Improve(Record):
    do: Literal["improve"] = "improve"
    who: str
    pool: str
    subject: str


class Advance(Record):
    """Spend Spirit on a stat or a skill."""

    do: Literal["advance"] = "advance"
    who: str
    subject: str
    spirit: str | None = None  # the one that pays first


class Invoke(Record):
    do: Literal["invoke"] = "invoke"
    who: str
    spirit: str


class WriteSpirits(Record):
    do: Literal["spirits"] = "spirits"
    who: str
    words: Mapping[str, Title]  # by track


class Regrain(Record):
    """The table plays these skill trees at other grains."""

    do: Literal["regrain"] = "regrain"
    who: str
    grains: Mapping[str, str]


class Respend(Record):
    """Spend a tree's refund on these ranks, in place of all that they have in it."""

    do: Literal["respend"] = "respend"
    who: str
    tree: str
    ranks: Mapping[str, Count]


class LevelUp(Record):
    do: Literal["level_up"] = "level_up"
    who: str
    hero_class: str | None = None  # their first, if left out


class Equip(Record):
    do: Literal["equip"] = "equip"
    who: str
    gear: str
    on: bool = True  # where slots are counted, one of them at a time


Basket = Annotated[Mapping[str, Annotated[int, Field(ge=1, le=1000)]], Field(max_length=40)]


class Trade(Record):
    """At catalog prices. What is sold goes towards what is bought."""

    do: Literal["trade"] = "trade"
    who: str
    buys: Basket = Field(default={})
    sells: Basket = Field(default={})


class Hand(Record):
    """Give things or money to another hero, or with no `to`, leave them behind."""

    do: Literal["hand"] = "hand"
    who: str
    to: str | None = None
    gear: Basket = Field(default={})
    money: Annotated[int, Field(ge=0, le=1_000_000_000)] = 0


class Gift(Record):
    """The storyteller gives or takes: an `item` by its name, `money` or `experience` by a size, or a `milestone`."""

    do: Literal["gift"] = "gift"
    who: str
    what: Literal["item", "money", "experience", "milestone"]
    word: Annotated[str, Field(max_length=120)] = ""
    take: bool = False
    waived: bool = False  # the host lifts the limits


class Befall(Record):
    """By one of the world's words, the storyteller harms a hero, gives or ends a condition, or lets time pass."""

    do: Literal["befall"] = "befall"
    who: str
    what: Literal["harm", "condition", "relief", "time"]
    word: Annotated[str, Field(max_length=120)]
    waived: bool = False  # the host lifts the limits


class Introduce(Record):
    """The storyteller brings someone into the scene, who takes no side."""

    do: Literal["introduce"] = "introduce"
    who: str
    name: Annotated[str, Field(max_length=60)]
    description: Annotated[str, Field(max_length=300)] = ""


class Answer(Record):
    """Answer the question that waits for `who`; with no `option`, by its default."""

    do: Literal["answer"] = "answer"
    who: str
    option: str | None = None
    faces: tuple[int, ...] = ()  # for a throw: what real dice showed


Command = Annotated[
    Use
    | Attempt
    | Choose
    | Begin
    | Wander
    | TakeRest
    | Wait
    | FreeRoll
    | Harm
    | Decree
    | HandRun
    | CallOff
    | StartFight
    | Engage
    | EndTurn
    | Convene
    | Ambush
    | Deploy
    | Contend
    | Act
    | Drop
    | SetGoal
    | Cross
    | Proceed
    | Move
    | Flee
    | Surrender
    | GoOn
    | SetHabit
    | Learn
    | KeepWorking
    | GiveLeave
    | LetGo
    | Invent
    | KeepDraft
    | DropDraft
    | Share
    | Improve
    | Advance
    | Invoke
    | WriteSpirits
    | Regrain
    | Respend
    | LevelUp
    | Equip
    | Trade
    | Hand
    | Gift
    | Befall
    | Introduce
    | Answer,
    Field(discriminator="do"),
]
