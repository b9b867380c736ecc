"""An ability that a hero made up at one table."""

from .ability import Ability
from .base import Definition, Prose


class Invention(Definition):
    ability: Ability
    owner: str  # the hero's id
    maker: str  # and their name, which outlasts them
    shared: bool = False

    def __hash__(self) -> int:
        return hash((self.ability.id, self.owner, self.shared))


class Draft(Definition):
    """One that is nobody's yet. It waits for its hero's player, or if `asks_host`, for the host."""

    ability: Ability
    pool: str  # the pick that it is made on
    wish: Prose = ""
    in_scene: bool = False
    asks_host: bool = False
    asks_waiver: bool = False  # of the pick
