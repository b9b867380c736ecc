"""The things of one world that a form's fields can name."""

from collections.abc import Iterable
from typing import Any

from ....engine import World
from ....engine.audit.findings import Findings
from ....engine.sheet.accounts import Account, Carried
from ....engine.words.plain import capital
from ...library.wording import table
from ..documents import Path

Option = tuple[str | int, str, str]
"""The value that is stored, its name, and a word on what it is."""


def options_of(world: World, path: Path, presets: Iterable[str]) -> dict[str, list[Option]]:
    """By the names that wordings use. Inside an adventure, scenes, people and clocks are that adventure's own."""
    system, found = world.system, Findings(world)
    inside = path[:1] == ("adventures",)
    adventures = [each for each in world.adventures if not inside or path[1:2] == (each.id,)]
    scenes = [scene for each in adventures for scene in each.scenes]
    lent = [(holder, action) for holder in (*world.conditions, *world.bestiary) for action in holder.actions]
    types, sources = (system.health.types, system.health.sources) if system.health else ((), ())
    growers = [
        ("", "", system.growth),
        *((f"{each.id}.", each.name, each) for each in (*world.classes, *world.peoples)),
    ]
    loose = system.powers.loose.sizes if system.powers.loose else ()
    aspects = system.powers.weaving.aspects if system.powers.weaving else ()
    arenas = system.fights.pool.arenas if system.fights.pool else ()
    lockable = [each for each in world.abilities if each.lock]
    locks = {
        f"locks.{each.id}": [(*option, "") for option in each.lock.names(system.powers.affinity).items()]
        for each in lockable
        if each.lock
    }
    options: dict[str, Iterable[Option]] = {
        "stats": _named(system.stats, "Stat"),
        "numbers": [*_named(system.stats, "Stat"), *_named(system.values, "Derived number")],
        "tracks": _named(system.tracks, "Track"),
        "slots": [(level, f"Level {level}", "") for level in system.slots],
        "checks": _named(system.checks, "Check"),
        "trees": _named(system.check[tree] for tree in system.forest.skills),
        "spirits": _named(each for each in system.tracks if system.spirits and each.id in system.spirits.tracks),
        "twofold": _named(each for each in world.abilities if each.twofold),
        "own_picks": _named(system.growth.picks),
        "grains": _named(system.trees.grains if system.trees else ()),
        "rolls": _words(system.roll),
        "difficulties": _named(system.checking.difficulties),
        "terms": _named(system.checking.terms, "Term"),
        **{f"words.{term.id}": _named(term.words) for term in system.checking.terms},
        "choices": _named(system.choices),
        **{f"words.{each.id}": _named(each.options) for each in system.choices},
        "chosen": [(f"{each.id}.{one.id}", one.name, each.name) for each in system.choices for one in each.options],
        "aspects": _named(aspects),
        **{f"words.{each.id}": _named(each.words) for each in aspects},
        "aspect_words": [word for each in aspects for word in _named(each.words, each.name)],
        "woven": [(f"{each.id}.{word.id}", word.name, each.name) for each in aspects for word in each.words],
        "ledger": _words(Account.model_fields if system.growth.ledger else ()),
        "burden": _words(Carried.model_fields if system.goods.burden else ()),
        "mirrorable": _named(each for each in world.abilities if each.credit is not None),
        "affinities": _named(system.powers.affinities),
        "lockable": _named(lockable),
        **locks,
        "lock_options": [option for each in locks.values() for option in each],
        "augments": _named(each for each in world.abilities if each.augment),
        "world_rolls": _words(each.id for each in system.rolls if each.method == "highest" and each.world_dice),
        "phases": _named(system.fights.phases),
        "arenas": _named(arenas),
        "conflict_actions": [each for arena in arenas for each in _named(arena.actions, arena.name)],
        "spots": [each for arena in arenas for each in _named(arena.spots, arena.name)],
        "conflicts": _named(each for scene in scenes for each in scene.conflicts),
        "risks": _named(system.checking.risks),
        "actions": _named(system.actions, "Action"),
        "rests": _named(system.rests, "Rest"),
        "perils": _named(system.fights.perils),
        "gifts": _named(system.goods.gifts),
        "places": _words(system.goods.places),
        "lists": _words(system.powers.lists),
        "damage_types": _words(types, "Damage type"),
        "damage_sources": _words(sources, "Damage source"),
        "natures": _words([*types, *sources, *(f"{source} {each}" for source in sources for each in types)]),
        "abilities": [(each.id, each.name, f"{each.kind} {each.level or ''}".strip()) for each in world.abilities],
        "lent": [(action.id, action.name, holder.name) for holder, action in lent],
        "kinds": [(kind, kind, "Kind") for kind in sorted(found.kinds)],
        "weapon_kinds": _words(sorted({each.kind for each in world.gear if each.weapon} - found.kinds), "Kind"),
        "groups": [(group, group, "") for group in sorted(found.groups) if group],
        "sizes": _named([*loose, *(size for each in world.abilities for size in each.scale)]),
        "pools": [
            (f"{prefix}{pool.id}", pool.name, note)
            for prefix, note, each in growers
            for pool in (*each.picks, *each.improvements)
        ],
        "conditions": _named(world.conditions, "Condition"),
        "gear": [(each.id, each.name, each.kind) for each in (*world.gear, *world.item.values())],
        "weapons": _named((each for each in world.gear if each.weapon), "Weapon"),
        "gear_kinds": [(kind, kind, "") for kind in sorted({each.kind for each in world.gear})],
        "gear_tags": _words(sorted({tag for each in world.item.values() for tag in each.tags}), "Tag"),
        "classes": _named(world.classes, system.growth.class_word),
        "peoples": _named(world.peoples),
        "creatures": _named(world.bestiary, "Creature"),
        "creature_tags": _words(sorted({tag for each in world.bestiary for tag in each.tags}), "Tag"),
        "adventures": _named(world.adventures),
        "scenes": [(scene.id, scene.title, "") for scene in scenes],
        "scene_options": [(each.id, each.label, scene.title) for scene in scenes for each in scene.option.values()],
        "persons": _named(person for each in adventures for person in each.people),
        "clocks": _named([*system.clocks, *(clock for each in adventures for clock in each.clock.values())]),
        "flags": _words(sorted(found.flags)),
        "dice": [(f"d{sides}", f"d{sides}", "") for sides in (4, 6, 8, 10, 12, 20, 100)],
        "presets": [(preset, preset, "") for preset in presets],
        **{key: [(*each, "") for each in words.items()] for key, words in table("words")["options"].items()},
    }
    return {key: _once_each(each) for key, each in options.items()}


def _named(things: Iterable[Any], note: str = "") -> list[Option]:
    return [(each.id, each.name, note) for each in things]


def _words(words: Iterable[str], note: str = "") -> list[Option]:
    return [(word, capital(word.replace("_", " ")), note) for word in words]


def _once_each(options: Iterable[Option]) -> list[Option]:
    first: dict[str | int, Option] = {}
    for option in options:
        first.setdefault(option[0], option)
    return list(first.values())
