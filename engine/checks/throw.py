"""What every way of rolling gives."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..formula import Thrown


class Throw(NamedTuple):
    dice: Sequence[Thrown]
    names: Mapping[str, int]  # what the bands read; `total` is always among them
