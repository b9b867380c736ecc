"""An ability: its cost, its roll, and what comes of that."""

from ..abilities.resolve import check_of, opposed_with
from ..checks.roll import roll_of, world_dice
from ..field.actions import action_of
from ..formula import Formula
from ..formula.tree import Apply, Name
from ..rules.ability import Augment, Cost
from ..rules.base import ONE, PASSED
from ..rules.effects import Effect
from ..words.formulas import alternatives, label, proviso, written
from ..words.plain import article, capital, listed, ordinal, sentence, spaced
from .effects import MISS, EffectWriter

_TRIGGERS = {
    "hit": "Offered when it would turn a blow", "roll": "Offered before a roll",
    "risk": "Offered against a consequence", "failure": "Offered after a failed check, which is then rolled again",
    "struck": "Offered when they are hit", "strike": "Offered when they hit", "power": "Offered against a foe's power",
}  # fmt: skip
_SOFTENS = {"@severity": "Avoids it altogether", "ceil(@severity / 2)": "Halves it"}
_PARTIAL = Name("partial")


def _any_of(needs: Formula | None, family: str) -> list[str]:
    """The ids in a formula that is only “@family.a or @family.b”."""
    names = alternatives(needs.tree) if needs else []
    return [name.partition(".")[2] for name in names] if all(n.startswith(f"{family}.") for n in names) else []


def _varies(effect: Effect) -> bool:
    formulas: tuple[Formula | None, ...] = effect.needs, getattr(effect, "amount", None), getattr(effect, "count", None)
    return any(formula and "partial" in formula.names for formula in formulas)


def _in_band(effect: Effect, partial: bool) -> Effect | None:
    """The effect without the part of its `needs` that the band settles; None if that rules it out."""
    if effect.needs is None:
        return effect
    tree, full = effect.needs.tree, Apply("not", (_PARTIAL,))
    clauses = tree.arguments if isinstance(tree, Apply) and tree.operation == "and" else (tree,)
    if (full if partial else _PARTIAL) in clauses:
        return None
    left = tuple(clause for clause in clauses if clause not in (_PARTIAL, full))
    needs = Formula(left[0] if len(left) == 1 else Apply("and", left)) if left else None
    return effect.model_copy(update={"needs": needs})


def _bracketed(amount: str) -> str:
    return f"({amount})" if " " in amount else amount


class AbilityWriter(EffectWriter):
    def whole(self) -> str:
        ability, action = self.ability, action_of(self.system, self.ability)
        parts = [self.costs(), self.uses()]
        parts += self.gates()
        if ability.softens is not None:
            parts.append(_SOFTENS.get(ability.softens.text, f"Lowers its severity by {self.amount(ability.softens)}"))
        parts += [action.name if action else "", f"Takes {ability.time}" if ability.time else ""]
        parts += [self.phase(), "Concentration" if ability.concentration else "", self.upkeep()]
        if ability.scale:
            parts.append("Size: " + listed([f"{size.name} ({size.value})" for size in ability.scale], "or"))
        parts += [self.resolution(), *self.shapes()]
        if ability.on_use:
            parts.append(f"{'Either way' if ability.use.mode != 'auto' else 'Also'}: {self.effects(ability.on_use)}")
        opens = [f"opens the {listed([spaced(name) for name in ability.opens])} picks"] if ability.opens else []
        parts += self.twofold()
        if (traits := [*self.traits(ability), *opens]) or (
            ability.use.mode == "passive" and not (ability.twofold or ability.augment)
        ):
            unenforced = "left to the table" if ability.price is not None else ""
            parts.append(": ".join(filter(None, ("Always on", "; ".join(traits) or unenforced))))
        if ability.refers:
            parts.append(f"Made of {listed([self.world.ability[name].name for name in ability.refers])}")
        return " ".join(sentence(part) for part in parts if part and (part != "Always on" or not ability.refers))

    def twofold(self) -> list[str]:
        rule = self.ability.twofold
        if rule is None:
            return []
        hinders = "" if self.grant.rank > 1 else rule.hinders
        return [
            f"{sign}{rule.by} for {when[:1].lower()}{when[1:]}"
            for sign, when in (("+", rule.helps), ("−", hinders))
            if when
        ]

    def shapes(self) -> list[str]:
        """Its augment, its boost, its strain, its lock and its affinities."""
        ability, powers, parts = self.ability, self.system.powers, list[str]()
        if ability.augment is not None:
            parts.append(self.augment(ability.augment))
        if boost := ability.boost:
            parts.append(f"{powers.boost_word}{self.proviso(boost.needs)}: {boost.text}")
        if ability.strain and self.system.exertion:
            parts.append(f"Calls for {self.system.exertion.name} every {ability.strain.removeprefix('1 ')}")
        if lock := ability.lock:
            names = lock.names(powers.affinity)
            made = [title for name, title in names.items() if self.grant.given.get(f"lock.{name}")]
            more = listed([str(rank) for rank in sorted(lock.ranks)[len(made) or 1 :]])
            first = f"Locked to {listed(made)}" if made else f"Lock its {lock.name}: {listed([*names.values()], 'or')}"
            parts.append(first + f", and another at {powers.rank_word} {more}" * bool(more))
        if ability.affinities:
            parts.append(f"Attuned to {listed([powers.affinity[name].name for name in ability.affinities])}")
        return parts

    def augment(self, augment: Augment) -> str:
        system, word = self.system, label(self.world, "intensity")
        takes = [*map(article, augment.kinds), *(system.check[name].name for name in augment.checks)]
        aims = {"self": "its user", "one": "one foe", "ally": "an ally", "area": "an area"}
        aimed = f" aimed at {listed([aims[each] for each in augment.targets], 'or')}" * bool(augment.targets)
        gains = {
            "dice": "+{} dice" if self.pooled else "+{} to the roll",
            "result": "+{} to the result",
            "reach": "+{} targets",
            "range": f"+{{}} {system.fights.unit} of range",
            "lasts": "it lasts {} times as long",
        }
        amounts = ((text, getattr(augment, key)) for key, text in gains.items())
        parts = [text.format(_bracketed(self.amount(amount))) for text, amount in amounts if amount]
        parts += filter(None, [self.effects(augment.on_hit)])
        costs = listed([self.cost(cost) for cost in augment.cost])
        return f"Add it to {listed(takes, 'or')}{aimed}{f', for {costs} × {word}' * bool(costs)}: {'; '.join(parts)}"

    def phase(self) -> str:
        rules, ability = self.system.fights, self.ability
        action = action_of(self.system, ability)
        is_timed = rules.rhythm == "phases" and action is not None and not (action.off_turn or ability.trigger)
        return rules.phase_of(ability.complexity).name if is_timed else ""

    def upkeep(self) -> str:
        due = self.ability.upkeep
        return (
            "" if due is None else f"Kept up{f', for {listed([self.cost(cost) for cost in due])} a round' * bool(due)}"
        )

    def line(self) -> str:
        ability, use, check = self.ability, self.ability.use, check_of(self.system, self.ability)
        stat = self.system.stat.get(use.stat or (check and check.stat) or "")
        if use.mode in ("auto", "passive") or check is None:
            lands = "Always on" if use.mode == "passive" else "Offered" if ability.trigger else "Just happens"
        elif use.mode == "save" and stat:
            lands = f"{stat.name} {self.system.powers.save_word.lower()}"
        else:
            lands = check.name + (f" with {stat.name}" if stat and use.stat else "")
        aim = {"area": "area", "ally": "an ally"}.get(ability.aim, "")
        return " · ".join(filter(None, (lands, aim, self.costs().removeprefix("costs "), self.uses().lower())))

    def gates(self) -> list[str]:
        """What it needs, and when it is offered. Needing nothing but certain risks reads as one with the offer."""
        ability, offer = self.ability, _TRIGGERS.get(self.ability.trigger or "", "")
        needs = f"Needs: {written(self.world, ability.needs)}" if ability.needs else ""
        risks = _any_of(ability.needs, "risk") if ability.trigger == "risk" else []
        if risks:
            needs, offer = "", f"Offered against {listed([self.system.risk[r].name.lower() for r in risks], 'or')}"
        return [needs, f"{offer} {proviso(self.world, ability.offered)}" if ability.offered else offer]

    def costs(self) -> str:
        if self.grant.consumes:
            return "Used up"
        if self.grant.charges is not None:
            return f"Costs {self.grant.charges or 'no'} charge{'s' * (self.grant.charges != 1)}"
        spends = [self.cost(cost) for cost in self.ability.cost if cost.op == "-"]
        marks = [self.cost(cost) for cost in self.ability.cost if cost.op == "+"]
        return "; ".join(f"{verb} {listed(costs)}" for verb, costs in (("costs", spends), ("marks", marks)) if costs)

    def cost(self, cost: Cost) -> str:
        if cost.track is None:
            return article(f"{ordinal(cost.slot or 0)}-level spell slot")
        name = self.system.track[cost.track].name
        if "scale" in cost.amount.names:
            return f"{name} equal to its {self.amount(cost.amount)}"
        return f"{self.amount(cost.amount)} {name}"

    def uses(self) -> str:
        uses = self.ability.uses
        if uses is None or self.grant.is_paid_by_gear:
            return ""
        count, rest = self.amount(uses.count), self.system.rest.get(uses.per)
        times = {"1": "Once", "2": "Twice", "3": "Three times"}.get(count, f"{count} times")
        again = f", or again on {uses.recharge}" if uses.recharge else ""
        return f"{times} {'a day' if uses.per == 'day' else f'per {rest.name.lower() if rest else uses.per}'}{again}"

    def resolution(self) -> str:
        ability, use, check = self.ability, self.ability.use, check_of(self.system, self.ability)
        hit, miss, whom = self.effects(ability.on_hit), self.effects(ability.on_miss), self.whom()
        if use.mode in ("auto", "passive") or check is None:
            if use.pool is not None:
                whom += f", weakest first, up to {self.amount(use.pool)} health in all"
            only_shown = not whom and all(effect.kind == "show" for effect in ability.on_hit)
            arrow = whom or any(effect.kind == "track" for effect in ability.on_hit[:1])
            return f"{capital(whom)} → {hit}".strip() if hit and arrow and not only_shown else hit or whom
        if use.mode == "save":
            stat = self.system.stat.get(use.stat or check.stat or "")
            save = article(f"{stat.name} {self.system.powers.save_word}" if stat else check.name)
            roll = f"{whom or 'the user'} makes {save}{self.against()}"
            return "; ".join(filter(None, (roll, hit, miss and f"on a save: {miss}")))
        if use.mode == "attack":
            roll, success = f"{check.name}{self.bonus()}", "hit"
        else:
            stat = f" with {self.system.stat[use.stat].name}" if use.stat and use.stat != check.stat else ""
            roll, success = (f"Roll {check.name if check.kind == 'skill' else article(check.name)}{stat}", "success")
        roll = f"{whom}: {roll}" if whom not in ("", "one foe") else roll
        bands = roll_of(self.system, check).bands
        if hit and all(band.outcome in PASSED for band in bands) and any(band.needs == ONE for band in bands):
            return f"{roll}: {hit}"  # it cannot fail
        miss = miss and f"on a {MISS[use.mode]}: {miss}"
        if any(map(_varies, ability.on_hit)):
            return " ".join(map(sentence, filter(None, (roll + self.against(), *self.by_band(), miss))))
        return "; ".join(filter(None, (roll + self.against(), hit and f"on a {success}: {hit}", miss)))

    def by_band(self) -> list[str]:
        """What any success does, and then what sets a full one apart from a partial one."""
        effects = self.ability.on_hit
        shared = self.effects([effect for effect in effects if not _varies(effect)])
        parts = [shared and f"on any success: {shared}"]
        for partial, word in enumerate(("full", "partial")):
            self.band = {"partial": partial}
            own = self.effects([kept for e in filter(_varies, effects) if (kept := _in_band(e, bool(partial)))])
            parts.append(own and f"on a {word} success{', also' if shared else ''}: {own}")
        self.band = {}
        return parts

    def against(self) -> str:
        return self.number_to_meet() + self.edges(self.ability.use)

    def number_to_meet(self) -> str:
        use, powers = self.ability.use, self.system.powers
        check = check_of(self.system, self.ability)
        if opposed := opposed_with(self.system, self.ability):
            return f" against {f'{self.amount(use.against)} and ' if use.against else ''}the target's {opposed.name}"
        if use.against is not None and check and world_dice(self.system, check):
            return f" against the world, which throws dice equal to {self.amount(use.against)}"
        if use.against is not None:
            return f" against {self.amount(use.against)}"
        if use.mode == "attack" and powers.defence:
            return f" against {label(self.world, powers.defence)}"
        if use.mode != "save" or not powers.save_dc:
            return ""
        name = label(self.world, powers.save_dc)
        return f" against {name} {self.sheet.read(powers.save_dc)}" if self.sheet else f" against their {name}"

    def bonus(self) -> str:
        use, check = self.ability.use, check_of(self.system, self.ability)
        if use.bonus is not None:
            return f" +{self.amount(use.bonus)}"
        if self.sheet is None or check is None:
            return ""
        value = self.sheet.check_value(check, use.stat or check.stat, self.grant.given)
        return f" {value}d" if roll_of(self.system, check).method == "highest" else f" {value:+d}"

    def whom(self) -> str:
        ability = self.ability
        if ability.aim == "self":
            return ""
        if ability.strikes is not None:
            unit = " shares" if ability.aim == "ally" else " strikes"
            count = self.amount(ability.strikes, unit)
            return "one target" if count == f"1{unit}" else f"{count}, shared among the targets"
        if ability.aim == "area":
            most = self.amount(ability.reach) if ability.reach else self.system.powers.area_reach
            return f"everyone in the area (up to {most})"
        one, many = ("an ally", " allies") if ability.aim == "ally" else ("one foe", " foes")
        one, many = ("another ally", " other allies") if ability.others_only else (one, many)
        count, _, growth = self.amount(ability.reach or ONE, many).partition(many)
        return one + growth if count == "1" else f"each of up to {count}{many}{growth}"
