"""Checks on a rule system."""

from ..rules.effects import ROLL_GROUPS
from ..sheet.sheet import PASSING
from .conflicts import check_pool
from .findings import AFTER_A_ROLL, BUILT_IN_NAMES, IN_A_ROLL, Findings, Place
from .parts import check_clocks, check_effects, check_mods, check_ways
from .shaping import check_shaping
from .trees import check_trees

_AT: Place = ("system",)
_AT_STAKE = AFTER_A_ROLL | {"target"}
RESERVED_NAMES = (*BUILT_IN_NAMES, *PASSING, *ROLL_GROUPS, "natural", "matches", "against", "before")


def check_system(found: Findings) -> None:
    system = found.world.system
    # These four lists share the names that a formula reads.
    taken = list(RESERVED_NAMES)
    for key in ("stats", "values", "tracks", "checks"):
        # A skill may well be called Melee. In an attack, `@melee` still says how that is made.
        found.distinct((*_AT, key), getattr(system, key), [n for n in taken if (key, n) != ("checks", "melee")])
        taken += [definition.id for definition in getattr(system, key)]
    found.distinct((*_AT, "checking", "terms"), system.checking.terms, taken)
    check_clocks(found, (*_AT, "clocks"), system.clocks, ())
    for key in ("rolls", "actions", "rests"):
        found.distinct((*_AT, key), getattr(system, key))
    _check_sheet(found)
    _check_rolls(found)
    check_trees(found)
    check_shaping(found)
    _check_powers(found)
    _check_fights(found)
    for index, rest in enumerate(system.rests):
        at = (*_AT, "rests", index)
        found.all_of((*at, "countsAs"), rest.counts_as, system.rest, "rest")
        found.all_of((*at, "barredBy"), rest.barred_by, found.world.condition, "condition")
        found.all_of((*at, "refills"), rest.refills, system.track, "track")
        check_effects(found, (*at, "effects"), rest.effects)
        if rest.repeat is not None:
            found.formula((*at, "repeat", "needs"), rest.repeat.needs)
            check_effects(found, (*at, "repeat", "effects"), rest.repeat.effects)
    for index, tier in enumerate(system.tiers):
        found.all_of((*_AT, "tiers", index, "stats"), tier.stats, found.numbers, "stat or skill")
        found.all_of((*_AT, "tiers", index, "max"), tier.max, system.track, "track")


def _check_sheet(found: Findings) -> None:
    system = found.world.system
    found.formula((*_AT, "modifier"), system.modifier, {"stat"})
    for key, stats in (("stats", system.stats), ("values", system.values)):
        for index, stat in enumerate(stats):
            found.formula((*_AT, key, index, "value"), stat.value)
    for index, track in enumerate(system.tracks):
        at = (*_AT, "tracks", index)
        found.formula((*at, "max"), track.max)
        check_mods(found, (*at, "mods"), track.mods)
        check_effects(found, (*at, "whenFull"), track.when_full, {"amount"})
        check_effects(found, (*at, "whenEmpty"), track.when_empty, {"amount"})
        if track.slot is not None and system.slots[track.slot] is not track:
            found.add((*at, "slot"), f"two tracks hold the spell slots of level {track.slot}")
    if system.health is not None:
        found.one_of((*_AT, "health", "track"), system.health.track, system.track, "track")
        found.one_of((*_AT, "health", "buffer"), system.health.buffer, system.track, "track")
        found.one_of((*_AT, "health", "armour"), system.health.armour, system.number, "value")


def _check_rolls(found: Findings) -> None:
    system, checking = found.world.system, found.world.system.checking
    for index, roll in enumerate(system.rolls):
        if roll.method == "sum":
            found.formula((*_AT, "rolls", index, "dice"), roll.dice, IN_A_ROLL, dice=True)
        if roll.method == "count":
            found.formula((*_AT, "rolls", index, "sides"), roll.sides, IN_A_ROLL)
            if checking.usual is None:
                found.add((*_AT, "checking", "usual"), "successes are counted against a difficulty: name the usual one")
        for place, band in enumerate(roll.bands):
            at = (*_AT, "rolls", index, "bands", place, "needs")
            found.formula(at, band.needs, {*IN_A_ROLL, "natural", "total", "matches", "against", "dice"} - {"stat"})
    for index, check in enumerate(system.checks):
        at = (*_AT, "checks", index)
        found.one_of((*at, "stat"), check.stat, system.stat, "stat")
        found.all_of((*at, "stats"), check.stats, system.stat, "stat")
        check_effects(found, (*at, "onHit"), check.on_hit or (), _AT_STAKE)
        check_effects(found, (*at, "onMiss"), check.on_miss or (), _AT_STAKE)
        found.one_of((*at, "roll"), check.roll, system.roll, "roll")
        found.one_of((*at, "risk"), check.risk, system.risk, "risk")
        found.formula((*at, "value"), check.value, IN_A_ROLL - {"target"})
    at = (*_AT, "checking")
    found.formula((*at, "value"), checking.value, IN_A_ROLL - {"target"})
    found.distinct((*at, "difficulties"), checking.difficulties)
    found.distinct((*at, "risks"), checking.risks)
    found.one_of((*at, "usual"), checking.usual, system.difficulty, "difficulty")
    if checking.difficulties and checking.usual is None:
        found.add((*at, "usual"), "name the difficulty that holds when none is given")
    for index, risk in enumerate(checking.risks):
        found.formula((*at, "risks", index, "severity"), risk.severity, _AT_STAKE, dice=True)
        check_effects(found, (*at, "risks", index, "effects"), risk.effects, _AT_STAKE | {"severity"})
    check_effects(found, (*at, "onHit"), checking.on_hit, _AT_STAKE)
    check_effects(found, (*at, "onMiss"), checking.on_miss, _AT_STAKE)
    found.formula((*at, "progress"), checking.progress, AFTER_A_ROLL)


def _check_powers(found: Findings) -> None:
    system, at = found.world.system, (*_AT, "powers")
    powers, weapons = system.powers, system.weapons
    found.one_of((*at, "attack"), powers.attack, system.check, "check")
    found.all_of((*at, "common"), powers.common, found.world.ability, "ability")
    found.one_of((*at, "defence"), powers.defence, found.numbers, "value")
    found.one_of((*at, "saveDc"), powers.save_dc, found.numbers, "value")
    found.one_of((*at, "saveStat"), powers.save_stat, system.stat, "stat")
    if system.health is not None and system.health.sources:
        found.all_of((*at, "sources"), powers.sources.values(), system.health.sources, "damage source")
    if powers.loose is not None:
        found.one_of((*at, "loose", "track"), powers.loose.track, system.track, "track")
        found.one_of((*at, "loose", "check"), powers.loose.check, system.check, "check")
        found.formula((*at, "loose", "cost"), powers.loose.cost, {"scale"}, dice=powers.loose.op == "+")
        check_effects(found, (*at, "loose", "onTarget"), powers.loose.on_target, _AT_STAKE | {"scale"})
        check_effects(found, (*at, "loose", "onAlly"), powers.loose.on_ally, _AT_STAKE | {"scale"})
    if powers.concentration is not None:
        found.one_of((*at, "concentration", "check"), powers.concentration.check, system.check, "check")
        found.formula((*at, "concentration", "against"), powers.concentration.against, {"amount"})
    if weapons is not None:
        arms = [gear.id for gear in found.world.gear if gear.weapon]
        found.one_of((*_AT, "weapons", "attack"), weapons.attack, system.check, "check")
        found.one_of((*_AT, "weapons", "unarmed"), weapons.unarmed, arms, "weapon")
        found.formula((*_AT, "weapons", "strikes"), weapons.strikes)
        found.formula((*_AT, "weapons", "damageBonus"), weapons.damage_bonus, IN_A_ROLL, dice=True)


def _check_fights(found: Findings) -> None:
    system, at = found.world.system, (*_AT, "fights")
    rules = system.fights
    found.formula((*at, "initiative"), rules.initiative, dice=True)
    found.all_of((*at, "rolls"), rules.rolls, system.check, "check")
    found.all_of((*at, "also"), rules.also, system.check, "check")
    found.one_of((*at, "risk"), rules.risk, system.risk, "risk")
    if rules.rhythm == "consequences" and not rules.rolls:
        found.add((*at, "rolls"), "name the checks that a hero fights with")
    found.distinct((*at, "phases"), rules.phases)
    found.formula((*at, "clash"), rules.clash, dice=True)
    if rules.rhythm == "phases" and not rules.phases:
        found.add((*at, "phases"), "name the phases of a round")
    check_pool(found, (*at, "pool"))
    found.formula((*at, "partingBlow"), rules.parting_blow)
    found.formula((*at, "crowd"), rules.crowd, {"count", "heroes"})
    found.one_of((*at, "speed"), rules.speed, found.numbers, "value")
    found.one_of((*at, "worth"), rules.worth, found.numbers, "value")
    found.one_of((*at, "dying"), rules.dying, found.world.condition, "condition")
    if rules.nerve is not None:
        found.one_of((*at, "nerve", "check"), rules.nerve.check, system.check, "check")
        for key in ("needs", "against", "yields"):
            found.formula((*at, "nerve", key), getattr(rules.nerve, key))
    if rules.escape is not None:
        found.all_of((*at, "escape", "checks"), rules.escape.checks, system.check, "check")
        found.formula((*at, "escape", "against"), rules.escape.against, {"engaged"})
    found.distinct((*at, "perils"), rules.perils)
    for index, peril in enumerate(rules.perils):
        found.formula((*at, "perils", index, "budget"), peril.budget)
    check_effects(found, (*at, "award"), rules.award, {"amount"})
    check_ways(found, (*at, "ways"), rules.ways)
