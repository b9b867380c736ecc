"""Fitting an ability: what it costs, how it is rolled, and who can take it."""

from functools import partial

from ....engine.formula import Formula
from ....engine.rules.ability import PERIODS, Ability
from ....engine.words.plain import listed, slug, spaced
from ..documents import Json
from .effects import fit_effects, fit_traits, fit_words, without
from .parcel import Unfit
from .shaping import fit_shaping
from .terms import Terms

_EFFECTS = ("onHit", "onMiss", "onUse")
_DOES = (*_EFFECTS, "mods", "cards", "softens", "resists", "immune", "immuneConditions", "opens", "permits")


def fit_ability(terms: Terms, written: Json) -> Json:
    """One of the catalog's, which a hero must be able to pick."""
    ability = fit_action(terms, written)
    lists = [name for name in ability.get("lists", ()) if terms.parcel.has(("lists", name))]
    ability["lists"] = [terms.parcel.need("lists", name) for name in lists]
    on_a_new_list = any(("lists", name) not in terms.parcel.present for name in lists)
    if ability.get("learned") == "granted" or on_a_new_list or (terms.kin and lists == written.get("lists", [])):
        return ability
    changes = terms.ours.filed(Ability.model_validate(ability))
    if "lists" in changes:
        terms.parcel.note(f"It goes on the lists of {listed([spaced(name) for name in changes['lists']])}")
    elif written.get("lists") and not lists:
        terms.parcel.note("This world has none of its lists, so it is open to any hero")
    if "kind" in changes:
        terms.parcel.note(f"It is filed as a {changes['kind']}, which is what picks here take")
    if "price" in changes:
        terms.parcel.note(f"It is priced at {changes['price']}, which is only the usual price here")
    if "level" in changes and not ability.get("level"):
        terms.parcel.note("Its level is its price here, so it costs a point")
    elif "level" in changes:
        terms.parcel.note(f"Its level is {changes['level']}, the highest that a hero here can reach")
    return ability | changes


def fit_action(terms: Terms, written: Json) -> Json:
    """Any ability, a creature's or a condition's too."""
    slot = next((cost["slot"] for cost in written.get("cost", ()) if "slot" in cost), None)
    outer = terms.slot
    if slot is not None:
        terms.slot = None if terms.new.slots else slot
    try:
        return _fitted(terms, written)
    finally:
        terms.slot = outer


def _fitted(terms: Terms, written: Json) -> Json:
    parcel, new = terms.parcel, terms.new
    _check_trigger(terms, written.get("trigger"))
    ability = fit_shaping(terms, _built(terms, fit_traits(terms, written)))
    for key in ("who", "needs", "offered", "softens", "reach", "strikes"):
        if key in ability:
            ability[key] = terms.formula(written[key], gate=key in ("who", "needs"))
            if key in ("who", "needs", "offered") and ability[key] != written[key] and _is_settled(terms, ability[key]):
                del ability[key]
    ability |= {key: fit_effects(terms, written[key]) for key in _EFFECTS if key in written}
    ability["opens"] = [parcel.need("lists", name) for name in written.get("opens", ()) if terms.kin]
    if any(written.get(key) for key in _DOES) and not any(ability.get(key) for key in _DOES):
        raise Unfit(f"nothing that it does would work here{parcel.first_loss()}")
    for key in ("helpsWith", "hindersWith") if "twofold" in ability else ():  # a judge can still say so of any other
        named = ability["twofold"].get(key, ())
        ability["twofold"] = without(ability["twofold"], key) | {key: [name for name in named if name in new.check]}
    if "excludes" in ability:
        ability["excludes"] = fit_exclusion(terms, ability["excludes"])
    if "scalesWith" in ability and not parcel.has(("classes", ability["scalesWith"])):
        del ability["scalesWith"]
    if "action" in ability and ability["action"] not in new.action:
        parcel.note(f"This world has no {terms.old.action[ability.pop('action')].name}, so it takes a usual turn")
    if not terms.kin and new.fights.ground is None:
        ability = without(ability, "range") | ({"melee": True} if _is_melee(terms, written) else {})
    if "uses" in written:
        uses: Json = {key: value if key == "per" else terms.formula(value) for key, value in written["uses"].items()}
        ability["uses"] = uses if uses.get("per") in (*PERIODS, *new.rest) else without(uses, "per")
    return _rolled(terms, _paid(terms, ability))


def _built(terms: Terms, ability: Json) -> Json:
    """Its ingredients come with it."""
    if ability.get("words"):
        fit_words(terms, ability["words"])
    if terms.new.growth.ledger is None:
        if ability.get("refers"):
            raise Unfit("it is made of other abilities, and this world has no ledger to buy them with")
        if "price" in ability:
            terms.parcel.note("This world has no ledger, so it has no price")
        ability = without(ability, "price", "credit")
    for name in ability.get("refers", ()):
        terms.parcel.need("abilities", name)
    if ability.get("upkeep"):
        costs = ability["upkeep"]
        ability = ability | {"upkeep": [cost | {"track": terms.track(cost["track"])} for cost in costs]}
    return ability


def _is_melee(terms: Terms, ability: Json) -> bool:
    return ability.get("use", {}).get("mode") == "attack" and ability.get("range", 1000) <= terms.old.fights.close


def _is_settled(terms: Terms, gate: str) -> bool:
    formula = Formula.of(gate)
    if not (formula.names or formula.value(lambda _: 0)):
        raise Unfit(f"what it needs never holds here{terms.parcel.first_loss()}")
    return not formula.names


def _check_trigger(terms: Terms, trigger: str | None) -> None:
    if trigger in ("hit", "struck", "strike", "power") and not terms.ours.has_blows:
        raise Unfit(
            f"it answers a foe's {'power' if trigger == 'power' else 'attack roll'}, and foes here make no rolls"
        )
    if trigger == "hit" and not terms.new.powers.defence:
        raise Unfit("it raises a defence, and attacks here are not rolled against one")
    if trigger == "risk" and not terms.new.risk:
        raise terms.lacks("risks for it to soften")


def fit_exclusion(terms: Terms, excludes: Json) -> Json:
    return {
        "abilities": [name for name in excludes.get("abilities", ()) if terms.mentioned(("abilities", name))],
        "lists": [name for name in excludes.get("lists", ()) if ("lists", name) in terms.parcel.present],
        **{key: [name for name in excludes.get(key, ()) if is_filed(terms, name)] for key in ("kinds", "groups")},
    }


def is_filed(terms: Terms, kind_or_group: str) -> bool:
    is_here = any(kind_or_group in (each.kind, each.group) for each in terms.ours.world.abilities)
    return is_here or terms.is_word(slug(kind_or_group), "abilities")


def _paid(terms: Terms, ability: Json) -> Json:
    old, new, payer, note = terms.old, terms.new, terms.ours.payer, terms.parcel.note
    costs: list[Json] = []
    for cost in ability.get("cost", ()):
        slot, track = cost.get("slot"), cost.get("track")
        if slot and new.slots:
            if slot > max(new.slots):
                raise Unfit(f"it takes a slot of level {slot}, and those here end at {max(new.slots)}")
            costs.append(cost)
            continue
        amount, what = str(slot or terms.formula(cost.get("amount", "1"))), old.track[track].name if track else "a slot"
        if track and (terms.kin or _is_no_fuel(terms, track)):
            costs.append({**cost, "track": terms.track(track), "amount": amount})
        elif payer:
            name, price = new.track[payer.track].name, partial(terms.ours.price, payer.track)
            if Formula.of(amount).has_dice and payer.op == "-":
                amount = "1"
            if amount.isdigit():
                amount = str(price(max(int(amount), 1)))
            if slot:
                note(f"A slot of level {slot} is paid as {amount} {name}, and it cannot be cast at a higher one")
            else:
                terms.swapped(what, name)
            if all(each.get("track") != payer.track for each in costs):
                costs.append({"track": payer.track, "op": payer.op, "amount": amount})
        elif new.slots:
            terms.swapped(what, "A slot")
            if all("slot" not in each for each in costs):
                costs.append({"slot": min(max(ability.get("level", 0), 1), max(new.slots))})
        else:
            note(f"Nothing here pays for powers, so one use a rest stands in for {what}")
            ability.setdefault("uses", {})
    return {**ability, "cost": costs}


def _is_no_fuel(terms: Terms, track: str) -> bool:
    """Health and money are paid in kind."""
    return track in (terms.old.goods.money, terms.old.health and terms.old.health.track)


def _rolled(terms: Terms, ability: Json) -> Json:
    use: Json = dict(ability.get("use", {}))
    mode, new, ours = use.get("mode", "auto"), terms.new, terms.ours
    if not terms.same_dice:
        use = without(use, "bonus", "against")
    use |= {key: terms.formula(use[key]) for key in ("bonus", "against", "advantage", "disadvantage") if key in use}
    use |= {"pool": terms.harm(use["pool"])} if "pool" in use else {}
    use = use if use.get("risk") in new.risk else without(use, "risk")
    if "opposed" in use:
        use["opposed"] = terms.check(was := use["opposed"])
        if use["opposed"] is None:
            terms.parcel.note(f"This world has no {terms.old.check[was].name}, so its target does not roll against it")
            del use["opposed"]
    if "stat" in use and (mode != "save" or ours.has_saves):
        use["stat"] = terms.stat(use["stat"])
    if mode in ("auto", "passive"):
        return {**ability, "use": use}
    check = terms.check(use["check"]) if "check" in use else None
    is_hostile = any(each["kind"] == "damage" and each.get("to") != "self" for each in ability.get("onHit", ()))
    if mode == "save" and (check or ours.has_saves):
        usual = new.powers.save_stat or next(filter(None, new.save_for), None)
        stat = use.get("stat") or (None if terms.kin else usual)
        return {
            **ability,
            "use": {**use, "check": check, "stat": stat if check or stat in (None, *new.save_for) else usual},
        }
    is_native = check or (terms.kin and "check" not in use) or (mode == "attack" and new.powers.attack)
    if is_native and not (mode == "check" and is_hostile and new.powers.attack and not terms.kin):
        needs_stat = not terms.kin and ours.power_check and check == ours.power_check.id
        return {**ability, "use": {**use, "check": check, **((needs_stat and ours.rolling(use.get("stat"))) or {})}}
    own = ours.striking() if is_hostile else ours.rolling(None if mode == "save" else use.get("stat"))
    if own is None:
        raise terms.lacks("check for it to roll")
    named = terms.old.check[use["check"]].name if "check" in use else "a check"
    was = {"save": "the target's save", "attack": "an attack roll"}.get(mode, named)
    terms.swapped(was, f"The hero's roll of {new.check[own.get('check') or new.powers.attack or ''].name}")
    if mode == "save":  # it is the other side that rolls now
        use = {"advantage": use.get("disadvantage"), "disadvantage": use.get("advantage")}
        ability["onHit"] = [without(effect, "repeatSave") for effect in ability.get("onHit", ())]
    aim = Ability.model_validate({**ability, "use": {"mode": mode}}).aim
    return {**ability, "target": aim, "use": without(use, "check", "stat", "against", "bonus") | own}
