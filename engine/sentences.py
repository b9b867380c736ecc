"""An ability's sentence, written from its data, so that what is read is what runs."""

from collections.abc import Sequence

from .abilities.access import Grant
from .abilities.resolve import check_of
from .checks.roll import roll_of
from .field.actions import action_of
from .formula import Formula, Number
from .formula.tree import Apply, Dice, Name, walk
from .rules import effects as kinds
from .rules.ability import Ability, Cost, Resolution
from .rules.base import ONE, PASSED, ZERO
from .rules.cast import Condition
from .rules.effects import Card, Effect, Mod, Traits
from .rules.world import World
from .sheet.sheet import Sheet
from .words.formulas import alternatives, label, proviso, written
from .words.plain import article, capital, listed, ordinal, sentence, spaced

_UNTIL = {
    "use": "they use an ability", "check": "their next check", "save": "they make a save",
    "attack": "they attack", "attacked": "they are attacked", "damaged": "they take damage",
    "healed": "they are healed", "filled": "a track fills", "emptied": "a track empties",
    "gained": "they gain a condition", "lost": "they lose a condition", "rest": "they rest",
    "enter": "the scene changes", "dawn": "dawn",
    "turn_start": "their next turn", "turn_end": "their turn ends", "fight_end": "the fight ends",
    "hit": "they hit", "struck": "they are hit", "level": "they gain a level",
    "shrugged": "they meet damage that they are immune to",
}  # fmt: skip
_GROUPS = {"attacks": "attack rolls", "attacked": "attacks against them", "damage": "an attack's damage"}
_GROWS = {"slot": "more from a higher slot", "level": "more at higher levels", "rank": "more at higher ranks"}
_TRIGGERS = {
    "hit": "Offered when it would turn a blow", "roll": "Offered before a roll",
    "risk": "Offered against a consequence",
    "struck": "Offered when they are hit", "strike": "Offered when they hit", "power": "Offered against a foe's power",
}  # fmt: skip
_MISS = {"save": "save", "attack": "miss", "check": "failure"}
_SOFTENS = {"@severity": "Avoids it altogether", "ceil(@severity / 2)": "Halves it"}
_WHEN = {
    "turn_start": "as their turn starts", "turn_end": "as their turn ends", "dawn": "at dawn", "gained": "as it begins",
    "lost": "as it ends", "emptied": "when a track empties", "check": "when they make a check",
}  # fmt: skip
_PARTIAL = Name("partial")
_ON_THE_SHEET = ("level", "mod", "max", "rank", "stat")


def ability_sentence(world: World, ability: Ability) -> str:
    """As the catalog shows it, for anyone."""
    return _Writer(world, Grant(ability), None).whole()


def own_sentence(sheet: Sheet, grant: Grant) -> str:
    """As a sheet shows it, with its owner's numbers worked in."""
    return _Writer(sheet.world, grant, sheet).whole()


def traits_sentence(world: World, traits: Traits, sheet: Sheet | None = None) -> str:
    parts = _Writer(world, Grant(Ability(id="traits", name="Traits")), sheet).traits(traits)
    return sentence("; ".join(parts)) if parts else ""


def effects_sentence(sheet: Sheet, ability: Ability, effects: Sequence[Effect]) -> str:
    """Some of an ability's effects, as a clause."""
    return _Writer(sheet.world, Grant(ability), sheet).effects(effects)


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


class _Writer:
    def __init__(self, world: World, grant: Grant, sheet: Sheet | None) -> None:
        self.world, self.system, self.sheet = world, world.system, sheet
        self.grant, self.ability = grant, grant.ability
        self.pooled = world.system.rolls[0].method == "highest"
        self.slot = int(grant.given.get("slot", self.ability.base_slot or 0))
        self.within: list[str] = []  # the conditions being spelled out
        self.band: dict[str, Number] = {}  # what `@partial` is in the part being written

    def whole(self) -> str:
        ability, action = self.ability, action_of(self.system, self.ability)
        parts = [self.costs(), self.uses()]
        parts += self.gates()
        if ability.softens is not None:
            parts.append(_SOFTENS.get(ability.softens.text, f"Lowers its severity by {self.amount(ability.softens)}"))
        parts += [action.name if action else "", f"Takes {ability.time}" if ability.time else ""]
        parts.append("Concentration" if ability.concentration else "")
        if ability.scale:
            parts.append("Size: " + listed([f"{size.name} ({size.value})" for size in ability.scale], "or"))
        parts.append(self.resolution())
        if ability.on_use:
            parts.append(f"{'Either way' if ability.use.mode != 'auto' else 'Also'}: {self.effects(ability.on_use)}")
        if (traits := self.traits(ability)) or ability.use.mode == "passive":
            parts.append(": ".join(filter(None, ("Always on", "; ".join(traits)))))
        return " ".join(sentence(part) for part in parts if part)

    def traits(self, traits: Traits) -> list[str]:
        return [*map(self.mod, traits.mods), *self.nature(traits), *map(self.card, traits.cards)]

    def nature(self, traits: Traits) -> list[str]:
        every = set(self.system.health.types if self.system.health else ())
        conditions = [self.world.condition[name].name for name in traits.immune_conditions]
        natures = (("resists", traits.resists), ("takes double from", traits.fears), ("immune to", traits.immune))
        parts = [
            f"{verb} {'all' if every and every <= set(types) else listed(types)} damage"
            for verb, types in natures
            if types
        ]
        return [*parts, *([f"cannot be {listed(conditions, 'or')}"] if conditions else [])]

    def card(self, card: Card) -> str:
        when = _WHEN.get(card.on) or f"when {_UNTIL[card.on]}"
        named = (self.system.track.get(name) or self.world.ability.get(name) for name in card.of)
        of = f" ({listed([each.name if each else spaced(n) for each, n in zip(named, card.of, strict=True)], 'or')})"
        of = of if 0 < len(card.of) <= 4 and card.on not in ("gained", "lost") else ""
        of += f" ({listed(card.outcomes, 'or')})" if card.outcomes else ""
        return f"{when}{of}{self.proviso(card.needs)}: {self.effects(card.effects).replace('; ', ', ')}"

    @property
    def rolls_at_foe(self) -> bool:
        """Whether its check already does to a foe what any check does."""
        return self.ability.use.mode == "check" and bool(self.system.checking.on_hit)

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
            stat = f" with {self.system.stat[use.stat].name}" if use.stat else ""
            roll, success = (f"Roll {check.name if check.kind == 'skill' else article(check.name)}{stat}", "success")
        roll = f"{whom}: {roll}" if whom not in ("", "one foe") else roll
        bands = roll_of(self.system, check).bands
        if hit and all(band.outcome in PASSED for band in bands) and any(band.needs == ONE for band in bands):
            return f"{roll}: {hit}"  # it cannot fail
        miss = miss and f"on a {_MISS[use.mode]}: {miss}"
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

    def edges(self, rule: Resolution | kinds.CallRoll) -> str:
        sides = (("advantage", rule.advantage), ("disadvantage", rule.disadvantage))
        return "".join(f", with {side}{self.proviso(needs) if needs.names else ''}" for side, needs in sides if needs)

    def against(self) -> str:
        return self.number_to_meet() + self.edges(self.ability.use)

    def number_to_meet(self) -> str:
        use, powers = self.ability.use, self.system.powers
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
        return f" {self.sheet.check_value(check, use.stat or check.stat, self.grant.given):+d}"

    def whom(self) -> str:
        ability = self.ability
        if ability.aim == "self":
            return ""
        if ability.strikes is not None:
            return f"{self.amount(ability.strikes, ' strikes')}, shared among the targets"
        if ability.aim == "area":
            most = self.amount(ability.reach) if ability.reach else self.system.powers.area_reach
            return f"everyone in the area (up to {most})"
        one, many = ("an ally", " allies") if ability.aim == "ally" else ("one foe", " foes")
        one, many = ("another ally", " other allies") if ability.others_only else (one, many)
        count, _, growth = self.amount(ability.reach or ONE, many).partition(many)
        return one + growth if count == "1" else f"each of up to {count}{many}{growth}"

    def effects(self, effects: Sequence[Effect]) -> str:
        halved = [effect for effect in effects if effect.kind == "damage" and effect.half]
        texts = {id(effect): self.effect(effect) + self.proviso(effect.needs) for effect in effects}
        parts = [texts[id(effect)] for effect in effects if effect not in halved]
        if halved and self.ability.use.mode in _MISS:
            damage = listed([texts[id(effect)] for effect in halved])
            return "; ".join((f"{damage}, half on a {_MISS[self.ability.use.mode]}", *parts))
        return "; ".join(texts.values())

    def boons(self, effect: kinds.GiveCondition) -> str:
        """The numbers that a condition changes, which its name alone would not tell."""
        condition = self.world.condition[effect.condition]
        mods = () if condition.familiar else condition.mods
        parts = [*(self.mod(mod, bracketed=False) for mod in mods), *self.own_rules(condition)]
        strength = self.amount(effect.amount or ZERO)
        text = ", ".join(parts).replace("amount", strength).replace("its strength", strength)
        return f" ({text})" if text else ""

    def own_rules(self, condition: Condition) -> list[str]:
        """What a condition does besides changing numbers. One that comes up again within itself is only named."""
        if condition.id in self.within or condition.familiar:
            return []
        self.within.append(condition.id)
        parts = [self.world.condition[name].name for name in condition.includes]
        parts += [*self.nature(condition), *map(self.card, condition.cards)]
        parts += [f"no {listed([kind.lower() for kind in condition.bars], 'or')} can be used"] if condition.bars else []
        parts += [f"has the body of {article(self.world.creature[condition.form].name)}"] if condition.form else []
        for action in condition.actions:
            lent = _Writer(self.world, Grant(action, given={"slot": self.slot}), self.sheet)
            lent.within = self.within
            parts.append(f"can use {action.name}: {lent.whole().rstrip('.').replace('. ', ', ')}")
        self.within.pop()
        return parts

    def effect(self, effect: Effect) -> str:
        world, health = self.world, self.system.health
        own = " (the user)" if getattr(effect, "to", "") == "self" and self.ability.aim != "self" else ""
        own = " (its giver)" if getattr(effect, "to", "") == "giver" else own
        match effect:
            case kinds.Damage():
                text = " ".join(filter(None, (self.amount(effect.amount), effect.type, "damage")))
                text = f"the user takes {text}" if effect.to == "self" and not own else text + own
                return f"{text}, ignoring armour" if effect.pierces and effect.to == "target" else text
            case kinds.MoveTrack(op="-", to="target") if health and health.as_clock and effect.track == health.track:
                return f"fills {self.amount(effect.amount)}{' more' if self.rolls_at_foe else ''} of their clock"
            case kinds.MoveTrack():
                theirs = "their " if effect.to == "target" and self.ability.aim in ("one", "area") else ""
                sign = {"+": "+", "-": "−", "=": "set to "}[effect.op]
                own = own if self.ability.aim == "ally" else ""
                return f"{theirs}{self.system.track[effect.track].name} {sign}{self.amount(effect.amount)}{own}"
            case kinds.GiveCondition():
                longer = " (longer from a higher slot)" if effect.times and "slot" in effect.times.names else ""
                times = "" if longer or not effect.times else f" × {self.amount(effect.times)}"
                ends = [f"for {effect.duration}{longer}{times}"] if effect.duration else []
                ends += [f"until {listed([_UNTIL[event] for event in effect.until], 'or')}"] if effect.until else []
                ends += ["until its giver is down"] if effect.grip else []
                ends += ["until they save at the end of a turn"] if effect.repeat_save else []
                notes = f"{own}{self.boons(effect)}".replace(") (", "; ")
                return f"{world.condition[effect.condition].name}{notes} {' or '.join(ends)}".strip()
            case kinds.Cure():
                powers = [f"any power of level {self.amount(effect.up_to)} or less"] if effect.up_to else []
                return f"ends {listed([*(world.condition[name].name for name in effect.conditions), *powers])}{own}"
            case kinds.Regain():
                back = self.system.action.get(effect.action or ""), world.ability.get(effect.ability or "")
                return f"gives back {listed([f'their {each.name}' for each in back if each])}"
            case kinds.Transform():
                changes = [
                    f"{label(world, stat)} +{self.amount(by)}".replace("+-", "−") for stat, by in effect.stats.items()
                ]
                changes += [f"becomes {article(world.people[effect.people].name)}"] if effect.people else []
                return f"for good: {listed(changes)}"
            case kinds.Teach():
                return f"teaches {world.ability[effect.ability].name}"
            case kinds.Milestone():
                return f"each hero earns a {self.system.growth.level_word.lower()}"
            case kinds.MoveItem():
                verb = "gain" if effect.op == "+" else "lose"
                return f"{verb} {self.amount(effect.amount)} × {world.item[effect.gear].name}"
            case kinds.SetFlag():
                return f"the story marks “{spaced(effect.flag)}”"
            case kinds.PassTime():
                return f"takes {effect.duration}"
            case kinds.MoveScene():
                return f"on to {spaced(effect.scene)}"
            case kinds.CallRoll():
                results = (f"on a {outcome}: {self.effects(branch)}" for outcome, branch in effect.on.items())
                check = self.system.check[effect.check].name
                against = f" against {self.amount(effect.against)}" if effect.against else ""
                return f"{article(check)}{own}{against}{self.edges(effect)} ({'; '.join(results)})"
            case kinds.Lots():
                rows = (
                    f"{row.label.lower()}{': ' if row.effects else ''}{self.effects(row.effects)}"
                    for row in effect.rows
                )
                return f"by {self.amount(effect.dice)}, one of: {' / '.join(rows)}"
            case kinds.Choice():
                labels = [option.label[:1].lower() + option.label[1:] for option in effect.options]
                return f"choose {self.amount(effect.count)}: {' / '.join(labels)}"
            case kinds.Threaten():
                return f"brings on {self.system.risk[effect.risk].name.lower() if effect.risk else 'a consequence'}"
            case kinds.Tick():
                clock = f"the clock “{spaced(effect.clock)}”" if effect.clock else "the danger clock"
                return f"{clock} {'+' if effect.op == '+' else '−'}{self.amount(effect.amount)}"
            case kinds.Summon():
                name = effect.name or world.creature[effect.creature].name
                return f"summons {name} × {self.amount(effect.amount)}" + (
                    f" for {effect.duration}" if effect.duration else ""
                )
            case kinds.StartFight():
                return "a fight begins"
            case kinds.Show():
                return f"in the story: {effect.text[:1].lower()}{effect.text[1:].rstrip('.')}"

    def mod(self, mod: Mod, *, bracketed: bool = True) -> str:
        subject = label(self.world, f"max.{mod.to}" if mod.to in self.system.track else mod.to)
        subject = _GROUPS.get(mod.to, subject)
        parts = [f"{subject} is {self.amount(mod.base)}"] if mod.base else []
        if mod.add is not None:
            amount = self.amount(mod.add).replace("-", "−")
            if amount.startswith("−the "):
                parts.append(f"{subject} falls by {amount[1:]}")
            else:
                parts.append(f"{amount if amount.startswith('−') else f'+{amount}'} to {subject}")
        if mod.least is not None:
            parts.append(f"the die counts as at least {self.amount(mod.least)} on {subject}")
        if mod.edge is not None:
            edges = {"fail": f"{subject} fail", "critical": f"{subject} that hit are critical"}
            edges["half"] = f"{subject} is halved"
            edges["evade"] = f"where a {subject} would halve damage, none on a success and half on a failure"
            if self.pooled:
                edges |= {"advantage": f"+1d to {subject}", "disadvantage": f"−1d to {subject}"}
            parts.append(edges.get(mod.edge, f"{mod.edge} on {subject}"))
        when = self.proviso(mod.needs) if bracketed or not mod.needs else f" {proviso(self.world, mod.needs)}"
        return listed(parts) + when

    def proviso(self, needs: Formula | None) -> str:
        for size in self.ability.scale if needs else ():
            if needs == Formula.of(f"@scale == {size.value}"):
                return f" (as {size.name[:1].lower()}{size.name[1:]})"
        return f" ({proviso(self.world, needs)})" if needs else ""

    def amount(self, formula: Formula, unit: str = "") -> str:
        """At the lowest slot. For no one in particular, a number of dice is also given at level and rank 1."""
        base: dict[str, Number] = {"slot": self.slot}
        if self.sheet is None:
            counts = (Formula(node.count) for node in walk(formula.tree) if isinstance(node, Dice))
            base |= {name: 1 for count in counts for name in count.names if name in _GROWS and name != "slot"}

        def known(name: str) -> Number | None:
            if name in base or name in self.band or self.sheet is None:
                return base.get(name, self.band.get(name))
            given = {**self.grant.given, **self.sheet.stat_names(self.ability.use.stat), "rank": self.grant.rank}
            name = name.removeprefix("by.")
            if name in given or name in self.system.number or name.partition(".")[0] in _ON_THE_SHEET:
                return self.sheet.reader(given)(name)
            return None

        growth = [_GROWS[name] for name in base if name in formula.names]
        return written(self.world, formula, known) + unit + (f" ({'; '.join(growth)})" if growth else "")
