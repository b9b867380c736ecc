"""A library's stats, tracks, checks and formulas, in the terms of the world that takes from it."""

from fractions import Fraction
from functools import cached_property

from ....engine.audit.findings import IN_A_CARD, IN_A_MOD, Findings
from ....engine.formula import Formula
from ....engine.rules.base import ZERO
from ....engine.rules.system import System
from ....engine.words.plain import spaced
from .algebra import rewritten, scaled
from .habits import Habits
from .parcel import PARTS, Key, Parcel, Unfit

_PART_OF = {
    **dict.fromkeys(("has", "rank"), "abilities"),
    **dict.fromkeys(("condition", "since", "immune", "strength"), "conditions"),
    **dict.fromkeys(("carries", "charges"), "gear"),
    "people": "peoples",
}
_PLAIN = Formula.of("@stat")
_ANYWHERE = IN_A_MOD | IN_A_CARD


class Terms:
    def __init__(self, parcel: Parcel, theirs: Habits, ours: Habits, known: Findings, kin: bool) -> None:
        """`kin` says that the world was copied from the library, so that an id means the same in both."""
        self.parcel, self.theirs, self.ours, self.kin, self.known = parcel, theirs, ours, kin, known
        self.old, self.new = theirs.system, ours.system
        self.same_dice = kin or theirs.dice == ours.dice
        self.stats_carry = kin or ours.has_modifiers
        self.slot: int | None = None  # what stands for `@slot`, where none is paid

    def lacks(self, name: str) -> Unfit:
        return Unfit(f"this world has no {name}")

    def swapped(self, old: str, new: str) -> None:
        if old != new:
            self.parcel.note(f"{new} stands in for {old}")

    def stat(self, name: str) -> str | None:
        old = self.old.stat[name]
        new = name if name in self.new.stat else self.ours.stat_like(name, old.name)
        if new and new != name:
            self.swapped(old.name, self.new.stat[new].name)
        return new

    def score(self, value: int) -> int:
        """A stat that gives the same modifier."""
        if self.old.modifier == self.new.modifier:
            return value
        middle, step = _scale(self.new)
        return int(middle + step * self.old.modifier.value(lambda _: value))

    def track(self, name: str) -> str:
        old, new = self.old, self.new
        if self.kin:
            return self.parcel.need("tracks", name)
        ours = dict(zip(_roles(self.theirs), _roles(self.ours), strict=True)).get(name)
        ours = ours or (name if name in new.track else None)
        if ours:
            self.swapped(old.track[name].name, new.track[ours].name)
            return ours
        if old.health and new.health and name == old.health.buffer:
            return self.parcel.need("tracks", name)
        raise self.lacks(old.track[name].name)

    def value(self, name: str) -> str | None:
        roles = (
            (system.powers.defence, system.powers.save_dc, system.fights.speed, system.health and system.health.armour)
            for system in (self.old, self.new)
        )
        ours = name if name in self.new.number else dict(zip(*roles, strict=True)).get(name)
        if ours and ours != name and ours in self.new.number:
            self.swapped(self.old.number[name].name, self.new.number[ours].name)
        return ours

    def check(self, name: str) -> str | None:
        old, new = self.old.check[name], self.new
        if name in new.check and (self.kin or new.check[name].kind == old.kind):
            return name
        found = None
        if old.kind == "attack":
            by_weapon = self.old.weapons and self.old.weapons.attack == name and new.weapons and new.weapons.attack
            found = new.check.get(by_weapon or new.powers.attack or "")
        elif old.kind == "save" and old.stat and self.ours.has_saves:
            found = new.save_for.get(self.stat(old.stat)) or new.save_for.get(new.powers.save_stat)
        elif old is self.theirs.power_check or old.kind == "check":
            found = self.ours.power_check
        if found:
            self.swapped(old.name, found.name)
        return found and found.id

    def number(self, name: str) -> str:
        """A stat, a derived number, a check or a track."""
        old = self.old
        if name in old.track:
            return self.track(name)
        if name in old.term:
            found, title = name if name in self.new.term else None, old.term[name].name
        elif name in old.check:
            found, title = self.check(name), old.check[name].name
        else:
            found, title = self.stat(name) if name in old.stat else self.value(name), old.number[name].name
        if found is None:
            raise self.lacks(title)
        return found

    def mentioned(self, key: Key) -> bool:
        """Whether something that is only asked about will be there. A copy gets it, to play as the preset does."""
        if self.kin or self.parcel.has(key):
            return bool(self.parcel.those_that_fit([key], lambda each: self.parcel.need(*each), "A mention"))
        self.parcel.note(f"This world has no {self.parcel.name(key)}, so what turns on that is left out")
        return False

    def formula(self, text: str, *, gate: bool = False) -> str:
        """In a `gate`, the abilities that it asks for come along."""
        return rewritten(text, lambda name: self._term(name, "", gate))

    def harm(self, amount: str) -> str:
        return self._scaled(amount, self._harm, "Damage is roughly {}, as foes here have {} health")

    def healing(self, amount: str) -> str:
        if not self.ours.hero_health:
            raise Unfit("it heals, and heroes here have no health to fill")
        ratio = _ratio(self.theirs.hero_health, self.ours.hero_health)
        return self._scaled(
            amount, Fraction(1) if self.kin else ratio, "Healing is roughly {}, as heroes here have {} health"
        )

    def health(self, amount: int) -> int:
        return max(round(amount * self._harm), 1)

    @cached_property
    def _harm(self) -> Fraction:
        return Fraction(1) if self.kin else _ratio(self.theirs.foe_health, self.ours.foe_health)

    def _scaled(self, amount: str, ratio: Fraction, note: str) -> str:
        amount = self.formula(amount)
        if ratio == 1 or _reads_health(self.new, amount):
            return amount
        down = ratio < 1
        how = f"divided by {ratio.denominator}" if down else f"multiplied by {ratio.numerator}"
        self.parcel.note(note.format(how, "less" if down else "more"))
        return scaled(amount, ratio)

    def _term(self, name: str, whose: str, gate: bool) -> str:
        family, _, rest = name.partition(".")
        old, same = self.old, f"@{whose}{name}"
        if rest and family in ("target", "by"):
            return self._term(rest, f"{family}.", False)
        if not rest:
            return self._bare(name, whose)
        if family == "mod" and rest in old.stat:
            return self._modifier(rest, whose)
        if family == "max":
            return f"@{whose}max.{self.track(rest)}"
        if family == "class":
            if self.parcel.has(("classes", rest)):
                return f"@{whose}class.{self.parcel.need('classes', rest)}"
            self.parcel.note("What went by the level in a class goes by the hero's level")
            return f"@{whose}level"
        if family in _PART_OF:
            key = (_PART_OF[family], rest)
            if gate and key[0] == "abilities":
                self.parcel.need(*key)
            return same if (gate and key[0] == "abilities") or self.mentioned(key) else "0"
        if family == "using" and rest in old.stat:
            return f"@using.{stat}" if (stat := self.stat(rest)) else "0"
        if family == "attuned" and rest not in self.new.powers.affinity:
            return self._never(f"affinity of {spaced(rest)}")
        if family == "rolling":
            return f"@rolling.{check}" if (check := self.check(rest)) else self._never(old.check[rest].name)
        if family in ("flag", "choice", "lock") or name == "mod.stat" or self._means_something(name):
            return same
        if self.is_word(rest, "bestiary" if family == "is" else "gear" if family != "using" else "abilities"):
            return same
        folk = self.theirs.world.creature.get(old.telling.folk or "")
        if family == "is" and folk and rest in folk.tags:
            self.parcel.note(f"Everyone here counts as {spaced(rest)}")
            return "1"
        return self._never(spaced(rest))

    def is_word(self, word: str, first: str) -> bool:
        """Whether a tag, a kind, a type of damage or an id will mean something here. A copy gets a bearer of it."""
        parcel = self.parcel
        if self.old.health and word in self.old.health.types and self.new.health and self.new.health.types:
            return bool(parcel.need("types", word))
        parts = ("bestiary", "classes") if first == "bestiary" else PARTS if first == "abilities" else (first,)
        # The world's own entry with a bearer's id need not have its tags.
        others = (key for key in parcel.stock.bearers.get(word, ()) if key[0] in parts and key not in parcel.present)
        bearers = (key for key in others if self.kin or parcel.has(key))
        best = min(bearers, key=lambda key: (not parcel.has(key), key[0] != first), default=None)
        return best is not None and self.mentioned(best)

    def _modifier(self, name: str, whose: str) -> str:
        if self.stats_carry and (stat := self.stat(name)):
            return f"@{whose}{'' if self.new.modifier == _PLAIN and not self.kin else 'mod.'}{stat}"
        self.parcel.note("2 stands in for a stat that is added, as this world has none to add")
        return "2"

    def _never(self, what: str) -> str:
        self.parcel.note(f"This world has no {what}, so what turns on that is left out")
        return "0"

    def _means_something(self, name: str) -> bool:
        self.known.problems.clear()
        self.known.formula((), Formula.of(f"@{name}"), _ANYWHERE)
        return not self.known.problems

    def _bare(self, name: str, whose: str) -> str:
        old = self.old
        if name == "slot" and self.slot is not None:
            return str(self.slot)
        if name == "prior" and not any(rest.recovery for rest in self.new.rests):
            return self._never("count of prior successes")
        if name in old.stat:
            if old.modifier == self.new.modifier and self.stats_carry and (stat := self.stat(name)):
                return f"@{whose}{stat}"
            middle, step = _scale(old)
            return rewritten(f"{middle} + {step} * @x", lambda _: self._modifier(name, whose))
        if name in old.term and name not in self.new.term:
            return str(next(word.value for word in old.term[name].words if word.id == old.term[name].usual))
        if name in old.number and self.value(name) is None:
            if old.number[name].value == ZERO:
                raise self.lacks(old.number[name].name)
            return rewritten(str(old.number[name].value), lambda inner: self._term(inner, whose, False))
        is_ours = name in old.number or name in old.track or name in old.check
        return f"@{whose}{self.number(name) if is_ours else name}"


def _roles(habits: Habits) -> tuple[str | None, ...]:
    system, health = habits.system, habits.system.health
    payer = habits.payer and habits.payer.track
    return health and health.track, health and health.buffer, payer, system.goods.money, system.growth.track


def _scale(system: System) -> tuple[int, int]:
    """The score whose modifier is 0, and how much more gives 1."""
    scores = [next((n for n in range(-20, 101) if system.modifier.value(lambda _, n=n: n) >= m), m) for m in (0, 1)]
    return scores[0], max(scores[1] - scores[0], 1)


def _ratio(theirs: int, ours: int) -> Fraction:
    """A whole multiple or part, so that small differences change nothing."""
    if not (theirs and ours):
        return Fraction(1)
    return Fraction(ours // theirs) if ours >= theirs else Fraction(1, theirs // ours)


def _reads_health(system: System, amount: str) -> bool:
    """An amount that reads health, or damage already dealt, is in this world's measure as it is."""
    track = system.health and system.health.track
    return any(name.rpartition(".")[2] in (track, "dealt", "amount") for name in Formula.of(amount).names)
