"""Checks on an adventure."""

from collections.abc import Iterator

from ..commands import TYPICAL
from ..rules.adventure import Adventure, Scene
from ..rules.effects import flatten
from .conflicts import check_scene_conflicts
from .findings import AFTER_A_ROLL, Findings, Place
from .parts import check_cards, check_character, check_clocks, check_effects, check_ways, check_words
from .shaping import check_strain


def check_adventure(found: Findings, place: Place, adventure: Adventure) -> None:
    found.adventure = adventure
    found.distinct((*place, "people"), adventure.people, (*found.world.hero, TYPICAL))
    found.distinct((*place, "scenes"), adventure.scenes)
    for index, person in enumerate(adventure.people):
        check_character(found, (*place, "people", index), person)
        found.formula((*place, "people", index, "needs"), person.needs)
    check_cards(found, (*place, "cards"), adventure.cards)
    check_clocks(found, (*place, "clocks"), adventure.clocks, found.clocks)
    clocks = {*found.clocks, *(clock.id for clock in adventure.clocks)}
    reached = _reachable(adventure)
    for index, scene in enumerate(adventure.scenes):
        at = (*place, "scenes", index)
        _check_scene(found, at, adventure, scene)
        check_clocks(found, (*at, "clocks"), scene.clocks, clocks)
        clocks |= {clock.id for clock in scene.clocks}
        if scene.id not in reached:
            found.add(at, "nothing leads to this scene")
        if not scene.ending and not any(_leads_to(scene)):
            found.add(at, "this scene has no way out, and is not an ending")
    found.adventure = None


def _check_scene(found: Findings, place: Place, adventure: Adventure, scene: Scene) -> None:
    world, system = found.world, found.world.system
    found.all_of((*place, "people"), scene.people, adventure.person, "person")
    check_cards(found, (*place, "cards"), scene.cards)
    check_ways(found, (*place, "ways"), scene.ways)
    check_scene_conflicts(found, (*place, "conflicts"), scene)
    if scene.backup is not None:
        found.one_of((*place, "backup", "creature"), scene.backup.creature, world.creature, "creature")
        perils = [peril.id for peril in system.fights.perils]
        found.one_of((*place, "backup", "peril"), scene.backup.peril, perils, "peril")
    for index, passage in enumerate(scene.more):
        found.formula((*place, "more", index, "needs"), passage.needs)
    taken: list[str] = []
    for key, options in (("topics", scene.topics), ("checks", scene.checks), ("exits", scene.exits)):
        found.distinct((*place, key), options, taken)
        taken += [option.id for option in options]
        for index, option in enumerate(options):
            at = (*place, key, index)
            found.formula((*at, "needs"), option.needs)
            found.one_of((*at, "who"), getattr(option, "who", None), scene.people, "person in this scene called")
            found.one_of((*at, "to"), getattr(option, "to", None), adventure.scene, "scene")
            check_effects(found, (*at, "effects"), getattr(option, "effects", ()))
            check_strain(found, at, getattr(option, "strain", None))
    for index, check in enumerate(scene.checks):
        at = (*place, "checks", index)
        found.one_of((*at, "check"), check.check, system.check, "check")
        found.one_of((*at, "stat"), check.stat, system.stat, "stat")
        found.one_of((*at, "difficulty"), check.difficulty, system.difficulty, "difficulty")
        found.all_of((*at, "abilities"), check.abilities, world.ability, "ability")
        for number, fit in enumerate(check.workings):
            for aspect, word in ((aspect, word) for aspect, words in fit.words.items() for word in words):
                check_words(found, (*at, "workings", number, "words"), {aspect: word})
        found.one_of((*at, "risk"), check.risk, system.risk, "risk")
        found.one_of((*at, "clock"), check.clock, adventure.clock, "clock")
        found.all_of((*at, "terms"), check.terms, system.term, "term")
        for term in filter(None, map(system.term.get, check.terms)):
            found.one_of((*at, "terms", term.id), check.terms[term.id], [word.id for word in term.words], "word")
        for key, result in zip(("success", "failure", "partial"), check.results, strict=False):
            check_effects(found, (*at, key, "effects"), result.effects, AFTER_A_ROLL)


def _leads_to(scene: Scene) -> Iterator[str]:
    yield from (way.to for way in scene.exits)
    results = (result for each in (*scene.checks, *scene.conflicts) for result in each.results)
    for holder in (*scene.topics, *scene.cards, *scene.ways, *scene.clocks, *results):
        yield from (effect.scene for effect in flatten(holder.effects) if effect.kind == "scene")


def _reachable(adventure: Adventure) -> set[str]:
    anywhere = flatten(effect for holder in (*adventure.cards, *adventure.clocks) for effect in holder.effects)
    waiting = [effect.scene for effect in anywhere if effect.kind == "scene"]
    waiting.append(adventure.scenes[0].id)
    reached: set[str] = set()
    while waiting:
        name = waiting.pop()
        if name not in reached and name in adventure.scene:
            reached.add(name)
            waiting += _leads_to(adventure.scene[name])
    return reached
