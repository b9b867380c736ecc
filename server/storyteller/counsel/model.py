"""A model as the table-talk GM. One call picks the look-ups, and one more words what they found."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ....engine import World
from ...providers import Message, Provider, Request, Tool
from ..calls import BadCall, arguments_of, calls_in, choice, parameters
from ..claims import FIGURE, value_of
from ..prompts import clipped, render
from ..prose import Prose
from .queries import MAX_QUESTION, MENDINGS, Look, Query

MAX_LOOKS, MAX_WORDS = 3, 900  # the second is in characters
_EARLIER_TOKENS, _SETTING_TOKENS = 80, 200
_NUMERAL = re.compile(r"\d*d\d+|\d+(?:,\d{3})*(?:\.\d+)?")
_WITHOUT_A_SUBJECT: tuple[Look, ...] = ("options", "sheet", "undo")


@dataclass(frozen=True)
class Brief:
    """All that the model is told, which is nothing that the seat may not see."""

    world: World
    question: str
    speaker: str  # their hero, in a few words
    is_gm: bool
    place: str
    heroes: Mapping[str, str]  # whom the GM can ask about
    earlier: Sequence[tuple[str, str]]  # the last questions, each with the gist of its answer
    language: str = ""


class Figures:
    """Lets a sentence stand only if each of its figures is in what was looked up."""

    def __init__(self, found: str, *, in_words_too: bool) -> None:
        self._in_words_too = in_words_too
        self._known = {*_numerals(found), *re.findall(r"\d+", found), *_spelt_out(found), "one"}

    def allow(self, sentence: str) -> bool:
        return {*_numerals(sentence), *(_spelt_out(sentence) if self._in_words_too else ())} <= self._known


async def pick(provider: Provider, brief: Brief, looks: Collection[Look]) -> tuple[list[Query], str]:
    """The look-ups that it calls for, and what it says if it calls for none. Raises `ProviderError`."""
    tools: dict[str, tuple[Look, Tool]] = {_tool_name(look): (look, _tool(look, brief)) for look in looks}
    offered = [tool for _, tool in tools.values()]
    request = _request(brief, "pick", offered)
    reply = await provider.complete(request if request.tokens <= provider.room else _request(brief, "pick", offered, 0))
    queries, calls = list[Query](), calls_in(reply, offered)
    for call in (call for call in calls if call.name in tools):
        look, tool = tools[call.name]
        with suppress(BadCall):
            given, _ = arguments_of(call, tool)
            about = "".join(filter(str.isprintable, given.pop("about", "")))
            queries.append(Query(look=look, about=about, **given))
    said = "" if calls else _guarded(reply.text, Figures("", in_words_too=True), cut=reply.cut_at is not None)
    return list(dict.fromkeys(queries))[:MAX_LOOKS], said


async def word(provider: Provider, brief: Brief, results: Sequence[str], *, ideas: bool) -> str:
    """Raises `ProviderError`. With `ideas`, the results are only seeds for its own."""
    setting = clipped(brief.world.setting, _SETTING_TOKENS) if ideas else ""
    spare = provider.room - _request(brief, "word", results=[], ideas=ideas, setting=setting).tokens - 40
    shown = [clipped(result, spare // len(results)) for result in results]
    reply = await provider.complete(_request(brief, "word", results=shown, ideas=ideas, setting=setting))
    return _guarded(reply.text, Figures(" ".join(results), in_words_too=not ideas), cut=reply.cut_at is not None)


def _request(brief: Brief, block: str, tools: Sequence[Tool] = (), recalls: int = 2, **values: Any) -> Request:
    earlier = [
        (clipped(asked, _EARLIER_TOKENS), clipped(gist, _EARLIER_TOKENS))
        for asked, gist in brief.earlier[max(len(brief.earlier) - recalls, 0) :]
    ]
    messages = (
        Message("system", render("counsel", "system", brief=brief)),
        Message("user", render("counsel", block, brief=brief, earlier=earlier, **values)),
    )
    return Request(messages, tools)


def _tool_name(look: Look) -> str:
    return render("counsel", f"tool_{look}").partition(": ")[0]


def _tool(look: Look, brief: Brief) -> Tool:
    system = brief.world.system
    scales = {"odds": system.difficulty, "mend": MENDINGS, "encounter": [each.id for each in system.fights.perils]}
    name, _, description = render("counsel", f"tool_{look}").partition(": ")
    properties: dict[str, Any] = {}
    if look not in _WITHOUT_A_SUBJECT:
        properties["about"] = {"type": "string", "maxLength": MAX_QUESTION}
    if scales.get(look):
        properties["word"] = choice(scales[look], render("counsel", f"word_{look}"))
    if len(brief.heroes) > 1 and look in ("options", "sheet", "number", "odds", "learn", "mend", "give", "raise"):
        properties["who"] = {"type": "string", "enum": list(brief.heroes)}
    return Tool(name, description, parameters(properties))


def _guarded(text: str, figures: Figures, *, cut: bool) -> str:
    unnumbered = re.sub(r"^\s*(?:\d[.)]|[-•])\s+", "", text, flags=re.MULTILINE)
    return Prose((), (), figures, most=MAX_WORDS).read(unnumbered, ended=True, cut=cut)


def _numerals(text: str) -> list[str]:
    return [each.replace(",", "").removeprefix("1" if each.startswith("1d") else "") for each in _NUMERAL.findall(text)]


def _spelt_out(text: str) -> list[str]:
    """“One” is more often a pronoun than a count."""
    spelt = (each for each in FIGURE.findall(text.lower()) if not each[0].isdecimal())
    return [each if each == "one" else str(value_of(each)) for each in spelt]
