"""What the wording of an English line gives away: names in it, and whether it acts or only talks."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from ..aiming import words

_SPEECH = re.compile(r'"[^"]*"|“[^”]*”')
_THEN = re.compile(r"[,;.]?\s+(?:and )?then\s+", re.IGNORECASE)
_QUESTION = re.compile(
    r"^(?:can|could|should|would|do|does|did|is|are|was|what|whats|how|why|when|which|who|where)\b"
)
_HOLDING_BACK = re.compile(
    r"\b(?:dont|do not|wont|will not|not going to|not gonna|never|refuse|cant|cannot|didnt|instead of|rather than"
    r"|without|if|unless|maybe|might|should|could|later|tomorrow|next time|next turn|save my|saving|keep my|consider"
    r"|thinking|wonder|wish i|remember|earlier|yesterday|last time|already|used to|about|i have|ive got|i know)\b"
)
_SOMEONE_ELSE = re.compile(r"\b(?:he|she|they|you|casts|uses)\b")
_USING = re.compile(
    r"\b(?:cast|casting|use|using|upcast|invoke|activate|unleash|channel|drink|quaff)"
    r"(?: (?:a|an|the|my|another|spell|cantrip))*$"
)
_CASTING = re.compile(
    r"^(?:i (?:will |now )?)?(?:cast|conjure|summon|teleport)\b(?! (?:off|about|around|aside|my|an? (?:eye|glance|look|line|net))\b)"
)


def parts(line: str) -> list[str]:
    """The two actions of “A, then B”, or the line as it is."""
    return [part for part in _THEN.split(line, maxsplit=1) if part.strip()] or [line]


def deeds(line: str) -> list[str]:
    """The words of a line without what is said aloud in it."""
    return words(_SPEECH.sub(" ", line))


def find_name(said: list[str], name: str) -> tuple[int, int] | None:
    """Where a name stands among the words, allowing for a typo and for spaces left out or put in."""
    wanted = "".join(words(name))
    size = len(words(name))
    spans = [(at, at + n) for n in (size, size - 1, size + 1) if n for at in range(len(said) - n + 1)]
    joined = {span: "".join(said[span[0] : span[1]]) for span in spans}
    exact = next((span for span in spans if joined[span] in (wanted, f"{wanted}s")), None)
    if exact is not None or len(wanted) < 7:
        return exact
    near = (
        span for span in spans if joined[span][0] == wanted[0] and abs(len(joined[span]) - len(wanted)) <= 2
    )
    return next((span for span in near if SequenceMatcher(None, joined[span], wanted).ratio() >= 0.85), None)


def is_question(line: str) -> bool:
    return bool(_QUESTION.search(" ".join(deeds(line)))) or _SPEECH.sub("", line).rstrip().endswith("?")


def holds_back(before: Iterable[str]) -> bool:
    """Whether these words make what follows a plan, a memory, a refusal or someone else's doing."""
    text = " ".join(before)
    return bool(
        _HOLDING_BACK.search(text)
        or _SOMEONE_ELSE.search(text.rpartition("i ")[2] if " i " in f" {text} " else text)
    )


def declares(before: Iterable[str]) -> bool:
    """Whether these words announce that what follows is being used: “I cast”, “use my”."""
    return bool(_USING.search(" ".join(before)))


def is_casting(said: list[str]) -> bool:
    return bool(_CASTING.search(" ".join(said)))
