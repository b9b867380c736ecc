"""Someone's ledger and burden, and what they could buy."""

from collections.abc import Iterator, Mapping
from typing import Literal

from pydantic import Field

from ...engine.abilities.access import Grant
from ...engine.growth import gates, ledger
from ...engine.record import Record
from ...engine.rules.ability import Ability
from ...engine.rules.mirrors import mirror_of
from ...engine.rulings import Refusal, Refused
from ...engine.sentences import own_sentence, traits_sentence
from ...engine.sheet.access import lacks, opens
from ...engine.sheet.accounts import Account, Carried
from ...engine.sheet.sheet import Sheet
from ...engine.words.plain import capital


class Acquisition(Record):
    id: str
    name: str
    family: str
    times: int
    amount: int | None = Field(description="Its price, or a drawback's credit, for all times. None if it has none.")
    description: str
    sentence: str
    within: tuple[str, ...] = Field(default=(), description="What refers to it, or the items that hold it.")


class LedgerView(Account):
    name: str
    short: str
    bought: tuple[Acquisition, ...]
    drawbacks: tuple[Acquisition, ...]
    lent: tuple[Acquisition, ...] = Field(description="By equipped gear, on whose own ledger it is.")
    access: Mapping[str, tuple[str, ...]] = Field(description="The words open to them, by the name of each aspect.")


class BurdenView(Carried):
    name: str
    has_slots: bool
    encumbered: bool


class Ingredient(Record):
    name: str
    price: int | None
    owned: bool


class Offer(Record):
    id: str
    name: str
    family: str
    sort: Literal["primitive", "group", "drawback"] = Field(description="A group is made of others.")
    maker: str | None = None
    description: str
    sentence: str = Field(description="Without what it is made of, which `ingredients` gives.")
    amount: int = Field(description="What taking it now would add to their spending, or to their credit.")
    owned: int
    most: int
    taken: int = Field(default=0, description="In the creator: how often the plan names it.")
    within: tuple[str, ...] = ()
    ingredients: tuple[Ingredient, ...] = ()
    covered: bool = Field(default=False, description="They already have all the access that it gives.")
    closed: Refusal | None = Field(description="With the code `over_budget`, the host can allow it.")


def is_on_ledger(sheet: Sheet, ability: Ability) -> bool:
    return ledger.ledger_for(sheet, ability) is not None


def view_ledger(sheet: Sheet) -> LedgerView | None:
    rules, world, actor = sheet.system.growth.ledger, sheet.world, sheet.actor
    if rules is None:
        return None
    within, holders = _within(sheet), dict[str, list[str]]()
    for gear in (world.item[name] for name, item in actor.gear.items() if item.equipped):
        for name in {*gear.holds, *(each.id for own in gear.holds for each in world.ingredients(world.ability[own]))}:
            holders.setdefault(name, []).append(gear.name)

    def entries(held: Mapping[str, int], by: Mapping[str, list[str]] | None) -> Iterator[Acquisition]:
        for ability, times in ((world.ability[name], times) for name, times in held.items()):
            each = ability.credit if by is None else ability.price
            if is_on_ledger(sheet, ability):
                yield Acquisition(
                    id=ability.id,
                    name=ability.name,
                    family=ability.group or ability.kind,
                    times=times,
                    amount=None if each is None else each * times,
                    description="" if by is None else ability.description,
                    sentence=_reverse(sheet, ability) if by is None else _sentence(sheet, ability, times),
                    within=tuple((by or {}).get(ability.id, ())),
                )

    return LedgerView(
        **dict(sheet.account),
        name=rules.name,
        short=rules.short,
        bought=tuple(sorted(entries(actor.knows, within), key=lambda each: each.amount is None)),
        drawbacks=tuple(entries(actor.mirrored, None)),
        lent=tuple(entries(sheet.lent, holders)),
        access=dict(_access(sheet)),
    )


def view_burden(sheet: Sheet) -> BurdenView | None:
    burden = sheet.system.goods.burden
    if burden is None:
        return None
    carried = Carried(**{name: int(sheet.read(f"burden.{name}")) for name in Carried.model_fields})
    return BurdenView(
        **dict(carried),
        name=burden.name,
        has_slots=burden.slots is not None,
        encumbered=carried.load > carried.capacity,
    )


def view_offers(
    sheet: Sheet,
    taken: Mapping[str, int] | None = None,
    mirrored: Mapping[str, int] | None = None,
    *,
    allowed: bool = False,
    written: bool = False,
) -> tuple[Offer, ...]:
    """In the world's own order. With `allowed` an overflow is open, and `written` has no budget. `sheet` is `bare`."""
    world, knows, within, offers = sheet.world, sheet.actor.knows, _within(sheet), list[Offer]()
    for ability in world.ability.values() if sheet.system.growth.ledger else ():
        if not is_on_ledger(sheet, ability) or ability.id in sheet.system.powers.common:
            continue
        owned, closed = knows.get(ability.id, 0), None
        try:
            if written:
                gates.check_ability(sheet, ability, "written")
            else:
                ledger.check_purchase(sheet, ability, "pick", allowed=allowed)
        except Refused as refused:
            closed = _said(refused)
        if closed and closed.code in ("not_shared", "not_learned"):
            continue
        parts, made = world.ingredients(ability), world.invention.get(ability.id)
        offer = Offer(
            id=ability.id,
            name=ability.name,
            family=ability.kind if ability.price is None else ability.group or ability.kind,
            sort="group" if ability.price is None else "primitive",
            maker=made.maker if made else None,
            description=ability.description,
            sentence=_sentence(sheet, ability, min(owned + 1, ability.ranks)).partition("Made of ")[0].strip(),
            amount=sum(each.price or 0 for each in ledger.to_buy(sheet, ability)),
            owned=owned,
            most=ability.ranks,
            taken=min((taken or {}).get(ability.id, 0), owned),
            within=tuple(within.get(ability.id, ())),
            ingredients=tuple(
                Ingredient(name=each.name, price=each.price, owned=each.id in knows)
                for each in parts
                if each.price is not None
            ),
            covered=not owned and is_covered(sheet, ability),
            closed=closed,
        )
        offers.append(offer)
        if ability.credit is not None:
            offers.append(_drawback(sheet, ability, offer, (mirrored or {}).get(ability.id, 0)))
    return tuple(offers)


def _drawback(sheet: Sheet, ability: Ability, offer: Offer, taken: int) -> Offer:
    owned, closed = sheet.actor.mirrored.get(ability.id, 0), None
    try:
        ledger.check_mirror(sheet, ability)
    except Refused as refused:
        closed = _said(refused)
    return Offer(
        **offer.model_dump(include={"id", "name", "family", "maker", "most"}),
        sort="drawback",
        description="",
        sentence=_reverse(sheet, ability),
        amount=ability.credit or 0,
        owned=owned,
        taken=min(taken, owned),
        closed=closed,
    )


def _said(refused: Refused) -> Refusal:
    return refused.refusal.but(sentence=capital(refused.refusal.sentence))


def _sentence(sheet: Sheet, ability: Ability, rank: int) -> str:
    said = own_sentence(sheet, Grant(ability, rank, given=sheet.ability_names(ability, rank)))
    return capital(said.removeprefix("Always on.").removeprefix("Always on:").strip())


def _reverse(sheet: Sheet, ability: Ability) -> str:
    """One with no numbers has only its words to reverse."""
    reverse, rank = mirror_of(ability), max(sheet.actor.mirrored.get(ability.id, 0), 1)
    if not traits_sentence(sheet.world, reverse, sheet):
        return f"The reverse of this, as the table agrees it: {ability.description}"
    return _sentence(sheet, ability.model_copy(update={**dict(reverse), "refers": ()}), rank)


def _within(sheet: Sheet) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for holder in map(sheet.world.ability.__getitem__, sheet.actor.knows):
        for each in sheet.world.ingredients(holder):
            found.setdefault(each.id, []).append(holder.name)
    return found


def _access(sheet: Sheet) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Of the aspects in which access can be lacking."""
    weaving = sheet.system.powers.weaving
    for aspect in weaving.aspects if weaving else ():
        if any(word.tier for word in aspect.words):
            words = (word for word in aspect.words if not lacks(sheet, {aspect.id: word.id}, by_leave=False))
            yield aspect.name, tuple(word.name for word in words)


def is_covered(sheet: Sheet, ability: Ability) -> bool:
    weaving = sheet.system.powers.weaving
    if weaving is None or ability.mods or ability.cards:
        return False
    opened = [
        {permit.aspect: word.id}
        for permit in ability.permits
        for word in weaving.aspect[permit.aspect].words
        if word.tier and opens(permit, weaving.aspect[permit.aspect], word)
    ]
    return bool(opened) and not any(lacks(sheet, words, by_leave=False) for words in opened)
