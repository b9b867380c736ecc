"""Checks on a system's ledger, choices, burden and workings."""

from ..growth.ledger import unmet
from ..rules.weaving import Weaving
from ..sheet.sheet import Sheet
from .findings import AFTER_A_ROLL, Findings, Place
from .parts import check_ability, check_costs, check_effects


def check_building(found: Findings) -> None:
    system = found.world.system
    found.distinct(("system", "choices"), system.choices)
    for index, choosing in enumerate(system.choices):
        at = ("system", "choices", index)
        found.distinct((*at, "options"), choosing.options)
        found.one_of((*at, "usual"), choosing.usual, [each.id for each in choosing.options], "option")
    if ledger := system.growth.ledger:
        at = ("system", "growth", "ledger")
        for key in ("budget", "debt", "ceiling", "points"):
            found.formula((*at, key), getattr(ledger, key))
        found.one_of((*at, "agreed"), ledger.agreed, system.number, "number")
        for key in ("heroes", "creatures"):
            for index, rule in enumerate(getattr(ledger, key)):
                found.formula((*at, key, index, "needs"), rule.needs)
    for key in ("capacity", "slots") if system.goods.burden else ():
        found.formula(("system", "goods", "burden", key), getattr(system.goods.burden, key))
    if system.powers.weaving:
        _check_weaving(found, ("system", "powers", "weaving"), system.powers.weaving)


def check_build(found: Findings, place: Place, sheet: Sheet) -> None:
    """Of a ready hero or a creature. Its author can allow an overflow, as a host can."""
    ledger, account = sheet.system.growth.ledger, sheet.account
    for text in unmet(sheet):
        found.add(place, text)
    if ledger and account.net > account.ceiling:
        found.add((*place, "knows"), f"that is {account.net} {ledger.short}, and the most is {account.ceiling}")
    if ledger and account.credit > account.most_debt:
        found.add((*place, "mirrored"), f"that is {account.credit} of credit, and the most is {account.most_debt}")
    burden = sheet.system.goods.burden
    if burden and burden.slots and sheet.read("burden.slots") > sheet.read("burden.most_slots"):
        found.add((*place, "gear"), f"that takes {sheet.read('burden.slots')} slots, which is more than they have")


def _check_weaving(found: Findings, place: Place, weaving: Weaving) -> None:
    system, words = found.world.system, {"word"}
    found.distinct((*place, "aspects"), weaving.aspects)
    found.distinct((*place, "forms"), weaving.forms)
    for key in ("form", "element", "source"):
        found.one_of((*place, key), getattr(weaving, key), weaving.aspect, "aspect of a working called")
    plain = [((*place, key), getattr(weaving, key), list(weaving.aspect)) for key in ("range", "complexity", "sure")]
    plain += (
        ((*place, "aspects", n, "least"), each.least, list(weaving.aspect)[:n])
        for n, each in enumerate(weaving.aspects)
    )
    for at, formula, aspects in plain:
        found.formula(at, formula, words)
        if formula and any(name.split(".")[:2] not in [["word", each] for each in aspects] for name in formula.names):
            found.add(at, "this can read only the words that are settled before it")
    found.formula((*place, "locates"), weaving.locates, {"word", "target"})
    for index, form in enumerate(weaving.forms):
        check_ability(found, (*place, "forms", index), form, words)
    health = system.health
    meanings = {
        weaving.element: (health.types if health else (), "damage type"),
        weaving.source: (health.sources if health else (), "damage source"),
        weaving.form: ([form.id for form in weaving.forms], "form"),
    }
    for index, aspect in enumerate(weaving.aspects):
        found.distinct((*place, "aspects", index, "words"), aspect.words)
        for number, word in enumerate(aspect.words):
            at = (*place, "aspects", index, "words", number)
            if aspect.id in meanings and meanings[aspect.id][0]:
                found.one_of((*at, "id"), word.id, *meanings[aspect.id])
            found.formula((*at, "needs"), word.needs, {"word", "target"})
            found.one_of((*at, "stat"), word.stat, system.stat, "stat")
            found.one_of((*at, "check"), word.check, system.check, "check")
            check_costs(found, (*at, "cost"), word.cost, words, dice=True)
            check_costs(found, (*at, "upkeep"), word.upkeep or (), words, dice=False)
            check_effects(found, (*at, "effects"), word.effects, {"word", *AFTER_A_ROLL})
