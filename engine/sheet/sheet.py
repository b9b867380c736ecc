"""The values that follow from one actor's state."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

from ..formula import Formula, FormulaError, Number, Read
from ..rules.checking import Check, Degree, Term
from ..rules.effects import OPERATIONS, Stage
from ..rules.world import World
from ..rulings import Modifier
from ..state import Actor
from ..words.formulas import label
from .accounts import Account, account_of, carried_by, load_of
from .make_up import NOTHING, RUNNING, WORKED_OUT, Applied, Given, MakeUp
from .operations import Operation, operate, total
from .ranks import rank_in

GROUP_OF = {"skill": "checks", "check": "checks", "save": "saves", "attack": "attacks"}

# These have a value only during a roll or an ability, and are 0 at any other time.
PASSING = frozenset({
    "slot", "scale", "rank", "stat", "amount", "advantage", "weapon", "proficient", "target", "melee", "engaged",
    "partial", "critical", "total", "severity", "rolling", "risk", "flanked", "dealt", "using", "facing", "power",
    "giver", "strength", "by", "word", "blow", "boost", "prior", "intensity",
})  # fmt: skip
_PASSING_FAMILIES = ("dice", "lock", "attuned")


class Sheet(MakeUp):
    """Reads any `@name` for an actor. It remembers what it has worked out, as the actor never changes."""

    def __init__(self, world: World, actor: Actor, story: Callable[[str, str], Number]) -> None:
        super().__init__(world, actor)
        self._story = story
        self._known: dict[str, Number | None] = {}
        self._maxima: dict[str, int | None] = {}

    def but(self, **changes: object) -> "Sheet":
        """Their sheet as it would be after a change."""
        changed = Sheet(self.world, self.actor.but(**changes), self._story)
        if changes.keys() <= RUNNING:
            known = vars(self)
            vars(changed).update({name: known[name] for name in WORKED_OUT if name in known})
        return changed

    def read(self, name: str) -> Number:
        if name not in self._known:
            self._known[name] = None
            try:
                self._known[name] = self._work_out(name)
            except FormulaError:
                del self._known[name]
                raise
            except RecursionError:
                del self._known[name]
                raise FormulaError("numbers rest on each other too deep to work out") from None
        value = self._known[name]
        if value is None:
            raise FormulaError(f"@{name} depends on itself")
        return value

    def reader(self, given: Given, target: "Sheet | None" = None) -> Read:
        def read(name: str) -> Number:
            if name in given:
                return given[name]
            if target is not None and name.startswith("target."):
                return target.read(name.removeprefix("target."))
            return self.read(name)

        return read

    def rounded(self, number: Number) -> int:
        return math.ceil(number) if self.system.rounding == "up" else math.floor(number)

    def whole(self, formula: Formula, given: Given = NOTHING, target: "Sheet | None" = None) -> int:
        value = formula.value(self.reader(given, target) if given or target else self.read)
        return value if type(value) is int else self.rounded(value)

    def holds(self, needs: Formula | None, given: Given = NOTHING, target: "Sheet | None" = None) -> bool:
        return needs is None or bool(needs.value(self.reader(given, target)))

    def maximum(self, track: str) -> int | None:
        if track not in self._maxima:
            base = self.base_maximum(track)
            self._maxima[track] = (
                None if base is None else max(self._modified(base, track) - self._over_the_cap(track), 0)
            )
        return self._maxima[track]

    def _over_the_cap(self, track: str) -> int:
        most = self.system.track[track].most_bonus
        added = () if most is None else self.in_force(track)
        return max(sum(max(self.whole(mod.add, names), 0) for mod, _, names in added if mod.add) - (most or 0), 0)

    def base_maximum(self, track: str) -> int | None:
        base = self.actor.max.get(track, self.creature.max.get(track) if self.creature else None)
        formula = self.formula_for(f"max.{track}") if base is None else None
        return base if formula is None else self.whole(*formula)

    def formula_for(self, name: str) -> tuple[Formula, Given] | None:
        """What gives a number or a `max.TRACK` before any modifier: their class's or people's, or the system's."""
        track = name.removeprefix("max.")
        for calling, given in self.callings:
            own = calling.values if track == name else getattr(calling, "max", calling.values)
            if track in own:
                return own[track], given
        if name in self.system.check:
            return self.system.check[name].value or self.system.checking.value, NOTHING
        formula = self.system.number[name].value if track == name else self.system.track[track].max
        return formula and (formula, NOTHING)

    def base(self, name: str) -> int:
        """A stat, a value or a check, before any modifier."""
        if name in self.system.check:
            return sum(part.value for part in self.check_parts(self.system.check[name], self.system.check[name].stat))
        fixed, formula = self.written_number(name), self.formula_for(name)
        return self.whole(*formula) if fixed is None and formula else fixed or 0

    def is_fixed(self, name: str) -> bool:
        found = self.system.number.get(name) or self.system.check.get(name)
        return found is not None and found.fixed

    def stat_names(self, stat: str | None) -> dict[str, Number]:
        """What `@stat` and `@mod.stat` mean when `stat` is the one in use."""
        return {} if stat is None else {"stat": self.read(stat), "mod.stat": self.read(f"mod.{stat}")}

    def check_names(self, check: Check, stat: str | None) -> Given:
        """What its value and its modifiers can read of the check in hand."""
        return {"trained.skill": self.read(f"trained.{check.id}"), f"using.{stat}": 1}

    def check_parts(self, check: Check, stat: str | None, given: Given = NOTHING) -> list[Modifier]:
        """A check's number before any modifiers in force, split by source."""
        if (trees := self.system.trees) and (tree := self.system.forest.root.get(check.id)):
            ranks = self.ranks(tree)
            return [rank_in(self.system, check.id, ranks, lambda n: self.whole(trees.defaulting, {"amount": n}))]
        fixed = self.written_number(check.id)
        if fixed is not None:
            return [Modifier(source=check.name, value=fixed)]
        names = {**given, **self.stat_names(stat), **self.check_names(check, stat)}
        formula, _ = self.formula_for(check.id) or (self.system.checking.value, NOTHING)
        parts = [
            Modifier(source=self._source(term, stat) or check.name, value=sign * self.whole(term, names))
            for sign, term in formula.terms
        ]
        whole = self.whole(formula, names)
        # Halves that round together cannot be shown apart.
        return parts if total(parts) == whole else [Modifier(source=check.name, value=whole)]

    def ranks(self, tree: str) -> dict[str, int]:
        """Those that they have bought in a skill tree."""
        written = ((each.id, self.written_number(each.id)) for each in self.system.forest.skills[tree])
        return {skill: rank for skill, rank in written if rank and rank > 0}

    def check_value(self, check: Check, stat: str | None, given: Given = NOTHING) -> int:
        """A check's number with the fixed modifiers in force."""
        base = sum(part.value for part in self.check_parts(check, stat, given))
        subjects = (*self.system.forest.line(check.id), GROUP_OF[check.kind])
        return self._modified(base, *subjects, given={**given, **self.check_names(check, stat)})

    def degree(self, term: Term, word: Degree, given: Given = NOTHING, target: "Sheet | None" = None) -> Degree:
        """The word that holds for them, once their modifiers have shifted it."""
        shifts = self.in_force(term.id, given=given, target=target)
        return term.nearest(word.value + sum(self.whole(m.add, names, target) for m, _, names in shifts if m.add))

    def in_force(self, *subjects: str, given: Given = NOTHING, target: "Sheet | None" = None) -> Iterator[Applied]:
        stacks: defaultdict[str, list[Applied]] = defaultdict(list)
        for subject in subjects:
            for mod, source, own in self._mods.get(subject, ()):
                names = {**given, **own}
                if not self.holds(mod.needs, names, target):
                    continue
                if mod.stack is None:
                    yield Applied(mod, source, names)
                else:
                    stacks[mod.stack].append(Applied(mod, source, names))
        for alike in stacks.values():
            yield max(alike, key=lambda each: self._strength(each, target))

    def operations(
        self, applied: Applied, stage: Stage | None = None, target: "Sheet | None" = None
    ) -> list[Operation]:
        """Those at one `stage` of a roll, or with none, those on a number."""
        mod, source, given = applied
        formulas = ((kind, getattr(mod, kind)) for kind in (OPERATIONS if stage in (None, mod.stage) else ()))
        return [Operation(kind, by.value(self.reader(given, target)), source) for kind, by in formulas if by]

    def _strength(self, applied: Applied, target: "Sheet | None") -> Number:
        amount, read = applied.mod.add or applied.mod.times, self.reader(applied.given, target)
        return abs(amount.roll(read, lambda sides: sides)[0]) if amount else 0

    @cached_property
    def account(self) -> Account:
        return account_of(self.world, self.actor, self.whole)

    @cached_property
    def is_standing(self) -> bool:
        """Whether they have health left, and have neither fled nor given up."""
        health = self.system.health
        if self.actor.out or any(condition.final or condition.downs for condition, _ in self.conditions.values()):
            return False
        return health is None or self.read(health.track) > 0 or not self.maximum(health.track)

    @property
    def is_down(self) -> bool:
        return self.stopped_by is not None or not self.is_standing

    @cached_property
    def _mods(self) -> Mapping[str, tuple[Applied, ...]]:
        index = dict(self._own_mods)
        for track in self.system.tracks:
            for mod in track.mods:
                if amount := self.actor.tracks.get(track.id):
                    index[mod.to] = (*index.get(mod.to, ()), Applied(mod, track.name, {"amount": amount}))
        return index

    def _modified(self, base: int, *subjects: str, given: Given = NOTHING) -> int:
        if self._mods.keys().isdisjoint(subjects):
            return base
        applied = list(self.in_force(*subjects, given=given))
        bases = [self.whole(mod.base, names) for mod, _, names in applied if mod.base]
        added = (self.whole(mod.add, names) for mod, _, names in applied if mod.add and not mod.adds_after)
        value, stage = max(bases, default=base) + sum(added), None if len(subjects) == 1 else "bonus"
        if operations := [operation for each in applied for operation in self.operations(each, stage)]:
            value += total(operate(value, operations, self.rounded))
        return min(value, base) if value > base and self.is_fixed(subjects[0]) else value

    def _source(self, term: Formula, stat: str | None) -> str:
        name = term.names[0].removeprefix("mod.") if term.names else ""
        return label(self.world, (stat or "") if name == "stat" else name)

    def _work_out(self, name: str) -> Number:
        system, actor = self.system, self.actor
        if name in system.track:
            return actor.tracks.get(name, 0)
        if name in system.number:
            value, least = self._modified(self.base(name), name), system.number[name].least
            value = value if (most := system.number[name].most) is None else min(value, most)
            return value if least is None else max(value, least)
        if name in system.check:
            return self.check_value(system.check[name], system.check[name].stat)
        if name in system.term:
            term = system.term[name]
            return next(word.value for word in term.words if word.id == term.usual)
        if name == "level":
            return actor.level
        family, _, rest = name.partition(".")
        value = self._family(family, rest) if rest else None
        if value is not None:
            return value
        is_passing = family in PASSING or name == "mod.stat" or (rest and family in _PASSING_FAMILIES)
        return 0 if is_passing else self._story(actor.id, name)

    def _family(self, family: str, name: str) -> int | None:
        actor = self.actor
        match family:
            case "mod" if name in self.system.stat:
                return self.whole(self.system.modifier, {"stat": self.read(name)})
            case "base" if name in self.system.number:
                return self.base(name)
            case "max" if name in self.system.track:
                return self.maximum(name) or 0
            case "trained":
                first = (self.world.hero_class[c].trained_first for c in list(actor.classes)[:1])
                given = any(name in names for names in (*first, *(each.trained for each, _ in self.callings)))
                granted = (
                    mod.trains for mod, _, own in self._mods.get(name, ()) if mod.trains and self.holds(mod.needs, own)
                )
                return max(actor.trained.get(name, 0), int(given), *granted)
            case "ledger" if name in Account.model_fields:
                return getattr(self.account, name)
            case "burden" if name == "load":  # apart from the rest, so that a penalty for it can lower capacity
                return load_of(self.world, actor)
            case "burden":
                return getattr(carried_by(self.world, actor, self.whole), name, None)
            case "access":
                aspect = name.partition(".")[0]
                permits = (each for bearer in self.bearers for each in bearer.traits.permits if each.aspect == aspect)
                return max((each.tier or 1 for each in permits if name in (aspect, f"{aspect}.{each.word}")), default=0)
            case "strength":
                return self.conditions[name][1] if name in self.conditions else 0
            case "immune":
                return int(self.is_immune_to(name))
            case "picked":
                return actor.picked.get(name, 0)
            case "class":
                return actor.classes.get(name, 0)
            case "people":
                return int(name == actor.people)
            case "charges":
                item, charges = actor.gear.get(name), self.world.item[name].charges if name in actor.gear else None
                return item.count * charges.count - item.drained if item and charges else 0
            case "has":
                return int(name in actor.knows)
            case "rank":
                return actor.knows.get(name, 0)
            case "condition":
                return int(name in self.conditions)
            case "carries":
                return actor.gear[name].count if name in actor.gear else 0
            case "wears":
                worn = (self.world.item[gear] for gear, item in actor.gear.items() if item.equipped)
                return int(any(name == gear.id or name in gear.tags for gear in worn))
            case "is":
                kinds = (self.creature.id, *self.creature.tags) if self.creature else ("character",)
                is_companion = bool(actor.follows and actor.leaves_at is None and actor.side == "party")
                kinds += ("hero",) * actor.is_hero + ("companion",) * is_companion
                return int(name in kinds or name in actor.classes)
            case "choice":
                key, _, value = name.partition(".")
                return int(self.choice(key) == value)
            case _:
                return None
