"""The rules. Pure: no I/O, clock, global randomness, web, database or model.

The names below, and the commands in `commands`, are the public surface.
"""

from . import commands
from .dice import Dice, SecretDice
from .growth.creation import Plan, create
from .rounds import declare, play_on
from .rule import Ruled, rule
from .rules.world import World
from .rulings import Refusal, Ruling
from .sheet.build import build_actor
from .state import Declaration, Deed, State

__all__ = [
    "Declaration",
    "Deed",
    "Dice",
    "Plan",
    "Refusal",
    "Ruled",
    "Ruling",
    "SecretDice",
    "State",
    "World",
    "build_actor",
    "commands",
    "create",
    "declare",
    "play_on",
    "rule",
]
