"""Fights in which foes never roll: a hero's own roll decides both progress and harm, and nobody waits for a turn."""

from ..commands import Attempt, Use
from ..referee import Referee
from ..rules.ability import Ability
from ..story.attempts import attempt
from ..story.cards import settle


def roll_after(referee: Referee, command: Use, ability: Ability) -> None:
    """An ability with no check of its own is used first, and then the fight's roll is made as usual."""
    who, rolls, fight = command.who, referee.system.fights.rolls, referee.fight_of(command.who)
    if fight is None or fight.rhythm != "consequences" or not rolls:
        return
    if ability.use.mode != "auto" or ability.free or ability.trigger or command.alone:
        return
    settle(referee)
    enemies = referee.enemies(who)
    if referee.sheet(who).is_down or not enemies:
        return
    referee.fresh.clear()  # what the ability gave is for this very roll
    target = next((name for name in command.targets if name in enemies), None)
    usual = Attempt(who=who, check=rolls[0], target=target, terms=command.terms)
    attempt(referee, usual.but(by_hand=command.by_hand, hasty=command.hasty))
