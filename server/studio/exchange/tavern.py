"""Character cards (V1 to V3) and lorebooks (V3, and SillyTavern's world info), as their writers really fill them in."""

import re
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import AliasChoices, AliasPath, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from ...library.files import MAX_FILE_BYTES
from ...play.errors import PlayError, tidy
from ..documents import as_list, as_object

MAX_ENTRIES, MAX_FIELD = 2000, 200_000
HERO = "the hero"
_MACRO = re.compile(r"{{([^{}]*)}}|<(char|bot|user)>", re.IGNORECASE)
_BREAKS = ("\n\n", "\n", ". ", "。", " ")


def _text(value: Any) -> Any:
    if not isinstance(value, str):
        return str(value) if isinstance(value, int | float) else value
    if len(value) > MAX_FIELD:
        raise ValueError(f"a text can be at most {MAX_FIELD:,} characters long")
    return tidy(value.replace("\r\n", "\n").replace("\r", "\n"), "text", MAX_FIELD)


def _keys(value: Any) -> Any:
    return value.split(",") if isinstance(value, str) else [each for each in as_list(value) or () if each is not None]


def _entries(value: Any) -> Any:
    """World info keeps them by their numbers."""
    return list(fields.values()) if (fields := as_object(value)) is not None else value


def _either(*names: str, extension: str) -> Any:
    return AliasChoices(*names, AliasPath("extensions", extension))


Text = Annotated[str, BeforeValidator(_text)]
Keys = Annotated[tuple[Text, ...], BeforeValidator(_keys)]


class _Loose(BaseModel):
    """Any key may be null or missing, and others may be there."""

    model_config = ConfigDict(extra="allow")

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        fields = as_object(given)
        return given if fields is None else {key: value for key, value in fields.items() if value is not None}


class Entry(_Loose):
    name: Text = ""
    comment: Text = ""
    content: Text = ""
    keys: Keys = Field(default=(), validation_alias=AliasChoices("keys", "key"))
    secondary: Keys = Field(default=(), validation_alias=AliasChoices("secondary_keys", "keysecondary"))
    constant: bool = False
    enabled: bool = True
    disable: bool = False
    use_regex: bool = False
    probability: Any = Field(default=None, validation_alias=_either("probability", extension="probability"))
    case_sensitive: Any = Field(
        default=None, validation_alias=_either("case_sensitive", "caseSensitive", extension="case_sensitive")
    )
    group: Any = Field(default=None, validation_alias=_either("group", extension="group"))
    sticky: Any = Field(default=None, validation_alias=_either("sticky", extension="sticky"))
    cooldown: Any = Field(default=None, validation_alias=_either("cooldown", extension="cooldown"))
    delay: Any = Field(default=None, validation_alias=_either("delay", extension="delay"))


class Book(_Loose):
    name: Text = ""
    description: Text = ""
    entries: Annotated[tuple[Entry, ...], BeforeValidator(_entries), Field(max_length=MAX_ENTRIES)] = ()


class Card(_Loose):
    name: Text = ""
    nickname: Text = ""
    description: Text = ""
    personality: Text = ""
    scenario: Text = ""
    first_mes: Text = ""
    mes_example: Text = ""
    creator: Text = ""
    character_book: Book | None = None


class Macros:
    """Fills in `{{char}}` and its kind, and remembers those that mean nothing here."""

    def __init__(self, character: str) -> None:
        self.character, self.unknown = character, dict[str, None]()
        self._written = 0

    def __call__(self, text: str) -> str:
        for _ in range(3):  # one can hold another
            text = _MACRO.sub(self._value, text)
        self._written += len(text)
        if self._written > MAX_FILE_BYTES // 2:
            message = f"With its macros filled in, its text is over {MAX_FILE_BYTES // 2:,} characters long."
            raise PlayError("invalid", "too_large", message)
        return text.strip()

    def _value(self, match: re.Match[str]) -> str:
        inside = (match[1] or match[2] or "").strip()
        word, _, rest = inside.partition(":")
        word, rest = word.strip().lower(), rest.lstrip(":")
        if word in ("char", "bot"):
            return self.character
        if word == "user":
            before = match.string[max(match.start() - 4, 0) : match.start()].rstrip(' *"“')
            return HERO.capitalize() if before[-1:] in ("", "\n", ".", "!", "?") else HERO
        if word in ("random", "pick"):
            self.unknown[f"the later choices of {{{{{word}}}}}"] = None
            return re.split(r"::" if "::" in rest else r"(?<!\\),", rest)[0].replace("\\,", ",").strip()
        if not (word.startswith("//") or word in ("comment", "hidden_key", "trim", "noop", "newline")):
            self.unknown[f"{{{{{word[:30]}}}}}"] = None
        return "\n" if word == "newline" else ""


def pieces(text: str, limit: int) -> Iterator[str]:
    """All of it, cut between paragraphs or sentences where there is such a place."""
    at = 0
    while len(text) - at > limit:
        places = (text.rfind(mark, at + limit // 3, at + limit) for mark in _BREAKS)
        end = next((place + 1 for place in places if place > 0), at + limit)
        yield from filter(None, [text[at:end].strip()])
        at = end
    yield from filter(None, [text[at:].strip()])
