"""An ability as one actor has it."""

from dataclasses import dataclass, field

from ..rules.ability import Ability
from ..rules.cast import Gear
from ..sheet.make_up import Applied, Given
from ..state import Affliction


@dataclass(frozen=True)
class Grant:
    ability: Ability
    rank: int = 1
    gear: Gear | None = None  # the weapon that it swings, or the item that lends it
    given: Given = field(default_factory=dict[str, int])
    charges: int | None = None  # what it takes of the item's, in place of its own cost
    up_to: int | None = None  # the level that further charges can raise it to
    lent: Affliction | None = None  # the condition that lends it
    shape: str = ""  # how this use of it differs from the usual one, in words
    gate: int | None = None  # what the roll for its augments must meet, where its own roll has no difficulty
    extra: tuple[Applied, ...] = ()  # what they add to its roll
    terms: tuple[str, ...] = ()  # and how that roll tells of them

    @property
    def name(self) -> str:
        """With the item that lends it, as they may also know it for themself."""
        if self.gear is None or self.is_weapon:
            return self.ability.name
        return self.gear.name if self.gear.lends else f"{self.gear.name}: {self.ability.name}"

    @property
    def is_paid_by_gear(self) -> bool:
        return self.charges is not None or self.consumes is not None

    @property
    def is_the_turns_ability(self) -> bool:
        """A weapon is not, and nor is going on with something that was begun earlier."""
        return not (self.is_weapon or self.lent)

    @property
    def is_weapon(self) -> bool:
        return "weapon" in self.given

    @property
    def consumes(self) -> Gear | None:
        return self.gear if self.gear is not None and self.gear.consumed else None
