"""Fitting effects, modifiers and cards. An effect that cannot be fitted sinks its entry, which would else mislead."""

from typing import Any

from ....engine.formula import Formula
from ....engine.rules.effects import OPERATIONS, ROLL_GROUPS
from ..documents import Json
from .parcel import Unfit
from .terms import Terms

_FORMULAS = ("amount", "times", "upTo", "count", "dice", "severity", "advantage", "disadvantage", "against")
_TURNS = {"turn_start", "turn_end"}
_OPPOSITE = {"+": "-", "-": "+", "=": "="}


def without(entry: Json, *keys: str) -> Json:
    return {key: value for key, value in entry.items() if key not in keys}


def gated(terms: Terms, entry: Json) -> Json | None:
    """With its `needs` fitted; None if that can never hold here."""
    if "needs" not in entry:
        return dict(entry)
    needs = terms.formula(entry["needs"])
    if needs == entry["needs"] or Formula.of(needs).names:
        return {**entry, "needs": needs}
    return without(entry, "needs") if Formula.of(needs).value(lambda _: 0) else None


def fit_effects(terms: Terms, effects: list[Json]) -> list[Json]:
    applying = filter(None, (gated(terms, effect) for effect in effects))
    return [fitted for effect in applying if (fitted := _effect(terms, effect))]


def _effect(terms: Terms, effect: Json) -> Json | None:
    parcel, new, kind = terms.parcel, terms.new, effect["kind"]
    if kind == "damage":
        return _damage(terms, effect)
    if kind == "track":
        return _track(terms, effect)
    if kind == "roll":
        return _roll(terms, effect)
    effect |= {key: terms.formula(effect[key]) for key in _FORMULAS if key in effect}
    match kind:
        case "condition":
            _own_or_brought(terms, "conditions", effect["condition"])
            if new.fights.rhythm == "consequences" and _TURNS & set(effect.get("until", ())):
                effect.setdefault("duration", "1 round")
        case "cure":
            cured = [name for name in effect.get("conditions", ()) if terms.mentioned(("conditions", name))]
            return {**effect, "conditions": cured} if cured or "upTo" in effect else None
        case "item":
            fit_item(terms, effect["gear"])
        case "summon":
            _own_or_brought(terms, "bestiary", effect["creature"])
        case "teach":
            parcel.need("abilities", effect["ability"])
        case "regain":
            if "action" in effect and effect["action"] not in new.action:
                raise terms.lacks(f"{terms.old.action[effect['action']].name} to give back")
            if "ability" in effect:
                parcel.need("abilities", effect["ability"])
        case "transform":
            effect["stats"] = {terms.number(name): terms.formula(by) for name, by in effect.get("stats", {}).items()}
            if "people" in effect:
                parcel.need("peoples", effect["people"])
        case "choice":
            options = filter(None, (gated(terms, option) for option in effect["options"]))
            effect["options"] = parcel.those_that_fit(options, lambda each: _holder(terms, each), "An option")
            if len(effect["options"]) < 2:
                raise Unfit("too few of the options that it offers mean anything here")
        case "table":
            effect["rows"] = [_holder(terms, row) for row in effect["rows"]]
        case "risk" if not new.risk:
            raise terms.lacks("risks for it to bring on")
        case "risk" if effect.get("risk") not in new.risk:
            return without(effect, "risk")
        case "clock" if all(clock.id != effect.get("clock") for clock in new.clocks):
            return without(effect, "clock")
        case _:
            pass
    return effect


def fit_item(terms: Terms, name: str) -> str:
    """One that carries an ability, as a scroll does, is there wherever the ability is."""
    if ("gear", name) in terms.parcel.source:
        return terms.parcel.need("gear", name)
    carrier = terms.theirs.world.item[name]
    if not terms.kin or carrier.lends is None:
        raise terms.lacks(carrier.name)
    terms.parcel.need("abilities", carrier.lends)
    return name


def _own_or_brought(terms: Terms, part: str, name: str) -> None:
    if not terms.kin and (part, name) in terms.parcel.present:
        terms.parcel.note(f"This world's own {terms.parcel.name((part, name))} is used")
    terms.parcel.need(part, name)


def _holder(terms: Terms, holder: Json) -> Json:
    return {**holder, "effects": fit_effects(terms, holder.get("effects", []))}


def typed(terms: Terms, blow: Json) -> Json:
    health = terms.new.health
    if health is None:
        raise Unfit("it deals damage, and nobody here has health")
    if health.types and "type" in blow:
        terms.parcel.need("types", blow["type"])
    return blow if blow.get("source") in health.sources else without(blow, "source")


def _damage(terms: Terms, effect: Json) -> Json:
    return typed(terms, effect) | {"amount": terms.harm(effect["amount"])}


def _track(terms: Terms, effect: Json) -> Json:
    old, op, health = effect["track"], effect.get("op", "+"), terms.old.health
    track, theirs, ours = terms.track(old), terms.theirs.payer, terms.ours.payer
    if theirs and ours and (old, track) == (theirs.track, ours.track) and theirs.op != ours.op:
        op = _OPPOSITE[op]
    scale = terms.formula
    if health and old in (health.track, health.buffer):
        scale = terms.harm if op == "-" else terms.healing
    return {**effect, "track": track, "op": op, "amount": scale(effect["amount"])}


def _roll(terms: Terms, effect: Json) -> Json:
    on: dict[str, Any] = {outcome: fit_effects(terms, each) for outcome, each in effect["on"].items()}
    check = terms.check(effect["check"])
    if check is not None:
        effect = effect if terms.same_dice else without(effect, "against")
        return (
            effect
            | {key: terms.formula(effect[key]) for key in _FORMULAS if key in effect}
            | {"check": check, "on": on}
        )
    terms.parcel.note(f"A further roll of {terms.old.check[effect['check']].name} becomes even odds")
    rows = [
        {"upTo": number, "label": label, "effects": on.get(outcome, [])}
        for number, (outcome, label) in enumerate((("failure", "Failed"), ("success", "Passed")), 1)
    ]
    return {"kind": "table", "dice": "1d2", "rows": rows} | ({"needs": effect["needs"]} if "needs" in effect else {})


def fit_traits(terms: Terms, entry: Json) -> Json:
    parcel = terms.parcel
    fitted = {
        "mods": parcel.those_that_fit(entry.get("mods", ()), lambda mod: _mod(terms, mod), "A modifier"),
        "cards": parcel.those_that_fit(entry.get("cards", ()), lambda card: fit_card(terms, card), "A rule card"),
        "immuneConditions": [n for n in entry.get("immuneConditions", ()) if terms.mentioned(("conditions", n))],
    }
    for key in ("resists", "fears", "immune"):
        fitted[key] = parcel.those_that_fit(entry.get(key, ()), lambda each: _nature(terms, each), "A resistance")
    for key in ("permits", "revokes"):
        fitted[key] = parcel.those_that_fit(entry.get(key, ()), lambda each: _permit(terms, each), "Access")
    return {**without(entry, *fitted), **{key: value for key, value in fitted.items() if value}}


def fit_words(terms: Terms, words: Json) -> None:
    weaving = terms.new.powers.weaving
    if weaving is None:
        raise terms.lacks("free-form workings")
    for aspect, word in words.items():
        if aspect not in weaving.aspect or word not in (None, *weaving.aspect[aspect].word):
            raise terms.lacks(" ".join(filter(None, (aspect, word))).replace("_", " "))


def _permit(terms: Terms, permit: Json) -> Json:
    fit_words(terms, {permit["aspect"]: permit.get("word")})
    return permit


def _nature(terms: Terms, entry: str) -> str:
    old, new = terms.old.health, terms.new.health
    for word in entry.split():
        if new is None or (old and word in old.sources and word not in new.sources):
            raise terms.lacks(f"{word} damage")
        if new.types and word not in new.sources:
            terms.parcel.need("types", word)
    return entry


def _mod(terms: Terms, written: Json) -> Json | None:
    mod, old, new = gated(terms, written), terms.old, terms.new
    if mod is None:
        return None
    to, armour = mod["to"], new.health and new.health.armour
    if to == old.powers.defence and not new.powers.defence and armour and {"add", "base"} & set(mod):
        terms.parcel.note(f"1 {new.number[armour].name} stands in for a change to {old.number[to].name}")
        return {**without(mod, "base", *OPERATIONS), "to": armour, "add": _by_one(mod.get("add", "1"))}
    mod["to"] = _group(terms, to) if to in ROLL_GROUPS else terms.number(to)
    if not terms.kin and (to in old.stat or (to == old.powers.defence and not terms.same_dice)):
        if to in old.stat and old.modifier == new.modifier:
            return mod | {key: terms.formula(mod[key]) for key in ("add", "base", *OPERATIONS) if key in mod}
        terms.parcel.note("A change to a number on the sheet is 1, as those run on another scale here")
        return {**without(mod, "base", *OPERATIONS), "add": _by_one(mod.get("add", "1"))}
    if not terms.same_dice and to != "damage" and (to in ROLL_GROUPS or to in old.check):
        if "reroll" in mod:
            terms.parcel.note("A reroll is advantage, as the dice differ")
            mod = without(mod, "reroll") | {"edge": "advantage"}
        if "least" in mod:
            raise Unfit("it sets the least that other dice than this world's can show")
        if "add" in mod:
            terms.parcel.note("A bonus to a roll is advantage, and a penalty disadvantage, as the dice differ")
            mod.setdefault("edge", "disadvantage" if mod.pop("add").startswith("-") else "advantage")
    scale = terms.harm if to == "damage" else terms.formula
    return mod | {key: scale(mod[key]) for key in ("add", "base", "reroll", *OPERATIONS) if key in mod}


def _by_one(amount: str) -> str:
    return "-1" if amount.startswith("-") else "1"


def _group(terms: Terms, group: str) -> str:
    kinds = {check.kind for check in terms.new.checks}
    if group == "attacks" and "attack" not in kinds:
        terms.parcel.note("Checks stand in for attack rolls")
        return "checks"
    if (group == "attacked" and "attack" not in kinds) or (group == "saves" and "save" not in kinds):
        raise terms.lacks("attack rolls" if group == "attacked" else "saves")
    return group


def fit_card(terms: Terms, written: Json) -> Json | None:
    card = gated(terms, written)
    if card is None:
        return None
    if card["on"] in _TURNS and terms.old.fights.rhythm != terms.new.fights.rhythm == "consequences":
        raise Unfit("it plays turn by turn, and fights here have no turns")
    if "of" in card:
        card["of"] = [each for word in card["of"] if (each := _subject(terms, card["on"], word))]
        if not card["of"]:
            raise Unfit("what sets it off never happens here")
    fitted = _holder(terms, card)
    return fitted if fitted["effects"] or not written.get("effects") else None


def _subject(terms: Terms, on: str, word: str) -> str | None:
    old, new = terms.old, terms.new
    if on in ("healed", "filled", "emptied"):
        return terms.track(word)
    if on in ("gained", "lost", "level"):
        return word if terms.mentioned(("classes" if on == "level" else "conditions", word)) else None
    if on == "rest":
        return word if word in new.rest else next(reversed(new.rests)).id if new.rests else None
    if word in old.check and on in ("check", "save", "attack", "attacked"):
        return terms.check(word)
    if old.health and word in (*old.health.types, *old.health.sources):
        return next(iter(terms.parcel.those_that_fit([word], lambda each: _nature(terms, each), "A case")), None)
    is_there = on == "fight_end" or word == "concentration" or word in terms.known.usable
    return word if is_there or terms.is_word(word, "abilities") else None
