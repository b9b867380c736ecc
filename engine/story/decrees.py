"""What a GM does by their own word."""

from ..apply import Cause, land
from ..commands import Decree, HandRun, Harm
from ..effects.damage import hurt
from ..referee import Referee
from ..rulings import Refused, Told


def decree(referee: Referee, command: Decree) -> None:
    """The effects must have passed the world's checks."""
    referee.open("gm", "The GM rules", None, targets=(referee.sheet(command.on).who,))
    land(referee, command.effects, Cause(command.on, "The GM", "decree"))


def hand_run(referee: Referee, command: HandRun) -> None:
    actor = referee.sheet(command.actor).actor
    if actor.is_hero:
        raise Refused("is_hero", f"{actor.name} is a hero, whom code never runs")
    referee.change_actor(actor.id, hand_run=command.by_hand)
    referee.open("gm", "The GM rules", None, subject="hand_run")
    referee.note(Told(voice="note", text=f"{actor.name} is run by {'the GM' if command.by_hand else 'the rules'}."))


def harm(referee: Referee, command: Harm) -> None:
    health = referee.system.health
    if health is None:
        raise Refused("no_health", "this system has no health to harm")
    for blow in command.blows:
        for word, known, what in ((blow.type, health.types, "type"), (blow.source, health.sources, "source")):
            if word is not None and known and word not in known:
                raise Refused("no_such_damage", f"“{word}” is not a damage {what} here: {', '.join(known)}")
    referee.open("harm", "Harm", None, targets=tuple(referee.sheet(who).who for who in command.targets))
    for who in command.targets:
        for blow in command.blows:
            hurt(referee, who, blow.amount, blow.type, blow.source)
