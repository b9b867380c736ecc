"""One thing that is remembered, and what a model may write as one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ....engine.words.names import telling_words

Kind = Literal["person", "place", "promise", "fact", "thread", "plan", "lore", "event", "summary"]
FACTS: tuple[Kind, ...] = ("person", "place", "promise", "fact")
UNFINISHED: tuple[Kind, ...] = ("thread", "plan")
FIRST_SIGHT = {"person": "who they are", "place": "what it is"}  # the topics under which each is first described
MAX_ABOUT, MAX_TEXT = 60, 300
_COMMON = telling_words(
    "i me my we us our you he him his she her it its they them this that these those and or but if so as at by for "
    "from in into on onto to with about is are was were be been am do does did have has had will would can could "
    "not no what who whom where when why how which there here then than up down out again any all go get ask"
)


@dataclass(frozen=True)
class Note:
    kind: Kind
    about: str
    text: str
    topic: str = ""  # which side of its subject: a note on the same subject and topic takes its place
    secret: bool = False

    @property
    def key(self) -> str:
        if self.kind in ("event", "summary"):
            return "summary" * (self.kind == "summary")
        # With no topic, nothing says that two notes are about the same thing unless they are the same.
        return f"{subject(self.about)}: {subject(self.topic or self.text)}"

    @property
    def wording(self) -> str:
        """With its subject, unless the text already names it."""
        named = telling_words(self.about) <= telling_words(self.text)
        return self.text if named else f"{self.about}: {self.text}"


@dataclass(frozen=True)
class Recalled:
    """What a narrator is reminded of in one turn. In each, what matters most comes first."""

    summary: str = ""
    always: Sequence[Note] = ()  # lore that is always on, and what the host has pinned
    unfinished: Sequence[Note] = ()
    found: Sequence[Note] = ()


def subject(name: str) -> str:
    return " ".join(sorted(telling_words(name))) or name.casefold()


def words_in(text: str) -> frozenset[str]:
    """Those that say something."""
    return telling_words.__wrapped__(text) - _COMMON  # whole sentences would only crowd its cache


def gives_away(text: str, secrets: Sequence[str], told: Sequence[str]) -> bool:
    """Whether half of what it adds to the story as told is in the words of a secret."""
    new = words_in(text) - words_in(" ".join(told))
    return bool(new) and 2 * len(new & words_in(" ".join(secrets))) >= len(new)


def note_from(found: Mapping[str, Any]) -> Note:
    """From a model's arguments, once they have passed the schema."""
    kind: Kind = found["kind"]
    return Note(
        kind="fact" if found.get("status") == "settled" else kind,
        about=tidied(found["about"], MAX_ABOUT),
        topic=tidied(found.get("topic", ""), MAX_ABOUT),
        text=tidied(found["text"], MAX_TEXT),
        secret=kind in UNFINISHED or found.get("status") == "secret",
    )


def tidied(text: str, limit: int) -> str:
    """On one line, with nothing that cannot be stored. What is too long ends at a sentence, or else at a word."""
    text = " ".join("".join(each if each.isprintable() else " " for each in text).split())
    if len(text) <= limit:
        return text
    whole = text[:limit].rpartition(". ")[0]
    return f"{whole}." if len(whole) > limit // 2 else f"{text[: limit - 1].rpartition(' ')[0] or text[: limit - 1]}…"
