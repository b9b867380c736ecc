"""What of a model's reply is fit to show as story."""

import re
from collections.abc import Collection, Iterable
from itertools import pairwise

MAX_CHARACTERS = 1500  # it ends with the sentence that passes this

# Prose stops at a call written out as text, or at thinking that has not ended yet.
_NOT_PROSE = re.compile(r"<tool_call|<think|\[?\s*\{|```|check_result")
_SENTENCE_END = re.compile(r"[.!?…。][”\"’']?\s+|\n\s*")
_FINISHED = re.compile(r"[.!?…。][”\"’']?$")
_MARKDOWN = re.compile(r"\*+|(?<!\w)_+|_+(?!\w)|`|^[ \t]*(?:#+|>|-{3,})[ \t]*", re.MULTILINE)
_A_ROLL = re.compile(r"\b(?:roll(?:ed|s|ing)?|natural|nat)(?: an?| of| a natural)? (\d+)\b", re.IGNORECASE)
_WORTH_COMPARING = 20  # letters; a short sentence can come twice in good faith
_ECHOES_ALLOWED = 2


class Prose:
    """Small models copy earlier turns and then go round in circles, so a sentence is shown only once."""

    def __init__(self, told_before: Iterable[str], to_be_told: Iterable[str], rolled: Collection[int] = ()) -> None:
        self._rolled = {str(number) for number in rolled}
        self._stale = _letters_of(told_before) - _letters_of(to_be_told)
        self.text = ""
        self.has_run_on = False  # nothing more that the model writes will be used

    def read(self, reply: str, *, ended: bool = False, cut: bool = False) -> str:
        """Takes the whole reply so far. Of one that was `cut` short, an unfinished sentence is dropped."""
        prose = _NOT_PROSE.split(reply.rpartition("</think>")[2], maxsplit=1)[0].lstrip()
        *sentences, tail = _split(_MARKDOWN.sub("", prose))
        if ended and (not cut or _FINISHED.search(tail)):
            sentences.append(tail)
        seen, kept, echoes = set(self._stale), "", 0
        for sentence in sentences:
            letters = _letters(sentence)
            if letters in seen and len(letters) >= _WORTH_COMPARING:
                echoes += 1
            elif self._rolled.issuperset(_A_ROLL.findall(sentence)):
                seen.add(letters)
                kept += sentence
            self.has_run_on = len(kept) > MAX_CHARACTERS or (echoes > _ECHOES_ALLOWED and bool(kept.strip()))
            if self.has_run_on:
                break
        self.has_run_on |= len(tail) > MAX_CHARACTERS
        # A sentence under way is held back while it could still turn out to be an old one, a false roll or a tag.
        if not (
            ended or self.has_run_on or _A_ROLL.search(tail) or any(old.startswith(_letters(tail)) for old in seen)
        ):
            kept += tail.partition("<")[0]
        self.text = kept.strip()
        return self.text


def _split(text: str) -> list[str]:
    """Sentences with the space that follows each, and last whatever is left over."""
    ends = [0, *(end.end() for end in _SENTENCE_END.finditer(text))]
    return [text[start:end] for start, end in pairwise((*ends, len(text)))]


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.casefold())


def _letters_of(texts: Iterable[str]) -> set[str]:
    return {_letters(sentence) for text in texts for sentence in _split(text)}
