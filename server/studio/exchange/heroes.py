"""A hero as a file, and fitting one to the world that they come into."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count

from ....engine import State, World, build_actor
from ....engine.audit import audit_additions
from ....engine.audit.findings import Findings
from ....engine.audit.parts import check_character, check_words
from ....engine.field.travel import Traveller, arrived, departing
from ....engine.formula import FormulaError
from ....engine.growth.palette import as_json
from ....engine.record import Record
from ....engine.rules.base import Title, by_id
from ....engine.rules.cast import Character, Hero
from ....engine.rules.invention import Invention
from ....engine.rulings import Refused
from ....engine.sheet.sheet import Sheet
from ....engine.sheet.situation import Situation
from ....engine.state import Actor
from ....engine.words.plain import capital, listed
from ...library import FileProblems
from ...library.files import Source
from ...play.errors import tidy
from ...play.game import Game
from ...views import view_sheet
from ..documents import free_id
from ..edits import Add
from ..studio import Studio
from .formats import Download, Identified, Imported, as_json_file, body_of, counted, file_name, marked, refused, shaped


class Home(Record):
    id: str
    name: Title


class HeroFile(Record):
    world: Home
    hero: Traveller


def export_hero(game: Game, who: str) -> Download:
    hero, home = departing(game.state, who), Home(id=game.table.world or game.world.id, name=game.world.name)
    if ready := game.world.hero.get(hero.ready or ""):
        hero = hero.but(description=hero.description or ready.description)
    body = HeroFile(world=home, hero=hero).model_dump(mode="json", exclude_defaults=True)
    return Download(file_name(hero.name, "hero.json"), "application/json", as_json_file(marked("hero", body)))


def identify_hero(source: Source) -> Identified:
    file = body_of(source, HeroFile)
    made = f", with {counted(len(file.hero.inventions), 'invention')}" if file.hero.inventions else ""
    summary = f"Level {file.hero.level}, from {file.world.name}{made}"
    return Identified(kind="hero", name=file.hero.name, summary=summary, world=file.world.id)


def fitted(source: Source, world: World) -> Traveller:
    """For a world, with any table's inventions. Refuses with a list of all that it lacks for them."""
    hero = _named_apart(body_of(source, HeroFile).hero, world)
    if not hero.is_hero or any(each.follows != hero.id or each.side != "party" for each in hero.companions):
        raise FileProblems(source.problem(("hero",), "they and their companions should be of the party"))
    name = " ".join(tidy(hero.name, "hero's name", 120).split()) or "Hero"
    hero = hero.but(name=name, made=True, in_the_making=False, ready=hero.ready if hero.ready in world.hero else None)
    invented = tuple(each.ability for each in hero.inventions)
    whole = world.catalog.with_abilities(invented)
    lacks = [f"{ability.name}: {p.cause}" for ability in invented for p in audit_additions(whole, [ability], {})]
    found = Findings(whole)
    for actor in (hero, *hero.companions):
        check_character(found, (), _as_written(source, world, actor))
        found.all_of((), [each.condition for each in actor.conditions], whole.condition, "condition")
        found.all_of((), [cost.track or "" for each in actor.upholds for cost in each.due], whole.system.track, "track")
        for leave in actor.leaves:
            check_words(found, (), leave.words)
        saves = [each.save[0] for each in actor.conditions if each.save]
        found.all_of((), saves, whole.system.check, "check")
        found.all_of(
            (), [each.subject for each in actor.raises if "." not in each.subject], found.numbers, "stat or skill"
        )
    words: dict[str, dict[str, None]] = {}
    for problem in found.problems:
        words.setdefault(problem.what, {})[problem.word or problem.cause] = None
    lacks += [f"{capital(what or 'other')}: {', '.join(each)}" for what, each in words.items()]
    if not lacks:
        try:
            view_sheet(_alone(world.catalog, hero), "hero")
        except (FormulaError, Refused) as error:
            lacks.append(f"Their sheet cannot be worked out: {error}")
    if lacks:
        raise refused(
            "hero_does_not_fit", [f"{world.name} lacks what {hero.name} has, so nothing was changed.", *lacks]
        )
    return hero


def add_as_ready(studio: Studio, world_id: str, source: Source) -> Imported:
    head, edition = studio.latest(world_id)
    world = edition.world
    hero = fitted(source, world)
    invented = tuple(each.ability for each in hero.inventions)
    people = (person.id for adventure in world.adventures for person in adventure.people)
    name = free_id(hero.name, {*world.hero, *people}, fallback="hero")
    written = dict(_as_written(source, world, hero), tracks={}, id=name, name=hero.name, description=hero.description)
    ready, whole = shaped(source, Hero, written, "hero"), world.with_abilities(invented)
    sheet = _alone(world, hero).sheet("hero")
    # They start whole, with what they have gathered: money, experience, scars.
    lasting = (
        track for track in world.system.tracks if track.overfills
    )  # the others are pools that they have drawn on
    gathered = (track.id for track in lasting if track.starts != "full" or sheet.maximum(track.id) is None)
    ready = ready.model_copy(
        update={"tracks": {track: hero.tracks[track] for track in gathered if track in hero.tracks}}
    )
    fresh = Situation(whole, State(actors={name: build_actor(whole, name, hero.name, "party", ready)})).sheet(name)
    edits = [
        *(Add(path=("abilities",), value=as_json(each)) for each in invented),
        Add(path=("heroes",), value=as_json(ready)),
    ]
    saved = studio.change(world_id, head.version, edits, f"Imported the hero {hero.name}")
    notes = [f"{each.name} is now one of this world's own, which others can learn." for each in invented]
    return Imported(
        kind="hero", name=hero.name, saved=saved, notes=tuple(notes), left_out=tuple(_lost(hero, sheet, fresh))
    )


def _alone(world: World, hero: Traveller) -> Situation:
    return Situation(world, arrived(State(), hero, "hero"))


def _as_written(source: Source, world: World, actor: Actor) -> Character:
    counts = {"trained": actor.trained, "knows": actor.knows, "mirrored": actor.mirrored}
    counts["gear"] = {name: item.count for name, item in actor.gear.items()}
    if world.system.goods.burden:  # there it matters how many are equipped
        counts["packed"] = {name: item.spare if item.equipped else item.count for name, item in actor.gear.items()}
        counts["gear"] = {name: item.count - counts["packed"][name] for name, item in actor.gear.items()}
    for part, each in counts.items():
        if not all(0 <= n <= 10_000 for n in each.values()):
            raise FileProblems(source.problem(("hero", part), "a count is from 0 to 10,000"))
    first = next(iter(actor.classes), None)
    fields = {
        **actor.model_dump(
            include={"creature", "people", "stats", "choices", "max", "resists", "fears", "immune", "spirits", "locks"}
        ),
        **{part: tuple(Counter(each).elements()) for part, each in counts.items()},
        "class": first,
        "level": actor.classes[first] if first else actor.level,
        "classes": {name: level for name, level in actor.classes.items() if name != first},
        "tracks": dict.fromkeys(actor.tracks, 0),
    }
    return shaped(source, Character, fields, "hero")


def _named_apart(hero: Traveller, world: World) -> Traveller:
    """An invention whose id means something else here gets another. One that the catalog has taken in is its own."""
    catalog = by_id(world.catalog.abilities)
    hero = hero.but(inventions=tuple(each for each in hero.inventions if catalog.get(each.ability.id) != each.ability))
    taken = {*world.ability, *(each.ability.id for each in hero.inventions)}
    for old in [each.ability.id for each in hero.inventions if _clashes(each, world)]:
        new = next(name for n in count(2) if (name := f"{old}_{n}") not in taken)
        taken.add(new)
        hero = Traveller.model_validate_json(re.sub(rf"(?<![a-z0-9]){old}\b", new, hero.model_dump_json()))
    return hero


def _clashes(invention: Invention, world: World) -> bool:
    return by_id(world.abilities).get(invention.ability.id, invention.ability) != invention.ability


def _lost(hero: Traveller, played: Sheet, fresh: Sheet) -> Iterator[str]:
    """What a ready hero has no place for."""
    world, system = played.world, played.system

    def of(what: str, names: Sequence[str]) -> list[str]:
        return [f"{what}: {listed(list(dict.fromkeys(names)))}."] if names else []

    tracks = (track for track in system.tracks if played.read(track.id) != fresh.read(track.id))
    yield from of("What is spent or lost", [f"{t.name} ({played.read(t.id)}, not {fresh.read(t.id)})" for t in tracks])
    yield from of("Conditions", [world.condition[each.condition].name for each in hero.conditions])
    yield from of("Spent uses", [each.name for name in hero.spent if (each := played.ability(name))])
    yield from of("Spent charges", [world.item[name].name for name, item in hero.gear.items() if item.drained])
    stowed = (world.item[name] for name, item in hero.gear.items() if not item.equipped and not system.goods.burden)
    yield from of("That these were stowed, and not equipped", [each.name for each in stowed if each.place or each.mods])
    yield from of("What they were keeping up", [each.name for each in hero.upholds])
    if hero.leaves:
        yield "The exceptions that the table had agreed for them."
    yield from of("Keepsakes", hero.keepsakes)
    yield from of("Companions", [each.name for each in hero.companions])
    yield from of(
        "Where their raised numbers came from, though the numbers stay", [each.source for each in hero.raises]
    )
    if hero.earned:
        yield f"{counted(hero.earned, 'level')} earned and not yet taken."
    if any(hero.picked.get(pool, 0) < taken for pool, taken in fresh.actor.picked.items()):
        yield "Picks or improvements that they had yet to take."
