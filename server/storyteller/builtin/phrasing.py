"""The plain words around a name. They err in other places than the encoder does, so the two are weighed together."""

import re
from collections.abc import Iterator
from zlib import crc32

from .mentions import Mention

BUCKETS = 2**16
_TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)?|[.,?!\"]|--")
_STOPS = (".", "?", "!")


def figures(mention: Mention) -> list[int]:
    """The buckets that its phrasing falls in."""
    return sorted({crc32(gram.encode()) % BUCKETS for gram in _grams(mention)})


def _grams(mention: Mention) -> Iterator[str]:
    before, after = _tokens(mention.before)[::-1], _tokens(mention.after)
    yield ""  # the bias
    yield f"between {before[0]} {after[0]}"
    for side, tokens in (("before", before), ("after", after)):
        own = tokens[: next((at + 1 for at, token in enumerate(tokens) if token in _STOPS), len(tokens))]
        yield from (f"{side} next {tokens[:n]}" for n in (1, 2, 3, 4))
        yield from (f"{side} near {token}" for token in own[:5])
        yield from (f"{side} {own[at : at + n]}" for n in (1, 2, 3) for at in range(min(len(own), 20)))
        yield f"{side} far end {own[-2:]}"


def _tokens(text: str) -> list[str]:
    found = _TOKEN.findall(re.sub(r"\d+", "9", text.casefold().replace("’", "'")))
    return found or ["."]
