"""Most turns change one sheet at most, so what is made from a sheet alone is made once."""

import weakref
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, Generic, TypeVar

from ...engine.formula import FormulaError, Number
from ...engine.record import Record
from ...engine.rules.world import World
from ...engine.sheet.situation import Situation
from ...engine.state import State

KEPT = 2048

_T = TypeVar("_T")
_R = TypeVar("_R", bound=Record)
_Reads = dict[str, Number | None]  # None for a name that the story does not have
_in_use: weakref.WeakValueDictionary[tuple[type, str], Any] = weakref.WeakValueDictionary()


def shared(views: Iterable[_R]) -> tuple[_R, ...]:
    """One copy of each serves every sheet that has it, as a hero's next sheet is mostly their last."""
    return tuple(_in_use.setdefault((type(view), view.model_dump_json()), view) for view in views)


class Remembered(Generic[_T]):
    """`make` sees the actor with nobody else, and the story only through what their formulas read of it."""

    def __init__(self, make: Callable[[Situation, str], _T]) -> None:
        self._make = make
        self._place = lru_cache(KEPT)(self._new_place)

    def __call__(self, situation: Situation, who: str) -> _T:
        world, grains = situation.world, situation.state.grains
        actor = situation.sheet(who).actor
        place = self._place(id(world), actor.model_dump_json(), tuple(grains.items()))
        for its_world, reads, made in place[:]:
            if its_world() is world and all(_read(situation, who, name) == read for name, read in reads.items()):
                return made
        apart = _Apart(situation, State(actors={who: actor}, grains=grains, inventions=situation.state.inventions))
        made = self._make(apart, who)
        place[:] = [(weakref.ref(world), apart.reads, made)]
        return made

    def _new_place(self, *_: object) -> list[tuple[weakref.ref[World], _Reads, _T]]:
        return []


class _Apart(Situation):
    def __init__(self, whole: Situation, state: State) -> None:
        super().__init__(whole.world, state)
        self._whole = whole
        self.reads: _Reads = {}

    def read_story(self, reader: str, name: str) -> Number:
        self.reads[name] = None  # which stands if the story does not have it
        self.reads[name] = value = self._whole.read_story(reader, name)
        return value


def _read(situation: Situation, who: str, name: str) -> Number | None:
    try:
        return situation.read_story(who, name)
    except FormulaError:
        return None
