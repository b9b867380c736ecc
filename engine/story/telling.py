"""What a storyteller's word does to the world. It picks the word; the amounts and the limits are the world's."""

from collections.abc import Collection
from itertools import count

from ..apply import Cause, land
from ..commands import Befall, Introduce, Wait
from ..effects import conditions
from ..growth.allowance import too_much
from ..referee import Referee
from ..rules.base import by_id
from ..rules.cast import Character
from ..rules.effects import GiveCondition
from ..rulings import Refused, Told
from ..sheet.build import build_actor
from ..words.names import telling_words
from ..words.plain import capital, listed
from .cards import settle
from .rests import wait

THE_STORY = "The story"
MAX_BYSTANDERS = 6
_MISHAPS = "mishaps"


def befall(referee: Referee, command: Befall) -> None:
    rules, sheet = referee.system.telling, referee.sheet(command.who)
    if referee.fight_of(command.who) is not None:
        raise Refused("in_fight", "in a fight, only the dice do that")
    if sheet.is_gone:
        raise Refused("cannot_act", f"{sheet.actor.name} is past that")
    match command.what:
        case "time":
            _check_word(command, rules.spans, "length of time")
            wait(referee, Wait(who=command.who, duration=rules.spans[command.word]))
        case "harm":
            _harm(referee, command)
        case "condition":
            _check_word(command, rules.conditions, "condition that the story can give")
            _count_mishap(referee, command)
            referee.open("story", referee.world.condition[command.word].name, command.who, subject="condition")
            effect = GiveCondition(kind="condition", condition=command.word, duration=rules.conditions[command.word])
            land(referee, [effect], Cause(command.who, THE_STORY, "story"))
        case "relief":
            _relieve(referee, command)


def introduce(referee: Referee, command: Introduce) -> None:
    """They stay until the party moves on, or until newer faces crowd them out."""
    name, actors = capital(" ".join(command.name.split())), referee.state.actors
    if not telling_words(name):
        raise Refused("nothing_named", "say what they are called")
    if referee.fight_of(command.who) is not None:
        raise Refused("in_fight", "nobody is brought in during a fight")
    written = referee.adventure.people if referee.adventure else ()
    # An adventure's people keep to their own scenes until it is over.
    taken = [actors[who].name for who in referee.present()]
    taken += [] if referee.state.story.ended else [name for each in written for name in (each.name, *each.aliases)]
    if any(telling_words(name) == telling_words(other) for other in taken):
        raise Refused("name_taken", f"{name} is already in the story")
    referee.open("story", name, None, subject="introduce")
    bystanders = [who for who, actor in actors.items() if actor.passing and actor.side == "neutral"]
    for who in bystanders[: max(len(bystanders) + 1 - MAX_BYSTANDERS, 0)]:
        conditions.dismiss(referee, who)
    ids = {*actors, *referee.state.benched, *(each.id for each in written)}
    new = next(f"person_{n}" for n in count(1) if f"person_{n}" not in ids)
    actor = build_actor(referee.world, new, name, "neutral", Character(creature=referee.system.telling.folk))
    actor = actor.but(passing=True, description=" ".join(command.description.split()))
    referee.change(actors={**referee.state.actors, new: actor})
    referee.note(Told(voice="note", text=f"{name} is here."))


def _harm(referee: Referee, command: Befall) -> None:
    harms, who, health = by_id(referee.system.telling.harms), command.who, referee.system.health
    _check_word(command, harms, "severity")
    _count_mishap(referee, command)
    referee.open("story", harms[command.word].name, who, subject="harm")
    land(referee, harms[command.word].effects, Cause(who, THE_STORY, "story harm"))
    if command.waived:
        return
    # Looked at before the aftermath too, which may roll for their life and stand them up again.
    sheet = referee.sheet(who)
    is_emptied = health is not None and bool(sheet.maximum(health.track)) and not sheet.read(health.track)
    if not is_emptied:
        settle(referee)
    if is_emptied or referee.sheet(who).is_down or referee.sheet(who).stopped_by is not None:
        raise too_much(f"that harm would put {sheet.actor.name} down")


def _relieve(referee: Referee, command: Befall) -> None:
    actor, meant = referee.sheet(command.who).actor, (command.word, THE_STORY)
    if not any((held.condition, held.cause) == meant for held in actor.conditions):
        raise Refused("not_given", f"the story can end only a condition that it gave {actor.name}")
    referee.open("story", f"{referee.world.condition[command.word].name} ends", command.who, subject="relief")
    conditions.end(referee, command.who, lambda held: (held.condition, held.cause) == meant)


def _check_word(command: Befall, known: Collection[str], what: str) -> None:
    if command.word not in known:
        choice = f"pick {listed(list(known), 'or')}" if known else "this world has none"
        raise Refused("no_such_word", f"“{command.word}” is not a {what}: {choice}")


def _count_mishap(referee: Referee, command: Befall) -> None:
    gifted = referee.state.story.gifted
    here = gifted.get(command.who, {})
    if here.get(_MISHAPS, 0) >= referee.system.telling.per_scene and not command.waived:
        raise too_much(f"{referee.sheet(command.who).actor.name} has had all the mishaps that one scene allows")
    referee.change_story(gifted={**gifted, command.who: {**here, _MISHAPS: here.get(_MISHAPS, 0) + 1}})
