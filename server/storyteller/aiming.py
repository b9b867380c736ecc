"""Reading from a line whom an ability is aimed at, and with which slot and size."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ...engine.commands import TYPICAL
from ...engine.rules.ability import Ability
from ..actions import Asking, Choice, Read, UseAction
from .moment import Moment

_FILLER = frozenset({"the", "a", "an", "of", "old", "her", "his", "their", "in", "with"})
_PRONOUNS = frozenset({"him", "her", "his", "them", "their", "you", "us", "everyone"})
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_SLOT = re.compile(
    rf"\b(?:(?P<digit>\d)(?:st|nd|rd|th)?|(?P<word>{'|'.join(_ORDINALS)}))[ -](?:level|lvl|slot)\b"
    r"|\b(?:level|lvl|slot) (?P<after>\d)\b"
)


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"['’]s\b|['’]", "", text.casefold()))


@dataclass(frozen=True)
class Named:
    sure: list[str]  # in the order in which the line names them
    either: list[str]  # those who share the only name that the line gives them
    plural: bool


def _places(moment: Moment, who: str, said: Sequence[str]) -> set[int]:
    """Where someone is named: by any word of their name, or by the whole of an alias."""
    adventure = moment.situation.adventure
    aliases = adventure.person[who].aliases if adventure and who in adventure.person else ()
    names = [[word] for word in words(moment.situation.state.actors[who].name) if word not in _FILLER]
    names += [[word for word in words(alias) if word != "the"] for alias in aliases]
    return {
        place
        for name in filter(None, names)
        for start in range(len(said))
        if " ".join(said[start : start + len(name)]) in (" ".join(name), " ".join(name) + "s")
        for place in range(start, start + len(name))
    }


def anonymous(moment: Moment, text: str) -> str:
    """With “them” for the name of anyone here, which would otherwise outweigh what is being done."""
    said, kept = words(text), list[str]()
    named = {place for person in moment.scene.people for place in _places(moment, person.id, said)}
    for place, word in enumerate(said):
        if place in named and kept[-1:] in (["the"], ["them"]):
            kept.pop()
        kept.append("them" if place in named else word)
    return " ".join(kept)


def people_named(moment: Moment, line: str) -> Named:
    said = words(line)
    matched = {p.id: places for p in moment.scene.people if (places := _places(moment, p.id, said))}
    known = {word for who in matched for word in words(moment.situation.state.actors[who].name)}
    plural = any(word.endswith("s") and word[:-1] in known for word in said)
    # "The tall guard" names the tall guard, and not the short one who matches only "guard".
    best = {who: places for who, places in matched.items() if not any(places < other for other in matched.values())}
    either = [who for who, places in best.items() if list(best.values()).count(places) > 1]
    sure = sorted((who for who in best if who not in either), key=lambda who: min(best[who]))
    return Named(sure, either, plural)


def aim(moment: Moment, action: UseAction, ability: Ability, line: str) -> Read:
    """The action with what the line says of it filled in, or a question if it could mean several people."""
    action = action.but(slot=action.slot or _slot(ability, line), scale=action.scale or _size(ability, line))
    if ability.aim == "self":
        return Read(actions=(action.but(targets=()),))
    named = people_named(moment, line)
    if named.either and not (named.plural or ability.aim == "area"):
        return _which(moment, action, named.either)
    said, foes = set(words(line)), [p.id for p in moment.scene.people if p.side == "foe" and not p.is_down]
    themself, mentioned = bool(said & {"me", "myself", "self"}), (*named.sure, *named.either)
    if ability.aim == "ally":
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
        return _which(moment, action, list(dict.fromkeys((*foes, *bystanders, TYPICAL))))
    if not (guessed or mentioned) and len(foes) > 1 and ability.aim == "one":
        return _which(moment, action, foes)
    return Read(actions=(action.but(targets=tuple(guessed or mentioned or foes)),))


def _which(moment: Moment, action: UseAction, candidates: Sequence[str]) -> Read:
    names = {TYPICAL: "Something else", **{who: actor.name for who, actor in moment.situation.state.actors.items()}}
    choices = (Choice(label=names[who], actions=(action.but(targets=(who,)),)) for who in candidates)
    return Read(asking=Asking(prompt="At whom?", likely=tuple(choices)))


def _slot(ability: Ability, line: str) -> int | None:
    match = _SLOT.search(line.lower()) if ability.base_slot else None
    if match is None:
        return None
    return _ORDINALS.index(match["word"]) + 1 if match["word"] else int(match["digit"] or match["after"]) or None


def _size(ability: Ability, line: str) -> str | None:
    said = set(words(line))
    return next((size.id for size in ability.scale if set(words(size.name)) - _FILLER <= said), None)
