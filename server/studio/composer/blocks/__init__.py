"""The pieces that a composed world is made of, as JSON with gaps.

`${name}` in a key or a string is a gap. A string that is one gap alone becomes the value itself: a list is spliced
into the list around it, and None is left out. An object with an `if` is left out unless that value is true.
"""

import json
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from ...documents import as_list, as_object

_GAP = re.compile(r"\$\{(\w+)\}")


@cache
def block(name: str) -> Any:
    return json.loads(files(__name__).joinpath(f"{name}.json").read_bytes())


def filled(piece: Any, values: Mapping[str, Any]) -> Any:
    """A value is never searched for gaps of its own, so a person's text stays text."""
    if isinstance(piece, str):
        whole = _GAP.fullmatch(piece)
        return values[whole[1]] if whole else _GAP.sub(lambda gap: str(values[gap[1]]), piece)
    if (entries := as_list(piece)) is not None:
        made = (filled(entry, values) for entry in entries)
        return [
            each for entry in made for each in (entry if as_list(entry) is not None else [entry]) if each is not None
        ]
    if (fields := as_object(piece)) is None:
        return piece
    if "if" in fields and not values[fields["if"]]:
        return None
    pairs = ((filled(key, values), filled(value, values)) for key, value in fields.items() if key != "if")
    return {key: value for key, value in pairs if value is not None}
