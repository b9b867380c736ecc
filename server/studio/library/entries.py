"""Fitting an entry of any part."""

from collections.abc import Callable
from typing import Any

from ..documents import Json
from .abilities import fit_ability, fit_action, fit_exclusion, is_filed
from .effects import fit_card, fit_effects, fit_item, fit_traits, typed, without
from .parcel import Unfit
from .shaping import fit_affinities
from .terms import Terms


def fit_entry(terms: Terms, part: str, written: Json) -> Json:
    return _FITTERS[part](terms, written)


def _actions(terms: Terms, written: Json) -> list[Json]:
    return terms.parcel.those_that_fit(written.get("actions", ()), lambda each: fit_action(terms, each), "An action")


def _numbers(terms: Terms, names: Any, what: str = "A number") -> dict[str, str]:
    """Each that this world has, and its id here."""
    return dict(terms.parcel.those_that_fit(names, lambda name: (name, terms.number(name)), what))


def _condition(terms: Terms, written: Json) -> Json:
    parcel, condition = terms.parcel, fit_traits(terms, written)
    if "form" in written:
        parcel.need("bestiary", written["form"])
    return condition | {
        "includes": [parcel.need("conditions", name) for name in written.get("includes", ())],
        "actions": _actions(terms, written),
        "keeps": list(dict.fromkeys(_numbers(terms, written.get("keeps", ())).values())),
        "bars": [
            name
            for name in written.get("bars", ())
            if name in terms.new.action or (name not in terms.old.action and is_filed(terms, name))
        ],
    }


def _gear(terms: Terms, written: Json) -> Json:
    parcel, old, new, gear = terms.parcel, terms.old, terms.new, fit_traits(terms, written)
    if weapon := written.get("weapon"):
        if new.weapons is None:
            raise Unfit("it is a weapon with dice of its own, and this world has no weapon attacks")
        stats = list(dict.fromkeys(filter(None, map(terms.stat, weapon.get("stats", ())))))
        gear["weapon"] = typed(terms, weapon) | {"damage": terms.harm(weapon["damage"]), "stats": stats}
    if "lends" in written:
        parcel.need("abilities", written["lends"])
    if "holds" in written:
        gear["holds"] = _abilities(terms, written["holds"])
    lost = (*(() if terms.same_dice else ("against", "bonus")), *(() if new.slots else ("slot", "upTo")))
    gear["loans"] = parcel.those_that_fit(
        written.get("loans", ()),
        lambda loan: parcel.need("abilities", loan["ability"]) and without(loan, *lost),
        "A power",
    )
    does = ("mods", "cards", "loans", "resists", "immune", "immuneConditions", "weapon", "lends", "holds")
    if any(written.get(key) for key in does) and not any(gear.get(key) for key in does):
        raise Unfit(f"nothing that it does would work here{parcel.first_loss()}")
    for place in terms.theirs.world.item[written["id"]].places:
        parcel.need("places", place)
    if "price" in gear and not terms.kin:
        theirs, ours = (max((coin.value for coin in each.goods.coins), default=1) for each in (old, new))
        gear["price"] = max(gear["price"] * ours // theirs, 1) if new.goods.money else None
    return gear


def _creature(terms: Terms, written: Json) -> Json:
    parcel, old, new, creature = terms.parcel, terms.old, terms.new, fit_traits(terms, written)
    stats: Json = dict(written.get("stats", {}))
    if not terms.kin:
        # Other dice need other numbers, which the typical foe has.
        kept = [
            name
            for name in stats
            if (terms.stats_carry if name in old.stat else terms.same_dice) or name == old.fights.speed
        ]
        if new.growth.ledger and new.growth.ledger.points:  # there its stats must follow from its budget
            kept = [name for name in kept if name not in old.stat]
            parcel.note("A creature has only a typical foe's budget and stats, until you give it its own")
        ours = _numbers(terms, reversed(kept))
        stats = {ours[name]: terms.score(stats[name]) if name in old.stat else stats[name] for name in ours}
        stats = {**(new.tiers[0].stats if new.tiers else {}), **stats}
        parcel.note("A creature's numbers that this world lacks are left out, and the rest are a typical foe's")
    else:
        stats = {name: stats[name] for name in _numbers(terms, stats)}
    most, health = written.get("max", {}), old.health and old.health.track
    actions = _actions(terms, written)
    if new.fights.rhythm == "consequences" and written.get("risk") not in new.risk and not terms.kin:
        parcel.note("In a fight, a creature threatens this world's usual risk")
    if "mirrored" in written:
        creature["mirrored"] = _abilities(terms, written["mirrored"]) if new.growth.ledger else []
    if "gear" in written:
        creature["gear"] = _items(terms, written["gear"])
    if old.growth.ledger and not new.growth.ledger and written.get("knows") and not actions:
        raise Unfit("it is built on a budget, and this world has no ledger")
    return creature | {
        "stats": stats,
        "max": {
            ours: terms.health(most[name]) if name == health else most[name]
            for name, ours in _numbers(terms, most).items()
        },
        "knows": _abilities(terms, written.get("knows", ())),
        "actions": actions,
        "multiattack": [name for name in written.get("multiattack", ()) if any(name == each["id"] for each in actions)],
        "risk": written.get("risk") if written.get("risk") in new.risk else None,
    }


def _abilities(terms: Terms, names: Any) -> list[str]:
    return terms.parcel.those_that_fit(names, lambda name: terms.parcel.need("abilities", name), "An ability")


def _items(terms: Terms, names: Any) -> list[str]:
    return terms.parcel.those_that_fit(names, lambda name: fit_item(terms, name), "An item")


def _training(terms: Terms, names: Any) -> list[str]:
    checks, gear = terms.new.check, terms.known.gear_words
    return [n for n in names if n in checks or n in gear or (n not in terms.old.check and terms.is_word(n, "gear"))]


def _formulas(terms: Terms, holder: Json, *keys: str) -> Json:
    return holder | {key: terms.formula(holder[key]) for key in keys if key in holder}


def _picks(terms: Terms, picks: Json) -> Json:
    lists = [terms.parcel.need("lists", name) for name in picks.get("lists", ())]
    if not all(is_filed(terms, kind) for kind in picks.get("kinds", ())):
        raise terms.lacks(f"{picks['kinds'][0]} to pick")
    if "affinities" in picks:
        picks = picks | {"affinities": fit_affinities(terms, picks["affinities"])}
    return _formulas(terms, picks, "count", "highest") | {"lists": lists}


def _improvement(terms: Terms, each: Json) -> Json:
    if not terms.kin:
        raise Unfit("heroes here grow by this world's own rules")
    of = _training(terms, each["of"]) if each.get("raises") == "training" else list(_numbers(terms, each["of"]))
    return _formulas(terms, each, "count", "by", "most", "roll") | {"of": of}


def _calling(terms: Terms, written: Json) -> Json:
    parcel, calling = terms.parcel, _formulas(terms, fit_traits(terms, written), "who", "highest", "joining")
    kept = parcel.those_that_fit

    def by_number(key: str) -> Json:
        def fit(name: str) -> tuple[str, Any]:
            value = written[key][name]
            return terms.number(name), value if key == "stats" else terms.formula(value)

        return dict(kept(written[key], fit, "A number"))

    def kit(each: Json) -> Json:
        return each | {"options": [{**one, "gear": _items(terms, one.get("gear", ()))} for one in each["options"]]}

    fitters: dict[str, Callable[[Any], Any]] = {
        **{key: lambda _, key=key: by_number(key) for key in ("values", "stats", "max")},
        **dict.fromkeys(("trained", "trainedFirst"), lambda names: _training(terms, names)),
        "lists": lambda names: [parcel.need("lists", name) for name in names],
        "excludes": lambda excludes: fit_exclusion(terms, excludes),
        "features": lambda features: {level: _abilities(terms, names) for level, names in features.items()},
        "picks": lambda picks: kept(picks, lambda each: _picks(terms, each), "A pick"),
        "improvements": lambda steps: kept(steps, lambda each: _improvement(terms, each), "An improvement"),
        "favours": lambda stats: list(dict.fromkeys(filter(None, map(terms.stat, stats)))),
        "gear": lambda names: _items(terms, names),
        "kits": lambda kits: list(map(kit, kits)),
    }
    return calling | {key: fit(written[key]) for key, fit in fitters.items() if key in written}


def _card(terms: Terms, written: Json) -> Json:
    card = fit_card(terms, written)
    if card is None:
        raise Unfit("it would never play here")
    return card


def _track(terms: Terms, written: Json) -> Json:
    effects = {key: fit_effects(terms, written[key]) for key in ("whenFull", "whenEmpty") if key in written}
    return without(_formulas(terms, fit_traits(terms, written), "max"), *effects) | effects


_FITTERS: dict[str, Callable[[Terms, Json], Json]] = {
    "abilities": fit_ability,
    "conditions": _condition,
    "gear": _gear,
    "bestiary": _creature,
    "classes": _calling,
    "peoples": _calling,
    "cards": _card,
    "tracks": _track,
}
