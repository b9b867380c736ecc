"""What someone can use, and where it comes from."""

from dataclasses import dataclass, field

from ..formula import Formula
from ..rules.ability import Ability, Cost, Resolution
from ..rules.cast import Gear
from ..rules.effects import Damage, Show
from ..rules.system import Loose
from ..rulings import Refused
from ..sheet.sheet import Given, Sheet
from ..state import Side


@dataclass(frozen=True)
class Grant:
    """An ability as one actor has it."""

    ability: Ability
    rank: int = 1
    gear: Gear | None = None  # the weapon that it swings, or the item that lends it
    given: Given = field(default_factory=dict[str, int])

    @property
    def is_weapon(self) -> bool:
        return "weapon" in self.given

    @property
    def consumes(self) -> Gear | None:
        return self.gear if self.gear is not None and self.gear.consumed else None


def grants(sheet: Sheet) -> dict[str, Grant]:
    """All that they can use, by the id that uses it. What an item lends goes by the item's id."""
    carried = [*sheet.actor.gear]
    if sheet.system.weapons and sheet.system.weapons.unarmed and not (sheet.creature and sheet.creature.actions):
        carried.append(sheet.system.weapons.unarmed)
    actions = (action.id for action in sheet.creature.actions) if sheet.creature else ()
    found = {name: _own(sheet, name) for name in (*sheet.actor.knows, *actions, *carried, *sheet.system.powers.common)}
    return {name: grant for name, grant in found.items() if grant is not None}


def grant_for(sheet: Sheet, name: str | None, aimed: Side | None = None) -> Grant:
    world, powers = sheet.world, sheet.system.powers
    if name is not None:
        lenders = (_own(sheet, gear) for gear in sheet.actor.gear if world.item[gear].lends == name)
        grant = _own(sheet, name) or next(filter(None, lenders), None)
        if grant is not None:
            return grant
        if name not in world.ability:
            raise _not_usable(sheet, name)
    title = None if name is None else world.ability[name].name
    if powers.loose is not None:
        return Grant(working(powers.loose, title, aimed))
    raise Refused("not_known", f"{title or 'that power'} is not one of their {powers.called}")


def waived_grant(sheet: Sheet, name: str | None, aimed: Side | None = None) -> Grant:
    """What the GM allows, theirs or not."""
    world = sheet.world
    if name is not None and _own(sheet, name) is None:
        gear = world.item.get(name)
        if gear is not None and gear.weapon is not None:
            return _swing(sheet, gear)
        ability = world.ability.get((gear.lends if gear else None) or name)
        if ability is not None:
            return Grant(ability)
    return grant_for(sheet, name, aimed)


def working(loose: Loose, title: str | None = None, aimed: Side | None = None) -> Ability:
    """What a loose system makes of a power that is not theirs. Aimed at a bystander, it is only shown."""
    effects = {"foe": loose.on_target, "party": loose.on_ally}.get(aimed or "", ())
    return Ability(
        id="working",
        name=f"{loose.name}: {title}"[:120] if title else loose.name,
        description=loose.description,
        cost=(Cost(track=loose.track, op=loose.op, amount=loose.cost),),
        scale=loose.sizes,
        use=Resolution(mode="check", check=loose.check) if loose.check else Resolution(),
        target="self" if not effects else "one" if aimed == "foe" else "ally",
        on_hit=(Show(kind="show", text="It does what was meant, and no more than its size."), *effects),
    )


def _not_usable(sheet: Sheet, name: str) -> Refused:
    gear = sheet.world.item.get(name)
    if gear is None:
        return Refused("no_such_ability", f"“{name}” is not one of their {sheet.system.powers.called}")
    if name in sheet.actor.gear:
        return Refused("not_usable", f"{gear.name} is not something to attack or cast with")
    return Refused("not_carried", f"{sheet.actor.name} carries no {gear.name}")


def _own(sheet: Sheet, name: str) -> Grant | None:
    world, actor, weapons = sheet.world, sheet.actor, sheet.system.weapons
    if name in actor.knows:
        return Grant(world.ability[name], actor.knows[name])
    if name in sheet.system.powers.common and sheet.creature is None:
        return Grant(world.ability[name])
    for action in sheet.creature.actions if sheet.creature else ():
        if action.id == name:
            return Grant(action)
    if name not in actor.gear and not (weapons and name == weapons.unarmed):
        return None
    gear = world.item[name]
    if gear.weapon is not None:
        return _swing(sheet, gear)
    if gear.lends is not None and (gear.consumed or actor.gear[name].equipped):
        return Grant(world.ability[gear.lends], gear=gear)
    return None


def _swing(sheet: Sheet, gear: Gear) -> Grant:
    """A weapon attack is an ability like any other, written from the weapon's data."""
    weapon, rules = gear.weapon, sheet.system.weapons
    assert weapon is not None and rules is not None
    amount = Formula.of(f"{weapon.damage} + {rules.damage_bonus}") if rules.damage_bonus else weapon.damage
    ability = Ability(
        id=gear.id,
        name=gear.name,
        kind=gear.kind,
        description=gear.description,
        when=gear.when,
        target="one",
        range=sheet.system.fights.close if weapon.range is None else weapon.range,
        use=Resolution(mode="attack", check=rules.attack, stat=max(weapon.stats, key=sheet.read, default=None)),
        on_hit=(Damage(kind="damage", amount=amount, type=weapon.type, source=weapon.source),),
    )
    proficient = any(sheet.read(f"trained.{name}") for name in (gear.id, *gear.tags))
    given = {"weapon": 1, "proficient": int(proficient), **{f"weapon.{tag}": 1 for tag in gear.tags}}
    return Grant(ability, gear=gear, given=given)
