"""Amounts, provisos and modifiers, with what is known of their user worked in."""

import re
from collections.abc import Mapping
from functools import cached_property

from ..abilities.access import Grant
from ..formula import Formula, Number
from ..formula.tree import Apply, Dice, Name, walk
from ..rules.effects import OPERATIONS, ROLL_GROUPS, Mod
from ..rules.world import World
from ..sheet.sheet import Sheet
from ..state import Actor
from ..words.formulas import label, proviso, written
from ..words.plain import listed

_GROUPS = {"attacks": "attack rolls", "attacked": "attacks against them", "damage": "an attack's damage"}
_GROWS = {"slot": "more from a higher slot", "level": "more at higher levels", "rank": "more at higher ranks"}
_ON_THE_SHEET = ("level", "mod", "max", "rank", "stat")
_OPERATED = {
    "times": "multiplied by {}",
    "over": "divided by {}",
    "least": "at least {}",
    "most": "at most {}",
    "fixed": "{}",
}


def _at_rank(formula: Formula, rank: int) -> Number:
    return formula.roll(lambda name: rank if name == "rank" else 1, lambda sides: sides)[0]


class AmountWriter:
    def __init__(self, world: World, grant: Grant, sheet: Sheet | None) -> None:
        self.world, self.system, self.sheet = world, world.system, sheet
        self.grant, self.ability = grant, grant.ability
        self.pooled = world.system.rolls[0].method != "sum"
        self.slot = int(grant.given.get("slot", self.ability.base_slot or 0))
        self.within: list[str] = []  # the conditions being spelled out
        self.told: set[str] = set()  # and those that have been, which are then only named
        self.band: dict[str, Number] = {}  # what `@partial` is in the part being written

    def mod(self, mod: Mod, *, bracketed: bool = True) -> str:
        subject = label(self.world, f"max.{mod.to}" if mod.to in self.system.track else mod.to)
        subject = _GROUPS.get(mod.to, subject)
        parts = [f"{subject} is {self.amount(mod.base)}"] if mod.base else []
        if mod.add is not None:
            amount, each = self.step(mod.add)
            if mod.stage == "result":
                parts.append(f"{amount if amount.startswith('−') else f'+{amount}'} to the result of {subject}{each}")
            elif amount.startswith("−the "):
                parts.append(f"{subject} falls by {amount[1:]}")
            else:
                parts.append(f"{amount if amount.startswith('−') else f'+{amount}'} to {subject}{each}")
        rolled = mod.to in self.system.check or mod.to in ROLL_GROUPS
        for kind in (kind for kind in OPERATIONS if getattr(mod, kind)):
            by: Formula = getattr(mod, kind)  # a factor is not rounded, as an amount is
            change = _OPERATED[kind].format(self.amount(by) if by.names else f"{float(by.value(lambda _: 0)):g}")
            stage = "the die counts as" if kind not in ("times", "over") else "the die is"
            stage = {"dice": stage, "bonus": "the bonus is", "result": "the result is"}[mod.stage]
            parts.append(f"{stage} {change} on {subject}" if rolled else f"{subject} is {change}")
        if mod.reroll is not None:
            parts.append(f"on {subject}, dice that show {self.amount(mod.reroll)} or less are rerolled once")
        if mod.trains is not None:
            parts.append(f"{'trained' if mod.trains == 1 else 'expertise'} in {subject}")
        if mod.edge is not None:
            edges = {"fail": f"{subject} fail", "critical": f"{subject} that hit are critical"}
            edges["half"] = f"{subject} is halved"
            edges["evade"] = f"where a {subject} would halve damage, none on a success and half on a failure"
            if self.pooled:
                edges |= {"advantage": f"+1d to {subject}", "disadvantage": f"−1d to {subject}"}
            parts.append(edges.get(mod.edge, f"{mod.edge} on {subject}"))
        when = self.proviso(mod.needs) if bracketed or not mod.needs else f" {proviso(self.world, mod.needs)}"
        return listed(parts) + when

    def step(self, add: Formula) -> tuple[str, str]:
        """What a modifier adds. Of something that can be bought again, that is what each purchase adds."""
        is_bought = self.sheet is None and self.ability.price is not None and "rank" in add.names
        if is_bought and all(_at_rank(add, rank) == rank * _at_rank(add, 1) for rank in (2, 3)):
            amount = written(self.world, add, {"rank": 1}.get)
            return amount.replace("-", "−"), f" for each {self.system.powers.rank_word.lower()}"
        return self.amount(add).replace("-", "−"), ""

    @cached_property
    def made_of(self) -> Mapping[str, Number]:
        """For no one in particular: the values that start the same for all, as a working's ingredients leave them."""
        if self.sheet is not None or not self.ability.words:
            return {}
        knows = {each.id: 1 for each in self.world.ingredients(self.ability)}
        anyone = Sheet(self.world, Actor(id="anyone", name="Anyone", side="party", knows=knows), lambda _who, _name: 0)
        return {each.id: anyone.read(each.id) for each in self.system.values if not each.value.names}

    def unlocked(self, needs: Formula | None) -> tuple[bool, Formula | None]:
        """Once its owner has made its locks: whether they allow this, and what else it needs."""
        if needs is None or not any(name.startswith("lock.") for name in self.grant.given):
            return True, needs
        tree = needs.tree
        clauses = tree.arguments if isinstance(tree, Apply) and tree.operation == "and" else (tree,)
        locks = [each for each in clauses if isinstance(each, Name) and each.name.startswith("lock.")]
        left = tuple(each for each in clauses if each not in locks)
        rest = Formula(left[0] if len(left) == 1 else Apply("and", left)) if left else None
        return all(self.grant.given.get(each.name) for each in locks), rest

    def proviso(self, needs: Formula | None) -> str:
        needs = self.unlocked(needs)[1]
        for size in self.ability.scale if needs else ():
            if needs == Formula.of(f"@scale == {size.value}"):
                return f" (as {size.name[:1].lower()}{size.name[1:]})"
        text = proviso(self.world, needs) if needs else ""
        for size in self.ability.scale:
            text = re.sub(rf"size is {size.value}\b", lambda _, size=size: f"it is {size.name.lower()}", text)
        return text and f" ({text})"

    def amount(self, formula: Formula, unit: str = "") -> str:
        """At the lowest slot. For no one in particular, a number of dice is also given at level and rank 1."""
        base: dict[str, Number] = {"slot": self.slot, "boost": 0}  # a boost has its own words
        if self.sheet is None:
            counts = (Formula(node.count) for node in walk(formula.tree) if isinstance(node, Dice))
            base |= {
                name: 1
                for count in ([formula] if unit else counts)
                for name in count.names
                if name in _GROWS and name != "slot"
            }

        def known(name: str) -> Number | None:
            if name in base or name in self.band or self.sheet is None:
                return base.get(name, self.band.get(name, self.made_of.get(name)))
            given = {**self.grant.given, **self.sheet.stat_names(self.ability.use.stat), "rank": self.grant.rank}
            name = name.removeprefix("by.")
            if name in given or name in self.system.number or name.partition(".")[0] in _ON_THE_SHEET:
                return self.sheet.reader(given)(name)
            return 0 if "weapon" in given and name.startswith("weapon.") else None

        growth = [_GROWS[name] for name in base if name in formula.names and name in _GROWS]
        growth = [each.replace("ranks", f"{label(self.world, 'rank')}s") for each in growth]
        if self.grant.is_paid_by_gear and not self.grant.up_to:  # it has no higher slot to give
            growth = [each for each in growth if each != _GROWS["slot"]]
        return written(self.world, formula, known) + unit + (f" ({'; '.join(growth)})" if growth else "")
