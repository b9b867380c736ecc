"""The plain things about a draft that a player can change, so that nobody has to write JSON or a formula."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Literal

from ..formula import Formula, FormulaError
from ..record import Record
from ..rules.ability import Ability
from ..rulings import Refused
from ..words.formulas import label, written
from ..words.plain import capital
from .amounts import Amount
from .palette import Json, Palette, as_json, landing_of, lasting_of

MAX_EFFECTS, MAX_WORDS = 6, 400
YES, NO = "yes", "no"
WORDS, USE, PRICE, MORE = "In words", "How it works", "What it costs", "More"
_TARGETS = {"self": "Yourself", "one": "One foe", "ally": "A friend, or yourself", "area": "Foes in an area"}
_SIDES = ("4", "6", "8", "10", "12")
_LISTS = {"onHit": "", "onMiss": "On a miss: ", "onUse": "Whatever is rolled: "}


class Knob(Record):
    """Every value is text, as a form sends it. A `tick` is “yes” or “no”."""

    id: str
    part: str  # the heading that it goes under
    label: str
    kind: Literal["text", "number", "choice", "tick"]
    value: str
    options: Mapping[str, str] = {}
    least: int = 0
    most: int = 0  # of a text, its length


_Turn = Callable[[str], object]
_Knobs = Iterator[tuple[Knob, _Turn]]


def knobs(palette: Palette, ability: Ability) -> list[Knob]:
    return [knob for knob, _ in _Board(palette, ability).all()]


def turned(palette: Palette, ability: Ability, values: Mapping[str, str]) -> Json:
    """The draft with these of its knobs set, still to be checked. Raises `Refused` for what a knob cannot be."""
    board = _Board(palette, ability)
    found = {knob.id: (knob, turn) for knob, turn in board.all()}
    for name in values.keys() - found.keys():
        raise Refused("no_such_knob", f"this draft has nothing called “{name[:40]}” to change")
    for name, (knob, turn) in found.items():
        if (value := values.get(name, knob.value).strip()) != knob.value:
            turn(_checked(knob, value))
    return board.tidied()


def _checked(knob: Knob, value: str) -> str:
    if knob.kind == "text" and len(value) > knob.most:
        raise Refused("too_long", f"“{knob.label}” is {len(value):,} characters long, and the limit is {knob.most}")
    if knob.kind == "number" and not (re.fullmatch(r"-?[0-9]{1,6}", value) and knob.least <= int(value) <= knob.most):
        raise Refused("bad_number", f"“{knob.label}” takes a whole number from {knob.least} to {knob.most}")
    if knob.kind in ("choice", "tick") and value not in (knob.options or (YES, NO)):
        raise Refused("no_such_choice", f"“{value[:40]}” is not one of the choices for “{knob.label}”")
    return value


def _choice(name: str, part: str, title: str, value: str, options: Mapping[str, str], words: str = "") -> Knob:
    """What it is now is always among its choices, in `words`."""
    options = options if value in options else {value: words or capital(value.replace("_", " ")), **options}
    return Knob(id=name, part=part, label=title, kind="choice", value=value, options=options)


def _number(name: str, part: str, title: str, value: int, least: int, most: int) -> Knob:
    least, most = min(least, value), max(most, value)
    return Knob(id=name, part=part, label=title, kind="number", value=str(value), least=least, most=most)


def _tick(name: str, part: str, title: str, on: object) -> Knob:
    return Knob(id=name, part=part, label=title, kind="tick", value=YES if on else NO)


def _put(holder: Json, key: str) -> _Turn:
    return lambda value: holder.update({key: value}) if value else holder.pop(key, None)


def _flag(holder: Json, key: str) -> _Turn:
    return lambda value: holder.update({key: value == YES})


class _Board:
    """Each knob comes with what turning it does to `data`."""

    def __init__(self, palette: Palette, ability: Ability) -> None:
        self.palette, self.ability, self.data = palette, ability, as_json(ability)
        self.system, self.world, self.use = palette.system, palette.sheet.world, self.data.setdefault("use", {})
        self.dropped: list[Json] = []

    def all(self) -> _Knobs:
        yield from self.landing()
        for key, when in _LISTS.items():
            for place, effect in enumerate(self.data.get(key, ()), 1):
                yield from self.effect(f"{key}.{place}", f"{when}{self.palette.title(effect)}", effect)
        for place, mod in enumerate(self.data.get("mods", ()), 1):
            yield from self.mod(f"mods.{place}", mod)
        yield from self.more()
        if self.ability.use.mode != "passive":
            yield from self.price()
        for key, title in (("description", "What it looks like"), ("when", "What you are doing when you use it")):
            value = self.data.get(key, "")
            yield Knob(id=key, part=WORDS, label=title, kind="text", value=value, most=MAX_WORDS), _put(self.data, key)

    def whole(self, formula: Formula) -> int:
        ability, sheet = self.ability, self.palette.sheet
        size = min((size.value for size in ability.scale), default=0)
        return sheet.whole(formula, {**sheet.ability_names(ability, 1), "slot": ability.base_slot or 0, "scale": size})

    def counted(self, text: str) -> int | None:
        try:
            return None if Formula.of(text).has_dice else self.whole(Formula.of(text))
        except FormulaError:
            return None

    def landing(self) -> _Knobs:
        data, ability, now = self.data, self.ability, landing_of(self.use)

        def land(key: str) -> None:
            named = dict(zip(("mode", "check", "stat"), key.split(), strict=True))
            self.use.clear()
            self.use.update({name: word for name, word in named.items() if word != "-"})

        def aim(target: str) -> None:
            data["target"] = target
            data.pop("othersOnly", None)

        yield _choice("use", USE, "How it lands", now, self.palette.landings, self.palette.landing(now)), land
        if ability.use.mode != "passive":
            yield _choice("target", USE, "On whom", ability.aim, _TARGETS), aim
            usual = self.system.powers.area_reach if ability.aim == "area" else 1
            if ability.aim != "self" and (reach := self.counted(data.get("reach", str(usual)))) is not None:
                yield _number("reach", USE, "How many", reach, 1, 20), _put(data, "reach")
            if ability.aim != "self" and any(each.range for each in self.palette.examples):
                yield (
                    _number("range", USE, "Range", ability.range or 0, 0, 1000),
                    lambda n: data.update(range=int(n) or None),
                )
        if ability.softens is not None:
            yield from self.amount("softens", "What it takes off a consequence", data, "softens")
        if ability.trigger is not None:
            untie = partial(data.update, trigger=None, offered=None, softens=None, needs=None)
            yield _tick("trigger", "When", "It is offered at its moment", True), lambda _: untie()
        yield from self.proviso("needs", "When", data)

    def proviso(self, name: str, part: str, holder: Json) -> _Knobs:
        if "needs" in holder:
            words = f"Only if {written(self.world, Formula.of(holder['needs']))}"
            yield _tick(name, part, words, True), lambda _: holder.pop("needs", None)

    def effect(self, name: str, part: str, effect: Json) -> _Knobs:
        palette, kind, is_save = self.palette, effect["kind"], self.ability.use.mode == "save"
        if kind in ("damage", "track"):
            yield from self.amount(name, part, effect, "amount")
        if kind == "damage":
            if types := {each: capital(each) for each in (self.system.health.types if self.system.health else ())}:
                yield (
                    _choice(f"{name}.type", part, "Type", effect.get("type", ""), types, "Plain"),
                    _put(effect, "type"),
                )
            if is_save or effect.get("half"):
                yield (
                    _tick(f"{name}.half", part, "Half still lands if it fails", effect.get("half")),
                    _flag(effect, "half"),
                )
            if effect.get("pierces") or any(getattr(each, "pierces", False) for each in palette.effects):
                yield (
                    _tick(f"{name}.pierces", part, "It ignores armour", effect.get("pierces")),
                    _flag(effect, "pierces"),
                )
        if kind == "condition":
            now, lasts = effect["condition"], lasting_of(effect)

            def last(key: str) -> None:
                timed = key[:1].isdecimal()
                effect.update(duration=key if timed else None, until=[] if timed else [key], times=None)

            words = self.world.condition[now].name if now in self.world.condition else now
            yield _choice(f"{name}.condition", part, "Which", now, palette.conditions, words), _put(effect, "condition")
            yield _choice(f"{name}.lasts", part, "How long", lasts, palette.lastings, palette.lasting(lasts)), last
            if is_save and self.system.actions:
                again = _tick(f"{name}.again", part, "They try again each turn", effect.get("repeatSave"))
                yield again, _flag(effect, "repeatSave")
        if kind in ("track", "condition") and self.ability.aim != "self":
            to = effect.get("to", "self" if kind == "track" else "target")
            yield (
                _choice(f"{name}.to", part, "Lands on", to, {"target": "The target", "self": "You"}),
                _put(effect, "to"),
            )
        if kind == "show":
            text = Knob(
                id=f"{name}.text",
                part=part,
                label="What the host would allow",
                kind="text",
                value=effect["text"],
                most=MAX_WORDS,
            )
            yield text, lambda value: effect.update(text=value)
        yield from self.proviso(f"{name}.needs", part, effect)
        yield _tick(f"{name}.keep", part, "Keep this effect", True), lambda _: self.dropped.append(effect)

    def mod(self, name: str, mod: Json) -> _Knobs:
        part, words = "Always on", capital(label(self.world, mod["to"]))
        yield _choice(f"{name}.to", part, "It helps", mod["to"], self.palette.numbers, words), _put(mod, "to")
        if "add" in mod:
            yield from self.amount(name, part, mod, "add")
        yield from self.proviso(f"{name}.needs", part, mod)
        yield _tick(f"{name}.keep", part, "Keep this effect", True), lambda _: self.dropped.append(mod)

    def amount(self, name: str, part: str, holder: Json, key: str) -> _Knobs:
        amount = Amount.of(holder[key])

        def change(how: Callable[[Amount, str], Amount], value: str) -> None:
            holder[key] = str(how(Amount.of(holder[key]), value))

        if amount.dice and (count := self.counted(amount.dice)) is not None:
            dice = partial(change, lambda now, value: now.with_dice(int(value), self.whole))
            yield _number(f"{name}.dice", part, "Dice", count, 1, 60), dice
        if amount.dice:
            sides, words = {each: f"d{each}" for each in _SIDES}, f"d{amount.sides}"
            words = capital(label(self.world, amount.sides[1:])) if amount.sides[0] == "@" else words
            die = partial(change, lambda now, value: now._replace(sides=value))
            yield _choice(f"{name}.die", part, "Die", amount.sides, sides, words), die
        added = partial(change, lambda now, value: now.with_added(int(value)))
        title, least = ("How much", 1) if amount.is_a_number else ("Plus", -20)
        yield _number(f"{name}.plus", part, title, amount.added, least, 200), added

    def more(self) -> _Knobs:
        data, palette = self.data, self.palette
        if self.ability.cards:
            yield _tick("cards", MORE, "Keep what it does unasked", True), lambda _: data.pop("cards")
        if self.ability.use.mode == "passive":
            key, additions = "mods", {"bonus": ("A bonus", {"to": next(iter(palette.numbers), ""), "add": "1"})}
        else:
            key, additions = "onHit", palette.additions
        if len(data.get(key, ())) < MAX_EFFECTS:
            options = {"": "Nothing more", **{name: title for name, (title, _) in additions.items()}}
            yield (
                _choice("add", MORE, "Add an effect", "", options),
                lambda name: data.setdefault(key, []).append(dict(additions[name][1])),
            )

    def price(self) -> _Knobs:
        data, palette, ability = self.data, self.palette, self.ability
        cost: Json = data["cost"][0] if ability.cost else {}
        now = palette.cost_key(cost) if cost else ""

        def pay(key: str) -> None:
            slot: Json = {"slot": max(palette.opening.level, 1)}
            data["cost"] = [slot if key == "slot" else {"track": key[1:], "op": key[0]}] if key else []

        yield _choice("cost", PRICE, "Paid with", now, palette.costs, now and palette.cost(now)), pay
        if "track" in cost and (paid := self.counted(cost.get("amount", "1"))) is not None:
            yield _number("cost.amount", PRICE, "Amount paid", paid, 1, 50), _put(cost, "amount")
        uses: Json = data.get("uses", {})
        per = ability.uses.per if ability.uses else ""
        if ability.uses and (count := self.counted(str(ability.uses.count))) is not None:
            yield _number("uses.count", PRICE, "Uses", count, 1, 20), _put(uses, "count")
        limit = _choice("uses", PRICE, "Uses come back", per, palette.periods)
        yield limit, lambda key: data.update(uses={**uses, "per": key} if key else None)
        actions = {each.id: each.name for each in self.system.actions if not each.off_turn}
        if len(actions) > 1 and ability.trigger is None:
            yield (
                _choice("action", PRICE, "It takes", ability.action or next(iter(actions)), actions),
                _put(data, "action"),
            )
        if self.system.powers.concentration:
            yield (
                _tick("concentration", PRICE, "It needs concentration", ability.concentration),
                _flag(data, "concentration"),
            )

    def tidied(self) -> Json:
        """Without what was dropped, or what its way of landing has no use for."""
        data, mode = self.data, self.use.get("mode", "auto")
        for key in (*_LISTS, "mods"):
            data[key] = [each for each in data.get(key, ()) if not any(each is gone for gone in self.dropped)]
        if mode == "passive" and self.ability.use.mode != "passive":
            kept = ("id", "name", "kind", "group", "level", "lists", "description", "when", "use", "mods")
            return {key: data[key] for key in kept if key in data}
        if mode == "auto":
            data["onMiss"] = []
        if mode != "passive" and self.ability.use.mode == "passive":
            data["mods"] = []
        for effect in data["onHit"] if mode != "save" and self.ability.use.mode == "save" else ():
            effect.pop("half", None)
            effect.pop("repeatSave", None)
        if data.get("target", self.ability.aim) != self.ability.aim and data.get("reach") == as_json(self.ability).get(
            "reach"
        ):
            data.pop("reach", None)
        return data
