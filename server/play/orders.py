"""What a GM can order. Each becomes the engine's own commands, and so a turn with a chip, which undo takes back."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field

from ...engine import Declaration, Deed, commands
from ...engine.audit import audit_effects
from ...engine.record import Record
from ...engine.rules.conflicts import Setup
from ...engine.rules.effects import Effects
from ...engine.words.plain import listed, sentence
from ..actions import Terms, Word
from .errors import PlayError
from .game import Game
from .records import COMMANDS
from .rounds import by_the_rules, can_act, hand_run_turn, refusal_of

People = Annotated[tuple[Word, ...], Field(min_length=1, max_length=40)]
Roster = Annotated[Mapping[Word, Annotated[int, Field(ge=0, le=1000)]], Field(max_length=500)]


class Tell(Record):
    """The GM's own narration, as a turn of the story."""

    do: Literal["tell"] = "tell"
    text: str


class CallRoll(Record):
    """Each hero's player is asked to throw."""

    do: Literal["roll"] = "roll"
    who: People
    check: Word
    stat: Word | None = None
    against: Annotated[int, Field(ge=-1000, le=1000)] | Word | None = None
    terms: Terms = Field(default={})
    aim: Annotated[str, Field(max_length=200, description="With one, a bad roll has its consequence.")] = ""


class Apply(Record):
    """Effects as a world's files write them: damage, a track, a condition, an item, a clock, a scene."""

    do: Literal["apply"] = "apply"
    who: People
    effects: Annotated[Effects, Field(min_length=1)]


class StartFight(Record):
    do: Literal["fight"] = "fight"
    foes: Annotated[tuple[commands.Foe, ...], Field(min_length=1, max_length=4)]
    peril: Word


class StartEncounter(Record):
    """Just so many of each creature. At a table with no GM, the host can order it."""

    do: Literal["encounter"] = "encounter"
    creatures: Roster


class StartConflict(Record):
    """Where fights run on a pool. A conflict that the first of `who` is in turns into this one."""

    do: Literal["conflict"] = "conflict"
    setup: Setup
    who: Annotated[tuple[Word, ...], Field(max_length=20, description="With none, the party or its first hero.")] = ()
    name: Word = ""
    creatures: Annotated[tuple[commands.Foe, ...], Field(max_length=4, description="New foes.")] = ()
    peril: Annotated[Word | None, Field(description="How many of those come. With none, one of each.")] = None


class RunByHand(Record):
    do: Literal["hand_run"] = "hand_run"
    who: Word
    by_hand: bool


class Teach(Record):
    """Gives an ability, or another rank of it. Every gate holds."""

    do: Literal["teach"] = "teach"
    who: People
    ability: Word


class Plain(Record):
    """`allow` overrules the last refusals, `proceed` has code play the creature that is up, `call_off` ends a fight,
    and `milestone` earns every hero a level. The host can give a milestone, and allow a storyteller's gift."""

    do: Literal["allow", "proceed", "call_off", "milestone"]


Order = Annotated[
    Tell | CallRoll | Apply | StartFight | StartEncounter | StartConflict | RunByHand | Teach | Plain,
    Field(discriminator="do"),
]


def carried_out(
    game: Game, order: CallRoll | Apply | StartFight | StartEncounter | StartConflict | RunByHand | Teach | Plain
) -> tuple[str, list[Declaration]]:
    """The order in words, and what the engine is to do. If it would refuse it all, only the GM hears of that."""
    line, declarations = _translated(game, order)
    refusals = [refusal_of(game.world, game.state, each.deeds[0].command) for each in declarations]
    if order.do != "proceed" and all(refusals) and (refusal := refusals[0]):
        raise PlayError("invalid", refusal.code, sentence(refusal.sentence))
    return line, declarations


def _translated(
    game: Game, order: CallRoll | Apply | StartFight | StartEncounter | StartConflict | RunByHand | Teach | Plain
) -> tuple[str, list[Declaration]]:
    actors, fighting = game.state.actors, [who for fight in game.state.conflicts for who in fight.order]
    lead = min(game.heroes, key=lambda hero: (hero not in fighting, not can_act(game, hero)))
    named = (
        (order.who,)
        if isinstance(order, RunByHand)
        else order.who
        if isinstance(order, CallRoll | Apply | Teach)
        else ()
    )
    for who in named:
        if who not in actors:
            raise PlayError("invalid", "no_such_actor", f"Nobody here has the id “{who}”.")
    match order:
        case CallRoll():
            check = game.world.system.check.get(order.check) or game.world.system.stat.get(order.check)
            line = f"{listed([actors[who].name for who in order.who])}: roll {check.name if check else order.check}"
            line += f" ({order.aim})" if order.aim else ""
            rest = order.model_dump(exclude={"do", "who"})
            rolls = (commands.Attempt(who=who, **rest, by_hand=True, waived=True) for who in dict.fromkeys(order.who))
            return line, [_deed(roll.who, roll, "A roll") for roll in rolls]
        case Apply():
            problems = audit_effects(game.world, game.situation.adventure, order.effects)
            if problems:
                raise PlayError("invalid", "bad_effect", sentence(problems[0].cause))
            return "", [
                _deed(who, commands.Decree(on=who, effects=order.effects), "The GM's ruling")
                for who in dict.fromkeys(order.who)
            ]
        case StartFight():
            return "", [_deed(lead, commands.Ambush(who=lead, foes=order.foes, peril=order.peril), "A fight")]
        case StartEncounter():
            return "", [_deed(lead, commands.Deploy(who=lead, creatures=order.creatures), "A fight")]
        case StartConflict():
            first = next(iter(order.who), lead)
            contend = commands.Contend(
                who=first, setup=order.setup, party=order.who, creatures=order.creatures, peril=order.peril,
                name=order.name, waived=True,
            )  # fmt: skip
            return "", [_deed(first, contend, "A conflict")]
        case RunByHand():
            return "", [_deed(lead, commands.HandRun(actor=order.who, by_hand=order.by_hand), "The GM's ruling")]
        case Teach():
            lessons = (commands.Learn(who=who, ability=order.ability, source="gm") for who in dict.fromkeys(order.who))
            return "", [_deed(lesson.who, lesson, "A lesson") for lesson in lessons]
        case Plain(do="milestone"):
            return "", [_deed(lead, commands.Gift(who=lead, what="milestone", waived=True), "A milestone")]
        case Plain(do="call_off"):
            return "End the fight", [_deed(lead, commands.CallOff(who=lead), "Ending the fight")]
        case Plain(do="proceed"):
            if (up := hand_run_turn(game.state)) is None:
                raise PlayError("conflict", "nobody_up", "It is not the turn of a creature that you run.")
            return "", [by_the_rules(up)]
        case Plain():
            refused = COMMANDS.validate_json(game.turns[-1].refused or "[]")
            if not refused:
                raise PlayError("conflict", "nothing_refused", "The last turn has no refusal to overrule.")
            return "", [
                _deed(getattr(each, "who", lead), each.but(waived=True), "What was refused") for each in refused
            ]


def _deed(who: str, command: commands.Command, title: str) -> Declaration:
    return Declaration(who=who, deeds=(Deed(command=command, title=title),))
