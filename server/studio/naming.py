"""Places in a world, in the words that the Studio shows."""

import re
from typing import Any

from ...engine.audit.findings import Place
from ...engine.words.plain import capital
from .documents import Json, as_object, at

ONE_OF = {
    "abilities": "ability", "conditions": "condition", "cards": "rule card", "gear": "item", "classes": "class",
    "peoples": "people", "bestiary": "creature", "heroes": "ready hero", "adventures": "adventure", "lore": "lore",
    "scenarios": "scenario", "stats": "stat", "values": "derived number", "tracks": "track", "rolls": "roll",
    "checks": "check", "actions": "action", "rests": "rest", "tiers": "typical foe", "clocks": "clock",
    "scenes": "scene", "people": "person", "choices": "choice",
}  # fmt: skip


def name_of(entry: Any) -> str | None:
    fields = as_object(entry) or {}
    names = (fields.get(key) for key in ("name", "title", "label", "id"))
    return next((name for name in names if isinstance(name, str) and name.strip()), None)


def key_words(key: str) -> str:
    return re.sub(r"(?<=[a-z])([A-Z])", lambda letter: f" {letter[1].lower()}", key).replace("_", " ")


def spell(document: Json, place: Place) -> str:
    """“Abilities › Fireball › on hit › #1 › amount”."""
    words = [
        key_words(key) if isinstance(key, str) else name_of(at(document, place[: depth + 1])) or f"#{key + 1}"
        for depth, key in enumerate(place)
        if (depth, key) != (0, "system") or len(place) == 1
    ]
    return capital(" › ".join(words))
