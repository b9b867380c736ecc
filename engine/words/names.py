"""Finding a thing by what someone calls it."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

from ..rules.base import Named

_FILLER = {"a", "an", "the", "of", "some", "spell", "their", "your", "s"}


_T = TypeVar("_T", bound=Named)


def called(name: str, among: Iterable[_T]) -> _T | None:
    """Whatever the order of its words, their case, or a plural."""
    wanted = telling_words(name)
    fits = [each for each in among if wanted in (telling_words(each.name), telling_words(each.id))]
    return fits[-1] if fits and wanted else None  # gear that is written out comes after the carriers


@lru_cache(maxsize=8192)
def telling_words(name: str) -> frozenset[str]:
    return frozenset(
        re.sub(r"e?s$|e$", "", word) for word in re.findall(r"[^\W_]+", name.casefold()) if word not in _FILLER
    )
