"""Addressed dice: a roll depends on who rolls, for what and how often before, and on nothing else."""

from collections.abc import Iterator
from hashlib import blake2b
from itertools import count as counting
from struct import Struct
from typing import Protocol

from .formula import Draw

_WORDS = Struct("<16I")
_SPAN = 2**32


class Dice(Protocol):
    def at(self, who: str, purpose: str, count: int) -> Draw:
        """The dice of the roll that `who` makes for `purpose` after `count` earlier ones."""
        ...


class SecretDice:
    """Keyed BLAKE2b of the address, read as 32-bit words. Stored games depend on this exact recipe."""

    algorithm = "blake2b-1"

    def __init__(self, secret: bytes) -> None:
        self._keyed = blake2b(key=secret, person=self.algorithm.encode())

    def at(self, who: str, purpose: str, count: int) -> Draw:
        words = self._words(f"{who}\0{purpose}\0{count}")

        def draw(sides: int) -> int:
            # Words past the last whole multiple of `sides` would favour the low faces.
            fair = _SPAN - _SPAN % sides
            word = next(words)
            while word >= fair:
                word = next(words)
            return word % sides + 1

        return draw

    def _words(self, address: str) -> Iterator[int]:
        for block in counting():
            digest = self._keyed.copy()
            digest.update(f"{address}\0{block}".encode())
            yield from _WORDS.unpack(digest.digest())
