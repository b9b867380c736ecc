"""Takes a game from one version of its world to another."""

from .actors import translated
from .carrying import Carried, carry_over
from .ids import Ids, Renames
from .news import Consequence

__all__ = ["Carried", "Consequence", "Ids", "Renames", "carry_over", "translated"]
