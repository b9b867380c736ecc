"""Hob with no model: he knows a few plain sorts of request by their wording."""

import re
from collections.abc import Sequence
from typing import NamedTuple, get_args

from ....engine.words.plain import capital, slug
from ...play import PlayError
from ...storyteller.hob.steps import MAX_NAMES, Alter, Borrow, Drop, Invent, Part, Pattern, Step
from ..changes import sentence_of
from ..documents import as_object, look
from ..library.catalog import Catalog, Search, words_of
from ..naming import name_of
from .paths import path_of
from .workshop import Workshop, named

CAN_DO = (
    "That needs a model, which you can connect on the Storyteller page. Without one I can add from a library "
    "(“add the cleric spells up to 2nd level”, “add Fireball and Shield”), draft a kind of magic "
    "(“a frost magic paid in Chill”), and rename, remove or read out one thing by its name."
)
_ASKING = r"(?:(?:please|hob|can you|could you|i want|i'd like|i would like|let's have),? )*"
_ADDING = (
    r"(?:add|give|bring|import|copy|include|make|create|write)(?: (?:in|the world|this world|my world|me|us|it))? "
)
_PAID = re.compile(
    rf"{_ASKING}(?:{_ADDING})?(?:(?:an?|some|the) )?(?P<theme>.{{1,40}}?),? (?:(?:that|which) (?:is |are )?)?"
    r"(?:(?:paid|paid for|fuell?ed|powered) (?:in|with|by|from)|(?<=that )costs?|(?<=which )costs?|costing)"
    r" (?P<track>.{1,40})",
    re.IGNORECASE,
)
_RENAME = re.compile(rf"{_ASKING}rename (?:the )?(.{{1,120}}?) (?:to|as) (.{{1,120}})", re.IGNORECASE)
_REMOVE = re.compile(rf"{_ASKING}(?:remove|delete|drop|take out) (?:the )?(.{{1,400}})", re.IGNORECASE)
_READ = re.compile(
    rf"{_ASKING}(?:what is|what's|what does|read|show(?: me)?) (?:the )?(.{{1,120}}?)(?: do)?", re.IGNORECASE
)
_NO_ORDER = re.compile(
    r"^(?:what|how|why|which|who|is|are|do|does|don't|never|no)\b|\b(?:except|but not)\b", re.IGNORECASE
)
_NUMBERS = {
    word: number
    for words in (
        "first second third fourth fifth sixth seventh eighth ninth",
        "one two three four five six seven eight nine",
    )
    for number, word in enumerate(words.split(), 1)
}
_PART_WORDS: dict[Part, str] = {
    "bestiary": "creatures monsters bestiary foes",
    "gear": "gear items equipment",
    "conditions": "conditions",
    "classes": "classes playbooks",
    "peoples": "peoples races",
    "abilities": "abilities powers",
}
_FILLER = frozenset(
    "the a an all every any some of from for to in into and or with this my world library level levels up s".split()  # noqa: SIM905
)
_DRAFTS: tuple[tuple[Pattern, str, str], ...] = (
    ("strike", "{} strike", "You hurl {} at one foe."),
    ("blast", "{} burst", "You let {} loose on all the foes near you."),
    ("ward", "{} ward", "You guard a friend, or yourself, with {}."),
    ("heal", "{} mending", "You close a wound with {}."),
)


class Plan(NamedTuple):
    steps: Sequence[Step] = ()
    said: str = ""  # with none, the steps' results are said


def plan(workshop: Workshop, message: str) -> Plan:
    text = re.sub(r"[“”\"]", "", " ".join(message.replace("’", "'").split())).strip(" .!?")
    if found := _RENAME.fullmatch(text):
        return Plan([Alter(path=f"{found[1]}/name", value=found[2])], f"{found[1]} would be called {found[2]}.")
    if found := _REMOVE.fullmatch(text):
        return Plan([Drop(path=name) for name in _pieces(found[1])], "Here is the world without that.")
    if (found := _READ.fullmatch(text)) and (said := _read(workshop, found[1])):
        return Plan(said=said)
    if _NO_ORDER.search(text):
        return Plan(said=CAN_DO)
    if found := _PAID.fullmatch(text):
        return _magic(workshop, found["theme"], found["track"])
    wanted = re.sub(rf"^{_ASKING}(?:{_ADDING})?", "", text, flags=re.IGNORECASE)
    library, world = workshop.library, workshop.edition.world
    own = library.catalog(world)
    catalogs = [own, *(library.catalog(world, name) for name in library.names() if name != own.id)]
    steps = _by_name(catalogs, wanted) or _by_filter(catalogs, wanted)
    return Plan(steps, "" if steps else CAN_DO)


def _pieces(text: str) -> list[str]:
    return [each for each in re.split(r",? and |, ?", text) if each.strip()][:MAX_NAMES]


def _magic(workshop: Workshop, theme: str, track: str) -> Plan:
    stem = capital(re.sub(r" (?:magic|powers?|spells?|abilities|sorcery|techniques?)$", "", theme, flags=re.IGNORECASE))
    taken = {each.name.casefold() for each in workshop.base.world.abilities}
    drafts = [each for each in _DRAFTS if each[1].format(stem).casefold() not in taken]
    steps = [
        Invent(name=name.format(stem), does=does, description=looks.format(theme), paid_in=track, group=stem)
        for does, name, looks in drafts
    ]
    if not steps:
        return Plan(said=f"This world already has all that I can draft of {theme}. More needs a model.")
    said = (
        f"Here is {theme}, paid in {track}. These are drafts from plain patterns: give them your own names and words."
    )
    return Plan(steps, said)


def _read(workshop: Workshop, name: str) -> str:
    try:
        path = path_of(workshop.edition.document, name)
    except PlayError:
        return ""
    entry = as_object(look(workshop.edition.document, path)) or {}
    said = " ".join(filter(None, (entry.get("description"), sentence_of(workshop.edition, path))))
    return said and f"{name_of(entry)}: {said}"


def _by_name(catalogs: Sequence[Catalog], text: str) -> list[Step]:
    """Only if every piece of it is something's name."""
    found: dict[tuple[str, Part], list[str]] = {}
    for piece in _pieces(text):
        name = re.sub(r"^(?:the|an?) ", "", piece.strip(), flags=re.IGNORECASE)
        places = ((catalog, part) for catalog in catalogs for part in get_args(Part))
        hit = next(((each.id, part, row.id) for each, part in places if (row := named(each.index(part), name))), None)
        if hit is None:
            return []
        found.setdefault(hit[:2], []).append(hit[2])
    return [Borrow(library=library, part=part, names=tuple(ids)) for (library, part), ids in found.items()]


def _by_filter(catalogs: Sequence[Catalog], text: str) -> list[Step]:
    """In the library that it names, or else the first where it finds something."""
    words = [str(_NUMBERS.get(word, word)) for word in words_of(re.sub(r"'s\b", "", text))]
    words, lowest, highest = _levels([re.sub(r"(?<=\d)(?:st|nd|rd|th)$", "", word) for word in words])
    titles = {catalog.id: set(words_of(f"{catalog.id} {catalog.name}")) - _FILLER for catalog in catalogs}
    parts: list[Part] = [part for part, said in _PART_WORDS.items() if set(said.split()) & set(words)]
    part = parts[0] if parts else "abilities"
    for catalog in sorted(catalogs, key=lambda each: titles[each.id].isdisjoint(words)):
        rest = [word for word in words if word not in {*_FILLER, *titles[catalog.id], *_PART_WORDS[part].split()}]
        index = catalog.index(part)
        kinds = {row.kind for row in index.rows if {slug(row.kind), f"{slug(row.kind)}s"} & set(rest)}
        lists = {name for row in index.rows for name in row.lists if {name, f"{name}s"} & set(rest)}
        used = {f"{slug(name)}{ending}" for name in (*kinds, *lists) for ending in ("", "s")}
        left = " ".join(word for word in rest if word not in used)[:130]
        if not (kinds or lists or parts or highest == 0):
            continue
        searches = (
            Search(part=part, kind=kind, list=name, words=left, min_level=lowest, max_level=highest)
            for kind in sorted(kinds) or [""]
            for name in sorted(lists) or [""]
        )
        if steps := [Borrow(library=catalog.id, **each.model_dump()) for each in searches if index.find(each)]:
            return list(steps)
    return []


def _levels(words: list[str]) -> tuple[list[str], int, int]:
    """The other words, and the lowest and the highest level that it asks for."""
    numbers = [min(int(word), 100) for word in words if word.isascii() and word.isdigit() and len(word) < 4]
    text, spent = (
        " ".join(words),
        {"below", "under", "lower", "above", "higher", "through", "at", "most", "cantrip", "cantrips"},
    )
    rest = [word for word in words if not word.isdigit() and word not in spent]
    if not numbers:
        return rest, 0, 0 if "cantrip" in text else 100
    lowest, highest = min(numbers), max(numbers)
    if len(numbers) == 1 and re.search(
        r"\b(?:up to|through|at most|cantrips?|(?:or|and) (?:below|under|lower))\b", text
    ):
        return rest, 0, highest
    if len(numbers) == 1 and re.search(r"\b(?:or|and) (?:above|higher|up)\b", text):
        return rest, lowest, 100
    if len(numbers) == 1 and (side := re.search(r"\b(below|under|above)\b", text)):
        return (rest, min(lowest + 1, 100), 100) if side[1] == "above" else (rest, 0, max(highest - 1, 0))
    return rest, lowest, highest
