"""What the odds are. A player's are against the typical foe, as a real one's would give its numbers away."""

import re
from collections.abc import Iterator
from typing import Any

from ....engine.abilities.access import grants
from ....engine.commands import TYPICAL, Attempt, Use
from ....engine.odds import CheckOdds, Spread, check_odds, use_odds
from ....engine.rules.adventure import Challenge
from ....engine.story.options import open_options
from ....engine.words.plain import listed, mid_sentence, ordinal, signed
from ...storyteller.aiming import slot_named, words
from ...storyteller.counsel.queries import Query
from ...views.options import foes_of, usual_attack
from ...views.rulebook import Kind, Rule
from ...views.sheet import best_stat
from .asker import Asker, word_in
from .findings import Chance, Finding, NothingFound, suggest
from .moves import odds_of_a_move, odds_of_each_move

CLOSE = 0.45
_KINDS: tuple[Kind, ...] = ("check", "ability", "gear", "number")
_ASKING = re.compile(
    r"\b(?:what|whats|are|is|my|our|the|odds|chances?|probability|how|likely|am|i|of|to|if|that|do|have|here|now|with"
    r"|(?:dis)?advantage|succeed\w*|success)\b ?"
)
_EXACT = "Exact odds, counted and not rolled."


def work_out_odds(asker: Asker, query: Query) -> Finding:
    if found := odds_of_a_move(asker, query.about):
        return found
    usable, system = grants(asker.sheet), asker.sheet.system

    def can_be_rolled(rule: Rule) -> bool:
        return {
            "check": rule.id in system.check and system.check[rule.id].kind != "attack",
            "number": rule.id in system.stat,
            "gear": rule.id in usable,
        }.get(rule.kind, True)

    named = list(filter(can_be_rolled, asker.naming.named(query.about, _KINDS)))
    deed = _ASKING.sub("", " ".join(words(query.about))).strip()
    if not named and (challenge := _challenge(asker, deed)):
        return _of_check(asker, _attempt_at(asker, challenge), challenge.label)
    strikes = re.search(r"\b(?:hit\w*|attack\w*|strik\w+|kill\w*)\b", query.about, re.IGNORECASE)
    named = named or list(filter(can_be_rolled, asker.rules(query.about, _KINDS, loosely=False)))
    named = named or list(
        filter(can_be_rolled, asker.naming.meant(f"I {deed}", _KINDS) if deed and not strikes else ())
    )
    uses = [rule for rule in named if rule.kind in ("ability", "gear")]
    if len({rule.name for rule in uses if rule.is_own}) > 1:
        return _compared(asker, query, [rule for rule in uses if rule.is_own])
    if named and named[0] in uses:
        return _of_use(asker, query, named[0].id, named[0].key)
    if named:
        return _of_named_check(asker, query, named)
    if found := odds_of_each_move(asker):
        return found
    attack = usual_attack(asker.game.situation, asker.sheet.actor.id, None)
    if strikes and attack and attack[0].do == "use":
        return _of_use(
            asker, query, attack[0].ability or "", next((r.key for r in asker.naming.named(attack[1], _KINDS)), "")
        )
    return _at_a_glance(asker, query)


def _of_named_check(asker: Asker, query: Query, named: list[Rule]) -> Finding:
    sheet, system = asker.sheet, asker.sheet.system
    rule = next((each for each in named if each.kind == "check"), named[0])
    check = system.check.get(rule.id)
    stat = next((each.id for each in named if check and each.id in check.stats), check and best_stat(sheet, check))
    said, number = (
        f"{query.word} {query.about}",
        re.search(r"\b(?:dc|against|beat|vs)\.? ?(?:an? )?(\d{1,3})\b", query.about.lower()),
    )
    against = int(number[1]) if number else word_in(said, system.checking.difficulties)
    terms = {term.id: word for term in system.checking.terms if (word := word_in(said, term.words))}
    attempt = Attempt(who=sheet.actor.id, check=rule.id, stat=stat, against=against, terms=terms, **_edges(said))
    found = _of_check(asker, attempt)
    if against is None and system.checking.difficulties:
        odds = (
            (each.name, check_odds(asker.game.situation, attempt.but(against=each.id)))
            for each in system.checking.difficulties
        )
        by_word = ", ".join(f"{name} {Chance(name=name, share=each.passes).percent}" for name, each in odds)
        found = found.but(lines=(*found.lines, f"By difficulty: {by_word}."))
    return found


def _of_check(asker: Asker, attempt: Attempt, title: str = "") -> Finding:
    odds, key = check_odds(asker.game.situation, attempt), f"check:{attempt.check}"
    lines = [f"{asker.sheet.actor.name} rolls {odds.label}: {odds.roll}.", *_made_of(odds)]
    return Finding(
        title=f"Odds: {title or odds.label}",
        chances=_outcomes(odds),
        lines=tuple(lines),
        fine=_EXACT,
        cites=asker.cite(key),
        subject=key,
    )


def _of_use(asker: Asker, query: Query, name: str, key: str) -> Finding:
    command, is_typical = _use(asker, query, name)
    odds = use_odds(asker.game.situation, command)
    how = ", ".join(filter(None, (f"{ordinal(odds.slot)}-level slot" if odds.slot else "", odds.size)))
    on = "" if odds.target == asker.sheet.actor.name else f" on {mid_sentence(odds.target)}"
    ability = grants(asker.sheet)[name].ability if name in grants(asker.sheet) else asker.game.world.ability[name]
    is_a_save, lines = ability.use.mode == "save", list[str]()
    chances = (Chance(name="It takes hold", share=odds.lands, outcome="success"),)
    if odds.roll is not None:
        lines += (
            f"{'They save with' if is_a_save else 'The roll is'} {odds.roll.roll}.",
            *([] if is_a_save else _made_of(odds.roll)),
        )
        chances = chances if is_a_save else _outcomes(odds.roll)
    lines += [f"It strikes {odds.strikes} times, each with these odds."] * (odds.strikes > 1 and odds.roll is not None)
    lines += (
        f"{what}: {_amount(spread)}." for what, spread in (("Damage", odds.damage), ("Healing", odds.healing)) if spread
    )
    lines += [f"It can reach {odds.reach}, each with these odds."] * (odds.reach > 1 and odds.strikes == 1)
    lines += ["It is not on the sheet, so this is as if it were."] * command.waived
    return Finding(
        title=f"Odds: {odds.name}{f' ({how})' if how else ''}{on}",
        chances=chances,
        lines=tuple(lines),
        fine=f"{_EXACT} {_typical(asker) * is_typical}".strip(),
        cites=asker.cite(key),
        subject=key,
    )


def _compared(asker: Asker, query: Query, rules: list[Rule]) -> Finding:
    each = [use_odds(asker.game.situation, _use(asker, query, rule.id)[0]) for rule in rules]
    return Finding(
        title=f"Odds: {listed([odds.name for odds in each], 'or')}",
        chances=tuple(Chance(name=f"{odds.name} lands", share=odds.lands) for odds in each),
        lines=tuple(f"{odds.name}: {_amount(spread)}." for odds in each if (spread := odds.damage or odds.healing)),
        fine=f"{_EXACT} {_typical(asker) * any(_use(asker, query, rule.id)[1] for rule in rules)}".strip(),
        cites=asker.cite(*(rule.key for rule in rules)),
    )


def _at_a_glance(asker: Asker, query: Query) -> Finding:
    """Of whatever there is to roll here."""
    situation, sheet, hero = asker.game.situation, asker.sheet, asker.sheet.actor.id
    attempts = {each.label: _attempt_at(asker, each) for each in _challenges(asker)}
    for check in map(sheet.system.check.__getitem__, sheet.system.fights.rolls if foes_of(situation, hero) else ()):
        attempts[check.name] = Attempt(who=hero, check=check.id, stat=best_stat(sheet, check))
    chances = [Chance(name=name, share=check_odds(situation, each).passes) for name, each in attempts.items()]
    rolled = {
        name: grant
        for name, grant in grants(sheet).items()
        if grant.ability.use.mode in ("attack", "save", "check") and not grant.ability.trigger
    }
    blows = (
        [name for name, grant in rolled.items() if grant.ability.aim in ("one", "area")][:5]
        if foes_of(situation, hero)
        else []
    )
    for name in blows:
        odds = use_odds(situation, _use(asker, query, name)[0])
        chances.append(
            Chance(
                name=odds.name + (f" ({odds.damage.mean:.1f} damage on average)" if odds.damage else ""),
                share=odds.lands,
            )
        )
    skills = sorted(
        (c for c in sheet.system.checks if c.shown and c.kind == "skill"),
        key=lambda c: -sheet.check_value(c, best_stat(sheet, c)),
    )
    keys = (
        *(f"{'gear' if grant.is_weapon else 'ability'}:{name}" for name, grant in list(rolled.items())[:4]),
        *(f"check:{c.id}" for c in skills[:3]),
    )
    more = tuple(suggest(rule.name, "odds", key, who=hero) for key in keys if (rule := asker.naming.by_key.get(key)))
    if not chances:
        raise NothingFound(
            "Odds of what?", "Name a check, an ability or a weapon, or pick one of these.", suggestions=more
        )
    fine = f"The chance of any success. {_EXACT} {_typical(asker) * any(_use(asker, query, name)[1] for name in blows)}"
    return Finding(
        title=f"Odds for {sheet.actor.name} here",
        chances=tuple(chances),
        fine=fine.strip(),
        cites=asker.cite("topic:rolling"),
        suggestions=more,
    )


def _use(asker: Asker, query: Query, name: str) -> tuple[Use, bool]:
    """And whether it is aimed at the typical foe. Only the GM's is ever aimed at a real one."""
    situation, hero, own = asker.game.situation, asker.sheet.actor.id, grants(asker.sheet).get(name)
    ability = own.ability if own else asker.game.world.ability[name]
    strangers = [who for who in situation.present() if situation.state.actors[who].side != "party"]
    real = (*asker.people_in(query.about, strangers), *situation.enemies(hero)) if asker.is_gm else ()
    targets = (*real, TYPICAL)[:1] if ability.aim in ("one", "area") else ()
    slot = slot_named(ability, query.about)
    scale = word_in(query.about, ability.scale)
    command = Use(
        who=hero, ability=name, targets=targets, slot=slot, scale=scale, waived=own is None, **_edges(query.about)
    )
    return command, targets == (TYPICAL,)


def _challenges(asker: Asker) -> list[Challenge]:
    return [each for each in open_options(asker.game.situation, asker.sheet.actor.id) if isinstance(each, Challenge)]


def _challenge(asker: Asker, text: str) -> Challenge | None:
    scored = (
        (max(asker.encoder.similarities(text, (each.label, *each.when))), each) for each in _challenges(asker) if text
    )
    score, best = max(scored, key=lambda pair: pair[0], default=(0, None))
    return best if score >= CLOSE else None


def _attempt_at(asker: Asker, challenge: Challenge) -> Attempt:
    who = asker.sheet.actor.id
    return Attempt(
        who=who, check=challenge.check, stat=challenge.stat, against=challenge.difficulty, terms=challenge.terms
    )


def _edges(text: str) -> dict[str, Any]:
    return {edge: int(edge in words(text)) for edge in ("advantage", "disadvantage")}


def _outcomes(odds: CheckOdds) -> tuple[Chance, ...]:
    return tuple(
        Chance(name=odds.words[name], share=share, outcome=name)
        for name, share in reversed(list(odds.outcomes.items()))
    )


def _made_of(odds: CheckOdds) -> Iterator[str]:
    if odds.modifiers:
        yield f"That is {', '.join(f'{signed(each.value)} {each.source}' for each in odds.modifiers)}."


def _amount(spread: Spread) -> str:
    return f"{spread.mean:.1f} on average, from {spread.least} to {spread.most}"


def _typical(asker: Asker) -> str:
    return "They are against a typical foe for this level" + (
        "." if asker.is_gm else ": a real foe's numbers are not told."
    )
