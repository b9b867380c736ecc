"""What the wording of an English line gives away: names in it, and whether it acts or only talks."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Literal

from ..aiming import words

_SPEECH = re.compile(r'"[^"]*"|“[^”]*”')
_THEN = re.compile(r"[,;.]?\s+(?:and )?then\s+", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[,;.!?]\s|\s(?:so|but)\s", re.IGNORECASE)
_QUESTION = re.compile(r"(?:can|could|should|would|do i|does|did|is|are|was|what|whats|how|why|which|who|where)\b")
_REFUSING = re.compile(
    r"\b(?:dont|do not|wont|will not|not going to|not gonna|never|refuse|cant|cannot|didnt|instead of|rather than)\b"
)
_SUPPOSING = re.compile(r"\b(?:if|unless|when|once|until)\b")
_NOT_NOW = re.compile(
    r"\b(?:without|maybe|might|should|could|later|tomorrow|next time|next turn|save my|saving|keep my|consider"
    r"|thinking|wonder|wish i|remember|earlier|yesterday|last time|already|used to|about|i have|ive got|i know)\b"
)
_USING = re.compile(
    r"\b(?:cast|casting|use|using|upcast|invoke|activate|unleash|channel|drink|quaff)"
    r"(?: (?:a|an|the|my|another|spell|cantrip))*$"
)
_CASTING = re.compile(
    r"(?:i (?:will |now )?)?(?:cast|conjure|summon|teleport)\b"
    r"(?! (?:off|about|around|aside|my|an? (?:eye|glance|look|line|net))\b)"
)
_I_CAST = re.compile(r"(?:(?:ok|okay|so|then|now),? )*i (?:cast(?: an?| my)?|use) ", re.IGNORECASE)
_WHERE = re.compile(
    r"(?: (?:at|on|in|into|onto|over|under|behind|inside|outside|around|there|here)(?: [\w'’#-]+){0,6})?"
    r"[.!]?",
    re.IGNORECASE,
)
_PAST = re.compile(
    r"\b(?:ago|before|when|while|after|back|though|too|was|were|had|did|\w+ed|\w*(?:day|night)|morning|evening|noon|dawn"
    r"|dusk|breakfast|lunch|dinner|camp|start|beginning|times?|rounds?|turns?|fight|week|session)\b"
)
_INVENTING = re.compile(
    r"\b(?:research|invent|devis|develop|work\w* (?:\w+ ){0,2}(?:on|out))\w* an? (?:\w+ ){0,2}(?:spell|cantrip)\b"
)
_CAST_BY_NAME = re.compile(r"(?:i )?cast (\w+(?: of)?(?: \w+)??)(?:$| (?:on|at|and)\b)")
_CONSUMING = re.compile(
    r"(?:i |ill )?(?:\w+ly )?(?:drink|quaff|chug|down|swig|gulp|eat|read|use|throw|hurl|lob|toss)"
    r" (?:an?|my|the) (\w+)(?: (?:at|on) .+)?$"
)
_RESTING = re.compile(
    r"(?:(?:i|we|lets?|let us) )?(?:take a |have a )?(?:(short|quick)|(long|full))? ?rest(?: here| now)?"
    r"(?: for (?:(a bit|a while|a moment)|(the night)))?"
)
_ADDRESSING = re.compile(
    r"(?:i )?(?:want to |try to |\w+ly )?(?:ask|tell|say|thank|greet|answer|reply|explain|mention|remind|admit)\b"
)
_APPROACHING = re.compile(r"(?:i )?(?:talk|speak|chat|greet|approach|ask|question)(?: to| with)? them$")
_ATTACKING = re.compile(
    r"(?:i )?(?:attack|hit|strike|fight|kill|charge|finish)(?: at)?(?: (?:them|it|him|her))?(?: (?:again|off))?$"
)
_VIOLENCE = re.compile(
    r"(?:(?:i|we|ill|will|now|just|try to|\w+ly) )*"
    r"(?:(hit|strike|punch|kick|stab|slash|swing|smash|bash|chop|club|whack|wrestle|tackle|headbutt|charge|shoot)"
    r"(?: (?:at|into))?(?:$| (?:again|them|it|him|her|my|with)\b)|(throw) .+ at (?:them|it|him|her)\b)"
)
_MAGIC = re.compile(r"\b(?:use|using|with|by|work) (?:some |my |a )?(?:magic|spell)\b")
_MORE = re.compile(r"\d|level|lvl|slot|upcast|high|strong|power|bigg|extra|\bmax|\ball\b|everything", re.IGNORECASE)
_COMMON = frozenset({
    "a", "an", "and", "as", "at", "be", "by", "for", "from", "i", "if", "im", "in", "into", "is", "it", "its", "me",
    "my", "of", "on", "one", "or", "out", "some", "someone", "something", "that", "the", "their", "them", "they",
    "this", "to", "try", "up", "use", "what", "with", "you", "your",
})  # fmt: skip


def parts(line: str) -> list[str]:
    """The two actions of “A, then B”, or the line as it is."""
    return [part for part in _THEN.split(line, maxsplit=1) if part.strip()] or [line]


def joined(line: str) -> list[str]:
    """The two sides of the first “and”, or the line as it is."""
    return [part for part in re.split(r",?\s+and\s+", line, maxsplit=1, flags=re.IGNORECASE) if part.strip()]


def clauses(line: str) -> list[list[str]]:
    """The words of each clause, without what is said aloud."""
    return [said for clause in _CLAUSE_END.split(_SPEECH.sub(" ", line)) if (said := words(clause))]


def deeds(line: str) -> list[str]:
    return words(_SPEECH.sub(" ", line))


@lru_cache(maxsize=8192)
def stems(text: str) -> frozenset[str]:
    """The telling words, cut down so that “stab” meets “stabbing”."""
    cut = (re.sub(r"(?:ing|ed|es|s|e)$", "", word) for word in words(text) if word not in _COMMON)
    return frozenset(re.sub(r"(.)\1$", r"\1", stem) for stem in cut if len(stem) > 2)


def violence(anonymous_line: str) -> str | None:
    """The verb of a line that opens with a blow at someone: “I kick them downstairs”, but not “I kick the door”."""
    found = _VIOLENCE.match(anonymous_line)
    return found[1] or found[2] if found else None


def is_bare(anonymous_line: str) -> bool:
    """Whether the line is one verb and whom it is done to: “I stab them again”."""
    return len([word for word in words(anonymous_line) if word not in (*_COMMON, "him", "her", "again")]) == 1


def lists(when: str, verb: str) -> bool:
    """Whether a `when` has the verb among its deeds: “punching, stabbing”."""
    return any(f"{stem}ing" in words(when) for stem in (verb, verb.removesuffix("e"), verb + verb[-1]))


def find_name(said: Sequence[str], name: str) -> tuple[int, int] | None:
    """Where a name stands among the words, allowing for a typo and for spaces left out or put in."""
    wanted, size = "".join(words(name)), len(words(name))
    starts = [at for at, word in enumerate(said) if word[0] == wanted[:1]]
    if not starts:
        return None
    spans = [(at, at + n) for n in (size, size - 1, size + 1) for at in starts if n > 0 and at + n <= len(said)]
    joined = {span: "".join(said[span[0] : span[1]]) for span in spans}
    exact = next((span for span in spans if joined[span] in (wanted, f"{wanted}s")), None)
    if exact is not None or len(wanted.removeprefix("the")) < 7:
        return exact
    # Not a typo and a stray space at once: “break the” is no “breather”.
    spans = [span for span in spans if span[1] - span[0] <= size]
    near = (span for span in spans if abs(len(joined[span]) - len(wanted)) <= 2)
    return next((span for span in near if SequenceMatcher(None, joined[span], wanted).ratio() >= 0.85), None)


def is_question(line: str) -> bool:
    last = clauses(line)[-1:]
    return _SPEECH.sub("", line).rstrip().endswith("?") or bool(last and _QUESTION.match(" ".join(last[0])))


def refuses(said: Sequence[str]) -> bool:
    return bool(_REFUSING.search(" ".join(said)))


def supposes(line: str) -> bool:
    """Whether the line opens with a condition: “If it moves, I…”."""
    return bool(_SUPPOSING.match(" ".join(deeds(line))))


def hopes(line: str) -> bool:
    """Whether the line opens by wishing that something were so."""
    return bool(re.match(r"(?:i )?(?:hope|pray|wish) (?:that|there\w*|for)\b|with any luck", " ".join(deeds(line))))


def holds_back(before: Sequence[str]) -> bool:
    """Whether these words make what follows a plan, a memory, a refusal or someone else's doing."""
    someone_else = before[:1] in (["he"], ["she"], ["they"], ["you"]) and "i" not in before
    return refuses(before) or someone_else or bool(_NOT_NOW.search(" ".join(before))) or "casts" in before


def remarks_on(after: Sequence[str]) -> bool:
    """Whether these words make what went before the subject of a remark."""
    return bool(after) and after[0] in ("is", "was", "would", "does", "has", "costs", "sounds", "seems")


def declares(before: Sequence[str]) -> bool:
    """Whether these words announce that what follows is being used: “I cast”, “use my”."""
    return bool(_USING.search(" ".join(before)))


def only_casts(before: str, after: str) -> bool:
    """Whether all around a name is “I cast” and where. “Cast” is its own past tense, so this can pass for a memory."""
    if not (_I_CAST.fullmatch(before) and _WHERE.fullmatch(after)):
        return False
    rest = " ".join(words(after))
    return not (_PAST.search(rest) or _SUPPOSING.search(rest) or holds_back(rest.split()))


def invents(line: str) -> bool:
    """Whether it is work towards a new spell, which sounds like the use of an old one."""
    return bool(_INVENTING.search(" ".join(deeds(line))))


def is_casting(line: str) -> bool:
    return any(_CASTING.match(said) or _MAGIC.search(said) for said in map(" ".join, clauses(line)))


def name_cast(line: str) -> list[str]:
    """The name in “I cast zorblat”, which is no description of anything."""
    if not is_casting(line):
        return []
    found = (_CAST_BY_NAME.match(" ".join(clause)) for clause in clauses(line))
    return next((said for match in found if match and (said := match[1].split())[0] not in _COMMON), list[str]())


def consumed(line: str) -> str | None:
    """The thing in “I drink my potion”."""
    return next((match[1] for clause in clauses(line) if (match := _CONSUMING.match(" ".join(clause)))), None)


def rest_wanted(line: str) -> Literal["short", "long", "any"] | None:
    """Of a line that says nothing else."""
    found = _RESTING.fullmatch(" ".join(words(line)))
    return found and ("short" if found[1] or found[3] else "long" if found[2] or found[4] else "any")


def addresses_someone(line: str) -> bool:
    """Whether the line reports speech, whose subject may sound like any power: “I ask her about the hawk”."""
    return bool(_ADDRESSING.match(" ".join(deeds(line))))


def only_approaches(anonymous_line: str) -> bool:
    """“I talk to them”, with no word of what about."""
    return bool(_APPROACHING.match(anonymous_line))


def only_attacks(anonymous_line: str) -> bool:
    """“I attack them”, with no word of what with."""
    return bool(_ATTACKING.match(anonymous_line))


def asks_for_more(line: str) -> bool:
    """Whether the line has any word of a higher slot."""
    return bool(_MORE.search(line))
