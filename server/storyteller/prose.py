"""What of a model's reply is fit to show as story."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Protocol

from .claims import FIGURE, Claims
from .thinking import story_in

MAX_CHARACTERS = 1500  # it ends with the sentence that passes this

# Prose stops at a call written out as text.
_NOT_PROSE = re.compile(r"</?(?:tool|function|invoke)|<[|｜]|\[TOOL_|\[?\s*\{|```|check_result", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?…][”\"’']?\s+|[。！？][”」]?\s*|\n\s*")
_FINISHED = re.compile(r"[.!?…。！？][”\"’'」]?$")
_MARKDOWN = re.compile(r"\*+|(?<!\w)_+|_+(?!\w)|`|^[ \t]*(?:#+|>|-{3,})[ \t]*", re.MULTILINE)
# A tool's name or its call, a tag, a label from the prompt, or talk about the telling.
_MACHINERY = re.compile(
    r"[^\W_]_[^\W_]|\w\(\w+ ?[=:]|^\w+\(|</?[a-z|][^<>]*>|^\W*(?:secret|recalled|noted|plan|thread)\b[^:.]{0,60}:"
    r"|\b(?:tool|function)[ -]calls?\b|\b(?:call|invok)\w* (?:the|a|any|no) (?:\w+ )?(?:tool|function)s?\b"
    r"|\bthe (?:user|player) (?:wants|writes|wrote|says|said|asks|asked|is|has)\b|\bsystem prompt\b|\bas an ai\b"
    r"|^(?:okay|ok|so|now|first)?,? ?(?:i|we) (?:need to|should|must|will) (?:narrate|describe|write|respond)\b",
    re.IGNORECASE,
)
_UNSURE = re.compile(r"[<\[◁]|(?<!\S)\S*[_(]|\b(?:d\d|critical|saving)", re.IGNORECASE)
_SAYS = (
    r"(?:say|said|repl(?:y|ie)|ask|answer|whisper|shout|mutter|murmur|declare|promise|agree|insist|tell|add)(?:s|d|ed)?"
)
_QUOTED = re.compile(r"[“\"]([^“”\"]*)[”\"]")
_ATTRIBUTION = re.compile(rf"[a-z]|(?:\w+ ){{1,2}}{_SAYS}\b")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
_WORTH_COMPARING = 20  # letters; a short sentence can come twice in good faith
_ECHOES_ALLOWED = 2


class Guard(Protocol):
    def allow(self, sentence: str) -> bool: ...


class Voices:
    """Finds speech that is put in a hero's mouth, and that their player did not write."""

    def __init__(self, heroes: Sequence[str], written: str) -> None:
        names = "|".join(re.escape(name) for hero in heroes for name in (hero, *hero.split()[:1]))
        who = f"(?:you|{names})" if names else "you"
        self._speaks = re.compile(
            rf"\0 ?(?:{who} {_SAYS}|{_SAYS} (?:{names or '(?!)'}))\b|\b{who} {_SAYS}(?: \w+)?[,:] ?\0", re.I
        )
        self._written = set(re.findall(r"\w+", written.casefold()))

    def allow(self, passage: str) -> bool:
        if not self._speaks.search(_QUOTED.sub("\0", passage)):
            return True
        spoken = re.findall(r"\w+", " ".join(_QUOTED.findall(passage)).casefold())
        return 2 * sum(word in self._written for word in spoken) >= len(spoken)


class Prose:
    """Small models copy earlier turns and then go round in circles, so a sentence is shown only once."""

    def __init__(
        self,
        told_before: Iterable[str],
        to_be_told: Iterable[str],
        claims: Guard | None = None,
        voices: Voices | None = None,
        *,
        most: int = MAX_CHARACTERS,
        thinks_unmarked: bool = False,
    ) -> None:
        self._written = _letters_of(to_be_told)
        self._stale = _letters_of(told_before) - self._written
        self._claims, self._voices, self._most, self._thinks_unmarked = claims, voices, most, thinks_unmarked
        self._verdicts: dict[str, bool] = {}
        self.text = ""
        self.has_run_on = False  # nothing more that the model writes will be used

    def read(self, reply: str, *, ended: bool = False, cut: bool = False) -> str:
        """Takes the whole reply so far. Of one that was `cut` short, an unfinished sentence is dropped."""
        story = story_in(_UNPRINTABLE.sub("", reply), finished=ended and not cut, thinks_unmarked=self._thinks_unmarked)
        *passages, tail = _passages(_MARKDOWN.sub("", _NOT_PROSE.split(story, maxsplit=1)[0]))
        if ended:
            passages += [tail] if not cut or _FINISHED.search(tail.rstrip()) else []
        seen, kept, echoes, self.has_run_on = set(self._stale), "", 0, False
        for passage in passages:
            sentences = [letters for letters in map(_letters, _split(passage)) if len(letters) >= _WORTH_COMPARING]
            if not seen.isdisjoint(sentences):
                echoes += 1
            elif self._is_fit(passage):
                seen.update(sentences)
                kept += passage
            elif passage.endswith("\n"):
                kept = kept.rstrip() + "\n\n"
            self.has_run_on = len(kept) > self._most or (echoes > _ECHOES_ALLOWED and bool(kept.strip()))
            if self.has_run_on:
                break
        self.has_run_on |= len(tail) > self._most
        self.text = (kept if ended or self.has_run_on else kept + self._safe_start(tail, seen)).strip()
        return self.text

    def _safe_start(self, tail: str, seen: set[str]) -> str:
        """A sentence under way is shown up to where it could turn out to be an old one, a figure or a tag."""
        for sentence in filter(None, map(_letters, _split(tail))):
            if any(old.startswith(sentence) for old in seen):
                return ""
        if _MACHINERY.search(tail) or (self._claims and not FIGURE.search(tail) and not self._claims.allow(tail)):
            return ""
        return tail[: min((found.start() for each in (FIGURE, _UNSURE) if (found := each.search(tail))), default=None)]

    def _is_fit(self, passage: str) -> bool:
        if passage not in self._verdicts:
            sentences = [each.strip() for each in _split(passage) if _letters(each) not in self._written]
            self._verdicts[passage] = not any(sentences) or (
                not any(_MACHINERY.search(each) for each in sentences)
                and (self._claims is None or all(map(self._claims.allow, sentences)))
                and (self._voices is None or self._voices.allow(passage))
            )
        return self._verdicts[passage]


def without(text: str, claims: Claims) -> str:
    """A whole text, less its thinking, its tool text and what the rulings do not bear out."""
    return Prose((), (), claims, most=len(text)).read(text, ended=True)


def _split(text: str) -> list[str]:
    """Sentences with the space that follows each, and last whatever is left over."""
    ends = [0, *(end.end() for end in _SENTENCE_END.finditer(text))]
    return [text[start:end] for start, end in pairwise((*ends, len(text)))]


def _passages(text: str) -> list[str]:
    """As `_split`, but a speech stays in one piece with who says it, so that it stands or goes whole."""
    passages: list[str] = []
    for sentence in _split(text):
        last = passages[-1] if passages and not passages[-1].endswith("\n") else ""
        is_open = last.count("“") > last.count("”") or last.count('"') % 2
        if is_open or (last.rstrip().endswith(("”", '"')) and _ATTRIBUTION.match(sentence)):
            passages[-1] += sentence
        else:
            passages.append(sentence)
    return passages


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.casefold())


def _letters_of(texts: Iterable[str]) -> set[str]:
    return {_letters(sentence) for text in texts for sentence in _split(text)}
