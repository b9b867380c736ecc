"""How a model writes notes, as narrator or as scribe, and which of them are kept."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from ....engine.rules.system import System
from ..calls import choice
from ..claims import Claims
from ..prompts import render
from ..prose import without
from .notes import FACTS, UNFINISHED, Note, note_from


def notes_schema(most: int) -> dict[str, Any]:
    def text(block: str) -> dict[str, Any]:
        return {"type": "string", "description": render("scribe", block)}

    properties = {
        "kind": choice((*FACTS, *UNFINISHED), render("scribe", "kind")),
        "about": text("about"),
        "topic": text("topic"),
        "text": text("text"),
        "status": choice(("known", "secret", "settled"), render("scribe", "status")),
    }
    note = {"type": "object", "properties": properties, "required": ["kind", "about", "text"]}
    return {"type": "array", "items": note, "maxItems": most}


def notes_in(found: Iterable[Mapping[str, Any]], system: System) -> list[Note]:
    """A figure from a sheet would soon be out of date, and would then contradict the sheet."""
    claims, notes = Claims(system, ()), dict[str, Note]()
    for note in map(note_from, found):
        kept = replace(note, text=without(note.text, claims))
        if kept.about and kept.text and claims.allow(f"{kept.about} {kept.topic}: {kept.text}"):
            notes[kept.key] = kept
    return list(notes.values())
