"""Reading from a line whom an ability is aimed at, and with which slot and size."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ...engine.abilities.access import grants, working
from ...engine.commands import TYPICAL
from ...engine.rules.ability import Ability
from ...engine.rules.checking import Check
from ..actions import Action, Asking, CheckAction, Choice, Read, UseAction
from .moment import Moment

_FILLER = frozenset({"the", "a", "an", "of", "old", "her", "his", "their", "in", "with"})
_PRONOUNS = frozenset({"him", "her", "his", "them", "their", "you", "us", "everyone"})
# “At the eel baskets” points at something. “At it”, “at once” and “at 2nd level” do not.
_POINTS = re.compile(
    r"\b(?:at|on|into|towards?) (?:the |an? |that |those |this )?"
    r"(?!(?:it|its|him|her|his|them|their|you|me|my|myself|once|all|everyone|both|each|one|thing|nearest|closest|other"
    r"|foes?|enemy|enemies|monsters?|creatures?|beasts?|full|max\w*|level|lvl|slot|the|an?|that|those|this|higher"
    r"|first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|\d\w*)\b)\w"
)
_THEMSELF = re.compile(r"\b(?:myself|(?:on|heal|mend|cure) me|my (?:own )?(?:wounds?|injur\w+|cuts?))\b")
_ALL_OF_US = re.compile(
    r"\b(?:us|every(?:one|body)|(?:the|my|our) (?:whole )?(?:party|group|friends|allies|companions))\b"
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_ORDINAL = rf"[1-9](?:st|nd|rd|th)|{'|'.join(_ORDINALS)}"
# Not “at first light”, or “with a second arrow”.
_SLOT_ENDS = (
    r"(?=$| (?:on|at|to|for|into|all|every\w*|and|but|so|because|right|please|this|that|now|which|i|im|its?"
    r"|cent\w+ed|aimed|targeting)\b)"
)
_SLOT = re.compile(
    rf"\b({_ORDINAL}|[1-9]) (?:level|lvl|lv|slot|circle)\b"
    rf"|\b(?:level|lvl|lv|l(?=[1-9])|slot|upcast\w*(?: it)?(?: to| at)?) ?({_ORDINAL}|[1-9]|{'|'.join(_NUMBERS)})\b"
    rf"|\b(?:at|(?:as|w|with|(?:us|burn|spend|blow)\w*) (?:an?|my)(?: last| only)?|(?:up|it|upcast\w*) to)"
    rf" ({_ORDINAL}){_SLOT_ENDS}"
    r"|(?<!the )\b([1-9](?:st|nd|rd|th))$"
)


def words(text: str) -> list[str]:
    return list(_words(text))


@lru_cache(maxsize=8192)
def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", re.sub(r"['’]s\b|['’]", "", text.casefold())))


@dataclass(frozen=True)
class Named:
    sure: list[str]  # in the order in which the line names them
    either: list[str]  # those who share the only name that the line gives them
    plural: bool


Names = frozenset[tuple[str, ...]]


def _names(moment: Moment, who: str) -> Names:
    """Someone is named by any word of their name, or by the whole of an alias."""
    adventure = moment.situation.adventure
    aliases = adventure.person[who].aliases if adventure and who in adventure.person else ()
    own = words(moment.situation.state.actors[who].name)
    # The 2 of “Goblin 2” names nobody by itself.
    names = [
        own[max(at - 1, 0) : at + 1] if word.isdecimal() else [word]
        for at, word in enumerate(own)
        if word not in _FILLER
    ]
    names += [[word for word in words(alias) if word != "the"] for alias in (*aliases, moment.players.get(who, ""))]
    return frozenset(tuple(name) for name in names if name)


def _places(names: Names, said: Sequence[str]) -> set[int]:
    return {
        place
        for name in names
        for start in (at for at, word in enumerate(said) if word.startswith(name[0]))
        if " ".join(said[start : start + len(name)]) in (" ".join(name), " ".join(name) + "s")
        for place in range(start, start + len(name))
    }


def names_here(moment: Moment) -> Names:
    return frozenset(name for person in moment.scene.people for name in _names(moment, person.id))


@lru_cache(maxsize=8192)  # every `when` in the catalog goes through it for each line
def anonymous(names: Names, text: str) -> str:
    """With “them” for any of these names, which would otherwise outweigh what is being done."""
    said, kept = words(text), list[str]()
    named = _places(names, said)
    for place, word in enumerate(said):
        if place in named and kept[-1:] in (["the"], ["them"]):
            kept.pop()
        kept.append("them" if place in named else word)
    return " ".join(kept)


def people_named(moment: Moment, line: str) -> Named:
    said = words(line)
    matched = {p.id: places for p in moment.scene.people if (places := _places(_names(moment, p.id), said))}
    # “The goblin” is the one who still stands.
    standing = [matched[foe] for foe in moment.foes if foe in matched]
    beaten = {person.id for person in moment.scene.people if not person.is_hero and (person.is_down or person.out)}
    matched = {
        who: places
        for who, places in matched.items()
        if who in moment.foes or not (who in beaten and places in standing)
    }
    known = {word for who in matched for word in words(moment.situation.state.actors[who].name)}
    plural = any(word.endswith("s") and word[:-1] in known for word in said)
    # "The tall guard" names the tall guard, and not the short one who matches only "guard".
    best = {who: places for who, places in matched.items() if not any(places < other for other in matched.values())}
    either = [who for who, places in best.items() if list(best.values()).count(places) > 1]
    sure = sorted((who for who in best if who not in either), key=lambda who: min(best[who]))
    return Named(sure, either, plural)


def aim(moment: Moment, action: UseAction, ability: Ability, line: str) -> Read:
    """The action with what the line says of it filled in, or a question if it could mean several people."""
    action = with_slot_and_size(action, ability, line)
    if ability.aim == "self":
        return Read(actions=(action.but(targets=()),))
    named = people_named(moment, line)
    if named.either and not (named.plural or ability.aim == "area"):
        return which(moment, action, named.either)
    said, foes = set(words(line)), moment.foes
    themself, mentioned = bool(said & {"me", "myself", "self"}), (*named.sure, *named.either)
    if ability.aim == "ally":
        mentioned = tuple(who for who in mentioned if who not in foes) or (() if themself else mentioned)
        if _ALL_OF_US.search(" ".join(words(line))) and ability.reach:
            standing = [who for who in moment.friends if not moment.situation.sheet(who).is_gone]
            heroes_first = sorted(standing, key=lambda who: not moment.situation.state.actors[who].is_hero)
            themself, mentioned = not ability.others_only, (*mentioned, *heroes_first)
        guessed = [who for who in action.targets if who == moment.hero or (said & _PRONOUNS and who != TYPICAL)]
        targets = [
            *([moment.hero] if themself else []),
            *(mentioned if ability.reach or not themself else ()),
            *guessed,
        ]
        return Read(actions=(action.but(targets=tuple(dict.fromkeys(targets))),))
    # A judge's guess is not enough to turn on oneself, or on a bystander.
    guessed = [who for who in action.targets if who != moment.hero or "myself" in said]
    bystanders = [who for who in guessed if who not in (TYPICAL, moment.hero, *foes, *mentioned)]
    if bystanders and not said & _PRONOUNS:
        return which(moment, action, list(dict.fromkeys((*foes, TYPICAL, *bystanders))))
    # Nor is a friend's name in the line: “the goblin that is on Hedda”.
    actors, side = moment.situation.state.actors, moment.sheet.actor.side
    friends = [
        who for who in (*guessed, *mentioned) if who in actors and who != moment.hero and actors[who].side == side
    ]
    targets = [who for who in guessed or mentioned if who not in friends]
    if friends and not targets:
        return which(moment, action, list(dict.fromkeys((*(foes or [TYPICAL]), *friends))))
    if not targets and foes and points_at_something(line):
        return which(moment, action, [*foes, TYPICAL])
    if not targets and len(foes) > 1 and ability.aim == "one":
        return which(moment, action, foes)
    return Read(actions=(action.but(targets=tuple(targets or foes)),))


def with_slot_and_size(action: UseAction, ability: Ability, line: str) -> UseAction:
    return action.but(slot=action.slot or slot_named(ability, line), scale=action.scale or _size(ability, line))


def points_at_something(line: str) -> bool:
    return bool(_POINTS.search(" ".join(words(line))))


def face(moment: Moment, action: CheckAction, line: str) -> Read:
    """A check with the friend whom it helps, or with the foe whom it is against where checks are how one fights."""
    system, named = moment.situation.system, people_named(moment, line)
    check, mentioned = system.check.get(action.check), (*named.sure, *named.either)
    if check is not None and check.target == "ally":
        friends = [who for who in moment.friends if not moment.situation.sheet(who).is_down]
        meant = [who for who in named.sure or named.either or [action.target] if who in friends] or friends
        if len(meant) > 1:
            return _ask_whom(moment, check.name, {who: action.but(target=who) for who in meant})
        return Read(actions=(action.but(target=next(iter(meant), None)),))
    action = action.but(target=action.target if action.target in moment.foes else None)
    if not system.fights.rolls or action.target:
        return Read(actions=(action,))
    foes = [who for who in mentioned if who in moment.foes]
    # With no foe named, forcing a door or giving an order starts no fight. The usual roll is only ever a blow.
    is_a_blow = action.check == system.fights.rolls[0] or (check is not None and _only_wounds(check))
    foes = foes or (moment.foes if is_a_blow and not mentioned else [])
    return Read(actions=(action.but(target=next(iter(foes), None)),))


def _only_wounds(check: Check) -> bool:
    return any(effect.kind == "damage" and effect.to == "target" for effect in check.on_hit or ())


def reach_for(moment: Moment, action: UseAction, line: str) -> Read:
    """A power that is not theirs. Only a loose system does anything with it, and then it has a size and a target."""
    loose = moment.situation.system.powers.loose
    if loose is None:
        return Read(actions=(action,))
    named, themself = people_named(moment, line), [moment.hero] if _THEMSELF.search(" ".join(words(line))) else []
    foes, party = moment.foes if loose.on_target else [], [moment.hero, *moment.friends] if loose.on_ally else []
    meant = [who for who in (*action.targets, *named.sure, *named.either, *themself) if who in (*foes, *party)]
    action = action.but(targets=tuple(meant[:1]), scale=action.scale or _size(working(loose), line))
    if meant or named.sure or not foes:
        return Read(actions=(action,))
    # It wounds, mends or only shows, by whom it is aimed at, and is paid for all the same.
    return _ask_whom(
        moment, loose.name, {**{who: action.but(targets=(who,)) for who in (*foes, *party)}, TYPICAL: action}
    )


def one_after_another(first: Read, second: Read) -> Read | None:
    """Both halves of a line. If one needs a target, each answer to that keeps the other half."""
    if first.actions and second.actions:
        return Read(actions=(*first.actions, *second.actions)) if first.actions != second.actions else None
    asking = first.asking if second.actions else second.asking if first.actions else None
    if asking is None or not asking.is_only_whom:
        return None
    return Read(asking=asking.among(first.actions, second.actions))


def which(moment: Moment, action: UseAction, candidates: Sequence[str]) -> Read:
    grant = grants(moment.sheet).get(action.ability or "")
    return _ask_whom(moment, grant.name if grant else "", {who: action.but(targets=(who,)) for who in candidates})


def _ask_whom(moment: Moment, deed: str, actions: Mapping[str, Action]) -> Read:
    names = {TYPICAL: "Something else", **{who: actor.name for who, actor in moment.situation.state.actors.items()}}
    choices = (Choice(label=names[who], actions=(action,)) for who, action in actions.items())
    # It names the deed, or an answer would pay for one that was misread.
    prompt = f"{deed}: at whom?" if deed else "At whom?"
    return Read(asking=Asking(prompt=prompt, likely=tuple(choices), is_only_whom=True))


def slot_named(ability: Ability, line: str) -> int | None:
    clauses = (" ".join(words(clause)) for clause in re.split(r"[,.;:!?()]", line))
    found = (match for clause in clauses for match in _SLOT.finditer(clause)) if ability.base_slot else ()
    said = (match[1] or match[2] or match[3] or match[4] for match in found)
    levels = (int(each[0]) if each[0].isdigit() else (_ORDINALS + _NUMBERS).index(each) % 9 + 1 for each in said)
    return max(levels, default=None)


def _size(ability: Ability, line: str) -> str | None:
    said = set(words(line))
    return next((size.id for size in ability.scale if set(words(size.name)) - _FILLER <= said), None)
