"""What someone can use, and where it comes from."""

from dataclasses import replace

from ..commands import Use
from ..effects.tracks import is_slotted
from ..formula import Formula
from ..rules.ability import Ability, Cost, Resolution
from ..rules.cast import Gear, Loan
from ..rules.effects import Damage, Show
from ..rules.system import Loose, System
from ..rulings import Refused
from ..sheet.make_up import NOTHING
from ..sheet.sheet import Sheet
from ..state import Side
from .grant import Grant as Grant
from .shaping import shaped


def grants(sheet: Sheet) -> dict[str, Grant]:
    """All that they can use, by the id that uses it. What an item lends goes by its id, or by `ITEM.ABILITY`."""
    carried = [
        name
        for gear in sheet.actor.gear
        for name in (gear, *(f"{gear}.{loan.ability}" for loan in sheet.world.item[gear].loans))
    ]
    if sheet.system.weapons and sheet.system.weapons.unarmed and not (sheet.body and sheet.body.actions):
        carried.append(sheet.system.weapons.unarmed)
    holders = (*(condition for condition, _ in sheet.conditions.values()), *filter(None, [sheet.body]))
    actions = (action.id for holder in holders for action in holder.actions)
    found = {
        name: _own(sheet, name)
        for name in (*sheet.actor.knows, *sheet.lent, *actions, *carried, *sheet.system.powers.common)
    }
    return {name: grant for name, grant in found.items() if grant is not None}


def grant_for(sheet: Sheet, name: str | None, aimed: Side | None = None) -> Grant:
    world, powers = sheet.world, sheet.system.powers
    if name is not None:
        grant = _own(sheet, name) or _lent(sheet, name)
        if grant is not None:
            return grant
        if sheet.form is not None and name in (*sheet.actor.knows, *sheet.actor.gear):
            raise Refused("wrong_form", f"that cannot be used while {sheet.form.name} lasts")
        if name not in world.ability:
            raise _not_usable(sheet, name)
    title = None if name is None else world.ability[name].name
    if powers.loose is not None:
        return Grant(working(powers.loose, title, aimed))
    raise Refused("not_known", f"{title or 'that power'} is not one of their {powers.called}")


def grant_of(sheet: Sheet, command: Use, aimed: Side | None = None) -> Grant:
    """What a command would use, as it would use it."""
    return shaped(sheet, _worded(sheet, command, aimed), command)


def _worded(sheet: Sheet, command: Use, aimed: Side | None) -> Grant:
    weaving = sheet.system.powers.weaving
    if not command.words and (command.ability is not None or weaving is None or sheet.system.powers.loose):
        return (waived_grant if command.waived else grant_for)(sheet, command.ability, aimed)
    if weaving is None:
        raise Refused("no_workings", "nobody in this world makes up workings")
    try:
        if command.ability is None:
            return Grant(weaving.woven(command.words))
        grant = _worded(sheet, command.but(words={}), aimed)
        named = next((each for each in sheet.world.abilities if each.id == grant.ability.id and each.words), None)
        if named is None:
            raise ValueError(f"{grant.ability.name} is not a {weaving.name.lower()}, so it has no words to change")
        changed = named.model_copy(update={"words": {**named.words, **command.words}})
        return replace(grant, ability=weaving.filled_in(changed))
    except ValueError as error:
        raise Refused("bad_words", str(error)) from None


def _lent(sheet: Sheet, name: str) -> Grant | None:
    """Of several items that lend it: one with charges left, before one that would be used up."""
    lenders = [grant for grant in grants(sheet).values() if grant.gear and name in _short_names(grant)]

    def rank(grant: Grant) -> tuple[bool, bool]:
        return bool(grant.gear and (grant.charges or 0) > sheet.read(f"charges.{grant.gear.id}")), bool(grant.consumes)

    return min(lenders, key=rank, default=None)


def _short_names(grant: Grant) -> tuple[str, ...]:
    """An item that lends just one ability goes by its own id too."""
    return (grant.ability.id, grant.gear.id) if grant.gear and len(grant.gear.loans) == 1 else (grant.ability.id,)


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
    if name in sheet.actor.gear and (gear.lends is not None or gear.weapon is not None):
        return Refused("not_worn", f"{gear.name} does nothing until it is equipped")
    if name in sheet.actor.gear:
        return Refused("not_usable", f"{gear.name} is not something to attack or cast with")
    return Refused("not_carried", f"{sheet.actor.name} carries no {gear.name}")


def _own(sheet: Sheet, name: str) -> Grant | None:
    world, actor, weapons = sheet.world, sheet.actor, sheet.system.weapons
    for bearer in sheet.bearers if actor.conditions else ():
        for action in world.condition[bearer.held.condition].actions if bearer.held else ():
            if action.id == name:
                return Grant(action, given={"strength": 0, **bearer.given}, lent=bearer.held)
    for action in sheet.body.actions if sheet.body else ():
        if action.id == name:
            return Grant(action)
    if name in sheet.system.powers.common and sheet.creature is None:
        return Grant(world.ability[name])
    if sheet.form is not None:
        return None
    if name in actor.knows:
        ability = world.ability[name]
        return Grant(ability, actor.knows[name], given=sheet.ability_names(ability, actor.knows[name]))
    if name in sheet.lent:
        return Grant(world.ability[name], sheet.lent[name])
    item, _, lent = name.partition(".")
    if item not in actor.gear and not (weapons and name == weapons.unarmed):
        return None
    gear = world.item[item]
    if gear.weapon is not None and not lent:
        is_packed = item in actor.gear and not actor.gear[item].equipped and gear.slots and is_slotted(sheet)
        return None if is_packed else _swing(sheet, gear)
    loans = (loan for loan in gear.loans if loan.ability == lent)
    loan = next(loans, None) if lent else gear.lends and Loan(ability=gear.lends)
    if not loan or not (gear.consumed or (gear.charges and not gear.place) or actor.gear[item].equipped):
        return None
    given = {"slot": loan.slot} if loan.slot and (gear.charges or gear.consumed) else NOTHING
    ability = world.ability[loan.ability]
    key, own = ("against", loan.against) if ability.use.mode == "save" else ("bonus", loan.bonus)
    if own is not None:
        ability = ability.model_copy(update={"use": ability.use.model_copy(update={key: Formula.of(str(own))})})
    return Grant(ability, gear=gear, given=given, charges=loan.charges if gear.charges else None, up_to=loan.up_to)


def _swing(sheet: Sheet, gear: Gear) -> Grant:
    weapon, rules, written = gear.weapon, sheet.system.weapons, sheet.world.swings
    assert weapon is not None and rules is not None
    stat, several = (
        max(weapon.stats, key=sheet.read, default=None),
        bool(rules.strikes and sheet.whole(rules.strikes) > 1),
    )
    if (key := (gear.id, stat, several)) not in written:
        written[key] = _as_ability(sheet.system, gear, stat, several)
    proficient = any(sheet.read(f"trained.{name}") for name in (gear.id, *gear.tags))
    given = {"weapon": 1, "proficient": int(proficient), **{f"weapon.{tag}": 1 for tag in (gear.id, *gear.tags)}}
    return Grant(written[key], gear=gear, given=given)


def _as_ability(system: System, gear: Gear, stat: str | None, several: bool) -> Ability:
    """A weapon attack is an ability like any other, written from the weapon's data."""
    weapon, rules = gear.weapon, system.weapons
    assert weapon is not None and rules is not None
    amount = Formula.of(f"{weapon.damage} + {rules.damage_bonus}") if rules.damage_bonus else weapon.damage
    return Ability(
        id=gear.id,
        name=gear.name,
        kind=gear.kind,
        description=gear.description,
        when=gear.when,
        target="one",
        strikes=rules.strikes if several else None,
        range=system.fights.close if weapon.range is None else weapon.range,
        use=Resolution(mode="attack", check=rules.attack, stat=stat),
        on_hit=(Damage(kind="damage", amount=amount, type=weapon.type, source=weapon.source),),
    )
