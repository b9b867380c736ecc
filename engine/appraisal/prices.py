"""What is bought is not weighed: its price is agreed, and code can only set that beside others."""

from statistics import median_low

from ..rules.ability import Ability
from ..rules.world import World
from ..sheet.access import opens
from ..words.plain import listed
from .report import Appraisal

SHOWN = 4
_NO_RULES = {"id", "name", "kind", "group", "level", "description", "when", "refers", "words", "who", "excludes"}


def is_bought(world: World, ability: Ability) -> bool:
    """Whether it is on a ledger, or no pick could take it."""
    growth = world.system.growth
    has_picks = any(each.picks for each in (growth, *world.classes, *world.peoples))
    return growth.ledger is not None and (not has_picks or ability.price is not None or _is_made_up(ability))


def usual_price(world: World, family: str = "") -> int:
    """The middle one, of that family if it has any."""
    prices = [each.price or 0 for each in _family(world, family, "") or _family(world, None, "")]
    return median_low(prices) if prices else 1


def priced(world: World, ability: Ability) -> Appraisal:
    ledger = world.system.growth.ledger
    assert ledger is not None
    if world.ability.get(ability.id) is ability:  # as it was written, before its words filled it in
        ability = next(each for each in world.abilities if each.id == ability.id)
    if ability.price is not None:
        verdict = f"It is priced at {ability.price} {ledger.short}. {_beside(world, ability)}"
        return Appraisal(
            id=ability.id, accepted=False, verdict=verdict, unweighed=("A price is agreed, not measured.",)
        )
    if not _is_made_up(ability) and (ability.learned == "granted" or ability.id in world.system.powers.common):
        verdict = "It is given, and never bought."
        return Appraisal(id=ability.id, accepted=False, verdict=verdict, unweighed=("No price covers its rules.",))
    if not _is_made_up(ability):
        verdict = f"It has no price, so no hero can buy it. The usual one is {usual_price(world, ability.group)}."
        return Appraisal(id=ability.id, accepted=False, verdict=verdict, unweighed=("It needs a price to be agreed.",))
    parts = world.ingredients(ability)
    verdict = (
        f"It is no purchase of its own: its ingredients come to {sum(e.price or 0 for e in parts)} {ledger.short}."
    )
    if lacking := _unopened(world, ability, parts):
        verdict += f" They give no access to {listed(lacking)}, which its user must get elsewhere."
    own = ability.model_dump(exclude_defaults=True, by_alias=False).keys() - _NO_RULES
    own -= {"use"} if ability.use.mode == "passive" else set[str]()
    unweighed = ("It has rules of its own, which no price covers.",) if own else ()
    return Appraisal(id=ability.id, accepted=not own, verdict=verdict, unweighed=unweighed)


def _is_made_up(ability: Ability) -> bool:
    return bool(ability.refers or ability.words)


def _family(world: World, family: str | None, but: str) -> list[Ability]:
    return [
        each for each in world.abilities if each.price is not None and family in (None, each.group) and each.id != but
    ]


def _beside(world: World, ability: Ability) -> str:
    kin = _family(world, ability.group, ability.id)
    if not kin:
        alone = "Nothing else is of its family" if ability.group else "It has no family"
        return f"{alone}, and the usual price here is {usual_price(world)}."
    prices = sorted(each.price or 0 for each in kin)
    one_of_each = {each.price or 0: each for each in reversed(kin)}
    nearest = sorted(sorted(one_of_each, key=lambda price: abs(price - (ability.price or 0)))[:SHOWN])
    span = f"from {prices[0]} to {prices[-1]}" if prices[0] != prices[-1] else f"at {prices[0]}"
    named = listed([f"{one_of_each[price].name} at {price}" for price in nearest])
    return f"The rest of {ability.group or 'its family'} is priced {span}, with {named}."


def _unopened(world: World, ability: Ability, parts: list[Ability]) -> list[str]:
    weaving, permits = world.system.powers.weaving, [permit for each in parts for permit in each.permits]
    chosen = weaving.chosen(world.filled_in(ability).words) if weaving else ()
    return [word.name for aspect, word in chosen if word.tier and not any(opens(p, aspect, word) for p in permits)]
