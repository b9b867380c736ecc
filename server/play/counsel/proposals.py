"""Changes to a hero, as the engine's own commands. One is shown as a card only if the engine would make it."""

import math
import re
from textwrap import shorten

from ....engine import Refusal, SecretDice, commands, rule
from ....engine.commands import Command
from ....engine.formula import Formula
from ....engine.growth import gates
from ....engine.growth.ledger import ledger_for
from ....engine.rules.effects import MoveTrack, Transform
from ....engine.rules.system import Track
from ....engine.sheet.sheet import Sheet
from ....engine.words.names import hinted
from ....engine.words.plain import sentence
from ...storyteller.builtin.wording import stems
from ...storyteller.counsel.queries import MENDINGS, Query
from ...views.growth import refusal_of
from ..game import Game, is_in_charge, said_in
from .asker import Asker
from .findings import Finding, NothingFound, Proposal, suggest

MAX_CHOICES = 6
_HEALING = r"\b(?:heal|patch)\b"
_SIZES = {
    "little": r"\b(?:little|bit|few|small|some|slight\w*|touch)\b",
    "all": r"\b(?:all|full\w*|complete\w*|max\w*|refill|clear|top)\b",
}


def tried(game: Game, command: Command, hero: str | None) -> tuple[str, ...] | Refusal:
    """What the engine would do, with dice that are not the table's. A change that comes to nothing is refused."""
    result = rule(game.world, game.state.but(pending=()), command, SecretDice(b"proposal"))
    if isinstance(result, Refusal):
        return result
    lines = tuple(line for ruling in game.shown(result.rulings[:1], state=result.state) for line in ruling.lines)
    if hero is not None and result.state.actors.get(hero) == game.state.actors[hero]:
        return Refusal(code="no_change", sentence=lines[0] if lines else "that would change nothing")
    return lines


def propose_ability(asker: Asker, query: Query) -> Finding:
    asker.check_whom(query)
    sheet, hero = gates.bare(asker.sheet), asker.sheet.actor.id
    found, word = asker.rules(query.about, ("ability",), loosely=False), sheet.system.powers.rank_word.lower()
    wants_a_rank = bool({"rank", word} & set(query.about.lower().split()))
    if not found:
        among = (each for each in sheet.world.abilities if each.ranks > 1 or not wants_a_rank)
        open_ones = [each for each in among if refusal_of(gates.check_ability, sheet, each, "gm") is None]
        rules = [asker.naming.by_key[f"ability:{each.id}"] for each in open_ones]
        likely = sorted((rule for _, rule in asker.naming.likest(query.about, rules)), key=lambda rule: not rule.is_own)
        choices = tuple(suggest(rule.name, "learn", rule.key, who=hero) for rule in likely[:MAX_CHOICES])
        hint = (
            "Name it, or pick one of these."
            if choices
            else f"Nothing can be {'raised' if wants_a_rank else 'learned'} now."
        )
        raise NothingFound("Which ability?", hint, suggestions=choices)
    ability = sheet.world.ability.get(found[0].id)
    rank = sheet.actor.knows.get(found[0].id, 0)
    if wants_a_rank and rank and ability and ability.ranks == 1:
        raise NothingFound("Nothing to raise", f"{ability.name} has only one {word}.")
    title = (
        f"Raise {found[0].name} to {word} {rank + 1}"
        if rank and ability and ability.ranks > 1
        else f"Learn {found[0].name}"
    )
    lesson = commands.Learn(who=hero, ability=found[0].id, source="gm")
    if ability and ledger_for(sheet, ability):  # a card is no way round their budget
        lesson = lesson.but(source="pick", waived=_has_the_hosts_word(asker))
    return _offer(asker, title, lesson, found[0].key)


def propose_item(asker: Asker, query: Query) -> Finding:
    asker.check_whom(query)
    game, hero = asker.game, asker.sheet.actor.id
    found = asker.rules(query.about, ("gear",), loosely=False)
    if not found:
        said, known = stems(query.about), asker.naming.by_key
        near = sorted(
            (each for each in game.world.gear if said & stems(each.name)), key=lambda each: each.price or math.inf
        )
        rules = [
            known[key] for each in hinted(query.about, game.world.gear) or near if (key := f"gear:{each.id}") in known
        ]
        choices = tuple(suggest(rule.name, "give", rule.key, who=hero) for rule in rules[:MAX_CHOICES])
        raise NothingFound("Which item?", "Name one of this world's items.", suggestions=choices)
    # With nobody in charge to agree, the storyteller's limits on gifts hold.
    gift = commands.Gift(who=hero, what="item", word=found[0].id, waived=_has_the_hosts_word(asker))
    return _offer(asker, f"Gain {found[0].name}", gift, found[0].key)


def propose_mending(asker: Asker, query: Query) -> Finding:
    asker.check_whom(query)
    sheet, system = asker.sheet, asker.sheet.system
    named = [system.track[rule.id] for rule in asker.naming.named(query.about, ("track",))]
    said = stems(query.about)
    named = named or [
        track for track in system.tracks if said & stems(track.name) - stems("heal hit point spell level")
    ]
    worn = [track for track in named or system.tracks if _missing(sheet, track) > 0]
    worn = worn if named else [track for track in worn if track.starts == "full" or track.when_full or track.mods]
    worn.sort(key=lambda track: system.health is None or track.id != system.health.track)
    if worn and not named and re.search(_HEALING, query.about.lower()):
        worn = _hurts_first(sheet, worn)
    if not worn:
        raise NothingFound(
            "Nothing to mend", f"{named[0].name} needs no mending." if named else "Nothing is spent or hurt."
        )
    track, hero = worn[0], sheet.actor.id
    size = (
        query.word
        if query.word in MENDINGS
        else next((k for k, cue in _SIZES.items() if re.search(cue, query.about.lower())), "half")
    )
    amount = min(math.ceil((sheet.maximum(track.id) or 0) * MENDINGS[size]), _missing(sheet, track))
    effect = MoveTrack(
        kind="track", track=track.id, op="+" if track.starts == "full" else "-", amount=Formula.of(str(amount))
    )
    title = f"{'Restore' if track.starts == 'full' else 'Clear'} {track.name} by {amount}"
    found = _offer(asker, title, commands.Decree(on=hero, effects=(effect,)), f"track:{track.id}")
    more = [suggest("All of it instead", "mend", f"track:{track.id}", "all", hero)] * (amount < _missing(sheet, track))
    more += (suggest(f"{other.name} instead", "mend", f"track:{other.id}", size, hero) for other in worn[1:4])
    return found.but(suggestions=tuple(more))


def _hurts_first(sheet: Sheet, worn: list[Track]) -> list[Track]:
    """Healing is for health, or for a mark that hinders, and not for what has only been spent."""
    health = sheet.system.health and sheet.system.health.track
    hurts = [track for track in worn if track.id == health or (track.starts == "empty" and track.mods)]
    if not hurts:
        others = (suggest(f"{each.name} instead", "mend", f"track:{each.id}", who=sheet.actor.id) for each in worn[:4])
        raise NothingFound("Nothing to heal", f"{sheet.actor.name} is not hurt.", suggestions=tuple(others))
    return [*hurts, *(track for track in worn if track not in hurts)]


def propose_stat(asker: Asker, query: Query) -> Finding:
    asker.check_whom(query)
    hero, stats = asker.sheet.actor.id, asker.sheet.system.stat
    found = [rule for rule in asker.naming.named(query.about, ("number", "check")) if rule.id in stats]
    if not found:
        choices = tuple(
            suggest(each.name, "raise", f"number:{each.id}", who=hero)
            for each in stats.values()
            if each.shown and not each.fixed
        )
        if not choices:
            raise NothingFound("No stat to raise", "In this world, numbers go up only with levels and their picks.")
        raise NothingFound(
            "Which stat?", "Other numbers follow from these, or come with levels.", suggestions=choices[:12]
        )
    effect = Transform(kind="transform", stats={found[0].id: Formula.of("1")})
    return _offer(asker, f"Raise {found[0].name}", commands.Decree(on=hero, effects=(effect,)), found[0].key)


def propose_undo(asker: Asker, _: Query) -> Finding:
    game, last = asker.game, asker.game.turns[-1]
    if game.undo_policy == "off":
        raise NothingFound("Undo is off", "The host has turned undo off at this table.")
    if last.number == 1:
        raise NothingFound("Nothing to undo", "This is the start of the game.")
    if asker.hero is None and not is_in_charge(asker.seat):
        raise NothingFound("Not while watching", "Only those who play can undo.")
    lines = tuple(shorten(f"{each.name}: {each.line}", 160, placeholder="…") for each in said_in(last) if each.line)
    card = Proposal(title="Undo the last turn", lines=(*lines, "Anything that it cost comes back."), undoes=last.number)
    return Finding(title=card.title, proposal=card)


def _has_the_hosts_word(asker: Asker) -> bool:
    return is_in_charge(asker.seat) or (asker.game.is_group and asker.game.options.host_agrees)


def _offer(asker: Asker, title: str, command: Command, key: str) -> Finding:
    hero = asker.sheet.actor.id
    result = (
        Refusal(code="cannot_act", sentence=f"{asker.sheet.actor.name} is past that")
        if asker.sheet.is_gone
        else tried(asker.game, command, hero)
    )
    if isinstance(result, Refusal):
        return Finding(
            title="The rules do not allow that", lines=(sentence(result.sentence),), cites=asker.cite(key), subject=key
        )
    card = Proposal(title=title, lines=result, hero=hero, command=command)
    return Finding(title=title, proposal=card, cites=asker.cite(key), subject=key)


def _missing(sheet: Sheet, track: Track) -> int:
    """How far it is from how it starts."""
    most, value = sheet.maximum(track.id), sheet.actor.tracks.get(track.id, 0)
    return 0 if not most else most - value if track.starts == "full" else value
