"""How a world usually does things, read from its data: how powers are paid for, rolled and picked."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import product
from typing import NamedTuple, TypeVar

from ....engine import World
from ....engine.appraisal.bench import Bench
from ....engine.appraisal.prices import is_bought, usual_price
from ....engine.appraisal.tracks import Tracks
from ....engine.growth.gates import bare, check_ability
from ....engine.rules.ability import Ability
from ....engine.rules.checking import Check
from ....engine.rulings import Refused
from ....engine.sheet.pools import highest_for, is_within, open_lists, pick_pools
from ....engine.sheet.sheet import Sheet
from ..documents import Json

# Words that systems use for much the same stat, and then the sorts that stand in for one that is missing.
_ALIKE = {
    "strong": "str strength might brawn body force power muscle iron hard physique",
    "quick": "dex dexterity agility grace finesse speed reflexes edge quick swift skill",
    "tough": "con constitution endurance vigour vigor stamina grit toughness vitality",
    "clever": "int intelligence wits intellect mind lore reason smarts cunning knowledge logic",
    "wise": "wis wisdom insight spirit will willpower sharp instinct resolve sense weird nerve",
    "winning": "cha charisma presence heart charm hot style personality",
}
_STANDS_IN = {
    "strong": ("tough", "quick"), "quick": ("strong", "clever"), "tough": ("strong", "wise"),
    "clever": ("wise", "winning"), "wise": ("clever", "winning"), "winning": ("wise", "clever"),
}  # fmt: skip


_MOST_MODIFIER = 6
_T = TypeVar("_T")


class Payer(NamedTuple):
    track: str
    op: str


class Habits:
    def __init__(self, world: World) -> None:
        self.world, self.system = world, world.system
        tracks = Tracks(world)
        self._first, self._last = Bench(world, tracks, 1), Bench(world, tracks, world.system.growth.top)

    @cached_property
    def payer(self) -> Payer | None:
        """None where powers are paid in slots, or in nothing."""
        system = self.system
        if loose := system.powers.loose:
            return Payer(loose.track, loose.op)
        if system.slots:
            return None
        health, others = system.health and system.health.track, {system.growth.track, system.goods.money}
        costs = (cost for each in self.world.abilities for cost in each.cost)
        paid = [Payer(cost.track, cost.op) for cost in costs if cost.track and cost.track not in others]
        refilled = (Payer(track, "-") for rest in system.rests for track in rest.refills if track not in others)
        return _commonest(paid or [each for each in refilled if each.track != health and self.most(each.track)])

    def price(self, track: str, level: int) -> int:
        """What the first powers here cost, and a sixth of the track more a level. A new hero can always pay it."""
        step = max(round(self.most(track) / 6), 1)
        costs = (cost for each in self.world.abilities if each.level <= 1 for cost in each.cost if cost.track == track)
        first = _commonest(int(text) for cost in costs if (text := str(cost.amount)).isdigit()) or max(
            self.most(track) // 3, 1
        )
        most = self.most(track) - bool(self.system.health and self.system.health.track == track)
        return min(first + (level - 1) * step, max(most, 1) if self.most(track) else level)

    def most(self, track: str) -> int:
        """What a new hero can hold of it at best; 0 if it has no maximum."""
        return self._first.most(track) if self.system.track[track].max else 0

    @cached_property
    def hero_health(self) -> int:
        return self._first.vitality if self.system.health and self.most(self.system.health.track) else 0

    @cached_property
    def foe_health(self) -> int:
        return self._first.foe_vitality

    @cached_property
    def power_check(self) -> Check | None:
        """What a hero rolls to make a power work, where there is no attack roll for it."""
        system, loose = self.system, self.system.powers.loose
        used = (each.use.check for each in self.world.abilities if each.use.mode == "check" and not each.trigger)
        general = next((check.id for check in system.checks if check.kind == "check"), None)
        skill = next((check.id for check in system.checks if check.kind == "skill"), None)
        name = (loose and loose.check) or general or _commonest(filter(None, used)) or skill
        return system.check.get(name or "")

    @property
    def has_saves(self) -> bool:
        """That a power's targets roll."""
        powers = self.system.powers
        return bool(powers.save_dc or powers.save_stat) and any(self.system.save_for)

    @property
    def has_blows(self) -> bool:
        """Attack rolls, turn by turn."""
        return self.system.fights.rhythm != "consequences" and any(e.kind == "attack" for e in self.system.checks)

    @cached_property
    def dice(self) -> str:
        roll = self.system.rolls[0]
        if roll.method == "count":
            return "pool of successes"
        return str(roll.dice).removeprefix("1") if roll.method == "sum" else f"pool of d{roll.sides}"

    def rolling(self, stat: str | None = None) -> Json | None:
        """An ability's `use`, for a roll of the hero's own. With no stat, one for powers is taken if it needs one."""
        check = self.power_check
        if check is None:
            return None
        own = check.value is not None and not {"stat", "mod.stat"} & set(check.value.names)
        usual = _commonest(a.use.stat for a in self.world.abilities if a.use.check == check.id and a.use.stat)
        stat = None if own else stat or check.stat or usual or self.stat_like("wits")
        return {"mode": "check", "check": check.id, **({"stat": stat} if stat else {})}

    def striking(self) -> Json | None:
        """The same, for a power that is aimed at a foe."""
        return {"mode": "attack"} if self.system.powers.attack else self.rolling()

    def stat_like(self, *words: str) -> str | None:
        stats, said = self.system.stats, {word.casefold() for word in words}
        sort = next((sort for sort, alike in _ALIKE.items() if said & set(alike.split())), None)
        sorts = (set(_ALIKE[each].split()) for each in ((sort, *_STANDS_IN[sort]) if sort else ()))
        alike = (stat for wanted in (said, *sorts) for stat in stats if {stat.id, stat.name.casefold()} & wanted)
        return next((stat.id for stat in (*alike, *stats)), None)

    def filed(self, ability: Ability) -> Json:
        """What must change of its lists, kind and level for some hero's pick to take it."""
        pools = [(sheet, pool) for sheet in self.veterans for pool in pick_pools(sheet) if pool.left > 0]
        changes: Json = {}

        def taking() -> list[int | None]:
            filed = ability.model_copy(update=changes)
            return [highest_for(sheet, pool, filed) for sheet, pool in pools if is_within(sheet, pool, filed)]

        if is_bought(self.world, ability):
            has_one = ability.price is not None or ability.refers or ability.words or ability.learned == "granted"
            return {} if has_one else {"price": usual_price(self.world, ability.group)}
        if pools and not taking():
            pools = [each for each in pools if not each[1].picks.at_first] or pools
            wide = [each for each in pools if not each[1].picks.kinds or ability.kind in each[1].picks.kinds]
            if not wide:
                changes["kind"] = pools[0][1].picks.kinds[0]
            if not taking():
                changes["lists"] = sorted({name for sheet, pool in wide or pools for name in open_lists(sheet, pool)})
        filed = ability.model_copy(update=changes)
        if not ability.level and any(pool.picks.priced and is_within(sheet, pool, filed) for sheet, pool in pools):
            changes["level"] = 1
        usual = [sheet.whole(top) for sheet in self.veterans if (top := self.system.growth.highest)]
        for limits in (taking(), usual):
            reach = max((limit or 0 for limit in limits), default=0)
            if limits and None not in limits and reach < changes.get("level", ability.level):
                changes["level"] = max(reach, 0)
        return changes

    def barred(self, ability: Ability) -> str:
        """Why no hero could ever learn it, even with all the abilities that it asks for."""
        cause = ""
        for sheet, first in product(self.veterans, self.paths_to(ability)):
            try:
                check_ability(sheet.but(knows={n: self.world.ability[n].ranks for n in first}), ability, "pick")
            except Refused as error:
                cause = error.refusal.sentence
            else:
                return ""
        return cause

    def paths_to(self, ability: Ability) -> list[tuple[str, ...]]:
        """What a hero might have to know first: none, one or all of the abilities that its gates mention."""
        gates = (name.partition(".") for gate in (ability.who, ability.needs) if gate for name in gate.names)
        named = tuple(name for family, _, name in gates if family in ("has", "rank") and name not in ("", ability.id))
        return list(dict.fromkeys(((), *((name,) for name in named), named)))

    @cached_property
    def has_modifiers(self) -> bool:
        """Whether its stats give small numbers to add, and not chances to roll under."""
        plan, modifier = self.system.growth.stats, self.system.modifier
        return all(modifier.value(lambda _, n=n: n) <= _MOST_MODIFIER for n in (plan.array if plan else ()))

    @cached_property
    def veterans(self) -> list[Sheet]:
        """A hero of each class at the top level, with every pick still to make."""
        return [bare(sheet).but(picked={}, in_the_making=True) for sheet in self._last.builds]


def _commonest(values: Iterable[_T]) -> _T | None:
    return next((value for value, _ in Counter(values).most_common(1)), None)
