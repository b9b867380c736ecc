"""Whether an ability can be used now, what it would cost, and paying that."""

from collections import Counter
from dataclasses import dataclass, field

from ..apply import Cause, Hit, roll_amount
from ..effects import tracks
from ..growth.gates import check_own
from ..referee import Referee, check_able
from ..rules.ability import Size
from ..rulings import Refused, Told, UseSpent
from ..sheet.make_up import NOTHING, Given
from ..sheet.sheet import Sheet
from ..words.formulas import written
from ..words.plain import listed, ordinal, slug
from .access import Grant
from .affording import barred_by, check_affordable
from .shaping import usual_names
from .workings import check_access


@dataclass(frozen=True)
class Bill:
    given: Given  # what the ability's formulas read: @slot, @scale, @rank and so on
    slot: int | None
    size: Size | None
    spends: Counter[str]
    uses: tuple[int, int] | None  # left, and out of how many
    waived: bool = False
    charges: int | None = None
    marks: Counter[str] = field(default_factory=Counter[str])  # on the tracks that never overfill


def draw_up(
    sheet: Sheet,
    grant: Grant,
    slot: int | None = None,
    scale: str | None = None,
    given: Given = NOTHING,
    *,
    waived: bool = False,
) -> Bill:
    """Raises `Refused` with the first reason why it cannot be used."""
    ability = grant.ability
    check_own(sheet, ability)
    if ability.use.mode == "passive":
        raise Refused("passive", f"{ability.name} is always on, and is not something to use")
    if (
        ability.trigger in ("struck", "strike", "power")
        and not waived
        and "reacting" not in given
        and sheet.read("fighting")
    ):
        raise Refused("not_now", f"in a fight, {ability.name} is offered when its moment comes")
    if (ability.trigger == "risk" and "severity" not in given) or (
        ability.trigger == "failure" and "total" not in given
    ):
        raise Refused("not_now", f"{ability.name} is offered when there is something to use it against")
    size = _size(grant, scale)
    given = {**given, **usual_names(sheet, grant), **grant.given, **sheet.stat_names(ability.use.stat)}
    given["rank"] = grant.rank
    given |= {"scale": size.value if size else 0, "slot": grant.given.get("slot", ability.base_slot or 0)}
    types = (effect.type for effect in ability.on_hit if effect.kind == "damage" and effect.type)
    given |= {
        f"using.{slug(word)}": 1 for word in (ability.id, ability.kind, ability.group, ability.use.stat, *types) if word
    }
    weaving = sheet.system.powers.weaving
    given |= weaving.names(ability.words) if weaving and ability.words else {}
    if waived:
        return Bill({**given, "slot": slot or given["slot"]}, None, size, Counter(), None, waived=True)
    check_able(sheet)
    if (condition := barred_by(sheet, ability)) is not None:
        raise Refused("barred", f"{ability.name} cannot be used while {condition} lasts")
    if ability.words or ability.refers:
        check_access(sheet, ability)
    charges = grant.charges
    if charges is not None and slot is not None and given["slot"] <= slot <= (grant.up_to or given["slot"]):
        charges, given["slot"], slot = charges + slot - int(given["slot"]), slot, None
    if grant.gear and charges and charges > (left := sheet.read(f"charges.{grant.gear.id}")):
        needed = f" ({charges} needed, {left} left)" if left else ""
        raise Refused("no_charges", f"{grant.gear.name} has {'too few' if left else 'no'} charges left{needed}")
    if ability.needs is not None and not sheet.holds(ability.needs, given):
        raise Refused("needs_unmet", f"{ability.name} needs: {written(sheet.world, ability.needs)}")
    uses = uses_left(sheet, grant)
    if uses is not None and uses[0] <= 0:
        raise Refused("spent", f"{ability.name} is spent until {_comes_back(sheet, grant)}")
    paid_slot = _slot(sheet, grant, slot)
    spends: Counter[str] = Counter()
    if paid_slot is not None:
        given["slot"] = paid_slot
        spends[sheet.system.slots[paid_slot].id] += 1
    marks: Counter[str] = Counter()
    for cost in () if grant.is_paid_by_gear else ability.cost:
        if cost.track is not None and (cost.op == "-" or not sheet.system.track[cost.track].overfills):
            (spends if cost.op == "-" else marks)[cost.track] += max(sheet.whole(cost.amount, given), 0)
    due = {(track, op): amount for op, each in (("-", spends), ("+", marks)) for track, amount in each.items()}
    check_affordable(sheet, due)
    return Bill(given, paid_slot, size, spends, uses, charges=charges, marks=marks)


def pay(referee: Referee, cause: Cause, grant: Grant, bill: Bill) -> None:
    who, ability = cause.who, grant.ability
    if bill.waived:
        referee.note(Told(voice="note", text="The GM allows it, at no cost."))
        return
    if grant.consumes is not None:
        tracks.count_item(referee, who, grant.consumes.id, -1)
        return
    if grant.gear is not None and bill.charges is not None:
        gear, name = referee.state.actors[who].gear, grant.gear.id
        referee.change_actor(who, gear={**gear, name: gear[name].but(drained=gear[name].drained + bill.charges)})
        left = int(referee.sheet(who).read(f"charges.{name}"))
        referee.note(UseSpent(left=left, of=left + gear[name].drained + bill.charges, charges=bill.charges))
        return
    for track, amount in bill.spends.items():
        tracks.move(referee, who, track, "-", amount)
    for track, amount in bill.marks.items():
        tracks.move(referee, who, track, "+", amount)
    for cost in ability.cost:
        if cost.track is not None and cost.op == "+" and cost.track not in bill.marks:
            label = referee.system.track[cost.track].name
            tracks.move(referee, who, cost.track, "+", roll_amount(referee, cost.amount, label, cause, Hit(who)))
    if bill.uses is not None:
        spent = referee.state.actors[who].spent
        referee.change_actor(who, spent={**spent, ability.id: spent.get(ability.id, 0) + 1})
        referee.note(UseSpent(left=bill.uses[0] - 1, of=bill.uses[1]))


def uses_left(sheet: Sheet, grant: Grant) -> tuple[int, int] | None:
    uses = grant.ability.uses
    if uses is None or grant.is_paid_by_gear:
        return None
    limit = max(sheet.whole(uses.count, {**grant.given, "rank": grant.rank}), 0)
    return max(limit - sheet.actor.spent.get(grant.ability.id, 0), 0), limit


def payable_slots(sheet: Sheet, grant: Grant) -> list[int]:
    """The slots that could pay for it, lowest first."""
    base = grant.ability.base_slot
    if base and grant.gear and grant.charges is not None and grant.up_to:
        lowest, spare = int(grant.given.get("slot", base)), sheet.read(f"charges.{grant.gear.id}") - grant.charges
        return list(range(lowest, min(grant.up_to, lowest + int(spare)) + 1))
    if base is None or grant.is_paid_by_gear:
        return []
    return [level for level, track in sheet.system.slots.items() if level >= base and sheet.read(track.id) > 0]


def _slot(sheet: Sheet, grant: Grant, wanted: int | None) -> int | None:
    name, base = grant.ability.name, grant.ability.base_slot
    if base is None or grant.is_paid_by_gear:
        if wanted is not None:
            raise Refused("wrong_slot", f"{name} is not paid with a spell slot")
        return None
    payable = payable_slots(sheet, grant)
    if wanted is not None and wanted < base:
        raise Refused("wrong_slot", f"{name} needs a spell slot of {ordinal(base)} level or higher")
    if not payable and wanted in (None, base):
        raise Refused("no_slot", f"no {ordinal(base)}-level spell slot or higher left")
    if wanted is not None and wanted not in payable:
        raise Refused("no_slot", f"no {ordinal(wanted)}-level spell slot left")
    return wanted or payable[0]


def _size(grant: Grant, wanted: str | None) -> Size | None:
    name, sizes = grant.ability.name, grant.ability.scale
    if wanted is None:
        return next(iter(sizes), None)
    for size in sizes:
        if wanted.lower() in (size.id, size.name.lower()):
            return size
    choice = listed([size.name for size in sizes], "or")
    raise Refused("no_such_size", f"{name} comes as {choice}" if sizes else f"{name} has only one size")


def _comes_back(sheet: Sheet, grant: Grant) -> str:
    assert grant.ability.uses is not None
    per = grant.ability.uses.per
    if per == "fight":
        return "the fight ends, or the next rest"
    rest = sheet.system.rest.get(per)
    return "dawn" if per == "day" else f"the next {rest.name.lower() if rest else per}"
