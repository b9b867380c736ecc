"""What every way of rolling gives."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..formula import Thrown


class Throw(NamedTuple):
    dice: Sequence[Thrown]
    names: Mapping[str, int]  # what the bands read; `total` is always among them
    spare: tuple[int, ...] = ()  # what its other dice count as, from the highest down, where they break a tie
    rerolled: tuple[int, ...] = ()  # the faces that were thrown again

    @property
    def is_fumbled(self) -> bool:
        """By its faces alone, whatever is added to them."""
        return bool(self.names.get("dice.fumbled"))
