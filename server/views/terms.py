"""A working's terms: what is rolled, what is at stake, and what it costs."""

from collections.abc import Iterable
from contextlib import suppress

from ...engine.abilities.access import Grant, grant_of
from ...engine.abilities.resolve import check_of
from ...engine.commands import TYPICAL
from ...engine.field.muster import provokes
from ...engine.formula import FormulaError
from ...engine.odds import use_odds
from ...engine.rules.ability import Ability, Cost
from ...engine.rules.weaving import Aspect, Word
from ...engine.rulings import Refusal, Refused
from ...engine.sentences import effects_sentence
from ...engine.sentences.abilities import AbilityWriter
from ...engine.sheet.access import Lack, lack_words, lacks, opener
from ...engine.sheet.sheet import Sheet
from ...engine.sheet.situation import Situation
from ...engine.words.plain import article, capital, listed, sentence
from ..actions import Offer, Spoken, UseAction, use_command


def ability_of(sheet: Sheet, action: UseAction) -> Ability | None:
    """As it would be used; None if its words make nothing, or it is not theirs."""
    try:
        return grant_of(sheet, use_command(action, sheet.actor.id)).ability
    except Refused:
        return None


def amounts(sheet: Sheet, costs: Iterable[Cost]) -> str:
    """“3 Vitality”: all that falls on one track as one sum."""
    sums, writer = (
        dict[tuple[str, str], int](),
        AbilityWriter(sheet.world, Grant(Ability(id="cost", name="Cost")), sheet),
    )
    others: list[str] = []
    for cost in costs:
        if cost.track is None or cost.amount.has_dice:
            others.append(writer.cost(cost))
        else:
            sums[cost.track, cost.op] = sums.get((cost.track, cost.op), 0) + max(sheet.whole(cost.amount), 0)
    named = (f"{'+' * (op == '+')}{n} {sheet.system.track[track].name}" for (track, op), n in sums.items() if n)
    return listed([*named, *others])


def cost_in_brief(sheet: Sheet, ability: Ability) -> str:
    upkeep = amounts(sheet, ability.upkeep or ())
    given = (sheet.world.condition[effect.condition].name for effect in ability.on_use if effect.kind == "condition")
    return ", ".join(filter(None, (amounts(sheet, ability.cost), upkeep and f"{upkeep} a round", *given)))


def phase_name(situation: Situation, who: str, ability: Ability) -> str | None:
    """When a working of theirs lands, if that matters: in a fight, or against someone who would start one."""
    rules = situation.system.fights
    is_a_blow = ability.aim in ("one", "area") and provokes(situation, who, situation.present())
    if rules.rhythm != "phases" or not (is_a_blow or situation.fight_of(who)):
        return None
    return rules.phase_of(ability.complexity).name


def view_offer(situation: Situation, who: str, action: UseAction, ability: Ability, refusal: Refusal | None) -> Offer:
    sheet, weaving = situation.sheet(who), situation.system.powers.weaving
    assert weaving is not None
    missing = {lack.aspect.id: lack for lack in lacks(sheet, ability.words)}
    names = {TYPICAL: "Something else", **{name: actor.name for name, actor in situation.state.actors.items()}}
    roll, chance = _roll(situation, who, action, ability)
    on_them = ability.model_copy(update={"target": "self"})  # under Cost, it goes without saying whom it lands on
    success, failure, after = (
        sentence(effects_sentence(sheet, each, effects)) if effects else ""
        for each, effects in ((ability, ability.on_hit), (ability, ability.on_miss), (on_them, ability.on_use))
    )
    cost = amounts(sheet, ability.cost)
    spent = {each.track: 0 for each in ability.cost if each.track and each.op == "-" and not each.amount.has_dice}
    owed = [cost for upheld in sheet.actor.upholds if upheld.is_owed for cost in upheld.due]  # it is paid first
    for each in (each for each in (*ability.cost, *owed) if each.track and each.track in spent and each.op == "-"):
        spent[each.track or ""] += max(sheet.whole(each.amount), 0)
    left = (str(sheet.read(track) - n) for track, n in spent.items() if cost and 0 < n <= sheet.read(track))
    nothing = "Nothing comes of it" + (", and it is paid for all the same." if cost else ".")
    return Offer(
        action=action,
        title=ability.name,
        words=tuple(
            spoken(sheet, aspect, word, missing.get(aspect.id)) for aspect, word in weaving.chosen(ability.words)
        ),
        targets=tuple(names.get(name, name) for name in action.targets if ability.aim != "self"),
        roll=roll,
        chance=chance,
        success=success,
        failure="" if ability.use.mode == "auto" else failure or nothing,
        cost=cost,
        leaves=listed(list(left)),
        upkeep=None if ability.upkeep is None else amounts(sheet, ability.upkeep),
        consequences=after,
        phase=phase_name(situation, who, ability),
        refusal=refusal,
        exception=weaving.exception if missing else None,
    )


def stakes(offer: Offer) -> dict[str, str]:
    """The rows of its card, wherever that is shown."""
    cost = offer.cost + (f", leaving {offer.leaves}" if offer.leaves else "")
    rows = {
        "Roll": (offer.roll or "None: it just happens") + ("" if offer.chance is None else f" · {offer.chance:.0%}"),
        "It works" if offer.roll else "It does": offer.success,
        "It fails": offer.failure,
        "Cost": ". ".join(filter(None, (cost, offer.consequences))) or "None",
        "Upkeep": "" if offer.upkeep is None else f"{offer.upkeep or 'Nothing'} a round",
        "Lands": f"{offer.phase}{', and is paid for then' * bool(offer.cost)}" if offer.phase else "",
    }
    return {name: text for name, text in rows.items() if text}


def spoken(sheet: Sheet, aspect: Aspect, word: Word, lack: Lack | None) -> Spoken:
    world, ledger = sheet.world, sheet.system.growth.ledger
    buy = opener(world, aspect, word) if lack and lack.revoked_by is None else None
    return Spoken(
        aspect=aspect.id,
        aspect_name=aspect.name,
        word=word.id,
        name=word.name,
        is_usual=word.id == aspect.usual,
        needs=lack and (f"barred by {lack.revoked_by}" if lack.revoked_by else lack_words(world, lack)),
        buy=buy.id if buy else None,
        price=f"{buy.price} {ledger.short}" if buy and buy.price is not None and ledger else None,
    )


def _roll(situation: Situation, who: str, action: UseAction, ability: Ability) -> tuple[str, float | None]:
    sheet, system, use = situation.sheet(who), situation.system, ability.use
    check = check_of(system, ability)
    if use.mode == "auto" or check is None:
        return "", None
    odds = None
    with suppress(Refused, FormulaError):
        odds = use_odds(situation, use_command(action, who))
    aimed = action.targets[:1] or situation.enemies(who)[:1]
    strangers = (situation.state.actors.get(name) for name in aimed if ability.aim != "self")
    is_secret = any(actor and actor.side != "party" for actor in strangers)
    against = AbilityWriter(sheet.world, Grant(ability), sheet).number_to_meet()
    if use.mode == "attack" and use.against is None and use.opposed is None:
        against = against.replace(" against ", " against their ")
    chance = None if odds is None or is_secret else odds.lands
    if use.mode == "save":
        return f"They make {article(check.name)}{against}", chance
    if odds is None or odds.roll is None:
        return f"{check.name}{against}", None
    text = odds.roll.roll if use.opposed is None else odds.roll.roll.partition(" against ")[0]
    return capital(f"{check.name}: {text}{against * (' against ' not in text)}"), chance
