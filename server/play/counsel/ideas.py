"""Suggestions for the GM, drawn from the world's own data. A model takes them as seeds."""

import random
import re

from ....engine.words.plain import listed
from ...storyteller.counsel.queries import Query
from ...views.mechanics import effects_text
from ...views.sheet import best_stat, rating
from .asker import Asker
from .findings import Citation, Finding, NothingFound, suggest

HOW_MANY, BLOW = 3, 0.15


def suggest_people(asker: Asker, query: Query) -> Finding:
    """Those whose numbers are like ordinary folk's, each with a tie to something in the world."""
    world, picker = asker.game.world, random.Random(asker.seed)
    folk = world.creature.get(world.system.telling.folk or "")
    kinds = [each for each in world.bestiary if folk and each.tags == folk.tags]
    if not kinds:
        raise NothingFound("Nobody to suggest", "This world does not say which of its creatures are ordinary folk.")
    named = {rule.id for rule in asker.naming.named(query.about, ("creature",))}
    drawn = sorted(picker.sample(kinds, len(kinds)), key=lambda each: each.id not in named)[:HOW_MANY]
    lore = [
        each for each in world.lore if not each.secret and each.adventure in (None, asker.game.state.story.adventure)
    ]
    ties, lines = picker.sample(lore, min(len(lore), len(drawn))), list[str]()
    for place, kind in enumerate(drawn):
        tie = f" Tie them to “{ties[place].name}”: {_opening(ties[place].text)}" if place < len(ties) else ""
        lines.append(f"{kind.name}. {kind.description}{tie}")
    cites = (
        *asker.cite(*(f"creature:{kind.id}" for kind in drawn)),
        *(Citation(kind="rule", name=each.name, lines=(each.text,)) for each in ties),
    )
    return Finding(
        title="People they might meet",
        lines=tuple(lines),
        cites=cites,
        suggestions=(suggest("More people", "people", query.about),),
    )


def suggest_complications(asker: Asker, query: Query) -> Finding:
    situation, picker = asker.game.situation, random.Random(asker.seed)
    world, filled = situation.world, situation.state.story.clocks
    here = (situation.sheet(who) for who in situation.present())
    lore = [each for each in world.lore if each.adventure in (None, situation.state.story.adventure)]
    at_hand = [
        *(
            f"{sheet.actor.name}: {threat}"
            for sheet in here
            if sheet.creature and sheet.is_standing
            for threat in sheet.creature.threats
        ),
        *(
            f"Tick “{each.name}”, now at {filled.get(each.id, 0)} of {each.size}."
            for each in situation.clocks()
            if each.danger
        ),
    ]
    risks = [
        f"{risk.name}: {risk.text}" + f" By the rules: {effects_text(world, risk.effects)}." * bool(risk.effects)
        for risk in world.system.checking.risks
    ]
    # Lore is only for when nothing here is threatening.
    at_hand = at_hand or [
        f"Trouble from “{each.name}”: {_opening(each.text)}" for each in picker.sample(lore, len(lore))[:1]
    ]
    lines = tuple(line for pool in (at_hand, risks) for line in picker.sample(pool, min(len(pool), HOW_MANY - 1)))
    if not lines:
        raise NothingFound("Nothing to suggest", "This world has no risks, clocks or lore to draw on.")
    again = suggest("More complications", "complications", query.about)
    return Finding(title="What might go wrong", lines=lines, cites=asker.cite("topic:risks"), suggestions=(again,))


def suggest_ruling(asker: Asker, query: Query) -> Finding:
    situation, system = asker.game.situation, asker.game.world.system
    checks = [rule for rule in asker.naming.rules if rule.kind == "check" and system.check[rule.id].kind == "skill"]
    if not (query.about.strip() and checks):
        raise NothingFound("What do they try?", "Say it in a few words, as in “a player wants to bribe the guard”.")
    deed = re.sub(
        r"^.*?\b(?:wants?|tr(?:y|ies|ying)|roll|rule on) (?:to |for )?", "I ", query.about, flags=re.IGNORECASE
    )
    named = [rule for rule in asker.naming.named(query.about, ("check",)) if rule in checks]
    # What is plainly a blow needs no ruling.
    likely = sorted(
        asker.naming.likest(deed, checks), key=lambda pair: BLOW * (pair[1].id in system.fights.rolls) - pair[0]
    )
    best, *others = dict.fromkeys((*named, *(rule for _, rule in likely)))
    check, sheets = system.check[best.id], map(situation.sheet, situation.heroes())
    lines = [f"Call for {best.name}{f', or failing that {others[0].name}' if others else ''}. {best.lines[0]}"]
    lines.append(
        f"The party: {listed([f'{each.actor.name} {rating(each, check, best_stat(each, check))}' for each in sheets])}."
    )
    if usual := system.difficulty.get(system.checking.usual or ""):
        lines.append(f"Unless it is plainly easier or harder, make it {usual.name} ({usual.value}).")
    if risks := system.checking.risks:
        scores = asker.encoder.similarities(deed, [f"{risk.name}. {risk.when or risk.text}" for risk in risks])
        risk = system.risk.get(check.risk or "") or risks[scores.index(max(scores))]
        lines.append(f"If it goes badly, {risk.name.lower()}: {risk.text}")
    odds = (
        suggest(f"Odds for {situation.sheet(hero).actor.name}", "odds", best.key, who=hero)
        for hero in situation.heroes()
    )
    return Finding(
        title="A ruling",
        lines=tuple(lines),
        cites=asker.cite(best.key, "topic:difficulty"),
        suggestions=tuple(odds),
        subject=best.key,
    )


def _opening(text: str) -> str:
    return re.split(r"(?<=[.!?]) ", text, maxsplit=1)[0]
