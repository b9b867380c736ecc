"""How the Studio divides a world. Every key of a world is in exactly one list or one group of settings."""

from typing import Any

from pydantic import Field

from ...engine import World
from ...engine.record import Record
from ...engine.words.plain import capital
from ..play import PlayError
from .documents import Json, Path


class Settings(Record):
    title: str
    path: Path
    only: tuple[str, ...] = Field(default=(), description="The keys that it holds, if not all.")

    def holds(self, path: Path) -> bool:
        depth = len(self.path)
        return path[:depth] == self.path and (not self.only or any(key in self.only for key in path[depth : depth + 1]))


class Section(Record):
    id: str
    title: str
    area: str
    about: str
    lists: tuple[Path, ...] = ()
    settings: tuple[Settings, ...] = ()


def _section(area: str, name: str, title: str, about: str, lists: str, *settings: Settings) -> Section:
    paths = tuple(tuple(path.split(".")) for path in lists.split())
    return Section(id=name, title=title, area=area, about=about, lists=paths, settings=settings)


def _settings(title: str, path: str, only: str = "") -> Settings:
    return Settings(title=title, path=tuple(filter(None, path.split("."))), only=tuple(only.split()))


_SECTIONS = (
    _section(
        "Rules", "abilities", "Abilities", "What heroes can do: what each costs, how it lands and what comes of it.",
        "abilities",
        _settings("Names, strict or loose", "system.powers"),
        _settings("Picks and learning", "system.growth", "picks highest teaching invention"),
        _settings("Points and budgets", "system.growth", "ledger"),
    ),
    _section(
        "Rules", "sheet", "Sheet", "The numbers that everyone has, and the tracks that they spend and mark.",
        "system.stats system.tracks system.values system.choices",
        _settings("Health and damage", "system", "health"),
        _settings("Modifiers and rounding", "system", "modifier rounding"),
    ),
    _section(
        "Rules", "checks", "Checks", "What can be rolled, and how the dice are read.",
        "system.checks system.rolls",
        _settings("Difficulties and stakes", "system.checking"),
        _settings("Skill trees", "system", "trees"),
    ),
    _section("Rules", "conditions", "Conditions", "States that last, and what each does while it does.", "conditions"),
    _section("Rules", "cards", "Rule cards", "Rules of the form “when this happens, do that”.", "cards"),
    _section(
        "Rules", "fights", "Fights", "Who acts when, and the typical foe that stands in for anyone without a sheet.",
        "system.actions system.tiers",
        _settings("How fights run", "system.fights"),
        _settings("Weapons", "system", "weapons"),
    ),
    _section(
        "Rules", "time", "Rests and time", "What refills a hero, and the clocks that tick in every game.",
        "system.rests system.clocks",
        _settings("Rounds and dawn", "system.clock"),
        _settings("Hard work", "system", "exertion"),
    ),
    _section(
        "Cast", "classes", "Classes", "What a hero is trained as, and what that gives at each level.",
        "classes",
        _settings(
            "New heroes and levels", "system.growth",
            "top track cost improvements stats gear tracks severalClasses classWord peopleWord levelWord",
        ),
        _settings("Spirits", "system", "spirits"),
    ),
    _section("Cast", "peoples", "Peoples", "What a hero is born as.", "peoples"),
    _section(
        "Cast", "gear", "Gear", "What can be carried, worn, swung and sold.",
        "gear",
        _settings("Money and gifts", "system.goods"),
    ),
    _section("Cast", "bestiary", "Bestiary", "Creatures that code can play in a fight.", "bestiary"),
    _section("Cast", "heroes", "Ready heroes", "Heroes to pick up and play, with no making.", "heroes"),
    _section(
        "Story", "setting", "Setting and lore", "What the storyteller knows of this world.",
        "lore",
        _settings("Name and setting", "", "name description setting credit library"),
        _settings("What the story may do", "system.telling"),
    ),
    _section(
        "Story", "adventures", "Adventures", "Scenes and the people in them, which play with or without a model.",
        "adventures",
    ),
    _section(
        "World", "scenarios", "Scenarios", "Small tests of your rules, with fixed dice. “Try it” can write one.",
        "scenarios",
    ),
)  # fmt: skip


def sections_of(world: World) -> list[Section]:
    """Named as the world names things."""
    growth = world.system.growth
    titles = {
        "abilities": capital(world.system.powers.called),
        "classes": _plural(growth.class_word),
        "peoples": _plural(growth.people_word),
    }
    named = [section.but(title=titles.get(section.id, section.title)) for section in _SECTIONS]
    if world.system.powers.weaving:  # then they are the greater part of those settings
        powers, *others = named[0].settings
        named[0] = named[0].but(settings=(powers.but(title="Free-form workings, and names"), *others))
    return named


def section_named(world: World, name: str) -> Section:
    for section in sections_of(world):
        if section.id == name:
            return section
    known = ", ".join(section.id for section in _SECTIONS)
    raise PlayError("missing", "no_such_section", f"There is no section “{name}”. The sections are {known}.")


def section_holding(path: Path) -> str:
    for section in _SECTIONS:
        if any(path[: len(each)] == each for each in section.lists) or any(s.holds(path) for s in section.settings):
            return section.id
    return "sheet"  # a problem of the system as a whole is one of working out a sheet


def blank(world: World, path: Path) -> Json:
    """What a new entry of the list at `path` starts from: what it cannot do without, and what is usual here."""
    kinds = [ability.kind for ability in world.abilities]
    onward = {"id": "go_on", "label": "Go on", "to": "end"}
    opening = {"id": "opening", "title": "The opening", "text": "The story starts here.", "exits": [onward]}
    ending = {"id": "end", "title": "The end", "text": "The story ends here.", "ending": True}
    starts: dict[str, dict[str, Any]] = {
        "abilities": {"kind": max(dict.fromkeys(kinds), key=kinds.count)} if kinds else {},
        "adventures": {"scenes": [opening, ending]},
        "scenarios": {"world": world.id, "steps": []},
    }
    return starts.get(path[-1], _foundation(world, path[-1]))


def _foundation(world: World, part: str) -> Json:
    """On a ledger, someone's numbers must add up before anything can be bought."""
    system, plan = world.system, world.system.growth.stats
    if system.growth.ledger is None or part not in ("bestiary", "heroes"):
        return {}
    if part == "heroes":
        stats = dict(zip(system.stat, plan.array if plan else (), strict=False))
    else:
        budgeted = system.growth.ledger.points.names if system.growth.ledger.points else ()
        by_budget = sorted(world.bestiary, key=lambda each: [each.stats.get(name, 0) for name in budgeted])
        stats = dict(by_budget[(len(by_budget) - 1) // 2].stats) if by_budget else {}
    return {"stats": stats, "choices": {each.id: each.usual for each in system.choices}}


def _plural(word: str) -> str:
    if word.endswith("ss"):
        return f"{word}es"
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return f"{word[:-1]}ies"
    return word if word.endswith("s") or not word[-1].isascii() else f"{word}s"
