"""Telling a model's thinking from its story, whichever way it marks the two."""

import re

_TAG = r"(?:think|thinking|thought|thoughts|reasoning|analysis|scratchpad)"
_OPENS = re.compile(rf"[<\[◁]{_TAG}[>\]▷]|<\|channel\|>analysis", re.IGNORECASE)
_CLOSES = re.compile(rf"[<\[◁]/{_TAG}[>\]▷]|<\|channel\|>final<\|message\|>", re.IGNORECASE)
# How thinking starts when a chat template has swallowed its opening tag.
_OPENINGS = (
    "okay,", "ok,", "alright,", "hmm", "let me ", "let's see", "let's think", "we need", "we have", "we are", "i need",
    "i should", "i must", "i will", "i'll ", "first, i", "so, the", "so the user", "the user", "the player",
    "thinking", "analysis", "reasoning",
)  # fmt: skip


def story_in(reply: str, *, finished: bool, thinks_unmarked: bool) -> str:
    """What is known not to be thinking. A reply that may be is held back until it closes that, or is `finished`."""
    pieces = _CLOSES.split(reply)
    if len(pieces) == 1 and not finished and (thinks_unmarked or _may_be_thinking(reply)):
        return ""
    # Before a closing tag, only what came ahead of an opening one is story.
    ahead = (opened[0] for piece in pieces[:-1] if len(opened := _OPENS.split(piece, maxsplit=1)) > 1)
    return " ".join(filter(None, (*map(str.strip, ahead), _OPENS.split(pieces[-1], maxsplit=1)[0].lstrip())))


def is_unmarked(reply: str) -> bool:
    """Whether it closed thinking that it never opened."""
    first, *rest = _CLOSES.split(reply, maxsplit=1)
    return bool(rest) and not _OPENS.search(first)


def _may_be_thinking(reply: str) -> bool:
    start = reply.lstrip()[:20].lower().replace("’", "'")
    return any(start.startswith(opening) or opening.startswith(start) for opening in _OPENINGS)
