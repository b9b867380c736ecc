"""Effects, conditions and cards in words."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from operator import ge, le

from ..abilities.access import Grant
from ..apply import halves_of
from ..rules import effects as kinds
from ..rules.ability import Resolution
from ..rules.base import ZERO
from ..rules.cast import Condition
from ..rules.effects import Card, Effect, Traits
from ..words.formulas import label
from ..words.plain import article, listed, spaced
from .amounts import AmountWriter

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
_WHEN = {
    "turn_start": "as their turn starts", "turn_end": "as their turn ends", "dawn": "at dawn", "gained": "as it begins",
    "lost": "as it ends", "emptied": "when a track empties", "check": "when they make a check",
}  # fmt: skip
MISS = {"save": "save", "attack": "miss", "check": "failure"}


class EffectWriter(AmountWriter, ABC):
    @abstractmethod
    def whole(self) -> str:
        """The ability's sentence, which is part of another's when a condition lends it."""

    def traits(self, traits: Traits) -> list[str]:
        opened = [f"access to {self.permit(each, le)}" for each in traits.permits]
        opened += [f"no access to {self.permit(each, ge)}" for each in traits.revokes]
        mods = (self.mod(mod) for mod in traits.mods if self.unlocked(mod.needs)[0])
        return [*opened, *mods, *self.nature(traits), *map(self.card, traits.cards)]

    def permit(self, permit: kinds.Permit, within: Callable[[int, int], bool]) -> str:
        weaving = self.system.powers.weaving
        assert weaving is not None
        aspect, tier = weaving.aspect[permit.aspect], permit.tier or 0
        if permit.word is not None:
            return f"the {aspect.name.lower()} {aspect.word[permit.word].name}"
        words = [word for word in aspect.words if within(word.tier, tier)]
        names = [word.name for word in [word for word in words if word.tier] or words]
        return f"{aspect.name} tier {tier}{f' ({listed(names)})' * (0 < len(names) <= 12)}"

    def nature(self, traits: Traits) -> list[str]:
        every = set(self.system.health.types if self.system.health else ())
        sources = set(self.system.health.sources if self.system.health else ())
        conditions = [self.world.condition[name].name for name in traits.immune_conditions]
        natures = (("resists", traits.resists), ("takes double from", traits.fears), ("immune to", traits.immune))
        parts = [
            f"{verb} {'all' if any(each and each <= set(types) for each in (every, sources)) else listed(types)} damage"
            for verb, types in natures
            if types
        ]
        return [*parts, *([f"cannot be {listed(conditions, 'or')}"] if conditions else [])]

    def card(self, card: Card) -> str:
        when = _WHEN.get(card.on) or f"when {_UNTIL[card.on]}"
        named = (self.system.track.get(name) or self.world.ability.get(name) for name in card.of)
        of = f" ({listed([each.name if each else spaced(n) for each, n in zip(named, card.of, strict=True)], 'or')})"
        of = of if 0 < len(card.of) <= 4 else " (certain ones)" if card.of else ""
        if card.on in ("gained", "lost"):
            is_own = list(card.of) == self.within[-1:]
            when, of = (when, "") if is_own else (f"when {_UNTIL[card.on]}", of)
        of += f" ({listed(card.outcomes, 'or')})" if card.outcomes else ""
        near = "" if card.around is None else f", to each foe within {card.around} {self.system.fights.unit}"
        effects = self.effects(card.effects).replace("; ", ", ").replace("amount", "that much")
        return f"{when}{of}{self.proviso(card.needs)}{near}: {effects}"

    @property
    def rolls_at_foe(self) -> bool:
        """Whether its check already does to a foe what any check does."""
        return self.ability.use.mode == "check" and bool(self.system.checking.on_hit)

    def edges(self, rule: Resolution | kinds.CallRoll) -> str:
        sides = (("advantage", rule.advantage), ("disadvantage", rule.disadvantage))
        return "".join(f", with {side}{self.proviso(needs) if needs.names else ''}" for side, needs in sides if needs)

    def effects(self, effects: Sequence[Effect], *, halves: bool = True) -> str:
        effects = [effect for effect in effects if self.unlocked(effect.needs)[0]]
        halved = [effect for effect in effects if effect.kind == "damage" and effect.half]
        texts = {id(effect): self.effect(effect) + self.proviso(effect.needs) for effect in effects}
        parts = [texts[id(effect)] for effect in effects if effect not in halved]
        if halves and halved and self.ability.use.mode in MISS:
            damage = listed([texts[id(effect)] for effect in halved])
            return "; ".join((f"{damage}, half on a {MISS[self.ability.use.mode]}", *parts))
        return "; ".join(texts.values())

    def boons(self, effect: kinds.GiveCondition) -> str:
        """The numbers that a condition changes, which its name alone would not tell."""
        condition = self.world.condition[effect.condition]
        mods = () if condition.familiar else condition.mods
        if condition.id in self.told:
            return ""
        strength = self.amount(effect.amount or ZERO)
        changes = [self.mod(mod, bracketed=False).replace("amount", strength) for mod in mods]
        text = re.sub(r"its strength(?! is)", strength, ", ".join((*changes, *self.own_rules(condition))))
        return f" ({text})" if text else ""

    def own_rules(self, condition: Condition) -> list[str]:
        """What a condition does besides changing numbers."""
        if condition.familiar:
            return []
        self.within.append(condition.id)
        self.told.add(condition.id)
        parts = [self.world.condition[name].name for name in condition.includes]
        parts += ["cannot act"] * condition.stops + ["out of the fight"] * condition.downs
        parts += [*self.nature(condition), *map(self.card, condition.cards)]
        parts += [f"no {listed([kind.lower() for kind in condition.bars], 'or')} can be used"] if condition.bars else []
        parts += [f"has the body of {article(self.world.creature[condition.form].name)}"] if condition.form else []
        for action in condition.actions:
            lent = type(self)(self.world, Grant(action, given={"slot": self.slot}), self.sheet)
            lent.told = self.told
            parts.append(f"can use {action.name}: {lent.whole().rstrip('.').replace('. ', ', ')}")
        self.within.pop()
        return parts

    def effect(self, effect: Effect) -> str:
        world, health = self.world, self.system.health
        own = (
            " (the user)"
            if getattr(effect, "to", "") == "self" and self.ability.aim != "self" and not self.within
            else ""
        )
        own = " (its giver)" if getattr(effect, "to", "") == "giver" else own
        match effect:
            case kinds.Damage():
                text = " ".join(filter(None, (self.amount(effect.amount), effect.type, "damage")))
                text = f"the user takes {text}" if effect.to == "self" and not (own or self.within) else text + own
                return f"{text}, ignoring armour" if effect.pierces and effect.to == "target" else text
            case kinds.MoveTrack(op="-", to="target") if health and health.as_clock and effect.track == health.track:
                return f"fills {self.amount(effect.amount)}{' more' if self.rolls_at_foe else ''} of their clock"
            case kinds.MoveTrack():
                theirs = "their " if effect.to == "target" and self.ability.aim in ("one", "area") else ""
                sign = {"+": "+", "-": "−", "=": "set to "}[effect.op]
                own = own if self.ability.aim == "ally" else ""
                own += f", out of their {self.system.track[effect.draws_on].name}" if effect.draws_on else ""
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
                if effect.amount.names == (f"carries.{effect.gear}",):
                    return f"{verb} every {world.item[effect.gear].name}"
                return f"{verb} {self.amount(effect.amount)} × {world.item[effect.gear].name}"
            case kinds.SetFlag():
                return f"the story marks “{spaced(effect.flag)}”"
            case kinds.PassTime():
                return f"takes {effect.duration}"
            case kinds.MoveScene():
                return f"on to {spaced(effect.scene)}"
            case kinds.CallRoll():
                results = [
                    f"on a {outcome}: {self.effects(branch, halves=False)}" for outcome, branch in effect.on.items()
                ]
                results += ["half the damage on a success"] if halves_of(effect.on.get("failure", ())) else []
                check = self.system.check[effect.check].name
                against = f" against {self.amount(effect.against)}" if effect.against else ""
                return f"{article(check)}{own}{against}{self.edges(effect)} ({'; '.join(results)})"
            case kinds.Escape():
                return f"leaves the fight{own}"
            case kinds.Lots() if "a table" in self.told:
                return "roll again"
            case kinds.Lots():
                self.told.add("a table")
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
