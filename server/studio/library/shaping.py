"""Fitting what shapes an ability: its affinities, its lock, its boost, and what it adds as an augment."""

from ..documents import Json
from .effects import fit_effects, without
from .parcel import Unfit
from .terms import Terms

_ADDS = ("dice", "result", "reach", "range", "lasts")


def fit_affinities(terms: Terms, names: list[str]) -> list[str]:
    return [name for name in names if name in terms.new.powers.affinity]


def fit_shaping(terms: Terms, written: Json) -> Json:
    ability = dict(written)
    if "affinities" in ability:
        ability["affinities"] = fit_affinities(terms, ability["affinities"])
    if "lock" in ability:
        ability["lock"] = _lock(terms, ability["lock"])
    if "needs" in ability.get("boost", ()):
        ability["boost"] = ability["boost"] | {"needs": terms.formula(ability["boost"]["needs"])}
    if "augment" in ability:
        ability["augment"] = _augment(terms, ability["augment"])
    if "strain" in ability and terms.new.exertion is None:
        terms.parcel.note("This world has no roll for hard work, so it tires nobody")
        del ability["strain"]
    return ability


def _lock(terms: Terms, lock: Json) -> Json:
    """An affinity that this world lacks is still a thing to choose."""
    kept = fit_affinities(terms, lock.get("affinities", []))
    plain = (terms.old.powers.affinity[name] for name in lock.get("affinities", ()) if name not in kept)
    options = [*({"id": each.id, "name": each.name} for each in plain), *lock.get("options", ())]
    return lock | {"affinities": kept, "options": options}


def _augment(terms: Terms, written: Json) -> Json:
    if terms.new.powers.augmenting is None:
        raise terms.lacks("rules for adding one ability to another")
    here = {*terms.known.kinds, *(each.kind for each in terms.ours.world.gear if each.weapon)}
    kinds = [kind for kind in written.get("kinds", ()) if kind in here or terms.is_word(kind.lower(), "abilities")]
    checks = list(dict.fromkeys(filter(None, map(terms.check, written.get("checks", ())))))
    if not (kinds or checks):
        raise Unfit("there is nothing here that it could be added to")
    costs = [
        cost | {"track": terms.track(cost["track"]), "amount": terms.formula(cost.get("amount", "1"))}
        for cost in written.get("cost", ())
    ]
    adds = {key: terms.formula(written[key]) for key in _ADDS if key in written}
    effects = fit_effects(terms, written.get("onHit", []))
    return without(written, "onHit") | adds | {"kinds": kinds, "checks": checks, "cost": costs, "onHit": effects}
