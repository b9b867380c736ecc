"""The rules. Pure: no I/O, clock, global randomness, web, database or model.

The names below, and the commands in `commands`, are the public surface.
"""

from . import commands
from .dice import Dice, SecretDice
from .rule import Ruled, play_on, rule
from .rules.world import World
from .rulings import Refusal, Ruling
from .sheet.build import build_actor
from .state import State

__all__ = [
    "Dice",
    "Refusal",
    "Ruled",
    "Ruling",
    "SecretDice",
    "State",
    "World",
    "build_actor",
    "commands",
    "play_on",
    "rule",
]
