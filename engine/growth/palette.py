"""What an invention can be made of: the ways in which the world's own abilities of its kind land, cost and act."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Any, TypeVar

from ..rules.ability import Ability
from ..rules.effects import Effect, flatten
from ..sheet.sheet import Sheet
from ..words.formulas import label
from ..words.plain import capital, ordinal
from .inventing import Opening

Json = dict[str, Any]
_T = TypeVar("_T")
_PERIODS = {"turn": "Each turn", "fight": "Each fight", "scene": "Each scene", "rest": "Each rest", "day": "Each day"}
_UNTIL = {"check": "Until the next roll", "fight_end": "Until the fight ends", "enter": "Until the scene changes"}
_COMMON = 4  # so many uses of a thing make it a part of the system, and not of one ability
_DURATIONS = ("1 round", "1 minute", "10 minutes", "1 hour", "8 hours")


def as_json(definition: Any) -> Json:
    """As a world's file would have it."""
    return definition.model_dump(mode="json", exclude_defaults=True)


def landing_of(use: Json) -> str:
    return " ".join((use.get("mode", "auto"), use.get("check") or "-", use.get("stat") or "-"))


def lasting_of(effect: Json) -> str:
    return "; ".join(filter(None, (effect.get("duration"), *effect.get("until", ()))))


class Palette:
    """Each mapping has the words for a choice, by its key."""

    def __init__(self, sheet: Sheet, opening: Opening) -> None:
        self.sheet, self.opening, self.system, self.world = sheet, opening, sheet.system, sheet.world.catalog

    @cached_property
    def examples(self) -> list[Ability]:
        """Of its kind and no higher, whoever's list they are on, and paid for in ways that this hero has."""
        kind, level, common = self.opening.kind, self.opening.level, self.system.powers.common
        alike = (each for each in self.world.abilities if each.kind == kind and each.level <= level)
        payable = (
            each
            for each in alike
            if each.learned != "granted" and each.id not in common
            if all(cost.track is None or self.sheet.maximum(cost.track) != 0 for cost in each.cost)
        )
        return list(payable) or list(self.opening.models)

    @cached_property
    def effects(self) -> list[Effect]:
        return [effect for each in self.examples for effect in flatten(each.on_hit)]

    @cached_property
    def landings(self) -> dict[str, str]:
        found = {landing_of(as_json(each.use)) for each in self.examples} | {landing_of({})}
        if any(key.startswith("save - ") for key in found):
            found |= {f"save - {stat}" for stat in self.system.save_for if stat}
        skills = {f"check {each.id} -" for each in self.system.checks if each.kind == "skill" and each.shown}
        found |= skills if len(found & skills) >= _COMMON else set[str]()
        return _sorted({key: self.landing(key) for key in found})

    def landing(self, key: str) -> str:
        mode, check, stat = (None if word == "-" else word for word in key.split())
        rolled = " with ".join(label(self.world, word) for word in (check, stat) if word)
        return {
            "save": f"{self.system.powers.save_word}: {rolled}".removesuffix(": "),
            "attack": f"An attack roll: {rolled}".removesuffix(": "),
            "check": f"Roll {rolled}".strip(),
            "passive": "It is always on",
        }.get(mode or "", "It just happens")

    @cached_property
    def costs(self) -> dict[str, str]:
        keys = dict.fromkeys(self.cost_key(as_json(cost)) for each in self.examples for cost in each.cost)
        return {"": "Nothing", **{key: self.cost(key) for key in keys}}

    @staticmethod
    def cost_key(cost: Json) -> str:
        return "slot" if "slot" in cost else f"{cost.get('op', '-')}{cost['track']}"

    def cost(self, key: str) -> str:
        if key == "slot":
            return f"A {ordinal(max(self.opening.level, 1))}-level slot"
        return f"{'Spend' if key[0] == '-' else 'Mark'} {label(self.world, key[1:])}"

    @cached_property
    def periods(self) -> dict[str, str]:
        rests = {rest.id: f"Each {rest.name.lower()}" for rest in self.system.rests}
        periods = {key: words for key, words in _PERIODS.items() if key != "turn" or self.system.actions}
        return {"": "No limit", **periods, **rests}

    @cached_property
    def conditions(self) -> dict[str, str]:
        """Those that everyone knows by name, and those of the examples that do something and are not a whole power."""
        given = {effect.condition for effect in self.effects if effect.kind == "condition"}
        everything = (*self.world.abilities, *(action for each in self.world.bestiary for action in each.actions))
        seen = Counter(
            name for a in everything for name in {e.condition for e in flatten(a.on_hit) if e.kind == "condition"}
        )
        fitting = (
            each
            for each in self.world.conditions
            if not (each.final or each.actions or each.form)
            if (each.familiar and not each.downs and seen[each.id] >= _COMMON)
            or (each.id in given and (each.mods or each.stops or each.includes))
        )
        return _sorted({each.id: each.name for each in fitting})

    @cached_property
    def lastings(self) -> dict[str, str]:
        until = {word for effect in self.effects if effect.kind == "condition" for word in effect.until}
        return {**{each: each for each in _DURATIONS}, **{key: _UNTIL[key] for key in _UNTIL if key in until}}

    @staticmethod
    def lasting(key: str) -> str:
        words = (part if part[:1].isdecimal() else _UNTIL.get(part, f"until {part}") for part in key.split("; "))
        return capital(", or ".join(words).lower().replace("_", " ")) if key else "Until it is ended"

    @cached_property
    def numbers(self) -> dict[str, str]:
        """What a bonus that is always on can go to."""
        touched = {mod.to for each in self.examples for mod in each.mods}
        skills = {check.id for check in self.system.checks if check.kind == "skill" and check.shown}
        return _sorted({name: capital(label(self.world, name)) for name in touched | skills})

    @cached_property
    def additions(self) -> dict[str, tuple[str, Json]]:
        """Effects to add, each as small as the examples have it."""
        found: dict[str, tuple[str, Json]] = {}
        health = self.system.health
        if health is not None:
            types = [effect.type for effect in self.effects if effect.kind == "damage"]
            amount = "1" if health.as_clock else "1d6"
            if not health.as_clock or types:
                typed = {"type": _commonest(types)} if types and _commonest(types) else {}
                found["damage"] = "Damage", {"kind": "damage", "amount": amount, **typed}
            if not health.as_clock:
                found["healing"] = "Healing", {"kind": "track", "track": health.track, "amount": amount, "to": "target"}
        for effect in self.effects:
            if effect.kind == "track" and effect.op != "=" and not (health and self.is_healing(as_json(effect))):
                written = {**as_json(effect), "amount": "1"}
                written.pop("needs", None)
                found.setdefault(f"{effect.op}{effect.track}", (self.title(written), written))
        if self.conditions:
            given = [e.condition for e in self.effects if e.kind == "condition" and e.condition in self.conditions]
            first = _commonest(given) if given else next(iter(self.conditions))
            lasts = (
                {"until": ["check"]}
                if "check" in self.lastings and not self.system.actions
                else {"duration": "1 round"}
            )
            found["condition"] = "A condition", {"kind": "condition", "condition": first, **lasts}
        return found

    def is_healing(self, effect: Json) -> bool:
        health = self.system.health
        return health is not None and (effect.get("track"), effect.get("op", "+")) == (health.track, "+")

    def title(self, effect: Json) -> str:
        if effect["kind"] == "track" and self.is_healing({**effect, "op": "+"}) and effect.get("op") == "-":
            return f"Damage, as {label(self.world, effect['track'])} lost"
        if effect["kind"] == "track":
            verb = {"+": "Raise", "-": "Lower", "=": "Set"}[effect.get("op", "+")]
            return "Healing" if self.is_healing(effect) else f"{verb} {label(self.world, effect['track'])}"
        titles = {"damage": "Damage", "condition": "A condition", "show": "For the story"}
        return titles.get(effect["kind"], "A further effect")


def _sorted(choices: dict[str, str]) -> dict[str, str]:
    return dict(sorted(choices.items(), key=lambda choice: choice[1]))


def _commonest(things: Iterable[_T]) -> _T:
    return Counter(things).most_common(1)[0][0]
