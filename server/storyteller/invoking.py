"""A Spirit that a line invokes by its words. It is read by code, whichever judge reads the rest."""

import re

from ...engine.growth import spirits
from ..actions import InvokeAction
from .aiming import words
from .moment import Moment

_NO_DEED = re.compile(r"\b(?:not|never|dont|wont|if|should|could|can|might)\b")
_JOINS = frozenset({"i", "we", "and", "then", "while", "by", "as", "to"})


def invocation(moment: Moment, line: str) -> tuple[InvokeAction, str] | None:
    """With what is left of the line."""
    rules, found = moment.situation.system.spirits, re.search(r"\binvok(?:e|ing)\b", line, re.IGNORECASE)
    if rules is None or found is None or line.rstrip().endswith("?"):
        return None
    before, after = line[: found.start()], line[found.end() :]
    for track in () if _NO_DEED.search(" ".join(words(before))) else rules.tracks:
        own = re.findall(r"[^\W_]+", spirits.called(moment.situation, moment.hero, track))
        if own and (named := re.search(r"\W+".join(own), after, re.IGNORECASE)):
            rest = (part.strip(' ,.;:"“”') for part in (before, after[named.end() :]))
            return InvokeAction(spirit=track), " ".join(part for part in rest if not _JOINS.issuperset(words(part)))
    return None
