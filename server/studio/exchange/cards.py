"""A character card becomes a person, and a lorebook's entries become lore."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any

from ....engine import World
from ....engine.commands import TYPICAL
from ....engine.words.plain import listed
from ...library.files import Source
from ...play import PlayError
from ...play.errors import tidy
from ..documents import Json, as_list, as_object, free_id
from ..edits import Add, Edit, Put
from ..studio import Studio
from .formats import Identified, Imported, counted, shaped
from .tavern import Book, Card, Entry, Macros, pieces
from .uploads import Upload

ANYWHERE = "anywhere"
PROSE, TITLE, AT_FIRST_SIGHT = 4000, 120, 400
MUCH_ALWAYS = 4000  # characters
_DECORATOR = re.compile(r"^@@@?(\w+).*\n?", re.MULTILINE)
_PATTERN = re.compile(r"/.+/[gimsuy]*", re.DOTALL)
_UNUSED = {
    "system_prompt": "Its system prompt: here the storyteller has its own",
    "post_history_instructions": "Its instructions after the history",
    "alternate_greetings": "Its other greetings",
    "group_only_greetings": "Its greetings for groups",
    "creator_notes": "Its creator's notes",
    "creator_notes_multilingual": "Its creator's notes",
    "tags": "Its tags",
    "assets": "Its pictures and other assets",
    "source": "Where it was published",
}
_BOOKKEEPING = {
    "character_version",
    "creation_date",
    "modification_date",
    "create_date",
    "avatar",
    "chat",
    "extensions",
}


def identify_card(upload: Upload) -> Identified:
    card, book, name = _read(upload)
    entries = counted(len(book.entries), "lore entry", "lore entries")
    by = f"By {card.creator[:TITLE]}, with " if card and card.creator else "With " if card else ""
    return Identified(kind=upload.kind, name=name, summary=f"{by}{entries}")


def add_card(studio: Studio, world_id: str, upload: Upload, meet: str) -> Imported:
    """`meet` is where a card's person is: `anywhere`, `ADVENTURE/SCENE`, or if empty an adventure of their own."""
    (card, book, name), (head, edition) = _read(upload), studio.latest(world_id)
    making = _Making(edition.world, Macros((card.nickname[:TITLE] or name) if card else "the character"))
    if card:
        making.person(card, name, meet)
        making.left_out += _unused(card, upload.source)
    making.book(book)
    if making.fill.unknown:
        making.left_out.append(f"Macros that mean nothing here: {listed(list(making.fill.unknown)[:20])}.")
    if making.lore:  # in one edit, as there may be thousands
        making.edits.append(Put(path=("lore",), value=[*edition.document.get("lore", ()), *making.lore]))
    if not making.edits:
        raise PlayError("invalid", "nothing_to_import", f"{name} has no entry that is turned on and has any text.")
    saved = studio.change(world_id, head.version, making.edits, f"Imported the {upload.kind} {name}")
    left_out = tuple(dict.fromkeys((*making.left_out, *upload.left_out)))
    return Imported(kind=upload.kind, name=name, saved=saved, notes=tuple(making.notes), left_out=left_out)


def _read(upload: Upload) -> tuple[Card | None, Book, str]:
    source = upload.source
    place = ("data",) if as_object(source.data.get("data")) is not None else ()
    data = source.data["data"] if place else source.data
    card = shaped(source, Card, data, *place) if upload.kind == "card" else None
    book = (card.character_book or Book()) if card else shaped(source, Book, data, *place)
    stem = tidy(PurePosixPath(source.name).stem, "file's name", 1000)
    return card, book, _title((card or book).name) or _title(stem) or "Unnamed"


def _title(text: str) -> str:
    return " ".join(text.split())[: TITLE - 30].strip()  # which leaves room for a number, or a word before it


class _Making:
    def __init__(self, world: World, fill: Macros) -> None:
        self.world, self.fill = world, fill
        self.edits, self.lore, self.notes, self.left_out = list[Edit](), list[Json](), list[str](), list[str]()
        self._ids, self._stems = {each.id for each in world.lore}, Counter[str]()

    def person(self, card: Card, name: str, meet: str) -> None:
        fill, aliases = self.fill, [alias for alias in [_title(card.nickname)] if alias and alias != name]
        speech = _paragraphs(*(("", each.strip()) for each in re.split("(?i)<START>", fill(card.mes_example))))
        looks = fill(card.description)
        sight = next(pieces(looks, AT_FIRST_SIGHT), "")
        rest = _paragraphs(("Personality: ", fill(card.personality)), (f"How {name} speaks:\n", speech))
        if meet:
            rest = _paragraphs(("", rest), ("Their situation: ", fill(card.scenario)))
            self.left_out += ["Its greeting, which only opens an adventure of their own."] * bool(card.first_mes)
            self.left_out += [f"Its creator's name, {card.creator[:TITLE]}."] * bool(card.creator)
        if meet == ANYWHERE:
            self._lore(
                name,
                _paragraphs(("", looks), ("", rest)) or f"{name} lives in this world.",
                [*aliases, *name.split()[:1]],
            )
            self.notes.append(f"{name} is in the lore: a model that narrates knows them, and can bring them in.")
            return
        notes, *more = [*pieces(_paragraphs(("", looks[len(sight) :].strip()), ("", rest)), PROSE)] or [""]
        taken = {*self.world.hero, TYPICAL, *(each.id for story in self.world.adventures for each in story.people)}
        who = free_id(name, taken, fallback="person")
        person = {"id": who, "name": name, "description": sight, "notes": notes, "aliases": aliases}
        person |= {"creature": self.world.system.telling.folk}
        adventure = self._place(person, meet) if meet else self._meeting(person, card)
        self._lore(f"More about {name}", "\n\n".join(more), [name, *aliases], adventure=adventure)

    def book(self, book: Book) -> None:
        lost: dict[str, list[str]] = {}
        first, added = len(self.lore), 0
        for number, entry in enumerate(book.entries, 1):
            keys = [self.fill(key) for key in entry.keys]
            words = [key for key in keys if key and len(key) <= TITLE and not _is_pattern(entry, key)]
            name = _title(self.fill(entry.name or entry.comment)) or _title("".join(words[:1])) or f"Entry {number}"
            decorators, text = set(_DECORATOR.findall(entry.content)), self.fill(_DECORATOR.sub("", entry.content))
            if entry.disable or not entry.enabled or ("dont_activate" in decorators and "activate" not in decorators):
                reasons = ["Entries that are turned off"]
            elif not text:
                reasons = ["Entries with no text"]
            else:
                self._lore(name, text, words, always=entry.constant or "activate" in decorators)
                added += 1
                reasons = [
                    *_dropped(entry, decorators),
                    *["The keys that are patterns, of"] * (len(words) < sum(map(bool, keys))),
                ]
            for reason in reasons:
                lost.setdefault(reason, []).append(name)
        self.left_out += (f"{reason}: {_some(names)}." for reason, names in lost.items())
        self.left_out += ["The lorebook's description."] * bool(book.description)
        if added:
            self.left_out.append("The entries' order and places in a prompt: here the nearest to a line are recalled.")
            split = ", with the long ones in parts" * (len(self.lore) - first > added)
            self.notes.append(f"{counted(added, 'lore entry', 'lore entries')} came in{split}.")
        if (always := sum(len(each["text"]) for each in self.lore if each.get("always"))) > MUCH_ALWAYS:
            self.notes.append(f"{always:,} characters of it are in every prompt, which crowds a small model.")

    def _lore(self, name: str, text: str, keys: Sequence[str], **more: Any) -> None:
        for number, piece in enumerate(pieces(text, PROSE), 1):
            title = name if number == 1 else f"{name} ({number})"
            stem = free_id(title, (), fallback="lore")
            self._stems[stem] += 1  # thousands may share one, as all names in another script do
            entry = free_id(stem if self._stems[stem] == 1 else f"{stem[:48]} {self._stems[stem]}", self._ids)
            self._ids.add(entry)
            called = list(dict.fromkeys(keys if number == 1 else [name, *keys]))
            self.lore.append({"id": entry, "name": title, "text": piece, "keys": called, **more})

    def _place(self, person: Json, meet: str) -> str:
        story, _, where = meet.partition("/")
        adventure = self.world.adventure.get(story)
        if adventure is None or (scene := adventure.scene.get(where)) is None:
            message = f"{self.world.name} has no scene “{meet}”. Give ADVENTURE/SCENE by their ids, or “{ANYWHERE}”."
            raise PlayError("invalid", "no_such_scene", message)
        self.edits.append(Add(path=("adventures", story, "people"), value=person))
        self.edits.append(
            Put(path=("adventures", story, "scenes", where, "people"), value=[*scene.people, person["id"]])
        )
        self.notes.append(f"{person['name']} is in the scene {scene.title}, in {adventure.name}.")
        return story

    def _meeting(self, person: Json, card: Card) -> str:
        name, title = person["name"], f"Meeting {person['name']}"
        story = free_id(title, self.world.adventure)
        text, *more = [*pieces(self.fill(card.first_mes), PROSE)] or [f"{name} is here."]
        notes, *further = [*pieces(self.fill(card.scenario), PROSE)] or [""]
        meeting = {"id": "meeting", "title": title, "text": text, "more": [{"text": each} for each in more]}
        leave = {"id": "leave", "label": "Say goodbye, and end the story", "to": "parting"}
        scenes = [
            {**meeting, "safe": True, "people": [person["id"]], "exits": [leave]},
            {"id": "parting", "title": "Parting", "text": f"You take your leave of {name}.", "ending": True},
        ]
        credit = f"From a character card{f' by {card.creator[:TITLE]}' if card.creator else ''}."
        adventure = {
            "id": story,
            "name": title,
            "description": credit,
            "notes": notes,
            "people": [person],
            "scenes": scenes,
        }
        self.edits.append(Add(path=("adventures",), value=adventure))
        self._lore(f"The situation of {name}", "\n\n".join(further), [name], adventure=story)
        self.notes.append(f"{name} has an adventure of their own, “{title}”. Talking with them takes a model.")
        return story


def _paragraphs(*labelled: tuple[str, str]) -> str:
    return "\n\n".join(f"{label}{text}" for label, text in labelled if text)


def _is_pattern(entry: Entry, key: str) -> bool:
    """SillyTavern sets `use_regex` on every entry, and means it only of keys between slashes."""
    return bool(_PATTERN.fullmatch(key) or (entry.use_regex and re.search(r"[\\|^$*+\[(]", key)))


def _dropped(entry: Entry, decorators: set[str]) -> Iterable[str]:
    reasons = {
        "The secondary keys of": any(entry.secondary),
        "The chance of being used, for": entry.probability not in (None, 100),
        "Matching by case, for": entry.case_sensitive,
        "The group of": entry.group,
        "The timed effects of": entry.sticky or entry.cooldown or entry.delay,
        "The decorators of": decorators - {"activate", "dont_activate"},
    }
    return filter(reasons.get, reasons)


def _some(names: Sequence[str]) -> str:
    return listed([*names[:50], *[f"{len(names) - 50:,} more"] * (len(names) > 50)])


def _unused(card: Card, source: Source) -> Iterator[str]:
    extra = {key: value for key, value in (card.model_extra or {}).items() if value}
    for key in filter(extra.get, _UNUSED):
        count = len(as_list(extra[key]) or ())
        yield f"{_UNUSED[key]}{f' ({count})' if count else ''}."
    extensions = as_object(extra.get("extensions")) or {}
    if linked := extensions.get("world"):
        yield from [f"The lorebook that it links to, {str(linked)[:TITLE]}: import that too."] * (
            not card.character_book
        )
    if (as_object(extensions.get("depth_prompt")) or {}).get("prompt"):
        yield "Its character's note."
    others = [key for key, value in extensions.items() if value and key not in ("world", "depth_prompt")]
    others += [key for key in extra if key not in (*_UNUSED, *_BOOKKEEPING, "spec", "spec_version")]
    if others:
        yield f"Settings for other programs: {_some([tidy(key[:40], 'key') for key in others])}."
    if str(source.data.get("spec_version", "3"))[:3] > "3.0":
        yield "Whatever is new since version 3.0 of the card format."
